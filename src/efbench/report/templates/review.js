// What the reviewer sees and does. The corpus's text reaches the page only as text nodes.

const GROUP_HEIGHT = 46; // Pixels, as in the style sheet.
const LIKE_CASES_SHOWN = 10;
const SENTENCE_REACH = 200; // Words on each side: some corpora have no sentence breaks.
const LIKE_CASE_REACH = 12;
const MOST_LISTED = 300;

const $ = (id) => document.getElementById(id);
const nav = document.querySelector("nav");
const counted = (number) => number.toLocaleString("en");

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const isolated = (text) => element("bdi", {}, text);
const directionOf = (word) => (data.sentences.rightToLeft[sentenceOf[word]] ? "rtl" : "ltr");
// In sentences that a model has pre-annotated, its suggestion is the present value.
const valuesAtStake = (item) => [...new Set([valueOf(item), item.suggested])];
const changeOf = (item) => partsAtStake(item).join(" → ");
const shownChange = (item) => partsAtStake(item).flatMap((value) => [" → ", isolated(value)]).slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;

// Of features such as Case=Nom|Number=Sing, only those that would change.
function partsAtStake(item) {
  const values = valuesAtStake(item);
  if (item.column !== "feats" || values.length === 1) return values;
  const [present, suggested] = values.map((value) => value.split("|"));
  const own = (features, others) => features.filter((feature) => !others.includes(feature)).join("|") || "_";
  return [own(present, suggested), own(suggested, present)];
}

function say(message) {
  $("message").textContent = message;
}

// The cases that pass the filters, in groups; the current one; and the cell that the keys act on.

let groups = [];
let cases = [];
let position = 0;
let cursor = null;

const bySentence = () => $("grouping").value === "sentence";
const currentCase = () => cases[position];

function searchTextOf(item) {
  const sentence = sentenceOf[item.word];
  const words = wordsAround(item.word, SENTENCE_REACH).map(formOf).join(" ");
  const place = [nameAt(data.sentences.files, sentence), data.sentences.ids[sentence]];
  return folded([words, valueOf(item), item.suggested, ...place].join("\n"));
}

function passingCases() {
  const [column, change, state] = ["column", "change", "state"].map((id) => $(id).value);
  const query = folded($("search").value.trim());
  const passing = data.cases
    .filter((item) => !column || item.column === column)
    .filter((item) => !change || changeOf(item) === change)
    .filter((item) => !state || stateOf(item) === state);
  if (!query) return passing;
  // Cases of the very word come before those that only have it in their sentence.
  const found = passing.filter((item) => (item.searchText ??= searchTextOf(item)).includes(query));
  const isTheWord = (item) => folded(formOf(item.word)) === query;
  return [...found.filter(isTheWord), ...found.filter((item) => !isTheWord(item))];
}

function groupKeyOf(item) {
  return bySentence() ? sentenceOf[item.word] : [item.column, folded(formOf(item.word)), changeOf(item)].join("\t");
}

