"""When a tagger saves time by scoring only a shortlist of its tags."""

from efbench.corpus.corpus import Corpus

MANY_TAGS = 100  # With more, scoring them all takes most of a tagger's time.
# A tagger that has learned from fewer spreads its doubt over so many tags that it would look too sure without them.
FEWEST_WORDS = 4_000


def is_large_enough(corpus: Corpus) -> bool:
    """Whether a model of this corpus is sure enough to pass over its unlikely tags."""
    return bool(corpus.gold.present().sum() >= FEWEST_WORDS)


def shortlist_for(corpus: Corpus, size: int) -> int:
    """The size of a tagger's shortlists, or 0 if a model of this corpus is to score all tags."""
    return size if len(corpus.gold.names) > max(MANY_TAGS, size) and is_large_enough(corpus) else 0
