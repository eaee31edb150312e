// The views of one system's errors. Each takes the explorer's state and gives the elements to show.

const FEWEST_IN_MATRIX = 8;
const MOST_IN_MATRIX = 30;
const CELL_WIDTH = 30; // In pixels, as is the next.
const LABEL_WIDTH = 90;
const OTHERS = -2;

function confusionsView({ layer, output, width }) {
  const pairs = layer.pairs(output, layer.scored);
  const confusions = pairs.filter(({ gold, given }) => gold !== given);
  const columns = [
    textColumn("Gold", (row) => layer.spelt(row.gold)),
    textColumn("Predicted", (row) => layer.spelt(row.given)),
    countColumn("Words", (row) => row.words, (row) => `${layer.spelt(row.gold)} in the gold, ${layer.spelt(row.given)} from ${output.name}`),
    percentColumn("% of errors", (row) => share(row.words.length, output.errors.length)),
  ];
  const list = [heading("All confusions"), sortableTable(columns, confusions)];
  const matrix = [heading("Confusion matrix"), ...confusionMatrix(layer, output, pairs, width)];
  // Few of the confusions of lemmas, or of bundles of features, fit into a matrix.
  return layer.name === "lemma" || layer.hasFeatures ? [...list, ...matrix] : [...matrix, ...list];
}

function confusionMatrix(layer, output, pairs, width) {
  const errors = new Map();
  for (const { gold, given, words } of pairs) {
    for (const value of [gold, given]) errors.set(value, (errors.get(value) ?? 0) + (gold === given ? 0 : words.length));
  }
  const values = [...errors.keys()].sort((a, b) => errors.get(b) - errors.get(a));
  const room = Math.floor((width - LABEL_WIDTH * (layer.hasFeatures ? 2 : 1)) / CELL_WIDTH);
  const nShown = values.length <= room ? room : Math.max(FEWEST_IN_MATRIX, Math.min(room - 1, MOST_IN_MATRIX));
  // No answer has a column but no row, so it comes last.
  const shown = values.slice(0, nShown).sort((a, b) => (a === NONE) - (b === NONE));
  const axis = values.length > shown.length ? [...shown, OTHERS] : shown;
  const onAxis = (value) => (shown.includes(value) ? value : OTHERS);
  const cells = new Map();
  for (const { gold, given, words } of pairs) {
    // The corner of the other values holds their errors only.
    if (gold === given && onAxis(gold) === OTHERS) continue;
    const key = `${onAxis(gold)} ${onAxis(given)}`;
    cells.set(key, (cells.get(key) ?? []).concat(words));
  }
  const isRight = (gold, given) => gold === given && gold !== OTHERS;
  const wordsAt = (gold, given) => cells.get(`${gold} ${given}`) ?? [];
  const most = Math.max(...axis.flatMap((gold) => axis.map((given) => (isRight(gold, given) ? 1 : wordsAt(gold, given).length))));
  const nameOf = (value) => (value === OTHERS ? "(others)" : layer.spelt(value));
  const label = (value, scope) => element("th", { scope, title: nameOf(value) }, element("span", { className: "cut" }, nameOf(value)));

  function cell(gold, given) {
    const words = wordsAt(gold, given);
    const title = `${nameOf(gold)} in the gold, ${nameOf(given)} from ${output.name}`;
    const made = element("td", {}, words.length ? countButton(words, title) : "");
    if (words.length > 999) made.firstChild.textContent = words.length > 9999 ? `${Math.round(words.length / 1000)}k` : words.length;
    if (isRight(gold, given)) made.className = "right";
    else made.style.setProperty("--heat", Math.sqrt(words.length / most));
    return made;
  }

  const head = element("tr", {}, element("th", { className: "soft" }, "Gold ↓"), ...axis.map((value) => label(value, "col")));
  const rows = axis.filter((gold) => gold !== NONE).map((gold) => element("tr", {}, label(gold, "row"), ...axis.map((given) => cell(gold, given))));
  const cut = axis === shown ? "" : ` Of ${counted(values.length)} values, these are the ${shown.length} with the most errors.`;
  return [
    about(`A row is the gold's value, and a column what ${output.name} gave.${cut}`),
    element("table", { className: "matrix" }, element("thead", {}, head), element("tbody", {}, ...rows)),
  ];
}

// Precision and recall of items. `itemsOf(value)` maps each item that a value holds to what it holds for it.
function scoresTable({ layer, output }, subject, itemsOf) {
  const rows = new Map();
  function add(item, kind, words) {
    if (!rows.has(item)) rows.set(item, { item, gold: [], missed: [], extra: [] });
    for (const word of words) rows.get(item)[kind].push(word);
  }

  for (const { gold, given, words } of layer.pairs(output, layer.scored)) {
    const expected = itemsOf(gold);
    const found = given === NONE ? new Map() : itemsOf(given);
    for (const [item, held] of expected) {
      add(item, "gold", words);
      if (found.get(item) !== held) add(item, "missed", words);
    }
    for (const [item, held] of found) if (expected.get(item) !== held) add(item, "extra", words);
  }
  const right = (row) => row.gold.length - row.missed.length;
  const columns = [
    textColumn(subject, (row) => row.item),
    countColumn("In the gold", (row) => row.gold, (row) => `${row.item} in the gold`),
    countColumn("Missed", (row) => row.missed, (row) => `${row.item} missed by ${output.name}`),
    countColumn("Wrongly given", (row) => row.extra, (row) => `${row.item} wrongly given by ${output.name}`),
    percentColumn("Precision", (row) => share(right(row), right(row) + row.extra.length)),
    percentColumn("Recall", (row) => share(right(row), row.gold.length)),
    percentColumn("F1", (row) => share(2 * right(row), row.gold.length + right(row) + row.extra.length)),
  ];
  return sortableTable(columns, [...rows.values()].sort((a, b) => b.missed.length - a.missed.length));
}

