"""`fast` with all layers on text that is unlike its corpus: what the normaliser adds, and how right `estimate` is.

The scores are on the gold words of test parts.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
from measure import print_header, print_row

from efbench.corpus.files import read_annotated
from efbench.datasets.treebanks import Ud
from efbench.experiment.respelling import respelt
from efbench.formats.options import ReadOptions
from efbench.predictions.resampling import accuracy
from efbench.workflows.train_pipeline import train_pipeline

RESPELT = (
    "Italian-ParTUT",
    "Italian-MarkIT",
    "English-EWT",
    "German-GSD",
    "Welsh-CCG",
    "Vietnamese-VTB",
    "Gothic-PROIEL",
)
CHANGES = (None, "capitals", "capitalised", "lower_case", "no_accents")
ESTIMATED = (*(name for name in RESPELT if name != "Italian-MarkIT"), "Tamil-TTB", "Uyghur-UDT")
OTHER_ITALIAN = ("Italian-ISDT", "Italian-VIT", "Italian-ParlaMint")
SENTENCES = (50, 300, None)


@cache
def part_of(treebank, part):
    """Where a treebank comes without its training part, the development part stands in."""
    return read_annotated(Ud(treebank).files(part) or Ud(treebank).files("dev"), ReadOptions(quiet=True), several=True)


@cache
def model_of(treebank, n_sentences):
    corpus = part_of(treebank, "train")
    return train_pipeline(corpus.select(np.arange(corpus.text.n_sentences)[:n_sentences]), corpus.columns.tags, "fast")


def accuracies(model, test, change=None):
    predictions = model.annotate(respelt(test.text, change) if change else test.text)
    layers = (layer for layer in model.layers if test.layer(layer).present().any())
    return {layer: 100 * accuracy(predictions[layer], test.layers[layer].normalised()) for layer in layers}


def normaliser():
    print_header("UPOS / lemmas, %", "Spelling", "Without the normaliser", "With it")
    for change in CHANGES:
        cells = []
        for removed in ({"normaliser": None}, {}):
            scores = [
                accuracies(replace(model_of(name, None), **removed), part_of(name, "test"), change) for name in RESPELT
            ]
            cells.append(" / ".join(f"{np.mean([own[layer] for own in scores]):.2f}" for layer in ("upos", "lemma")))
        print_row((change or "as written").replace("_", " ").capitalize(), *cells)


def estimates():
    errors = defaultdict(list)
    for treebank in ESTIMATED:
        tests = [treebank, *(OTHER_ITALIAN if treebank.startswith("Italian") else ())]
        for model in (model_of(treebank, size) for size in SENTENCES):
            for test in (part_of(name, "test") for name in tests):
                expected = model.estimate(test.text).accuracy
                for layer, true in accuracies(model, test).items():
                    errors[layer].append(abs(100 * expected[layer] - true))
    print_header("The estimate's error, points", "Layer", "Mean", "Worst", "Cases over 3 points")
    for layer, own in errors.items():
        print_row(layer, f"{np.mean(own):.2f}", f"{max(own):.1f}", f"{sum(error > 3 for error in own)} of {len(own)}")


if __name__ == "__main__":
    normaliser()
    estimates()
