"""How confidences and the best few tags are named and spelt in files."""

import re
from collections.abc import Collection, Sequence
from urllib.parse import quote

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import Labels
from efbench.formats.edits import concatenated, framed

_STEPS = 10_000
KINDS = {"trust": "Trust", "n_best": "NBest"}
_SPELLINGS = {"trust": re.compile(r"[01]\.\d{4}"), "n_best": re.compile(r"\S+:[01]\.\d{4}")}
_MISC_ITEM = re.compile(r"(\w*?)(Trust|NBest)=.*")


def score_name(kind: str, layer: str, n_layers: int) -> str:
    """The name of a column of scores: `trust`, or `upos_trust` beside other layers."""
    return kind if n_layers == 1 else f"{layer}_{kind}"


def misc_name(name: str) -> str:
    """The name of an item of MISC: `Trust` or `UposTrust`."""
    return name.title().replace("_", "")


def is_stale(name: str, layers: Collection[str]) -> bool:
    """Whether a column of this name holds scores that new values in these layers outdate."""
    return any(name in (kind, f"{layer}_{kind}") for kind in KINDS for layer in layers)


def is_stale_item(item: str, layers: Collection[str]) -> bool:
    """The same for an item of CoNLL-U's MISC."""
    found = _MISC_ITEM.fullmatch(item)
    return bool(found and (not found[1] or found[1] in map(misc_name, layers)))


def has_score_items(data: bytes) -> bool:
    """Whether some CoNLL-U may have scores in its MISC."""
    return any(f"{name}=".encode() in data for name in KINDS.values())


def kind_of(cells: Sequence[str]) -> str | None:
    """The kind of score that a nameless column holds, if any."""
    filled = [cell for cell in cells if cell not in ("", "_")]
    return next((kind for kind, form in _SPELLINGS.items() if filled and all(map(form.fullmatch, filled))), None)


def score_texts(scores: Floats) -> Labels:
    """Scores as text with four decimals. Each value that occurs is spelt only once."""
    steps = (scores.astype(float) * _STEPS).round().astype(np.int64)
    used = np.bincount(steps) > 0
    return Labels(np.cumsum(used)[steps] - 1, tuple(f"{step / _STEPS:.4f}" for step in np.flatnonzero(used)))


def n_best_texts(tagset: Sequence[str], tags: Ints, scores: Floats) -> Labels:
    """`NN:0.9,VB:0.1` for each row. Within a tag, what parts these, or CoNLL-U's MISC, is percent-encoded."""
    names = tuple(re.sub("[%,|= ]", lambda found: quote(found[0], ""), tag) for tag in tagset)
    pieces = []
    for rank in range(tags.shape[1]):
        ranked = Labels(tags[:, rank], names)
        pieces += [framed(ranked, "," if rank else "", ":"), score_texts(scores[:, rank]).where(ranked.present())]
    return concatenated(pieces)
