"""What the training words say about words, bundles, lemmas and edits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.boosted_forest.tally import Tally
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.features.hashing import hash_rows, hash_strings
from efbench.features.sparse import count_pairs, top_entries
from efbench.lemmas.lemmatiser import Lemmatiser, Proposals
from efbench.lemmas.lexicon import Lexicon
from efbench.model.bundles import Bundles

LEMMA = "lemma"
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
ENDINGS = (slice(None), slice(-4, None), slice(-3, None), slice(-2, None), slice(-1, None), slice(0))
BUNDLES_PER_ENDING = 3


@dataclass(frozen=True, eq=False)
class Memory:
    """The tags of the lemmatiser's word list are the names of bundles."""

    bundles: Bundles
    lemmatiser: Lemmatiser
    tallies: dict[str, Tally]

    @classmethod
    def of(cls, bundles: Bundles, word_list: Lexicon) -> Memory:
        keys = _keys_of_lines(bundles, word_list)
        tallies = {name: Tally.count(_hashes(keys, name), word_list.counts) for name in WORD_COUNTS}

        lemmatised = word_list.lemmas.present()
        keys = {name: column[lemmatised] for name, column in keys.items()}
        words = word_list.words
        lemmas = [word_list.lemmas.names[lemma] for lemma in word_list.lemmas.ids[lemmatised].tolist()]
        edits = Proposals.of(words.names, words.ids[lemmatised], lemmas, 1.0)
        keys |= {"head": edits.heads, "tail": edits.tails}
        tallies |= {name: _count(_hashes(keys, name)) for name in LINE_COUNTS}

        bundled = keys["bundle"] != NO_ANSWER
        parts = bundles.parts[keys["bundle"][bundled]]
        lines, attributes = np.nonzero(parts != NO_ANSWER)
        owners = keys["lemma"][bundled][lines]
        tallies["lemma attribute"] = _count(hash_rows(owners, attributes))
        tallies["lemma attribute part"] = _count(hash_rows(owners, attributes, parts[lines, attributes]))
        return cls(bundles, Lemmatiser.learn(word_list), tallies)

    @property
    def layers(self) -> tuple[str, ...]:
        has_lemmas = bool(self.lemmatiser.word_list.lemmas.names)
        return (*self.bundles.layers, LEMMA) if has_lemmas else tuple(self.bundles.layers)

    def count(self, name: str, keys: Mapping[str, Ints]) -> Floats:
        """How often the keys with these names came together."""
        return self.tallies[name].look_up(_hashes(keys, name))[:, 1]

    def bundles_by_ending(self, words: Sequence[str], tags: Ints) -> Ints:
        """The usual bundles of these words under these shared tags: by the whole word, then by shorter endings."""
        columns = []
        for ending, (index, best) in zip(ENDINGS, self._ending_tables, strict=True):
            columns.append(best[look_up(_ending_keys(words, tags, ending), index)])
        return np.hstack(columns)

    @cached_property
    def _ending_tables(self) -> list[tuple[dict[str, int], Ints]]:
        word_list = self.lemmatiser.word_list
        bundles = word_list.tags.ids_in(self.bundles.names)
        lines = np.flatnonzero((bundles != NO_ANSWER) & self.bundles.shares_tag[bundles])
        words = [word_list.words.names[word] for word in word_list.words.ids[lines].tolist()]
        tables = []
        for ending in ENDINGS:
            keys = Labels.of(_ending_keys(words, self.bundles.tags.ids[bundles[lines]], ending))
            counts = count_pairs(keys.ids, bundles[lines], (len(keys.names) + 1, len(self.bundles)))
            tables.append((index_of(keys.names), top_entries(counts, BUNDLES_PER_ENDING)[0]))
        return tables


def word_keys(words: Sequence[str]) -> dict[str, Ints]:
    return {"word": hash_strings(words), "lower": hash_strings(map(str.lower, words))}


def lemma_keys(lemmas: Sequence[str]) -> dict[str, Ints]:
    endings = {f"end{length}": hash_strings(lemma[-length:] for lemma in lemmas) for length in (3, 4)}
    return {"lemma": hash_strings(lemmas), **endings}


def _keys_of_lines(bundles: Bundles, word_list: Lexicon) -> dict[str, Ints]:
    words = word_list.words
    keys = {name: column[words.ids] for name, column in word_keys(words.names).items()}
    lemmas = word_list.lemmas
    keys |= {name: column[lemmas.ids] for name, column in lemma_keys([*lemmas.names, ""]).items()}
    keys["bundle"] = word_list.tags.ids_in(bundles.names)
    keys["coarse"] = np.append(bundles.coarse, NO_ANSWER)[keys["bundle"]]
    return keys


def _hashes(keys: Mapping[str, Ints], names: str) -> Ints:
    return hash_rows(*(keys[name] for name in names.split()))


def _count(hashes: Ints) -> Tally:
    return Tally.count(hashes, np.ones(len(hashes)))


def _ending_keys(words: Sequence[str], tags: Ints, ending: slice) -> list[str]:
    return [f"{tag} {word.lower()[ending]}" for word, tag in zip(words, tags.tolist(), strict=True)]
