"""The model that `ud:NAME` stands for: trained on first use, and kept in the user's cache."""

from __future__ import annotations

import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import efbench
from efbench.errors import option
from efbench.fetching.credits import describe, whom_to_cite
from efbench.fetching.treebank import Treebank
from efbench.fetching.ud_languages import PREFIX
from efbench.model.storage import FORMAT_VERSION
from efbench.runtime.digest import digest
from efbench.runtime.locations import user_cache

if TYPE_CHECKING:
    from efbench.corpus.block import Block
    from efbench.model.pipeline import Pipeline

log = logging.getLogger(__name__)

PRESET = "fast"
# A larger treebank is sampled, so that the first use takes under a minute.
MOST_WORDS = 250_000
_SENTENCES_IN_A_RUN = 50


def treebank_model(treebank: Treebank) -> Path:
    """The model's file. Of several processes that want it at once, one trains it and the others wait."""
    if (path := _cached(treebank)) and path.exists():
        return path
    from filelock import FileLock

    models_folder().mkdir(parents=True, exist_ok=True)
    # The system lets go of this lock when its process ends, however that happens.
    with FileLock(models_folder() / f"{treebank.name}.lock"):
        path = _file_for(treebank)
        if not path.exists():
            model = _trained(treebank)
            model.save(path)
            log.warning("%s", _introduction(model))
    return path


def models_folder() -> Path:
    """Where the models of treebanks are kept."""
    return user_cache() / "models"


def _cached(treebank: Treebank) -> Path | None:
    return _file_for(treebank) if treebank.is_here() else None


def _file_for(treebank: Treebank) -> Path:
    """A new version of efbench or of the treebank gets a new model."""
    files = [file for part in ("train", "dev", "test") for file in treebank.files(part)]
    stamps = [[file.name, file.stat().st_size, file.stat().st_mtime_ns] for file in files]
    key = digest([efbench.__version__, FORMAT_VERSION, stamps])
    return models_folder() / f"{treebank.name}-{key[:16]}.model"


def _trained(treebank: Treebank) -> Pipeline:
    from efbench.corpus.files import read_annotated
    from efbench.formats.options import ReadOptions
    from efbench.workflows.train_pipeline import train_pipeline

    files = treebank.training_files()
    log.info("Training a model on the treebank %s. This happens once.", treebank.name)
    options = ReadOptions(quiet=True)
    corpus = read_annotated(files, options, several=True)
    model = train_pipeline(sampled(corpus, MOST_WORDS), corpus.columns.tags, PRESET)
    test_files = treebank.files("test")
    test = read_annotated(test_files, options, several=True) if test_files else None
    more = {
        "files": {"corpus": [PREFIX + treebank.name]},
        "treebanks": [describe(treebank)],
        "treebank_words": corpus.text.n_tokens,
        "test_accuracy": _accuracies(model, test) if test else {},
    }
    return replace(model, record=model.record | more)


def sampled(corpus: Block, most_words: int) -> Block:
    """Runs of sentences from all over the corpus, which keep the order that sentence breaks are learned from."""
    text = corpus.text
    if text.n_tokens <= most_words:
        return corpus
    runs = np.arange(text.n_sentences) // _SENTENCES_IN_A_RUN
    order = np.argsort(np.random.default_rng(0).permutation(runs[-1] + 1)[runs], kind="stable")
    n_sentences = np.searchsorted(np.cumsum(text.lengths[order]), most_words, side="right")
    return corpus.select(np.sort(order[:n_sentences]))


def _accuracies(model: Pipeline, test: Block) -> dict[str, float]:
    from efbench.predictions.resampling import accuracy

    predictions = model.annotate(test.text)
    layers = [layer for layer in model.layers if test.layer(layer).present().any()]
    return {layer: accuracy(predictions[layer], test.layers[layer].normalised()) for layer in layers}


def _introduction(model: Pipeline) -> str:
    record = model.record
    (about,) = record["treebanks"]
    name = PREFIX + about["name"]
    amount = f"{record['tokens']:,}"
    if record["tokens"] < record["treebank_words"]:
        amount += f" of its {record['treebank_words']:,}"
    lines = [f"{name} is ready: the preset {PRESET}, trained on {amount} words."]
    if figures := ", ".join(f"{layer} {100 * value:.1f}" for layer, value in record["test_accuracy"].items()):
        lines.append(f"Accuracy on the words of its test part, %: {figures}.")
    lines.append(f"Licence: {about['licence'] or 'see the treebank'}. Cite {whom_to_cite(about)}.")
    lines.append(f"For a more accurate model, train on {name} with {option('preset', 'best')}.")
    return "\n".join(lines)
