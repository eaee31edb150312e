// Tables that sort, and whose counts lead to their sentences.

const ROWS_AT_ONCE = 100;
const collator = new Intl.Collator(undefined, { numeric: true });

const share = (part, whole) => (whole ? (100 * part) / whole : NaN);
const heading = (text) => element("h4", {}, text);
const about = (text) => element("p", { className: "about" }, text);
// Features may go on in the next line after each bar.
const breakable = (text) => element("bdi", {}, ...text.split(/(?<=\|)/).flatMap((part) => [part, element("wbr", {})]));

// The number of some words, as a button that asks for their sentences. `more` goes to `examplesOf`.
function countButton(words, title, more = {}) {
  if (!words.length) return element("span", { className: "soft" }, "0");
  const button = element("button", { className: "count", title }, counted(words.length));
  button.onclick = () => button.dispatchEvent(new CustomEvent("choose", { bubbles: true, detail: { words, title, ...more } }));
  return button;
}

// A column has a title, and for each row a key to sort by and a cell.

function textColumn(title, textOf, keyOf = textOf) {
  return { title, isText: true, keyOf, cellOf: (row) => breakable(textOf(row)) };
}

function percentColumn(title, percentOf, decimals = 1) {
  const keyOf = (row) => (Number.isNaN(percentOf(row)) ? -1 : percentOf(row));
  return { title, keyOf, cellOf: (row) => (keyOf(row) < 0 ? "" : percentOf(row).toFixed(decimals)) };
}

function countColumn(title, wordsOf, titleOf, moreOf = () => ({})) {
  return { title, keyOf: (row) => wordsOf(row).length, cellOf: (row) => countButton(wordsOf(row), titleOf(row), moreOf(row)) };
}

// The rows stand in their given order until a heading is clicked.
function sortableTable(columns, rows) {
  if (!rows.length) return about("There are none.");
  const body = element("tbody", {});
  const more = element("button", { className: "more", onclick: showMore });
  const classOf = (column) => (column.isText ? "text" : undefined);
  const headings = columns.map((column, place) =>
    element("th", { className: classOf(column), scope: "col" }, element("button", { onclick: () => sortBy(place) }, column.title)),
  );

  function showMore() {
    const next = rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE);
    const cells = (row) => columns.map((column) => element("td", { className: classOf(column) }, column.cellOf(row)));
    body.append(...next.map((row) => element("tr", {}, ...cells(row))));
    more.textContent = `Show more rows (${counted(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  }

  function sortBy(place) {
    const { keyOf, isText } = columns[place];
    const present = headings[place].getAttribute("aria-sort");
    const ascending = present ? present === "descending" : Boolean(isText);
    const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
    rows = rows.toSorted((a, b) => (ascending ? 1 : -1) * compare(keyOf(a), keyOf(b)));
    for (const other of headings) other.removeAttribute("aria-sort");
    headings[place].setAttribute("aria-sort", ascending ? "ascending" : "descending");
    body.replaceChildren();
    showMore();
  }

  showMore();
  return element("div", {}, element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body), more);
}
