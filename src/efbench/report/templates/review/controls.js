// Keys and buttons. A held key or a double click acts once, since the next case has not been seen yet.

function once(action) {
  return (event) => {
    if (event.detail > 1) return;
    // Otherwise Enter would press this button again, and not open the field.
    if (event.detail) event.currentTarget.blur();
    say("");
    action();
  };
}

const nextGroup = (step) => goToGroup((currentCase()?.group ?? 0) + step);

const KEYS = {
  U: undo,
  "Control+Z": undo,
  E: exportTable,
  G: switchGrouping,
  I: () => $("file").click(),
  "/": () => $("search").select(),
  Escape: clearFilters,
};
const KEYS_THAT_MOVE = {
  ArrowDown: () => goTo(position + 1),
  ArrowUp: () => goTo(position - 1),
  N: () => nextGroup(1),
  P: () => nextGroup(-1),
  ArrowRight: () => goToNeighbour(1),
  ArrowLeft: () => goToNeighbour(-1),
  L: () => goToLayer(1),
  "Shift+L": () => goToLayer(-1),
};
const KEYS_ON_A_CELL = {
  ...KEYS_THAT_MOVE,
  ...Object.fromEntries([..."AK123456789"].map((key) => [key, () => choose(key)])),
  "Shift+A": acceptInSight,
  "Shift+K": keepInSight,
  O: () => startTyping(false),
  Enter: () => startTyping(false),
  "Shift+O": () => startTyping(!$("like-panel").hidden && cursor === currentCase()),
  F: editFeatures,
  S: spreadLastChange,
  Backspace: reopen,
  X: openSplitter,
  J: joinWithNext,
  B: toggleSentenceStart,
};
const BUTTONS = {
  undo,
  export: exportTable,
  import: KEYS.I,
  clear: clearFilters,
  "export-stray": exportStray,
  confirm: () => valueField.finish(valueField.meant()),
  "confirm-feature": () => featureField.finish(featureField.meant()),
  reopen,
  split: openSplitter,
  "confirm-split": () => split($("pieces").value),
  join: joinWithNext,
  break: toggleSentenceStart,
  "join-before": () => joinSentence(-1),
  "join-after": () => joinSentence(1),
  "accept-sentence": acceptInSight,
  "accept-all": acceptInSight,
  "keep-all": keepInSight,
  "other-all": () => startTyping(true),
  "same-all": spreadLastChange,
  "all-yours": () => settleAll(false),
  "all-theirs": () => settleAll(true),
  "take-copy": () => answerAboutCopy(true),
  "leave-copy": () => answerAboutCopy(false),
};

// A digit's key goes by its place, since French and Czech keyboards need Shift for digits. So does a letter's key on a
// keyboard for another script.
function keyName(event) {
  const place = event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  const goesByPlace = place && event.key !== "/" && (event.code.startsWith("Digit") || !/^[!-~]+$/.test(event.key));
  const key = goesByPlace ? place : event.key;
  const isLetter = /^[a-z]$/i.test(key);
  const control = event.ctrlKey || event.metaKey ? "Control+" : "";
  return `${event.altKey ? "Alt+" : ""}${control}${isLetter && event.shiftKey ? "Shift+" : ""}${isLetter ? key.toUpperCase() : key}`;
}

function onKeyInField(event) {
  const field = event.target;
  if (event.key === "Enter" && field === $("pieces")) return split(field.value);
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault();
  field.blur();
  if (event.key === "Enter") return;
  say("");
  if (field !== $("search")) return show();
  field.value = "";
  regroup();
}

function onKey(event) {
  if (event.defaultPrevented || event.isComposing) return;
  if (event.target.matches("input, select")) return onKeyInField(event);
  const name = keyName(event);
  if (event.target.matches("button") && name === "Enter") {
    if (event.repeat) event.preventDefault();
    return;
  }
  const action = KEYS[name] ?? (cursor && KEYS_ON_A_CELL[name]);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !(name in KEYS_THAT_MOVE)) return;
  say("");
  action();
}

function readStore() {
  try {
    loadItems();
  } catch {
    store.isFailing = true;
  }
  takeStock();
}

function start() {
  readStore();
  document.addEventListener("keydown", onKey);
  // Another tab has decided something.
  addEventListener("storage", () => {
    const nNew = newWordCases.size;
    readStore();
    if (nNew || newWordCases.size) regroupInPlace();
    show();
  });
  // A browser may keep its storage for this one file only, or not at all.
  addEventListener("beforeunload", (event) => {
    if (nUnexported()) event.preventDefault();
  });
  addEventListener("resize", showGroups);
  nav.onscroll = showGroups;
  for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = once(action);
  $("previous").onclick = () => nextGroup(-1);
  $("next").onclick = () => nextGroup(1);
  $("search").oninput = filter;
  for (const id of ["column", "change", "state"]) $(id).onchange = filter;
  // After a choice with the mouse, the keys should act on the cases again.
  for (const select of document.querySelectorAll("select")) {
    select.onpointerdown = () => select.addEventListener("change", () => select.blur(), { once: true });
  }
  $("file").onchange = () => importTable($("file").files[0]);
  $("grouping").onchange = regroup;
  $("grouping").value = isBatch ? "sentence" : "like";
  showFilters();
  filter();
}

start();
