"""A greedy averaged perceptron with NLTK's features."""

from dataclasses import dataclass
from functools import partial

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.word_features import token_feature, word_feature
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

TEMPLATES = (
    *("", "cased_suffix3", "initial", "form"),
    *("tag-1", "tag-2", "tag-1 tag-2", "tag-1 form"),
    *("form-1", "form_suffix3-1", "form+1", "form_suffix3+1", "form-2", "form+2"),
)
FEATURES = ("cased_suffix3", "initial", "form", "form_suffix3")


def _tokens(text: Text) -> Tokens:
    by_word = {name: word_feature(text.words, name) for name in FEATURES}
    return tokens_of(text, TEMPLATES, partial(token_feature, text), by_word=by_word)


@dataclass(frozen=True, eq=False)
class PerceptronModel(GuidedModel):
    """A trained `Perceptron`."""

    tagset: tuple[str, ...]
    dictionary: TagDictionary
    weights: Weights

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        candidates = self.dictionary.candidates(text, allowed, self.tagset)
        ranking = empty_ranking(text.n_tokens, n_best)
        tags = greedy.decode(_tokens(text), candidates, self.weights, 1.0, ranking)
        return ranked(Labels(tags, self.tagset), ranking)


@dataclass(frozen=True)
class Perceptron(Tagger):
    """Honnibal 2013, as in NLTK's `PerceptronTagger` (Steding 2017, 5.2.4).

    A word seen `settled_count` times, `settled_share` of them with one tag, always gets that tag. Other
    words are scored from left to right; a tie goes to the tag that sorts last. The first epoch keeps the
    corpus's order and later ones are shuffled. Scores are a softmax, and not calibrated.
    """

    epochs: int = 5
    settled_count: int = 20
    settled_share: float = 0.97

    def __post_init__(self) -> None:
        require(self.epochs > 0, "epochs must be at least 1.")

    def _fit(self, corpus: Corpus, seed: int) -> PerceptronModel:
        text = corpus.text
        tagset = tuple(sorted(corpus.gold.names, reverse=True))
        gold = Labels(corpus.gold.ids_in(tagset), tagset)
        dictionary = TagDictionary.settled(Corpus(text, gold), self.settled_count, self.settled_share)
        order = greedy.epoch_order(text.n_sentences, self.epochs, seed, shuffle_first=False)
        training = greedy.Training(greedy.PERCEPTRON)
        weights = greedy.train(_tokens(text), dictionary.candidates(text), gold.ids, len(tagset), order, training)
        return PerceptronModel(tagset, dictionary, weights)
