"""Trained taggers and the combiner over them, as one tagger."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from efbench.arrays import Bools
from efbench.combiners.contract import CombinerModel
from efbench.corpus.labels import NO_ANSWER, Labels, NormalForm, look_up
from efbench.corpus.sentence_ends import cut_long_text
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.sparse import row_of_entry
from efbench.model import storage
from efbench.model.explanation import Explanation, explain
from efbench.predictions.allowed import RUNNERS_UP, Allowed
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable
from efbench.taggers.contract import TAGGER_N_BEST, TaggerModel

if TYPE_CHECKING:
    from efbench.knowledge.knowledge import Knowledge
    from efbench.lexicon.lexicon import Lexicon
    from efbench.predictions.calibration import Calibration

EXPLAINED_TAGS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble(TaggerModel):
    """Trained taggers, its `members`, and the combiner over them: the middle of a `Pipeline`.

    Without a combiner there is one member, whose scores a `calibration` turns into the probability of being right.
    `record` says how the ensemble was made and how accurate it was.
    """

    members: dict[str, TaggerModel]
    foreign: tuple[str, ...]
    combiner: CombinerModel | None
    vocabulary: dict[str, int]
    record: dict[str, Any]
    knowledge: Knowledge | None = None
    calibration: Calibration | None = None

    @classmethod
    def load(cls, path: str | Path) -> Ensemble:
        """The ensemble in a file that holds nothing else."""
        model = storage.load(path)
        require(isinstance(model, cls), f"{path} holds a {type(model).__name__}. Open it with `efbench.load`.")
        return model

    def save(self, path: str | Path) -> None:
        """Write the ensemble to a file, which `efbench.load` opens as a model of one layer."""
        storage.save(self, path)

    def __repr__(self) -> str:
        return f"<Ensemble of {', '.join(self.members)}>"

    @property
    def gives_probabilities(self) -> bool:
        """Whether its scores can be taken for the probability of being right."""
        return bool(self.combiner or self.calibration)

    def known(self, text: Text) -> Bools:
        """For each word, whether the training corpus has it."""
        words = text.words.normalised(self.normal_form) if self.normal_form else text.words
        return (look_up(words.names, self.vocabulary) >= 0)[words.ids]

    def share_seen_once(self) -> float | None:
        """The share of the training words that occur only once, if a member has kept their counts."""
        for member in self.members.values():
            if ambiguity := getattr(member, "ambiguity", None):
                counts = np.bincount(row_of_entry(ambiguity.counts), ambiguity.counts.data)
                return float((counts == 1).sum() / counts.sum())
        return None

    def with_lexicon(self, lexicon: Lexicon) -> Ensemble:
        """The same members and combiner, with features from this lexicon. Those of the papers can take none."""
        from efbench.knowledge.knowledge import Knowledge
        from efbench.knowledge.unknown_words import GoldWords  # Late, so that other models start quickly.

        gold = GoldWords.known_to(self.members.values())
        if not gold or not lexicon.tags.names:
            return self
        return replace(self, knowledge=(self.knowledge or Knowledge()).with_lexicon(lexicon, gold))

    @cached_property
    def normal_form(self) -> NormalForm | None:
        """The Unicode form of the words that the members learned. None if they mix forms: then text stays as it is."""
        words = "\n".join(self.vocabulary)
        return next((form for form in get_args(NormalForm) if unicodedata.is_normalized(form, words)), None)

    def table(self, text: Text, given: Labels | Allowed | None = None) -> PredictionTable:
        """What each member says."""
        allowed = _allowed(text, given)
        text = self._as_learned(text)
        columns = {}
        foreign = {}
        for name, member in self.members.items():
            if name in self.foreign:
                foreign[name] = member.predict(text).tags
            else:
                columns[name] = _ask(member, text, allowed, TAGGER_N_BEST)
        return PredictionTable(text, columns, foreign, self.known(text))

    def predict(self, text: Text, n_best: int = 0, given: Labels | Allowed | None = None) -> Prediction:
        """`given` tags come back as they are, and are context for their neighbours; `NO_ANSWER` marks the blanks.

        In their place may stand the sets of tags that are `Allowed`.
        """
        allowed = _allowed(text, given)
        if allowed is None:
            return self._predict(text, None, n_best)
        return allowed.enforce(self._predict(text, allowed, n_best + RUNNERS_UP), n_best, or_first=True)

    def predict_within(self, text: Text, allowed: Allowed, n_best: int = 0) -> Prediction:
        """As `predict`, but with allowed tags only."""
        return self.predict(text, n_best, allowed)

    def explain(self, sentences: Iterable[Sequence[str]]) -> list[Explanation]:
        """One explanation per token."""
        text = Text.of(sentences)
        table = self.table(text)
        as_written = replace(table, text=text)
        if not self.combiner:
            return explain(as_written, self.predict(text, TAGGER_N_BEST), [[]] * text.n_tokens)
        return explain(as_written, self.combiner.predict(table, EXPLAINED_TAGS), self.combiner.explain(table))

    def _predict(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        if self.combiner:
            return self.combiner.predict(self.table(text, allowed), n_best)
        (member,) = self.members.values()
        text = self._as_learned(text)
        prediction = _ask(member, text, allowed, n_best)
        if n_best and self.calibration:
            return self.calibration.apply(prediction, self.known(text).astype(int))
        return prediction

    def _as_learned(self, text: Text) -> Text:
        text = cut_long_text(text.normalised(self.normal_form) if self.normal_form else text)
        return self.knowledge.add_features(text) if self.knowledge else text


def _allowed(text: Text, given: Labels | Allowed | None) -> Allowed | None:
    """None if every token is free."""
    if given is None:
        return None
    allowed = Allowed.of(given) if isinstance(given, Labels) else given
    require(isinstance(allowed, Allowed), "Given tags are a Labels, such as Labels.of(['DET', None]).")
    require(len(allowed.rows) == text.n_tokens, f"There are {len(allowed.rows)} given tags for {text.n_tokens} words.")
    return allowed if (allowed.rows != NO_ANSWER).any() else None


def _ask(member: TaggerModel, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
    return member.predict(text, n_best) if allowed is None else member.predict_within(text, allowed, n_best)
