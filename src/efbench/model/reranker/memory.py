"""What the training words say about words, joint tags, lemmas and edits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA
from efbench.features.hashing import hash_rows, hash_strings, slots_of, table_of
from efbench.features.sparse import count_pairs, top_entries
from efbench.features.tally import Tally
from efbench.features.word_features import word_feature
from efbench.lemmas.lemmatiser import Lemmatiser, Proposals
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags

# The names of the counts are stored, and "bundle" in them is the joint tag.
# Counted over running words.
WORD_COUNTS = (
    *("word", "word lemma", "lower", "lower lemma"),
    *("word bundle", "word bundle lemma", "word coarse", "word coarse lemma"),
)
# Counted over the lines of the word list that have a lemma.
LINE_COUNTS = (
    *("lemma", "lemma coarse", "lemma bundle", "bundle"),
    *("tail bundle", "tail coarse", "head bundle", "head tail"),
    *("end3 coarse", "end4 coarse"),
)
ENDINGS = ("lower", "suffix4", "suffix3", "suffix2", "suffix1", "nothing")
N_FAVOURITES = 3
LEMMA_KEYS = ("lemma", "end3", "end4", "length")
LONG_LEMMA = 7  # Letters. Longer lemmas count as this long.
_NO_LEXICON = Lexicon.empty()


class Candidates(NamedTuple):
    """Some words' possible lemmas, and for each of them the `LEMMA_KEYS`."""

    proposals: Proposals
    keys: dict[str, Ints]


@dataclass(frozen=True, eq=False)
class Favourites:
    """A hash table of each key's most frequent values, plus 1."""

    keys: Ints
    values: Ints

    @classmethod
    def count(cls, keys: Ints, values: Ints) -> Favourites:
        """From pairs of a key and a value."""
        distinct, rows = np.unique(keys, return_inverse=True)
        counts = count_pairs(rows, values, (len(distinct), values.max(initial=0) + 1))
        return cls(*table_of(distinct, top_entries(counts, N_FAVOURITES)[0] + 1))

    def look_up(self, keys: Ints) -> Ints:
        """A row per key, padded with `NO_ANSWER`."""
        return self.values[slots_of(self.keys, keys)] - 1


