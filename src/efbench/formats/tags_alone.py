"""A tagger's output that has tags but no words: a tag a line, a sentence a line, or JSON lists."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG, find_layer
from efbench.corpus.text import Text
from efbench.formats import headings
from efbench.formats.cells import value_of
from efbench.formats.collection import CorpusFile, corpus_files
from efbench.formats.numbered_labels import IGNORED
from efbench.formats.options import ReadOptions, heading

_PLAIN_FORMATS = ("tsv", "csv", "sentences", "lines", "raw", "underscore", "slash", "jsonl")
_HEADINGS = (*headings.TAGS, "predictions", "prediction", "predicted", "preds", "pred")
_LETTERS = re.compile(r"[^\W\d_]+")
_WORDS_TO_LOOK_FOR = 100


def tags_alone(path: str | PathLike[str], words: Text, options: ReadOptions) -> Labels | None:
    """The file's tags in order, or None if it has words too. The `words` of the gold tell words from tags."""
    if options.word_column or not Path(path).expanduser().is_file():
        return None
    file, *others = corpus_files([Path(path)], replace(options, quiet=True))
    if others or file.format not in _PLAIN_FORMATS:
        return None
    lines = file.source.first_lines(options.encoding)
    if lines and lines[0].startswith(("[", "{")) and (tags := _in_json(file, lines, options)) is not None:
        return None if _has_the_words(tags[: 10 * _WORDS_TO_LOOK_FOR], words) else _labels(tags)
    if file.format == "jsonl" or _has_the_words(lines, words):
        return None
    tags = file.source.text(options.encoding).split()
    if file.format == "csv":
        tags = [tag[1:-1].replace('""', '"') if re.fullmatch('".+"', tag) else tag for tag in tags]
    return _labels(tags[1:] if tags and heading(tags[0]) in _HEADINGS else tags)


def _labels(tags: list[str]) -> Labels:
    return Labels.of(tag for tag in tags if tag != IGNORED).mapped(value_of)


def _has_the_words(lines: list[str], words: Text) -> bool:
    """Whether most of the gold's first words are there, however the file cuts them."""
    first = Labels(words.words.ids[:_WORDS_TO_LOOK_FOR], words.words.names).strings()
    wanted = set(_LETTERS.findall(" ".join(map(str, first))))
    return 2 * len(wanted.intersection(_LETTERS.findall(" ".join(lines)))) > len(wanted)


def _in_json(file: CorpusFile, first_lines: list[str], options: ReadOptions) -> list[str] | None:
    """One list of lists, or a list or an object a line."""
    if any(f'"{name}"' in first_lines[0] for name in headings.WORDS if name != "text") and first_lines[0][0] == "{":
        return None
    text = file.source.text(options.encoding).strip()
    decoder = json.JSONDecoder()
    tags: list[str] = []
    place = 0
    try:
        while found := re.compile(r"\S").search(text, place):
            value, place = decoder.raw_decode(text, found.start())
            tags += _flattened(value, options)
    except (ValueError, RecursionError):
        return None
    return tags


def _flattened(value: Any, options: ReadOptions) -> Iterator[str]:
    if isinstance(value, dict):
        lists = {heading(key): inner for key, inner in value.items() if isinstance(inner, list)}
        if not lists or not lists.keys().isdisjoint(headings.WORDS):
            raise ValueError
        names = [*options.columns, *(name for name in _HEADINGS if name.startswith("pred")), TAG]
        key = next(filter(None, (find_layer(name, lists) for name in names)), None)
        if key is None and len(lists) > 1:
            raise ValueError
        value = lists[key or next(iter(lists))]
    if isinstance(value, list):
        for inner in value:
            yield from _flattened(inner, options)
    else:
        yield "" if value is None else str(value)
