"""A greedy perceptron with rich features, in either direction."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.weights import Weights
from efbench.taggers.linear.features import HISTORY, LEAN, SETTLED, SETTLED_IF_LEAN, STATIC, rich_tokens


def _candidates(dictionary: TagDictionary, text: Text, backwards: bool) -> greedy.Candidates:
    candidates = dictionary.candidates(text)
    return candidates._replace(rows=candidates.rows[::-1].copy()) if backwards else candidates


@dataclass(frozen=True, eq=False)
class RichPerceptronModel(TaggerModel):
    tagset: tuple[str, ...]
    templates: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights
    backwards: bool
    temperature: float

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        return self.predict_with(text, {}, n_best)

    def predict_with(self, text: Text, more_traits: dict[str, Ints], n_best: int) -> Prediction:
        tokens = rich_tokens(text, self.ambiguity.traits(text.words) | more_traits, self.templates, self.backwards)
        candidates, ranking = _candidates(self.dictionary, text, self.backwards), empty_ranking(text.n_tokens, n_best)
        tags = greedy.decode(tokens, candidates, self.weights, self.temperature, *ranking)
        prediction = ranked(Labels(tags, self.tagset), *ranking)
        return prediction.take(np.arange(text.n_tokens)[::-1]) if self.backwards else prediction


@dataclass(frozen=True)
class RichPerceptron(Tagger):
    """An averaged perceptron (Collins 2002) that also updates where it is right by less than `margin`.

    It sees affixes, shapes, neighbours, the style of the sentence, and ambiguity classes counted out of fold.
    `backwards` tags from right to left; `lean` uses half the features, for speed.
    Ties go to the tag first seen in training.
    """

    backwards: bool = False
    epochs: int = 6
    margin: float = 40.0
    lean: bool = False

    def __post_init__(self) -> None:
        require(min(self.epochs, self.margin) > 0, "epochs and margin must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> RichPerceptronModel:
        return self.fit_with(corpus, LEAN if self.lean else (*STATIC, *HISTORY), {}, seed)

    def fit_with(
        self, corpus: Corpus, templates: tuple[str, ...], more_traits: dict[str, Ints], seed: int
    ) -> RichPerceptronModel:
        text, tagset, ambiguity = corpus.text, corpus.gold.names, Ambiguity.of(corpus)
        dictionary = TagDictionary.frequent(corpus, *(SETTLED_IF_LEAN if self.lean else SETTLED))
        weights = greedy.train(
            rich_tokens(text, ambiguity.out_of_fold(corpus) | more_traits, templates, self.backwards),
            _candidates(dictionary, text, self.backwards),
            corpus.gold.ids[::-1].copy() if self.backwards else corpus.gold.ids,
            len(tagset),
            greedy.epoch_order(text.n_sentences, self.epochs, seed),
            greedy.Training(greedy.PERCEPTRON, margin=float(self.margin)),
        )
        return RichPerceptronModel(tagset, templates, dictionary, ambiguity, weights, self.backwards, self.margin / 3.5)
