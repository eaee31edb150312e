"""A pruned CRF with rich features."""

from dataclasses import dataclass

from efbench.arrays import Floats
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy, lattice, pruned_crf
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.weights import Weights
from efbench.taggers.linear.features import LOOKING_BACK, SETTLED, STATIC, rich_tokens


@dataclass(frozen=True, eq=False)
class RichCrfModel(TaggerModel):
    tagset: tuple[str, ...]
    templates: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights
    transitions: Floats

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        tokens = rich_tokens(text, self.ambiguity.traits(text.words), self.templates, backwards=False)
        pruned = pruned_crf.prune(tokens, self.dictionary.candidates(text), self.weights, text.offsets, -1, -1)
        ranking = empty_ranking(text.n_tokens, n_best)
        if n_best:
            lattice.rank_candidates(pruned, self.transitions, *ranking)
        return ranked(Labels(lattice.viterbi(pruned, self.transitions), self.tagset), *ranking)


@dataclass(frozen=True)
class RichCrf(Tagger):
    """A pruned first-order CRF (Müller et al. 2013) with the rich perceptron's view of the words."""

    epochs: int = 6
    rate: float = 0.07

    def __post_init__(self) -> None:
        require(min(self.epochs, self.rate) > 0, "epochs and rate must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> RichCrfModel:
        text, tagset, templates = corpus.text, corpus.gold.names, (*STATIC, *LOOKING_BACK)
        ambiguity, dictionary = Ambiguity.of(corpus), TagDictionary.frequent(corpus, *SETTLED)
        tokens = rich_tokens(text, ambiguity.out_of_fold(corpus), templates, backwards=False)
        order = greedy.epoch_order(text.n_sentences, self.epochs, seed)
        learned = pruned_crf.train(
            tokens, dictionary.candidates(text), corpus.gold.ids, len(tagset), order, float(self.rate)
        )
        return RichCrfModel(tagset, templates, dictionary, ambiguity, *learned)