@dataclass(frozen=True, eq=False)
class Memory:
    """The counts from the training words that the reranker's features look up.

    The tags of the lemmatiser's word list are the names of joint tags.
    """

    joint_tags: JointTags
    lemmatiser: Lemmatiser
    tallies: dict[str, Tally]
    favourites: dict[str, Favourites]

    @classmethod
    def of(cls, joint_tags: JointTags, word_list: Lexicon) -> Memory:
        """From the training words, each with its joint tag, its lemma and its count."""
        keys = _keys_of_lines(joint_tags, word_list)
        tallies = {name: Tally.count(_hashes(keys, name), word_list.counts) for name in WORD_COUNTS}

        tagged = keys["bundle"] != NO_ANSWER
        shared = keys_at(keys, tagged & joint_tags.shares_tag[keys["bundle"]])
        tags = joint_tags.tags.ids[shared["bundle"]]
        favourites = {name: Favourites.count(hash_rows(tags, shared[name]), shared["bundle"]) for name in ENDINGS}

        lemmatised = word_list.lemmas.present()
        keys = keys_at(keys, lemmatised)
        lemmas = [word_list.lemmas.names[lemma] for lemma in word_list.lemmas.ids[lemmatised].tolist()]
        edits = Proposals.of(word_list.words.names, word_list.words.ids[lemmatised], lemmas)
        keys |= {"head": edits.heads, "tail": edits.tails}
        tallies |= {name: _count(_hashes(keys, name)) for name in LINE_COUNTS}

        keys = keys_at(keys, tagged[lemmatised])
        favourites["coarse"] = Favourites.count(keys["lemma"], keys["coarse"] + 1)
        favourites["bundle"] = Favourites.count(_hashes(keys, "tail suffix1 coarse"), keys["bundle"])
        parts = joint_tags.parts[keys["bundle"]]
        lines, attributes = np.nonzero(parts != NO_ANSWER)
        tallies["lemma attribute"] = _count(hash_rows(keys["lemma"][lines], attributes))
        tallies["lemma attribute part"] = _count(hash_rows(keys["lemma"][lines], attributes, parts[lines, attributes]))
        return cls(joint_tags, Lemmatiser.learn(word_list), tallies, favourites)

    @property
    def layers(self) -> tuple[str, ...]:
        """The layers of tags, and then that of lemmas if there are any."""
        has_lemmas = bool(self.lemmatiser.word_list.lemmas.names)
        return (*self.joint_tags.layers, LEMMA) if has_lemmas else tuple(self.joint_tags.layers)

    def values(self, layer: str) -> tuple[str, ...]:
        """Those that training had."""
        return (self.lemmatiser.word_list.lemmas if layer == LEMMA else self.joint_tags.layers[layer]).names

    def candidates(self, words: Sequence[str], lexicon: Lexicon, least_share: float) -> Candidates:
        """The lemmatiser's proposals for these distinct words. A model without lemmas takes none from the lexicon."""
        proposals = self.lemmatiser.propose(words, lexicon if LEMMA in self.layers else _NO_LEXICON, least_share)
        keys = _lemma_keys(proposals.lemmas)
        return Candidates(proposals, {name: keys[name][proposals.lemmas.ids] for name in LEMMA_KEYS})

    def count(self, name: str, keys: Mapping[str, Ints]) -> Floats:
        """How often the keys with these names came together."""
        return self.tallies[name].sums_of_rows([keys[part] for part in name.split()])

    def joint_tags_by_ending(self, keys: Mapping[str, Ints], tags: Ints) -> Ints:
        """The usual joint tags of these words under these shared tags: by the whole word, then by shorter endings."""
        return np.hstack([self.favourites[name].look_up(hash_rows(tags, keys[name])) for name in ENDINGS])

    def joint_tags_by_analogy(self, keys: Mapping[str, Ints]) -> tuple[Ints, Ints]:
        """Pairs of a row and a joint tag that words of its known `lemma`'s kind have with its `tail` and `suffix1`."""
        kinds = self.favourites["coarse"].look_up(keys["lemma"])
        rows, ranks = np.nonzero(kinds != NO_ANSWER)
        cases = {**keys_at(keys, rows), "coarse": kinds[rows, ranks] - 1}
        joint_tags = self.favourites["bundle"].look_up(_hashes(cases, "tail suffix1 coarse"))
        found = np.nonzero(joint_tags != NO_ANSWER)
        return rows[found[0]], joint_tags[found]


def word_keys(words: Labels) -> dict[str, Ints]:
    """The hashes of each distinct word and of its endings."""
    keys = {name: word_feature(words, name) for name in ("word", *ENDINGS[:-1])}
    return {**keys, "nothing": np.zeros(len(words.names), np.int64)}


def _lemma_keys(lemmas: Labels) -> dict[str, Ints]:
    """For each distinct lemma."""
    endings = {f"end{length}": word_feature(lemmas, f"suffix{length}") for length in (3, 4)}
    lengths = np.fromiter(map(len, lemmas.names), np.int64, len(lemmas.names))
    return {"lemma": hash_strings(lemmas.names), **endings, "length": np.minimum(lengths, LONG_LEMMA)}


def _keys_of_lines(joint_tags: JointTags, word_list: Lexicon) -> dict[str, Ints]:
    words = word_list.words
    keys = {name: column[words.ids] for name, column in word_keys(words).items()}
    lemmas = word_list.lemmas
    keys |= {name: np.append(column, 0)[lemmas.ids] for name, column in _lemma_keys(lemmas).items()}
    keys["bundle"] = word_list.tags.ids_in(joint_tags.names)
    keys["coarse"] = np.append(joint_tags.coarse, NO_ANSWER)[keys["bundle"]]
    return keys


def _hashes(keys: Mapping[str, Ints], names: str) -> Ints:
    return hash_rows(*map(keys.__getitem__, names.split()))


def _count(hashes: Ints) -> Tally:
    return Tally.count(hashes, np.ones(len(hashes)))


def keys_at(keys: Mapping[str, Ints], rows: Ints | Bools) -> dict[str, Ints]:
    """Some rows of each column."""
    return {name: column[rows] for name, column in keys.items()}
