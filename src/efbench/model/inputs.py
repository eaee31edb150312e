"""A text on its way to a model's taggers, and their output on its way back to the text as it was written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA
from efbench.corpus.text import Text
from efbench.model.explanation import Explanation, Opinion
from efbench.predictions.prediction import Prediction

if TYPE_CHECKING:
    from efbench.normalising.normaliser import Respelt
    from efbench.normalising.unseen import Ruling

RULE = "a rule"
TAGS_LOST_WITH_ACCENTS = 0.5  # The word that was meant often has the same tag as the one that was guessed.


class TaggerInput(NamedTuple):
    """A text as it is `written` and as it is `respelt`, with any values that the user gave and that rules give."""

    written: Text
    respelt: Respelt | None
    all_given: Mapping[str, Labels]
    ruling: Ruling | None

    @property
    def text(self) -> Text:
        """What the taggers see."""
        source = self.ruling or self.respelt
        return source.text if source else self.written

    @property
    def given(self) -> Mapping[str, Labels]:
        """The given values of the words that the taggers see."""
        if not self.ruling or not self.all_given:
            return self.all_given
        kept = np.flatnonzero(self.ruling.kept)
        layers = {layer: labels.take(kept) for layer, labels in self.all_given.items()}
        return {layer: labels for layer, labels in layers.items() if labels.names}

    def predictions(self, tagged: dict[str, Prediction]) -> dict[str, Prediction]:
        """The taggers' output, for all words of the written text."""
        if ruling := self.ruling:
            tagged = {layer: ruling.complete(layer, own, self.all_given.get(layer)) for layer, own in tagged.items()}
        return {layer: self._doubting_accents(layer, own) for layer, own in tagged.items()}

    def _doubting_accents(self, layer: str, prediction: Prediction) -> Prediction:
        """The taggers take guessed accents for true, so their confidence is lowered by the chance of a wrong guess."""
        if not self.respelt or not len(self.respelt.guessed) or prediction.best_scores is None:
            return prediction
        _, guessed, doubts = self.respelt
        if layer in self.all_given:
            doubts = doubts * ~self.all_given[layer].take(guessed).present()
        scores = prediction.best_scores.copy()
        scores[guessed] *= 1 - doubts[:, None] * (1 if layer == LEMMA else TAGS_LOST_WITH_ACCENTS)
        return replace(prediction, best_scores=scores)

    def explanations(self, layer: str, explained: list[Explanation]) -> list[Explanation]:
        """The taggers' explanations in one layer, for all words of the written text."""
        by_token = dict(enumerate(explained))
        if self.ruling:
            by_token = dict(zip(np.flatnonzero(self.ruling.kept).tolist(), explained, strict=True))
            by_token |= self._by_rule(layer, self.ruling)
        explanations = []
        for token, word in enumerate(self.written.words.strings()):
            own = by_token[token]
            respelling = [f"read as {own.word}, as the corpus would spell it"] if own.word not in (word, "") else []
            explanations.append(replace(own, word=str(word), details=[*respelling, *own.details]))
        return explanations

    def _by_rule(self, layer: str, ruling: Ruling) -> dict[int, Explanation]:
        places = ruling.places[layer]
        values = ruling.values[layer]
        if layer in self.all_given:
            values = self.all_given[layer].take(places).otherwise(values)
        explanations = {}
        for token, kind, value in zip(
            places.tolist(), ruling.kinds.take(places).strings(), values.strings(), strict=True
        ):
            why = "an address is its own lemma" if kind == "address" else f"the corpus has no such {kind}"
            ranking = [(value, 1.0)] if value else []
            explanations[token] = Explanation("", value, ranking, [Opinion(RULE, value, None, None)], [why])
        return explanations
