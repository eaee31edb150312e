"""Writing tagged passages. CoNLL-U and vertical text that came as such keep everything but their tags."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from efbench.errors import require
from efbench.formats.conllu import STANDARD_COLUMNS
from efbench.formats.inline import SEPARATORS
from efbench.formats.layout import is_header
from efbench.formats.options import ReadOptions
from efbench.formats.spreadsheet import spreadsheet_text
from efbench.formats.tagging.passage import Passage

_MISC_NAMES = {"trust": "Trust", "n_best": "NBest"}


class Tagged(NamedTuple):
    """`extras` has a value per word for each of the writer's extra columns."""

    passage: Passage
    tags: Sequence[str]
    extras: Sequence[Sequence[str]]


def n_best_text(n_best: Sequence[tuple[str, float]]) -> str:
    """`NN:0.9,VB:0.1`. Within a tag, the characters that part these, or CoNLL-U's MISC, are percent-encoded."""
    return ",".join(f"{re.sub('[%,|= ]', lambda c: quote(c[0], ''), tag)}:{score:.4f}" for tag, score in n_best)


@dataclass
class Writer:
    """Turns passages into text, one after the other. `column` is where CoNLL-U gets its tags."""

    format: str
    column: str
    extras: tuple[str, ...] = ()
    _sentence: int = 1
    _place: int = 0

    def __post_init__(self) -> None:
        require(
            self.format in WRITERS, f"Tags cannot be written as {self.format!r}. Choose from: {', '.join(WRITERS)}."
        )
        require(not (self.extras and self.format in SEPARATORS), "Trust and n-best tags need a format with columns.")

    def write(self, tagged: Tagged) -> str:
        passage = tagged.passage
        if passage.format == self.format:
            return self._patch(tagged)
        ends = not passage.continues and bool(passage.words or self._place)
        if not (passage.words or ends):
            return ""
        text = WRITERS[self.format](self, tagged, ends)
        self._sentence, self._place = self._sentence + ends, 0 if ends else self._place + len(passage.words)
        return text

    @property
    def _at_start(self) -> bool:
        return self._sentence == 1 and not self._place

    def _tsv(self, tagged: Tagged, ends: bool) -> str:
        rows = list(zip(tagged.passage.words, tagged.tags, *tagged.extras, strict=True))
        if self._at_start and (self.extras or is_header(list(rows[0]), ReadOptions())):
            rows.insert(0, ("word", "tag", *self.extras))
        return "\n".join([*map("\t".join, rows), ""]) + "\n" * ends

    def _csv(self, tagged: Tagged, ends: bool) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if self._at_start:
            writer.writerow(["sentence", "word", "tag", *self.extras])
        rows = zip(tagged.passage.words, tagged.tags, *tagged.extras, strict=True)
        writer.writerows([self._sentence, *map(spreadsheet_text, row)] for row in rows)
        return text.getvalue()

    def _vertical(self, tagged: Tagged, ends: bool) -> str:
        rows = map("\t".join, zip(tagged.passage.words, tagged.tags, *tagged.extras, strict=True))
        return "\n".join([*["<s>"] * (not self._place), *rows, *["</s>"] * ends, ""])

    def _inline(self, tagged: Tagged, ends: bool) -> str:
        separator, tokens = SEPARATORS[self.format], []
        for word, tag in zip(tagged.passage.words, tagged.tags, strict=True):
            fits = " " not in word + tag and separator not in tag
            require(fits, f"{word!r} with the tag {tag!r} cannot be written as word{separator}TAG. Choose tsv.")
            tokens.append(f"{word}{separator}{tag}")
        return " ".join(tokens) + ("\n" if ends else " ")

    def _conllu(self, tagged: Tagged, ends: bool) -> str:
        lines = [f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(tagged.passage.words, self._place + 1)]
        passage = Passage(tagged.passage.words, "conllu", lines, range(len(lines)), STANDARD_COLUMNS)
        return self._patch(tagged._replace(passage=passage)) + "\n" * ends

    def _patch(self, tagged: Tagged) -> str:
        lines, columns = list(tagged.passage.lines), tagged.passage.columns
        for place, tag, *extras in zip(tagged.passage.places, tagged.tags, *tagged.extras, strict=True):
            line = lines[place].rstrip("\r\n")
            if self.format == "conllu":
                changed = self._patch_conllu(line, columns, tag, extras)
            else:
                word, _, *rest = [*line.split("\t"), ""][: max(2, line.count("\t") + 1)]
                changed = "\t".join([word, tag, *rest, *extras])
            lines[place] = changed + lines[place][len(line) :]
        return "".join(lines)

    def _patch_conllu(self, line: str, columns: Sequence[str], tag: str, extras: list[str]) -> str:
        for needed in [self.column, *["misc"] * bool(extras)]:
            require(needed in columns, f"The file's global.columns has no {needed.upper()} column to write to.")
        separator = "\t" if "\t" in line else " "
        cells = line.split(separator)
        places = range(len(cells)) if separator == "\t" else [k for k, cell in enumerate(cells) if cell]
        cells[places[columns.index(self.column)]] = tag
        if extras:
            misc, names = places[columns.index("misc")], [_MISC_NAMES[name] for name in self.extras]
            kept = [
                item
                for item in cells[misc].rstrip(" ").split("|")
                if item != "_" and item.partition("=")[0] not in names
            ]
            cells[misc] = "|".join([*kept, *(f"{name}={value}" for name, value in zip(names, extras, strict=True))])
        return separator.join(cells)


WRITERS: dict[str, Callable[[Writer, Tagged, bool], str]] = {
    "conllu": Writer._conllu,
    "tsv": Writer._tsv,
    "csv": Writer._csv,
    "vertical": Writer._vertical,
    **dict.fromkeys(SEPARATORS, Writer._inline),
}
