"""Two points of a learning curve, which tell what more annotation would gain."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.split import folds, units_of
from efbench.predictions.resampling import accuracy, reassemble
from efbench.taggers.contract import Tagger
from efbench.training.options import TrainingOptions
from efbench.training.tasks import Task

_NEARLY_AS_GOOD = 0.01


def learning_curve(
    corpus: Corpus, taggers: Mapping[str, Tagger], accuracies: Mapping[str, float], options: TrainingOptions
) -> dict[str, Any] | None:
    """A member's accuracy in the same folds with half of their training data, and with all of it.

    It is the first member that is nearly as good as any, since the best is often far slower.
    """
    if any(tagger.foreign for tagger in taggers.values()):
        return None
    best = max(accuracies[name] for name in taggers)
    member = next(name for name in taggers if accuracies[name] > best - _NEARLY_AS_GOOD)
    parts = folds(corpus.text, options.folds, options.seed)
    tasks = []
    for number, (rest, held_out) in enumerate(parts, 1):
        half = _half(corpus.select(rest), options.seed)
        if not half.gold.names:
            return None
        label = f"{member} on half of the data, fold {number}"
        tasks.append(Task(label, taggers[member], half, options.seed, [(corpus.text.select(held_out), 0)]))
    pieces = [outcome.predictions[0] for outcome in options.pool.run("Learning curve", tasks)]
    prediction = reassemble(corpus.text, [held_out for _, held_out in parts], pieces)
    return {"member": member, "half": accuracy(prediction, corpus.gold), "all": accuracies[member]}


def _half(corpus: Corpus, seed: int) -> Corpus:
    """Half of the words, in whole groups but for the last."""
    units = units_of(corpus.text)
    order = np.argsort(np.random.default_rng(seed).permutation(units.max() + 1)[units], kind="stable")
    n_sentences = np.searchsorted(np.cumsum(corpus.text.lengths[order]), corpus.text.n_tokens / 2) + 1
    return corpus.select(np.sort(order[:n_sentences]))
