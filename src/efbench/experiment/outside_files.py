"""Prediction files in a run: which of them learned combiners may read, and what happens to the others.

A learned combiner needs each member's tags for its training examples, from a tagger that has not seen them. A file
that cannot give those is still scored on the test part and takes part in votes, but learned combiners do without it.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtrc

from efbench.combiners.contract import Combiner
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.predictions.table import GoldTable
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.prediction_file import PredictionFile, PredictionFileModel

# On the words that occur once in their training data, taggers that memorise reach 99.3 to 100%. On new text none does.
MEMORISED = 0.99
FEWEST_SINGLE_WORDS = 100
# A file is refused if its errors grow this many times more than the other taggers' do, from the examples to the test.
MOST_GROWTH_OF_ERRORS = 2
SIGNIFICANCE = 0.001
LEAST_SHARE_IN_TAGSET = 0.25  # Tagsets share little but their punctuation.


@dataclass(frozen=True)
class OnTestOnly(Tagger):
    """A prediction file that answers for the text with this checksum, and gives no answer for any other."""

    file: PredictionFile
    test_checksum: str
    savable = False
    handles_blanks = True

    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel:
        return _OnTestOnlyModel(self, corpus.gold.names)


@dataclass(frozen=True)
class _OnTestOnlyModel(TaggerModel):
    tagger: OnTestOnly
    tagset: tuple[str, ...]

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        if text.words.checksum() == self.tagger.test_checksum:
            return self.tagger.file.read(text, self.tagset).predict(text)
        return Prediction(Labels.missing(text.n_tokens))


@dataclass(frozen=True)
class Screening:
    """The prediction files that learned combiners must do without, and those that votes must, each with the reason."""

    not_learned_from: dict[str, str]
    not_voting: dict[str, str]

    @classmethod
    def of(cls, taggers: Mapping[str, Tagger], examples: Corpus, test: Text, in_sample: bool) -> Screening:
        """Screen the files, without any test tag. Under `in_sample` protocols, a tagger may have seen the examples."""
        not_learned_from = {}
        not_voting = {}
        for name, file in prediction_files(taggers).items():
            model = file.read(test, examples.gold.names)
            if reason := _why_not_learned_from(name, file, model, examples, in_sample):
                not_learned_from[name] = reason
            if reason := _why_not_voting(name, model.tags, examples.gold):
                not_voting[name] = reason
        return cls(not_learned_from, not_voting)

    def taggers(self, taggers: Mapping[str, Tagger], test: Text) -> dict[str, Tagger]:
        """The same taggers, of which those that nothing learns from answer for the test text alone."""
        files = prediction_files(taggers)
        return {**taggers, **{name: OnTestOnly(files[name], test.words.checksum()) for name in self.not_learned_from}}

    def combiners(self, combiners: Mapping[str, Combiner], taggers: Mapping[str, Tagger]) -> dict[str, Combiner]:
        """The combiners without the files that are unfit for them. One that is left with no tagger is left out."""
        kept = {}
        for name, combiner in combiners.items():
            asked = combiner.inputs or tuple(taggers)
            unfit = self.not_learned_from if combiner.learns else self.not_voting
            inputs = tuple(tagger for tagger in asked if tagger not in unfit)
            if inputs == asked:
                kept[name] = combiner
            elif not all(taggers[tagger].foreign for tagger in inputs):
                kept[name] = replace(combiner, inputs=inputs)
        return kept

    def notes(self, asked: Mapping[str, Combiner], kept: Collection[str]) -> tuple[str, ...]:
        """What the terminal and the report say of these files, and of the combiners that were not kept."""
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.not_learned_from.items():
            if _is_learned_from(name, asked):
                by_reason.setdefault(reason, []).append(name)
        notes = [f"Learned combiners do without {', '.join(names)}: {reason}." for reason, names in by_reason.items()]
        notes += [
            f"The score of {name} means nothing, and it has no vote: {why}." for name, why in self.not_voting.items()
        ]
        if left_out := [name for name in asked if name not in kept]:
            notes.append(f"That leaves no tagger for {', '.join(left_out)}, which did not run.")
        return tuple(notes)


def prediction_files(taggers: Mapping[str, Tagger]) -> dict[str, PredictionFile]:
    """Those of the taggers that are prediction files."""
    return {name: tagger for name, tagger in taggers.items() if isinstance(tagger, PredictionFile)}


def copies_of_the_gold(taggers: Mapping[str, Tagger], test: GoldTable) -> list[str]:
    """A warning for each file that has no error, as when a tool passes a column of its input through."""
    return [
        f"{name} has the gold's own tags throughout. Were they copied, and not predicted?"
        for name in prediction_files(taggers)
        if _errors(test, name)[0] == 0
    ]


def refuse_files_that_knew_the_examples(
    taggers: Mapping[str, Tagger], combiners: Mapping[str, Combiner], examples: GoldTable, test: GoldTable
) -> None:
    """Stop a run in which combiners learned from a file that proves much better on their examples than on the test.

    The run is refused and not repeated without the file, so that no prediction ever depends on the test part's tags.
    """
    files = prediction_files(taggers)
    trained = [name for name in test.inputs.columns if name in taggers and name not in files]
    growths = [_error_rate(test, name) / _error_rate(examples, name) for name in trained]
    usual_growth = max([1, *growths])
    for name, file in files.items():
        if file.trained_on_corpus is not None or not _is_learned_from(name, combiners):
            continue
        n_errors, n_tokens = _errors(test, name)
        highest_rate = min(1, MOST_GROWTH_OF_ERRORS * usual_growth * _error_rate(examples, name))
        require(
            bdtrc(n_errors - 1, n_tokens, highest_rate) >= SIGNIFICANCE,
            f"{name} is wrong for {_error_rate(examples, name):.1%} of the words that the combiners learn from, but "
            f"for {n_errors / n_tokens:.1%} of the test words, so its tagger was probably trained on this corpus. Set "
            f"taggers.{name}.trained_on_corpus=true to score it while learned combiners do without it, or =false if "
            "it was not.",
        )


def _why_not_learned_from(
    name: str, file: PredictionFile, model: PredictionFileModel, examples: Corpus, in_sample: bool
) -> str | None:
    if not model.covers(examples.text):
        return "there are no predictions for the sentences that they learn from"
    if in_sample or file.trained_on_corpus is False:
        return None
    if file.trained_on_corpus:
        return "the tagger was trained on this corpus"
    share = _accuracy_on_single_words(model.predict(examples.text), examples)
    if share <= MEMORISED:
        return None
    return (
        f"the tagger was evidently trained on this corpus, as it is right for {share:.1%} of the words that "
        f"occur once there (if it was not, set taggers.{name}.trained_on_corpus=false)"
    )


def _why_not_voting(name: str, tags: Labels, gold: Labels) -> str | None:
    """Learned combiners can use another tagset. Numbers are refused, since only their names were forgotten."""
    is_known = tags.ids_in(gold.names)[tags.present()] != NO_ANSWER
    if is_known.mean() >= LEAST_SHARE_IN_TAGSET:
        return None
    require(
        not all(re.fullmatch(r"(LABEL_)?\d+", tag) for tag in tags.names),
        f"The tags of {name} are numbers, such as {tags.names[0]}. Give their names with taggers.{name}.labels.",
    )
    return f"only {is_known.mean():.0%} of its tags are in the corpus's tagset"


def _is_learned_from(tagger: str, combiners: Mapping[str, Combiner]) -> bool:
    return any(combiner.learns and tagger in (combiner.inputs or [tagger]) for combiner in combiners.values())


def _accuracy_on_single_words(prediction: Prediction, corpus: Corpus) -> float:
    words = corpus.text.words.ids
    single = (np.bincount(words)[words] == 1) & corpus.gold.present()
    return float(is_right(prediction, corpus.gold)[single].mean()) if single.sum() >= FEWEST_SINGLE_WORDS else 0.0


def _errors(table: GoldTable, system: str) -> tuple[int, int]:
    """A system's errors, and the number of words that have a gold tag."""
    n_tokens = int(table.gold.present().sum())
    return n_tokens - int(is_right(table.inputs.columns[system], table.gold).sum()), n_tokens


def _error_rate(table: GoldTable, system: str) -> float:
    """Smoothed, so that it is never 0."""
    n_errors, n_tokens = _errors(table, system)
    return (n_errors + 1) / (n_tokens + 1)
