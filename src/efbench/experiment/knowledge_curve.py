"""What a lexicon, raw text or a related corpus adds, by the amount of gold."""

import logging
from dataclasses import dataclass
from typing import ClassVar

from efbench.corpus.copies import Copies
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.evaluation.scored import Record
from efbench.experiment.knowledge import MoreKnowledge
from efbench.experiment.stacking import run_systems
from efbench.experiment.study import Study, Trial
from efbench.features.lexicon import count_tags
from efbench.knowledge.related import Guide, same_tagset, thinned
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class KnowledgeCurve(Study):
    """A learning curve.

    Scores the last combiner with and without `knowledge`, on sentences from all over the training part.

    The curve has about so many `tokens`, and the part `test` is the last of them. With `rivals`, a related corpus is
    also learned alone, and joined to the gold. If its tagset is another, each tag first becomes the gold tag that
    it meets most often when a tagger of the related corpus tags the gold.
    """

    tokens: tuple[int, ...] = (2_500, 5_000, 10_000, 20_000)
    rivals: bool = True
    steps: ClassVar[str] = "Gold tokens"

    def __post_init__(self) -> None:
        require(self.tokens and min(self.tokens) > 0, "tokens are numbers above 0.")

    def run(self, trial: Trial) -> list[Record]:
        """A record for each system and amount of gold."""
        require(trial.knowledge, "This study needs knowledge.lexicon, knowledge.raw or knowledge.also.")
        records = []
        for n_tokens in self.tokens:
            log.info("With %d gold tokens", n_tokens)
            gold = thinned(trial.parts.train, n_tokens)
            scores = {"gold alone": _score(trial, gold, MoreKnowledge())}
            if self.rivals and (related := trial.knowledge.related(gold)):
                scores |= _rivals(trial, gold, related)
            scores["with knowledge"] = _score(trial, gold, trial.knowledge)
            records += [{"system": system, "part": n_tokens, **score} for system, score in scores.items()]
        return records + [{**record, "part": "test"} for record in records if record["part"] == self.tokens[-1]]


def _score(trial: Trial, train: Corpus, knowledge: MoreKnowledge) -> Record:
    test = trial.parts.test
    stack = run_systems(
        trial.taggers, trial.combiners, trial.protocol, knowledge, train, None, test.text, trial.seed, trial.workers
    )
    *_, last = stack.test.columns.values()
    return accuracy_record(last, test)


def accuracy_record(prediction: Prediction, test: Corpus) -> Record:
    """A prediction's accuracy on the test part, with its counts."""
    correct = int(is_right(prediction, test.gold).sum())
    n_tokens = int(test.gold.present().sum())
    return {"accuracy": correct / n_tokens, "tokens": n_tokens, "correct": correct}


def _rivals(trial: Trial, gold: Corpus, related: Corpus) -> dict[str, Record]:
    related = related.select(Copies([gold.text, trial.parts.test.text]).others(related.text))
    tags = related.gold if same_tagset(gold.gold, related.gold) else _translated(related, gold, trial.seed)
    both = Corpus(Text.join([gold.text, related.text]), Labels.join([gold.gold, tags]))
    return {
        "related alone": _score(trial, Corpus(related.text, tags), MoreKnowledge()),
        "concatenation": _score(trial, both, MoreKnowledge()),
    }


def _translated(related: Corpus, gold: Corpus, seed: int) -> Labels:
    theirs = Guide.learn(related, seed).tagger.predict(gold.text).tags
    meetings = count_tags(theirs.ids, gold.gold.ids, (len(theirs.names), len(gold.gold.names))).toarray()
    translations = {
        tag: gold.gold.names[row.argmax()] for tag, row in zip(theirs.names, meetings, strict=True) if row.any()
    }
    return related.gold.mapped(translations.get)
