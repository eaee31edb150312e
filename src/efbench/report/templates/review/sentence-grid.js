// The cursor's sentence, with every word's value in every layer.

const NEIGHBOUR_REACH = 12;

function showPlace() {
  const sentence = text.sentenceOf[cursor.word];
  const confidence = data.purpose === "audit" ? cursor.confidence?.toFixed(2) : "";
  const facts = [["sentence", text.id(sentence) || String(text.number(sentence))], ["deprel", nameAt(data.roles, cursor.word)], ["confidence", confidence]];
  $("place").replaceChildren(
    element("strong", {}, cursor.column),
    " of ",
    element("strong", {}, isolated(formOf(cursor))),
    " in ",
    isolated(text.place(cursor.word)),
    ...facts.filter(([, value]) => value).flatMap(([name, value]) => [` · ${name} `, isolated(value)]),
  );
}

// A cell without a value shows, faintly, the one that "accept" would give it.
function valueBelow(cell) {
  const isAsked = Boolean(cell.part) || caseByKey.has(cellKey(cell));
  const offered = !valueOf(cell) && isAsked ? suggestionFor(cell) : "";
  const value = valueOf(cell) || offered || "";
  const isCursor = isAtCursor(cell) && cell.column === cursor.column;
  const state = isOpen(cell) && !isAsked ? "" : stateOf(cell);
  const onclick = (event) => {
    event.stopPropagation();
    if (isCursor) startTyping(false);
    else goToCell(cell);
  };
  return {
    text: layers.get(cell.column).kind === "features" ? value.replaceAll("|", "\n") : value,
    title: value,
    className: [state, offered && "offered", isCursor && "cursor", entryOf(cell)?.rivals && "wrong"].filter(Boolean).join(" "),
    onclick,
    cell,
  };
}

function wordsOfToken(token, isFirst) {
  return token.cells.map((own, place) => ({
    form: token.words[place],
    className: [
      isAtCursor(own) && "current",
      own.part && "new",
      token.words.length > 1 && "multiword",
      !place && !isFirst && opensSentence(token) && "opens",
    ].filter(Boolean).join(" "),
    onclick: () => goToCell({ ...own, column: cursor.column }),
    values: columns.map((column) => valueBelow(caseOr({ ...own, column }))),
  }));
}

// The end of the sentence before, or the start of the one after, so that a wrong cut between them shows.
function showNeighbour(id, side) {
  const neighbour = fileOf(cursor.word).obstacle ? undefined : neighbourOnSide(side);
  $(id).hidden = !neighbour;
  if (!neighbour) return;
  const forms = neighbour.tokens ? wordsOf(neighbour.tokens) : text.words(neighbour.sentence).map((word) => text.form(word));
  const near = side < 0 ? forms.slice(-NEIGHBOUR_REACH) : forms.slice(0, NEIGHBOUR_REACH);
  const dots = near.length < forms.length ? ["…"] : [];
  const shown = side < 0 ? [...dots, ...near] : [...near, ...dots];
  $(id).dir = text.direction(cursor.word);
  $(id).querySelector("span").textContent = shown.join(" ");
}

function showSentence() {
  const tokens = shownTokens();
  const words = tokens.flatMap((token, place) => wordsOfToken(token, !place));
  const view = sentenceView({ dir: text.direction(cursor.word), words, rowNames: columns.length > 1 ? columns : [] });
  const cells = words.flatMap((word) => word.values.map((value) => value.cell));
  view.querySelectorAll(".word:not(.names) small").forEach((shown, place) => (shown.cell = cells[place]));
  $("sentence").replaceChildren(view);
  view.querySelector(".word.current").scrollIntoView({ block: "nearest" });
  showNeighbour("before", -1);
  showNeighbour("after", 1);
  const starts = opensSentence(tokens[placeOfCursor(tokens)]);
  $("break").firstChild.textContent = starts ? "Join to the sentence before " : "Start a sentence here ";
}
