// What the stored entries mean for the corpus on this page. To keep a value is to decide on the present one.

let cuts = new Map(); // By each replaced word: {start, end, notation, tokens}.
let decided = []; // {cell, entry, key, item} for each decision that holds on this page.
let unshown = []; // {slot, entry, key, item} for those about other sentences and layers of this corpus.
let elsewhere = []; // The same for those about the other files of a wider review.
let stray = []; // The same for those that this page's table cannot hold, and that were never exported.
let decidedByForm = new Map();

// The values of new words belong to the tokens for which they were decided.
const slotOf = (cell, notation = cuts.get(cell.word)?.notation) =>
  cell.part ? `${cell.column}\t${cell.part}\t${notation}` : cell.column;

function cellAt(word, slot) {
  const [column, part = 0] = slot.split("\t");
  return { word, column, part: Number(part) };
}

const isOnPage = (column) => layers.has(column) || column === TOKENS || column === SENTENCE_START;
const isReplaced = (cell) => !cell.part && layers.has(cell.column) && cuts.has(cell.word);
const endOfCut = (word, gold) => word + wordsOf(parseTokens(gold)).length;
const formOf = (cell) => (cell.part ? wordsOf(cuts.get(cell.word).tokens)[cell.part - 1] : text.form(cell.word));

// Whether the corpus still has what the decision started from, or what it led to.
function fits(cell, { gold, value }) {
  if (cell.part) return true;
  if (cell.column !== TOKENS) return [gold, value].some((own) => isSameValue(own, presentValue(cell)));
  const present = presentTokens(cell.word, endOfCut(cell.word, gold));
  return !innerWords.has(cell.word) && wordsOf(present).join("\t") === wordsOf(parseTokens(gold)).join("\t");
}

function entryOf(cell) {
  const entry = store.shown.get(cell.word)?.entries.get(slotOf(cell));
  return entry && !isReplaced(cell) && fits(cell, entry) ? entry : undefined;
}

const decisionOn = (cell) => entryOf(cell)?.value;
const valueOf = (cell) => decisionOn(cell) ?? presentValue(cell);

function stateOf(cell) {
  const decision = decisionOn(cell);
  if (decision === undefined) return isReplaced(cell) ? "changed" : "open";
  return isSameValue(decision, cell.column === TOKENS ? entryOf(cell).gold : presentValue(cell)) ? "kept" : "changed";
}

const isOpen = (cell) => stateOf(cell) === "open";

// The edit that decides on a value, or that reopens the cell if there is none.
function editFor(cell, value) {
  const gold = cell.part ? cuts.get(cell.word).notation : presentValue(cell);
  return { word: cell.word, slot: slotOf(cell), entry: value === undefined ? undefined : { gold, value } };
}

function findCuts() {
  cuts = new Map();
  for (const word of store.shown.keys()) {
    const entry = entryOf({ word, column: TOKENS });
    if (!entry || entry.value === entry.gold) continue;
    const cut = { start: word, end: endOfCut(word, entry.gold), notation: entry.value, tokens: parseTokens(entry.value) };
    for (const replaced of range(cut.start, cut.end)) cuts.set(replaced, cut);
  }
  const parts = [...new Set(cuts.values())].flatMap(({ start, tokens }) => wordsOf(tokens).map((_, place) => ({ word: start, part: place + 1 })));
  const cells = parts.flatMap((own) => columns.map((column) => caseOr({ ...own, column, suggested: "" })));
  newWordCases = new Map(cells.map((cell) => [cellKey(cell), cell]));
}

// The entries of an item, but for the values of new words that its tokens do not have.
function entriesOf(key, item) {
  const notation = item.entries.get(TOKENS)?.value;
  return [...item.entries]
    .filter(([slot]) => !slot.includes("\t") || slot.split("\t")[2] === notation)
    .map(([slot, entry]) => ({ slot, entry, key, item }));
}

// To be called whenever the store has changed.
function takeStock() {
  findCuts();
  decided = [];
  unshown = [...store.unshown].flatMap(([key, item]) => entriesOf(key, item));
  stray = [...store.lost].flatMap(([key, item]) => entriesOf(key, item));
  for (const [word, item] of store.shown) {
    for (const found of entriesOf(storageKeyOf(word), item)) {
      const cell = cellAt(word, found.slot);
      if (!isOnPage(cell.column)) unshown.push(found);
      else if (entryOf(cell)) decided.push({ ...found, cell: caseOr(cell) });
      else if (!isReplaced(cell)) stray.push(found);
    }
  }
  elsewhere = [...store.elsewhere].flatMap(([key, item]) => entriesOf(key, item));
  stray = [...stray, ...elsewhere].filter(({ entry }) => !entry.exported);
  const values = decided.filter(({ cell }) => layers.has(cell.column));
  decidedByForm = Map.groupBy(values, ({ cell }) => `${cell.column}\t${folded(formOf(cell))}`);
}

const conflicts = () => decided.filter(({ entry }) => entry.rivals);
const nUnexported = () => [...decided, ...unshown].filter(({ entry }) => !entry.exported).length;

// What the reviewer has decided for the other occurrences of this word, the commonest first.
function decidedElsewhere(cell) {
  const alike = decidedByForm.get(`${cell.column}\t${folded(formOf(cell))}`) ?? [];
  const others = alike.filter((other) => other.cell.word !== cell.word || (other.cell.part ?? 0) !== (cell.part ?? 0));
  return byFrequency(others.map(({ entry }) => entry.value));
}

// What "accept" would take: a model's value, or else what the word has elsewhere.
function suggestionFor(cell) {
  if (cell.suggested) return cell.suggested;
  if (presentValue(cell)) return undefined;
  const [own] = decidedElsewhere(cell);
  if (own) return own;
  const [usual] = byFrequency(occurrencesOf(formOf(cell)).map((word) => presentValue({ word, column: cell.column })).filter(Boolean));
  return usual ?? { lemma: formOf(cell), features: BLANK }[layers.get(cell.column).kind];
}
