// Making decisions, taking them back, and handing them on.

const undoSteps = [];
let lastChange = null; // The cell whose new value is offered for its word's other occurrences.

function say(message) {
  $("message").textContent = message;
}

function record(edits) {
  if (!edits.length) return;
  undoSteps.push({ edits: writeEntries(edits), item: currentCase(), cursor, isFollowingCases });
  takeStock();
  if (edits.some(({ slot }) => slot === TOKENS)) regroupInPlace();
}

function decideAndStay(value) {
  record([editFor(cursor, value)]);
  lastChange = stateOf(cursor) === "changed" ? cursor : null;
  show();
}

function decide(value) {
  if (!value) return;
  decideAndStay(value);
  if (isFollowingCases) moveOn();
}

// Whether all of an element's line can be seen, through every box around it that scrolls.
function isInSight(shown) {
  const own = shown.getBoundingClientRect();
  for (let box = shown.parentElement; box; box = box.parentElement) {
    const frame = box.getBoundingClientRect();
    if (getComputedStyle(box).overflowY !== "visible" && (own.top < frame.top - 2 || own.bottom > frame.bottom + 2)) return false;
  }
  return own.height > 0 && own.top >= -2 && own.bottom <= innerHeight + 2;
}

// Elements that show a cell have it as their property `cell`.
function openCellsInSight(container) {
  const shown = [...container.querySelectorAll(".open")].filter((candidate) => candidate.cell);
  return shown.filter(isInSight).map(({ cell }) => cell);
}

function decideInSight(valueFor) {
  const open = openCellsInSight(bySentence() ? $("sentence") : $("like"));
  const edits = open.filter(valueFor).map((cell) => editFor(cell, valueFor(cell)));
  if (!edits.length) return say("No open case in sight has a value to take.");
  record(edits);
  if (currentCase()) moveOn();
  else show();
}

const acceptInSight = () => decideInSight(suggestionFor);
const keepInSight = () => decideInSight(presentValue);

function spreadLastChange() {
  record(openCellsInSight($("same")).map((cell) => editFor(cell, decisionOn(lastChange))));
  show();
}

function reopen() {
  if (entryOf(cursor)) record([editFor(cursor, undefined)]);
  show();
}

function undo() {
  const step = undoSteps.pop();
  if (!step) return;
  writeEntries(step.edits);
  takeStock();
  if (step.edits.some(({ slot }) => slot === TOKENS)) regroupInPlace();
  if (cases.includes(step.item)) position = cases.indexOf(step.item);
  ({ cursor, isFollowingCases } = step);
  scrollToGroup();
  show();
}

function download(table, name) {
  const url = URL.createObjectURL(new Blob([table], { type: "text/tab-separated-values" }));
  element("a", { href: url, download: name }).click();
}

function exportTable() {
  download(wholeTable(), data.tableName);
  markExported([...decided, ...unshown]);
  const nBlank = [...newWordCases.values()].filter(isOpen).length;
  const notes = [
    `Exported ${counted(decided.length + unshown.length)} decisions as ${data.tableName}, for efbench correct.`,
    unshown.length && `${counted(unshown.length)} of them are about sentences or layers that this page does not show.`,
    elsewhere.length && `It lacks ${counted(elsewhere.length)} about other files, which the page of those files exports.`,
    nBlank && `New words still lack ${counted(nBlank)} values.`,
    conflicts().length && `For ${counted(conflicts().length)} unsettled conflicts, it has your own value.`,
  ];
  say(notes.filter(Boolean).join(" "));
  show();
}

function exportStray() {
  download(tableOf(stray.map(rowOfStored)), `earlier-${data.tableName}`);
  markExported(stray);
  takeStock();
  show();
}
