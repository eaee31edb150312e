// The lists around the sentence: groups of cases, like cases, precedents, other occurrences and conflicts.

const GROUP_HEIGHT = 46; // Pixels, as in the style sheet.
const LIST_REACH = 12; // Words on each side.
const MOST_LISTED = 300;
const MOST_ROWS = 30;

const nav = document.querySelector("nav");

// A change reads from left to right, whichever way its values run.
const shownChange = (item) => element("span", { dir: "ltr" }, ...valuesAtStake(item).flatMap((value) => [" → ", isolated(value)]).slice(1));
const changeAsText = (item) => valuesAtStake(item).map((value) => `\u200e\u2068${value}\u2069\u200e`).join(" → ");

function contextCell(word, reach = LIST_REACH) {
  const { before, after } = text.context(word, reach);
  return element("td", {}, inContext(before, text.form(word), after, text.direction(word)));
}

function show() {
  cursor &&= existing(cursor);
  showProgress();
  showGroups();
  showConflicts();
  $("case").hidden = !cursor;
  $("nothing").hidden = Boolean(cursor);
  $("clear").hidden = !data.cases.length;
  if (!cursor) return;
  showPlace();
  showEditor();
  showSentence();
  showLikeCases();
  showOtherOccurrences();
  showPrecedents();
}

function showProgress() {
  const nCases = allCases().length;
  const nDecided = nCases - allCases().filter(isOpen).length;
  const nChanged = decided.filter(({ cell }) => stateOf(cell) === "changed").length;
  Object.assign($("bar"), { max: nCases || 1, value: nDecided });
  $("progress").textContent = `${counted(nDecided)} of ${counted(nCases)} decided, ${counted(nChanged)} changed`;
  $("unexported").textContent = nUnexported() ? `${counted(nUnexported())} not exported` : "";
  $("shown").textContent = `${counted(cases.length)} in ${counted(groups.length)} ${bySentence() ? "sentences" : "groups"}`;
  $("undo").disabled = !undoSteps.length;
  $("failing").hidden = !store.isFailing;
  $("stray").hidden = !stray.length;
  $("stray-count").textContent = counted(stray.length);
  const [copy] = store.copies;
  $("copy").hidden = !copy;
  if (copy) $("copy-text").replaceChildren(`${counted(copy.count)} decisions were made on `, isolated(nameOfCopy(copy)), ", which is like this file.");
}

function scrollToGroup() {
  $("groups").style.height = `${groups.length * GROUP_HEIGHT}px`;
  const top = (currentCase()?.group ?? 0) * GROUP_HEIGHT;
  nav.scrollTop = Math.min(top, Math.max(nav.scrollTop, top + 3 * GROUP_HEIGHT - nav.clientHeight));
}

// Only the rows in sight exist.
function showGroups() {
  const first = Math.floor(nav.scrollTop / GROUP_HEIGHT);
  const inSight = groups.slice(first, first + Math.ceil(nav.clientHeight / GROUP_HEIGHT) + 1);
  $("groups").replaceChildren(...inSight.map((group, place) => groupRow(group, first + place)));
}

function groupRow(group, number) {
  const [item] = group;
  const nDecided = group.length - group.filter(isOpen).length;
  const sentence = text.sentenceOf[item.word];
  const title = bySentence() ? text.around(text.start(sentence), LIST_REACH).map((word) => text.form(word)).join(" ") : formOf(item);
  const row = element(
    "div",
    { className: "group", onclick: () => goToGroup(number) },
    element("strong", { dir: text.direction(item.word) }, title),
    element("span", { className: "soft" }, `${nDecided}/${group.length}`),
    element("span", { className: "soft" }, bySentence() ? `sentence ${text.number(sentence)}` : shownChange(item)),
    element("span", { className: "soft" }, bySentence() ? "" : item.column),
  );
  row.classList.toggle("current", number === currentCase().group);
  row.classList.toggle("done", nDecided === group.length);
  row.style.top = `${number * GROUP_HEIGHT}px`;
  return row;
}