function tagsView(state) {
  return [heading("Scores per tag, %"), scoresTable(state, "Tag", (value) => new Map([[state.layer.names[value], true]]))];
}

function featuresView(state) {
  const { features } = state.layer;
  const valuesOf = (value) => new Map([...features[value]].map((pair) => [pair.join("="), true]));
  return [
    heading("Scores per feature, %"),
    about("A feature with another value than the gold's is both missed and wrongly given."),
    scoresTable(state, "Feature", (value) => features[value]),
    heading("Scores per value of a feature, %"),
    scoresTable(state, "Value", valuesOf),
  ];
}

function wordsView({ text, layer, output }) {
  const errors = grouped(output.errors, (word) => text.form(word));
  const all = [...grouped(layer.scored, (word) => text.form(word))].map(([form, words]) => ({ form, words, errors: errors.get(form) ?? [] }));
  all.sort((a, b) => b.errors.length - a.errors.length);

  function commonest(row, side) {
    row.pairs ??= layer.pairs(output, row.errors);
    return row.pairs.length ? layer.spelt(row.pairs[0][side]) : "";
  }

  const columns = [
    textColumn("Word", (row) => row.form),
    countColumn("Errors", (row) => row.errors, (row) => `Errors of ${output.name} on “${row.form}”`),
    countColumn("Occurrences", (row) => row.words, (row) => `“${row.form}”`),
    percentColumn("% wrong", (row) => share(row.errors.length, row.words.length)),
    textColumn("Commonest error: gold", (row) => commonest(row, "gold")),
    textColumn("Predicted", (row) => commonest(row, "given")),
  ];
  const tableFor = (sought) => sortableTable(columns, all.filter((row) => (sought ? folded(row.form).includes(sought) : row.errors.length)));
  const holder = element("div", {}, tableFor(""));
  const search = element("input", { type: "search", dir: "auto", placeholder: "Find any word", ariaLabel: "Find any word" });
  search.oninput = () => holder.replaceChildren(tableFor(folded(search.value.trim())));
  return [heading("The words most often wrong"), element("div", { className: "controls" }, search), holder];
}

// The words and the system's errors in each group.
function groupRows(layer, output, { names, ids }) {
  const words = grouped(layer.scored, (word) => ids[word]);
  const errors = grouped(output.errors, (word) => ids[word]);
  return names.map((name, id) => ({ name, id, words: words.get(id) ?? [], errors: errors.get(id) ?? [] })).filter((row) => row.words.length);
}

function breakdownView({ layer, output }) {
  return layer.groupings.flatMap((grouping) => {
    const columns = [
      textColumn("Group", (row) => row.name, (row) => row.id),
      countColumn("Words", (row) => row.words, (row) => `${grouping.title}, ${row.name}`),
      countColumn("Errors", (row) => row.errors, (row) => `${grouping.title}, ${row.name}, errors of ${output.name}`),
      percentColumn("Accuracy, %", (row) => 100 - share(row.errors.length, row.words.length), 2),
      percentColumn("% of errors", (row) => share(row.errors.length, output.errors.length)),
    ];
    return [heading(grouping.title), sortableTable(columns, groupRows(layer, output, grouping))];
  });
}

const MISCUTS = {
  tokens: "Other tokens",
  words: "Other words in a token",
  missed_break: "Sentence break missed",
  extra_break: "Sentence break added",
};

function tokenisationView({ miscuts, layer, output }) {
  const own = miscuts.filter((miscut) => miscut.system === output.number);
  if (!own.length) {
    const others = layer.ranked.filter((other) => miscuts.some((miscut) => miscut.system === other.number));
    const names = others.map((other) => other.name).join(", ");
    return [heading("Errors of tokenisation"), about(`${output.name} has none. These systems have some: ${names}.`)];
  }
  const rowsBy = (keyOf) =>
    commonestFirst(grouped(own, keyOf)).map((alike) => {
      const byWord = new Map(alike.map((miscut) => [miscut.word, miscut]));
      return { ...alike[0], words: [...byWord.keys()], miscuts: byWord };
    });
  const kind = textColumn("Kind", (row) => MISCUTS[row.kind]);
  const count = (titleOf) => countColumn("Errors", (row) => row.words, titleOf, ({ miscuts }) => ({ miscuts }));
  return [
    heading("Errors of tokenisation"),
    about("A word of the gold that a system lacks counts as an error in every layer, with no answer."),
    sortableTable([kind, count((row) => `${MISCUTS[row.kind]} by ${output.name}`)], rowsBy((miscut) => miscut.kind)),
    heading("The commonest"),
    about("A bar parts tokens, the words of a multiword token stand in brackets, and ¶ ends a sentence."),
    sortableTable(
      [kind, textColumn("Gold", (row) => row.gold), textColumn("Predicted", (row) => row.given), count((row) => `“${row.gold}” cut as “${row.given}”`)],
      rowsBy((miscut) => `${miscut.gold}\t${miscut.given}`),
    ),
  ];
}
