"""Features of each word that come from a corpus's annotation, as a hash per word."""

from collections.abc import Callable

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.corpus import DOCUMENT, Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.features.hashing import hash_runs, hash_strings
from efbench.features.word_features import token_feature

HEAD = "head"
RELATION = "deprel"
# The dependents whose word tells most about their head, by their relations in Universal Dependencies.
FUNCTION_WORDS = {"case": ("case",), "mark": ("mark",), "aux": ("aux", "cop"), "det": ("det",)}
SUBJECTS = ("nsubj", "csubj")
_NOT_OF_THE_WORD = (DOCUMENT, HEAD, RELATION, "deps", "misc")


def hashed(labels: Labels) -> Ints:
    """A hash of each label, which unlike its number is the same in every part of a corpus. A missing label is 0."""
    return np.append(hash_strings(labels.names), 0)[labels.ids]


def has_roles(corpus: Corpus) -> bool:
    """Whether the corpus has dependency relations."""
    return RELATION in corpus.layers and bool(corpus.layers[RELATION].present().any())


def other_layers(corpus: Corpus) -> tuple[str, ...]:
    """The layers that describe a word itself, besides the gold."""
    return tuple(
        name for name, labels in corpus.layers.items() if name not in _NOT_OF_THE_WORD and len(labels.names) > 1
    )


def role_features(corpus: Corpus) -> dict[str, Ints]:
    """Each word's place in the dependency tree."""
    relations = corpus.layers[RELATION]
    heads = _heads(corpus)
    role = hashed(relations)
    gold = hashed(corpus.gold)
    words = token_feature(corpus.text, "lower")

    def of_head(values: Ints) -> Ints:
        return np.append(values, 0)[heads]

    def of_dependent(values: Ints, kinds: tuple[str, ...]) -> Ints:
        dependents = relations.satisfy(_is_one_of(kinds)) & (heads != NO_ANSWER)
        found = np.zeros(len(values), np.int64)
        found[heads[dependents]] = values[dependents]
        return found

    return {
        "role": role,
        "side": np.where(heads == NO_ANSWER, 0, np.sign(heads - np.arange(len(heads)))),
        "head_role": of_head(role),
        "head_gold": of_head(gold),
        "dependents": _sets_of_dependents(heads, role),
        "subject_gold": of_dependent(gold, SUBJECTS),
        **{name: of_dependent(words, kinds) for name, kinds in FUNCTION_WORDS.items()},
    }


def _is_one_of(kinds: tuple[str, ...]) -> Callable[[str], bool]:
    return lambda relation: relation.partition(":")[0] in kinds


def _heads(corpus: Corpus) -> Ints:
    """The index of each word's head; `NO_ANSWER` for a root, and where the head is missing or outside the sentence."""
    text = corpus.text
    labels = corpus.layers.get(HEAD, Labels.missing(text.n_tokens))
    numbers = [int(name) if name.isdecimal() and len(name) < 9 else 0 for name in labels.names]
    positions = np.array([*numbers, 0])[labels.ids]
    sentences = text.sentence_of_token()
    inside = (positions > 0) & (positions <= text.lengths[sentences])
    return np.where(inside, text.offsets[sentences] + positions - 1, NO_ANSWER)


def _sets_of_dependents(heads: Ints, role: Ints) -> Ints:
    """A hash of the distinct roles of each word's dependents."""
    attached = heads != NO_ANSWER
    pairs = np.unique(np.column_stack([heads[attached], role[attached]]), axis=0)
    sizes = np.bincount(pairs[:, 0], minlength=len(heads))
    return hash_runs(pairs[:, 1], offsets_of(sizes))
