"""When a tagger saves time by scoring only a shortlist of its tags."""

from copy import copy
from dataclasses import dataclass
from typing import Self

from efbench.corpus.corpus import Corpus
from efbench.errors import require
from efbench.taggers.contract import Tagger

MANY_TAGS = 100  # With more, scoring them all takes most of a tagger's time.
# A tagger that has learned from fewer spreads its doubt over so many tags that it would look too sure without them.
FEWEST_WORDS = 4_000


def is_large_enough(corpus: Corpus) -> bool:
    """Whether a model of this corpus is sure enough to pass over its unlikely tags."""
    return bool(corpus.gold.present().sum() >= FEWEST_WORDS)


@dataclass(frozen=True, kw_only=True)
class ShortlistingTagger(Tagger):
    """Among very many tags, a rare word's context chooses only from a `shortlist` of so many. With 0, it never does.

    With `always_shortlist`, it does so however small the corpus and its tagset are.
    """

    shortlist: int = 0
    always_shortlist: bool = False

    def shortlist_for(self, corpus: Corpus) -> int:
        """The size of the shortlists in a model of this corpus, or 0 if it is to score all tags."""
        require(self.shortlist >= 0, "shortlist is a number of tags, or 0 for all.")
        n_tags = len(corpus.gold.names)
        pays = self.always_shortlist or (n_tags > MANY_TAGS and is_large_enough(corpus))
        return self.shortlist if pays and n_tags > self.shortlist else 0

    def for_parts_of(self, corpus: Corpus) -> Self:
        size = self.shortlist_for(corpus)
        settled = copy(self)  # A subclass may hold corpora, which `replace` would want again.
        vars(settled).update(shortlist=size, always_shortlist=size > 0)
        return settled
