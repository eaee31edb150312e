"""A sentence to be tagged, with the lines that it came from where those are to be kept."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class Passage:
    """Word k stands in `lines[places[k]]`, in a file of this `format` whose CoNLL-U `columns` are these.

    A passage that `continues` is only the start of an overlong sentence.
    """

    words: list[str]
    format: str = ""
    lines: Sequence[str] = ()
    places: Sequence[int] = ()
    columns: Sequence[str] = ()
    continues: bool = False
