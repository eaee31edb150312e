"""Features of words, their neighbours and their sentence, for any language."""

from collections.abc import Sequence
from functools import partial

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.features.ambiguity import Ambiguity, with_given_tags
from efbench.features.external import hints_of
from efbench.features.tag_parts import MOST_COARSE_TAGS
from efbench.features.word_features import spelling, trait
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
# With a speller.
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
# For a text with hints, by a trait that the hints must have.
HINTED = {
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
# The arguments of `TagDictionary.frequent`.
SETTLED = (100, 0.999)
SETTLED_IF_LEAN = (15, 0.98)


def lean_templates(n_tags: int) -> tuple[str, ...]:
    return (*LEAN_OWN, *(COARSE_CONTEXT if n_tags <= MOST_COARSE_TAGS else LEAN_CONTEXT))


def hinted_templates(text: Text) -> tuple[str, ...]:
    """The further templates that this text's hints allow."""
    hints = hints_of(text)
    names = hints.names if hints else ()
    return tuple(template for name, templates in HINTED.items() if name in names for template in templates)


def training_tokens(
    corpus: Corpus, ambiguity: Ambiguity, templates: Sequence[str], more_traits: dict[str, Ints]
) -> Tokens:
    """`more_traits` has a value per token for any trait that does not follow from the words."""
    if hints := hints_of(corpus.text):
        more_traits = hints.traits() | more_traits
    return _by_token(corpus.text, ambiguity.out_of_fold(corpus) | more_traits, templates)


def rich_tokens(
    text: Text,
    ambiguity: Ambiguity,
    templates: Sequence[str],
    more_traits: dict[str, Ints],
    given: Ints | None = None,
    tagset: tuple[str, ...] = (),
) -> Tokens:
    """New text, in which some tokens' tags may be `given`. A text with hints needs the model's `tagset`."""
    hints = hints_of(text)
    if hints or given is not None:
        traits = ambiguity.traits(text.words)
        if hints:
            traits = traits | hints.traits() if "guess" in templates else hints.fill_in(traits, tagset)
        if given is not None:
            traits = with_given_tags(traits, given)
        return _by_token(text, traits | more_traits, templates)
    by_word = spelling(text.words) | ambiguity.by_word(text.words)
    by_word["word"] = _if_known(by_word["word"], by_word["count"])
    return tokens_of(text, templates, partial(_look_up, text, more_traits), by_word=by_word)


def _by_token(text: Text, traits: dict[str, Ints], templates: Sequence[str]) -> Tokens:
    traits = traits | {"word": _if_known(trait(text, "word"), traits["count"])}
    by_word = {name: values for name, values in spelling(text.words).items() if name not in traits}
    return tokens_of(text, templates, partial(_look_up, text, traits), by_word=by_word)


def _if_known(words: Ints, counts: Ints) -> Ints:
    return words * (counts > 0)


def _look_up(text: Text, traits: dict[str, Ints], name: str) -> Ints:
    return traits[name] if name in traits else trait(text, name)
