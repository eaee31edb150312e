"""Building a corpus from nothing, simulated: a related corpus's model tags, and the gold tags play the corrector."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from efbench.corpus.copies import Copies
from efbench.corpus.corpus import Corpus
from efbench.errors import InputError, require
from efbench.evaluation.scored import Record
from efbench.experiment.study import Study, Trial
from efbench.knowledge.learning import Sources
from efbench.model.ensemble import Ensemble
from efbench.model.presets import Preset
from efbench.predictions.resampling import accuracy
from efbench.selection import choose_sentences, cover_common_words, distinct_sentences, doubt_in
from efbench.taggers.contract import TAGGER_N_BEST
from efbench.training.ensemble import train_ensemble
from efbench.training.options import TrainingOptions


@dataclass(frozen=True)
class FromRelatedCorpus(Study):
    """A study of what corrected words buy, with a related corpus (`knowledge.also`) and without one.

    In each round, `select` chooses from the training part until there are so many `tokens`, and a model is trained on
    them. `with related` starts from the related corpus's model, and keeps learning from that corpus too. `gold alone`
    starts from the sentences that cover the commonest words. `words_changed` is the share of the round's words whose
    tag the annotator had to give or to change.
    """

    tokens: tuple[int, ...] = (1_000, 5_000)
    steps: ClassVar[str] = "Corrected words"

    def __post_init__(self) -> None:
        is_rising = all(earlier < later for earlier, later in pairwise([0, *self.tokens]))
        require(self.tokens and is_rising, "study.tokens are rising numbers above 0.")

    def run(self, trial: Trial) -> list[Record]:
        """Each system's accuracy on the test part after each round."""
        train, test = trial.parts.train, trial.parts.test
        related = trial.knowledge.related(train)
        if related is None:
            raise InputError("This study needs a related corpus as knowledge.also.")
        require(self.tokens[-1] < train.text.n_tokens, f"The training part has only {train.text.n_tokens:,} words.")
        related = related.select(Copies([train.text, test.text]).others(related.text))
        first = _trained(trial, related)
        start = accuracy(first.predict(test.text), test.gold)

        records: list[Record] = [{"system": "related alone", "part": n, "accuracy": start} for n in (0, *self.tokens)]
        records += self._rounds(trial, "gold alone", None, None)
        records.append({"system": "with related", "part": 0, "accuracy": start})
        records += self._rounds(trial, "with related", first, related)
        return records + [{**record, "part": "test"} for record in records if record["part"] == self.tokens[-1]]

    def _rounds(self, trial: Trial, system: str, model: Ensemble | None, related: Corpus | None) -> Iterator[Record]:
        pool, test = trial.parts.train, trial.parts.test
        chosen = np.zeros(0, int)
        for n_tokens in self.tokens:
            rest = np.setdiff1d(distinct_sentences(pool.text), chosen)
            text = pool.text.select(rest)
            budget = n_tokens - int(pool.text.lengths[chosen].sum())
            if model:
                doubt = doubt_in(text, [model.predict(text, TAGGER_N_BEST)], model.vocabulary)
                new = rest[choose_sentences(text, doubt, budget)]
                batch = pool.select(new)
                changed = 1 - accuracy(model.predict(batch.text), batch.gold)
            else:
                new, changed = rest[cover_common_words(text, budget)], 1.0
            chosen = np.union1d(chosen, new)
            model = _trained(trial, pool.select(chosen), related)
            score = accuracy(model.predict(test.text), test.gold)
            yield {"system": system, "part": n_tokens, "accuracy": score, "words_changed": changed}


def _trained(trial: Trial, corpus: Corpus, related: Corpus | None = None) -> Ensemble:
    sources = None if related is None else Sources(also=related)
    preset = Preset(trial.taggers, trial.combiners)
    return train_ensemble(corpus, preset, TrainingOptions(seed=trial.seed), sources).ensemble
