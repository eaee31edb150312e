// Taking in the decisions of a table, or of another copy of the file. Where the reviewer has decided otherwise, that
// stays, and the other value becomes one of its rivals: {word, gold, value, source}.

const wordsReplacedBy = (word, { gold }) => range(word, endOfCut(word, gold));
const cutsOver = (words) => [...new Set(words.map((word) => cuts.get(word)).filter(Boolean))];

// Takes decisions {word, slot, entry}, and returns the edits.
function merged(decisions, source) {
  const edits = new Map();
  const put = (word, slot, entry) => edits.set(`${word}\t${slot}`, { word, slot, entry });
  const ownAt = (word, slot) => {
    const own = edits.get(`${word}\t${slot}`)?.entry ?? store.shown.get(word)?.entries.get(slot);
    return own && fits(cellAt(word, slot), own) ? own : undefined;
  };
  const meet = (word, slot, own, rival) => {
    const rivals = own.rivals ?? [];
    const isKnown = [{ word, ...own }, ...rivals].some((other) => other.word === rival.word && isSameValue(other.value, rival.value));
    put(word, slot, isKnown ? own : { ...own, rivals: [...rivals, { ...rival, source }] });
  };

  for (const { word, slot, entry } of decisions) {
    const rival = { word, gold: entry.gold, value: entry.value };
    const replaced = slot === TOKENS ? wordsReplacedBy(word, entry) : [];
    const [cut] = cutsOver(isReplaced(cellAt(word, slot)) ? [word] : replaced);
    const ownCut = cut && ownAt(cut.start, TOKENS);
    if (cut && slot === TOKENS) {
      meet(cut.start, TOKENS, ownCut, rival);
      continue;
    }
    // To decide on a word's values is to keep it as a token, whoever does so.
    if (cut) meet(cut.start, TOKENS, ownCut, { word: cut.start, gold: ownCut.gold, value: ownCut.gold });
    const isKept = replaced.some((own) => columns.some((column) => entryOf({ word: own, column })));
    const own = ownAt(word, slot) ?? (isKept ? { gold: entry.gold, value: entry.gold } : undefined);
    if (own) meet(word, slot, own, rival);
    else put(word, slot, entry);
  }
  return [...edits.values()];
}

// The edits that settle a conflict for one of its rivals, or without one for the reviewer's own value.
function settling({ cell, slot, entry }, rival) {
  const { word, gold, value } = rival ?? { ...entry, word: cell.word };
  const displaced = rival && slot === TOKENS ? [cell.word, ...cutsOver(wordsReplacedBy(word, rival)).map((cut) => cut.start)] : [];
  return [...displaced.map((start) => ({ word: start, slot, entry: undefined })), { word, slot, entry: { gold, value } }];
}

function settle(conflict, rival) {
  record(settling(conflict, rival));
  show();
}

// Where the others differ among themselves, there is no one value of theirs to take.
function settleAll(takeTheirs) {
  const plain = conflicts().filter(({ entry }) => !takeTheirs || entry.rivals.length === 1);
  record(plain.flatMap((conflict) => settling(conflict, takeTheirs ? conflict.entry.rivals[0] : undefined)));
  show();
}

async function importTable(file) {
  const content = await file.text();
  $("file").value = "";
  if (!/^.*\bdecision\b/i.test(content)) return say(`${file.name} is no table of suspects in UTF-8, as TSV or CSV.`);
  const { decisions, misfits } = readTable(content);
  const edits = merged(decisions, file.name);
  record(edits);
  const rows = `${misfits.slice(0, 10).join(", ")}${misfits.length > 10 ? " …" : ""}`;
  const nRivals = edits.filter(({ entry }) => entry.rivals).length;
  const notes = [
    `Imported ${counted(edits.length - nRivals)} decisions.`,
    nRivals && `${counted(nRivals)} more differ from yours.`,
    misfits.length && `Left out ${counted(misfits.length)} that do not fit this page: rows ${rows}.`,
  ];
  say(notes.filter(Boolean).join(" "));
  filter();
}

const nameOfCopy = ({ address }) => decodeURIComponent(address.split("/").slice(-2).join("/"));

// The other copy keeps its decisions either way.
function answerAboutCopy(takeOver) {
  const copy = store.copies.shift();
  save(askedKeyOf(copy), copy.count);
  if (takeOver) {
    const unsettled = (item) => [...item.entries].map(([slot, { gold, value }]) => [slot, { gold, value }]);
    for (const { key, item } of copy.items.filter(({ key }) => key)) {
      store.unshown.set(key, { ...item, entries: new Map([...unsettled(item), ...(store.unshown.get(key)?.entries ?? [])]) });
      saveItem(key, store.unshown.get(key));
    }
    const onPage = copy.items.filter(({ key }) => !key);
    const decisions = onPage.flatMap(({ word, item }) => unsettled(item).map(([slot, entry]) => ({ word, slot, entry })));
    record(merged(decisions.filter(({ word, slot, entry }) => fits(cellAt(word, slot), entry)), nameOfCopy(copy)));
    takeStock();
  }
  filter();
}
