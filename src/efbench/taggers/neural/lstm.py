"""A bidirectional LSTM over embeddings of words, affixes and ambiguity classes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity, with_given_tags
from efbench.features.external import external_features_of
from efbench.features.guesses import DRAWS
from efbench.features.hashing import EMPTY, FREE, hash_onto, hash_rows, mix, slot_of, slots_of, table_of
from efbench.features.memo import REMEMBERED_WORDS, Memo
from efbench.features.word_features import spelling, token_feature
from efbench.features.word_parts import inner_ngrams
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel
from efbench.taggers.contract import GuidedModel, TaggerModel
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels.ranking import Ranking, ranked
from efbench.taggers.kernels.scoring import shortlisted
from efbench.taggers.neural.training import ABSENT, Inputs, Network, Recipe, train
from efbench.taggers.shortlists import MANY_TAGS, ShortlistingTagger

FEATURES = (
    *("lower", "shape", "last_part", "style", "class", "likely", "lower_class", "first_likely", "last_likely"),
    *("prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4"),
)
CLASSES = ("class", "likely", "lower_class", "first_likely", "last_likely")
MIN_COUNT = 2
FREQUENT = 15
MIN_WORDS_WITH_NGRAM = 3


def _values(features: dict[str, Ints]) -> Ints:
    """A row for each of `FEATURES`."""
    # Words that look unknown in training stay so, or the network would learn them by heart and not learn to guess.
    known = features["known"] if "known" in features else features["likely"] != NO_ANSWER
    features = features | {"lower": features["lower"] * known}
    return np.array([features[name] for name in FEATURES], np.int64)


@kernel
def _look_up(values: Ints, keys: Ints, rows: Ints) -> Ints:
    """The embedding's row for each token and feature."""
    found = np.empty(values.shape[::-1], np.int32)
    for column in range(len(values)):
        for token, value in enumerate(values[column]):
            found[token, column] = rows[slot_of(keys, mix(mix(EMPTY, value), column))]
    return found


def _token_features(text: Text, ambiguity: dict[str, Ints]) -> dict[str, Ints]:
    return {name: token_feature(text, name) for name in FEATURES if name not in ambiguity} | ambiguity


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    """For each of `FEATURES`, the sorted keys that have an embedding. Their rows follow each other from 1.

    After them come those of the letter `ngrams`, if there are any, and those of `n_tags` tags, for the `DRAWS`.
    """

    keys: tuple[Ints, ...]
    ngrams: Ints | None = None
    n_tags: int = 0

    @classmethod
    def of(cls, features: dict[str, Ints], ngrams: Ints | None, n_tags: int) -> FeatureIndex:
        counted = [np.unique(hash_rows(values), return_counts=True) for values in _values(features)]
        return cls(
            tuple(keys[counts >= MIN_COUNT] for keys, counts in counted), ngrams, n_tags if DRAWS[0] in features else 0
        )

    def without(self, names: tuple[str, ...]) -> FeatureIndex:
        kept = (keys[:0] if name in names else keys for name, keys in zip(FEATURES, self.keys, strict=True))
        return replace(self, keys=tuple(kept))

    @property
    def n_rows(self) -> int:
        return self._first_ngram + (0 if self.ngrams is None else len(self.ngrams)) + self.n_tags

    @property
    def _first_ngram(self) -> int:
        return 1 + sum(map(len, self.keys))

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        """All features' keys, each mixed with its feature's number. Any other key gets row 0, which is absent."""
        columns = np.repeat(np.arange(len(self.keys)), [len(known) for known in self.keys])
        return table_of(hash_onto(np.concatenate(self.keys), columns), np.arange(1, self._first_ngram, dtype=np.int32))

    @cached_property
    def _table_of_ngrams(self) -> tuple[Ints, Ints]:
        assert self.ngrams is not None
        return table_of(self.ngrams, self._first_ngram + np.arange(len(self.ngrams), dtype=np.int32))

    def rows_of(self, name: str, values: Ints) -> Ints:
        keys, rows = self._table
        return rows[slots_of(keys, hash_rows(values, np.full(len(values), FEATURES.index(name))))]

    def rows(self, words: Labels, features: dict[str, Ints]) -> Ints:
        """Tokens by features."""
        columns = [_look_up(_values(features), *self._table)]
        if self.ngrams is not None:
            keys, rows = self._table_of_ngrams
            ngrams = inner_ngrams(words.names)
            columns.append(rows[slots_of(keys, ngrams.ravel())].reshape(ngrams.shape)[words.ids])
        if self.n_tags:
            draws = np.array([features[name] for name in DRAWS]).T
            columns.append(np.where(draws == NO_ANSWER, ABSENT, self.n_rows - self.n_tags + draws))
        return np.ascontiguousarray(np.hstack(columns), np.int32)


