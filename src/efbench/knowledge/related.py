"""A related corpus: its tagger, how like the gold its tags are, and mixing the two."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.features.external import Evidence
from efbench.knowledge.codes import describe_prediction
from efbench.taggers.contract import TAGGER_N_BEST
from efbench.taggers.linear.features import HISTORY, STATIC
from efbench.taggers.linear.perceptron import RichPerceptron, RichPerceptronModel

EPOCHS = 4
MOST_GUIDE_TOKENS = 2_000_000
SAME_TAGSET_FROM = 0.8


def thinned(corpus: Corpus, n_tokens: int) -> Corpus:
    """Sentences from all over the corpus, with about so many tokens at most."""
    n_sentences = corpus.text.n_sentences
    n_kept = -(-n_sentences * n_tokens // corpus.text.n_tokens)
    return corpus if n_kept >= n_sentences else corpus.select(np.arange(n_kept) * n_sentences // n_kept)


def interleaved(gold: Corpus, repeats: int, other: Corpus) -> tuple[Corpus, Ints]:
    """The gold so many times over, among the other sentences; and each token's place in the gold, or `NO_ANSWER`.

    End to end, the gold would fill just one of the stretches out of which ambiguity classes are counted.
    """
    pieces = [*[gold] * repeats, other]
    both = Corpus(Text.join([piece.text for piece in pieces]), Labels.join([piece.gold for piece in pieces]))
    places = np.concatenate([np.linspace(0, 1, piece.text.n_sentences) for piece in pieces])
    order = np.argsort(places, kind="stable")
    in_gold = np.append(np.tile(np.arange(gold.text.n_tokens), repeats), np.full(other.text.n_tokens, NO_ANSWER))
    return both.select(order), in_gold[both.text.tokens_of(order)]


@dataclass(frozen=True, eq=False)
class Guide:
    """A tagger of the related corpus alone. Its tags, of whatever tagset, are evidence for the members."""

    tagger: RichPerceptronModel

    @classmethod
    def learn(cls, related: Corpus, seed: int) -> Guide:
        """Train a perceptron on the related corpus."""
        tagger = RichPerceptron(epochs=EPOCHS)
        return cls(tagger.fit_with(thinned(related, MOST_GUIDE_TOKENS), (*STATIC, *HISTORY), {}, seed))

    def describe(self, text: Text) -> Evidence:
        """Its tags as features, in a row per token."""
        return describe_prediction(self.tagger.predict(text, TAGGER_N_BEST), "guide")


def same_tagset(tags: Labels, others: Labels) -> bool:
    """Whether most tokens of each have a tag that the other has too."""
    return min(share_in(tags, others), share_in(others, tags)) >= SAME_TAGSET_FROM


def share_in(tags: Labels, others: Labels) -> float:
    """The share of these tokens' tags that the others have too."""
    return float(np.mean(tags.ids_in(others.names)[tags.present()] != NO_ANSWER))
