"""Which parts of a TEI document are its own text, and which side of a `<choice>` is read."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from efbench.errors import option, require
from efbench.fetching.ud_languages import language_named
from efbench.formats.options import ReadOptions
from efbench.formats.tei.content_models import HOLDS_NO_WORDS, TEI_NAMESPACE
from efbench.formats.xml_events import Event

EVERYTHING = "all"
TAGGED = "tagged"
FOREIGN = "foreign"
TRANSLATION = "translation"
EDITION = "edition"
TOKENS = frozenset(["w", "pc", "c", "tok"])
# They can hold no words, but a word can hold them.
LETTERS = frozenset(["g", "c", "m", "am", "ex"])
# Text that a reader of the page does not read with the words around it.
UNREAD = frozenset(["rdg", "del", "fw", "rt", "metamark"])

# The spelling of the source, but for the misprints that its editor has corrected.
USUAL_SIDES = ("corr", "orig", "abbr", "am")
_SIDES = (*USUAL_SIDES, "sic", "reg", "expan", "ex", "seg", "supplied", "unclear")
_PARTS_BY_ELEMENT = {
    **{name: name for name in UNREAD},
    **dict.fromkeys(["rdg", "listApp", "listWit", "wit", "witDetail"], "apparatus"),
    **dict.fromkeys(["bibl", "biblFull", "biblStruct", "listBibl", "msDesc"], "bibliography"),
}
_PARTS_BY_TYPE = ("apparatus", "bibliography", TRANSLATION)
_NO_PLACE_FOR_WORDS = HOLDS_NO_WORDS - LETTERS - TOKENS
# All other elements belong to the text, unless they have attributes that say otherwise.
NOTABLE = frozenset([*_PARTS_BY_ELEMENT, *_NO_PLACE_FOR_WORDS, "note", "div"])


@dataclass(frozen=True)
class Selection:
    """The user's choice of parts and sides. A part goes by the name of its kind, element, type or language."""

    included: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()
    sides: tuple[str, ...] = ()

    @classmethod
    def of(cls, options: ReadOptions) -> Selection:
        """From `tei_parts` and `tei_choice`."""
        parts = _items(options.tei_parts)
        sides = _items(options.tei_choice)
        for side in sides:
            require(side in _SIDES, f"{option('tei_choice')} takes some of {', '.join(_SIDES)}, and not {side!r}.")
        excluded = frozenset(part.removeprefix("no-") for part in parts if part.startswith("no-"))
        return cls(frozenset(map(_spelt_as_in_files, parts)), excluded, sides)

    def including(self, part: str) -> Selection:
        """The same choice with one more part."""
        return replace(self, included=self.included | {part})

    def left_alone(self, element: Event, language: str | None, editions: Collection[Event | None]) -> str | None:
        """The name of the part that an element is, if it is not to be read.

        `language` is the element's, if that differs from the one around it. `editions` are the elements that are known
        to hold a `<div type="edition">`: the other divisions in them are the editor's.
        """
        if element.name in _NO_PLACE_FOR_WORDS or _is_of_other_vocabulary(element):
            return f"<{element.name}>"
        part = _part_of(element, editions)
        names = {element.name.lower(), type_of(element), part, language}
        if excluded := names & self.excluded:
            return min(filter(None, excluded))
        if EVERYTHING in self.included or names & self.included:
            return None
        return part or (None if FOREIGN in self.included else language)

    def rank(self, side: Event, has_words: bool) -> tuple[int, bool, bool]:
        """Of a choice's sides, the lowest is read: one that was asked for, one with `<w>`, or a usual one."""
        asked = self.sides.index(side.name) if side.name in self.sides else len(self.sides)
        return asked, not has_words, side.name not in USUAL_SIDES


def _spelt_as_in_files(part: str) -> str:
    return language_in(part) if len(part) == 3 and part not in (*UNREAD, EVERYTHING) else part


def _items(value: str | None) -> tuple[str, ...]:
    return tuple((value or "").lower().replace(",", " ").split())


def _part_of(element: Event, editions: Collection[Event | None]) -> str | None:
    kind = type_of(element)
    if kind in _PARTS_BY_TYPE:
        return kind
    if element.name == "note" and element.within and element.within.name == "app":
        return "apparatus"
    if element.name == "div" and element.within in editions and kind != EDITION:
        return kind or "div"
    return _PARTS_BY_ELEMENT.get(element.name)


def _is_of_other_vocabulary(element: Event) -> bool:
    """As MathML and SVG are. A `<w>` within them would not be TEI's."""
    namespace = element.attributes.get("xmlns", TEI_NAMESPACE)
    if namespace == TEI_NAMESPACE or not element.within:
        return False
    return all(outer.attributes.get("xmlns") != namespace for outer in element.ancestors())


def type_of(element: Event) -> str:
    """An element's type, in lower case."""
    return element.attributes.get("type", "").lower()


def language_of(element: Event) -> str | None:
    """The language that an element declares."""
    code = element.attributes.get("xml:lang") or element.attributes.get("lang")
    return language_in(code) if code else None


def language_in(code: str) -> str:
    """A language's shortest code, without its script or region: `it` for `ita` and for `it-CH`."""
    code = code.partition("-")[0].lower()
    language = language_named(code) if len(code) == 3 else None
    return language.codes[0] if language and code in language.codes else code
