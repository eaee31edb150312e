"""Training a pipeline on an annotated corpus."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from efbench.corpus.block import Block
from efbench.errors import require
from efbench.lemmas.edits import common_edits
from efbench.lemmas.lexicon import Lexicon
from efbench.model.bundles import Bundles
from efbench.model.chooser.chooser import Examples, train_chooser
from efbench.model.chooser.memory import LEMMA
from efbench.model.chooser.readings import QUICK, THOROUGH
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset, preset_of
from efbench.segmentation.learned import train_segmenter
from efbench.workflows.train import train_and_validate

log = logging.getLogger(__name__)


def train_pipeline(
    block: Block,
    layers: Sequence[str],
    preset: str | Preset = "best",
    *,
    lexicon: str | Path | None = None,
    folds: int = 5,
    by_document: bool = False,
    seed: int = 0,
    jobs: int = 1,
) -> Pipeline:
    """Learn the corpus's tokens and sentences, and these layers. The one called `lemma` is learned as edits.

    `lexicon` is a file with lines of word TAB tag, perhaps with TAB lemma. The model keeps it.
    """
    layers = tuple(dict.fromkeys(layers))
    require(layers, "There is no layer to learn.")
    for layer in layers:
        filled = ", ".join(name for name, labels in block.layers.items() if labels.present().any())
        require(block.layer(layer).present().any(), f"The corpus has no values for {layer}. It has: {filled}.")
    chosen = preset_of(preset)
    quick = not chosen.combiners
    listed = Lexicon.read(lexicon) if lexicon else Lexicon.empty()
    gold = {layer: block.layers[layer].normalised() for layer in layers}
    tag_layers = {layer: labels for layer, labels in gold.items() if layer != LEMMA}
    corpus = block.corpus(layers[0])
    if not tag_layers:  # The ensemble then learns which edit a word needs in its sentence.
        tag_layers = {"edit": common_edits(corpus.text.words, gold[LEMMA])}

    bundles, tags = Bundles.learn(tag_layers)
    needs_chooser = len(layers) > 1 or LEMMA in layers or lexicon or bundles.shares_tag.any()
    for name, tagger in chosen.taggers.items():
        require(not (needs_chooser and tagger.foreign), f"With the foreign tagger {name}, learn one column of tags.")
    corpus = replace(corpus, gold=tags)
    if by_document:
        corpus = corpus.grouped_by_document()
    trained = train_and_validate(corpus, chosen, column=next(iter(tag_layers)), folds=folds, seed=seed, jobs=jobs)

    log.info("Learning tokens and sentences")
    segmenter = train_segmenter(block.text, block.surface, quick, seed, next(iter(tag_layers.values())))
    if not needs_chooser:
        return Pipeline.of(trained.ensemble, segmenter)

    log.info("Learning to choose %s together", ", ".join(layers))
    examples = Examples(corpus.text, tag_layers | gold, bundles, trained.held_out, trained.folds).without_repeats()
    chooser, accuracy = train_chooser(examples, listed, QUICK if quick else THOROUGH, seed)
    record = {**trained.ensemble.record, "layers": {layer: accuracy[layer] for layer in layers}}
    return Pipeline(layers, segmenter, trained.ensemble, chooser, record)
