"""How trust and the best few tags are named and spelt in files."""

import re
from collections.abc import Collection, Sequence
from urllib.parse import quote

KINDS = {"trust": "Trust", "n_best": "NBest"}
_SPELLINGS = {"trust": re.compile(r"[01]\.\d{4}"), "n_best": re.compile(r"\S+:[01]\.\d{4}")}
_MISC_ITEM = re.compile(r"(\w*?)(Trust|NBest)=.*")


def score_name(kind: str, layer: str, n_layers: int) -> str:
    """`trust`, or `upos_trust` beside other layers."""
    return kind if n_layers == 1 else f"{layer}_{kind}"


def misc_name(name: str) -> str:
    """`Trust` or `UposTrust`."""
    return name.title().replace("_", "")


def is_stale(name: str, layers: Collection[str]) -> bool:
    """Whether a column of this name holds scores that new values in these layers outdate."""
    return any(name in (kind, f"{layer}_{kind}") for kind in KINDS for layer in layers)


def is_stale_item(item: str, layers: Collection[str]) -> bool:
    """The same for an item of CoNLL-U's MISC."""
    found = _MISC_ITEM.fullmatch(item)
    return bool(found and (not found[1] or found[1] in map(misc_name, layers)))


def has_score_items(data: bytes) -> bool:
    return any(f"{name}=".encode() in data for name in KINDS.values())


def kind_of(cells: Sequence[str]) -> str | None:
    """The kind of score that a nameless column holds, if any."""
    filled = [cell for cell in cells if cell not in ("", "_")]
    return next((kind for kind, form in _SPELLINGS.items() if filled and all(map(form.fullmatch, filled))), None)


def n_best_text(n_best: Sequence[tuple[str, float]]) -> str:
    """`NN:0.9,VB:0.1`. Within a tag, the characters that part these, or CoNLL-U's MISC, are percent-encoded."""
    return ",".join(f"{re.sub('[%,|= ]', lambda c: quote(c[0], ''), tag)}:{score:.4f}" for tag, score in n_best)
