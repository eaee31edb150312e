// The sentences behind a count, with each system's value and confidence.

const EXAMPLES_AT_ONCE = 20;
const REACH = 25; // Words on each side.

// `miscuts` has the error of tokenisation at each of the words, if these are what was counted.
function examplesOf({ words, title, miscuts }, { text, layer, output }) {
  const inOrder = Array.from(words).sort((a, b) => a - b);
  let ordered = inOrder;
  const list = element("div", {});
  const more = element("button", { className: "more", onclick: showMore });

  function showMore() {
    const next = ordered.slice(list.children.length, list.children.length + EXAMPLES_AT_ONCE);
    list.append(...next.map((word) => (miscuts ? miscutExample(text, miscuts.get(word), output) : example(text, layer, word, output))));
    more.textContent = `Show more sentences (${counted(ordered.length - list.children.length)} left)`;
    more.hidden = list.children.length === ordered.length;
  }

  function reorder({ target }) {
    const sign = Number(target.value);
    ordered = inOrder.toSorted((a, b) => sign * (output.confidence(a) - output.confidence(b)));
    list.replaceChildren();
    showMore();
  }

  const orders = [["In the order of the text", 0], [`Where ${output.name} is surest`, -1], [`Where ${output.name} is least sure`, 1]];
  const order = element("select", { ariaLabel: "Order of the sentences", onchange: reorder }, ...orders.map((pair) => new Option(...pair)));
  order.hidden = !output.confidence || words.length < 2;
  const hasConfidence = !miscuts && layer.outputs.some((other) => other.confidence);
  const controls = element("div", { className: "controls", hidden: !hasConfidence }, order, about("A percentage is a system's confidence."));
  showMore();
  return [heading(`${title}: ${counted(words.length)}`), controls, list, more];
}

function example(text, layer, word, output) {
  const { before, after } = text.context(word, REACH);
  const isCutBefore = text.token(word) - 1 > REACH;
  const isCutAfter = text.end(text.sentenceOf[word]) - word - 1 > REACH;
  const line = inContext((isCutBefore ? "… " : "") + before, text.form(word), after + (isCutAfter ? " …" : ""), text.direction(word));
  let shown = line;
  const toggle = element("button", { className: "count" }, "All words' values");
  toggle.onclick = () => {
    const other = shown === line ? everyValue(text, layer, word) : line;
    shown.replaceWith(other);
    other.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "center" });
    shown = other;
    toggle.textContent = shown === line ? "All words' values" : "Only this word's values";
  };
  return element("article", { className: "example" }, line, answers(layer, word, output), placeOf(text, word, toggle));
}

function placeOf(text, word, ...more) {
  const id = text.id(text.sentenceOf[word]);
  return element("div", { className: "place" }, isolated(text.place(word) + (id ? ` (${id})` : "")), ...more);
}

function confidenceAfter(output, word) {
  const confidence = output.confidence?.(word) ?? null;
  return confidence === null ? "" : `\u00a0${percent(confidence)}`;
}

// Each value that the word got, the gold's first, and who gave it.
function answers(layer, word, chosen) {
  const gold = layer.gold[word];
  const givers = new Map([[gold, [element("i", {}, "gold")]]]);
  for (const output of layer.ranked) {
    const value = output.values[word];
    const giver = element(output === chosen ? "b" : "span", {}, isolated(output.name), confidenceAfter(output, word));
    givers.set(value, [...(givers.get(value) ?? []), giver]);
  }
  const rows = [...givers].flatMap(([value, who]) => [
    element("dt", { className: value === gold ? undefined : "wrong" }, breakable(layer.spelt(value))),
    element("dd", {}, ...who.flatMap((giver) => [", ", giver]).slice(1)),
  ]);
  return element("dl", { className: "answers" }, ...rows);
}

function everyValue(text, layer, focus) {
  function valueOf(output, word) {
    const name = layer.names[output.values[word]] ?? "–";
    const isWrong = layer.gold[word] !== NONE && !layer.isRight(output, word);
    return { text: name, title: `${output.name}: ${name}${confidenceAfter(output, word)}`, className: isWrong ? "wrong" : "soft" };
  }

  const words = text.around(focus, REACH).map((word) => {
    const gold = layer.names[layer.gold[word]] ?? "–";
    const values = [{ text: gold, title: `gold: ${gold}` }, ...layer.ranked.map((output) => valueOf(output, word))];
    return { form: text.form(word), className: word === focus ? "current" : "", values };
  });
  return sentenceView({ dir: text.direction(focus), words, rowNames: ["gold", ...layer.ranked.map(({ name }) => name)] });
}

function miscutExample(text, { word, length, gold, given }, output) {
  const spelt = (start, end) => range(start, Math.min(end, text.nWords)).map((other) => text.form(other)).join(" ");
  const last = Math.min(word + length, text.nWords) - 1;
  // A break between sentences makes sense only with the start of the next one.
  const sentence = text.sentenceOf[last];
  const runsOn = last + 1 === text.end(sentence) && text.number(sentence + 1) === text.number(sentence) + 1;
  const after = runsOn ? `¶ ${spelt(last + 1, Math.min(last + 9, text.end(sentence + 1)))}` : text.context(last, REACH).after;
  const rows = [
    [element("dt", {}, isolated(gold)), element("dd", {}, element("i", {}, "gold"))],
    [element("dt", { className: "wrong" }, isolated(given)), element("dd", {}, element("b", {}, output.name))],
  ];
  const line = inContext(text.context(word, REACH).before, spelt(word, last + 1), after, text.direction(word));
  return element("article", { className: "example" }, line, element("dl", { className: "answers" }, ...rows.flat()), placeOf(text, word));
}
