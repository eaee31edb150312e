// The gold's and the systems' values in one layer, and counting over them. A value is a number into `names`.

const NONE = -1;

// Labels that came as runs of equal ones.
function fromRuns({ names, ids, lengths }, nWords) {
  const expanded = new Int32Array(nWords);
  let start = 0;
  ids.forEach((id, run) => expanded.fill(id, start, (start += lengths[run])));
  return { names, ids: expanded };
}

// What one system said. The page holds only the values that differ from the gold.
function outputOf(packed, gold, systems) {
  const values = Int32Array.from(gold);
  let word = 0;
  packed.gaps.forEach((gap, place) => (values[(word += gap)] = packed.values[place]));
  const percents = packed.confidence && atob(packed.confidence);
  // A byte above 100 stands where the system did not tell.
  const confidence = percents ? (word) => (percents.charCodeAt(word) > 100 ? null : percents.charCodeAt(word) / 100) : null;
  return { ...systems[packed.system], number: packed.system, values, confidence };
}

class Layer {
  constructor(packed, systems) {
    this.name = packed.name;
    this.names = packed.gold.names;
    this.gold = Int32Array.from(packed.gold.ids);
    const nWords = this.gold.length;
    // Words without a gold value count nowhere.
    this.scored = Int32Array.from(this.gold.keys()).filter((word) => this.gold[word] !== NONE);
    this.outputs = packed.outputs.map((output) => outputOf(output, this.gold, systems));
    for (const output of this.outputs) output.errors = this.scored.filter((word) => !this.isRight(output, word));
    this.ranked = this.outputs.toSorted((a, b) => a.errors.length - b.errors.length);
    this.taggers = this.ranked.filter((output) => !output.isCombiner);
    this.patterns = packed.patterns && fromRuns(packed.patterns, nWords);
    this.groupings = packed.groupings.map((runs) => ({ title: runs.title, ...fromRuns(runs, nWords) }));
    this.features = this.names.map(featuresOf);
    this.hasFeatures = hasFeatures(packed);
  }

  isRight(output, word) {
    return output.values[word] === this.gold[word];
  }

  spelt(value) {
    return this.names[value] ?? "(no answer)";
  }

  // The words of each pair of a gold value and the system's value, the commonest first.
  pairs(output, words) {
    const width = this.names.length + 1;
    const groups = grouped(words, (word) => this.gold[word] * width + output.values[word] + 1);
    return commonestFirst(groups).map((own) => ({ gold: this.gold[own[0]], given: output.values[own[0]], words: own }));
  }
}

// `Case=Nom|Number=Sing` as a map from each feature to its value.
function featuresOf(name) {
  return new Map(name.split("|").flatMap((part) => (/^[^=]+=./.test(part) ? [part.split(/=(.*)/, 2)] : [])));
}

const hasFeatures = (packed) => packed.name !== "lemma" && packed.gold.names.some((name) => featuresOf(name).size);

// A map from each key to its words.
function grouped(words, keyOf) {
  const groups = new Map();
  for (const word of words) {
    const key = keyOf(word);
    if (groups.has(key)) groups.get(key).push(word);
    else groups.set(key, [word]);
  }
  return groups;
}

const commonestFirst = (groups) => [...groups.values()].sort((a, b) => b.length - a.length);
