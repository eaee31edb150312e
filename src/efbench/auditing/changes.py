"""What decisions mean for a corpus: the cells to change, and the questions not to ask again."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from efbench.auditing.decisions import Decision, composed, stands_for
from efbench.auditing.finder import Finder, MisfitError
from efbench.auditing.review import name_at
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


def changes_for(block: Block, decisions: Sequence[Decision]) -> list[Change]:
    """In the corpus's order. If any decision does not fit, the error names the rows."""
    # A value is written with the characters that the corpus has for it.
    spellings = {column: {composed(name): name for name in layer.names} for column, layer in block.layers.items()}
    is_decomposed = _is_decomposed(block.text.words.names)
    sentence_of_word = block.text.sentence_of_token()
    changes = []
    for (word, column), decision in sorted(_by_cell(block, decisions).items()):
        old = name_at(block.layers[column], word)
        value = composed(decision.value)
        spelt = unicodedata.normalize("NFD", value) if is_decomposed else decision.value
        if value != composed(old):
            change = Change(
                file=name_at(block.files, sentence_of_word[word]),
                line=int(block.lines[word]),
                word=name_at(block.text.words, word),
                column=column,
                old=old,
                new=spellings[column].get(value, spelt),
                is_new=value not in spellings[column],
                position=word,
            )
            changes.append(change)
    return changes


def settled_cells(block: Block, decisions: Sequence[Decision]) -> set[tuple[int, str]]:
    """Each word and column that a decision has answered for, whether or not it was written back."""
    finder = Finder(block, {decision.suspect.file for decision in decisions}, any_file=True)
    settled = set()
    for _, suspect, value in decisions:
        with suppress(MisfitError):
            word = finder.word_of(suspect)
            present = name_at(block.layer(suspect.column), word)
            if stands_for(value, present) or stands_for(suspect.gold, present):
                settled.add((word, suspect.column))
    return settled


def _is_decomposed(words: Sequence[str]) -> bool:
    text = " ".join(words)
    return unicodedata.is_normalized("NFD", text) and not unicodedata.is_normalized("NFC", text)


def _by_cell(block: Block, decisions: Sequence[Decision]) -> dict[tuple[int, str], Decision]:
    finder = Finder(block, {decision.suspect.file for decision in decisions})
    decided: dict[tuple[int, str], Decision] = {}
    misfits = []
    for decision in decisions:
        try:
            word = finder.word_of(decision.suspect)
            _check_old_value(block, word, decision)
            first = decided.setdefault((word, decision.suspect.column), decision)
            if first.value != decision.value:
                raise MisfitError(f"{first.row} decides on {first.value!r} for the same word")
        except MisfitError as misfit:
            misfits.append(f"  {decision.row} ({decision.suspect.word}): {misfit}")
    if misfits:
        more = [f"  and {len(misfits) - MOST_MISFITS_SHOWN:,} more"] if len(misfits) > MOST_MISFITS_SHOWN else []
        title = f"{len(misfits):,} of {len(decisions):,} decisions do not fit the corpus, so nothing was written:"
        advice = "Give the corpus as it was audited, or empty these rows' decisions."
        raise InputError("\n".join([title, *misfits[:MOST_MISFITS_SHOWN], *more, advice]))
    return decided


def _check_old_value(block: Block, word: int, decision: Decision) -> None:
    suspect = decision.suspect
    value = name_at(block.layers[suspect.column], word)
    if not stands_for(suspect.gold, value):
        already = " already" if stands_for(decision.value, value) else ""
        raise MisfitError(f"{block.place(word)}{already} has {suspect.column} {value!r}, and not {suspect.gold!r}")
