"""A pruned CRF with rich features."""

from dataclasses import dataclass

from efbench.arrays import Floats
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy, lattice, pruned_crf
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.weights import Weights
from efbench.taggers.linear.features import (
    LOOKING_BACK,
    SETTLED,
    STATIC,
    external_templates,
    rich_tokens,
    training_tokens,
)


@dataclass(frozen=True, eq=False)
class RichCrfModel(GuidedModel):
    """A trained `RichCrf`."""

    tagset: tuple[str, ...]
    templates: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights
    transitions: Floats

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        given = None if allowed is None else allowed.given.ids_in(self.tagset)
        tokens = rich_tokens(text, self.ambiguity, self.templates, {}, given, self.tagset)
        pruned = pruned_crf.prune(tokens, self.dictionary.candidates(text, allowed, self.tagset), self.weights)
        ranking = empty_ranking(text.n_tokens, n_best)
        lattice.rank_candidates(pruned, self.transitions, ranking)
        return ranked(Labels(lattice.viterbi(pruned, self.transitions), self.tagset), ranking)


@dataclass(frozen=True)
class RichCrf(Tagger):
    """A pruned first-order CRF (Müller et al. 2013) with the rich perceptron's view of the words."""

    epochs: int = 6
    rate: float = 0.07
    reads_external_features = True

    def __post_init__(self) -> None:
        require(min(self.epochs, self.rate) > 0, "epochs and rate must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> RichCrfModel:
        tagset = corpus.gold.names
        templates = (*STATIC, *LOOKING_BACK, *external_templates(corpus.text))
        ambiguity = Ambiguity.of(corpus)
        dictionary = TagDictionary.frequent(corpus, *SETTLED)
        examples = greedy.TrainingExamples(
            training_tokens(corpus, ambiguity, templates, {}),
            dictionary.candidates(corpus.text),
            corpus.gold.ids,
            greedy.epoch_order(corpus.text.n_sentences, self.epochs, seed),
        )
        weights, transitions = pruned_crf.train(examples, len(tagset), float(self.rate))
        return RichCrfModel(tagset, templates, dictionary, ambiguity, weights, transitions)
