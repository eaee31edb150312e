"""JSON Lines: a sentence a line, as lists of equal length or as a list of objects. A line with only text is raw."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.text import Text
from efbench.formats import headings
from efbench.formats.blocks import make_block
from efbench.formats.cells import UNTAGGED, value_of
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.edits import placed
from efbench.formats.fresh import Fresh
from efbench.formats.options import ReadOptions, heading
from efbench.formats.raw import Passage, passages_block
from efbench.formats.rows import changes
from efbench.formats.scores import is_stale
from efbench.formats.sources import Source

_UNWRITABLE = re.compile("[\0\t\r\n\ud800-\udfff]")


class _Sentence(NamedTuple):
    """`key` is that of the record's words, and `columns` has a list per layer, the words first."""

    line: int
    record: dict[str, Any]
    key: str
    columns: dict[str, list[Any]]


def read_jsonl(source: Source, options: ReadOptions) -> Iterator[Block]:
    document = None
    for chunk in chunks(source, options.encoding):
        records = dict(_records(chunk))
        keys = {line: _word_key(source, line, record, options) for line, record in records.items()}
        if any(isinstance(records[line][key], str) for line, key in keys.items()):
            passages = [
                Passage(_text(records[n][key], "\n"), n, _first(records[n], ("id",))) for n, key in keys.items()
            ]
            yield passages_block(source, options, passages)
            continue
        sentences = [_sentence(source, line, records[line], key) for line, key in keys.items() if records[line][key]]
        yield _block(chunk, sentences, document)
        document = _first(sentences[-1].record, headings.DOCUMENTS) if sentences else document


def _records(chunk: Chunk) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(chunk.data.splitlines(), chunk.first_line):
        if text := line.decode().strip("\ufeff \t"):
            try:
                record = json.loads(text)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too deep or too long")
                raise chunk.source.error(number, f"expected a JSON object on one line ({cause}).") from error
            if not isinstance(record, dict):
                raise chunk.source.error(number, "expected a JSON object on one line.")
            yield number, record


def _word_key(source: Source, line: int, record: dict[str, Any], options: ReadOptions) -> str:
    wanted = [heading(options.word_column)] if options.word_column else [*headings.WORDS, "sentence"]
    keys = {heading(key): key for key in record}
    for kind in (list, str):
        for name in wanted:
            if name in keys and isinstance(record[keys[name]], kind):
                return keys[name]
    raise source.error(line, f"which of {', '.join(record)} holds the words? Name it with --word-column.")


def _sentence(source: Source, line: int, record: dict[str, Any], key: str) -> _Sentence:
    words = record[key]
    if all(isinstance(word, dict) for word in words):
        form = _word_key(source, line, words[0], ReadOptions())
        names = merge_names([form], *words)
        return _Sentence(line, record, key, {heading(name): [word.get(name) for word in words] for name in names})
    columns = {heading(key): words}
    for name, values in record.items():
        if isinstance(values, list) and len(values) == len(words):
            columns[heading(name)] = values
        elif isinstance(values, list) and values and heading(name) in headings.KNOWN:
            raise source.error(line, f"there are {len(words)} {key} but {len(values)} {name}.")
    return _Sentence(line, record, key, columns)


def _text(value: Any, kept: str = "") -> str:
    """Tabs and line breaks, which other formats cannot hold in a word, become spaces."""
    return "" if value is None else _UNWRITABLE.sub(lambda found: found[0] if found[0] in kept else " ", str(value))


def _first(record: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((_text(record[name]) for name in names if name in record), None)


def _block(chunk: Chunk, sentences: list[_Sentence], previous_document: str | None) -> Block:
    words = [next(iter(sentence.columns.values())) for sentence in sentences]
    lengths = np.array([len(row) for row in words], np.int64)
    names = merge_names(*(sentence.columns for sentence in sentences)) or ("tokens",)
    layers = {}
    for name in names:
        values = (sentence.columns.get(name, [None] * n) for sentence, n in zip(sentences, lengths, strict=True))
        layers[name] = Labels.of(map(_text, chain.from_iterable(values))).mapped(value_of)
    tags = tuple(name for name in names if name in headings.TAGS)
    if not tags and len(names) == 2 and names[1] not in headings.KNOWN:
        tags = names[1:]
    documents = Labels.of([previous_document, *(_first(s.record, headings.DOCUMENTS) for s in sentences)])
    starts = changes(np.arange(-1, len(sentences)), documents)
    return make_block(
        chunk.source,
        Text(Labels.of(map(_text, chain.from_iterable(words))), offsets_of(lengths)),
        np.repeat([sentence.line for sentence in sentences], lengths),
        layers,
        Columns(names[0], tags),
        sentence_ids=Labels.of(_first(s.record, ("sent_id", "sentence_id", "id", "idx")) for s in sentences),
        documents=placed(starts.values, starts.rows, len(sentences) + 1).take(np.arange(len(sentences))),
        format="jsonl",
        original=_Original(chunk, sentences),
    )


@dataclass(frozen=True, eq=False)
class _Original:
    """A line that changes keeps its keys and their order, but is spaced anew."""

    chunk: Chunk
    sentences: list[_Sentence]

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        lines = self.chunk.data.splitlines(keepends=True)
        columns = {name: labels.strings() for name, labels in {**values, **(scores or {})}.items()}
        start = 0
        for sentence in self.sentences:
            place = sentence.line - self.chunk.first_line
            end = start + len(sentence.record[sentence.key])
            own = {name: column[start:end] for name, column in columns.items() if any(column[start:end])}
            if own:
                record = _changed(sentence, own, () if scores is None else tuple(values))
                ending = lines[place][len(lines[place].rstrip(b"\r\n")) :]
                lines[place] = _dumped(record) + ending
            start = end
        return b"".join(lines)


def _changed(sentence: _Sentence, columns: Mapping[str, list[Any]], outdated: tuple[str, ...]) -> dict[str, Any]:
    def fresh(record: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in record.items() if not is_stale(key, outdated)}

    def key_in(record: dict[str, Any], name: str) -> str:
        return next((key for key in record if heading(key) == name), name)

    record = fresh(sentence.record)
    has_objects = isinstance(record[sentence.key][0], dict)
    if has_objects:
        record[sentence.key] = list(map(fresh, record[sentence.key]))
    for name, column in columns.items():
        old = sentence.columns.get(name, [None] * len(column))
        merged = [before if new is None else _json_value(name, new) for before, new in zip(old, column, strict=True)]
        if has_objects:
            for word, value in zip(record[sentence.key], merged, strict=True):
                word[key_in(word, name)] = value
        else:
            record[key_in(record, name)] = merged
    return record


def _json_value(name: str, value: str | None) -> str | float | None:
    if value in (None, UNTAGGED):
        return None
    return float(value or 0) if name.endswith("trust") else value


def _dumped(record: dict[str, Any]) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace")


def write_jsonl(fresh: Fresh) -> bytes:
    text = fresh.block.text
    columns: dict[str, list[Any]] = {"tokens": text.sentences()}
    for name, labels in fresh.columns.items():
        key = "tags" if name == headings.UNNAMED else name
        columns[key] = text.by_sentence([_json_value(name, value) for value in labels.strings()])
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if fresh.documents is not None:
        for record, document, number in zip(records, fresh.documents.strings(), fresh.numbers().names, strict=True):
            if document is not None:
                record["document"] = document or number
    return b"".join(_dumped(record) + b"\n" for record in records)
