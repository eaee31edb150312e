"""JSON Lines: a sentence a line, as lists of equal length or as a list of objects. A line with only text is raw."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.layer_names import NAMES, is_tag_layer, layer_of
from efbench.corpus.metadata import DOCUMENT_ATTRIBUTES, Metadata
from efbench.corpus.text import Text
from efbench.errors import InputError, option
from efbench.formats import headings, json_edits
from efbench.formats.blocks import LazyLayers, make_block
from efbench.formats.cells import UNTAGGED, value_of
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.edits import placed
from efbench.formats.fresh import GENERATOR
from efbench.formats.json_edits import Edit
from efbench.formats.options import ReadOptions, heading
from efbench.formats.raw import Passage, passages_block
from efbench.formats.row_original import refuse_foreign_scores
from efbench.formats.rows import changes
from efbench.formats.scores import is_stale, kind_of
from efbench.formats.sources import Source
from efbench.formats.table_metadata import table_metadata

_UNWRITABLE = re.compile("[\0\t\r\n\ud800-\udfff]")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_SENTENCE_IDS = ("sent_id", "sentence_id", "id", "idx", "sentence")
_TEXT_IDS = ("id", "document", "document_id", "doc_id", "doc", "text_id")
_OF_DOCUMENTS = (*DOCUMENT_ATTRIBUTES, GENERATOR)


class _Fraction(str):
    """A number with a point as the file spells it, so that the ids 1.1 and 1.10 stay apart."""


_DECODER = json.JSONDecoder(parse_float=_Fraction)


class _Sentence(NamedTuple):
    """`key` is that of the record's words, and `columns` has a list per layer, the words first."""

    line: int
    record: dict[str, Any]
    key: str
    columns: dict[str, list[Any]]


