"""Finding likely annotation errors: the thesis's "error detection"."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from efbench.arrays import Ints
from efbench.auditing.changes import settled_cells
from efbench.auditing.clues import HEAD, RELATION
from efbench.auditing.decisions import Decision, read_decisions
from efbench.auditing.doubts import Doubt, find_doubts
from efbench.auditing.panel import FOLLOWING_THE_TAGS, Opinions, hear_panel
from efbench.auditing.review import Review, Suspect, ranked
from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import as_corpus, read_annotated
from efbench.corpus.labels import Labels
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.split import require_groups
from efbench.corpus.surface import Surface
from efbench.errors import require
from efbench.formats.collection import Paths
from efbench.formats.conllu import LAYERS
from efbench.formats.headings import UNNAMED
from efbench.formats.options import ReadOptions
from efbench.model.presets import Preset, preset_of
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.training.pool import Pool
from efbench.workflows.train import cross_validated

log = logging.getLogger(__name__)


def audit(
    corpus: Any,
    preset: str | Preset = "fast",
    *,
    column: str | None = None,
    decisions: str | Path | Paths = (),
    folds: int = 5,
    seed: int = 0,
    jobs: int = 1,
) -> list[Suspect]:
    """Every value to which models that have not seen its sentence prefer another, the most suspect first.

    `corpus` is a `Corpus`, sentences of (word, tag) pairs, or paths. Only paths bring all layers, files and lines.
    What a table of `decisions` has settled is left out.
    """
    auditor = Auditor(preset_of(preset), folds, seed, jobs)
    given: Any = [corpus] if isinstance(corpus, str | PathLike) else corpus
    if isinstance(given, Sequence) and given and all(isinstance(item, str | PathLike) for item in given):
        review = auditor.review_files(given, ReadOptions(column))
    else:
        review = auditor.review_corpus(as_corpus(given), column or UNNAMED)
    return without_settled(review, read_decisions(decisions)).suspects()


@dataclass(frozen=True)
class Auditor:
    """The preset, which sees only the words, is one more witness on each layer of tags."""

    preset: Preset
    folds: int = 5
    seed: int = 0
    jobs: int = 1
    by_document: bool = False

    def __post_init__(self) -> None:
        require(self.seed >= 0, f"The seed cannot be negative: {self.seed}.")
        require(self.folds > 1, "There must be at least 2 folds.")
        require(
            not any(tagger.own_share() for tagger in self.preset.taggers.values()),
            "An audit cannot set sentences aside for a foreign tagger.",
        )

    def review_files(self, paths: Paths, options: ReadOptions) -> Review:
        block = read_annotated(paths, options, several=True, others=(*LAYERS, HEAD, RELATION))
        doubts = []
        for column in block.columns.tags:
            corpus = block.corpus(column)
            if len(block.columns.tags) > 1 and len(_annotated(corpus)) < self.folds < block.text.n_sentences:
                log.warning("Leaving out %s, which too few sentences have", column)
                continue
            log.info("Auditing %s", column)
            doubts += self.doubts_in(corpus, column)
        return Review(block, block.columns.tags, ranked(doubts))

    def review_corpus(self, corpus: Corpus, column: str) -> Review:
        text = corpus.text
        unknown = Labels.missing(text.n_sentences)
        lines = np.zeros(text.n_tokens, int)
        block = Block(text, {column: corpus.gold}, Surface.of_words(text.words), lines, unknown, unknown, unknown)
        return Review(block, (column,), ranked(self.doubts_in(corpus.normalised(), column)))

    def doubts_in(self, corpus: Corpus, column: str) -> list[Doubt]:
        """`column` names the corpus's gold layer. Sentences without any value in it are left out."""
        annotated = _annotated(corpus)
        require(len(annotated), "The corpus has no tags to audit.")
        judged = self._grouped(cut_long_sentences(corpus.select(annotated)))
        opinions = self.opinions_on(judged, column)
        words = corpus.text.tokens_of(annotated).tolist()
        return [doubt._replace(word=words[doubt.word]) for doubt in find_doubts(judged, column, opinions)]

    def opinions_on(self, corpus: Corpus, column: str) -> Opinions:
        opinions = hear_panel(corpus, column, self.folds, self.seed, Pool(self.jobs))
        if column not in FOLLOWING_THE_TAGS:
            opinions.witnesses.append(self._tagged_out_of_fold(corpus))
        return opinions

    def _grouped(self, corpus: Corpus) -> Corpus:
        """A model that has learned a document, or a copy of a sentence, repeats its errors."""
        if self.by_document:
            corpus = corpus.grouped_by_document()
            require_groups(corpus.text, self.folds)
        return corpus.grouped_honestly(self.folds) if corpus.text.groups is None else corpus

    def _tagged_out_of_fold(self, corpus: Corpus) -> Prediction:
        _, table = cross_validated(corpus, self.preset, self.folds, self.seed, self.jobs, keep_models=False)
        systems = (table.inputs.columns[name] for name in self.preset.combiners or self.preset.taggers)
        return max(systems, key=lambda prediction: is_right(prediction, corpus.gold).sum())


def _annotated(corpus: Corpus) -> Ints:
    return np.unique(corpus.text.sentence_of_token()[corpus.gold.present()])


def without_settled(review: Review, decisions: list[Decision]) -> Review:
    if not decisions:
        return review
    settled = settled_cells(review.block, decisions)
    doubts = [doubt for doubt in review.doubts if (doubt.word, doubt.column) not in settled]
    log.info("Leaving out %d suspects that were decided before", len(review.doubts) - len(doubts))
    return replace(review, doubts=doubts)
