// The cases that pass the filters, in groups, and the cursor: the cell that the keys act on.

const LIKE_CASES_SHOWN = 10;
const SENTENCE_REACH = 200; // Words on each side: some corpora have no sentence breaks.

let groups = [];
let cases = [];
let position = 0;
let cursor = null;
// A decision leads on to the next case only if the reviewer came from case to case, and did not pick the cell.
let isFollowingCases = true;

const bySentence = () => $("grouping").value === "sentence";
const currentCase = () => cases[position];

// Of features such as Case=Nom|Number=Sing, only those that would change. In a batch, nothing would.
function valuesAtStake(item) {
  const values = [...new Set([presentValue(item), item.suggested].map((value) => value || BLANK))];
  if (layers.get(item.column).kind !== "features" || values.length === 1) return values;
  const [present, suggested] = values.map((value) => value.split("|"));
  const own = (features, others) => features.filter((feature) => !others.includes(feature)).join("|") || BLANK;
  return [own(present, suggested), own(suggested, present)];
}

const changeOf = (item) => valuesAtStake(item).join(" → ");

// The query is the start of some words of the sentence, or a whole value, feature, sentence id or file name.
function isFoundBy(item, query) {
  const sentence = text.sentenceOf[item.word];
  item.searchText ??= folded(` ${text.around(item.word, SENTENCE_REACH).map((word) => text.form(word)).join(" ")}`);
  const values = [presentValue(item), item.suggested].flatMap((value) => [value, ...value.split("|")]);
  item.searchNames ??= [...values, text.id(sentence), text.file(sentence), fileOf(item.word).name].map(folded);
  return item.searchText.includes(` ${query}`) || item.searchNames.includes(query);
}

function passingCases() {
  const [column, change, state] = ["column", "change", "state"].map((id) => $(id).value);
  const query = folded($("search").value.trim());
  const passing = allCases()
    .filter((item) => !column || item.column === column)
    .filter((item) => !change || changeOf(item) === change)
    .filter((item) => !state || stateOf(item) === state)
    .filter((item) => !query || isFoundBy(item, query));
  // Cases of the very word come before those that only have it in their sentence.
  const isTheWord = (item) => folded(text.form(item.word)) === query;
  return query ? [...passing.filter(isTheWord), ...passing.filter((item) => !isTheWord(item))] : passing;
}

function groupKeyOf(item) {
  return bySentence() ? text.sentenceOf[item.word] : [item.column, folded(formOf(item)), changeOf(item)].join("\t");
}

function findGroups() {
  groups = [...Map.groupBy(passingCases(), groupKeyOf).values()];
  if (bySentence()) for (const group of groups) group.sort((one, other) => one.word - other.word || (one.part ?? 0) - (other.part ?? 0));
  groups.forEach((group, number) => group.forEach((item) => (item.group = number)));
  cases = groups.flat();
}

function filter() {
  findGroups();
  goTo(Math.max(0, cases.findIndex(isOpen)));
}

// When cuts have added or removed cases, the reviewer stays at the same one, or in its sentence.
function regroupInPlace() {
  const item = currentCase();
  findGroups();
  const isNear = (other) => item && text.sentenceOf[other.word] === text.sentenceOf[item.word];
  position = Math.max(0, cases.includes(item) ? cases.indexOf(item) : cases.findIndex(isNear));
  scrollToGroup();
}

function clearFilters() {
  for (const id of ["search", "column", "change", "state"]) $(id).value = "";
  regroup();
}

function regroup() {
  const item = currentCase();
  filter();
  if (cases.includes(item)) goTo(cases.indexOf(item));
}

function switchGrouping() {
  $("grouping").value = bySentence() ? "like" : "sentence";
  regroup();
}

// The cell, or the first new word in its place, or the old word if the new one is gone.
function existing(cell) {
  const cut = cuts.get(cell.word);
  if (!cut) return caseOr({ word: cell.word, column: cell.column });
  const isThere = cell.word === cut.start && cell.part && cell.part <= wordsOf(cut.tokens).length;
  return caseOr(isThere ? cell : { word: cut.start, column: cell.column, part: 1 });
}

function goTo(place) {
  position = Math.max(0, Math.min(cases.length - 1, place));
  cursor = currentCase() ?? null;
  isFollowingCases = true;
  scrollToGroup();
  show();
}

function goToGroup(number) {
  if (groups[number]) goTo(cases.indexOf(groups[number].find(isOpen) ?? groups[number][0]));
}

function goToCell(cell) {
  cursor = caseOr(cell);
  isFollowingCases = false;
  if (groups[currentCase()?.group]?.includes(cursor)) position = cases.indexOf(cursor);
  show();
}

function goToNeighbour(step) {
  const words = shownWords();
  const neighbour = words[words.findIndex(isAtCursor) + (text.direction(cursor.word) === "rtl" ? -step : step)];
  if (neighbour) goToCell({ word: neighbour.word, part: neighbour.part, column: cursor.column });
}

function goToLayer(step) {
  const column = columns.at((columns.indexOf(cursor.column) + step) % columns.length);
  goToCell({ word: cursor.word, part: cursor.part, column });
}

// By sentence, the cursor never leaves its sentence unasked.
function moveOn() {
  const ahead = bySentence() ? groups[currentCase().group] : cases;
  const next = ahead.slice(ahead.indexOf(currentCase())).find(isOpen) ?? (bySentence() && ahead.find(isOpen));
  if (next) return goTo(cases.indexOf(next));
  say(whatIsLeft());
  show();
}

function whatIsLeft() {
  const nOpen = allCases().filter(isOpen).length;
  const nPassing = cases.filter(isOpen).length;
  if (!nOpen) return "Every case is decided. Press E to export the decisions.";
  if (!nPassing) return `The search and the filters hide ${counted(nOpen)} open cases. Esc clears them.`;
  return bySentence() ? "This sentence has no open case. N goes to the next." : `${counted(nPassing)} cases above are open.`;
}

function likeCasesListed() {
  const group = groups[currentCase()?.group] ?? [];
  const start = Math.floor(group.indexOf(currentCase()) / LIKE_CASES_SHOWN) * LIKE_CASES_SHOWN;
  return { start, listed: group.slice(start, start + LIKE_CASES_SHOWN), total: group.length };
}
