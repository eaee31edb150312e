"""Catching slips in the values that a reviewer typed."""

import re
from collections.abc import Callable, Collection

from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, LEMMA, UPOS, layer_of
from efbench.correcting.cells import composed
from efbench.correcting.misfits import MisfitError
from efbench.formats.cells import UNTAGGED
from efbench.formats.layers import UNIVERSAL_TAGS

# As in the validator of Universal Dependencies.
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")


class LayerValues:
    """The values that one layer has in a corpus or in its tagset, and the rules that a new one must follow.

    The rules of Universal Dependencies hold for a layer of UPOS tags or of features unless the corpus itself mostly
    breaks them. Features count one by one, and any lemma is welcome.
    """

    def __init__(self, column: str, values: Labels, tagset: Collection[str] = ()) -> None:
        self._layer = layer_of(column)
        self._listed = {part for value in tagset for part in self._parts(value)}
        self._known = self._listed | {part for value in values.names for part in self._parts(value)}
        self._alike = {_without_case_and_spaces(part): part for part in sorted(self._known)}
        counts = {value: count for value, count in values.counts().items() if value != UNTAGGED}

        def mostly(test: Callable[[str], bool]) -> bool:
            return 2 * sum(count for value, count in counts.items() if test(value)) >= sum(counts.values())

        has_only_upos = bool(counts) and counts.keys() <= UNIVERSAL_TAGS
        self._is_upos = has_only_upos or (self._layer == UPOS and mostly(UNIVERSAL_TAGS.__contains__))
        self._is_feats = self._layer == FEATS and mostly(lambda value: _legal_features(value) == value)

    def is_new(self, value: str) -> bool:
        """Whether neither the corpus nor a tagset has this tag, or one of these features."""
        is_universal = self._is_upos and value in UNIVERSAL_TAGS
        return not is_universal and not self._known.issuperset(self._parts(value))

    def check(self, value: str) -> None:
        """Raise `MisfitError` for a value that is most likely a slip."""
        parts = self._parts(value)
        if self._listed.issuperset(parts) and not self._is_feats:
            return
        for part in parts:
            alike = self._alike.get(_without_case_and_spaces(part))
            if part not in self._known and alike and not (self._is_upos and part in UNIVERSAL_TAGS):
                raise MisfitError(f"{part!r} differs from {alike!r} only in case or spaces")
            if self._listed and part not in self._listed:
                raise MisfitError(f"{part!r} is not in the tagset")
        if self._is_upos and value not in UNIVERSAL_TAGS:
            raise MisfitError(f"{value!r} is no UPOS tag; those are {' '.join(sorted(UNIVERSAL_TAGS))}")
        if self._is_feats and parts and (legal := _legal_features(value)) != value:
            rule = f"they must be sorted, as in {legal!r}" if legal else "they look like Case=Nom|Number=Sing"
            raise MisfitError(f"{value!r} are no legal features: {rule}")

    def _parts(self, value: str) -> list[str]:
        if value == UNTAGGED or self._layer == LEMMA:
            return []
        return composed(value).split("|") if self._layer == FEATS else [composed(value)]


def _without_case_and_spaces(value: str) -> str:
    return "".join(value.casefold().split())


def _legal_features(value: str) -> str | None:
    """The features in their legal order. None if one is ill-formed or repeated."""
    features = value.split("|")
    names = {feature.partition("=")[0] for feature in features}
    if len(names) < len(features) or not all(map(_FEATURE.fullmatch, features)):
        return None
    return "|".join(sorted(features, key=str.lower))
