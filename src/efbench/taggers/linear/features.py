"""Features of words, their neighbours and their sentence, for any language."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.features.ambiguity import Ambiguity, with_given_tags
from efbench.features.external import external_features_of
from efbench.features.tag_parts import MOST_COARSE_TAGS
from efbench.features.word_features import spelling, token_feature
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
# With an unknown-word model.
GUESSED = ("likely", "likely sure", "likely_set", "likely second", "second sure", "third", "likely_set class")
# Neighbours agree at the start of a word in Bantu languages, and at its end in many others.
BOTH_ENDS = ("prefix3 suffix2", "prefix2 suffix1")
AGREEMENT = (
    *("prefix2-1", "prefix2+1", "prefix2-1 prefix2", "prefix2 prefix2+1", "prefix2 likely+1"),
    *("suffix2-1 suffix2", "suffix2 suffix2+1", "suffix2 likely+1"),
)
AGREEMENT_WITH_TAG = ("tag-1 prefix2", "tag-1 suffix2")
# These come first: they are added up once per distinct word, and so cost next to nothing.
LEAN_OWN = (
    *("word", "prefix1", "prefix2", "prefix3", "suffix1", "suffix2 shape", "suffix3", "suffix4", "suffix5"),
    *("last_part", "class", "lower_class shape", "likely shape"),
)
LEAN_CONTEXT = (
    *("style shape", "lower-1", "lower+1", "lower-1 lower", "lower lower+1", "shape-1 shape shape+1", "class+1"),
    *("class likely+1", "likely+1 likely+2", "lower likely+1"),
    *("tag-2 tag-1", "tag-1 lower", "tag-1 class", "tag-1 likely+1"),
)
# As accurate with a tagset as coarse as UPOS, and a third quicker. With Brown's tags it would lose 0.2 points.
COARSE_CONTEXT = (
    *("lower-1", "lower+1", "lower lower+1", "shape-1 shape shape+1", "class likely+1", "likely+1 likely+2"),
    *("tag-2 tag-1", "tag-1 lower", "tag-1 class likely+1"),
)
# For a text with external features, by a feature that the external features must have.
EXTERNAL = {
    "guess": (
        *("guess", "guess guess_sure", "guess_set", "guess guess_second", "guess_second guess_sure", "guess_third"),
        *("guess_set class", "guess guess_sure class", "guess_set shape", "guess_set style shape", "guess+1"),
        *("guess-1", "guess_set+1", "guess guess+1", "guess+1 guess+2", "lower guess+1", "guess_set guess-1"),
        *("guess_set guess+1", "guess guess-1 guess+1"),
    ),
    "lexicon_class": (
        *("lexicon_class", "lexicon_class class", "lexicon_class likely", "lexicon_any shape", "lexicon_class+1"),
        *("lexicon_class guess-1", "lexicon_class lower-1", "lexicon_class lower+1", "lexicon_first"),
        *("lexicon_first lexicon_sure", "lexicon_first lexicon_sure guess-1", "lexicon_first+1 lexicon_sure+1"),
        *("lexicon_spelled", "lexicon_spelled lexicon_spelled_sure lexicon_where", "lexicon_spelled_set"),
        *("lexicon_spelled lexicon_spelled_second", "lexicon_spelled guess-1"),
    ),
    "raw_fine": (
        *("raw_coarse", "raw_fine", "raw_case", "raw_coarse-1", "raw_coarse+1", "raw_fine-1", "raw_fine+1"),
        "raw_coarse guess-1",
    ),
    "related_class": ("related_class", "related_first"),
    "guide": (
        *("guide", "guide guide_sure", "guide guide_second", "guide-1", "guide+1", "guide class", "guide guide-1"),
        *("guide lower", "guide suffix2", "guide shape", "guide guide+1", "guide guide_sure related_where"),
    ),
}
# A lean perceptron does without these, and with a shortlist it is no less accurate for that.
EXTERNAL_UNLESS_LEAN = {
    *("guess_set style shape", "guess_set+1", "guess+1 guess+2", "lower guess+1", "guess_set guess+1"),
    *("guess guess-1 guess+1", "lexicon_class guess-1", "lexicon_class lower+1", "lexicon_spelled guess-1"),
    *("lexicon_first lexicon_sure guess-1", "lexicon_first+1 lexicon_sure+1"),
}
_BEYOND_THE_WORD = re.compile("[-+]|style|guide")
# The arguments of `TagDictionary.frequent`.
SETTLED = (100, 0.999)
SETTLED_IF_LEAN = (15, 0.98)


def lean_templates(n_tags: int) -> tuple[str, ...]:
    """The templates of the lean perceptron, for a tagset of this size."""
    return (*LEAN_OWN, *(COARSE_CONTEXT if n_tags <= MOST_COARSE_TAGS else LEAN_CONTEXT))


def external_templates(text: Text) -> tuple[str, ...]:
    """The further templates that this text's external features allow."""
    external = external_features_of(text)
    names = external.names if external else ()
    return tuple(template for name, templates in EXTERNAL.items() if name in names for template in templates)


def with_external_templates(templates: tuple[str, ...], text: Text, lean: bool = False) -> tuple[str, ...]:
    """Both kinds in the order that decodes fastest: those of the word alone first, and those that read tags last."""
    further = [template for template in external_templates(text) if not (lean and template in EXTERNAL_UNLESS_LEAN)]
    own = [template for template in further if not _BEYOND_THE_WORD.search(template)]
    rest = [*templates, *(template for template in further if template not in own)]
    return (*own, *sorted(rest, key=lambda template: "tag-" in template)) if further else templates


def training_tokens(
    corpus: Corpus, ambiguity: Ambiguity, templates: Sequence[str], more_features: dict[str, Ints]
) -> Tokens:
    """`more_features` has a value per token for any feature that does not follow from the words."""
    if external := external_features_of(corpus.text):
        more_features = external.features() | more_features
    return _by_token(corpus.text, ambiguity.out_of_fold(corpus) | more_features, templates)


def rich_tokens(
    text: Text,
    ambiguity: Ambiguity,
    templates: Sequence[str],
    more_features: dict[str, Ints],
    given: Ints | None = None,
    tagset: tuple[str, ...] = (),
) -> Tokens:
    """New text, in which some tokens' tags may be `given`. A text with external features needs the model's `tagset`."""
    external = external_features_of(text)
    if external:
        text = Text(external.words_by_row(text.words), text.offsets)
    by_word = ambiguity.by_word(text.words)
    if external and "guess" in templates:
        by_word |= external.of_words.features
        more_features = external.of_tokens.features | more_features
    elif external:
        by_word = replace(external, rows=np.arange(len(text.words.names))).fill_in(by_word, tagset)
    if given is not None:
        features = {name: values[text.words.ids] for name, values in by_word.items()}
        return _by_token(text, with_given_tags(features, given) | more_features, templates)
    by_word = spelling(text.words) | by_word
    by_word["word"] = _if_known(by_word["word"], by_word["count"])
    return tokens_of(text, templates, partial(_look_up, text, more_features), by_word=by_word)


def _by_token(text: Text, features: dict[str, Ints], templates: Sequence[str]) -> Tokens:
    features = features | {"word": _if_known(token_feature(text, "word"), features["count"])}
    by_word = {name: values for name, values in spelling(text.words).items() if name not in features}
    return tokens_of(text, templates, partial(_look_up, text, features), by_word=by_word)


def _if_known(words: Ints, counts: Ints) -> Ints:
    return words * (counts > 0)


def _look_up(text: Text, features: dict[str, Ints], name: str) -> Ints:
    return features[name] if name in features else token_feature(text, name)
