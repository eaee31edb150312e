"""Finding the words that decisions are about, in a corpus that may have changed since its audit."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np

from efbench.auditing.decisions import Decision, stands_for
from efbench.auditing.review import Suspect, context_of, name_at
from efbench.corpus.block import Block
from efbench.errors import InputError

MOST_MISFITS_SHOWN = 30


class Change(NamedTuple):
    """`position` counts words through the corpus. A value `is_new` if the corpus had it nowhere in that column."""

    file: str
    line: int
    word: str
    column: str
    old: str
    new: str
    is_new: bool
    position: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.word}  {self.column} {self.old or '_'} -> {self.new}"


class _MisfitError(Exception):
    """Why a row does not fit."""


def changes_for(block: Block, decisions: Sequence[Decision]) -> list[Change]:
    """In the corpus's order. If any decision does not fit, the error names the rows."""
    finder = _Finder(block, {decision.suspect.file for decision in decisions})
    decided: dict[tuple[int, str], Decision] = {}
    misfits = []
    for decision in decisions:
        try:
            word = finder.word_of(decision.suspect)
            first = decided.setdefault((word, decision.suspect.column), decision)
            if first.value != decision.value:
                raise _MisfitError(f"row {first.row} decides on {first.value!r} for the same word")
        except _MisfitError as misfit:
            misfits.append(f"  row {decision.row} ({decision.suspect.word}): {misfit}")
    if misfits:
        more = [f"  and {len(misfits) - MOST_MISFITS_SHOWN:,} more"] if len(misfits) > MOST_MISFITS_SHOWN else []
        title = f"{len(misfits):,} of {len(decisions):,} decisions do not fit the corpus, so nothing was written:"
        raise InputError("\n".join([title, *misfits[:MOST_MISFITS_SHOWN], *more]))

    # A value is written with the characters that the corpus has for it.
    spellings = {column: {_composed(name): name for name in layer.names} for column, layer in block.layers.items()}
    sentence_of_word = block.text.sentence_of_token()
    changes = []
    for (word, column), decision in sorted(decided.items()):
        old = name_at(block.layers[column], word)
        value = _composed(decision.value)
        if value != _composed(old):
            change = Change(
                file=name_at(block.files, sentence_of_word[word]),
                line=int(block.lines[word]),
                word=name_at(block.text.words, word),
                column=column,
                old=old,
                new=spellings[column].get(value, decision.value),
                is_new=value not in spellings[column],
                position=word,
            )
            changes.append(change)
    return changes


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class _Finder:
    """A sentence goes by its id, or else by its line, or else by its number and its words."""

    def __init__(self, block: Block, named_files: set[str]) -> None:
        self._block = block
        self._files = {name: _file_meant(name, block.files.names, len(named_files)) for name in named_files}
        self._by_id: dict[tuple[int, str], list[int]] = defaultdict(list)
        for sentence, file in enumerate(block.files.ids.tolist()):
            self._by_id[file, name_at(block.sentence_ids, sentence)].append(sentence)

    def word_of(self, suspect: Suspect) -> int:
        block = self._block
        sentence = self._sentence_of(suspect)
        if not 0 < suspect.token <= block.text.offsets[sentence + 1] - block.text.offsets[sentence]:
            raise _MisfitError(f"its sentence has no word {suspect.token}")
        word = int(block.text.offsets[sentence]) + suspect.token - 1
        form = name_at(block.text.words, word)
        value = name_at(block.layers[suspect.column], word)
        if not stands_for(suspect.word, form):
            raise _MisfitError(f"{block.place(word)} has the word {form!r}")
        if not stands_for(suspect.gold, value):
            raise _MisfitError(f"{block.place(word)} has {suspect.column} {value!r}, and not {suspect.gold!r}")
        return word

    def _sentence_of(self, suspect: Suspect) -> int:
        file = self._files[suspect.file]
        if file is None and suspect.file:
            raise _MisfitError(f"{suspect.file} is not among the files")
        with_id = self._by_id.get((file, suspect.sent_id), []) if suspect.sent_id and file is not None else []
        if len(with_id) == 1:
            return with_id[0]
        numbered = suspect.sentence - 1
        on_line = self._on_line(file, suspect)
        if len(on_line) == 1 or numbered in on_line:
            return on_line[0] if len(on_line) == 1 else numbered
        for sentence in [*on_line, numbered]:
            if self._has_context(sentence, suspect):
                return sentence
        raise _MisfitError(f"sentence {suspect.sent_id or suspect.sentence} is no longer where it was")

    def _on_line(self, file: int | None, suspect: Suspect) -> list[int]:
        """The sentences whose word of this number stands on this line."""
        text = self._block.text
        words = text.offsets[:-1] + suspect.token - 1
        sentences = np.flatnonzero((self._block.files.ids == file) & (words < text.offsets[1:]) & (suspect.token > 0))
        return sentences[self._block.lines[words[sentences]] == suspect.line].tolist()

    def _has_context(self, sentence: int, suspect: Suspect) -> bool:
        text = self._block.text
        if not (0 <= sentence < text.n_sentences and 0 < suspect.token <= text.lengths[sentence]):
            return False
        before, after = context_of(text, text.offsets[sentence] + suspect.token - 1)
        has_none = not (suspect.before or suspect.after)
        return has_none or (stands_for(suspect.before, before) and stands_for(suspect.after, after))


def _file_meant(name: str, files: Sequence[str], n_named: int) -> int | None:
    """The file whose path ends most like the name, since the corpus may have moved. One file may have a new name."""

    def shared_parts(file: str) -> int:
        pairs = zip(reversed(PureWindowsPath(name).parts), reversed(PureWindowsPath(file).parts), strict=False)
        return next((count for count, (ours, theirs) in enumerate([*pairs, ("", "/")]) if ours != theirs), 0)

    if name in files:
        return files.index(name)
    if len(files) == n_named == 1:
        return 0
    shared = [shared_parts(file) for file in files]
    return shared.index(max(shared)) if max(shared) and shared.count(max(shared)) == 1 else None
