"""A greedy perceptron with rich features, in either direction."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.scoring import Candidates
from efbench.taggers.kernels.templates import from_right_to_left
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
    suits_threads = True

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        return self.predict_with(text, {}, n_best, allowed)

    def predict_with(
        self, text: Text, more_features: dict[str, Ints], n_best: int, allowed: Allowed | None = None
    ) -> Prediction:
        given = None if allowed is None else allowed.given.ids_in(self.tagset)
        tokens = rich_tokens(text, self.ambiguity, self.templates, more_features, given, self.tagset)
        candidates = self.dictionary.candidates(text, allowed, self.tagset)
        if self.backwards:
            tokens = from_right_to_left(tokens)
            candidates = _backwards(candidates)
        ranking = empty_ranking(text.n_tokens, n_best)
        tags = greedy.decode(tokens, candidates, self.weights, self.temperature, ranking)
        prediction = ranked(Labels(tags, self.tagset), ranking)
        return prediction.take(np.arange(text.n_tokens)[::-1]) if self.backwards else prediction


@dataclass(frozen=True)
class RichPerceptron(Tagger):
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

    def _fit(self, corpus: Corpus, seed: int) -> RichPerceptronModel:
        templates = with_external_templates(self.templates(len(corpus.gold.names)), corpus.text)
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
        return RichPerceptronModel(tagset, templates, dictionary, ambiguity, weights, self.backwards, temperature)

    def _dictionary(self, corpus: Corpus) -> TagDictionary:
        return TagDictionary.frequent(corpus, *(SETTLED_IF_LEAN if self.lean else SETTLED))
