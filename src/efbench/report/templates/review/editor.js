// The values to choose from for the cursor's cell, and the fields in which others are typed.

const MOST_COMPLETIONS = 40;
const featuresOf = (value) => (isSameValue(value, BLANK) ? [] : value.split("|"));
const featureName = (feature) => feature.split("=")[0];

// The present value, the suggestion, and others: the reviewer's own for this word, the annotators' and the models'.
function choices() {
  const probabilities = new Map(cursor.probabilities);
  const votes = cursor.votes ?? [];
  const present = presentValue(cursor);
  const suggested = suggestionFor(cursor);
  const own = decidedElsewhere(cursor).slice(0, 3);
  const others = [...new Set([...own, ...votes.map(([, value]) => value), ...probabilities.keys(), decisionOn(cursor)])];
  const further = others.filter((value) => value && !isSameValue(value, present) && value !== suggested);
  const noteOn = (value) => [
    probabilities.has(value.normalize()) && percent(probabilities.get(value.normalize())),
    ...votes.filter(([, voted]) => isSameValue(voted, value)).map(([voter]) => voter),
    own.includes(value) && "as you decided elsewhere",
  ];
  return [
    { key: "K", label: "keep", value: present },
    { key: "A", label: "accept", value: suggested },
    ...further.slice(0, 9).map((value, place) => ({ key: String(place + 1), label: "", value })),
  ]
    .filter((choice) => choice.value)
    .map((choice) => ({ ...choice, note: noteOn(choice.value).filter(Boolean).join(", ") }));
}

const choose = (key) => decide(choices().find((choice) => choice.key === key)?.value);

// Of features such as Case=Nom|Number=Sing, those that the present value lacks are underlined.
function withNewParts(value) {
  const present = presentValue(cursor).split("|");
  const parts = value.split(/(\|)/);
  const isNew = (part) => parts.length > 1 && part !== "|" && !present.includes(part);
  return element("bdi", {}, ...parts.map((part) => (isNew(part) ? element("u", {}, part) : part)));
}

function choiceButton({ key, label, value, note }) {
  return element(
    "button",
    { onclick: once(() => decide(value)), ariaPressed: String(decisionOn(cursor) === value) },
    element("kbd", {}, key),
    ` ${label} `,
    withNewParts(value),
    element("span", { className: "soft" }, ...(note ? [" ", isolated(note)] : [])),
  );
}

// A field that completes what is typed. `known()` gives a map from values to descriptions, and `take` gets the result.
class Field {
  constructor(input, known, take) {
    Object.assign(this, { input, known, take, typed: "", marked: -1 });
    input.addEventListener("focus", () => {
      input.select();
      this.showCompletions();
    });
    input.addEventListener("input", () => this.type(input.value));
    input.addEventListener("keydown", (event) => this.onKey(event));
  }

  reset(value) {
    this.input.value = value;
    Object.assign(this, { typed: "", marked: -1 });
  }

  // Where a tagset lists all values, Enter takes the first that fits.
  type(typed) {
    this.input.value = typed;
    this.typed = typed.trim();
    this.marked = this.typed && !this.typed.endsWith("=") && layers.get(cursor.column).isClosed ? 0 : -1;
    this.showCompletions();
  }

  completions() {
    const typed = folded(this.typed);
    const rank = (value) => [value === typed, value.startsWith(typed), value.includes(typed)].indexOf(true);
    const ranked = [...this.known().keys()].map((value) => [rank(folded(value)), value]).filter(([place]) => place >= 0);
    return ranked.sort(([a], [b]) => a - b).slice(0, MOST_COMPLETIONS).map(([, value]) => value);
  }

  showCompletions() {
    const known = this.known();
    const isListed = this.typed || (this === featureField ? document.activeElement === this.input : layers.get(cursor.column).kind === "tags");
    const button = (value, place) =>
      element(
        "button",
        { className: place === this.marked ? "current" : "", title: known.get(value), tabIndex: -1, onclick: once(() => this.finish(value)) },
        isolated(value),
        ...(known.get(value) && this.typed ? [element("span", { className: "soft" }, " ", isolated(known.get(value)))] : []),
      );
    $("completions").replaceChildren(...(isListed ? this.completions().map(button) : []));
  }

  // What was typed, or the known value that differs from it only in case. Lemmas may differ so.
  meant() {
    const typed = this.input.value.replace(/[\t\r\n]/g, " ").trim();
    const known = [...this.known().keys()];
    const alike = layers.get(cursor.column).kind === "lemma" ? undefined : known.find((value) => folded(value) === folded(typed));
    return this.completions()[this.marked] ?? (known.includes(typed) ? typed : (alike ?? typed));
  }

