"""Reading CoNLL-U and CoNLL-U Plus (https://universaldependencies.org/format.html), and CoNLL-X.

CoNLL-X's coarse and fine tags stand where CoNLL-U has UPOS and XPOS, and go by those names.
"""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Columns, Original
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import Metadata
from efbench.errors import option, require
from efbench.formats.cells import UNTAGGED, Cells, Dialect
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.comments import EMPTY_NODE, RANGE, documents_and_ids, ranges_of
from efbench.formats.conllu_metadata import conllu_metadata
from efbench.formats.edits import concatenated, constant, framed
from efbench.formats.options import ReadOptions
from efbench.formats.row_original import RowOriginal
from efbench.formats.rows import Roles, RowReader
from efbench.formats.scores import has_score_items, is_stale_item, misc_name
from efbench.formats.sources import Source

STANDARD_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
TAG_COLUMNS = ("upos", "xpos")
LAYERS = ("upos", "xpos", "feats", "lemma")
COLUMN_NAMES = re.compile(r"#\s*global\.columns\s*=(.*)")


def read_conllu(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The blocks of a CoNLL-U file."""
    return _Reader().blocks(chunks(source, options.encoding))


def conllu_block(name: str, data: bytes) -> Block:
    """Whole sentences of CoNLL-U as one block."""
    (block,) = _Reader().blocks([Chunk(Source(name, io.BytesIO), data, 1, True, len(data))])
    return block


class _Reader(RowReader):
    format = "conllu"
    dialect = Dialect(or_spaces=True)
    names: tuple[str, ...] = STANDARD_COLUMNS
    columns = Columns("form", TAG_COLUMNS, fixed=True)

    _has_words = False

    def roles(self, cells: Cells) -> Roles:
        comments = cells.starting_with(b"#")
        self._declare_columns(cells, comments)
        if self.names[0] != "id":  # A word may then come first, and may be `#`.
            comments = comments[cells.texts(comments).satisfy(lambda text: "\t" not in text)]
        rows = np.flatnonzero(~cells.blank & ~cells.mask(comments))
        self._has_words |= bool(len(rows)) and not cells.chunk.may_wait
        self._check_widths(cells, rows)
        documents, sentence_ids = documents_and_ids(cells, comments)
        roles = Roles(rows, cells.blank, marks_sentences=True, documents=documents, sentence_ids=sentence_ids)
        if "id" not in self.names:
            return roles
        ids = cells.column(self.names.index("id"), rows)
        _check_ids(cells, rows, ids)
        return replace(roles, words=rows[ids.satisfy(str.isdecimal)], ranges=ranges_of(rows, ids))

    def _declare_columns(self, cells: Cells, comments: Ints) -> None:
        rows = np.union1d(cells.starting_with(b"# g", comments), cells.starting_with(b"#g", comments))
        rows = rows[cells.texts(rows).satisfy(COLUMN_NAMES.match)]
        for row, text in zip(rows, cells.texts(rows).strings(), strict=True):
            if declared := COLUMN_NAMES.match(text or ""):
                names = tuple(declared[1].lower().split())
                if "form" not in names:
                    raise cells.error(row, "global.columns names no FORM column.")
                if names != self.names and (self._has_words or row != rows[0]):
                    raise cells.error(row, "the columns change within the file. Give its parts as separate files.")
                self.names = names

    def _check_widths(self, cells: Cells, rows: Ints) -> None:
        width = len(self.names)
        wrong = rows[(cells.widths[rows] < width) | (cells.grid.filled[rows] > width)]
        if len(wrong):
            found = f"expected {width} tab-separated columns, found {cells.widths[wrong[0]]}"
            raise cells.error(wrong[0], f"{found}. For other column files, give {option('format', 'columns')}.")

    def space_after(self, cells: Cells, tokens: Ints) -> Bools | None:
        if "misc" not in self.names or b"SpaceAfter=No" not in cells.chunk.data:
            return None
        glued = cells.column(self.names.index("misc"), tokens).satisfy(lambda misc: "SpaceAfter=No" in misc)
        return ~glued if glued.any() else None

    def metadata(self, cells: Cells, roles: Roles, rows: Ints, starts: Ints) -> Metadata:
        misc = cells.column(self.names.index("misc"), rows) if "misc" in self.names else Labels.missing(len(rows))
        metadata = conllu_metadata(cells, roles, rows, starts, misc)
        others = np.flatnonzero(~cells.blank & ~cells.mask(roles.words) & ~cells.mask(cells.starting_with(b"#")))
        has_empty_nodes = any(map(EMPTY_NODE.fullmatch, cells.column(0, others).names))
        return replace(metadata, left=metadata.left + ("empty nodes",) * has_empty_nodes)

    def original(self, cells: Cells, words: Ints) -> Original:
        return _Original(RowOriginal(cells, words, self.names, fixed=True))


def _check_ids(cells: Cells, rows: Ints, ids: Labels) -> None:
    valid = ids.satisfy(lambda name: name.isdecimal() or RANGE.fullmatch(name) or EMPTY_NODE.fullmatch(name))
    if not valid.all():
        row = rows[valid.argmin()]
        raise cells.error(row, f"{cells.row(row)[0]!r} is not a token ID.")
    is_word = ids.satisfy(str.isdecimal)
    words = rows[is_word]
    follows_word = np.diff(np.cumsum(cells.blank)[words], prepend=-1) == 0
    run_on = words[follows_word & ids.satisfy("1".__eq__)[is_word]]
    if len(run_on):
        raise cells.error(run_on[0], "a new sentence starts without a blank line before it.")


@dataclass(frozen=True, eq=False)
class _Original:
    """Scores go into MISC."""

    rows: RowOriginal

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        cells = self.rows.cells
        has_misc = "misc" in self.rows.names
        require(
            has_misc or not scores, f"{cells.chunk.source.name} has no MISC column for confidences and n-best tags."
        )
        if scores is None or not has_misc or not (scores or has_score_items(cells.chunk.data)):
            return self.rows.rewrite(values)
        old = cells.column(self.rows.names.index("misc"), self.rows.rows)
        changed = np.logical_or.reduce([labels.present() for labels in (*values.values(), *scores.values())])
        kept = old.mapped(lambda misc: "|".join(i for i in misc.split("|") if not is_stale_item(i, values)) or UNTAGGED)
        if scores:
            return self.rows.rewrite({**values, "misc": with_scores(kept, scores).where(changed)})
        if kept.names != old.names:
            return self.rows.rewrite({**values, "misc": kept.where(changed)})
        return self.rows.rewrite(values)


def with_scores(misc: Labels, scores: Mapping[str, Labels]) -> Labels:
    """MISC with an item added for each of these columns."""
    pieces = [misc.mapped(lambda text: None if text in ("", UNTAGGED) else text)]
    has_items = pieces[0].present()
    for name, labels in scores.items():
        pieces += [constant("|", has_items & labels.present()), framed(labels, f"{misc_name(name)}=")]
        has_items = has_items | labels.present()
    return concatenated(pieces).filled(UNTAGGED)
