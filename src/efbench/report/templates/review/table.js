// The table that carries decisions out of the page, and into it.

// As in the audit's own table: a spreadsheet would see a formula or an open quotation.
const spaced = (context) => context.replace(/^(?=["=+@-])/, " ");

function rowOf(cell) {
  const entry = entryOf(cell);
  return {
    ...placeOf(cell.word),
    gold: cell.part || cell.column === TOKENS ? entry.gold : presentValue(cell),
    suggested: cell.suggested,
    confidence: cell.confidence?.toFixed(6),
    column: cell.column,
    decision: entry?.value,
    part: cell.part,
  };
}

function rowOfStored({ slot, entry, item }) {
  const { column, part } = cellAt(0, slot);
  return { ...item.place, gold: entry.gold, column, decision: entry.value, part };
}

function tableOf(rows) {
  const header = rows.some((row) => row.part) ? [...data.header, "part"] : data.header;
  const cellsOf = (row) => ({ ...row, before: spaced(row.before), after: spaced(row.after), part: row.part || "" });
  const lines = rows.map(cellsOf).map((row) => header.map((name) => row[name] ?? ""));
  return [header, ...lines].map((cells) => `${cells.join("\t")}\n`).join("");
}

// A row for each case, decided or not, and for every other decision about this corpus.
function wholeTable() {
  const further = decided.map(({ cell }) => cell).filter((cell) => !caseByKey.has(cellKey(cell)));
  return tableOf([...[...data.cases, ...further].map(rowOf), ...unshown.map(rowOfStored)]);
}

const unquoted = (cell) => (/^"([^"]|"")+"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);
const unguarded = (cell) => cell.replace(/^'(?='*[-=+@])/, "");
const plain = (cell = "") => (cell === '""' ? "" : unguarded(unquoted(cell)).trim());
const holds = (cell = "", actual) => [cell.replace(/^ /, ""), plain(cell)].some((own) => own.normalize() === actual.normalize());

// Our own TSV, or what a spreadsheet saves. No cell holds a tab or a line break.
function parseTable(content) {
  const [head, ...lines] = content.split(/\r\n?|\n/);
  const delimiter = head.match(/[\t,;]/)?.[0] ?? "\t";
  const csvCell = new RegExp(`(?<=^|${delimiter})("(?:[^"]|"")*"|[^${delimiter}]*)(?:${delimiter}|$)`, "g");
  const split = (line) => (delimiter === "\t" ? line.split("\t") : Array.from(line.matchAll(csvCell), (found) => found[1]));
  const header = split(head).map((name) => unquoted(name).trim().toLowerCase());
  return lines.map(split).map((cells, place) => {
    const row = Object.fromEntries(header.map((name, column) => [name, cells[column] ?? ""]));
    return { ...row, number: place + 2 };
  });
}

// As `correct` finds it: by its spelling, number and context. Among several, the file, id and place choose.
function wordOfRow(row) {
  const alike = new Set([row.word ?? "", plain(row.word)].flatMap(occurrencesOf));
  let places = [...alike].filter((word) => text.token(word) === Number(plain(row.token))).map((word) => [word, placeOf(word)]);
  for (const name of ["word", "before", "after"].filter((name) => name in row)) {
    places = places.filter(([, place]) => holds(row[name], place[name]));
  }
  const tests = [
    ([word]) => fileOf(word).name === plain(row.file).split(/[\\/]/).pop(),
    ...["sent_id", "file", "line"].map((name) => ([, place]) => holds(row[name], String(place[name]))),
  ];
  for (const test of tests) if (places.some(test)) places = places.filter(test);
  const distance = ([, place]) => Math.abs(place.sentence - Number(plain(row.sentence)));
  const least = Math.min(...places.map(distance));
  places = places.filter((own) => distance(own) === least);
  return places.length === 1 ? places[0][0] : undefined;
}

// The decision that a row stands for, if it fits this page.
function decisionOfRow(row) {
  const word = wordOfRow(row);
  const name = plain(row.column);
  const column = isOnPage(name) ? name : data.layers.find((layer) => layer.aliases.includes(name))?.column;
  if (word === undefined || !column) return undefined;
  const cell = { word, column, part: Number(plain(row.part)) };
  const isVerbatim = column === TOKENS || layers.get(column)?.values.names.includes(row.decision);
  const entry = { gold: plain(row.gold), value: isVerbatim ? unguarded(row.decision) : plain(row.decision), exported: true };
  if (layers.has(column) && !cell.part && holds(row.gold, presentValue(cell))) entry.gold = presentValue(cell);
  return fits(cell, entry) ? { word, slot: slotOf(cell, entry.gold), entry } : undefined;
}

// The decisions {word, slot, entry} in a table, and the numbers of its rows that do not fit.
function readTable(content) {
  const found = parseTable(content).filter((row) => plain(row.decision)).map((row) => [row.number, decisionOfRow(row)]);
  return {
    decisions: found.map(([, decision]) => decision).filter(Boolean),
    misfits: found.filter(([, decision]) => !decision).map(([number]) => number),
  };
}
