"""Writing CoNLL-U with its ten standard columns."""

import re
from collections.abc import Sequence

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.formats.cells import UNTAGGED, value_of
from efbench.formats.comments import new_document_lines
from efbench.formats.conllu import COLUMN_NAMES, STANDARD_COLUMNS, with_scores
from efbench.formats.edits import framed, interleave, placed
from efbench.formats.fresh import Fresh

_GLUED = "SpaceAfter=No"


def write_conllu(fresh: Fresh) -> bytes:
    block = fresh.block
    text = block.text
    places = np.arange(text.n_tokens) - np.repeat(text.offsets[:-1], text.lengths)
    ids = Labels(places, tuple(f"{place + 1}\t" for place in range(text.lengths.max())))
    documents = block.documents if fresh.documents is None else fresh.documents
    comments = [
        new_document_lines(documents),
        framed(_sentence_ids(fresh), "# sent_id = ", "\n"),
        framed(sentence_texts(block), "# text = ", "\n"),
    ]
    pieces = [*map(fresh.before_sentences, comments), _range_lines(block, places), ids, text.words]
    gap = ""
    for column in STANDARD_COLUMNS[2:-1]:
        if column in fresh.values:
            pieces.append(framed(fresh.values[column], f"{gap}\t"))
            gap = ""
        else:
            gap += f"\t{UNTAGGED}"
    pieces.append(framed(_misc(fresh), f"{gap}\t"))
    return interleave([*pieces, fresh.endings("\n", "\n\n")])


def sentence_texts(block: Block) -> Labels:
    surface = block.surface
    spacing = surface.spaced().astype(np.int32)
    spacing[surface.sentence_offsets(block.text)[1:] - 1] = 2
    texts = interleave([surface.forms, Labels(spacing, ("", " ", "\n"))]).decode().split("\n")[:-1]
    return Labels(np.arange(len(texts)), tuple(texts))


def _sentence_ids(fresh: Fresh) -> Labels:
    """The input's own, unless some lack or several inputs might repeat them."""
    own = fresh.block.sentence_ids
    if fresh.documents is not None or not own.present().all() or len(np.unique(own.ids)) < len(own):
        return fresh.numbers()
    return own.mapped(lambda name: "_".join(name.split()))


def _range_lines(block: Block, places: np.ndarray) -> Labels:
    surface = block.surface
    tokens = np.flatnonzero(surface.lengths > 1)
    firsts = surface.offsets[tokens]
    lines = []
    columns = (places[firsts], surface.lengths[tokens], surface.forms.ids[tokens], surface.spaced()[tokens])
    for place, size, form, spaced in zip(*(column.tolist() for column in columns), strict=True):
        cells = [f"{place + 1}-{place + size}", surface.forms.names[form], *UNTAGGED * 7]
        lines.append("\t".join([*cells, UNTAGGED if spaced else _GLUED]) + "\n")
    return placed(Labels.of(lines), firsts, block.text.n_tokens)


def _misc(fresh: Fresh) -> Labels:
    surface = fresh.block.surface
    glued = np.repeat(~surface.spaced() & (surface.lengths == 1), surface.lengths)
    misc = Labels(glued.astype(np.int32), (UNTAGGED, _GLUED))
    others = {name: labels.mapped(value_of) for name, labels in fresh.columns.items() if name not in STANDARD_COLUMNS}
    return with_scores(misc, others) if others else misc


def standardised(data: bytes, names: Sequence[str]) -> bytes:
    """Whole sentences of CoNLL-U Plus with these columns, as CoNLL-U. Further columns go into MISC."""
    lines: list[str] = []
    n_words = 0
    for raw_line in data.splitlines():
        line = raw_line.decode().removeprefix("\ufeff").rstrip(" ")
        if not line.strip():
            lines += [""] * bool(n_words)
            n_words = 0
        elif line.startswith("#") and (names[0] == "id" or "\t" not in line):
            lines += [] if COLUMN_NAMES.match(line) else [line]
        else:
            n_words += 1
            cells = line.split("\t" if "\t" in line else None)
            lines.append(_standard_line({"id": str(n_words), **dict(zip(names, cells, strict=False))}))
    lines += [""] * bool(n_words)
    return "".join(f"{line}\n" for line in lines).encode()


def without_columns_line(data: bytes) -> bytes:
    return re.sub(rb"\A\s*#\s*global\.columns\s*=.*\n", b"", data)


def with_columns_line(names: Sequence[str], data: bytes) -> bytes:
    return f"# global.columns = {' '.join(names).upper()}\n".encode() + data


def _standard_line(fields: dict[str, str]) -> str:
    cells = [fields.pop(name, "").strip(" ") or UNTAGGED for name in STANDARD_COLUMNS]
    items = [cells.pop()]
    for name, value in fields.items():
        if value.strip(" ") not in ("", UNTAGGED, "*"):
            items.append(f"{name.title()}={value.strip(' ').replace('|', '%7C')}")
    return "\t".join([*cells, "|".join(item for item in items if item != UNTAGGED) or UNTAGGED])
