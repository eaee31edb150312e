"""NLTK's taggers with the thesis's settings (Steding 2017, 5.2): slow, and the references for ours."""

import random
import tempfile
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import nltk.data
import pycrfsuite
from nltk.tag import BrillTaggerTrainer, CRFTagger, HiddenMarkovModelTagger, PerceptronTagger, UnigramTagger
from nltk.tag.brill import brill24
from nltk.tbl import Template

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel


@dataclass(frozen=True, eq=False)
class NltkModel(TaggerModel):
    """A trained tagger of NLTK's."""

    tagger: Any

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        tagged = chain.from_iterable(map(self.tagger.tag, text.sentences()))
        return Prediction(Labels.of(tag for _, tag in tagged))


class _NltkTagger(Tagger):
    savable = False


@dataclass(frozen=True)
class NltkBrill(_NltkTagger):
    """`BrillTaggerTrainer` with the `brill24` templates on a unigram tagger."""

    max_rules: int = 2000
    min_score: int = 2
    min_accuracy: float = 0.99

    def _fit(self, corpus: Corpus, seed: int) -> NltkModel:
        sentences = corpus.sentences()
        # Ties between rules go by template numbers, which NLTK counts up across the whole process.
        Template._cleartemplates()
        trainer = BrillTaggerTrainer(UnigramTagger(sentences), brill24(), deterministic=True)
        return NltkModel(trainer.train(sentences, self.max_rules, self.min_score, self.min_accuracy))


@dataclass(frozen=True)
class NltkHmm(_NltkTagger):
    """`HiddenMarkovModelTagger.train`, which smooths with Lidstone 0.1."""

    def _fit(self, corpus: Corpus, seed: int) -> NltkModel:
        return NltkModel(HiddenMarkovModelTagger.train(corpus.sentences()))


@dataclass(frozen=True)
class NltkPerceptron(_NltkTagger):
    """`PerceptronTagger`, trained from scratch."""

    epochs: int = 5

    def __post_init__(self) -> None:
        require(self.epochs > 0, "epochs must be at least 1.")

    def _fit(self, corpus: Corpus, seed: int) -> NltkModel:
        tagger = PerceptronTagger(load=False)
        callers_state = random.getstate()
        random.seed(seed)  # NLTK shuffles with the global generator.
        try:
            tagger.train(corpus.sentences(), nr_iter=self.epochs)
        finally:
            random.setstate(callers_state)
        return NltkModel(tagger)


@dataclass(frozen=True)
class NltkCrf(_NltkTagger):
    """`CRFTagger` with CRFsuite's defaults. Training time grows with the square of the number of tags."""

    def _fit(self, corpus: Corpus, seed: int) -> NltkModel:
        tagger = CRFTagger()
        with tempfile.TemporaryDirectory() as folder:
            # NLTK accepts only a model file on its data path that nobody else can write to.
            model_file = Path(folder, "model.crf")
            model_file.touch(0o600)
            nltk.data.path.append(folder)
            try:
                tagger.train(corpus.sentences(), str(model_file))
            finally:
                nltk.data.path.remove(folder)
        return NltkModel(tagger)

    def outside_state(self) -> str:
        return f"CRFsuite {pycrfsuite.CRFSUITE_VERSION}"
