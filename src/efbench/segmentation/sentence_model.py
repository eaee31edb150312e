"""Where sentences end: a tag on each token."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints, rank_in_group
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hashing import hash_rows, hash_strings
from efbench.runtime.compiled import kernel
from efbench.segmentation.classifier import Classifier, Lesson, Question, Settings
from efbench.segmentation.conventions import Conventions
from efbench.segmentation.passages import Passage
from efbench.segmentation.sentence_rules import end_sentences
from efbench.segmentation.units import BREAK, Units, following
from efbench.taggers.contract import TaggerModel
from efbench.taggers.perceptron import Perceptron

QUICK_TEMPLATES = (
    *("place", "rule lower", "rule word+1", "lower+1 shape+1 shape", "lower shape+1", "lower lower+1"),
    *("rule lower-1", "rule lower+2", "lower-1 lower", "lower+1 lower+2", "rule suffix2", "rule suffix2+1"),
    *("place shape-1 gap-1", "place shape+2 gap+1", "place shape-1 length-1", "place since"),
)
TEMPLATES = (
    *QUICK_TEMPLATES,
    *("rule suffix3", "rule suffix3+1", "rule suffix2-1", "rule suffix2+2", "rule lower-2", "rule lower+3"),
    *("lower+1 suffix2+2", "suffix2 lower+1", "place shape-1 shape-2", "place shape+2 shape+3", "place until"),
    *("pos pos+1 rule", "pos-1 pos rule", "pos+1 pos+2 rule", "pos-1 pos pos+1", "pos pos+1 pos+2"),
    *("pos-2 pos-1 pos", "pos+1 pos+2 pos+3", "place pos+1", "place pos", "pos lower+1", "lower pos+1"),
    *("lower+1 pos+2", "pos-1 lower", "lower+1 pos+2 pos+3", "pos+1 lower+2"),
)
QUICK = Settings(QUICK_TEMPLATES, tolerance=0.005, epochs=5, rate=0.1)
THOROUGH = Settings(TEMPLATES, tolerance=0.001, epochs=8, rate=0.07)

WINDOW = 200  # The tagger must not learn from where sentences end, so it reads this many tokens at a time.
TAGGER_FOLDS = 3
TEMPERATURE = 1.25  # The classifier is too sure of itself.
COST = 0.25  # What a sentence's chance to be right must exceed for it to be worth proposing.
UNLIKELY, CERTAIN = 0.002, 0.9
MOST_ENDS_WITHIN = 200


@dataclass(frozen=True, eq=False)
class SentenceModel:
    """Each gap gets a probability, from the tokens around it, their tags and the rules' answer."""

    conventions: Conventions
    tagger: TaggerModel | None
    classifier: Classifier

    @classmethod
    def fit(
        cls, passages: Sequence[Passage], conventions: Conventions, tags: Labels | None, settings: Settings, seed: int
    ) -> SentenceModel:
        """`tags` are those of the corpus's words."""
        lessons = []
        for fold in range(TAGGER_FOLDS):
            others = [passage for number, passage in enumerate(passages) if number % TAGGER_FOLDS != fold]
            tagger = _train_tagger(others, tags, seed)
            for passage in passages[fold::TAGGER_FOLDS]:
                question = _ask(passage.tokens, conventions, tagger)
                lessons.append(Lesson(question, passage.ends, passage.tokens.gaps != BREAK))
        return cls(conventions, _train_tagger(passages, tags, seed), Classifier.fit(lessons, settings, seed))

    def ends(self, tokens: Units) -> Bools:
        probabilities = self.classifier.probabilities(_ask(tokens, self.conventions, self.tagger), TEMPERATURE)
        probabilities[tokens.gaps == BREAK] = 1
        return _most_right(probabilities)


def _windows(words: Labels, paragraphs: Ints) -> Text:
    starts = np.flatnonzero(rank_in_group(paragraphs) % WINDOW == 0)
    return Text(words, np.append(starts, len(words)))


def _folded(tokens: Units) -> Labels:
    names = Labels.of(tokens.types.folded.list())
    return Labels(names.ids[tokens.forms.ids], names.names)


def _train_tagger(passages: Sequence[Passage], tags: Labels | None, seed: int) -> TaggerModel | None:
    if tags is None or not passages:
        return None
    words = Labels.join([_folded(passage.tokens) for passage in passages])
    text = _windows(words, np.zeros(len(words), np.int32))
    gold = tags.take(np.concatenate([passage.words[:-1] for passage in passages]))
    return Perceptron(epochs=3).fit(Corpus(text, gold), seed) if gold.names else None


def _ask(tokens: Units, conventions: Conventions, tagger: TaggerModel | None) -> Question:
    rule = end_sentences(tokens, conventions)
    kinds = tokens.token_feature("kind")
    places = hash_rows(kinds, following(kinds), 2 * tokens.gaps + rule)
    since, until = _distances(rule)
    given = {"place": places, "rule": rule, "since": since, "until": until, "pos": np.zeros(len(tokens), np.int8)}
    if tagger:
        tags = tagger.predict(_windows(_folded(tokens), tokens.paragraphs)).tags
        given["pos"] = hash_strings(tags.names)[tags.ids]
    return Question(tokens, places, rule, given)


def _distances(ends: Bools) -> tuple[Ints, Ints]:
    """Roughly how many tokens lie between each token and the end before it, and the end after it."""
    bounds = np.concatenate([[-1], np.flatnonzero(ends), [len(ends)]])
    places = np.arange(len(ends))
    passed = np.cumsum(ends)
    steps = np.array([0, 1, 2, 3, 3, 4, 4, 4, *[5] * 8, 6], np.int8)
    since = places - bounds[passed - ends]
    until = bounds[passed + 1] - places
    return steps.take(since, mode="clip"), steps.take(until, mode="clip")


@kernel
def _most_right(probabilities: Floats) -> Bools:
    """The ends that give the most sentences that are expected to be right, less a cost for each.

    Without punctuation, few gaps are more likely ends than not, and yet a sentence must end somewhere.
    """
    places = np.append(-1, np.flatnonzero(probabilities > UNLIKELY))
    gains = np.zeros(len(places))
    before = np.zeros(len(places), np.int64)
    for last in range(1, len(places)):
        gains[last] = -np.inf
        unbroken = probabilities[places[last]]
        for first in range(last - 1, max(last - MOST_ENDS_WITHIN, -1), -1):
            starts = probabilities[places[first]] if first else 1.0
            gain = gains[first] + starts * unbroken - COST
            if gain > gains[last]:
                gains[last] = gain
                before[last] = first
            if starts > CERTAIN:
                break
            unbroken *= 1 - starts
    ends = np.zeros(len(probabilities), np.bool_)
    last = len(places) - 1
    while last:
        ends[places[last]] = True
        last = before[last]
    return ends
