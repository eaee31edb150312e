"""Rounding and pruning a trained model's weights, so that its file is small.

Only a finished `Pipeline` is compacted. The runner's taggers keep their weights exactly.
"""

from collections.abc import Callable
from dataclasses import is_dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Floats, offsets_of, spans
from efbench.features.hashing import table_of
from efbench.features.sparse import Packed, sparse_matrix
from efbench.features.tally import Tally
from efbench.model.storage.catalogue import part_of
from efbench.taggers.kernels.weights import Weights

Fields = dict[str, Any]


class Precision(NamedTuple):
    """Weights are rounded to steps, of which `steps` make their root mean square.

    A feature goes if none of its weights reaches `least_steps`.
    """

    steps: int
    least_steps: int


FINE = Precision(steps=16, least_steps=2)
# For the members under a combiner, whose errors of rounding mostly cancel.
MEDIUM = Precision(steps=8, least_steps=4)
# For the normaliser's tagger, which only chooses among a few spellings.
COARSE = Precision(steps=3, least_steps=3)
SIGNIFICANT_BITS = 7  # Of a probability or a sum, which then changes by less than 1%.


def compacted(model: Any, precision: Precision = FINE) -> Any:
    """The same part, or container of parts, with rounded weights and without the features that hardly count."""
    if isinstance(model, dict):
        return {key: compacted(item, precision) for key, item in model.items()}
    if type(model) in (list, tuple):
        return type(model)(compacted(item, precision) for item in model)
    part = part_of(model)
    if not part:
        return model
    changed = _COMPACT[part.name](model, precision) if part.name in _COMPACT else {}
    others = [name for name in map(part.attribute, part.parts) if name not in changed]
    changed |= {name: compacted(getattr(model, name), precision) for name in others}
    if part.name in _WITH_PROBABILITIES:
        changed |= {
            name: _shortened(getattr(model, name)) for name in map(part.attribute, [*part.arrays, *part.packed])
        }
    if not changed:
        return model
    return replace(model, **changed) if is_dataclass(model) else model._replace(**changed)  # type: ignore[type-var]


def _shortened(value: Any) -> Any:
    """An array or a sparse matrix of floats with only their first few bits. Anything else stays as it is."""
    if isinstance(value, Packed):
        return replace(value, data=_shortened(value.data))
    if hasattr(value, "indptr"):
        return sparse_matrix((_shortened(value.data), value.indices, value.indptr), value.shape)
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return value
    fractions, exponents = np.frexp(value)
    return np.ldexp(np.round(fractions * 2**SIGNIFICANT_BITS), exponents - SIGNIFICANT_BITS)


def _rounded(values: Floats, precision: Precision) -> tuple[Floats, float]:
    """The rounded values, and their step."""
    used = values[values != 0]
    step = float(np.sqrt(np.mean(np.square(used, dtype=float)))) / precision.steps if used.size else 1.0
    return (np.round(values / step) * step + 0.0).astype(values.dtype), step  # Adding 0 turns -0 into 0.


def _compact_weights(weights: Weights, precision: Precision) -> Fields:
    values, step = _rounded(weights.values, precision)
    starts, sizes = weights.rows.T
    slots = np.flatnonzero(sizes)
    largest = np.maximum.reduceat(np.abs(values[spans(starts[slots], sizes[slots])]), offsets_of(sizes[slots])[:-1])
    kept = slots[largest > (precision.least_steps - 0.5) * step]
    keys, old_rows = table_of(weights.keys[kept], weights.rows[kept])
    starts, sizes = old_rows.T
    entries = spans(starts, sizes)
    # A dense row has all tags in order, though training left blanks in their place.
    tags = np.where(
        np.repeat(sizes == weights.n_tags, sizes), spans(np.zeros_like(sizes), sizes), weights.tags[entries]
    )
    rows = np.column_stack([offsets_of(sizes)[:-1], sizes]).astype(weights.rows.dtype)
    return {"keys": keys, "rows": rows, "tags": tags.astype(weights.tags.dtype), "values": values[entries]}


def _compact_reranker(reranker: Any, precision: Precision) -> Fields:
    weights, step = _rounded(reranker.weights.sums[:, 1], precision)
    kept = np.abs(weights) > (precision.least_steps - 0.5) * step
    # Its memory stays exact, since the features look at differences between counts.
    return {"weights": Tally.count(reranker.weights.keys[kept], weights[kept]), "memory": reranker.memory}


def _compact_network(network: Any, precision: Precision) -> Fields:
    parameters = {name: _rounded(values, precision)[0] for name, values in network.parameters.items()}
    return {"embeddings": _rounded(network.embeddings, precision)[0], "parameters": parameters}


def _compact_ensemble(ensemble: Any, precision: Precision) -> Fields:
    return {"members": compacted(ensemble.members, MEDIUM if ensemble.combiner else precision)}


def _compact_context(context: Any, _: Precision) -> Fields:
    return {"tagger": compacted(context.tagger, COARSE)}


# By the name of each part in the model file.
_COMPACT: dict[str, Callable[[Any, Precision], Fields]] = {
    "hashed_weights": _compact_weights,
    "chooser": _compact_reranker,
    "lstm_network": _compact_network,
    "ensemble": _compact_ensemble,
    "spelling_context": _compact_context,
}
_WITH_PROBABILITIES = ("second_order_tagger", "schmid_lexicon", "suffix_tree", "speller", "tally")
