// The corpus, the reviewer's decisions, and the table that carries them. A cell is one word in one layer.

const data = JSON.parse(document.getElementById("data").textContent);
const { offsets } = data.sentences;

const nameAt = (labels, place) => labels.names[labels.ids[place]] ?? "";
const formOf = (word) => nameAt(data.words, word);
const layerOf = (column) => data.layers[data.columns.indexOf(column)];
const valueOf = (cell) => nameAt(layerOf(cell.column), cell.word);
const folded = (text) => text.normalize().toLowerCase();

const sentenceOf = new Int32Array(data.lines.length);
data.sentences.numbers.forEach((_, sentence) => sentenceOf.fill(sentence, offsets[sentence], offsets[sentence + 1]));
const sentenceByNumber = new Map(data.sentences.numbers.map((number, sentence) => [number, sentence]));

function wordsAround(word, reach) {
  const sentence = sentenceOf[word];
  const start = Math.max(offsets[sentence], word - reach);
  const end = Math.min(offsets[sentence + 1], word + 1 + reach);
  return Array.from({ length: end - start }, (_, place) => start + place);
}

function contextOf(word, reach) {
  const words = wordsAround(word, reach);
  const before = words.filter((other) => other < word).map(formOf).join(" ");
  const after = words.filter((other) => other > word).map(formOf).join(" ");
  return { before, after };
}

// A key names a cell by its place in the corpus, so it holds for the page of any audit of that corpus.
function keyOf(cell) {
  const sentence = sentenceOf[cell.word];
  return [data.sentences.numbers[sentence], cell.word - offsets[sentence] + 1, cell.column].join("\t");
}

function cellOf(key) {
  const [number, token, column] = key.split("\t");
  const sentence = sentenceByNumber.get(Number(number));
  const word = offsets[sentence] + Number(token) - 1;
  return sentenceOf[word] === sentence && sentence !== undefined && layerOf(column) ? { word, column } : null;
}

for (const item of data.cases) item.key = keyOf(item);
const caseByKey = new Map(data.cases.map((item) => [item.key, item]));

// Decisions: a value for each key. To keep is to decide on the present value.

const STORAGE_KEY = `efbench review ${data.corpus}`;
const undoSteps = [];
let decisions = new Map();

const decisionOn = (cell) => decisions.get(cell.key ?? keyOf(cell));

function stateOf(cell) {
  const decision = decisionOn(cell);
  if (decision === undefined) return "open";
  return decision.normalize() === valueOf(cell).normalize() ? "kept" : "changed";
}

function loadDecisions() {
  decisions = new Map(JSON.parse(localStorage.getItem(STORAGE_KEY)));
}

function saveDecisions() {
  localStorage.setItem(STORAGE_KEY, JSON.stringify([...decisions]));
}

// Takes pairs of a key and a value, which may be undefined. Returns the pairs that would undo them.
function setDecisions(pairs) {
  const earlier = pairs.map(([key]) => [key, decisions.get(key)]);
  for (const [key, value] of pairs) {
    if (value === undefined) decisions.delete(key);
    else decisions.set(key, value);
  }
  return earlier;
}

// The table

// As in the audit's own table: a spreadsheet would see a formula or an open quotation.
const spaced = (context) => context.replace(/^(?=["=+@-])/, " ");

function rowOf(cell) {
  const sentence = sentenceOf[cell.word];
  const { before, after } = contextOf(cell.word, data.context);
  return {
    sentence: data.sentences.numbers[sentence],
    token: cell.word - offsets[sentence] + 1,
    word: formOf(cell.word),
    gold: valueOf(cell),
    suggested: cell.suggested ?? "",
    confidence: cell.confidence?.toFixed(6) ?? "",
    before: spaced(before),
    after: spaced(after),
    file: nameAt(data.sentences.files, sentence),
    line: data.lines[cell.word],
    sent_id: data.sentences.ids[sentence],
    column: cell.column,
    decision: decisionOn(cell) ?? "",
  };
}

// Decided cells that were not suspected.
function furtherCells() {
  return [...decisions.keys()].filter((key) => !caseByKey.has(key)).map(cellOf).filter(Boolean);
}

// Not those that another audit of this corpus asked about, and that this page does not hold.
const decidedCells = () => [...data.cases.filter((item) => decisions.has(item.key)), ...furtherCells()];

function writeTable() {
  const rows = [...data.cases, ...furtherCells()].map(rowOf).map((row) => data.header.map((name) => row[name]));
  return [data.header, ...rows].map((cells) => `${cells.join("\t")}\n`).join("");
}

const unquoted = (cell) => (/^"([^"]|"")+"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);
const unguarded = (cell) => cell.replace(/^'(?='*[-=+@])/, "");

// Our own TSV, or what a spreadsheet saves. No cell holds a tab or a line break.
function parseTable(text) {
  const [head, ...lines] = text.split(/\r\n?|\n/);
  const delimiter = head.match(/[\t,;]/)?.[0] ?? "\t";
  const csvCell = new RegExp(`(?<=^|${delimiter})("(?:[^"]|"")*"|[^${delimiter}]*)(?:${delimiter}|$)`, "g");
  const split = (line) => (delimiter === "\t" ? line.split("\t") : Array.from(line.matchAll(csvCell), (found) => found[1]));
  const header = split(head).map((name) => unquoted(name).trim().toLowerCase());
  return lines.map(split).map((cells, place) => {
    const row = Object.fromEntries(header.map((name, column) => [name, cells[column] ?? ""]));
    return { ...row, number: place + 2 };
  });
}

// The decisions of a table that fit this page, and the numbers of the rows that do not.
function readTable(text) {
  const plain = (cell = "") => (cell === '""' ? "" : unguarded(unquoted(cell)).trim());
  const fits = (cell = "", actual) => [cell, plain(cell)].some((reading) => reading.normalize() === actual.normalize());
  const pairs = [];
  const misfits = [];
  for (const row of parseTable(text).filter((row) => plain(row.decision))) {
    const cell = cellOf([row.sentence, row.token, row.column].map((part) => plain(part)).join("\t"));
    const own = cell && rowOf(cell);
    if (own && fits(row.word, own.word) && fits(row.gold, own.gold) && fits(row.sent_id, own.sent_id)) {
      pairs.push([keyOf(cell), layerOf(cell.column).names.includes(row.decision) ? row.decision : plain(row.decision)]);
    } else {
      misfits.push(row.number);
    }
  }
  return { pairs, misfits };
}
