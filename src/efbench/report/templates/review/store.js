// Keeping decisions in the browser.
//
// Each word with decisions is one item, under the kind of page, its file's address and a checksum of its sentence. So
// the decisions outlast another way to type the path, added sentences, and an audit of other layers. Those about a
// batch do not settle its audit, and two copies of a file keep theirs apart. An item also holds all that its rows in
// the table need, so that a page which does not show the word can export them.
//
// An item is {checksum, place, entries}. An entry is {gold, value, exported, rivals}, and its slot names its cell.

const STORAGE_PREFIX = `efbench ${data.purpose}\t`;
// Such an item lists the addresses of files that were reviewed together.
const FILES_PREFIX = "efbench files\t";
// Such an item says how many decisions another copy had when the reviewer was last asked about them.
const ASKED_PREFIX = `efbench asked ${data.purpose}\t`;

const store = {
  shown: new Map(), // By the word on this page.
  unshown: new Map(), // By storage key: of this corpus's other sentences.
  lost: new Map(), // By storage key: of sentences that its files no longer have.
  elsewhere: new Map(), // By storage key: of other files that were once reviewed together with these.
  copies: [], // {address, file, items, count} for each other file of the same name or content that has decisions.
  isFailing: false,
};

// A file's link leads to it from the page, so a copied folder has other addresses.
for (const file of data.files) file.address = new URL(file.link, location.href).href;

const sentenceByKey = new Map(
  data.sentenceKeys.map((key, sentence) => [`${fileOf(text.start(sentence)).address}\t${key}`, sentence]),
);
const unshownKeys = new Set(data.files.flatMap((file) => file.unshown.map((key) => `${file.address}\t${key}`)));

const storageKeyOf = (word) =>
  `${STORAGE_PREFIX}${fileOf(word).address}\t${data.sentenceKeys[text.sentenceOf[word]]}\t${text.token(word)}`;

// The cells of a table's row that say which word it is about.
function placeOf(word) {
  const sentence = text.sentenceOf[word];
  return {
    sentence: text.number(sentence),
    token: text.token(word),
    word: text.form(word),
    ...text.context(word, data.context),
    file: text.file(sentence),
    line: text.line(word),
    sent_id: text.id(sentence),
  };
}

function storedItems(prefix) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.map((key) => [key, JSON.parse(localStorage.getItem(key))]);
}

// Where a stored item would belong in this file: at a `word` of the page, or under a `key`. Undefined if nowhere.
function placed(storedKey, item, file) {
  const [, , checksum, token] = storedKey.split("\t");
  const sentenceKey = `${file.address}\t${checksum}`;
  if (sentenceByKey.has(sentenceKey)) return { word: text.start(sentenceByKey.get(sentenceKey)) + Number(token) - 1, item };
  const own = { ...item, place: { ...item.place, file: file.path } };
  return unshownKeys.has(sentenceKey) ? { key: `${STORAGE_PREFIX}${sentenceKey}\t${token}`, item: own } : undefined;
}

const askedKeyOf = ({ address, file }) => `${ASKED_PREFIX}${file.address}\t${address}`;

function copyAt(address, stored) {
  const name = (own) => own.split("/").pop();
  const file =
    data.files.find((own) => own.checksum === stored[0][1].checksum) ?? data.files.find((own) => name(own.address) === name(address));
  const items = file ? stored.map(([key, item]) => placed(key, item, file)).filter(Boolean) : [];
  return { address, file, items, count: items.reduce((sum, { item }) => sum + item.entries.size, 0) };
}

function loadItems() {
  const files = new Map(data.files.map((file) => [file.address, file]));
  const together = storedItems(FILES_PREFIX).map(([, addresses]) => addresses);
  const related = new Set(together.filter((addresses) => addresses.some((address) => files.has(address))).flat());
  const all = storedItems(STORAGE_PREFIX).map(([key, item]) => [key, { ...item, entries: new Map(item.entries) }]);
  for (const items of [store.shown, store.unshown, store.lost, store.elsewhere]) items.clear();
  store.copies = [];
  for (const [address, stored] of Map.groupBy(all, ([key]) => key.split("\t")[1])) {
    if (files.has(address)) {
      for (const [key, item] of stored) {
        const own = placed(key, item, files.get(address));
        if (!own) store.lost.set(key, item);
        else if (own.key) store.unshown.set(key, own.item);
        else store.shown.set(own.word, item);
      }
    } else if (related.has(address)) {
      for (const [key, item] of stored) store.elsewhere.set(key, item);
    } else {
      const copy = copyAt(address, stored);
      if (copy.count && copy.count !== Number(localStorage.getItem(askedKeyOf(copy)))) store.copies.push(copy);
    }
  }
}

function save(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    store.isFailing = true;
  }
}

const saveItem = (key, item) => save(key, { ...item, entries: [...item.entries] });

// Takes edits {word, slot, entry}, where no entry removes one. Returns the edits that would undo them.
function writeEntries(edits) {
  const addresses = data.files.map((file) => file.address);
  if (addresses.length > 1) save(`${FILES_PREFIX}${addresses.length}\t${addresses[0]}`, addresses);
  const undoing = [];
  for (const { word, slot, entry } of edits) {
    const entries = store.shown.get(word)?.entries ?? new Map();
    undoing.unshift({ word, slot, entry: entries.get(slot) });
    if (entry) entries.set(slot, entry);
    else entries.delete(slot);
    const item = { checksum: fileOf(word).checksum, place: placeOf(word), entries };
    store.shown.set(word, item);
    saveItem(storageKeyOf(word), item);
  }
  return undoing;
}

// Takes objects with the `key`, `item` and `entry` of each exported decision.
function markExported(decisions) {
  const fresh = decisions.filter(({ entry }) => !entry.exported);
  for (const { entry } of fresh) entry.exported = true;
  for (const [key, item] of new Map(fresh.map(({ key, item }) => [key, item]))) saveItem(key, item);
}
