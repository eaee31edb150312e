"""A tagger of linear support vector machines, after SVMTool."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.features.traits import trait
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

TEMPLATES = (
    *("", "ending", "word-2", "word-1", "word", "word+1", "word+2"),
    *("word-2 word-1", "word-1 word", "word word+1", "word-1 word+1", "word+1 word+2"),
    *("word-2 word-1 word", "word-1 word word+1", "word word+1 word+2"),
    *("tag-2", "tag-1", "tag-2 tag-1", "tag-1 class+1"),
    *("class+1 class+2", "tag-2 tag-1 class+1", "tag-1 class+1 class+2"),
    *("class", "class+1", "class+2", "likely+1"),
    *("shape", "length", *(f"{affix}{n}" for affix in ("prefix", "suffix") for n in range(1, 5))),
)
TEMPERATURE = 0.4


def _tokens(text: Text, ambiguity: dict[str, Ints], unknown: Bools, hidden: Bools) -> Tokens:
    def visible(name: str) -> Ints:
        if name == "word":
            return np.where(hidden, 0, trait(text, name))
        return ambiguity[name] if name in ambiguity else trait(text, name)

    return tokens_of(text, TEMPLATES, visible, kinds=unknown)


@dataclass(frozen=True, eq=False)
class SvmModel(TaggerModel):
    tagset: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        unknown, ranking = ~self.dictionary.lists(text), empty_ranking(text.n_tokens, n_best)
        tokens = _tokens(text, self.ambiguity.traits(text.words), unknown, unknown)
        tags = greedy.decode(tokens, self.dictionary.candidates(text), self.weights, TEMPERATURE, *ranking)
        return ranked(Labels(tags, self.tagset), *ranking)


@dataclass(frozen=True)
class Svm(Tagger):
    """Giménez and Màrquez 2004: a machine per tag, word and tag n-grams, ambiguity classes, left to right.

    A known word takes one of the tags that it was seen with. Unknown words have machines of their own, which
    learn from the words that the other nine tenths of the corpus lack. In `model` 4, those words are also
    unknown where they stand as context; in model 0 they are not. Departure: the hinge loss is minimised by
    averaged stochastic gradient descent. Ties go to the tag first seen in training.
    """

    model: int = 4
    epochs: int = 8
    rate: float = 0.02

    def __post_init__(self) -> None:
        require(self.model in (0, 4), "model is 0 or 4.")
        require(min(self.epochs, self.rate) > 0, "epochs and rate must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> SvmModel:
        text, tagset = corpus.text, corpus.gold.names
        ambiguity, dictionary = Ambiguity.of(corpus), TagDictionary.seen(corpus, 1)
        traits = ambiguity.out_of_fold(corpus)
        unknown = traits["count"] == 0
        tokens = _tokens(text, traits, unknown, unknown)
        if self.model == 0:
            # Only the word being tagged poses as unknown: its neighbours' traits come from the whole corpus.
            tokens = _with_context_of(
                tokens, _tokens(text, ambiguity.traits(text.words), unknown, np.zeros_like(unknown))
            )
        candidates = dictionary.candidates(text)
        candidates.rows[unknown] = len(dictionary.words)
        order = greedy.epoch_order(text.n_sentences, self.epochs, seed)
        training = greedy.Training(greedy.HINGE, float(self.rate), margin=1.0, gold_history=True)
        return SvmModel(
            tagset,
            dictionary,
            ambiguity,
            greedy.train(tokens, candidates, corpus.gold.ids, len(tagset), order, training),
        )


def _with_context_of(own: Tokens, context: Tokens) -> Tokens:
    """Templates read the current token's traits from `own`, and all others from `context`."""
    templates = own.templates.copy()
    columns, offsets = templates[..., 0], templates[..., 1]
    columns[(columns >= 0) & (offsets != 0)] += own.traits.shape[1]
    return own._replace(traits=np.hstack([own.traits, context.traits]), templates=templates)
