"""Training a whole pipeline: the segmenter, the ensemble and the reranker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA
from efbench.errors import option, require
from efbench.knowledge.leaks import as_for_new_text
from efbench.lemmas.edits import common_edits
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset
from efbench.model.reranker.analyses import QUICK, THOROUGH
from efbench.model.reranker.training import Examples, train_reranker
from efbench.model.storage import check_savable
from efbench.runtime.progress import stage
from efbench.segmentation.learned import train_segmenter
from efbench.training.distilling import distil
from efbench.training.ensemble import train_ensemble
from efbench.training.options import TrainingOptions
from efbench.training.sources import SourceFiles


def learn_pipeline(
    block: Block, layers: Sequence[str], preset: Preset, options: TrainingOptions, files: SourceFiles | None = None
) -> Pipeline:
    """A model of the corpus's tokens and sentences, and of these layers. The one called `lemma` is learned as edits."""
    files = files or SourceFiles()
    layers = tuple(dict.fromkeys(layers))
    _check(block, layers, preset, files)
    gold = {layer: block.layers[layer].normalised() for layer in layers}
    corpus = block.corpus(layers[0])
    tag_layers = _tag_layers(gold, corpus.text.words)
    column = next(iter(tag_layers))
    joint_tags, tags = JointTags.learn(tag_layers)
    corpus = replace(corpus, gold=tags)

    sources = files.read(tag_layers)
    quick = preset.distilled or not preset.combiners
    with stage("Tokens and sentences"):
        segmenter = train_segmenter(block.text, block.surface, quick, options.seed, tag_layers[column])
    sources = replace(sources, raw=files.raw_text(segmenter))
    listed = sources.lexicon or Lexicon.empty()
    if not any(tagger.reads_external_features for tagger in preset.taggers.values()):
        sources = replace(sources, lexicon=None)  # The reranker alone reads it then.
    has_several = len(layers) > 1 or LEMMA in layers or joint_tags.shares_tag.any()
    needs_reranker = has_several or (files.lexicon and not sources.lexicon)
    for name, tagger in preset.taggers.items():
        require(not (needs_reranker and tagger.foreign), f"With the foreign tagger {name}, learn one column of tags.")

    trained = (distil if preset.distilled else train_ensemble)(corpus, preset, options, sources, column)
    record = {**trained.ensemble.record, "preset": preset.name, "files": files.names()}
    ensemble = replace(trained.ensemble, record=record)
    if not needs_reranker:
        return Pipeline.of(ensemble, segmenter)

    examples = Examples(corpus.text, tag_layers | gold, joint_tags, trained.held_out, trained.folds).without_repeats()
    fair = trained.lexicon or (as_for_new_text(listed, corpus, trained.folds, 0) if files.lexicon else listed)
    with stage("Choosing all layers together"):
        reranker, accuracy = train_reranker(examples, fair, QUICK if quick else THOROUGH, options.seed)
    record = {**record, "layers": {layer: accuracy[layer] for layer in layers}}
    ensemble = replace(ensemble, calibration=None)  # The reranker has learned from its plain scores.
    return Pipeline(layers, segmenter, ensemble, replace(reranker, lexicon=listed), record)


def _check(block: Block, layers: Sequence[str], preset: Preset, files: SourceFiles) -> None:
    """Refuse, before any work, what cannot be trained."""
    require(layers, "There is no layer to learn.")
    filled = [name for name, labels in block.layers.items() if labels.present().any()]
    for layer in layers:
        require(layer in filled, f"The corpus has no values for {layer}. It has: {', '.join(filled)}.")
    check_savable({**preset.taggers, **preset.combiners})
    if files.teacher:
        require(preset.distilled, f"A teacher is for the preset distilled. Add {option('preset', 'distilled')}.")
        require(set(layers) != {LEMMA}, "A teacher teaches tags. Name a column of tags beside the lemmas.")


def _tag_layers(gold: Mapping[str, Labels], words: Labels) -> dict[str, Labels]:
    """What the ensemble learns. With lemmas alone, that is the edit which each word needs in its sentence."""
    tags = {layer: labels for layer, labels in gold.items() if layer != LEMMA}
    return tags or {"edit": common_edits(words, gold[LEMMA])}
