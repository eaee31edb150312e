"""What decisions mean for a corpus: the values and cuts to change, and the questions not to ask again."""

import logging
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from efbench.auditing.review import name_at
from efbench.corpus.block import Block
from efbench.corpus.layer_names import find_layer
from efbench.correcting.cells import composed, plain, stands_for
from efbench.correcting.changes import Change, Corrections
from efbench.correcting.cuts import NO, YES, Cut, cut_for, obstacle_to_cuts
from efbench.correcting.decisions import SENTENCE_START, TOKENS, Decision
from efbench.correcting.finder import Finder
from efbench.correcting.misfits import MisfitError, Misfits
from efbench.correcting.tokens import notation_of, words_of
from efbench.correcting.values import LayerValues
from efbench.errors import option
from efbench.formats.cells import UNTAGGED

log = logging.getLogger(__name__)


class _Cell(NamedTuple):
    """What a decision is about. `part` is 0 for the word itself, and counts from 1 the new words in its place."""

    word: int
    part: int
    column: str


class Plan:
    """The edits that some decisions ask for, checked against the corpus. An error names the rows that do not fit.

    `values` has the new value of each word and layer, `cuts` the new tokens by the first word that they replace, and
    `starts` the words that are to start a sentence, or no longer to. `formats` has each file's format.
    """

    def __init__(self, block: Block, decisions: Sequence[Decision], formats: Mapping[str, str]) -> None:
        self.values: dict[tuple[int, str], str] = {}
        self.cuts: dict[int, Cut] = {}
        self.starts: dict[int, bool] = {}
        self._block = block
        self._n_decisions = len(decisions)
        self._formats = formats
        self._obstacles: dict[str, str | None] = {}
        self._sentences = block.text.sentence_of_token()
        self._spellings = {
            name: {composed(value): value for value in block.layers[name].names} for name in block.layers
        }
        self._is_decomposed = _is_decomposed(block.text.words.names)
        self._changes: dict[_Cell, tuple[Decision, Change]] = {}
        self._replaced: dict[int, Decision] = {}
        self._n_kept = self._n_made_before = 0

        misfits = Misfits()
        decided = self._by_cell(decisions, misfits)
        # Sentences come first, since new tokens may span two that are joined, and values last.
        order = {SENTENCE_START: 0, TOKENS: 1}
        for cell in sorted(decided, key=lambda cell: (2 if cell.part else order.get(cell.column, 2), cell)):
            with misfits.noting(decided[cell]):
                self._add(cell, decided[cell])
        advice = "Give the corpus as it was reviewed, or empty these rows' decisions."
        misfits.refuse(len(decisions), "do not fit the corpus", advice)

    def corrections(self) -> Corrections:
        """The changes, and how many decisions change nothing."""
        changes = [self._changes[cell][1] for cell in sorted(self._changes)]
        return Corrections(changes, self._n_kept, self._n_made_before)

    def check_values(self, tagsets: Mapping[str, Collection[str]], allow_any_value: bool) -> None:
        """Refuse the new values that look like slips, and warn once of each other one that the corpus never had."""
        layers = {name: LayerValues(name, labels, tagsets.get(name, ())) for name, labels in self._block.layers.items()}
        misfits = Misfits()
        new: dict[tuple[str, str], Change] = {}
        for decision, change in self._changes.values():
            if change.column in layers:
                if not allow_any_value:
                    with misfits.noting(decision):
                        layers[change.column].check(change.new)
                if layers[change.column].is_new(change.new) and self._block.layers[change.column].names:
                    new.setdefault((change.column, change.new), change)
        advice = f"Mend these rows, or give {option('allow_any_value', True)} to write the values as they are."
        misfits.refuse(self._n_decisions, "have a value that looks like a slip", advice)
        for change in new.values():
            log.warning("%s, line %d: no other word has %s %r", change.file, change.line, change.column, change.new)

    def _by_cell(self, decisions: Sequence[Decision], misfits: Misfits) -> dict[_Cell, Decision]:
        finder = Finder(self._block, {decision.suspect.file for decision in decisions})
        decided: dict[_Cell, Decision] = {}
        for decision in decisions:
            with misfits.noting(decision):
                cell = _Cell(finder.word_of(decision), decision.part, decision.suspect.column)
                meant = decision._replace(value=self._meant(cell, decision))
                first = decided.setdefault(cell, meant)
                if composed(first.value) != composed(meant.value):
                    raise MisfitError(f"{first.row} decides on {first.value!r} for the same word")
        return decided

    def _meant(self, cell: _Cell, decision: Decision) -> str:
        """A spreadsheet retypes equal cells alike, so a decision that equals `gold` or `word` stands for the same."""
        suspect = decision.suspect
        if cell.column == SENTENCE_START:
            return decision.value.lower()
        if cell.part or cell.column == TOKENS:
            return decision.value
        present = name_at(self._block.layers[cell.column], cell.word)
        is_unchanged = _is_same(suspect.gold, present)
        is_kept = is_unchanged and decision.value == plain(suspect.gold)
        was_made_before = not is_unchanged and _is_same(decision.value, present)
        if is_kept or was_made_before:
            return present or UNTAGGED
        if not is_unchanged:
            raise MisfitError(f"{self._block.place(cell.word)} has {cell.column} {present!r}, and not {suspect.gold!r}")
        return name_at(self._block.text.words, cell.word) if decision.value == plain(suspect.word) else decision.value

    def _add(self, cell: _Cell, decision: Decision) -> None:
        if cell.column == SENTENCE_START and decision.value not in (YES, NO):
            raise MisfitError(f"{SENTENCE_START} is {YES} or {NO}, and not {decision.value!r}")
        if cell.part:
            self._add_to_new_word(cell, decision)
        elif cell.column == SENTENCE_START:
            self._add_start(cell, decision)
        elif cell.column == TOKENS:
            self._add_cut(cell, decision)
        else:
            self._add_value(cell, decision)

    def _add_value(self, cell: _Cell, decision: Decision) -> None:
        present = name_at(self._block.layers[cell.column], cell.word)
        if composed(decision.value) == composed(present or UNTAGGED):
            self._n_kept += _is_same(decision.suspect.gold, present)
            self._n_made_before += not _is_same(decision.suspect.gold, present)
            return
        if cell.word in self._replaced:
            raise MisfitError(f"{self._replaced[cell.word].row} puts other tokens in this word's place")
        value = self.values[cell.word, cell.column] = self._spelt(cell.column, decision.value)
        self._note(cell, decision, present, value)

    def _add_start(self, cell: _Cell, decision: Decision) -> None:
        block = self._block
        sentence = self._sentences[cell.word]
        starts_now = cell.word == block.text.offsets[sentence]
        if starts_now == (decision.value == YES):
            self._n_kept += 1
            return
        self._require_cuttable(cell.word)
        if cell.word not in block.surface.offsets:
            raise MisfitError("no sentence can start within a multiword token")
        starts_file = not sentence or block.files.ids[sentence] != block.files.ids[sentence - 1]
        if starts_now and (starts_file or block.documents.present()[sentence]):
            raise MisfitError("its sentence is the first of a document, and cannot be joined to one before")
        self.starts[cell.word] = not starts_now
        self._note(cell, decision, YES if starts_now else NO, decision.value)

    def _add_cut(self, cell: _Cell, decision: Decision) -> None:
        cut = cut_for(self._block, cell.word, decision)
        if cut.new == cut.old:
            self._n_kept += 1
            return
        self._require_cuttable(cell.word)
        if cut.start in self._replaced:
            raise MisfitError(f"{self._replaced[cut.start].row} puts other tokens in this word's place")
        for word in range(cut.start + 1, cut.end):
            if self.starts.get(word, self._sentences[word] != self._sentences[word - 1]):
                raise MisfitError("a sentence ends among its tokens")
        self.cuts[cut.start] = cut
        self._replaced |= dict.fromkeys(range(cut.start, cut.end), decision)
        self._note(cell, decision, notation_of(cut.old), notation_of(cut.new))

    def _add_to_new_word(self, cell: _Cell, decision: Decision) -> None:
        cut = self.cuts.get(cell.word)
        if not cut or not 0 < cell.part <= len(words_of(cut.new)):
            raise MisfitError(f"no row of {TOKENS} gives it a part {cell.part}")
        value = cut.values[cell.part, cell.column] = self._spelt(cell.column, decision.value)
        self._note(cell, decision, "", value, words_of(cut.new)[cell.part - 1])

    def _require_cuttable(self, word: int) -> None:
        file = name_at(self._block.files, self._sentences[word])
        if file not in self._obstacles:
            self._obstacles[file] = obstacle_to_cuts(self._block, file, self._formats.get(file))
        if self._obstacles[file]:
            raise MisfitError(self._obstacles[file])

    def _spelt(self, column: str, value: str) -> str:
        """A value is written with the characters that the corpus has for it."""
        own = unicodedata.normalize("NFD", value) if self._is_decomposed else value
        return self._spellings.get(column, {}).get(composed(value), own)

    def _note(self, cell: _Cell, decision: Decision, old: str, new: str, form: str = "") -> None:
        block = self._block
        file = name_at(block.files, self._sentences[cell.word])
        form = form or name_at(block.text.words, cell.word)
        self._changes[cell] = (decision, Change(file, int(block.lines[cell.word]), form, cell.column, old, new))


def settled_cells(block: Block, decisions: Sequence[Decision]) -> set[tuple[int, str]]:
    """Each word and layer that a decision has answered for, whether or not it was written back."""
    finder = Finder(block, {decision.suspect.file for decision in decisions}, any_file=True)
    settled = set()
    for decision in decisions:
        column = find_layer(decision.suspect.column, block.layers)
        if column and not decision.part:
            with suppress(MisfitError):
                word = finder.word_of(decision)
                present = name_at(block.layers[column], word)
                if _is_same(decision.value, present) or _is_same(decision.suspect.gold, present):
                    settled.add((word, column))
    return settled


def _is_same(cell: str, value: str) -> bool:
    return stands_for(cell or UNTAGGED, value or UNTAGGED)


def _is_decomposed(words: Sequence[str]) -> bool:
    text = " ".join(words)
    return unicodedata.is_normalized("NFD", text) and not unicodedata.is_normalized("NFC", text)
