// Keeping decisions in the browser.
//
// Each word with decisions is one item, under its file's name and a checksum of its sentence. So the decisions outlast
// another path to the corpus, added sentences, and an audit of other layers. An item also holds all that its rows in
// the table need, so that a page which does not show the word can export them.
//
// An item is {checksum, place, entries}. An entry is {gold, value, exported, rival}, and its slot names its cell.

const STORAGE_PREFIX = "efbench review\t";
// Such an item lists the names of files that were reviewed together.
const FILES_PREFIX = "efbench files\t";

const store = {
  shown: new Map(), // By the word on this page.
  unshown: new Map(), // By storage key: of this corpus's other sentences.
  lost: new Map(), // By storage key: of sentences that its files no longer have.
  elsewhere: new Map(), // By storage key: of other files that were once reviewed together with these.
  isFailing: false,
};

const sentenceByKey = new Map(
  data.sentenceKeys.map((key, sentence) => [`${fileOf(text.start(sentence)).name}\t${key}`, sentence]),
);
const fileByUnshownKey = new Map(data.files.flatMap((file) => file.unshown.map((key) => [`${file.name}\t${key}`, file])));

const storageKeyOf = (word) =>
  `${STORAGE_PREFIX}${fileOf(word).name}\t${data.sentenceKeys[text.sentenceOf[word]]}\t${text.token(word)}`;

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

function loadItems() {
  const names = new Set(data.files.map((file) => file.name));
  const nameByChecksum = new Map(data.files.map((file) => [file.checksum, file.name]));
  const together = storedItems(FILES_PREFIX).map(([, own]) => own);
  const related = new Set(together.filter((own) => own.some((name) => names.has(name))).flat());
  for (const items of [store.shown, store.unshown, store.lost, store.elsewhere]) items.clear();
  const found = new Map();
  for (const [key, stored] of storedItems(STORAGE_PREFIX)) {
    const item = { ...stored, entries: new Map(stored.entries) };
    const [, name, sentenceKey, token] = key.split("\t");
    // A renamed file takes over the decisions that it does not have itself.
    const ownName = names.has(name) ? name : nameByChecksum.get(item.checksum);
    const ownKey = `${ownName}\t${sentenceKey}\t${token}`;
    if (ownName !== undefined && (ownName === name || !found.has(ownKey))) found.set(ownKey, item);
    if (ownName === undefined && related.has(name)) store.elsewhere.set(key, item);
  }
  for (const [key, item] of found) {
    const sentenceKey = key.slice(0, key.lastIndexOf("\t"));
    const file = fileByUnshownKey.get(sentenceKey);
    if (sentenceByKey.has(sentenceKey)) store.shown.set(text.start(sentenceByKey.get(sentenceKey)) + item.place.token - 1, item);
    else if (file) store.unshown.set(STORAGE_PREFIX + key, { ...item, place: { ...item.place, file: file.path } });
    else store.lost.set(STORAGE_PREFIX + key, item);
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
  const names = data.files.map((file) => file.name);
  if (names.length > 1) save(`${FILES_PREFIX}${names.length}\t${names[0]}`, names);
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
