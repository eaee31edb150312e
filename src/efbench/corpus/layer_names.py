"""The one table of the names that files and users give to each layer."""

from collections.abc import Iterable

TAG = "tag"  # The part of speech, where nothing says whether its tags are universal.
UPOS = "upos"
XPOS = "xpos"
FEATS = "feats"
LEMMA = "lemma"

# Each layer's own name comes first. Of two columns for one layer, the one with the earlier name counts.
NAMES = {
    TAG: (
        "tag",
        "pos",
        "tags",
        "pos_tag",
        "pos_tags",
        "postag",
        "posvalue",
        "part_of_speech",
        "part-of-speech",
        "wortart",
    ),
    UPOS: ("upos", "upostag", "upos_tag", "upos_tags", "cpostag", "coarsevalue"),
    XPOS: ("xpos", "xpostag", "xpos_tag", "xpos_tags"),
    FEATS: ("feats", "morph", "msd", "features", "ufeats", "morphology"),
    LEMMA: ("lemma", "lemmas", "lemmata", "hw", "headword"),
}
PARTS_OF_SPEECH = (TAG, UPOS, XPOS)

_LAYER_BY_NAME = {name: layer for layer, names in NAMES.items() for name in names}


def layer_of(name: str) -> str:
    """The layer that a name stands for: `feats` for `morph`, and `tag` for `POS`. Any other name is its own layer."""
    return _LAYER_BY_NAME.get(name.lower(), name)


def is_tag_layer(name: str) -> bool:
    """Whether a layer's values are plain tags, and not features or lemmas."""
    return layer_of(name) not in (FEATS, LEMMA)


def layers_among(names: Iterable[str]) -> dict[str, str]:
    """Each layer of the table that is among these names, with the name that it has there.

    Side by side, `pos` and `tag` are UPOS and XPOS, as in spaCy. Beside one of those two, either is the other.
    """
    spelt = {name.lower(): name for name in names}
    found = {}
    for layer, known in NAMES.items():
        if present := [name for name in known if name in spelt]:
            found[layer] = spelt[present[0]]
    neutral = [spelt[name] for name in ("pos", "tag", "postag", "posvalue") if name in spelt]
    lacking = [layer for layer in (UPOS, XPOS) if layer not in found]
    if neutral and len(neutral) == len(lacking):
        del found[TAG]
        found.update(zip(lacking, neutral, strict=True))
    return {layer: found[layer] for layer in NAMES if layer in found}


def find_layer(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that stands for the same layer as `name`, if there is one.

    `pos` and `tag` also find UPOS or XPOS where only one of them is there, and either of those finds a lone `pos`.
    """
    names = list(names)
    if name in names:
        return name
    layer = layer_of(name)
    found = layers_among(names)
    if layer in found:
        return found[layer]
    parts_of_speech = [other for other in PARTS_OF_SPEECH if other in found]
    if layer in PARTS_OF_SPEECH and len(parts_of_speech) == 1 and TAG in (layer, *parts_of_speech):
        return found[parts_of_speech[0]]
    return None
