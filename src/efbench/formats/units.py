"""Following pages, speeches, paragraphs and verse lines from one block to the next."""

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.metadata import OUTSIDE_UNIT, PAGE, SPEAKER, UNNAMED_UNIT
from efbench.formats.edits import placed
from efbench.formats.fresh import Unit


class UnitTracker:
    """Turns the marks that readers give for one kind of unit into the units themselves."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._given: str | None = None  # The present unit's name in the file.
        self._shown: str | None = None
        self._number = 0

    def follow(self, marks: Labels, new_documents: Bools) -> Unit:
        """The next block's units. Both arguments have a value per word."""
        places = np.flatnonzero(_telling(marks, new_documents) | new_documents)
        starts: list[str | None] = []
        ends = []
        shown = [self._shown]
        for mark, is_new in zip(marks.take(places).strings(), new_documents[places].tolist(), strict=True):
            name = None if mark in (None, OUTSIDE_UNIT) else " ".join(str(mark).split())
            continues = not is_new and bool(name) and name == self._given
            ends.append(not continues and self._given is not None)
            starts.append(None if continues else name)
            if is_new:
                self._number = 0
            if not continues:
                self._given = name
                self._shown = None if name is None else self._numbered(name)
            shown.append(self._shown)

        n_words = len(marks)
        is_end = np.zeros(n_words, bool)
        is_end[places] = ends
        names = Labels.of(shown)
        lengths = np.diff([0, *places.tolist(), n_words])
        return Unit(
            placed(Labels.of(starts), places, n_words), is_end, Labels(np.repeat(names.ids, lengths), names.names)
        )

    def _numbered(self, name: str) -> str | None:
        """An edition numbers every fifth line, so the others count on from it. An inferred page is in brackets."""
        self._number = int(name) if name.isdecimal() and len(name) < 10 else self._number + 1
        if name or self._kind == SPEAKER:
            return name or None
        return f"[{self._number}]" if self._kind == PAGE else str(self._number)


def _telling(marks: Labels, new_documents: Bools) -> Bools:
    """The marks that do more than repeat the one before them."""
    places = np.flatnonzero(marks.present() | new_documents)
    telling = np.zeros(len(marks), bool)
    telling[places] = np.diff(marks.ids[places], prepend=NO_ANSWER) != 0
    return telling | marks.satisfy(UNNAMED_UNIT.__eq__)


def at_sentence_starts(marks: Labels, offsets: Ints) -> Labels:
    """Marks within a sentence, moved to the start of the next."""
    places = np.flatnonzero(marks.present())
    starts = offsets[np.searchsorted(offsets, places)]
    moved = placed(Labels(marks.ids[places], marks.names), starts, len(marks) + 1)
    return Labels(moved.ids[:-1], moved.names)


def carried_on(labels: Labels, starts: Bools, before: str | None) -> Labels:
    """At every place, the label of the latest start. `before` is that of a start in an earlier block."""
    known = Labels.of([before, *labels.take(np.flatnonzero(starts)).strings()])
    return Labels(known.ids[np.cumsum(starts)], known.names)
