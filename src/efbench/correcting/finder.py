"""Finding the word that a row of decisions is about, in a corpus that may have changed since its audit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import PureWindowsPath

import numpy as np

from efbench.arrays import Ints, rank_in_group
from efbench.auditing.review import Suspect, context_of, name_at
from efbench.corpus.block import Block
from efbench.correcting.cells import composed, stands_for, stands_for_words
from efbench.correcting.decisions import Decision
from efbench.correcting.misfits import MisfitError


class Finder:
    """An index of a corpus's words, by all that a row says about one.

    A row is only ever about a word with its spelling, its number in the sentence and its context. Where several are
    like that, the sentence's id and the line choose among them. A row's file may have moved. With `any_file`, a row
    whose file is not there is looked for in all that are.
    """

    def __init__(self, block: Block, named_files: Collection[str], any_file: bool = False) -> None:
        self._block = block
        self._any_file = any_file
        self._files = {name: _file_meant(name, block.files.names, len(named_files)) for name in named_files}
        self._sentences = block.text.sentence_of_token()
        self._tokens = rank_in_group(self._sentences) + 1
        self._by_line = np.argsort(block.lines, kind="stable")
        self._sorted_lines = block.lines[self._by_line]
        self._by_id: dict[str, list[int]] = defaultdict(list)
        for sentence, name in enumerate(block.sentence_ids.strings()):
            if name:
                self._by_id[name].append(sentence)
        self._forms = block.text.words.normalised()
        self._by_context: dict[tuple[str, int], dict[tuple[str, ...], list[int]]] = {}

    def word_of(self, decision: Decision) -> int:
        """The word's number in the corpus. Raises `MisfitError` unless exactly one word fits."""
        suspect = decision.suspect
        if self._files[suspect.file] is None and suspect.file and not self._any_file:
            raise MisfitError(f"{suspect.file} is not among the files")
        on_line = self._own(self._on_line(suspect), suspect)
        numbered = self._own(self._in_sentences([suspect.sentence - 1], suspect), suspect)
        # In some formats a line holds several sentences.
        in_place = [word for word in on_line if word in numbered] or (on_line if suspect.line else numbered)
        unmoved = [word for word in in_place if self._has_id(word, suspect)]
        with_id = self._own(self._in_sentences(self._by_id.get(suspect.sent_id, []), suspect), suspect)

        # Cells without a context contradict nothing. Where they were left empty, though, the word must not have moved.
        for words in (unmoved, with_id, in_place):
            needs_none = not (suspect.before or suspect.after) and (words is unmoved or not decision.has_context)
            fitting = [word for word in words if self._is_spelt(word, suspect)]
            fitting = [word for word in fitting if needs_none or self._has_context(word, suspect)]
            if len(fitting) == 1:
                return fitting[0]
        moved = self._own(self._with_context(suspect), suspect)
        if len(moved) == 1:
            return moved[0]
        raise MisfitError(self._reason(suspect, len(moved), with_id or in_place))

    def _reason(self, suspect: Suspect, n_fitting: int, expected: list[int]) -> str:
        lost = f"sentence {suspect.sent_id or suspect.sentence} is no longer where it was"
        if n_fitting:
            return f"{lost}, and {n_fitting} others are like it"
        if not expected:
            return lost
        word = expected[0]
        before, after = context_of(self._block.text, word, 3)
        phrase = f"{before} [{name_at(self._block.text.words, word)}] {after}".strip()
        return f"no sentence has this word in this context; {self._block.place(word)} has {phrase!r}"

    def _own(self, words: Iterable[int], suspect: Suspect) -> list[int]:
        """Those in the row's file."""
        file = self._files[suspect.file]
        return [word for word in words if file in (None, self._block.files.ids[self._sentences[word]])]

    def _on_line(self, suspect: Suspect) -> list[int]:
        start, end = np.searchsorted(self._sorted_lines, [suspect.line, suspect.line + 1])
        words: Ints = self._by_line[start:end]
        return words[self._tokens[words] == suspect.token].tolist()

    def _in_sentences(self, sentences: list[int], suspect: Suspect) -> list[int]:
        """The word of the row's number in each of these sentences that has one."""
        text = self._block.text
        existing = (sentence for sentence in sentences if 0 <= sentence < text.n_sentences)
        long_enough = (sentence for sentence in existing if 0 < suspect.token <= text.lengths[sentence])
        return [int(text.offsets[sentence]) + suspect.token - 1 for sentence in long_enough]

    def _has_id(self, word: int, suspect: Suspect) -> bool:
        own = name_at(self._block.sentence_ids, self._sentences[word])
        return not suspect.sent_id or stands_for(suspect.sent_id, own)

    def _is_spelt(self, word: int, suspect: Suspect) -> bool:
        return stands_for(suspect.word, name_at(self._block.text.words, word))

    def _has_context(self, word: int, suspect: Suspect) -> bool:
        before, after = context_of(self._block.text, word)
        return stands_for_words(suspect.before, before) and stands_for_words(suspect.after, after)

    def _with_context(self, suspect: Suspect) -> list[int]:
        """The words anywhere that have the row's spelling, number and context."""
        key = (composed(suspect.word), suspect.token)
        if key not in self._by_context:
            found = self._by_context[key] = defaultdict(list)
            is_like = self._forms.satisfy(key[0].__eq__) & (self._tokens == suspect.token)
            for word in np.flatnonzero(is_like).tolist():
                found[tuple(map(composed, context_of(self._block.text, word)))].append(word)
        return self._by_context[key][composed(suspect.before), composed(suspect.after)]


def _file_meant(name: str, files: Sequence[str], n_named: int) -> int | None:
    """The file whose path ends most like the name, since the corpus may have moved. One file may have a new name."""
    if name in files:
        return files.index(name)
    if len(files) == n_named == 1:
        return 0
    wanted, *known = (PureWindowsPath(composed(path)).parts[::-1] for path in (name, *files))
    shared = [sum(takewhile(bool, map(str.__eq__, wanted, parts))) for parts in known]
    return shared.index(max(shared)) if max(shared) and shared.count(max(shared)) == 1 else None
