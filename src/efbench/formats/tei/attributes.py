"""How TEI holds a word's layers.

TEI has the attributes `pos`, `msd` and `lemma`. Any other layer becomes a pointer in `ana`, such as `xpos:NN` or
`layer:sense:boat`. So do all layers of a `<c>`, which lacks those attributes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from urllib.parse import quote, unquote

import numpy as np

from efbench.corpus.block import Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.layer_names import FEATS, LEMMA, PARTS_OF_SPEECH, UPOS, XPOS, layer_of
from efbench.formats.cells import UNTAGGED, value_of
from efbench.formats.edits import Edits
from efbench.formats.scanner import Spans
from efbench.formats.xml_edits import StartTags, XmlBytes, combined
from efbench.formats.xml_events import Event, tidied

POS = "pos"
MSD = "msd"
ANA = "ana"
LINGUISTIC = (POS, MSD, LEMMA)
_USUAL_COLUMNS = {**dict.fromkeys(PARTS_OF_SPEECH, POS), FEATS: MSD, LEMMA: LEMMA}
_FOR_ANY_TOKEN = (ANA, "type", "subtype", "function")
_SCHEMES = (*LINGUISTIC, UPOS, XPOS)
_POINTER = re.compile(rf"({'|'.join(_SCHEMES)}):(.+)|layer:([^:]+):(.+)")
_REMEMBERED_POINTERS = 1 << 14
_NOT_IN_URI = re.compile(r"[^\w$&'()*+,.;=!@~-]")

_TAG_ATTRIBUTES = (UPOS, XPOS, "tag", "ctag", "c5", MSD, ANA, "type")
_ANNOTATIONS = frozenset([*LINGUISTIC, *_TAG_ATTRIBUTES]) - {"type"}
_NO_LAYERS = frozenset(["xml:id", "id", "n", "join", "part", "next", "prev", "xmlns"])


def has_annotation(attributes: Mapping[str, str]) -> bool:
    """Whether a word with these attributes has a tag or a lemma."""
    return not _ANNOTATIONS.isdisjoint(attributes)


def new_column(layer: str, taken: Collection[str]) -> str:
    """The column for a layer that a file lacks. The first part of speech goes to `pos`."""
    usual = _USUAL_COLUMNS.get(layer_of(layer))
    if usual and usual not in taken:
        return usual
    return f"layer{layer}" if layer.isdecimal() or layer in taken else layer


def new_columns(layers: Collection[str]) -> dict[str, str]:
    """Each layer's column in a new file, where `pos` is kept for the part of speech."""
    columns: dict[str, str] = {}
    for layer in sorted(layers, key=lambda layer: (layer != UPOS, layer == XPOS)):
        columns[layer] = new_column(layer, columns.values())
    return columns


def for_new_words(values: Mapping[str, Labels], allowed: Collection[str] = _FOR_ANY_TOKEN) -> dict[str, Labels]:
    """The attributes that hold these columns. `allowed` are those that may be used besides the linguistic ones."""
    plain = {name: labels for name, labels in values.items() if name in LINGUISTIC or name in allowed}
    pointed = {name: labels for name, labels in values.items() if name not in plain}
    if pointed:
        plain[ANA] = _with_pointers(Labels.missing(len(next(iter(pointed.values())))), plain.get(ANA), pointed)
    return plain


@lru_cache(_REMEMBERED_POINTERS)
def _pointer(layer: str, value: str) -> str:
    def encoded(text: str) -> str:
        return _NOT_IN_URI.sub(lambda found: quote(found[0], ""), text)

    return f"{layer}:{encoded(value)}" if layer in _SCHEMES else f"layer:{encoded(layer)}:{encoded(value)}"


def _parsed(ana: str) -> tuple[list[str], dict[str, str]]:
    """The file's own pointers, and the layers in ours."""
    own = []
    layers = {}
    for item in ana.split():
        if pointer := _layer_and_value(item):
            layers[pointer[0]] = pointer[1]
        else:
            own.append(item)
    return own, layers


@lru_cache(_REMEMBERED_POINTERS)
def _layer_and_value(pointer: str) -> tuple[str, str] | None:
    found = _POINTER.fullmatch(pointer)
    return (unquote(found[1] or found[3]), unquote(found[2] or found[4])) if found else None


