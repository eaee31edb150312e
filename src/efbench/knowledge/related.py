"""Taggers that learn from a related corpus: one from it alone, and others from both corpora."""

from __future__ import annotations

from dataclasses import InitVar, dataclass

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.features.hints import Evidence
from efbench.knowledge.codes import describe_prediction
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import TAGGER_N_BEST, GuidedModel, Tagger
from efbench.taggers.linear.features import HISTORY, STATIC
from efbench.taggers.linear.perceptron import RichPerceptron, RichPerceptronModel

EPOCHS = 4
MOST_GUIDE_TOKENS = 2_000_000
MOST_JOINT_TOKENS = 200_000
SAME_TAGSET_FROM = 0.8
GOLD_TOKENS_WANTED = 60_000  # A smaller gold corpus is repeated, up to `MOST_REPEATS` times.
MOST_REPEATS = 3
# `own` says which corpus a token is from, so these templates learn where the two differ (Daumé 2007).
PER_CORPUS = (
    *("own", "own lower", "own shape", "own class", "own prefix2", "own prefix3", "own suffix2", "own suffix3 shape"),
    *("own tag-1", "own lower-1", "own lower+1"),
)


def thinned(corpus: Corpus, n_tokens: int) -> Corpus:
    """Sentences from all over it, with about so many tokens at most."""
    n_sentences = corpus.text.n_sentences
    n_kept = -(-n_sentences * n_tokens // corpus.text.n_tokens)
    return corpus if n_kept >= n_sentences else corpus.select(np.arange(n_kept) * n_sentences // n_kept)


def interleaved(gold: Corpus, repeats: int, other: Corpus) -> tuple[Corpus, Bools]:
    """The gold so many times over, among the other sentences; and which tokens are gold. Other tags become blanks.

    End to end, the gold would fill just one of the stretches out of which ambiguity classes are counted.
    """
    tagset = gold.gold.names
    pieces = [*[gold] * repeats, Corpus(other.text, Labels(other.gold.ids_in(tagset), tagset))]
    both = Corpus(Text.join([piece.text for piece in pieces]), Labels.join([piece.gold for piece in pieces]))
    places = np.concatenate([np.linspace(0, 1, piece.text.n_sentences) for piece in pieces])
    order = np.argsort(places, kind="stable")
    return both.select(order), np.repeat(order < repeats * gold.text.n_sentences, both.text.lengths[order])


@dataclass(frozen=True, eq=False)
class Guide:
    """A tagger of the related corpus alone. Its tags, of whatever tagset, are evidence for the members."""

    tagger: RichPerceptronModel

    @classmethod
    def learn(cls, related: Corpus, seed: int) -> Guide:
        tagger = RichPerceptron(epochs=EPOCHS)
        return cls(tagger.fit_with(thinned(related, MOST_GUIDE_TOKENS), (*STATIC, *HISTORY), {}, seed))

    def describe(self, text: Text) -> Evidence:
        """A row per token."""
        return describe_prediction(self.tagger.predict(text, TAGGER_N_BEST), "guide")


@dataclass(frozen=True, eq=False)
class JointModel(GuidedModel):
    tagger: RichPerceptronModel

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        plain = Text(text.words, text.offsets)
        return self.tagger.predict_with(plain, {"own": np.ones(text.n_tokens, np.int64)}, n_best, allowed)


@dataclass(frozen=True)
class Joint(Tagger):
    """A perceptron of the gold and a related corpus together. It does not learn the tags that the gold lacks."""

    related: InitVar[Corpus]
    backwards: bool = False
    handles_blanks = True

    def __post_init__(self, related: Corpus) -> None:
        object.__setattr__(self, "_related", related)

    @property
    def _corpus(self) -> Corpus:
        return vars(self)["_related"]

    def outside_state(self) -> str:
        return self._corpus.checksum

    def _fit(self, corpus: Corpus, seed: int) -> JointModel:
        repeats = int(np.clip(GOLD_TOKENS_WANTED // corpus.text.n_tokens, 1, MOST_REPEATS))
        both, own = interleaved(corpus, repeats, self._corpus)
        tagger = RichPerceptron(self.backwards, EPOCHS)
        return JointModel(tagger.fit_with(both, (*STATIC, *HISTORY, *PER_CORPUS), {"own": own.astype(np.int64)}, seed))


def joint_taggers(corpus: Corpus, related: Corpus) -> dict[str, Tagger]:
    """Further members, if the two corpora have much the same tagset."""
    if not same_tagset(corpus.gold, related.gold):
        return {}
    related = thinned(related, MOST_JOINT_TOKENS)
    return {"joint_left_to_right": Joint(related), "joint_right_to_left": Joint(related, backwards=True)}


def same_tagset(tags: Labels, others: Labels) -> bool:
    return min(share_in(tags, others), share_in(others, tags)) >= SAME_TAGSET_FROM


def share_in(tags: Labels, others: Labels) -> float:
    """The share of these tokens' tags that the others have too."""
    return float(np.mean(tags.ids_in(others.names)[tags.present()] != NO_ANSWER))
