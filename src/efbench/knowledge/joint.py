"""Members that learn from the gold and a related corpus together. All but the HMM know which a token is from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import InitVar, dataclass
from typing import cast

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER
from efbench.corpus.text import Text
from efbench.features.external import Evidence, external_features_of
from efbench.knowledge.codes import CODE_WIDTH
from efbench.knowledge.related import interleaved, thinned
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.linear.features import EXTERNAL
from efbench.taggers.linear.perceptron import RichPerceptron, RichPerceptronModel
from efbench.taggers.neural.lstm import Lstm, LstmModel
from efbench.taggers.trigram import Trigram

MOST_RELATED_TOKENS = 200_000
GOLD_TOKENS_WANTED = 60_000  # A smaller gold corpus is repeated, up to `MOST_REPEATS` times.
MOST_REPEATS = 2
OWN_WIDTH = 8
# `own` says which corpus a token is from, so these templates learn where the two differ (Daumé 2007).
PER_CORPUS = (
    *("own", "own lower", "own shape", "own class", "own prefix2", "own prefix3", "own suffix2", "own suffix3 shape"),
    *("own tag-1", "own lower-1", "own lower+1", "guess guess_sure", "guess_set", "guess+1", "guess guess_sure class"),
)

Method = RichPerceptron | Lstm | Trigram


@dataclass(frozen=True, eq=False)
class JointModel(GuidedModel):
    """A trained multi-corpus member, which takes all new text for the gold's kind."""

    tagger: GuidedModel

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        """The tags of a text with external features."""
        plain = Text(text.words, text.offsets)
        evidence = _evidence(text, np.arange(text.n_tokens))
        if isinstance(self.tagger, LstmModel):
            return self.tagger.predict_with(plain, evidence.vectors, n_best, allowed)
        if isinstance(self.tagger, RichPerceptronModel):
            return self.tagger.predict_with(plain, evidence.features, n_best, allowed)
        return self.tagger.decode(plain, allowed, n_best)


@dataclass(frozen=True)
class Joint(Tagger):
    """A multi-corpus member. It needs a text with external features, and a related corpus in the gold's tagset.

    A `pooled` perceptron takes the two corpora for one, which is better where they follow the same guidelines.
    """

    related: InitVar[Corpus]
    method: Method
    pooled: bool = False
    handles_blanks = True

    def __post_init__(self, related: Corpus) -> None:
        object.__setattr__(self, "_related", related)

    def outside_state(self) -> str:
        """The related corpus's checksum."""
        return str(vars(self)["_related"].checksum)

    def _fit(self, corpus: Corpus, seed: int) -> JointModel:
        repeats = int(np.clip(GOLD_TOKENS_WANTED // corpus.text.n_tokens, 1, 1 if self.pooled else MOST_REPEATS))
        both, in_gold = interleaved(corpus, repeats, vars(self)["_related"])
        evidence = _evidence(corpus.text, in_gold)
        if isinstance(self.method, Lstm):
            return JointModel(LstmModel.train(both, evidence.vectors, self.method, seed))
        if isinstance(self.method, RichPerceptron):
            others = [
                template
                for name in ("lexicon_class", "raw_fine")
                if name in evidence.features
                for template in EXTERNAL[name]
            ]
            templates = (*self.method.templates(len(both.gold.names)), *(() if self.pooled else PER_CORPUS), *others)
            return JointModel(self.method.fit_with(both, templates, evidence.features, seed))
        return JointModel(cast(GuidedModel, self.method.fit(both, seed)))


def with_joint_members(taggers: Mapping[str, Tagger], related: Corpus, combined: bool) -> dict[str, Tagger]:
    """The taggers, each replaced by a multi-corpus member if it can be one.

    A perceptron also stays as it is, for the words on which the two corpora disagree. If there is no combiner,
    a pooled one joins those two, and cross-validation can choose among the three.
    """
    related = thinned(related, MOST_RELATED_TOKENS)
    members = {}
    for name, tagger in taggers.items():
        if isinstance(tagger, RichPerceptron) or not isinstance(tagger, Method):
            members[name] = tagger
        if isinstance(tagger, RichPerceptron) and not combined:
            members[f"pooled_{name}"] = Joint(related, tagger, pooled=True)
        if isinstance(tagger, Method):
            members[f"joint_{name}"] = Joint(related, tagger)
    return members


def _evidence(own_text: Text, tokens: Ints) -> Evidence:
    """For each of these tokens: that it is the text's own, and its word's external features. `NO_ANSWER` gets zeros."""
    external = external_features_of(own_text)
    assert external
    is_own = tokens != NO_ANSWER
    rows = external.rows[tokens]
    features = {name: values[rows] * is_own for name, values in external.of_words.features.items()}
    vectors = np.hstack([np.ones((len(rows), OWN_WIDTH), np.float16), external.of_words.vectors[rows, :CODE_WIDTH]])
    return Evidence({"own": is_own.astype(np.int64), **features}, vectors * is_own[:, None])
