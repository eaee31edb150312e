"""Training one method many times on parts of its data. Taggers and combiners share this."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, Self

import numpy as np

from efbench.arrays import Bools, Floats, Ints, distinct_rows
from efbench.corpus.labels import NO_ANSWER, Labels, merge_names
from efbench.corpus.split import folds
from efbench.corpus.text import Text
from efbench.predictions.blanks import with_text
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import elect, support


class Examples(Protocol):
    """A `Corpus` or a `GoldTable`."""

    @property
    def text(self) -> Text: ...
    @property
    def inputs(self) -> Any: ...
    @property
    def gold(self) -> Labels: ...
    @property
    def checksum(self) -> str: ...
    def select(self, sentences: Ints) -> Self: ...


class Model(Protocol):
    """A trained tagger or combiner."""

    def predict(self, inputs: Any, /, n_best: int = 0) -> Prediction: ...


class Learner(Protocol):
    """A `Tagger` or a `Combiner`."""

    def fit(self, examples: Any, /, seed: int = 0) -> Model: ...


def is_right(prediction: Prediction, gold: Labels) -> Bools:
    """False where there is no gold tag."""
    return (prediction.tags.ids_in(gold.names) == gold.ids) & gold.present()


def accuracy(prediction: Prediction, gold: Labels) -> float:
    """Among the tokens that have a gold tag."""
    return float(is_right(prediction, gold).sum() / max(gold.present().sum(), 1))


def originals_of(text: Text) -> Ints:
    """For each sentence, the first that has the same words and is in the same group."""
    equal = text.first_equal()
    if text.groups is None:
        return equal
    first, inverse = distinct_rows(np.column_stack([text.groups, equal]))
    return first[inverse]


def reassemble(text: Text, sentences: Sequence[Ints], pieces: Sequence[Prediction]) -> Prediction:
    """Put predictions on groups of sentences, which together make up the text, back into its order."""
    return Prediction.join(pieces).take(np.argsort(text.tokens_of(np.concatenate(sentences))))


def cross_validate(learner: Learner, examples: Examples, n_folds: int, seed: int, n_best: int = 0) -> Prediction:
    """Each sentence's tags from a model that has not seen it."""
    parts = folds(examples.text, n_folds, seed)
    pieces = []
    for rest, held_out in parts:
        model = learner.fit(examples.select(rest), seed)
        pieces.append(model.predict(examples.select(held_out).inputs, n_best))
    return reassemble(examples.text, [held_out for _, held_out in parts], pieces)


def _sample(examples: Any, drawn: Ints) -> Any:
    """Where each sentence is a group of its own, as in the papers' experiments, so is each draw."""
    sample = examples.select(drawn)
    groups = examples.text.groups
    if groups is None or len(np.unique(groups)) < len(groups):
        return sample
    return with_text(sample, replace(sample.text, groups=np.arange(len(drawn))))


def bag(learner: Learner, examples: Examples, rounds: int, seed: int) -> list[Model]:
    """Breiman 1996: models of bootstrap samples of the sentences."""
    random = np.random.default_rng(seed)
    n = examples.text.n_sentences
    return [learner.fit(_sample(examples, random.integers(n, size=n)), seed + k) for k in range(rounds)]


def boost(learner: Learner, examples: Examples, rounds: int, seed: int) -> tuple[list[Model], Floats]:
    """AdaBoost.M1 (Freund and Schapire 1996), drawing whole sentences by their tokens' weights.

    Returns the models and their votes' weights. It stops at a model with no error, which then decides alone,
    and before one whose weighted error reaches a half.
    """
    random = np.random.default_rng(seed)
    text = examples.text
    weights = np.full(text.n_tokens, 1 / text.n_tokens)
    models: list[Model] = []
    votes: list[float] = []
    for k in range(rounds):
        drawn = random.choice(text.n_sentences, text.n_sentences, p=np.add.reduceat(weights, text.offsets[:-1]))
        model = learner.fit(_sample(examples, drawn), seed + k)
        right = is_right(model.predict(examples.inputs), examples.gold)
        error = weights[~right].sum()
        if error == 0 or (error >= 0.5 and not models):
            return [model], np.ones(1)
        if error >= 0.5:
            break
        models.append(model)
        votes.append(np.log((1 - error) / error))
        weights[right] *= error / (1 - error)
        weights /= weights.sum()
    return models, np.array(votes)


def vote(models: Sequence[Model], weights: Floats, inputs: Any, n_best: int, n_members: int = 0) -> Prediction:
    """The models' weighted vote. Their own tags go in `n_members` columns, blank past the last model."""
    predictions = [model.predict(inputs) for model in models]
    tagset = merge_names(*(prediction.tags.names for prediction in predictions))
    votes = np.column_stack([prediction.tags.ids_in(tagset) for prediction in predictions])
    elected = elect(votes, support(votes, weights / weights.sum()), tagset, n_best)
    if not n_members:
        return elected
    members = np.pad(votes, [(0, 0), (0, n_members - len(models))], constant_values=NO_ANSWER)
    return Prediction(elected.tags, **elected.arrays(), member_tags=members)
