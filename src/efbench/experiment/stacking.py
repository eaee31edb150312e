"""Filling an experiment's prediction tables under its protocol: taggers first, then combiners."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from efbench.combiners.contract import Combiner
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.experiment.knowledge import MoreKnowledge
from efbench.experiment.outside_files import Screening, prediction_files
from efbench.experiment.protocols import Protocol
from efbench.knowledge.learning import learn_sources
from efbench.taggers.contract import Tagger
from efbench.training.plan import plan_taggers
from efbench.training.pool import Pool
from efbench.training.stack import COMBINER_N_BEST, Stack, stack_taggers, unlabelled_text
from efbench.training.tasks import Task


@dataclass(frozen=True, eq=False)
class RunStack(Stack):
    """A run's stack. The prediction files in `unfit` have tagged no examples, and `notes` tell the user of that."""

    unfit: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def run_systems(
    taggers: Mapping[str, Tagger],
    combiners: Mapping[str, Combiner],
    protocol: Protocol,
    knowledge: MoreKnowledge,
    train: Corpus,
    development: Corpus | None,
    test: Text,
    seed: int,
    workers: Pool,
) -> RunStack:
    """Train the taggers and then the combiners, and let them all tag the examples and the test text."""
    screening = Screening({}, {})
    if prediction_files(taggers):
        screening = Screening.of(taggers, protocol.plan(train, development, seed).examples, test, protocol.in_sample)
    kept = screening.combiners(combiners, taggers)
    notes = screening.notes(combiners, kept)
    taggers = screening.taggers(taggers, test)
    combiners = kept

    unlabelled = unlabelled_text(combiners)
    if knowledge:
        sources = knowledge.sources(train, [test, *([development.text] if development else [])], seed)
        learned = learn_sources(train, sources, taggers, bool(combiners), seed)
        taggers = learned.taggers
        train = learned.corpus
        development = development and replace(development, text=learned.knowledge.add_features(development.text))
        test = learned.knowledge.add_features(test)
        unlabelled = unlabelled and learned.knowledge.add_features(unlabelled)
    stack = run_taggers(taggers, protocol, train, development, test, seed, workers, unlabelled)
    stack = run_combiners(combiners, protocol, stack, seed, workers)
    return RunStack(stack.examples, stack.test, stack.outcomes, tuple(screening.not_learned_from), notes)


def run_taggers(
    taggers: Mapping[str, Tagger],
    protocol: Protocol,
    train: Corpus,
    development: Corpus | None,
    test: Text,
    seed: int,
    workers: Pool,
    unlabelled: Text | None = None,
) -> Stack:
    """Each tagger's output. The test data comes as bare text, so nothing from here on can learn from its tags."""
    plans = plan_taggers(taggers, lambda corpus: protocol.plan(corpus, development, seed), train, seed)
    texts = [test, unlabelled] if unlabelled else [test]
    return stack_taggers(taggers, plans, texts, seed, workers, protocol.trained_as)


def run_combiners(
    combiners: Mapping[str, Combiner], protocol: Protocol, stack: Stack, seed: int, workers: Pool
) -> Stack:
    """The stack with a further column for each combiner."""

    def task(name: str, combiner: Combiner) -> Task:
        # Only what it reads, so that other systems coming and going leave its cache entry valid.
        systems = combiner.inputs or stack.test.systems
        examples = stack.examples.only(systems)
        if not combiner.unlabelled_text():
            examples = replace(examples, unlabelled=None)
        inputs = [(examples.inputs, 0), (stack.test.only(systems), COMBINER_N_BEST)]
        return Task(name, protocol.trained_as(combiner), examples, seed, inputs)

    tasks = [task(name, combiner) for name, combiner in combiners.items()]
    outcomes = dict(zip(combiners, workers.run("Combiners", tasks), strict=True))
    examples = {name: outcome.predictions[0] for name, outcome in outcomes.items()}
    test = {name: outcome.predictions[1] for name, outcome in outcomes.items()}
    return Stack(stack.examples.with_columns(examples), stack.test.with_columns(test), {**stack.outcomes, **outcomes})