function likeCaseRow(item) {
  const state = stateOf(item);
  const outcome = state === "open" ? [shownChange(item), " ?"] : [`${state}: `, isolated(decisionOn(item) ?? "other tokens")];
  const row = element(
    "tr",
    { className: state, cell: item, onclick: () => goTo(cases.indexOf(item)) },
    element("th", {}, ...outcome),
    contextCell(item.word),
  );
  row.classList.toggle("current", item === currentCase());
  return row;
}

function showLikeCases() {
  const { start, listed, total } = likeCasesListed();
  $("like-panel").hidden = bySentence() || total < 2;
  $("sentence-actions").hidden = !bySentence();
  $("like-title").textContent = `Like cases: ${start + 1} to ${start + listed.length} of ${counted(total)}`;
  $("like").replaceChildren(...(bySentence() ? [] : listed.map(likeCaseRow)));
  const row = $("like").querySelector(".current");
  if (row && !isInSight(row)) row.closest(".rows").scrollTop = row.offsetTop;
}

// In a batch, the latest change is offered for the undecided occurrences of its word that do not have that value.
function showOtherOccurrences() {
  const isThere = isBatch && lastChange && cellKey(existing(lastChange)) === cellKey(lastChange);
  const value = isThere ? decisionOn(lastChange) : undefined;
  const cells = value ? occurrencesOf(formOf(lastChange)).map((word) => caseOr({ word, column: lastChange.column })) : [];
  const differing = cells.filter((cell) => isOpen(cell) && !isSameValue(presentValue(cell), value));
  $("same-panel").hidden = !differing.length;
  const give = (cell) => {
    record([editFor(cell, value)]);
    show();
  };
  const rowFor = (cell) =>
    element(
      "tr",
      { className: "open", cell },
      element("th", {}, element("button", { dir: "ltr", onclick: once(() => give(cell)) }, isolated(presentValue(cell) || BLANK), " → ", isolated(value))),
      contextCell(cell.word, 6),
    );
  $("same").replaceChildren(...differing.slice(0, MOST_ROWS).map(rowFor));
  if (value) $("same-title").replaceChildren(isolated(formOf(lastChange)), `: ${counted(differing.length)} more`);
}

function precedentRows(table) {
  const own = text.context(cursor.word, data.exampleContext);
  const another = (examples) => examples.find(([before, , after]) => before !== own.before || after !== own.after) ?? examples.at(-1);
  const elsewhere = table.usages
    .map(([value, count, ...examples]) => ({ value, count: count - (value === presentValue(cursor)), example: another(examples) }))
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
      element("td", {}, inContext(...example, text.direction(cursor.word))),
    ),
  );
}

function showPrecedents() {
  const rows = (cursor.precedents ?? []).flatMap((number) => precedentRows(data.precedents[number]));
  $("elsewhere-panel").hidden = !rows.length;
  $("elsewhere").replaceChildren(...rows);
}

function conflictRow(conflict) {
  const { cell, entry } = conflict;
  const button = (label, value, rival) =>
    element("button", { onclick: once(() => settle(conflict, rival)) }, isolated(label), ": ", element("strong", {}, isolated(value)));
  const context = contextCell(cell.word, 6);
  context.onclick = () => goToCell({ ...cell, column: layers.has(cell.column) ? cell.column : columns[0] });
  const buttons = element("td", {}, button("yours", entry.value), ...entry.rivals.flatMap((rival) => [" ", button(rival.source, rival.value, rival)]));
  return element("tr", {}, element("th", {}, cell.column), context, buttons);
}

function showConflicts() {
  const open = conflicts();
  $("conflict-panel").hidden = !open.length;
  $("conflict-title").textContent = `${counted(open.length)} imported decisions differ from yours`;
  $("conflicts").replaceChildren(...open.slice(0, MOST_ROWS).map(conflictRow));
}

function showFilters() {
  const option = (value, label) => element("option", { value }, label);
  const changes = [...Map.groupBy(data.cases, changeOf)].sort(([, a], [, b]) => b.length - a.length);
  $("column").append(...new Set(data.cases.map((item) => item.column)).values().map((column) => option(column, column)));
  $("change").append(...changes.slice(0, MOST_LISTED).map(([change, items]) => option(change, `${changeAsText(items[0])} (${items.length})`)));
}
