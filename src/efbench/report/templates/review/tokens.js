// Tokens, and their notation in a table's cell, which correcting/tokens.py describes. A token is {form, words, spaced}.

const multiwordTokens = new Map(data.multiwordTokens.map(([word, size, form]) => [word, { size, form }]));
const innerWords = new Set(data.multiwordTokens.flatMap(([word, size]) => range(word + 1, word + size)));
const gluedTokens = new Set(data.gluedTokens);

// The corpus's tokens from the word `start` up to the word `end`.
function presentTokens(start, end) {
  return range(start, Math.min(end, text.nWords))
    .filter((word) => !innerWords.has(word))
    .map((word) => {
      const { size, form } = multiwordTokens.get(word) ?? { size: 1, form: text.form(word) };
      return { form, words: range(word, word + size).map((own) => text.form(own)), spaced: !gluedTokens.has(word) };
    });
}

const escaped = (form) => form.replace(/[\\|+=]/g, "\\$&");
const unescaped = (piece) => piece.replace(/^ +| +$/g, "").replace(/\\(.)/gsu, "$1");
const lettersOf = (tokens) => tokens.map((token) => token.form).join("").replaceAll(" ", "");
const wordsOf = (tokens) => tokens.flatMap((token) => token.words);

function notationOf(tokens) {
  const spelt = ({ form, words }) => escaped(form) + (words.length > 1 ? ` = ${words.map(escaped).join(" + ")}` : "");
  return tokens.flatMap((token) => [spelt(token), token.spaced ? " | " : "|"]).slice(0, -1).join("");
}

function splitAt(notation, sign) {
  const pieces = [""];
  for (const character of notation.match(/\\.|./gsu) ?? []) {
    if (character === sign) pieces.push("");
    else pieces[pieces.length - 1] += character;
  }
  return pieces;
}

// The form of a multiword token is empty where only its words are given.
function parseTokens(notation) {
  return splitAt(notation, "|").map((piece, place, pieces) => {
    const sides = splitAt(piece, "=");
    const words = splitAt(sides.pop(), "+").map(unescaped);
    const spaced = piece.endsWith(" ") || Boolean(pieces[place + 1]?.startsWith(" "));
    return { form: words.length > 1 ? unescaped(sides.join("=")) : words[0], words, spaced };
  });
}
