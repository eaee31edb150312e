// A word in its sentence, with competing values.

// The words side by side, each above its values. `rowNames` says whose values, or which layer, each row holds.
// A word is {form, className, onclick, values}, and a value {text, title, className, onclick}.
function sentenceView({ dir, words, rowNames = [] }) {
  const names = { form: "\u00a0", className: "names", values: rowNames.map((text) => ({ text, title: text })) };
  const boxes = [...(rowNames.length ? [names] : []), ...words].map(wordBox);
  return element("div", { className: "sentence", dir }, ...boxes);
}

function wordBox({ form, className = "", onclick, values = [] }) {
  const below = values.map(({ text, title, className = "", onclick }) =>
    element("small", { className, dir: "auto", title, onclick }, text || "\u00a0"),
  );
  return element("span", { className: `word ${className}`.trim(), onclick }, isolated(form), ...below);
}

// A line of a concordance.
function inContext(before, word, after, dir) {
  return element("span", { className: "context", dir }, `${before} `, element("mark", {}, word), ` ${after}`);
}
