"""Features of words, their neighbours and their sentence, for any language."""

from collections.abc import Sequence

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.text import Text
from efbench.features.traits import trait
from efbench.taggers.kernels.templates import Tokens, tokens_of

STATIC = (
    *("word", "lower", "shape", "last_part", "prefix1", "prefix2", "prefix3", "prefix4"),
    *("suffix1", "suffix2", "suffix3", "suffix4", "suffix5", "suffix2 shape"),
    *("class", "likely shape", "lower_class shape", "style shape", "style likely", "first_likely", "last_likely shape"),
    *("lower-2", "lower-1", "lower+1", "lower+2", "lower-1 lower", "lower lower+1", "lower-1 lower+1"),
    *("suffix2-1", "suffix2+1", "shape-1 shape shape+1", "shape shape+1 shape+2", "shape-2 shape-1 shape"),
    *("class+1", "likely+1 likely+2", "class likely+1", "lower likely+1", "class likely+1 likely+2"),
)
# What the tags before tell a greedy tagger, the CRF has to guess from the words before.
HISTORY = ("tag-1", "tag-2 tag-1", "tag-1 lower", "tag-1 class", "tag-1 likely+1", "tag-2 tag-1 class", "tag-3 class")
LOOKING_BACK = (
    "class-1",
    "likely-2 likely-1",
    "likely-1 class",
    "likely-1 lower",
    "likely-1 likely+1",
    "likely-2 likely-1 class",
)
LEAN = (
    *("word", "prefix2", "suffix1", "suffix2 shape", "suffix3", "suffix4", "class", "lower_class shape", "style shape"),
    *("lower-1", "lower+1", "lower-1 lower", "lower lower+1", "shape-1 shape shape+1", "class+1", "class likely+1"),
    *("likely+1 likely+2", "lower likely+1", "tag-2 tag-1", "tag-1 lower", "tag-1 class", "tag-1 likely+1"),
)
# The arguments of `TagDictionary.frequent`.
SETTLED, SETTLED_IF_LEAN = (100, 0.999), (30, 0.99)


def rich_tokens(text: Text, given: dict[str, Ints], templates: Sequence[str], backwards: bool) -> Tokens:
    """`given` are the traits that do not follow from the text alone, those of `Ambiguity` among them."""
    unknown = given["count"] == 0

    def lookup(name: str) -> Ints:
        if name == "word":
            return np.where(unknown, 0, trait(text, name))
        return given[name] if name in given else trait(text, name)

    tokens = tokens_of(text, templates, lookup)
    return (
        tokens._replace(offsets=text.n_tokens - text.offsets[::-1], traits=tokens.traits[::-1].copy())
        if backwards
        else tokens
    )
