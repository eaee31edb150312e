"""Training a model on a corpus that has been read already."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from efbench.corpus.block import Block
from efbench.corpus.files import CorpusLike
from efbench.errors import option, require
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset, preset_of
from efbench.training.options import TrainingOptions
from efbench.training.pipeline import learn_pipeline
from efbench.training.pool import Pool
from efbench.training.sources import Places, SourceFiles, as_places, as_related
from efbench.workflows.load import load


def train_pipeline(
    block: Block,
    layers: Sequence[str],
    preset: str | Preset = "best",
    *,
    lexicon: str | Path | None = None,
    raw: Places = None,
    also: CorpusLike | None = None,
    teacher: str | Path | Pipeline | None = None,
    encoding: str = "utf-8",
    folds: int = 5,
    by_document: bool = False,
    seed: int = 0,
    jobs: int = 1,
) -> Pipeline:
    """A model of these layers of a block, such as `read_annotated` gives. The options are those of `efbench.train`."""
    require(isinstance(block, Block), "train_pipeline takes what read_annotated gives. Else use efbench.train.")
    options = TrainingOptions(folds, seed, Pool(jobs), by_document)
    lexicons = as_places(lexicon, "lexicon")
    require(len(lexicons) < 2, f"{option('lexicon')} takes one file.")
    files = SourceFiles(
        lexicon=lexicons[0] if lexicons else None,
        raw=as_places(raw, "raw"),
        also=as_related(also),
        teacher=None if teacher is None else load(teacher),
        encoding=encoding,
    )
    return learn_pipeline(block, [layers] if isinstance(layers, str) else layers, preset_of(preset), options, files)
