"""Word clusters from raw text: context vectors, a similarity graph and Chinese Whispers (Biemann 2006)."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from efbench.arrays import Floats, Ints
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.rough_text import read_raw_text
from efbench.features.sparse import count_pairs
from efbench.features.word_classes import read_word_classes, word_class_lines
from efbench.formats.sources import sources
from efbench.runtime.atomic import write_atomically
from efbench.runtime.compiled import kernel
from efbench.runtime.digest import digest
from efbench.runtime.fingerprint import own_source_checksum
from efbench.runtime.locations import user_cache

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Clustering:
    """Describes the `targets` commonest words by the `context_words` commonest ones up to two places away.

    Each word is linked to its `neighbours` most similar ones whose cosine reaches `min_similarity`, with
    weight 1 / (1 - cosine). Departures from Biemann: counts are square-rooted, and rarer words join the
    same graph instead of a second one. A word without links gets no cluster.
    """

    targets: int = 30_000
    min_count: int = 4
    context_words: int = 200
    neighbours: int = 15
    min_similarity: float = 0.5
    iterations: int = 20

    def induce(self, text: Text, seed: int = 0) -> dict[str, str]:
        counts = np.bincount(text.words.ids)
        by_frequency = np.argsort(-counts, kind="stable")
        targets = by_frequency[counts[by_frequency] >= self.min_count][: self.targets]
        require(len(targets) > 1, f"The text is too short to cluster: few words occur {self.min_count} times.")
        graph = self._graph(self._vectors(text, by_frequency[: self.context_words], targets))
        random = np.random.default_rng(seed)
        order = np.concatenate([random.permutation(len(targets)) for _ in range(self.iterations)])
        clusters = chinese_whispers(graph.indptr.astype(np.int64), graph.indices.astype(np.int64), graph.data, order)
        linked = np.flatnonzero(np.diff(graph.indptr))
        return {text.words.names[targets[node]]: f"c{clusters[node]}" for node in linked}

    def _vectors(self, text: Text, context_words: Ints, targets: Ints) -> Floats:
        words = text.words.ids
        n_words = len(text.words.names)
        n_contexts = len(context_words)
        context_of = np.full(n_words, -1)
        context_of[context_words] = np.arange(n_contexts)
        blocks = []
        for distance in (-2, -1, 1, 2):
            contexts = text.neighbours(context_of[words], distance, outside=n_contexts)
            blocks.append(count_pairs(words[contexts >= 0], contexts[contexts >= 0], (n_words, n_contexts + 1)))
        vectors = np.sqrt(hstack(blocks, format="csr")[targets].toarray().astype(np.float32))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)

    def _graph(self, vectors: Floats) -> csr_array:
        n = len(vectors)
        k = min(self.neighbours, len(vectors) - 1)
        nearest = np.empty((n, k), np.int64)
        cosines = np.empty((n, k))
        for start in range(0, n, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            with threadpool_limits(1):
                similarity = vectors[rows] @ vectors.T
            np.fill_diagonal(similarity[:, start:], -1)
            nearest[rows] = np.argpartition(similarity, -k, axis=1)[:, -k:]
            cosines[rows] = np.take_along_axis(similarity, nearest[rows], 1)
        linked = cosines >= self.min_similarity
        weights = 1 / (1 - cosines[linked].clip(max=0.999))
        graph = csr_array((weights, (np.nonzero(linked)[0], nearest[linked])), (n, n))
        return graph.maximum(graph.T).tocsr()


@kernel
def chinese_whispers(starts: Ints, neighbours: Ints, weights: Floats, order: Ints) -> Ints:
    """Each node in turn takes the class that weighs most among its neighbours; the first of equals."""
    classes = np.arange(len(starts) - 1)
    weight_of = np.zeros(len(starts) - 1)
    for node in order:
        for edge in range(starts[node], starts[node + 1]):
            weight_of[classes[neighbours[edge]]] += weights[edge]
        heaviest = 0.0
        for edge in range(starts[node], starts[node + 1]):
            rival = classes[neighbours[edge]]
            if weight_of[rival] > heaviest:
                heaviest = weight_of[rival]
                classes[node] = rival
            weight_of[rival] = 0.0
    return classes


def cached_clusters(paths: Sequence[Path], encoding: str = "utf-8") -> dict[str, str]:
    """The clusters of these texts with the default settings, induced once and then read from the cache."""
    clustering = Clustering()
    contents = [source.checksum() for source in chain.from_iterable(map(sources, paths))]
    key = digest([contents, encoding, asdict(clustering), own_source_checksum(__name__)])
    file = user_cache() / "clusters" / f"{key}.tsv"
    if not file.exists():
        log.debug("Inducing word clusters from %s", ", ".join(path.name for path in paths))
        write_atomically(file, word_class_lines(clustering.induce(read_raw_text(paths, encoding, lower_case=True))))
    return read_word_classes(file)
