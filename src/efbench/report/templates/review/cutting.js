// Splitting and joining tokens and sentences.
//
// A shown token is a token as the reviewer has left it. It also has `start` and `end`, the old words that it or its cut
// replaces, and a cell for each word in `cells`.

const isAtCursor = ({ word, part }) => word === cursor.word && (part ?? 0) === (cursor.part ?? 0);
const startCellOf = ({ word, part }) => ({ word, part: part > 1 ? part : 0, column: SENTENCE_START });
const opensSentence = (token) => valueOf(startCellOf(token.cells[0])) === "yes";
const isJoinedToPrevious = (sentence) => sentence < text.nSentences && decisionOn(startCellOf({ word: text.start(sentence) })) === "no";

// The cursor's sentence, with those that were joined to it.
function shownSentences() {
  let first = text.sentenceOf[cursor.word];
  let last = first;
  while (first > 0 && isJoinedToPrevious(first)) first--;
  while (isJoinedToPrevious(last + 1)) last++;
  return { first, last };
}

function shownTokens() {
  const { first, last } = shownSentences();
  let word = Math.max(text.start(first), cursor.word - SENTENCE_REACH);
  while (innerWords.has(word)) word--;
  word = cuts.get(word)?.start ?? word;
  const tokens = [];
  while (word < Math.min(text.end(last), cursor.word + SENTENCE_REACH)) {
    const start = word;
    const cut = cuts.get(start);
    const own = cut ? cut.tokens : presentTokens(start, start + 1);
    word = cut ? cut.end : start + own[0].words.length;
    let part = 0;
    for (const token of own) {
      const cells = token.words.map((_, place) => (cut ? { word: start, part: ++part } : { word: start + place }));
      const spaced = token === own.at(-1) ? presentTokens(start, word).at(-1).spaced : token.spaced;
      tokens.push({ ...token, spaced, cells, start, end: word });
    }
  }
  return tokens;
}

const shownWords = () => shownTokens().flatMap((token) => token.cells);
const placeOfCursor = (tokens) => tokens.findIndex((token) => token.cells.some(isAtCursor));

function mayCut() {
  const { obstacle } = fileOf(cursor.word);
  if (obstacle) say(`Nothing can be split or joined here: ${obstacle}.`);
  return !obstacle;
}

// The edits that give the tokens which stay within a cut the values and sentence starts that they had.
function carriedOver(tokens, word, notation) {
  const edits = [];
  let part = 0;
  for (const token of tokens) {
    for (const place of token.words.keys()) {
      part++;
      const values = token.cells ? columns.map((column) => [column, valueOf({ ...token.cells[place], column })]) : [];
      if (token.opens && !place && part > 1) values.push([SENTENCE_START, "yes"]);
      for (const [column, value] of values.filter(([, value]) => value)) {
        edits.push({ word, slot: slotOf({ column, part }, notation), entry: { gold: notation, value } });
      }
    }
  }
  return edits;
}

// Puts new tokens in the place of the shown ones from `first` to `last`. Cuts that these are part of become one.
function replaceTokens(first, last, replacement) {
  const shown = shownTokens().map((token) => ({ ...token, opens: opensSentence(token) }));
  const { start } = shown[first];
  const { end } = shown[last];
  const before = shown.slice(0, first).filter((token) => token.start === start);
  const after = shown.slice(last + 1).filter((token) => token.end === end);
  const own = replacement.map((token, place) => ({ ...token, opens: !place && shown[first].opens }));
  const tokens = [...before, ...own, ...after];
  const gold = notationOf(presentTokens(start, end));
  const value = notationOf(tokens);
  const earlier = range(start, end).filter((word) => cuts.get(word)?.start === word);
  const edits = earlier.map((word) => ({ word, slot: TOKENS, entry: undefined }));
  if (value !== gold) edits.push({ word: start, slot: TOKENS, entry: { gold, value } }, ...carriedOver(tokens, start, value));
  record(edits);
  goToCell(existing({ word: start, part: wordsOf(before).length + 1, column: cursor.column }));
}

function openSplitter() {
  if (!mayCut()) return;
  const tokens = shownTokens();
  const token = tokens[placeOfCursor(tokens)];
  const letters = Array.from(new Intl.Segmenter().segment(token.form), ({ segment }) => segment);
  const gap = (place) => {
    const halves = [letters.slice(0, place), letters.slice(place)].map((half) => escaped(half.join("")));
    return element("button", { className: "gap", title: "Split here", onclick: once(() => split(halves.join("|"))) }, "|");
  };
  $("letters").dir = text.direction(cursor.word);
  $("letters").replaceChildren(...letters.flatMap((letter, place) => (place ? [gap(place), letter] : [letter])));
  $("splitter").hidden = false;
  $("pieces").value = token.words.map(escaped).join(" + ");
  $("pieces").focus();
}

