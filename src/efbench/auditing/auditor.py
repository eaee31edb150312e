"""Finding likely annotation errors in a corpus's layers: the thesis's "error detection"."""

import logging
from dataclasses import dataclass, field

import numpy as np

from efbench.arrays import Ints
from efbench.auditing.doubts import Doubt, find_doubts
from efbench.auditing.opinions import Opinions, detect_errors
from efbench.auditing.review import Review, ranked
from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.layer_names import is_tag_layer
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.split import require_groups
from efbench.errors import require
from efbench.model.presets import Preset
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.runtime.progress import stage
from efbench.training.ensemble import cross_validate_preset
from efbench.training.options import TrainingOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Auditor:
    """The settings of an audit. The preset, which sees only the words, is an auxiliary error detector for tags."""

    preset: Preset
    options: TrainingOptions = field(default_factory=TrainingOptions)

    def __post_init__(self) -> None:
        require(
            not any(tagger.own_share() for tagger in self.preset.taggers.values()),
            "An audit cannot set sentences aside for a foreign tagger.",
        )

    def review(self, block: Block) -> Review:
        """The doubtful values in the block's chosen layers, the most suspect first."""
        layers = block.columns.tags
        doubts = []
        for layer in layers:
            corpus = block.corpus(layer)
            if len(layers) > 1 and len(_annotated(corpus)) < self.options.folds < block.text.n_sentences:
                log.warning("Leaving out %s, which too few sentences have", layer)
                continue
            with stage(f"Auditing {layer}"):
                doubts += self.doubts_in(corpus, layer)
        return Review(block, layers, ranked(doubts))

    def doubts_in(self, corpus: Corpus, column: str) -> list[Doubt]:
        """The doubts about the corpus's gold layer, which is named `column`. Sentences without a value are left out."""
        annotated = _annotated(corpus)
        require(len(annotated), "The corpus has no tags to audit.")
        grouped = self._grouped(cut_long_sentences(corpus.select(annotated)))
        opinions = self.opinions_on(grouped, column)
        words = corpus.text.tokens_of(annotated).tolist()
        return [doubt._replace(word=words[doubt.word]) for doubt in find_doubts(grouped, column, opinions)]

    def opinions_on(self, corpus: Corpus, column: str) -> Opinions:
        """What the error detectors and the preset predict for each word, from outside its fold."""
        opinions = detect_errors(corpus, column, self.options.folds, self.options.seed, self.options.pool)
        if is_tag_layer(column):
            opinions.auxiliary.append(self._tagged_out_of_fold(corpus))
        return opinions

    def _grouped(self, corpus: Corpus) -> Corpus:
        """A model that has learned a document, or a copy of a sentence, repeats its errors."""
        if self.options.by_document:
            corpus = corpus.grouped_by_document()
            require_groups(corpus.text, self.options.folds)
        return corpus.grouped_honestly(self.options.folds) if corpus.text.groups is None else corpus

    def _tagged_out_of_fold(self, corpus: Corpus) -> Prediction:
        _, table = cross_validate_preset(corpus, self.preset, self.options)
        systems = (table.inputs.columns[name] for name in self.preset.combiners or self.preset.taggers)
        return max(systems, key=lambda prediction: is_right(prediction, corpus.gold).sum())


def _annotated(corpus: Corpus) -> Ints:
    return np.unique(corpus.text.sentence_of_token()[corpus.gold.present()])
