"""A greedy perceptron with rich features, in either direction."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.features.hashing import hash_rows
from efbench.features.memo import REMEMBERED_WORDS, Memo
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.scoring import Candidates, all_tags, shortlisted
from efbench.taggers.kernels.templates import Tokens, from_right_to_left, words_alone
from efbench.taggers.kernels.weights import Weights
from efbench.taggers.linear.features import (
    AGREEMENT,
    AGREEMENT_WITH_TAG,
    BOTH_ENDS,
    GUESSED,
    HISTORY,
    SETTLED,
    SETTLED_IF_LEAN,
    STATIC,
    lean_templates,
    rich_tokens,
    training_tokens,
    with_external_templates,
)
from efbench.taggers.shortlists import ShortlistingTagger

MARGIN_PER_TEMPERATURE = 3.5


def _backwards(candidates: Candidates) -> Candidates:
    return candidates._replace(rows=candidates.rows[::-1].copy())


@dataclass(frozen=True, eq=False)
class RichPerceptronModel(GuidedModel):
    """A trained `RichPerceptron`."""

    tagset: tuple[str, ...]
    templates: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights
    backwards: bool
    temperature: float
    shortlist: int = 0
    suits_threads = True

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        return self.predict_with(text, {}, n_best, allowed)

    def predict_with(
        self, text: Text, more_features: dict[str, Ints], n_best: int, allowed: Allowed | None = None
    ) -> Prediction:
        given = None if allowed is None else allowed.given.ids_in(self.tagset)
        tokens = rich_tokens(text, self.ambiguity, self.templates, more_features, given, self.tagset)
        candidates = self.dictionary.candidates(text, allowed, self.tagset)
        if self.shortlist:
            free = (
                tokens
                if given is None
                else rich_tokens(text, self.ambiguity, self.templates, more_features, None, self.tagset)
            )
            candidates = shortlisted(candidates, len(self.tagset), free.words, partial(self._shortlists, free))
        if self.backwards:
            tokens = from_right_to_left(tokens)
            candidates = _backwards(candidates)
        ranking = empty_ranking(text.n_tokens, n_best)
        tags = greedy.decode(tokens, candidates, self.weights, self.temperature, ranking)
        prediction = ranked(Labels(tags, self.tagset), ranking)
        return prediction.take(np.arange(text.n_tokens)[::-1]) if self.backwards else prediction

    def _shortlists(self, tokens: Tokens, words: Ints) -> Ints:
        """For each of these distinct words: the tags that its own features favour, and those that most words have.

        The latter owe their scores to the context, so that the word alone would rank them too low.
        """
        common = self._tags_by_words[: self.shortlist // 2]

        def best_tags(new: Ints) -> Ints:
            ranking = empty_ranking(len(new), self.shortlist - len(common))
            alone = words_alone(tokens, words[new])
            greedy.decode(alone, all_tags(len(new), len(self.tagset)), self.weights, self.temperature, ranking)
            is_listed = (ranking.tags[:, :, None] == common).any(axis=1)
            return np.hstack([ranking.tags, np.where(is_listed, NO_ANSWER, common)])

        return self._memo.values(hash_rows(*tokens.word_features[words].T), best_tags)

    @cached_property
    def _tags_by_words(self) -> Ints:
        return np.argsort(-np.bincount(self.ambiguity.counts.indices), kind="stable")

    @cached_property
    def _memo(self) -> Memo:
        return Memo(REMEMBERED_WORDS, np.int16, (self.shortlist,))


@dataclass(frozen=True)
class RichPerceptron(ShortlistingTagger):
    """An averaged perceptron (Collins 2002) that also updates where it is right by less than `margin`.

    It sees affixes, shapes, neighbours, the style of the sentence, and ambiguity classes counted out of fold.
    `backwards` tags from right to left; `lean` uses fewer features of context, for speed.
    `guessing` adds what an `UnknownWordModel` makes of each word, and `agreement` the affixes of neighbours together.
    Ties go to the tag first seen in training.
    """

    backwards: bool = False
    epochs: int = 6
    margin: float = 40.0
    lean: bool = False
    guessing: bool = False
    agreement: bool = False
    handles_blanks = True
    reads_external_features = True

    def __post_init__(self) -> None:
        require(min(self.epochs, self.margin) > 0, "epochs and margin must be above 0.")

    def templates(self, n_tags: int) -> tuple[str, ...]:
        templates = lean_templates(n_tags) if self.lean else (*STATIC, *HISTORY)
        if self.agreement:
            static = [template for template in templates if "tag-" not in template]
            templates = (*BOTH_ENDS, *static, *AGREEMENT, *templates[len(static) :], *AGREEMENT_WITH_TAG)
        return (*GUESSED, *templates, "tag-1 likely_set") if self.guessing else templates

    def stays_lean(self, corpus: Corpus) -> bool:
        """Whether it can be lean beside external features. Without a shortlist, a poor source would then do harm."""
        return self.lean and self.shortlist_for(corpus) > 0

    def _fit(self, corpus: Corpus, seed: int) -> RichPerceptronModel:
        n_tags = len(corpus.gold.names)
        templates = with_external_templates(self.templates(n_tags), corpus.text, self.stays_lean(corpus))
        return self.fit_with(corpus, templates, {}, seed)

    def fit_with(
        self, corpus: Corpus, templates: tuple[str, ...], more_features: dict[str, Ints], seed: int
    ) -> RichPerceptronModel:
        tagset = corpus.gold.names
        ambiguity = Ambiguity.of(corpus, self.guessing)
        dictionary = self._dictionary(corpus)
        tokens = training_tokens(corpus, ambiguity, templates, more_features)
        candidates = dictionary.candidates(corpus.text)
        gold = corpus.gold.ids
        if self.backwards:
            tokens = from_right_to_left(tokens)
            candidates = _backwards(candidates)
            gold = gold[::-1].copy()
        order = greedy.epoch_order(corpus.text.n_sentences, self.epochs, seed)
        training = greedy.Training(greedy.PERCEPTRON, margin=float(self.margin))
        weights = greedy.train(tokens, candidates, gold, len(tagset), order, training)
        temperature = self.margin / MARGIN_PER_TEMPERATURE
        shortlist = self.shortlist_for(corpus)
        return RichPerceptronModel(
            tagset, templates, dictionary, ambiguity, weights, self.backwards, temperature, shortlist
        )

    def _dictionary(self, corpus: Corpus) -> TagDictionary:
        return TagDictionary.frequent(corpus, *(SETTLED_IF_LEAN if self.lean else SETTLED))