function split(notation) {
  const tokens = shownTokens();
  const place = placeOfCursor(tokens);
  const old = tokens[place];
  const pieces = parseTokens(notation);
  if (pieces.length === 1) pieces[0].form ||= old.form;
  if (pieces.some((piece) => !piece.form || piece.words.includes("")) || lettersOf(pieces) !== lettersOf([old])) {
    return say(`Tokens must have the letters of “${old.form}”. For words that are spelt otherwise, write di + la.`);
  }
  // The text decides where spaces are.
  let rest = old.form + (old.spaced ? " " : "");
  for (const piece of pieces) {
    for (const letter of piece.form) {
      if (letter === " " && !rest.startsWith(" ")) return say(`The text has no space in “${piece.form}”. Put | between tokens.`);
      rest = letter === " " ? rest.slice(1) : rest.replace(/^ +/, "").slice(letter.length);
    }
    piece.spaced = rest.startsWith(" ");
  }
  $("pieces").blur();
  if (notationOf(pieces) === notationOf([old])) show();
  else replaceTokens(place, place, pieces);
}

// Within a multiword token, this makes it one word.
function joinWithNext() {
  if (!mayCut()) return;
  const tokens = shownTokens();
  const place = placeOfCursor(tokens);
  const [token, next] = [tokens[place], tokens[place + 1]];
  if (!isAtCursor(token.cells.at(-1))) return replaceTokens(place, place, [{ form: token.form, words: [token.form], spaced: token.spaced }]);
  if (!next || opensSentence(next)) return say("This word ends its sentence. Join the sentences first.");
  // Where the file does not tell its spaces, punctuation is taken to have none.
  const areWords = /[\p{L}\p{M}\p{N}]$/u.test(token.form) && /^[\p{L}\p{N}]/u.test(next.form);
  const hasSpace = token.spaced && (data.gluedTokens !== null || areWords);
  const form = token.form + (hasSpace ? " " : "") + next.form;
  replaceTokens(place, place + 1, [{ form, words: [form], spaced: next.spaced }]);
}

function setSentenceStart(cell, starts) {
  const value = starts ? "yes" : "no";
  record([editFor(cell, value === (presentValue(cell) || "no") ? undefined : value)]);
  goToCell(cursor);
}

// Starts a sentence at the cursor's token, or joins its sentence to the one before if it starts there.
function toggleSentenceStart() {
  if (!mayCut()) return;
  const tokens = shownTokens();
  const token = tokens[placeOfCursor(tokens)];
  const cell = startCellOf(token.cells[0]);
  if (opensSentence(token) && presentValue(cell) === "yes") joinSentence(-1);
  else setSentenceStart(cell, !opensSentence(token));
}

// What stands before (-1) or after (1) the shown sentence: {sentence} of this page, or {tokens} that a batch lacks.
function neighbourOnSide(side) {
  const { first, last } = shownSentences();
  const later = side < 0 ? first : last + 1;
  if (data.followsPrevious[later]) return { sentence: side < 0 ? first - 1 : later, start: text.start(later) };
  const notation = side < 0 ? data.textBefore[first] : data.textAfter[last];
  const cut = cuts.get(side < 0 ? text.start(first) : text.end(last) - 1);
  const isExtended = cut && lettersOf(cut.tokens) !== lettersOf(presentTokens(cut.start, cut.end));
  return notation && !isExtended ? { tokens: parseTokens(notation) } : undefined;
}

function joinSentence(side) {
  if (!mayCut()) return;
  const neighbour = neighbourOnSide(side);
  if (!neighbour) return say(`The page has no sentence that stood ${side < 0 ? "before" : "after"} this one in its document.`);
  if (!neighbour.tokens) return setSentenceStart(startCellOf({ word: neighbour.start }), false);
  const tokens = shownTokens();
  const place = side < 0 ? 0 : tokens.length - 1;
  const added = neighbour.tokens.map((token) => (token === neighbour.tokens.at(-1) ? { ...token, spaced: true } : token));
  replaceTokens(place, place, side < 0 ? [...added, tokens[place]] : [tokens[place], ...added]);
}
