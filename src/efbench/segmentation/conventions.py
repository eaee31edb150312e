"""How a corpus cuts its tokens, as far as its vocabulary shows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import regex

from efbench.segmentation.characters import fold

HYPHENATED_SHARE = 0.008  # Of the vocabulary. Corpora that cut at hyphens still keep a few, as in `e-mail`.
CAPITALISED_SHARE = 0.02  # Scripts without case have a few foreign names.
ENOUGH = 5  # Fewer words of a pattern may be slips.


class Conventions(NamedTuple):
    has_capitals: bool
    keeps_hyphens: bool  # well-known
    keeps_last_hyphen: bool  # pre- and post-war
    keeps_abbreviations: bool  # vol.
    keeps_initials: bool  # J.
    keeps_ordinals: bool  # 3.
    cuts_negation: bool  # did n't
    cuts_before_apostrophe: bool  # we 've
    cuts_after_apostrophe: bool  # l' uomo

    @classmethod
    def of(cls, vocabulary: Iterable[str]) -> Conventions:
        words = list(vocabulary)
        unusual = fold("\n".join(word for word in words if not word.isalpha()))

        def count(pattern: str) -> int:
            return len(regex.findall(f"^(?:{pattern})$", unusual, regex.MULTILINE | regex.IGNORECASE))

        letters = r"[\p{L}\p{M}]+"
        negations = count("n't")
        inner = count(f"{letters}'{letters}") - negations
        leading = count(f"'{letters}") + negations
        trailing = count(f"{letters}'")
        hyphenated = count(f"{letters}(?:-{letters})+")
        capitalised = [word for word in words if word[:1].isupper()]
        return cls(
            has_capitals=len(capitalised) >= CAPITALISED_SHARE * len(words),
            keeps_hyphens=not count("-") or hyphenated >= HYPHENATED_SHARE * len(words),
            keeps_last_hyphen=count(f"{letters}-") >= ENOUGH,
            keeps_abbreviations=count(rf"(?:{letters}\.)+") >= ENOUGH,
            keeps_initials=count(r"\p{L}\.") > 0 or sum(len(word) == 1 for word in capitalised) < 2 * ENOUGH,
            keeps_ordinals=count(r"\d+\.") >= ENOUGH,
            cuts_negation=negations > 0,
            cuts_before_apostrophe=leading > max(inner, trailing),
            cuts_after_apostrophe=trailing > inner and trailing >= leading,
        )