function filter() {
  groups = [...Map.groupBy(passingCases(), groupKeyOf).values()];
  groups.forEach((group, number) => group.forEach((item) => (item.group = number)));
  cases = groups.flat();
  $("groups").style.height = `${groups.length * GROUP_HEIGHT}px`;
  $("shown").textContent = `${counted(cases.length)} in ${counted(groups.length)} ${bySentence() ? "sentences" : "groups"}`;
  goTo(Math.max(0, cases.findIndex((item) => stateOf(item) === "open")));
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

function goTo(place, cell) {
  position = Math.max(0, Math.min(cases.length - 1, place));
  cursor = cell ?? currentCase() ?? null;
  if (cursor) {
    const top = currentCase().group * GROUP_HEIGHT;
    nav.scrollTop = Math.min(top, Math.max(nav.scrollTop, top + 3 * GROUP_HEIGHT - nav.clientHeight));
  }
  show();
}

function goToGroup(number) {
  if (groups[number]) goTo(cases.indexOf(groups[number][0]));
}

function goToCell(word, column) {
  if (sentenceOf[word] !== sentenceOf[cursor.word]) return;
  const cell = caseByKey.get(keyOf({ word, column })) ?? { word, column };
  const inGroup = groups[currentCase().group].includes(cell);
  goTo(inGroup ? cases.indexOf(cell) : position, cell);
}

function likeCasesShown() {
  const group = groups[currentCase().group];
  const size = bySentence() ? group.length : LIKE_CASES_SHOWN;
  const start = Math.floor(group.indexOf(currentCase()) / size) * size;
  return { start, shown: group.slice(start, start + size), total: group.length };
}

// Deciding

function store() {
  try {
    saveDecisions();
  } catch {
    say("This browser does not keep the decisions. Export them before you leave.");
  }
}

function record(pairs) {
  if (!pairs.length) return;
  undoSteps.push({ pairs: setDecisions(pairs), item: currentCase(), cursor });
  store();
}

// A decision on another word of the sentence leads back to the case, if that is still open.
function moveOn() {
  const next = cases.findIndex((item, place) => place >= position && stateOf(item) === "open");
  if (next < 0) say("No open case below this one. Press E to export the decisions.");
  goTo(next < 0 ? position : next);
}

function decide(value) {
  if (!value) return;
  record([[keyOf(cursor), value]]);
  moveOn();
}

function decideShown(valueFor) {
  const open = likeCasesShown().shown.filter((item) => stateOf(item) === "open");
  record(open.map((item) => [item.key, valueFor(item)]));
  moveOn();
}

let typingForShown = false;

function startTyping(forShown) {
  $("other").focus();
  typingForShown = forShown;
  if (forShown) say("This value goes to all the open cases shown.");
}

function decideTyped() {
  const forShown = typingForShown;
  const value = $("other").value.replace(/[\t\r\n]/g, " ").trim();
  const layer = layerOf(cursor.column);
  $("other").blur();
  if (!value) return;
  const warning = `The corpus never has “${value}” in ${cursor.column}. U takes it back.`;
  if (forShown) decideShown(() => value);
  else decide(value);
  if (!layer.names.some((name) => name.normalize() === value.normalize())) say(warning);
}

function stopTyping() {
  if (typingForShown) say("");
  typingForShown = false;
  $("other").value = "";
}

function reopen() {
  record([[keyOf(cursor), undefined]]);
  show();
}

function undo() {
  const step = undoSteps.pop();
  if (!step) return;
  setDecisions(step.pairs);
  store();
  const place = cases.indexOf(step.item);
  if (place < 0) show();
  else goTo(place, step.cursor);
}

function exportTable() {
  const url = URL.createObjectURL(new Blob([writeTable()], { type: "text/tab-separated-values" }));
  element("a", { href: url, download: data.tableName }).click();
  say(`Exported ${counted(decidedCells().length)} decisions as ${data.tableName}, for efbench correct.`);
}

async function importTable(file) {
  const text = await file.text();
  $("file").value = "";
  if (!/^.*\bdecision\b/i.test(text)) return say(`${file.name} is no table of suspects in UTF-8, as TSV or CSV.`);
  const { pairs, misfits } = readTable(text);
  const rows = `${misfits.slice(0, 10).join(", ")}${misfits.length > 10 ? " …" : ""}`;
  const skipped = misfits.length ? ` Left out ${counted(misfits.length)} that do not fit this page: rows ${rows}.` : "";
  say(`Imported ${counted(pairs.length)} decisions.${skipped}`);
  record(pairs);
  filter();
}

// Showing

function show() {
  showProgress();
  showGroups();
  $("case").hidden = !cursor;
  $("nothing").hidden = Boolean(cursor);
  if (!cursor) return;
  showPlace();
  showSentence();
  showChoices();
  showPrecedents();
  showLikeCases();
}

function showProgress() {
  const decided = data.cases.filter((item) => decisions.has(item.key));
  const changed = decidedCells().filter((cell) => stateOf(cell) === "changed");
  Object.assign($("bar"), { max: data.cases.length || 1, value: decided.length });
  $("progress").textContent = `${counted(decided.length)} of ${counted(data.cases.length)} decided, ${counted(changed.length)} changed`;
  $("undo").disabled = !undoSteps.length;
}

// Only the rows in sight exist.
function showGroups() {
  const first = Math.floor(nav.scrollTop / GROUP_HEIGHT);
  const inSight = groups.slice(first, first + Math.ceil(nav.clientHeight / GROUP_HEIGHT) + 1);
  $("groups").replaceChildren(...inSight.map((group, place) => groupRow(group, first + place)));
}

function groupRow(group, number) {
  const [item] = group;
  const decided = group.filter((member) => stateOf(member) !== "open").length;
  const sentence = sentenceOf[item.word];
  const title = bySentence() ? wordsAround(offsets[sentence], LIKE_CASE_REACH).map(formOf).join(" ") : formOf(item.word);
  const detail = bySentence()
    ? [`sentence ${data.sentences.numbers[sentence]}`]
    : shownChange(item);
  const row = element(
    "div",
    { className: "group", onclick: () => goToGroup(number) },
    element("strong", {}, isolated(title)),
    element("span", { className: "soft" }, `${decided}/${group.length}`),
    element("span", { className: "soft" }, ...detail),
    element("span", { className: "soft" }, bySentence() ? "" : item.column),
  );
  row.classList.toggle("current", number === currentCase().group);
  row.classList.toggle("done", decided === group.length);
  row.style.top = `${number * GROUP_HEIGHT}px`;
  return row;
}

function showPlace() {
  const row = rowOf(cursor);
  const role = nameAt(data.roles, cursor.word);
  const others = data.columns.filter((column) => column !== cursor.column);
  const annotation = others.map((column) => [column, decisionOn({ word: cursor.word, column }) ?? valueOf({ word: cursor.word, column })]);
  const confidence = data.preAnnotated ? "" : cursor.confidence?.toFixed(2);
  const facts = [["sentence", row.sent_id || String(row.sentence)], ["deprel", role], ...annotation, ["confidence", confidence]];
  $("place").replaceChildren(
    element("strong", {}, cursor.column),
    " in ",
    isolated(row.file),
    `, line ${row.line}`,
    ...facts.filter(([, value]) => value).flatMap(([name, value]) => [` · ${name} `, isolated(value)]),
  );
}

function valueBelow(cell) {
  const value = decisionOn(cell) ?? valueOf(cell);
  const label = element("small", { className: "cut soft", dir: "auto", title: value }, value || "\u00a0");
  label.classList.toggle("changed", stateOf(cell) === "changed");
  label.classList.toggle("own", cell.column === cursor.column);
  return label;
}

// Where a model gave the values, all of them need a look.
function showSentence() {
  const columns = data.preAnnotated ? data.columns : [cursor.column];
  const words = wordsAround(cursor.word, SENTENCE_REACH).map((word) => {
    const cell = { word, column: cursor.column };
    const values = columns.map((column) => valueBelow({ word, column }));
    const box = element("span", { className: "word", onclick: () => goToCell(word, cursor.column) }, isolated(formOf(word)), ...values);
    box.classList.toggle("current", word === cursor.word);
    box.classList.toggle("doubted", caseByKey.has(keyOf(cell)));
    return box;
  });
  $("sentence").dir = directionOf(cursor.word);
  $("sentence").replaceChildren(...words);
}

// The present value, the suggestion, the models' other values, and one that was typed.
function choices() {
  const trust = new Map(cursor.trust);
  const present = valueOf(cursor);
  const others = [...new Set([...trust.keys(), decisionOn(cursor)])].filter(
    (value) => value && value.normalize() !== present.normalize() && value !== cursor.suggested,
  );
  return [
    { key: "K", label: "keep", value: present },
    { key: "A", label: "accept", value: cursor.suggested },
    ...others.map((value, place) => ({ key: String(place + 1), label: "", value })),
  ]
    .filter((choice) => choice.value)
    .map((choice) => ({ ...choice, trust: trust.get(choice.value.normalize()) }));
}

// Of features such as Case=Nom|Number=Sing, those that the present value lacks are underlined.
function withNewParts(value) {
  const present = valueOf(cursor).split("|");
  const parts = value.split(/(\|)/);
  const isNew = (part) => parts.length > 1 && part !== "|" && !present.includes(part);
  return element("bdi", {}, ...parts.map((part) => (isNew(part) ? element("u", {}, part) : part)));
}

function showChoices() {
  const distinct = choices().filter((choice) => choice.key !== "A" || choice.value !== valueOf(cursor));
  const buttons = distinct.map(({ key, label, value, trust }) =>
    element(
      "button",
      { onclick: () => decide(value), ariaPressed: String(decisionOn(cursor) === value) },
      element("kbd", {}, key),
      ` ${label} `,
      withNewParts(value),
      element("span", { className: "soft", title: "The models' trust" }, trust === undefined ? "" : ` ${percent(trust)}`),
    ),
  );
  $("choices").replaceChildren(...buttons);
}

function showValues() {
  const typed = folded($("other").value);
  const fitting = layerOf(cursor.column).names.filter((value) => folded(value).includes(typed));
  $("values").replaceChildren(...fitting.slice(0, MOST_LISTED).sort().map((value) => element("option", { value })));
}

function inContext(before, word, after, dir) {
  return element("td", { dir }, `${before} `, element("mark", {}, word), ` ${after}`);
}

function precedentRows(table) {
  const own = contextOf(cursor.word, data.exampleContext);
  const another = (examples) => examples.find(([before, , after]) => before !== own.before || after !== own.after) ?? examples.at(-1);
  const elsewhere = table.usages
    .map(([value, count, ...examples]) => ({ value, count: count - (value === valueOf(cursor)), example: another(examples) }))
    .filter((usage) => usage.count);
  const role = table.role ? [" as ", isolated(table.role)] : [];
  const heading = element("th", { rowSpan: elsewhere.length }, element("strong", {}, isolated(table.phrase)), ...role);
  return elsewhere.map(({ value, count, example }, place) =>
    element(
      "tr",
      {},
      ...(place ? [] : [heading]),
      element("td", { className: "value" }, isolated(value)),
      element("td", { className: "count" }, `${counted(count)}×`),
      inContext(...example, directionOf(cursor.word)),
    ),
  );
}

function showPrecedents() {
  const rows = (cursor.precedents ?? []).flatMap((number) => precedentRows(data.precedents[number]));
  const none = cursor.precedents ? "The word occurs nowhere else." : "This value is not under suspicion.";
  $("elsewhere").replaceChildren(...(rows.length ? rows : [element("tr", {}, element("td", { className: "soft" }, none))]));
}

function likeCaseRow(item) {
  const { before, after } = contextOf(item.word, bySentence() ? 3 : LIKE_CASE_REACH);
  const state = stateOf(item);
  const outcome = state === "open" ? [...shownChange(item), " ?"] : [`${state}: `, isolated(decisionOn(item))];
  return element(
    "tr",
    { className: item === cursor ? "current" : "", onclick: () => goTo(cases.indexOf(item)) },
    element("th", { className: state }, ...outcome),
    inContext(before, formOf(item.word), after, directionOf(item.word)),
    element("td", { className: "count soft" }, bySentence() || data.preAnnotated ? item.column : item.confidence.toFixed(2)),
  );
}

function showLikeCases() {
  const { start, shown, total } = likeCasesShown();
  const title = bySentence() ? "Doubts in this sentence" : "Like cases";
  $("like-title").textContent = `${title}: ${start + 1} to ${start + shown.length} of ${counted(total)}`;
  $("like").replaceChildren(...shown.map(likeCaseRow));
  $("like-heading").hidden = $("like").hidden = total === 1;
  $("other-all").hidden = bySentence() || total === 1 || cursor !== currentCase();
}

function showFilters() {
  const option = (value, label) => element("option", { value }, label);
  const changes = [...Map.groupBy(data.cases, changeOf)].sort(([, a], [, b]) => b.length - a.length);
  $("column").append(...data.columns.map((column) => option(column, column)));
  $("change").append(...changes.slice(0, MOST_LISTED).map(([change, items]) => option(change, `${change} (${items.length})`)));
}

// Keys

const stepSideways = (step) => goToCell(cursor.word + (directionOf(cursor.word) === "rtl" ? -step : step), cursor.column);
const choose = (key) => decide(choices().find((choice) => choice.key === key)?.value);
const acceptShown = () => decideShown((item) => item.suggested);
const keepShown = () => decideShown(valueOf);

const KEYS = {
  U: undo,
  "Control+Z": undo,
  E: exportTable,
  G: switchGrouping,
  I: () => $("file").click(),
  "/": () => $("search").select(),
};
const KEYS_ON_A_CASE = {
  ...Object.fromEntries([..."AK123456789"].map((key) => [key, () => choose(key)])),
  "Shift+A": acceptShown,
  "Shift+K": keepShown,
  O: () => startTyping(false),
  "Shift+O": () => startTyping(!$("other-all").hidden),
  Backspace: reopen,
  ArrowDown: () => goTo(position + 1),
  ArrowUp: () => goTo(position - 1),
  N: () => goToGroup(currentCase().group + 1),
  P: () => goToGroup(currentCase().group - 1),
  ArrowRight: () => stepSideways(1),
  ArrowLeft: () => stepSideways(-1),
  L: () => goToCell(cursor.word, data.columns[(data.columns.indexOf(cursor.column) + 1) % data.columns.length]),
};

// On a keyboard for another script, a letter's key goes by its place.
function keyName(event) {
  const key = /^[!-~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const isLetter = /^[a-z]$/i.test(key);
  const control = event.ctrlKey || event.metaKey ? "Control+" : "";
  return `${event.altKey ? "Alt+" : ""}${control}${isLetter && event.shiftKey ? "Shift+" : ""}${isLetter ? key.toUpperCase() : key}`;
}

function onKey(event) {
  if (event.target.matches("input, select")) {
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target === $("other")) decideTyped();
    else if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  const name = keyName(event);
  const action = KEYS[name] ?? (cursor && KEYS_ON_A_CASE[name]);
  if (!action) return;
  event.preventDefault();
  say("");
  action();
}

function start() {
  try {
    loadDecisions();
  } catch {
    store();
  }
  document.addEventListener("keydown", onKey);
  // Another tab with this corpus has decided something.
  addEventListener("storage", () => {
    loadDecisions();
    show();
  });
  addEventListener("resize", showGroups);
  nav.onscroll = showGroups;
  $("search").oninput = filter;
  for (const id of ["column", "change", "state"]) $(id).onchange = filter;
  // After a choice with the mouse, the keys should act on the cases again.
  for (const select of document.querySelectorAll("select")) {
    select.onpointerdown = () => select.addEventListener("change", () => select.blur(), { once: true });
  }
  $("other").onfocus = $("other").oninput = showValues;
  $("other").onblur = stopTyping;
  $("undo").onclick = undo;
  $("export").onclick = exportTable;
  $("import").onclick = KEYS.I;
  $("file").onchange = () => importTable($("file").files[0]);
  $("accept-all").onclick = acceptShown;
  $("keep-all").onclick = keepShown;
  $("other-all").onclick = () => startTyping(true);
  $("grouping").onchange = regroup;
  $("grouping").value = data.preAnnotated ? "sentence" : "like";
  showFilters();
  filter();
}

start();
