"""Where sentences end: a tag on each token."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints, rank_in_group
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hashing import hash_rows, hash_strings
from efbench.runtime.compiled import kernel
from efbench.segmentation.classifier import Classifier, Examples, Settings
from efbench.segmentation.conventions import Conventions
from efbench.segmentation.passages import Passage
from efbench.segmentation.questions import Question
from efbench.segmentation.sentence_lstm import SentenceLstm
from efbench.segmentation.sentence_rules import end_sentences
from efbench.segmentation.units import BREAK, Units, following
from efbench.taggers.contract import TaggerModel

QUICK_TEMPLATES = (
    *("place", "rule lower", "rule word+1", "lower+1 shape+1 shape", "lower shape+1", "lower lower+1"),
    *("rule lower-1", "rule lower+2", "lower-1 lower", "lower+1 lower+2", "rule suffix2", "rule suffix2+1"),
    *("place shape-1 gap-1", "place shape+2 gap+1", "place shape-1 length-1", "place since"),
    *("rule prefix3+1", "rule suffix3", "rule suffix3-1", "place suffix2-1"),
)
TEMPLATES = (
    *QUICK_TEMPLATES,
    *("rule suffix3+1", "rule suffix2-1", "rule suffix2+2", "rule lower-2", "rule lower+3"),
    *("lower+1 suffix2+2", "suffix2 lower+1", "place shape-1 shape-2", "place shape+2 shape+3", "place until"),
    *("rule prefix2+1", "rule prefix4+1", "rule prefix3", "rule prefix3+2", "rule suffix1 suffix1+1"),
    *("rule suffix4-1", "place suffix1-1"),
)
QUICK = Settings(QUICK_TEMPLATES, tolerance=0.005, epochs=5, rate=0.2)
THOROUGH = Settings(TEMPLATES, tolerance=0.001, epochs=8, rate=0.1)

WINDOW = 200  # How many tokens a `SentenceModel.tagger` reads at a time.
RULE_ERRORS_FOR_LSTM = 0.15  # Per sentence. With fewer, an LSTM gained nothing on development data.
TEMPERATURE = 1.25  # The classifier is too sure of itself.
COST = 0.25  # What a sentence's probability to be right must exceed for it to be worth proposing.
UNLIKELY, CERTAIN = 0.002, 0.9
MOST_ENDS_WITHIN = 200
_STEPS = (0, 1, 2, 3, 3, 4, 4, 4, *[5] * 8, 6)


@dataclass(frozen=True, eq=False)
class SentenceModel:
    """Each gap gets a probability, from the tokens around it and the rules' answer. An `lstm` revises the doubtful.

    Only models of format 2 have a `tagger`, whose tags their classifier reads.
    """

    conventions: Conventions
    tagger: TaggerModel | None
    classifier: Classifier
    lstm: SentenceLstm | None = None

    @classmethod
    def fit(
        cls, passages: Sequence[Passage], conventions: Conventions, tags: Labels | None, settings: Settings, seed: int
    ) -> SentenceModel:
        """With the `tags` of the corpus's words, it gets an LSTM if punctuation leaves many ends in doubt."""
        examples = [
            Examples(_ask(passage.tokens, conventions, None), passage.ends, passage.tokens.gaps != BREAK)
            for passage in passages
        ]
        classifier = Classifier.fit(examples, settings, seed)
        n_rule_errors = sum((example.question.rule != example.answers).sum() for example in examples)
        is_hard = n_rule_errors > RULE_ERRORS_FOR_LSTM * sum(example.answers.sum() for example in examples)
        lstm = SentenceLstm.fit(passages, tags, seed) if tags is not None and is_hard else None
        return cls(conventions, None, classifier, lstm)

    def ends(self, tokens: Units) -> Bools:
        probabilities = self.classifier.probabilities(_ask(tokens, self.conventions, self.tagger), TEMPERATURE)
        probabilities[tokens.gaps == BREAK] = 1
        if self.lstm:
            self.lstm.revise(tokens, probabilities)
        return _most_right(probabilities)


def _windows(words: Labels, paragraphs: Ints) -> Text:
    starts = np.flatnonzero(rank_in_group(paragraphs) % WINDOW == 0)
    return Text(words, np.append(starts, len(words)))


def _folded(tokens: Units) -> Labels:
    names = Labels.of(tokens.types.folded.list())
    return Labels(names.ids[tokens.forms.ids], names.names)


def _ask(tokens: Units, conventions: Conventions, tagger: TaggerModel | None) -> Question:
    rule = end_sentences(tokens, conventions)
    kinds = tokens.feature("kind")
    places = hash_rows(kinds, following(kinds), 2 * tokens.gaps + rule)
    since, until = _distances(rule)
    given = {"place": places, "rule": rule, "since": since, "until": until, "pos": np.zeros(len(tokens), np.int8)}
    if tagger:
        tags = tagger.predict(_windows(_folded(tokens), tokens.paragraphs)).tags
        given["pos"] = hash_strings(tags.names)[tags.ids]
    return Question(tokens, places, rule, given)


@kernel
def _distances(ends: Bools) -> tuple[Ints, Ints]:
    """Roughly how many tokens lie between each token and the end before it, and the end after it."""
    since = np.empty(len(ends), np.int8)
    until = np.empty(len(ends), np.int8)
    end = -1
    for token in range(len(ends)):
        since[token] = _STEPS[min(token - end, len(_STEPS) - 1)]
        end = token if ends[token] else end
    end = len(ends)
    for token in range(len(ends) - 1, -1, -1):
        until[token] = _STEPS[min(end - token, len(_STEPS) - 1)]
        end = token if ends[token] else end
    return since, until


def _most_right(probabilities: Floats) -> Bools:
    """The ends that give the most sentences that are expected to be right, less a cost for each.

    Without punctuation, few gaps are more likely ends than not, and yet a sentence must end somewhere.
    """
    places = np.concatenate(([-1], (probabilities > np.float64(UNLIKELY)).nonzero()[0]))
    ends = np.zeros(len(probabilities), bool)
    _choose_ends(probabilities, places, np.zeros(len(places)), np.zeros(len(places), np.int64), ends)
    return ends


@kernel
def _choose_ends(probabilities: Floats, places: Ints, gains: Floats, before: Ints, ends: Bools) -> None:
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
    last = len(places) - 1
    while last:
        ends[places[last]] = True
        last = before[last]
