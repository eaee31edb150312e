"""Word vectors from a frozen pretrained transformer, computed once per sentence and kept on disk."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Floats, offsets_of
from efbench.corpus.text import Text
from efbench.errors import EfbenchError
from efbench.runtime.clock import clock
from efbench.runtime.digest import digest
from efbench.runtime.fingerprint import library_versions, source_checksum
from efbench.runtime.locations import user_cache
from efbench.taggers.neural.pretrained import Checkpoint, config_of, locate, network_of, tokenizer_of, version_of

log = logging.getLogger(__name__)

LONGEST_WINDOW = 256  # Word pieces.
MOST_PIECES_OF_WORD = 16
PIECES_AT_ONCE = 1024
SENTENCES_AT_ONCE = 512
SECONDS_BETWEEN_REPORTS = 30


class Window(NamedTuple):
    """Reads a sentence's words from `start` to `end`, and answers for those from `first` to `last`."""

    start: int
    end: int
    first: int
    last: int


class _Passage(NamedTuple):
    """A window of one sentence, with the pieces of each word in it."""

    sentence: int
    window: Window
    pieces: list[list[int]]


@dataclass(frozen=True)
class Transformer:
    """`model` is a hub id or a folder. A word's vector joins, for each of `layers`, the mean of its pieces.

    A `quantised` one runs on 8-bit integers where that is faster.
    """

    model: str
    layers: tuple[int, ...]
    revision: str | None = None
    quantised: bool = False

    @property
    def checkpoint(self) -> Checkpoint:
        return locate(self.model, self.revision)

    @property
    def width(self) -> int:
        return len(self.layers) * config_of(self.checkpoint).hidden_size

    def version(self) -> str:
        """Changes with the weights."""
        return version_of(self.checkpoint)

    def vectors(self, text: Text, keep: bool = True) -> Floats:
        """With `keep`, new sentences' vectors go into the cache."""
        sentences = {}
        starts = defaultdict(list)
        for words, start in zip(text.sentences(), text.offsets[:-1].tolist(), strict=True):
            key = digest(words)
            sentences[key] = words
            starts[key].append(start)

        vectors = np.empty((text.n_tokens, self.width), np.float16)
        with self._database() as database:
            for key, blob in self._fetch(sentences, database, keep):
                rows = np.frombuffer(blob, "<f2").reshape(-1, self.width)
                for start in starts[key]:
                    vectors[start : start + len(rows)] = rows
        return vectors

    def _fetch(
        self, sentences: dict[str, list[str]], database: sqlite3.Connection, keep: bool
    ) -> Iterator[tuple[str, bytes]]:
        missing = {}
        for key, words in sentences.items():
            if stored := database.execute("SELECT bytes FROM vectors WHERE key = ?", [key]).fetchone():
                yield key, stored[0]
            else:
                missing[key] = words
        for encoded in self._encode(missing) if missing else ():
            if keep:
                with database:
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", encoded)
            yield from encoded

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        name = digest(
            [self.version(), self.layers, self.quantised, source_checksum(__name__), library_versions(__name__)]
        )
        file = user_cache() / "vectors" / f"{name}.sqlite"
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(file, timeout=600)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, bytes BLOB)")
                yield database
        except sqlite3.DatabaseError as error:
            raise EfbenchError(f"Cannot use {file}: {error}. `efbench cache clear` removes it.") from error

    def _encode(self, sentences: dict[str, list[str]]) -> Iterator[list[tuple[str, bytes]]]:
        with clock.paused():
            network = network_of(self.checkpoint, max(self.layers), self.quantised)
        keys = sorted(sentences, key=lambda key: len(sentences[key]))
        log.info("Encoding %s sentences with %s on %s", f"{len(keys):,}", self.model, network.device)
        reported = time.monotonic()
        for start in range(0, len(keys), SENTENCES_AT_ONCE):
            group = keys[start : start + SENTENCES_AT_ONCE]
            vectors = self._encode_group([sentences[key] for key in group], network)
            yield [(key, rows.astype("<f2").tobytes()) for key, rows in zip(group, vectors, strict=True)]
            if time.monotonic() > reported + SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                log.info("  %s sentences", f"{start + len(group):,}")

    def _encode_group(self, sentences: list[list[str]], network: Any) -> list[Floats]:
        tokenizer = tokenizer_of(self.checkpoint)
        passages = list(_passages(sentences, tokenizer))
        frame = tokenizer("")["input_ids"]
        inputs = [[frame[0], *chain.from_iterable(passage.pieces), frame[-1]] for passage in passages]
        lengths = [len(ids) for ids in inputs]
        vectors = [np.empty((len(words), self.width), np.float32) for words in sentences]
        for batch in batches_by_length(lengths):
            states = self._states([inputs[number] for number in batch], network)
            for number, of_pieces in zip(batch, states, strict=True):
                sentence, (start, _, first, last), pieces = passages[number]
                of_words = _mean_per_word(of_pieces[1:], pieces)
                vectors[sentence][first:last] = of_words[first - start : last - start]
        return vectors

    def _states(self, inputs: list[list[int]], network: Any) -> Floats:
        """An array of inputs by pieces by `width`."""
        import torch

        pieces = torch.tensor(inputs, device=network.device)
        with torch.inference_mode():
            states = network(input_ids=pieces, output_hidden_states=True).hidden_states
            return torch.cat([states[layer] for layer in self.layers], dim=2).float().cpu().numpy()


def _passages(sentences: list[list[str]], tokenizer: Any) -> Iterator[_Passage]:
    room = min(LONGEST_WINDOW, tokenizer.model_max_length) - 2
    most_pieces = min(MOST_PIECES_OF_WORD, room // 4)
    unknown = tokenizer.pad_token_id if tokenizer.unk_token_id is None else tokenizer.unk_token_id
    for number, words in enumerate(sentences):
        # A leading space makes each word start a word, whatever the kind of tokenizer.
        split = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
        pieces = [ids[:most_pieces] or [unknown] for ids in split]
        for window in cut_into_windows([len(ids) for ids in pieces], room):
            yield _Passage(number, window, pieces[window.start : window.end])


def batches_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The numbers of inputs that go together. They are equally long: padding costs time, and changes the rounding."""
    for length, numbers in groupby(sorted(range(len(lengths)), key=lengths.__getitem__), lengths.__getitem__):
        while batch := list(islice(numbers, max(PIECES_AT_ONCE // length, 1))):
            yield batch


def _mean_per_word(states: Floats, pieces: list[list[int]]) -> Floats:
    sizes = np.array([len(ids) for ids in pieces])
    offsets = offsets_of(sizes)
    return np.add.reduceat(states[: offsets[-1]], offsets[:-1]) / sizes[:, None]


def cut_into_windows(sizes: Sequence[int], room: int) -> Iterator[Window]:
    """Every word, of these sizes, is answered for once, with about a quarter of the room as context on each side."""
    offsets = offsets_of(np.array(sizes))
    context = room // 4
    first = 0
    while first < len(sizes):
        start = int(np.searchsorted(offsets, offsets[first] - context))
        end = int(np.searchsorted(offsets, offsets[start] + room, "right")) - 1
        with_context = int(np.searchsorted(offsets, offsets[end] - context))
        last = end if end == len(sizes) else max(first + 1, with_context)
        yield Window(start, end, first, last)
        first = last
