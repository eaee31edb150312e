"""Writing JSON Lines: a sentence a line, with a list for each layer."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import PARTS_OF_SPEECH, TAG, layer_of
from efbench.corpus.metadata import END, START
from efbench.formats.cells import UNTAGGED
from efbench.formats.column_writers import HELD_BY_TABLES, named_documents
from efbench.formats.fresh import SENTENCE_ATTRIBUTES, Fresh, format_writer

_NUMBERED_TAG = re.compile("_|0|-?[1-9][0-9]{0,14}")  # As in Hugging Face's datasets, where tags are numbers.


@format_writer({*HELD_BY_TABLES, SENTENCE_ATTRIBUTES}, always_utf8=True)
def write_jsonl(blocks: Iterable[Fresh]) -> Iterator[bytes]:
    """A document's id and attributes stand in the record of its first sentence."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for fresh in blocks:
        records = _records(fresh)
        if fresh.has_metadata or fresh.marks_documents:
            names = named_documents(fresh).strings()
            for sentence, _, attributes in fresh.document_starts():
                records[sentence]["document"] = names[sentence]
                _add(records[sentence], attributes if fresh.has_metadata else {})
        for key, labels in fresh.sentence_attributes.items():
            for record, value in zip(records, labels.strings(), strict=True):
                _add(record, {key: value} if value else {})
        yield "".join(f"{encode(record)}\n" for record in records).encode(errors="backslashreplace")


def _records(fresh: Fresh) -> list[dict[str, Any]]:
    text = fresh.block.text
    per_word = fresh.columns
    if fresh.has_metadata:
        per_word |= {kind: unit.names for kind, unit in fresh.units.items()} | fresh.word_columns()
    columns: dict[str, list[Any]] = {"tokens": text.sentences()}
    for name, labels in per_word.items():
        is_confidence = name in fresh.scores and name.endswith("trust")
        is_offset = name in (START, END) and name not in fresh.values
        is_numbered = layer_of(name) in PARTS_OF_SPEECH and all(map(_NUMBERED_TAG.fullmatch, labels.names))
        values = _values(labels, float if is_confidence else int if is_offset or is_numbered else str)
        columns["tags" if name == TAG else name] = text.by_sentence(values)
    if fresh.has_metadata:
        columns["sentence"] = fresh.sentence_ids.strings()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _values(labels: Labels, kind: type) -> list[Any]:
    values = [None if name == UNTAGGED else kind(name) for name in labels.names]
    return np.array([*values, None], object)[labels.ids].tolist()


def _add(record: dict[str, Any], attributes: dict[str, str]) -> None:
    for key, value in attributes.items():
        record[f"meta_{key}" if key in record else key] = value
