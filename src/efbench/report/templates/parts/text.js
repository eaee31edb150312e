// Sentences as report/packing.py packs them. Words and sentences are numbered through the page, from 0.

const nameAt = (labels, place) => labels.names[labels.ids[place]] ?? "";
const range = (start, end) => Array.from({ length: end - start }, (_, place) => start + place);

class PageText {
  constructor(packed) {
    this.packed = packed;
    this.nSentences = packed.numbers.length;
    this.nWords = packed.lineSteps.length;
    this.sentenceOf = new Int32Array(this.nWords);
    packed.numbers.forEach((_, sentence) => this.sentenceOf.fill(sentence, this.start(sentence), this.end(sentence)));
    let line = 0;
    this.lines = packed.lineSteps.map((step) => (line += step));
  }

  // Of a sentence

  start(sentence) {
    return this.packed.offsets[sentence];
  }

  end(sentence) {
    return this.packed.offsets[sentence + 1];
  }

  words(sentence) {
    return range(this.start(sentence), this.end(sentence));
  }

  // Counted from 1 through the whole corpus.
  number(sentence) {
    return this.packed.numbers[sentence];
  }

  file(sentence) {
    return nameAt(this.packed.files, sentence);
  }

  id(sentence) {
    return this.packed.ids[sentence];
  }

  // Of a word

  form(word) {
    return nameAt(this.packed.words, word);
  }

  line(word) {
    return this.lines[word];
  }

  // Counted from 1 within its sentence.
  token(word) {
    return word - this.start(this.sentenceOf[word]) + 1;
  }

  direction(word) {
    return this.packed.rightToLeft[this.sentenceOf[word]] ? "rtl" : "ltr";
  }

  place(word) {
    const sentence = this.sentenceOf[word];
    return this.file(sentence) ? `${this.file(sentence)}, line ${this.line(word)}` : `sentence ${this.number(sentence)}`;
  }

  // The word and up to `reach` others on each side, within its sentence.
  around(word, reach) {
    const sentence = this.sentenceOf[word];
    return range(Math.max(this.start(sentence), word - reach), Math.min(this.end(sentence), word + 1 + reach));
  }

  context(word, reach) {
    const words = this.around(word, reach);
    const spelt = (some) => some.map((other) => this.form(other)).join(" ");
    return { before: spelt(words.filter((other) => other < word)), after: spelt(words.filter((other) => other > word)) };
  }
}
