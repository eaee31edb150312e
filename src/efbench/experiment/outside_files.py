"""Prediction files in a run: which of them learned combiners may read, and what happens to the others.

A learned combiner needs each member's tags for its training examples, from a tagger that has not seen them. A file
that cannot give those is still scored on the test part and takes part in votes, but learned combiners do without it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtrc

from efbench.combiners.contract import Combiner
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.predictions.table import GoldTable
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.prediction_file import PredictionFile

# On the words that occur once in their training data, taggers that memorise reach 99.3 to 100%. On new text none does.
MEMORISED = 0.99
FEWEST_SINGLE_WORDS = 100
# A file is refused if its errors grow this many times more than the other taggers' do, from the examples to the test.
MOST_GROWTH_OF_ERRORS = 2
SIGNIFICANCE = 0.001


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


def unfit_files(taggers: Mapping[str, Tagger], examples: Corpus, test: Text, in_sample: bool) -> dict[str, str]:
    """The prediction files that no combiner may learn from, each with the reason. No test tag has a say in this.

    Under a protocol that is `in_sample`, all taggers have seen the examples, so a file's tagger may have too.
    """
    reasons = {}
    for name, file in prediction_files(taggers).items():
        model = file.read(test, examples.gold.names)
        if not model.covers(examples.text):
            reasons[name] = "there are no predictions for the sentences that they learn from"
        elif in_sample or file.trained_on_corpus is False:
            continue
        elif file.trained_on_corpus:
            reasons[name] = "the tagger was trained on this corpus"
        elif (share := _accuracy_on_single_words(model.predict(examples.text), examples)) > MEMORISED:
            reasons[name] = (
                f"the tagger was evidently trained on this corpus, as it is right for {share:.1%} of the words that "
                f"occur once there (if it was not, set taggers.{name}.trained_on_corpus=false)"
            )
    return reasons


def prediction_files(taggers: Mapping[str, Tagger]) -> dict[str, PredictionFile]:
    """Those of the taggers that are prediction files."""
    return {name: tagger for name, tagger in taggers.items() if isinstance(tagger, PredictionFile)}


def kept_to_the_test(taggers: Mapping[str, Tagger], unfit: Collection[str], test: Text) -> dict[str, Tagger]:
    """The same taggers, of which the unfit files answer for the test text alone."""
    files = prediction_files(taggers)
    return {**taggers, **{name: OnTestOnly(files[name], test.words.checksum()) for name in unfit}}


def doing_without(
    unfit: Collection[str], combiners: Mapping[str, Combiner], taggers: Mapping[str, Tagger]
) -> dict[str, Combiner]:
    """The combiners, none of which learns from the unfit files. One that is left with no tagger is left out."""
    kept = {}
    for name, combiner in combiners.items():
        asked = combiner.inputs or tuple(taggers)
        inputs = tuple(tagger for tagger in asked if tagger not in unfit)
        if not combiner.learns or inputs == asked:
            kept[name] = combiner
        elif not all(taggers[tagger].foreign for tagger in inputs):
            kept[name] = replace(combiner, inputs=inputs)
    return kept


def notes_on(unfit: Mapping[str, str], asked: Mapping[str, Combiner], kept: Mapping[str, Combiner]) -> tuple[str, ...]:
    """What the terminal and the report say of the combiners that did without a file."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in unfit.items():
        if _is_learned_from(name, asked):
            by_reason.setdefault(reason, []).append(name)
    notes = [f"Learned combiners do without {', '.join(names)}: {reason}." for reason, names in by_reason.items()]
    if left_out := [name for name in asked if name not in kept]:
        notes.append(f"That leaves no tagger for {', '.join(left_out)}, which did not run.")
    return tuple(notes)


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
