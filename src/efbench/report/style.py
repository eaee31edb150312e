"""One look per system in all figures. Marker and dashes alone tell systems apart, so colour may be lost in print."""

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

# From Okabe and Ito's and from Tol's palettes for colour-blind readers, without those that fade in grey.
VERMILION = "#D55E00"
BLUE = "#0072B2"
GREEN = "#009E73"
ORANGE = "#E69F00"
PINK = "#CC79A7"
SKY = "#56B4E9"
INDIGO = "#332288"
WINE = "#882255"
OLIVE = "#999933"
TEAL = "#44AA99"
PURPLE = "#AA4499"
BLACK = "#000000"
GREY = "#6b6b6b"
FAINT = "#cfcfcf"

Dashes = tuple[float, ...]
SOLID: Dashes = ()
DASHED: Dashes = (4, 1.5)
DOTTED: Dashes = (1, 1.2)
DASH_DOT: Dashes = (5, 1.5, 1, 1.5)

_HATCHES = {"o": "", "s": "////", "^": "\\\\\\\\", "v": "xxxx", "D": "....", "P": "++++"}
_HATCHES |= {"X": "||||", "*": "**", "<": "----", ">": "oo", "p": "//..", "d": "||.."}
_MARKERS = list(_HATCHES)
_COLOURS = (BLUE, GREEN, ORANGE, PINK, SKY, INDIGO, WINE, OLIVE, TEAL, PURPLE, BLACK)


class Style(NamedTuple):
    """A system's look. Each property holds the keyword arguments for one kind of matplotlib call."""

    colour: str
    marker: str
    dashes: Dashes = SOLID
    fill: str = "full"

    @property
    def point(self) -> dict[str, Any]:
        """For a marker alone."""
        return {
            "color": self.colour,
            "marker": self.marker,
            "markersize": 5.5 if self.marker == "*" else 4,
            "fillstyle": self.fill,
            "markerfacecoloralt": "white",
            "linestyle": "none",
        }

    @property
    def line(self) -> dict[str, Any]:
        """For a line with markers."""
        return {**self.point, "linestyle": (0, self.dashes) if self.dashes else "solid"}

    @property
    def published(self) -> dict[str, Any]:
        """Hollow, and large enough to show around our own point."""
        return {**self.point, "fillstyle": "none", "markersize": self.point["markersize"] + 1.8}

    @property
    def bar(self) -> dict[str, Any]:
        """For a bar."""
        return {"facecolor": self.colour, "edgecolor": "white", "linewidth": 0, "hatch": _HATCHES[self.marker]}


# Systems that a bundled experiment draws together differ in colour and in marker.
_FIXED = {
    "unigram": Style(OLIVE, "v", DOTTED),
    "brill": Style(PINK, "^", DASHED),
    "hmm": Style(GREEN, "D", DASH_DOT),
    "crf": Style(TEAL, "d", DASHED),
    "perceptron": Style(BLUE, "s", DASHED),
    "schmid": Style(BLACK, "X", DOTTED),
    "majvote": Style(ORANGE, "P"),
    "tagpair_similar": Style(PURPLE, "p"),
    "j48": Style(INDIGO, "<"),
    "adaboost_j48": Style(SKY, ">"),
    "hoeffding": Style(WINE, "*"),
    "ensemble_forest": Style(VERMILION, "o"),
    "left_to_right": Style(BLUE, ">", DASHED),
    "right_to_left": Style(GREEN, "<", DASH_DOT),
    "lstm": Style(INDIGO, "^", DOTTED),
    "letter_lstm": Style(SKY, "P", DASHED),
    "trigram": Style(OLIVE, "d", DOTTED),
    "encoder": Style(PURPLE, "v", DASH_DOT),
    "sum_rule": Style(TEAL, "s"),
    "boosted_forest": Style(BLACK, "D"),
    "maxent": Style(BLUE, "p", DASH_DOT),
    "svm": Style(GREEN, "s", DOTTED),
    "svm0": Style(SKY, "P", DASH_DOT),
    "sogaard_best": Style(WINE, "X"),
}
_FILLS = ("left", "top", "right", "bottom")
_DASHES = (SOLID, DASHED, DOTTED, DASH_DOT)


def style_of(system: str) -> Style:
    """For a system that is drawn alone, or labelled where it stands."""
    return styles_of([system])[system]


def styles_of(systems: Iterable[str]) -> dict[str, Style]:
    """A system without a fixed style gets a half-filled marker that follows from its id.

    Only if that would make two of these systems look alike in grey does one of them take the next free marker.
    """
    systems = list(systems)
    styles = {system: _FIXED[system] for system in systems if system in _FIXED}
    n_looks = len(_MARKERS) * len(_FILLS)
    taken: set[int] = set()
    for system in sorted(set(systems) - styles.keys()):
        number = zlib.crc32(system.encode())
        look = number % n_looks
        while look in taken and len(taken) < n_looks:
            look = (look + 1) % n_looks
        taken.add(look)
        fill, marker = divmod(look, len(_MARKERS))
        styles[system] = Style(_COLOURS[number % len(_COLOURS)], _MARKERS[marker], _DASHES[fill], _FILLS[fill])
    return {system: styles[system] for system in systems}
