"""A lexicon, raw text and a related corpus as settings of an experiment."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from efbench.corpus.copies import Copies
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Dataset
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.formats.collection import corpus_sources
from efbench.knowledge.learning import Sources, lexicon_of
from efbench.lexicon.lexicon import Lexicon
from efbench.runtime.digest import digest
from efbench.segmentation.untrained import UntrainedSegmenter
from efbench.training.sources import SourceFiles


@dataclass(frozen=True)
class MoreKnowledge:
    """An experiment's lexicon, raw text and related corpus.

    Each source is a path or a dataset. A dataset gives its corpus, less the sentences that are trained or tested on.

    As a lexicon, it gives each of its pairs of word and tag once. To try a worse lexicon, a share of the lines
    can be `dropped`, and a share of the others be given a `wrong` tag.
    """

    lexicon: Dataset | str | None = None
    raw: Dataset | str | None = None
    also: Dataset | str | None = None
    dropped: float = 0.0
    wrong: float = 0.0

    def __post_init__(self) -> None:
        require(0 <= self.dropped < 1 and 0 <= self.wrong < 1, "dropped and wrong are shares below 1.")
        for source in (self.lexicon, self.raw, self.also):
            require(isinstance(source, Dataset | str | None), f"A source is a path or a dataset, not {source!r}.")

    def __bool__(self) -> bool:
        return bool(self.lexicon or self.raw or self.also)

    def outside_state(self) -> str:
        """A checksum of the sources' data."""
        return digest([_checksum(source) for source in (self.lexicon, self.raw, self.also)]) if self else ""

    def sources(self, train: Corpus, tests: Sequence[Text], seed: int) -> Sources:
        """The sources, read for this training part and these tests."""
        return Sources(self._lexicon([train.text, *tests], seed), self._raw(train), self.related(train), tests=tests)

    def related(self, train: Corpus) -> Corpus | None:
        """The related corpus, if there is one."""
        if isinstance(self.also, Dataset):
            return self.also.load().corpus
        related = SourceFiles(also=[self.also]).related({TAG: train.gold}, train.text) if self.also else None
        return related.corpus() if related else None

    def _raw(self, train: Corpus) -> Callable[[], Iterable[Text]] | None:
        if isinstance(self.raw, Dataset):
            text = self.raw.load().corpus.text
            return lambda: [text]
        segmenter = UntrainedSegmenter(set(train.text.words.names))
        return SourceFiles(raw=[self.raw]).raw_text(segmenter) if self.raw else None

    def _lexicon(self, own_texts: Sequence[Text], seed: int) -> Lexicon | None:
        if not isinstance(self.lexicon, Dataset):
            return self._damaged(Lexicon.read(self.lexicon), seed) if self.lexicon else None
        corpus = self.lexicon.load().corpus
        rest = corpus.select(Copies(own_texts).others(corpus.text))
        require(rest.gold.names, "knowledge.lexicon has no sentences but those that are trained and tested on.")
        counted = lexicon_of(rest)
        return self._damaged(Lexicon.of(counted.words, counted.tags, counted.lemmas), seed)

    def _damaged(self, lexicon: Lexicon, seed: int) -> Lexicon:
        if not (self.dropped or self.wrong):
            return lexicon
        random = np.random.default_rng(seed)
        kept = np.flatnonzero(random.random(len(lexicon.tags)) >= self.dropped)
        tags = lexicon.tags.take(kept)
        n_tags = len(tags.names)
        require(n_tags > 1, "The lexicon is too small to be damaged.")
        other_tags = (tags.ids + random.integers(1, n_tags, len(kept))) % n_tags
        wrong = (random.random(len(kept)) < self.wrong) & tags.present()
        damaged = Labels(np.where(wrong, other_tags, tags.ids), tags.names)
        return Lexicon.of(lexicon.words.take(kept), damaged, lexicon.lemmas.take(kept))


def _checksum(source: Dataset | str | None) -> str | list[str]:
    if isinstance(source, Dataset):
        return source.load().corpus.checksum
    return [file.checksum() for file in corpus_sources([source])] if source else ""
