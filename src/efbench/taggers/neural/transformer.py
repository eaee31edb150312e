"""Word vectors from a frozen pretrained transformer, computed once per sentence and kept on disk."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from efbench.arrays import Floats
from efbench.corpus.text import Text
from efbench.runtime.clock import clock
from efbench.runtime.digest import digest
from efbench.runtime.fingerprint import library_versions, source_checksum
from efbench.runtime.locations import user_cache
from efbench.taggers.neural.pretrained import config_of, load, version_of

log = logging.getLogger(__name__)

LONGEST_WINDOW = 256  # Word pieces.
MOST_PIECES_OF_WORD = 16
PIECES_AT_ONCE = 1024


@dataclass(frozen=True)
class Transformer:
    """`model` is a hub id or a folder. A word's vector joins, for each of `layers`, the mean of its pieces."""

    model: str
    layers: tuple[int, ...]

    def version(self) -> str:
        """Changes with the weights."""
        return version_of(self.model)

    def vectors(self, text: Text) -> Floats:
        sentences = text.sentences()
        keys = [digest(words) for words in sentences]
        name = digest([self.version(), self.layers, source_checksum(__name__), library_versions(__name__)])
        (folder := user_cache() / "vectors").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / f"{name}.sqlite", timeout=600)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, bytes BLOB)")
            stored = {key for (key,) in database.execute("SELECT key FROM vectors")}
            missing = {key: words for key, words in zip(keys, sentences, strict=True) if key not in stored}
            for done in self._encode(missing) if missing else ():
                with database:
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", done)
            vectors = np.empty((text.n_tokens, len(self.layers) * config_of(self.model).hidden_size), np.float16)
            for key, (start, end) in zip(keys, pairwise(text.offsets.tolist()), strict=True):
                (blob,) = database.execute("SELECT bytes FROM vectors WHERE key = ?", [key]).fetchone()
                vectors[start:end] = np.frombuffer(blob, "<f2").reshape(end - start, -1)
        return vectors

    def _encode(self, sentences: dict[str, list[str]]) -> Iterator[list[tuple[str, bytes]]]:
        with clock.paused():
            tokenizer, network = load(self.model, max(self.layers))
        keys, reported = sorted(sentences, key=lambda key: len(sentences[key])), time.monotonic()
        log.info("Encoding %s sentences with %s on %s", f"{len(keys):,}", self.model, network.device)
        for start in range(0, len(keys), 256):
            group = keys[start : start + 256]
            vectors = self._encode_group([sentences[key] for key in group], tokenizer, network)
            yield [(key, rows.astype("<f2").tobytes()) for key, rows in zip(group, vectors, strict=True)]
            if time.monotonic() > reported + 30:
                reported = time.monotonic()
                log.info("  %s sentences", f"{start + len(group):,}")

    def _encode_group(self, sentences: list[list[str]], tokenizer: Any, network: Any) -> list[Floats]:
        import torch

        room = min(LONGEST_WINDOW, tokenizer.model_max_length) - 2
        windows = []
        for number, words in enumerate(sentences):
            # A leading space makes each word start a word, whatever the kind of tokenizer.
            split = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
            pieces = [ids[: min(MOST_PIECES_OF_WORD, room // 4)] or [tokenizer.unk_token_id] for ids in split]
            windows += [(number, pieces, *window) for window in cut_into_windows([len(ids) for ids in pieces], room)]
        opening, closing = tokenizer("")["input_ids"][:1], tokenizer("")["input_ids"][-1:]
        inputs = [opening + [i for ids in pieces[a:b] for i in ids] + closing for _, pieces, a, b, _, _ in windows]
        results = [
            np.empty((len(words), len(self.layers) * network.config.hidden_size), np.float32) for words in sentences
        ]
        order = np.argsort([len(ids) for ids in inputs], kind="stable")
        for batch in np.array_split(order, min(len(order), 1 + sum(map(len, inputs)) // PIECES_AT_ONCE)):
            padded = tokenizer.pad({"input_ids": [inputs[w] for w in batch]}, return_tensors="pt").to(network.device)
            with torch.inference_mode():
                states = network(**padded, output_hidden_states=True).hidden_states
                joined = torch.cat([states[layer] for layer in self.layers], dim=2).float().cpu().numpy()
            for w, rows in zip(batch, joined, strict=True):
                number, pieces, a, b, first, last = windows[w]
                sizes = np.array([len(ids) for ids in pieces[a:b]])
                means = np.add.reduceat(rows[1 : 1 + sizes.sum()], np.cumsum(sizes) - sizes) / sizes[:, None]
                results[number][first:last] = means[first - a : last - a]
        return results


def cut_into_windows(sizes: Sequence[int], room: int) -> Iterator[tuple[int, int, int, int]]:
    """Windows over words of these sizes: each reads the words from a to b, and answers for first to last.

    Every word is answered for once, with about a quarter of the window as context on each side.
    """
    ends, first = np.concatenate([[0], np.cumsum(sizes)]), 0
    while first < len(sizes):
        a = int(np.searchsorted(ends, ends[first] - room // 4))
        b = int(np.searchsorted(ends, ends[a] + room, "right")) - 1
        last = b if b == len(sizes) else max(first + 1, int(np.searchsorted(ends, ends[b] - room // 4)))
        yield a, b, first, last
        first = last