def _with_pointers(old: Labels, new_own: Labels | None, pointed: Mapping[str, Labels]) -> Labels:
    """The new values of `ana`, which keep all pointers that do not change."""

    def merged(ana: str | None, own_text: str | None, *values: str | None) -> str | None:
        own, layers = old_parts = _parsed(ana or "")
        own = own if own_text is None else (value_of(own_text) or "").split()
        layers = layers | {name: value for name, value in zip(pointed, values, strict=True) if value is not None}
        layers = {name: value for name, value in layers.items() if value_of(value)}
        if (own, layers) == old_parts:
            return None
        return " ".join([*own, *(_pointer(name, value) for name, value in layers.items())]) or UNTAGGED

    return combined([old, new_own or Labels.missing(len(old)), *pointed.values()], merged)


@dataclass(frozen=True, eq=False)
class WordElements:
    """The elements of a block's words. `values` are their attributes, and what else the file says of each word.

    `known` are the attributes that the file's words have had so far, in this block or before it.
    """

    elements: Sequence[Event]
    values: Sequence[Mapping[str, str]]
    known: tuple[str, ...]

    @classmethod
    def of(cls, elements: Sequence[Event], values: Sequence[Mapping[str, str]], known: Collection[str]) -> WordElements:
        """With the attributes of these words added to those known."""
        return cls(elements, values, merge_names(known, *values))

    def layers(self) -> dict[str, Callable[[], Labels]]:
        """A reader for each layer, by its name in lower case."""
        pointed = merge_names(*(layers for _, layers in self._pointers.values()))
        has_own_pointers = any(own for own, _ in self._pointers.values())
        names = [name for name in self.known if name not in _NO_LAYERS and (name != ANA or has_own_pointers)]
        return {name.lower(): partial(self._layer, name) for name in merge_names(names, pointed)}

    def columns(self, layers: Collection[str]) -> Columns:
        """Which of the layers may hold the tags. A `type` that only punctuation has does not."""
        if POS in layers:
            return Columns("", (POS, *(name for name in (UPOS, XPOS) if name in layers)))
        tags = [name for name in layers if name in _TAG_ATTRIBUTES]
        if "type" in tags and not any("type" in word.attributes for word in self.elements if word.name != "pc"):
            tags.remove("type")
        return Columns("", tuple(tags))

    def ids(self) -> Labels | None:
        """The words' ids, if they have any."""
        ids = [self._attribute(name) for name in ("xml:id", "id", "n") if name in self.known]
        while len(ids) > 1:
            ids[-2:] = [ids[-2].otherwise(ids[-1])]
        return ids[0] if ids else None

    def attributes(self) -> dict[str, str]:
        """The attributes that may be written, by their names in lower case."""
        return {name.lower(): name for name in (*LINGUISTIC, *_FOR_ANY_TOKEN, *self.known)}

    def edits(self, xml: XmlBytes, values: Mapping[str, Labels]) -> list[Edits]:
        """Edits that give the words these values. Only attributes that TEI or the file has are written."""
        spans = np.array([(word.start, word.end) for word in self.elements], np.int64).reshape(-1, 2)
        tags = StartTags(Spans(*spans.T), [word.attributes for word in self.elements])
        is_character = np.array([word.name == "c" for word in self.elements], bool)
        spelt = self.attributes()
        plain = {}
        pointed = {}
        for column, labels in values.items():
            if column not in spelt:
                pointed[column] = labels
            elif column in _FOR_ANY_TOKEN or not is_character.any():
                plain[spelt[column]] = labels
            else:
                has_room = ~is_character | tags.values(spelt[column]).present()
                plain[spelt[column]] = labels.where(has_room)
                pointed[column] = labels.where(~has_room)
        if pointed or ANA in plain:
            plain[ANA] = _with_pointers(self._ana, plain.get(ANA), pointed)
        return tags.edits(xml, plain)

    @cached_property
    def _ana(self) -> Labels:
        return self._attribute(ANA)

    @cached_property
    def _pointers(self) -> dict[str, tuple[list[str], dict[str, str]]]:
        return {ana: _parsed(ana) for ana in self._ana.names}

    def _attribute(self, name: str) -> Labels:
        if name not in self.known:
            return Labels.missing(len(self.values))
        return Labels.of([values.get(name) for values in self.values])

    def _layer(self, name: str) -> Labels:
        if name == ANA:
            return self._ana.mapped(lambda ana: value_of(" ".join(self._pointers[ana][0])))
        own = self._attribute(name).mapped(lambda value: value_of(tidied(value)))
        pointed = self._ana.mapped(lambda ana: self._pointers[ana][1].get(name))
        return own.otherwise(pointed) if pointed.names else own
