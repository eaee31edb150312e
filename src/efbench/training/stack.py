"""Filling prediction tables with taggers' and combiners' output."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from efbench.arrays import Bools
from efbench.combiners.contract import Combiner
from efbench.corpus.corpus import Corpus
from efbench.corpus.split import folds
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import Learner, reassemble
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.taggers.contract import TAGGER_N_BEST, Tagger
from efbench.training.plan import Plan
from efbench.training.pool import Pool
from efbench.training.tasks import Outcome, Task

COMBINER_N_BEST = 6


@dataclass(frozen=True, eq=False)
class Stack:
    """Every system's output on the combiners' examples and on the test text, and what it cost."""

    examples: GoldTable
    test: PredictionTable
    outcomes: Mapping[str, Outcome]


def unlabelled_text(combiners: Mapping[str, Combiner]) -> Text | None:
    """The text that the semi-supervised combiners learn from, if there are any."""
    texts = {text.checksum: text for combiner in combiners.values() if (text := combiner.unlabelled_text())}
    require(len(texts) < 2, "The semi-supervised combiners of one run must share their unlabelled text.")
    return next(iter(texts.values()), None)


def stack_taggers(
    taggers: Mapping[str, Tagger],
    plans: Mapping[str, Plan],
    texts: Sequence[Text],
    seed: int,
    pool: Pool,
    trained_as: Callable[[Learner], Learner] = lambda learner: learner,
    keep_models: bool = False,
) -> Stack:
    """The taggers' output under their plans.

    `texts` are the test text, and perhaps unlabelled text for semi-supervised combiners.
    """
    plan = next(plans[name] for name, tagger in taggers.items() if not tagger.foreign)
    for tagger in taggers.values():
        tagger.prepare([plan.final.text, plan.examples.text, *texts])
    tasks = {
        name: _tagger_tasks(name, trained_as(tagger.for_parts_of(plans[name].final)), plans[name], texts, seed)
        for name, tagger in taggers.items()
    }
    for group in tasks.values():
        group[-1] = replace(group[-1], keep_model=keep_models)
    done = iter(pool.run("Taggers", [task for group in tasks.values() for task in group]))
    outcomes = {name: _merge(plans[name], [next(done) for _ in group]) for name, group in tasks.items()}

    def table(part: int, text: Text, known: Bools) -> PredictionTable:
        columns = {name: outcome.predictions[part] for name, outcome in outcomes.items()}
        foreign = {name: columns.pop(name).tags for name, tagger in taggers.items() if tagger.foreign}
        return PredictionTable(text, columns, foreign, known)

    known = np.empty(plan.examples.text.n_tokens, bool)
    for (learned, sentences), text in zip(plan.rounds, plan.texts, strict=True):
        known[plan.examples.text.tokens_of(sentences)] = _is_known(text, learned)
    tested, *extra = (table(part, text, _is_known(text, plan.final)) for part, text in enumerate(texts, 1))
    return Stack(GoldTable(table(0, plan.examples.text, known), plan.examples.gold, *extra), tested, outcomes)


def _tagger_tasks(name: str, learner: Learner, plan: Plan, texts: Sequence[Text], seed: int) -> list[Task]:
    """They predict the rounds' sentences in order, then the texts. A round on the final data shares its model."""

    def task(label: str, corpus: Corpus, *texts: Text) -> Task:
        return Task(label, learner, corpus, seed, [(text, TAGGER_N_BEST) for text in texts])

    if plan.rounds[0][0] is plan.final:
        return [task(name, plan.final, *plan.texts, *texts)]
    tasks: list[Task] = []
    for (learned, _), text in zip(plan.rounds, plan.texts, strict=True):
        tasks.append(task(f"{name}, fold {len(tasks) + 1}", learned, text))
    return [*tasks, task(name, plan.final, *texts)]


def _merge(plan: Plan, outcomes: list[Outcome]) -> Outcome:
    """One outcome, whose first prediction joins those of all rounds."""
    n_rounds = len(plan.rounds)
    pieces = [prediction for outcome in outcomes for prediction in outcome.predictions]
    seconds = [time for outcome in outcomes for time in outcome.predict_seconds]
    examples = reassemble(plan.examples.text, [sentences for _, sentences in plan.rounds], pieces[:n_rounds])
    return Outcome(
        predictions=[examples, *pieces[n_rounds:]],
        fit_seconds=sum(outcome.fit_seconds for outcome in outcomes),
        predict_seconds=[sum(seconds[:n_rounds]), *seconds[n_rounds:]],
        model=outcomes[-1].model,
    )


def _is_known(text: Text, learned: Corpus) -> Bools:
    return text.words.ids_in(learned.text.words.names) >= 0


def cross_validate_combiners(
    combiners: Mapping[str, Combiner], examples: GoldTable, n_folds: int, seed: int, pool: Pool
) -> dict[str, Prediction]:
    """Each combiner's tags for every sentence, from a model that has not seen that sentence's gold."""
    return cross_validate("Combiners", combiners, examples, examples.inputs, COMBINER_N_BEST, n_folds, seed, pool)


def cross_validate(
    stage: str,
    learners: Mapping[str, Any],
    examples: Any,
    inputs: Any,
    n_best: int,
    n_folds: int,
    seed: int,
    pool: Pool,
) -> dict[str, Prediction]:
    """Each learner's output for the `inputs` of each fold, after learning from the `examples` of the others."""
    parts = folds(examples.text, n_folds, seed)
    if not learners:
        return {}
    rounds = [(examples.select(rest), inputs.select(held_out)) for rest, held_out in parts]
    tasks = [
        Task(f"{name}, fold {k}", learner, learned, seed, [(tagged, n_best)])
        for name, learner in learners.items()
        for k, (learned, tagged) in enumerate(rounds, 1)
    ]
    pieces = (outcome.predictions[0] for outcome in pool.run(stage, tasks))
    sentences = [held_out for _, held_out in parts]
    return {name: reassemble(examples.text, sentences, [next(pieces) for _ in parts]) for name in learners}
