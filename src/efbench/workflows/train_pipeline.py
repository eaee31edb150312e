"""Training a pipeline on an annotated corpus."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmenter
from efbench.errors import require
from efbench.knowledge.leaks import as_for_new_text
from efbench.lemmas.edits import common_edits
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset, preset_of
from efbench.model.reranker.analyses import QUICK, THOROUGH
from efbench.model.reranker.memory import LEMMA
from efbench.model.reranker.training import Examples, train_reranker
from efbench.segmentation.learned import train_segmenter
from efbench.workflows.sources import Places, read_sources
from efbench.workflows.train import train_and_validate

log = logging.getLogger(__name__)


def train_pipeline(
    block: Block,
    layers: Sequence[str],
    preset: str | Preset = "best",
    *,
    lexicon: str | Path | None = None,
    raw: Places = None,
    also: Places = None,
    teacher: str | Path | None = None,
    encoding: str = "utf-8",
    folds: int = 5,
    by_document: bool = False,
    seed: int = 0,
    jobs: int = 1,
) -> Pipeline:
    """Learn the corpus's tokens and sentences, and these layers. The one called `lemma` is learned as edits.

    `lexicon` is a file with lines of word TAB tag, perhaps with TAB lemma. The model keeps it.
    `raw` text and a related corpus (`also`) are files or folders in this `encoding`.
    The preset `distilled` learns from the raw text as the model file `teacher` tags it, or else as `best` does.
    """
    layers = tuple(dict.fromkeys(layers))
    require(layers, "There is no layer to learn.")
    for layer in layers:
        filled = ", ".join(name for name, labels in block.layers.items() if labels.present().any())
        require(block.layer(layer).present().any(), f"The corpus has no values for {layer}. It has: {filled}.")
    chosen = preset_of(preset)
    quick = chosen.distilled or not chosen.combiners
    gold = {layer: block.layers[layer].normalised() for layer in layers}
    tag_layers = {layer: labels for layer, labels in gold.items() if layer != LEMMA}
    corpus = block.corpus(layers[0])
    require(tag_layers or not teacher, "A teacher teaches tags. Name a column of tags beside the lemmas.")
    if not tag_layers:  # The ensemble then learns which edit a word needs in its sentence.
        tag_layers = {"edit": common_edits(corpus.text.words, gold[LEMMA])}

    joint_tags, tags = JointTags.learn(tag_layers)
    segmenter = cache(partial(_learn_segmenter, block, next(iter(tag_layers.values())), quick, seed))
    sources = read_sources(lexicon, raw, also, teacher, tag_layers, segmenter, encoding)
    listed = sources.lexicon or Lexicon.empty()
    if not any(tagger.reads_external_features for tagger in chosen.taggers.values()):
        sources = replace(sources, lexicon=None)  # The reranker alone reads it then.
    needs_reranker = (
        len(layers) > 1 or LEMMA in layers or (lexicon and not sources.lexicon) or joint_tags.shares_tag.any()
    )
    for name, tagger in chosen.taggers.items():
        require(not (needs_reranker and tagger.foreign), f"With the foreign tagger {name}, learn one column of tags.")
    corpus = replace(corpus, gold=tags)
    if by_document:
        corpus = corpus.grouped_by_document()
    column = next(iter(tag_layers))
    trained = train_and_validate(corpus, chosen, column=column, folds=folds, seed=seed, jobs=jobs, sources=sources)
    if not needs_reranker:
        return Pipeline.of(trained.ensemble, segmenter())

    log.info("Learning to choose %s together", ", ".join(layers))
    examples = Examples(corpus.text, tag_layers | gold, joint_tags, trained.held_out, trained.folds).without_repeats()
    fair_lexicon = trained.lexicon or (as_for_new_text(listed, corpus, trained.folds, seed) if lexicon else listed)
    reranker, accuracy = train_reranker(examples, fair_lexicon, QUICK if quick else THOROUGH, seed)
    record = {**trained.ensemble.record, "layers": {layer: accuracy[layer] for layer in layers}}
    ensemble = replace(trained.ensemble, calibration=None)  # The reranker has learned from its plain scores.
    return Pipeline(layers, segmenter(), ensemble, replace(reranker, lexicon=listed), record)


def _learn_segmenter(block: Block, tags: Labels, quick: bool, seed: int) -> Segmenter:
    log.info("Learning tokens and sentences")
    return train_segmenter(block.text, block.surface, quick, seed, tags)
