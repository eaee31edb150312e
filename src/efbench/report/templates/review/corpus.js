// The corpus as the page was given it.
//
// A cell is one word in one layer: {word, column}. With a `part`, it is that one of the new words which the reviewer
// has put in the word's place. A case is a cell that the page asks about.

const data = JSON.parse($("data").textContent);
const text = new PageText(data.text);

// These stand in a cell's `column` for the cuts between tokens and between sentences.
const TOKENS = "tokenisation";
const SENTENCE_START = "sentence_start";
const BLANK = "_";

const layers = new Map(data.layers.map((layer) => [layer.column, layer]));
const columns = [...layers.keys()];
const isBatch = data.purpose === "batch";

const cellKey = (cell) => `${cell.word}\t${cell.part ?? 0}\t${cell.column}`;
const caseByKey = new Map(data.cases.map((item) => [cellKey(item), item]));
let newWordCases = new Map(); // Every cell of a new word is a case too.
const caseOr = (cell) => caseByKey.get(cellKey(cell)) ?? newWordCases.get(cellKey(cell)) ?? cell;
const allCases = () => [...data.cases, ...newWordCases.values()];

const isSameValue = (one, other) => (one || BLANK).normalize() === (other || BLANK).normalize();
const fileOf = (word) => data.files[data.text.files.ids[text.sentenceOf[word]]] ?? { name: "", path: "", address: location.href };
const startsSentence = (word) => text.token(word) === 1;

// The value in the corpus, whatever has been decided.
function presentValue(cell) {
  if (cell.part) return "";
  if (cell.column === SENTENCE_START) return startsSentence(cell.word) ? "yes" : "no";
  return nameAt(layers.get(cell.column).values, cell.word);
}

let wordsByForm;

// The page's words that are spelt so, in any case.
function occurrencesOf(form) {
  wordsByForm ??= Map.groupBy(range(0, text.nWords), (word) => folded(text.form(word)));
  return wordsByForm.get(folded(form)) ?? [];
}

// The distinct values, the commonest first.
function byFrequency(values) {
  return [...Map.groupBy(values, (value) => value)].sort(([, a], [, b]) => b.length - a.length).map(([value]) => value);
}