def _common_ngrams(words: Labels) -> Ints:
    keys, counts = np.unique(inner_ngrams(words.names), return_counts=True)
    return keys[(counts >= MIN_WORDS_WITH_NGRAM) & (keys != FREE)]


@dataclass(frozen=True, eq=False)
class LstmModel(GuidedModel):
    """A `reads_external` one has learned with the vectors of its text's external features.

    With a `shortlist`, frequent words take only the tags that its `dictionary` has for them.
    """

    tagset: tuple[str, ...]
    ambiguity: Ambiguity
    index: FeatureIndex
    network: Network
    reads_external: bool = False
    shortlist: int = 0
    dictionary: TagDictionary | None = None

    @classmethod
    def train(cls, corpus: Corpus, vectors: Floats, settings: Lstm, seed: int) -> LstmModel:
        tagset = corpus.gold.names
        ambiguity = Ambiguity.of(corpus, settings.guessing)
        features = _token_features(corpus.text, ambiguity.out_of_fold(corpus))
        index = FeatureIndex.of(features, _common_ngrams(corpus.text.words) if settings.letters else None, len(tagset))
        if not settings.classes:
            index = index.without(CLASSES)
        inputs = Inputs(corpus.text.offsets, index.rows(corpus.text.words, features), vectors)
        network = train(inputs, index.n_rows, corpus.gold, settings.recipe(corpus), seed)
        model = cls(tagset, ambiguity, index, network)
        if not settings.shortlist_for(corpus):
            return model
        return replace(model, shortlist=settings.shortlist, dictionary=TagDictionary.frequent(corpus, FREQUENT, 1))

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        external = external_features_of(text)
        vectors = external.vectors() if external and self.reads_external else np.zeros((text.n_tokens, 0), np.float32)
        return self.predict_with(text, vectors, n_best, allowed)

    def predict_with(self, text: Text, vectors: Floats, n_best: int, allowed: Allowed | None = None) -> Prediction:
        candidates = (self.dictionary or self._no_dictionary).candidates(text, allowed, self.tagset)
        is_bare = not external_features_of(text) and not vectors.shape[1]
        inputs = self._by_word(text) if is_bare and allowed is None else self._by_token(text, vectors, allowed)
        # A shortlist from the word alone would pass over what a lexicon or the vectors tell.
        is_shortlisted = bool(self.shortlist) and is_bare
        if is_shortlisted:
            of_words = (inputs if allowed is None else self._by_word(text)).rows
            candidates = shortlisted(candidates, len(self.tagset), text.words.ids, partial(self._shortlists, of_words))
        tags, scores = self.network.rank(inputs, candidates, max(n_best, 1), are_few=is_shortlisted)
        return ranked(Labels(tags[:, 0].copy(), self.tagset), Ranking(tags[:, :n_best], scores[:, :n_best]))

    def _shortlists(self, rows: Ints, words: Ints) -> Ints:
        keys = hash_rows(*rows[words].T)
        return self._memo.values(keys, lambda new: self.network.best_tags_alone(rows[words[new]], self.shortlist))

    @cached_property
    def _memo(self) -> Memo:
        return Memo(REMEMBERED_WORDS, np.int16, (self.shortlist,))

    def _by_token(self, text: Text, vectors: Floats, allowed: Allowed | None) -> Inputs:
        ambiguity = self.ambiguity.features(text.words)
        if not self.reads_external and (external := external_features_of(text)):
            ambiguity = external.fill_in(ambiguity, self.tagset)
        if allowed is not None:
            ambiguity = with_given_tags(ambiguity, allowed.given.ids_in(self.tagset))
        return Inputs(text.offsets, self.index.rows(text.words, _token_features(text, ambiguity)), vectors)

    def _by_word(self, text: Text) -> Inputs:
        """One input for all tokens of a word, but for the style of their sentences."""
        no_style = np.full(len(text.words.names), FREE)
        features = spelling(text.words) | self.ambiguity.by_word(text.words) | {"style": no_style}
        rows = self.index.rows(Labels(np.arange(len(no_style)), text.words.names), features)
        styles = self.index.rows_of("style", token_feature(text, "style")[text.offsets[:-1]]).repeat(text.lengths)
        return Inputs(text.offsets, rows, np.zeros((len(rows), 0), np.float32), text.words.ids, styles)

    @cached_property
    def _no_dictionary(self) -> TagDictionary:
        return TagDictionary.empty(len(self.tagset))