def read_jsonl(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read sentences with their layers, or texts, each of which is a document."""
    document = None
    for chunk in chunks(source, options.encoding):
        records = dict(_records(chunk))
        keys = {line: _word_key(source, line, record, options) for line, record in records.items()}
        if any(isinstance(records[line][key], str) for line, key in keys.items()):
            block = passages_block(source, options, [_passage(line, records[line], key) for line, key in keys.items()])
            yield replace(block, metadata=replace(block.read_metadata(), left=_left(records.values(), ())))
            continue
        sentences = [_sentence(source, line, records[line], key) for line, key in keys.items() if records[line][key]]
        yield _block(chunk, sentences, document)
        document = _first(sentences[-1].record, headings.DOCUMENTS) if sentences else document


def _records(chunk: Chunk) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(chunk.data.splitlines(), chunk.first_line):
        if text := line.decode().strip("\ufeff \t"):
            if text.startswith("["):
                advice = (
                    "efbench reads JSON Lines, which has an object a line, without brackets and commas around them."
                )
                raise chunk.source.error(number, f"this is a JSON list. {advice}")
            try:
                record = _DECODER.decode(text)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too deep or too long")
                raise chunk.source.error(number, f"expected a JSON object on one line ({cause}).") from error
            if not isinstance(record, dict):
                raise chunk.source.error(number, "expected a JSON object on one line.")
            yield number, record


def _word_key(source: Source, line: int, record: dict[str, Any], options: ReadOptions) -> str:
    wanted = [heading(str(options.word_column))] if options.word_column else [*headings.WORDS, "sentence"]
    keys = {heading(key): key for key in record}
    for kind in (list, str):
        for name in wanted:
            if name in keys and isinstance(record[keys[name]], kind):
                return keys[name]
    raise source.error(line, f"which of {', '.join(record)} holds the words? Name it with {option('word_column')}.")


def _passage(line: int, record: dict[str, Any], key: str) -> Passage:
    attributes = {name: value for name, value in _single_values(record).items() if name not in (key, *_TEXT_IDS)}
    name = _first(record, ("id", *headings.DOCUMENTS))
    return Passage(_text(record[key], "\n"), line, name or ("" if attributes else None), attributes)


def _members(record: dict[str, Any]) -> dict[str, Any]:
    """A record's members, and in place of an object such as `meta` the members of that."""
    inner = {name: own for value in record.values() if isinstance(value, dict) for name, own in value.items()}
    outer = {name: value for name, value in record.items() if not isinstance(value, dict)}
    return {f"meta_{name}" if name in outer else name: value for name, value in inner.items()} | outer


def _single_values(record: dict[str, Any]) -> dict[str, str]:
    return {name: _text(value) for name, value in _members(record).items() if isinstance(value, str | int)}


def _left(records: Iterable[dict[str, Any]], read: Collection[str]) -> tuple[str, ...]:
    """The keys that no other format has a place for: lists that are not the words' layers, and nested objects."""
    members = (member for record in records for member in _members(record).items())
    keys = (key for key, value in members if isinstance(value, list | dict) and value and heading(key) not in read)
    return tuple(f"the key {key}" for key in dict.fromkeys(keys))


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
        elif isinstance(values, list) and values and (layer_of(name) in NAMES or heading(name) in headings.TAGS):
            raise source.error(line, f"there are {len(words)} {key} but {len(values)} {name}.")
    return _Sentence(line, record, key, columns)


def _text(value: Any, kept: str = "") -> str:
    """Tabs and line breaks, which other formats cannot hold in a word, become spaces. An object is features."""
    if isinstance(value, dict):
        value = "|".join(f"{name}={inner}" for name, inner in value.items())
    return "" if value is None else _UNWRITABLE.sub(lambda found: found[0] if found[0] in kept else " ", str(value))


def _first(record: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((_text(record[name]) for name in names if isinstance(record.get(name), str | int | float)), None)


def _column(sentences: list[_Sentence], name: str) -> list[Any]:
    return list(chain.from_iterable(s.columns.get(name) or [None] * len(s.record[s.key]) for s in sentences))


def _layer(sentences: list[_Sentence], name: str) -> Labels:
    return _labels(_column(sentences, name)).mapped(value_of)


def _labels(values: list[Any]) -> Labels:
    """Strings are tidied once for each distinct one."""
    if set(map(type, values)) <= {str}:
        return Labels.of(values).mapped(_text)
    return Labels.of(map(_text, values))


def _block(chunk: Chunk, sentences: list[_Sentence], previous_document: str | None) -> Block:
    words = [next(iter(sentence.columns.values())) for sentence in sentences]
    lengths = np.array([len(row) for row in words], np.int64)
    text = Text(_labels(list(chain.from_iterable(words))), offsets_of(lengths))
    names = merge_names(*(sentence.columns for sentence in sentences)) or ("tokens",)
    layers = LazyLayers({name: partial(_layer, sentences, name) for name in names})
    tags = tuple(name for name in names if name in headings.TAGS)
    if not tags and len(names) == 2 and names[1] not in headings.KNOWN:
        tags = names[1:]
    documents = Labels.of([previous_document, *(_first(s.record, headings.DOCUMENTS) for s in sentences)])
    starts = changes(np.arange(-1, len(sentences)), documents)
    ids = Labels.of(_first(sentence.record, _SENTENCE_IDS) for sentence in sentences)
    return make_block(
        chunk.source,
        text,
        np.repeat([sentence.line for sentence in sentences], lengths),
        layers,
        Columns(names[0], tags),
        sentence_ids=ids.mapped(lambda name: None if name.count(" ") > 1 else name),  # `sentence` may be its text.
        documents=placed(starts.values, starts.rows, len(sentences) + 1).take(np.arange(len(sentences))),
        format="jsonl",
        original=_Original(chunk, sentences, text.offsets),
        metadata=partial(_metadata, sentences, layers, text.offsets[:-1]),
    )


def _metadata(sentences: list[_Sentence], layers: Mapping[str, Labels], starts: Ints) -> Metadata:
    """Lists count as columns. A single value is the sentence's, or the document's if only its start has it."""
    values = [_single_values(sentence.record) for sentence in sentences]
    keys = [key for key in merge_names(*values) if heading(key) not in layers]
    single = {key: Labels.of(own.get(key) for own in values) for key in keys}
    read = {*layers, *(heading(sentence.key) for sentence in sentences)}
    metadata = table_metadata(layers, starts)
    placing = (*_OF_DOCUMENTS, *_SENTENCE_IDS, *headings.DOCUMENTS, "text")
    others = {key: labels for key, labels in single.items() if key not in placing}
    within = np.array(["document" not in sentence.record for sentence in sentences])
    at_starts = [key for key, labels in others.items() if within.any() and not labels.present()[within].any()]
    return replace(
        metadata,
        documents={**metadata.documents, **{key: single[key] for key in (*_OF_DOCUMENTS, *at_starts) if key in single}},
        sentences={key: labels for key, labels in others.items() if key not in at_starts},
        left=_left((sentence.record for sentence in sentences), read),
    )


@dataclass(frozen=True, eq=False)
class _Original:
    """Only the values that change are written, so that all else keeps its spelling."""

    chunk: Chunk
    sentences: list[_Sentence]
    offsets: Ints

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        columns = {name: self._changes(name, labels) for name, labels in values.items()}
        for name, labels in (scores or {}).items():
            refuse_foreign_scores(self.chunk.source.name, name, _layer(self.sentences, name).names)
            columns[name] = labels.mapped(partial(_spelt_score, name)).strings()
        outdated = () if scores is None else tuple(values)
        lines = self.chunk.data.splitlines(keepends=True)
        for sentence, (start, end) in zip(self.sentences, pairwise(self.offsets.tolist()), strict=True):
            own = {name: column[start:end] for name, column in columns.items() if any(column[start:end])}
            stale = [name for name in sentence.columns if name not in own and is_stale(name, outdated)]
            stale = [name for name in stale if _are_scores(sentence.columns[name])]
            if own or stale:
                place = sentence.line - self.chunk.first_line
                line = lines[place].decode()
                lines[place] = json_edits.edited(line, list(_edits(line, sentence, own, stale))).encode()
        return b"".join(lines)

    def _changes(self, name: str, labels: Labels) -> list[str | None]:
        """Each new value as JSON, or None where the word has it already. Numbered tags stay numbers."""
        old = _column(self.sentences, name)
        if kinds := set(map(type, old)) - {type(None)}:
            before = _layer(self.sentences, name).filled(UNTAGGED)
            labels = labels.where(labels.ids != before.ids_in(labels.names))
        has_numbers = int in kinds if kinds else is_tag_layer(name) and all(map(_INTEGER.fullmatch, labels.names))
        return labels.mapped(
            lambda value: value if has_numbers and _INTEGER.fullmatch(value) else _spelt(value)
        ).strings()


def _spelt(value: str) -> str:
    return "null" if value == UNTAGGED else json.dumps(value, ensure_ascii=False)


def _spelt_score(name: str, value: str) -> str:
    return json.dumps(float(value)) if name.endswith("trust") and value != UNTAGGED else _spelt(value)


def _are_scores(values: list[Any]) -> bool:
    """As we write them, and not the user's own values under such a name."""
    is_share = [isinstance(value, _Fraction) and float(value) <= 1 for value in values]
    return bool(kind_of([f"{float(v):.4f}" if share else _text(v) for v, share in zip(values, is_share, strict=True)]))


def _edits(line: str, sentence: _Sentence, columns: Mapping[str, list[str | None]], stale: list[str]) -> Iterator[Edit]:
    members = json_edits.members(line, line.index("{"))
    by_name = {heading(member.key): member for member in members}
    if isinstance(sentence.record[sentence.key][0], dict):
        for place, (start, _) in enumerate(json_edits.items(line, by_name[heading(sentence.key)].start)):
            values = {name: value for name, column in columns.items() if (value := column[place])}
            yield from _word_edits(line, start, values, stale)
        return
    new = {}
    for name, column in columns.items():
        if name in sentence.columns:
            spans = json_edits.items(line, by_name[name].start)
            yield from ((*span, value) for span, value in zip(spans, column, strict=True) if value)
            continue
        whole = f"[{json_edits.comma_among(line, members).join(value or 'null' for value in column)}]"
        if name not in by_name:
            new[name] = whole
        elif sentence.record[by_name[name].key] in (None, [], ""):
            yield (by_name[name].start, by_name[name].end, whole)
        else:
            raise InputError(f"Line {sentence.line} has a key {name} that is no list for its words. Rename it.")
    yield from json_edits.removed(members, [by_name[name] for name in stale])
    yield from json_edits.added(line, members, new)


def _word_edits(line: str, start: int, values: Mapping[str, str], stale: list[str]) -> Iterator[Edit]:
    members = json_edits.members(line, start)
    by_name = {heading(member.key): member for member in members}
    yield from ((by_name[name].start, by_name[name].end, values[name]) for name in values if name in by_name)
    yield from json_edits.removed(members, [by_name[name] for name in stale if name in by_name])
    yield from json_edits.added(line, members, {name: value for name, value in values.items() if name not in by_name})
