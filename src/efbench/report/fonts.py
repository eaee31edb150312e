"""Showing names in any script: in an installed font that has their letters, or else in Latin letters."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from anyascii import anyascii

# STIX matches the Times of most papers, and embeds in a fraction of DejaVu's time. Both come with matplotlib.
FAMILIES = ["STIXGeneral", "DejaVu Sans"]


def make_legible(canvas: Any) -> None:
    """Give every text of a drawn figure the fonts that its letters need, so that none is shown as a box."""
    from matplotlib.text import Text

    all_axes = [axis for axes in canvas.axes for axis in (axes.xaxis, axes.yaxis)]
    for axis in all_axes:
        labels = [label.get_text() for label in axis.get_ticklabels()]  # The call also makes the ticks.
        if (spelt := list(map(_spelt_for_the_fonts, labels))) != labels:
            axis.set_ticks(axis.get_ticklocs(), spelt)
    for text in canvas.findobj(Text):
        if not text.get_text().isascii():
            text.set_text(_spelt_for_the_fonts(text.get_text()))
            text.set_fontfamily(_families_for(text.get_text()))


def _spelt_for_the_fonts(text: str) -> str:
    return "".join(letter if letter.isascii() or _family_with(letter) else anyascii(letter) for letter in text)


def _families_for(letters: Iterable[str]) -> list[str]:
    further = (_family_with(letter) for letter in letters if not letter.isascii())
    return list(dict.fromkeys([*FAMILIES, *filter(None, further)]))


@cache
def _family_with(letter: str) -> str | None:
    """The first family that has the letter: ours, or else the plainest of those installed."""
    return next((family for family in [*FAMILIES, *_installed()] if ord(letter) in _letters_of(family)), None)


@cache
def _installed() -> list[str]:
    from matplotlib.font_manager import fontManager

    # The last resort has every letter, as a box. Colour fonts cannot be scaled.
    names = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight in (400, "normal")}
    usable = (name for name in names if "Last Resort" not in name and "LastResort" not in name and "Color" not in name)
    return sorted(usable, key=lambda name: (not name.startswith("Noto"), len(name), name))


@cache
def _letters_of(family: str) -> frozenset[int]:
    from matplotlib.font_manager import FontProperties, findfont
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(findfont(FontProperties(family=[family]), fallback_to_default=False)).get_charmap())
    except (OSError, RuntimeError, ValueError):  # The font was removed since matplotlib listed it, or is damaged.
        return frozenset()
