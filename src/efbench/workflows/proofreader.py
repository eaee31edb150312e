"""A perceptron that predicts each token's tag from the words and from the annotated tags around it."""

from dataclasses import dataclass

from efbench.corpus.corpus import Corpus
from efbench.corpus.split import folds
from efbench.fitting.pool import Pool
from efbench.fitting.tasks import Task
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import reassemble
from efbench.taggers.contract import TAGGER_N_BEST
from efbench.taggers.linear.features import STATIC
from efbench.taggers.linear.perceptron import RichPerceptron, RichPerceptronModel

AROUND = (
    *("gold-1", "gold+1", "gold-1 gold+1", "gold-2 gold-1", "gold+1 gold+2"),
    *("gold-1 lower", "gold+1 lower", "gold-1 class", "gold+1 class", "gold-1 gold+1 shape"),
    *("gold-1 gold+1 class", "gold-2 gold-1 class", "gold+1 gold+2 class"),
)


@dataclass(frozen=True, eq=False)
class ProofreaderModel:
    perceptron: RichPerceptronModel

    def predict(self, corpus: Corpus, n_best: int = 0) -> Prediction:
        return self.perceptron.predict_with(corpus.text, {"gold": corpus.gold.ids_in(self.perceptron.tagset)}, n_best)


@dataclass(frozen=True)
class Proofreader:
    """No tagger, since it needs annotated text. It never sees the tag of the token that it judges."""

    def fit(self, corpus: Corpus, seed: int = 0) -> ProofreaderModel:
        return ProofreaderModel(RichPerceptron().fit_with(corpus, (*STATIC, *AROUND), {"gold": corpus.gold.ids}, seed))


def proofread(corpus: Corpus, n_folds: int, seed: int, workers: Pool) -> Prediction:
    """Each sentence's tags from a proofreader that has not learned from it."""
    parts = folds(corpus.text, n_folds, seed)
    tasks = [
        Task(f"proofreader, fold {k}", Proofreader(), corpus.select(rest), seed, [(corpus.select(own), TAGGER_N_BEST)])
        for k, (rest, own) in enumerate(parts, 1)
    ]
    pieces = [outcome.predictions[0] for outcome in workers.run("Proofreader", tasks)]
    return reassemble(corpus.text, [own for _, own in parts], pieces)