  finish(value) {
    this.input.blur();
    this.take(value);
  }

  onKey(event) {
    if (event.isComposing) return;
    const completions = this.completions();
    if (event.key === "Enter") {
      if (!event.repeat) this.finish(this.meant());
    } else if (event.key === "Tab" && !event.shiftKey && this.typed && completions.length && !completions.includes(this.typed)) {
      this.type(completions[Math.max(this.marked, 0)]);
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.marked = Math.max(-1, Math.min(completions.length - 1, this.marked + (event.key === "ArrowDown" ? 1 : -1)));
      this.showCompletions();
    } else {
      return;
    }
    event.preventDefault();
  }
}

// The corpus's and the tagset's values, and then those that the reviewer has brought in.
function knownValues() {
  const layer = layers.get(cursor.column);
  const own = decided.filter(({ cell }) => cell.column === cursor.column && !layer.isClosed).map(({ entry }) => entry.value);
  const values = new Map(layer.offered);
  for (const value of [...layer.values.names, ...own]) if (!values.has(value)) values.set(value, "");
  return values;
}

function knownFeatures() {
  const values = knownValues();
  return new Map([...values.keys()].flatMap(featuresOf).sort().map((feature) => [feature, values.get(feature) ?? ""]));
}

function warningAbout(value) {
  const { kind, isClosed } = layers.get(cursor.column);
  const known = new Set([...(kind === "features" ? knownFeatures() : knownValues()).keys()].map((own) => own.normalize()));
  const unknown = (kind === "features" ? featuresOf(value) : [value]).find((part) => part !== BLANK && !known.has(part.normalize()));
  if (!unknown || kind === "lemma") return "";
  return `${isClosed ? "The tagset lacks" : "The corpus never has"} “${unknown}” in ${cursor.column}. U takes it back.`;
}

let isTypingForLikeCases = false;

function startTyping(forLikeCases) {
  isTypingForLikeCases = forLikeCases;
  $("other").focus();
  if (forLikeCases) say("This value goes to the open like cases in sight.");
}

// An emptied field leaves the word without a value.
function takeValue(typed) {
  const value = typed || BLANK;
  if (!typed && !valueOf(cursor)) return;
  const warning = warningAbout(value);
  say("");
  if (isTypingForLikeCases) decideInSight(() => value);
  else decide(value);
  if (warning) say(warning);
}

// Case=Gen takes the place of any other case, and Case= removes it.
function takeFeature(feature) {
  if (!feature) return;
  const name = featureName(feature);
  const features = featuresOf(valueOf(cursor));
  const place = features.findIndex((own) => folded(featureName(own)) === folded(name));
  features.splice(place < 0 ? features.length : place, place < 0 ? 0 : 1, ...(feature.endsWith("=") ? [] : [feature]));
  if (layers.get(cursor.column).isSorted) features.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  say(feature.endsWith("=") ? "" : warningAbout(feature));
  decideAndStay(features.join("|") || BLANK);
}

const valueField = new Field($("other"), knownValues, takeValue);
const featureField = new Field($("feature"), knownFeatures, takeFeature);

function editFeatures() {
  const column = columns.find((own) => layers.get(own).kind === "features");
  if (!column) return;
  if (layers.get(cursor.column).kind !== "features") goToCell({ word: cursor.word, part: cursor.part, column });
  $("feature").focus();
}

function featureChip(feature) {
  const name = `${featureName(feature)}=`;
  const listValues = () => {
    $("feature").focus();
    featureField.type(name);
  };
  return element(
    "span",
    { className: "chip" },
    element("button", { title: "Choose another value", onclick: listValues }, isolated(feature)),
    element("button", { ariaLabel: `Remove ${feature}`, onclick: once(() => takeFeature(name)) }, "×"),
  );
}

function showEditor() {
  const distinct = choices().filter((choice) => choice.key !== "A" || choice.value !== presentValue(cursor));
  $("choices").replaceChildren(...distinct.map(choiceButton));
  isTypingForLikeCases = false;
  valueField.reset(valueOf(cursor));
  valueField.showCompletions();
  featureField.reset("");
  $("features").hidden = layers.get(cursor.column).kind !== "features";
  $("chips").replaceChildren(...($("features").hidden ? [] : featuresOf(valueOf(cursor)).map(featureChip)));
  $("reopen").disabled = !entryOf(cursor);
  $("splitter").hidden = true;
}
