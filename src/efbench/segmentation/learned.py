"""A segmenter that learns a corpus's tokens, sentences and words."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import Labels, index_of, merge_names
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.segmentation import sentence_model, token_model
from efbench.segmentation.abbreviations import AbbreviationModel
from efbench.segmentation.conventions import Spelling
from efbench.segmentation.passages import passages_of, tells_spacing
from efbench.segmentation.respelling import Respeller
from efbench.segmentation.sentence_model import SentenceModel
from efbench.segmentation.stages import StagedSegmenter, Words
from efbench.segmentation.token_model import TokenModel
from efbench.segmentation.units import NO_GAP, Units
from efbench.segmentation.word_cases import WordCases
from efbench.segmentation.word_model import WordModel

FOLDS = 9


@dataclass(frozen=True, eq=False, repr=False)
class LearnedSegmenter(StagedSegmenter):
    """The rules of the untrained segmenter, and models that overrule them where the corpus does.

    `vocabulary` has the corpus's words and tokens. `words` is None if it never splits a run of letters. If it does
    but has no multiword tokens, as the Penn Treebank with `can not`, the parts are tokens.
    """

    vocabulary: dict[str, int]
    tokens: TokenModel
    sentences: SentenceModel
    words: WordModel | None
    has_multiword_tokens: bool
    reads_layout: bool = False
    respeller: Respeller | None = None
    abbreviations: AbbreviationModel | None = None

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.vocabulary)

    @cached_property
    def uncut_forms(self) -> Collection[str]:
        forms = {word.lower() for word in self.vocabulary if " " in word}
        if self.words:
            forms.update(compress(self.words.table.numbers, self.words.table.usually.tolist()))
        return forms

    def cut_tokens(self, pieces: Units) -> Bools:
        return self.tokens.cuts(pieces)

    def end_sentences(self, tokens: Units) -> Bools:
        return self.sentences.ends(tokens)

    def respell(self, pieces: Units, verses: Ints) -> Units:
        return self.respeller.respell(pieces, verses) if self.respeller else pieces

    def mark_abbreviations(self, pieces: Units, cuts: Bools, goes_on: Bools) -> None:
        if self.abbreviations:
            stops = self.abbreviations.stops(pieces)
            goes_on[stops] = True
            if self.tokens.conventions.keeps_abbreviations:
                cuts[stops - 1] = False
                cuts[stops] = True

    def split_tokens(self, tokens: Units, written: Units) -> Words:
        if not self.words:
            return Words.one_each(written)
        split = Words(written, *self.words.words(tokens, written.forms))
        return split if self.has_multiword_tokens else Words.one_each(_cut_apart(split))


def _cut_apart(split: Words) -> Units:
    """A token for each word, wherever the words spell their token."""
    tokens, words, offsets = split
    bounds = offsets_of(np.fromiter(map(len, words.names), np.int64)[words.ids])
    is_spelt = np.diff(bounds[offsets]) == tokens.ends - tokens.starts
    owners = np.repeat(np.arange(len(tokens)), np.diff(offsets))
    places = tokens.starts[owners] + bounds[:-1] - bounds[offsets[owners]]
    cuts = is_spelt[owners] & (places > tokens.starts[owners])
    starts = np.insert(tokens.starts, owners[cuts] + 1, places[cuts])
    ends = np.insert(tokens.ends, owners[cuts], places[cuts])
    return Units(tokens.text, tokens.codes, starts, ends, np.insert(tokens.gaps, owners[cuts], NO_GAP))


def train_segmenter(
    text: Text,
    surface: Surface | None,
    quick: bool = False,
    seed: int = 0,
    tags: Labels | None = None,
    raw: Iterable[str] = (),
) -> LearnedSegmenter:
    """Learn to cut text from a corpus's own spacing, or from the usual one if it has none.

    `tags`, a coarse one for each word, help to find sentences that no punctuation ends. `quick` does without
    them and with fewer features. Passages of `raw` text show further abbreviations.
    """
    require(text.n_tokens, "A segmenter cannot learn from an empty corpus.")
    surface = surface or Surface.of_words(text.words)
    passages = passages_of(text, surface, FOLDS, seed)
    cases = WordCases.of(passages)
    told = tells_spacing(surface.spaced())
    tokens = TokenModel.fit(passages, told, token_model.QUICK if quick else token_model.THOROUGH, seed)
    # Where only names have capitals, a small letter after a stop says nothing.
    conventions = tokens.conventions._replace(has_capitals=cases.starts_with_capitals)
    settings = sentence_model.QUICK if quick else sentence_model.THOROUGH
    return LearnedSegmenter(
        index_of(merge_names(text.words.normalised().names, surface.forms.normalised().names)),
        tokens,
        SentenceModel.fit(passages, conventions, None if quick else tags, settings, seed),
        WordModel.fit(passages, text.words, seed),
        has_multiword_tokens=bool(surface.lengths.max() > 1),
        reads_layout=True,
        respeller=Respeller.of(passages, cases),
        abbreviations=AbbreviationModel.of(cases, raw),
    )
