"""Filling prediction tables: taggers first, then combiners."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Bools
from efbench.combiners.contract import Combiner
from efbench.corpus.corpus import Corpus
from efbench.corpus.split import hold_out
from efbench.corpus.text import Text
from efbench.experiment.protocols import Plan, Protocol
from efbench.experiment.tasks import Outcome, Task
from efbench.experiment.workers import Workers
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import reassemble
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.taggers.contract import TAGGER_N_BEST, Tagger

COMBINER_N_BEST = 6


@dataclass(frozen=True, eq=False)
class Stack:
    """Every system's output on the combiners' examples and on the test text, and what it cost.

    A word is known if the taggers that tagged it were trained on it.
    """

    examples: GoldTable
    test: PredictionTable
    known_examples: Bools
    known_test: Bools
    outcomes: Mapping[str, Outcome]


def set_aside(train: Corpus, taggers: Mapping[str, Tagger], seed: int) -> tuple[Corpus, Corpus | None]:
    """The training data of the ordinary taggers, and the slice that only foreign ones learn from."""
    share = max(tagger.own_share() for tagger in taggers.values())
    return hold_out(train, share, seed) if share else (train, None)


def run_taggers(
    taggers: Mapping[str, Tagger],
    protocol: Protocol,
    train: Corpus,
    development: Corpus | None,
    test: Text,
    seed: int,
    workers: Workers,
) -> Stack:
    """The test data comes as bare text, so nothing from here on can learn from its tags."""
    train, own_slice = set_aside(train, taggers, seed)
    plan = protocol.plan(train, development, seed)
    everything = np.arange(plan.examples.text.n_sentences)
    foreign_plan = Plan(own_slice or train, plan.examples, [(own_slice or train, everything)])
    plans = {name: foreign_plan if tagger.foreign else plan for name, tagger in taggers.items()}
    texts = {id(p): [p.examples.text.select(sentences) for _, sentences in p.rounds] for p in (plan, foreign_plan)}

    tasks = {
        name: _tagger_tasks(name, protocol, tagger, plans[name], texts[id(plans[name])], test, seed)
        for name, tagger in taggers.items()
    }
    done = iter(workers.run("Taggers", [task for group in tasks.values() for task in group]))
    outcomes = {name: _merge(plans[name], [next(done) for _ in group]) for name, group in tasks.items()}

    def table(text: Text, part: int) -> PredictionTable:
        columns = {name: outcome.predictions[part] for name, outcome in outcomes.items()}
        foreign = {name: columns.pop(name).tags for name, tagger in taggers.items() if tagger.foreign}
        return PredictionTable(text, columns, foreign)

    known = np.empty(plan.examples.text.n_tokens, bool)
    for (learned, sentences), text in zip(plan.rounds, texts[id(plan)], strict=True):
        known[plan.examples.text.tokens_of(sentences)] = _is_known(text, learned)
    examples = GoldTable(table(plan.examples.text, 0), plan.examples.gold)
    return Stack(examples, table(test, 1), known, _is_known(test, plan.final), outcomes)


def run_combiners(
    combiners: Mapping[str, Combiner], protocol: Protocol, stack: Stack, seed: int, workers: Workers
) -> Stack:
    inputs = [(stack.examples.inputs, 0), (stack.test, COMBINER_N_BEST)]
    tasks = [Task(name, protocol.trained_as(c), stack.examples, seed, inputs) for name, c in combiners.items()]
    outcomes = dict(zip(combiners, workers.run("Combiners", tasks), strict=True))
    examples, test = ({name: outcome.predictions[part] for name, outcome in outcomes.items()} for part in (0, 1))
    return replace(
        stack,
        examples=stack.examples.with_columns(examples),
        test=stack.test.with_columns(test),
        outcomes={**stack.outcomes, **outcomes},
    )


def _tagger_tasks(
    name: str, protocol: Protocol, tagger: Tagger, plan: Plan, texts: Sequence[Text], test: Text, seed: int
) -> list[Task]:
    """The rounds' predictions in order, then the test's. A round on the final data shares its model."""

    def task(label: str, corpus: Corpus, *texts: Text) -> Task:
        return Task(label, protocol.trained_as(tagger), corpus, seed, [(text, TAGGER_N_BEST) for text in texts])

    if plan.rounds[0][0] is plan.final:
        return [task(name, plan.final, texts[0], test)]
    rounds = enumerate(zip(plan.rounds, texts, strict=True), 1)
    return [
        *(task(f"{name}, fold {k}", corpus, text) for k, ((corpus, _), text) in rounds),
        task(name, plan.final, test),
    ]


def _merge(plan: Plan, outcomes: list[Outcome]) -> Outcome:
    pieces: list[Prediction] = [prediction for outcome in outcomes for prediction in outcome.predictions]
    seconds = [time for outcome in outcomes for time in outcome.predict_seconds]
    examples = reassemble(plan.examples.text, [sentences for _, sentences in plan.rounds], pieces[:-1])
    return Outcome([examples, pieces[-1]], sum(o.fit_seconds for o in outcomes), [sum(seconds[:-1]), seconds[-1]])


def _is_known(text: Text, learned: Corpus) -> Bools:
    return text.words.ids_in(learned.text.words.names) >= 0
