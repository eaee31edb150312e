"""Training the reranker on the ensemble's held-out tags, with what a lexicon and a related corpus add."""

from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from efbench.lexicon.lexicon import Lexicon
from efbench.model.reranker.analyses import Effort
from efbench.model.reranker.reranker import Reranker
from efbench.model.reranker.training import Examples, train_reranker


class Reranking(NamedTuple):
    """A reranker, and what a record says of each layer's accuracy under it."""

    reranker: Reranker
    record: dict[str, Any]


def learn_reranker(examples: Examples, lexicon: Lexicon | None, effort: Effort, seed: int) -> Reranking:
    """The examples have the ensemble's tags in both views of a lexicon; see `knowledge.coverage`.

    The reranker remembers the words of a related corpus only if that makes it more accurate on the gold.
    """
    examples = examples.without_repeats()
    if lexicon:
        lexicons = [lexicon.without(examples.annotated_words()), lexicon]
    else:
        lexicons = [Lexicon.empty()]
        examples = replace(examples, tags=examples.tags[:1])
    choices = [replace(examples, related=None), examples] if examples.related else [examples]
    trained = (train_reranker(choice, lexicons, effort, seed) for choice in choices)
    reranker, accuracies = max(trained, key=lambda result: fmean(result[1][0].values()))
    return Reranking(reranker, dict(zip(("layers", "layers_if_listed"), accuracies, strict=False)))
