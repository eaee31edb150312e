"""How a corpus cuts its tokens, as far as its vocabulary shows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from efbench.segmentation.characters import fold

HYPHENATED_SHARE = 0.008  # Of the vocabulary. Corpora that cut at hyphens still keep a few, as in `e-mail`.
ENOUGH = 5  # Fewer words of a pattern may be slips.


class Conventions(NamedTuple):
    has_capitals: bool
    keeps_hyphens: bool  # well-known
    keeps_last_hyphen: bool  # pre- and post-war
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
            return len(re.findall(f"^(?:{pattern})$", unusual, re.MULTILINE | re.IGNORECASE))

        letters = r"[^\W\d]+"
        negations = count("n't")
        inner = count(f"{letters}'{letters}") - negations
        leading = count(f"'{letters}") + negations
        trailing = count(f"{letters}'")
        hyphenated = count(f"{letters}(?:-{letters})+")
        return cls(
            has_capitals=any(word[:1].isupper() for word in words) or not words,
            keeps_hyphens=not count("-") or hyphenated >= HYPHENATED_SHARE * len(words),
            keeps_last_hyphen=count(f"{letters}-") >= ENOUGH,
            keeps_initials=count(r"[^\W\d]\.") > 0 or count(r"[^\W\d]") < 2 * ENOUGH,
            keeps_ordinals=count(r"\d+\.") >= ENOUGH,
            cuts_negation=negations > 0,
            cuts_before_apostrophe=leading > max(inner, trailing),
            cuts_after_apostrophe=trailing > inner and trailing >= leading,
        )
