// The views that hold systems against each other.

const PATTERNS = {
  all_right: "All right",
  majority_right: "Majority right",
  tied: "Tied",
  minority_right: "Minority right",
  all_wrong: "All wrong, differing",
  all_wrong_alike: "All wrong, alike",
};

// The words that one system has right and the other wrong.
const onlyRight = (layer, right, wrong) => wrong.errors.filter((word) => layer.isRight(right, word));

function pairView({ layer, output, rival }) {
  const isCombination = output.isCombiner && !rival.isCombiner;
  const gained = onlyRight(layer, output, rival);
  const lost = onlyRight(layer, rival, output);
  const gainedTitle = `${output.name} right, ${rival.name} wrong`;
  const lostTitle = `${rival.name} right, ${output.name} wrong`;
  const neither = output.errors.filter((word) => !layer.isRight(rival, word));
  const isAlike = (word) => output.values[word] === rival.values[word];
  const cases = [
    { name: gainedTitle + (isCombination ? " (mended)" : ""), words: gained },
    { name: lostTitle + (isCombination ? " (broken)" : ""), words: lost },
    { name: "Both wrong, alike", words: neither.filter(isAlike) },
    { name: "Both wrong, differing", words: neither.filter((word) => !isAlike(word)) },
    { name: "Both right", words: layer.scored.filter((word) => layer.isRight(output, word) && isAlike(word)) },
  ];
  const caseColumns = [
    textColumn("Case", (row) => row.name),
    countColumn("Words", (row) => row.words, (row) => row.name),
    percentColumn("%", (row) => share(row.words.length, layer.scored.length), 2),
  ];

  const gainedOn = grouped(gained, (word) => layer.gold[word]);
  const lostOn = grouped(lost, (word) => layer.gold[word]);
  const values = [...new Set([...gainedOn.keys(), ...lostOn.keys()])].map((value) => ({
    name: layer.spelt(value),
    gained: gainedOn.get(value) ?? [],
    lost: lostOn.get(value) ?? [],
  }));
  values.sort((a, b) => Math.abs(netOf(b)) - Math.abs(netOf(a)));
  const valueColumns = [
    textColumn("Gold", (row) => row.name),
    countColumn(`Only ${output.name} right`, (row) => row.gained, (row) => `${gainedTitle}, on ${row.name}`),
    countColumn(`Only ${rival.name} right`, (row) => row.lost, (row) => `${lostTitle}, on ${row.name}`),
    NET,
  ];
  return [
    heading(`${output.name} against ${rival.name}`),
    sortableTable(caseColumns, cases),
    heading("Where they differ, by the gold's value"),
    sortableTable(valueColumns, values),
  ];
}

const netOf = (row) => row.gained.length - row.lost.length;
const NET = { title: "Net", keyOf: netOf, cellOf: (row) => netOf(row).toLocaleString("en", { signDisplay: "exceptZero" }) };

function agreementView(state) {
  const { layer } = state;
  return [
    ...(layer.patterns ? patternTable(state) : []),
    ...(layer.outputs.length > layer.taggers.length && layer.taggers.length ? combinerTable(layer) : []),
    ...unanimousErrors(state),
  ];
}

function patternTable({ layer, output }) {
  const nameOf = (row) => PATTERNS[row.name];
  const rightOf = (row) => (row.right ??= row.words.filter((word) => layer.isRight(output, word)));
  const columns = [
    textColumn("The taggers", nameOf, (row) => row.id),
    countColumn("Words", (row) => row.words, nameOf),
    percentColumn("%", (row) => share(row.words.length, layer.scored.length), 2),
    countColumn(`${output.name} right`, rightOf, (row) => `${nameOf(row)}, and ${output.name} right`),
    countColumn(`${output.name} wrong`, (row) => row.errors, (row) => `${nameOf(row)}, and ${output.name} wrong`),
  ];
  return [
    heading(`Agreement patterns of the ${layer.taggers.length} taggers`),
    about("A majority has strictly the most votes. In a tie, the right value shares the most votes with a wrong one."),
    sortableTable(columns, groupRows(layer, output, layer.patterns)),
  ];
}

function combinerTable(layer) {
  const [best] = layer.taggers;
  const hopeless = best.errors.filter((word) => layer.taggers.every((tagger) => !layer.isRight(tagger, word)));
  const rows = layer.ranked
    .filter((output) => output.isCombiner)
    .map((combiner) => ({
      name: combiner.name,
      gained: onlyRight(layer, combiner, best),
      lost: onlyRight(layer, best, combiner),
      alone: hopeless.filter((word) => layer.isRight(combiner, word)),
    }));
  const columns = [
    textColumn("Combiner", (row) => row.name),
    countColumn("Mended", (row) => row.gained, (row) => `${row.name} right, ${best.name} wrong`),
    countColumn("Broken", (row) => row.lost, (row) => `${best.name} right, ${row.name} wrong`),
    NET,
    countColumn("Right where no tagger is", (row) => row.alone, (row) => `${row.name} right, and no tagger`),
  ];
  return [heading(`What the combiners mended and broke, against the best tagger (${best.name})`), sortableTable(columns, rows)];
}

function unanimousErrors({ text, layer, output }) {
  const isUnanimous = (word) => output.values[word] !== NONE && layer.outputs.every((other) => other.values[word] === output.values[word]);
  const words = output.errors.filter(isUnanimous);
  const groups = commonestFirst(grouped(words, (word) => `${layer.gold[word]} ${output.values[word]} ${text.form(word)}`));
  const columns = [
    textColumn("Word", ([word]) => text.form(word)),
    textColumn("Gold", ([word]) => layer.spelt(layer.gold[word])),
    textColumn("All systems", ([word]) => layer.spelt(output.values[word])),
    countColumn("Words", (group) => group, ([word]) => `All systems wrong alike on “${text.form(word)}”`),
  ];
  const total = countButton(words, "All systems wrong alike");
  return [
    heading("Where all systems are wrong alike"),
    element("p", { className: "about" }, "Words: ", total, ". When all systems agree against the gold, it is often the gold that is wrong."),
    ...(groups.length ? [sortableTable(columns, groups)] : []),
  ];
}
