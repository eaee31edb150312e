"""How much of the gold annotation a pipeline recovers from running text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_annotated
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.datasets.treebanks import Ud
from efbench.errors import require
from efbench.evaluation.conll2018 import f1_scores
from efbench.evaluation.scored import Record
from efbench.experiment.study import Study, Trial
from efbench.formats.options import ReadOptions
from efbench.formats.sources import sources
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset
from efbench.training.options import TrainingOptions
from efbench.training.pipeline import learn_pipeline
from efbench.training.segmenting import running_text

_TEXT_COMMENT = re.compile(r"#\s*text\s*=\s*(.*)")


class Material(NamedTuple):
    """The training and the test part, and in `raw` the running text of the latter."""

    train: Block
    test: Block
    raw: str


@dataclass(frozen=True)
class RawText(Study):
    """A study that trains a pipeline of the run's systems, and gives the F1 scores of CoNLL 2018.

    `tags` is the score of the first layer, which in a treebank is UPOS. With `dataset=ud`, the pipeline learns all
    layers and the treebank's spacing. Other corpora have one layer, and their test part gets the usual spacing.
    """

    folds: int = 5
    measure: ClassVar[str] = "tags"

    def run(self, trial: Trial) -> list[Record]:
        """A record for gold words, and one for running text."""
        train, test, raw = _material(trial)
        first, *further = layers = list(train.layers)
        preset = Preset(trial.taggers, trial.combiners)
        pipeline = learn_pipeline(train, layers, preset, TrainingOptions(self.folds, trial.seed, trial.workers))
        systems = {
            "from_gold_words": _annotated(pipeline, test.text, test.surface),
            "from_raw_text": annotated_raw(pipeline, raw),  # The last is the report's headline.
        }
        records: list[Record] = []
        for name, block in systems.items():
            f1 = f1_scores(test, block)
            units = {"system": name, "sentences": f1["sentences"], "words": f1["words"]}
            records.append({**units, "tags": f1[first], **{layer: f1[layer] for layer in further}})
        return records


def treebank_material(treebank: Ud, part: str) -> Material:
    """The training files, and those of the part `dev` or `test`."""
    for needed in ("train", part):
        require(treebank.files(needed), f"The treebank {treebank.treebank} has no {needed} file.")
    train, test = (read_annotated(treebank.files(name), ReadOptions(), several=True) for name in ("train", part))
    raw = _text_comments(treebank.files(part))
    require(raw.strip(), f"The {part} file of {treebank.treebank} has no `# text` comments.")
    return Material(train, test, raw)


def annotated_raw(pipeline: Pipeline, raw: str) -> Block:
    """Running text as the pipeline cuts and annotates it."""
    segmented = pipeline.segment(raw)
    return _annotated(pipeline, segmented.text, segmented.surface, segmented.seen)


def _material(trial: Trial) -> Material:
    if not isinstance(trial.dataset, Ud):
        test = _block_of(trial.parts.test)
        return Material(_block_of(trial.parts.train), test, running_text(test, trial.seed))
    material = treebank_material(trial.dataset, "dev" if trial.split.development else "test")
    is_whole = material.train.text.n_tokens == trial.parts.train.text.n_tokens
    require(is_whole, "This study takes a treebank's own parts whole. Leave the keys of split as they are.")
    return material


def _text_comments(files: Sequence[Path]) -> str:
    """As in the text files that come with UD: a space between sentences, and a blank line between paragraphs."""
    pieces = []
    for line in (line for file in files for source in sources(file) for _, line in source.lines()):
        if line.startswith(("# newdoc", "# newpar")):
            pieces.append("\n\n")
        elif comment := _TEXT_COMMENT.match(line):
            pieces.append(f"{comment[1]} ")
    return "".join(pieces)


def _annotated(pipeline: Pipeline, text: Text, surface: Surface, seen: Labels | None = None) -> Block:
    predictions = pipeline.annotate(text if seen is None else Text(seen, text.offsets))
    return _block(text, surface, {layer: prediction.tags for layer, prediction in predictions.items()})


def _block_of(corpus: Corpus) -> Block:
    return _block(corpus.text, Surface.of_words(corpus.text.words), {TAG: corpus.gold})


def _block(text: Text, surface: Surface, layers: Mapping[str, Labels]) -> Block:
    nothing = Labels.missing(text.n_sentences)
    files = Labels.of(["the running text"] * text.n_sentences)
    return Block(text, layers, surface, np.zeros(text.n_tokens, int), files, nothing, nothing)
