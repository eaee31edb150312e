"""Finding the word that a row of suspects is about, in a corpus that may have changed since its audit."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import PureWindowsPath

import numpy as np

from efbench.arrays import Ints
from efbench.auditing.decisions import composed, stands_for
from efbench.auditing.review import Suspect, context_of, name_at
from efbench.corpus.block import Block


class MisfitError(Exception):
    """Why a row does not fit."""


class Finder:
    """A sentence goes by its id, or else by its words, or else by its line.

    A row's file may have moved. With `any_file`, a row whose file is not there is looked for in all that are.
    """

    def __init__(self, block: Block, named_files: Collection[str], any_file: bool = False) -> None:
        self._block = block
        self._any_file = any_file
        self._files = {name: _file_meant(name, block.files.names, len(named_files)) for name in named_files}
        self._by_id: dict[str, list[int]] = defaultdict(list)
        for sentence in range(block.text.n_sentences):
            self._by_id[name_at(block.sentence_ids, sentence)].append(sentence)
        self._by_context: dict[int, dict[tuple[str, ...], list[int]]] = {}

    def word_of(self, suspect: Suspect) -> int:
        block = self._block
        sentence = self._sentence_of(suspect)
        if not 0 < suspect.token <= block.text.lengths[sentence]:
            raise MisfitError(f"its sentence has no word {suspect.token}")
        word = self._word(sentence, suspect.token)
        form = name_at(block.text.words, word)
        if not stands_for(suspect.word, form):
            raise MisfitError(f"{block.place(word)} has the word {form!r}")
        return word

    def _sentence_of(self, suspect: Suspect) -> int:
        file = self._files[suspect.file]
        if file is None and suspect.file and not self._any_file:
            raise MisfitError(f"{suspect.file} is not among the files")

        def in_file(sentences: Sequence[int]) -> list[int]:
            return [sentence for sentence in sentences if file in (None, self._block.files.ids[sentence])]

        # In some formats a line holds several sentences.
        on_line = in_file(self._on_line(suspect))
        numbered = in_file([suspect.sentence - 1] if 0 < suspect.sentence <= self._block.text.n_sentences else [])
        in_place = [sentence for sentence in on_line if sentence in numbered] or on_line
        if suspect.sent_id:
            with_id = [sentence for sentence in in_place if self._has_id(sentence, suspect)]
            with_id = with_id or in_file(self._by_id.get(suspect.sent_id, []))
            if len(with_id) == 1:
                return with_id[0]
        for sentence in [*in_place, *([] if suspect.line else numbered)]:
            if self._has_context(sentence, suspect):
                return sentence
        moved = in_file(self._with_context(suspect))
        # Nowhere are the words around it the same: they were edited, or a spreadsheet has spoilt them.
        found = moved or (in_place if file is not None else [])
        if len(found) != 1:
            raise MisfitError(f"sentence {suspect.sent_id or suspect.sentence} is no longer where it was")
        return found[0]

    def _word(self, sentence: int, token: int) -> int:
        return int(self._block.text.offsets[sentence]) + token - 1

    def _long_enough(self, token: int) -> Ints:
        return np.flatnonzero((self._block.text.lengths >= token) & (token > 0))

    def _on_line(self, suspect: Suspect) -> list[int]:
        """The sentences whose word of this number stands on this line."""
        sentences = self._long_enough(suspect.token)
        words = self._block.text.offsets[sentences] + suspect.token - 1
        return sentences[self._block.lines[words] == suspect.line].tolist()

    def _has_id(self, sentence: int, suspect: Suspect) -> bool:
        return stands_for(suspect.sent_id, name_at(self._block.sentence_ids, sentence))

    def _has_context(self, sentence: int, suspect: Suspect) -> bool:
        if not 0 < suspect.token <= self._block.text.lengths[sentence]:
            return False
        before, after = context_of(self._block.text, self._word(sentence, suspect.token))
        has_none = not (suspect.before or suspect.after)  # The table may have lost these columns.
        return has_none or (stands_for(suspect.before, before) and stands_for(suspect.after, after))

    def _with_context(self, suspect: Suspect) -> list[int]:
        """The sentences whose word of this number is the row's, between the same words."""
        text = self._block.text
        if suspect.token not in self._by_context:
            found = self._by_context[suspect.token] = defaultdict(list)
            for sentence in self._long_enough(suspect.token).tolist():
                word = self._word(sentence, suspect.token)
                found[tuple(map(composed, (name_at(text.words, word), *context_of(text, word))))].append(sentence)
        return self._by_context[suspect.token][tuple(map(composed, (suspect.word, suspect.before, suspect.after)))]


def _file_meant(name: str, files: Sequence[str], n_named: int) -> int | None:
    """The file whose path ends most like the name, since the corpus may have moved. One file may have a new name."""
    if name in files:
        return files.index(name)
    if len(files) == n_named == 1:
        return 0
    wanted, *known = (PureWindowsPath(composed(path)).parts[::-1] for path in (name, *files))
    shared = [sum(takewhile(bool, map(str.__eq__, wanted, parts))) for parts in known]
    return shared.index(max(shared)) if max(shared) and shared.count(max(shared)) == 1 else None