@dataclass(frozen=True)
class Lstm(ShortlistingTagger):
    """A one-layer BiLSTM tagger (Plank et al. 2016), with embedded affixes in place of a character model.

    It sees the whole sentence, and so errs in other places than the linear taggers. Ties go to the tag first seen
    in training. Without `epochs`, it makes 8 over 150,000 tokens: up to 25 over fewer, and down to 4 over more.
    Without `hidden`, it has 128 units, or 64 for over 100 tags, where scoring the tags takes most of the time,
    and for fewer tokens than `wide_from`.
    In training, the two directions take turns to guess the next tag as well, a task with the weight `look_ahead`.

    `effort` is a factor on those epochs. `guessing` adds what an `UnknownWordModel` makes of each word, and
    `letters` its letter n-grams (Bojanowski et al. 2017).
    Without `classes` it is not told which tags a word had in training.
    If `factored`, tags that have a part in common, such as `Case=Gen`, learn from each other.
    """

    width: int = 64
    hidden: int | None = None
    epochs: int | None = None
    batch_tokens: int = 400
    rate: float = 0.003
    embedding_rate: float = 0.02
    dropout: float = 0.2
    trait_dropout: float = 0.2
    look_ahead: float = 0.4
    guessing: bool = False
    letters: bool = False
    classes: bool = True
    effort: float = 1.0
    wide_from: int = 0
    factored: bool = False
    handles_blanks = True
    reads_external_features = True

    def __post_init__(self) -> None:
        sizes = (
            self.width,
            self.hidden or 1,
            self.epochs or 1,
            self.batch_tokens,
            self.rate,
            self.embedding_rate,
            self.effort,
        )
        require(min(sizes) > 0, "Its sizes and rates must be above 0.")
        require(0 <= self.dropout < 1 and 0 <= self.trait_dropout < 1, "Dropout is a share below 1.")
        require(self.look_ahead >= 0, "look_ahead is a weight of 0 or more.")

    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel:
        external = external_features_of(corpus.text)
        vectors = external.vectors() if external else np.zeros((corpus.text.n_tokens, 0), np.float32)
        return replace(LstmModel.train(corpus, vectors, self, seed), reads_external=bool(external))

    def recipe(self, corpus: Corpus) -> Recipe:
        n_annotated = corpus.gold.present().sum()
        epochs = self.epochs or math.ceil(self.effort * np.clip(round(8 * (150_000 / n_annotated) ** 0.4), 4, 25))
        is_wide = len(corpus.gold.names) <= MANY_TAGS and n_annotated >= self.wide_from
        return Recipe(
            self.width,
            self.hidden or (128 if is_wide else 64),
            epochs,
            self.batch_tokens,
            self.rate,
            self.embedding_rate,
            self.dropout,
            self.trait_dropout,
            self.look_ahead,
            self.factored,
        )
