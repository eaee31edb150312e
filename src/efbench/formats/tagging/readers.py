"""Reading text to tag, in constant memory and in one pass, so that it can come from a pipe."""

import logging
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice

from efbench.corpus.files import OTHER_NAMES, READERS, format_of
from efbench.corpus.limits import LONGEST_SENTENCE, LONGEST_WORD
from efbench.corpus.sentence_ends import FULL_STOPS
from efbench.errors import require
from efbench.formats import conllu, vertical
from efbench.formats.inline import split_line
from efbench.formats.layout import Layout, is_header
from efbench.formats.options import ReadOptions, checked_word
from efbench.formats.sources import Source, content
from efbench.formats.tagging.passage import Passage

log = logging.getLogger(__name__)

LINES_TO_JUDGE_BY = 200
DESCRIPTIONS = {
    "conllu": "CoNLL-U",
    "tsv": "a token a line",
    "sentences": "a tokenised sentence a line",
    "raw": "raw text",
}
_CONLLU_LINE = re.compile(r"# global\.columns|\d+(\t[^\t]*){9}$")
_GLUED_PUNCTUATION = re.compile(r"[^\W\d_]{2}(?:[.!?]$|[,;!?] )")

Lines = Iterable[str]


def read_passages(source: Source, options: ReadOptions, vocabulary: Container[str] = ()) -> Iterator[Passage]:
    """Any tags that the file has are ignored. The tokeniser for raw text consults the vocabulary."""
    name = options.format or source.extension
    options = replace(options, column=None, words_only=True, allow_untagged=True)
    format, known = OTHER_NAMES.get(name, name), {*READERS, *DESCRIPTIONS}
    require(
        not options.format or format in known, f"There is no format {name!r}. Choose from: {', '.join(sorted(known))}."
    )
    if format.endswith("xml") or (format in READERS and format not in _LINE_READERS):
        reader = READERS[format_of(source, options.format)]
        sentences = reader(source, options)
        return (Passage([word for word, _ in sentence]) for sentence in sentences if sentence)
    lines: Lines = source.raw_lines(options.encoding)
    if format not in known:
        top = list(islice(lines, LINES_TO_JUDGE_BY))
        format, lines = _judge([content(line) for line in top]), chain(top, lines)
        log.info("Reading %s as %s; --format overrides that", source.name, DESCRIPTIONS[format])
    if format == "raw":
        from efbench.formats.tagging.tokeniser import tokenise  # NLTK takes a second to import.

        return map(Passage, tokenise(map(content, lines), vocabulary))
    return _LINE_READERS[format](source, lines, options)


def _judge(top: list[str]) -> str:
    filled = [line for line in top if line.strip()]
    if any(map(_CONLLU_LINE.match, filled)):
        return "conllu"
    if 2 * sum("\t" in line.strip() or " " not in line.strip() for line in filled) >= len(filled):
        return "tsv"
    glued = sum(len(_GLUED_PUNCTUATION.findall(line)) for line in filled)
    apart = sum(word in FULL_STOPS or word == "," for line in filled for word in split_line(line))
    return "raw" if glued > apart else "sentences"


def _is_full(words: list[str]) -> bool:
    """Whether to pass on a sentence that has not ended: at a full stop if one comes in time."""
    return len(words) >= LONGEST_SENTENCE // 2 and (words[-1] in FULL_STOPS or len(words) >= LONGEST_SENTENCE)


def _tokens(source: Source, lines: Lines, options: ReadOptions) -> Iterator[Passage]:
    numbered: Iterator[tuple[int, str]] = dropwhile(lambda item: not content(item[1]).strip(" \t"), enumerate(lines, 1))
    number, line = next(numbered, (1, ""))
    if is_header(cells := content(line).split("\t"), options):
        layout = Layout.from_header(source, number, cells, options)
    else:
        layout, numbered = Layout.without_header(source, number, cells, options), chain([(number, line)], numbered)
    words: list[str] = []
    sentence_id, long_sentence = "", LONGEST_SENTENCE // 2
    for number, line in numbered:
        word = line.strip("\r\n \ufeff")
        if "\t" in word or layout.word:
            cells = [cell.strip(" ") for cell in word.split("\t")] + [""] * max(layout.word, layout.sentence or 0)
            if layout.sentence is not None and cells[layout.sentence] not in ("", sentence_id):
                yield Passage(words)
                words, sentence_id = [], cells[layout.sentence]
            word = checked_word(source, number, cells[layout.word]) if any(cells) else ""
        if not word:
            yield Passage(words)
            words = []
            continue
        words.append(word if len(word) <= LONGEST_WORD else checked_word(source, number, word))
        if len(words) >= long_sentence and _is_full(words):
            yield Passage(words, continues=True)
            words = []
    yield Passage(words)


def _sentences(source: Source, lines: Lines, options: ReadOptions) -> Iterator[Passage]:
    for number, line in enumerate(lines, 1):
        yield Passage([checked_word(source, number, word) for word in split_line(content(line))])


def _keeping_lines(
    format: str, source: Source, lines: Lines, word_of: Callable[[int, str], str | None], ends: Callable[[str], bool]
) -> Iterator[Passage]:
    passage = Passage([], format, kept := list[str](), places := list[int]())
    for number, line in enumerate(lines, 1):
        kept.append(line)
        if (word := word_of(number, text := content(line))) is not None:
            passage.words.append(checked_word(source, number, word))
            places.append(len(kept) - 1)
        if ends(text) or _is_full(passage.words) or len(kept) > 10 * LONGEST_SENTENCE:
            passage.continues = not ends(text)
            yield passage
            passage = Passage([], format, kept := [], places := [])
    yield passage


def _conllu(source: Source, lines: Lines, options: ReadOptions) -> Iterator[Passage]:
    parser = conllu.Lines(source)

    def word_of(number: int, line: str) -> str | None:
        return fields["form"] if (fields := parser.word(number, line)) else None

    for passage in _keeping_lines("conllu", source, lines, word_of, lambda line: not line.strip()):
        passage.columns = parser.names
        yield passage


def _vertical(source: Source, lines: Lines, options: ReadOptions) -> Iterator[Passage]:
    marked = False

    def word_of(number: int, line: str) -> str | None:
        return None if vertical.markup(line) or not line.strip(" \t") else line.partition("\t")[0].strip(" ")

    def ends(line: str) -> bool:
        nonlocal marked
        marked |= vertical.markup(line) == ("s", True)
        return vertical.ends_sentence(line) or (not marked and line.partition("\t")[0] in FULL_STOPS)

    return _keeping_lines("vertical", source, lines, word_of, ends)


_LINE_READERS = {"conllu": _conllu, "tsv": _tokens, "sentences": _sentences, "vertical": _vertical}
