"""Training a whole pipeline: the segmenter, the ensemble and the reranker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA
from efbench.errors import option, require
from efbench.knowledge.coverage import beyond_the_corpus
from efbench.knowledge.learning import AS_IN_GOLD
from efbench.knowledge.translating import Tagged, translated
from efbench.lemmas.edits import common_edits
from efbench.model.joint_tags import JointTags
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset
from efbench.model.reranker.analyses import QUICK, QUICKEST, THOROUGH
from efbench.model.reranker.training import Examples
from efbench.model.storage import check_savable
from efbench.runtime.progress import stage
from efbench.taggers.shortlists import is_large_enough
from efbench.training.distilling import distil
from efbench.training.ensemble import train_ensemble
from efbench.training.options import TrainingOptions
from efbench.training.reranking import learn_reranker
from efbench.training.segmenting import learn_segmenter
from efbench.training.sources import Related, SourceFiles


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

    sources = files.read(tag_layers)
    lexicon = sources.lexicon
    related = files.related(tag_layers, corpus.text)
    joint_tags, tags, also = _joint_tags(Tagged(corpus.text.words, tag_layers), related)
    corpus = replace(corpus, gold=tags)
    reads_sources = any(tagger.reads_external_features for tagger in preset.taggers.values())
    needs_reranker = (
        len(layers) > 1 or LEMMA in layers or joint_tags.shares_tag.any() or (lexicon and not reads_sources)
    )
    for name, tagger in preset.taggers.items():
        require(not (needs_reranker and tagger.foreign), f"With the foreign tagger {name}, learn one column of tags.")

    quick = preset.distilled or not preset.combiners
    with stage("Tokens and sentences"):
        passages = files.raw_passages(corpus.text.words.names)
        segmenter = learn_segmenter(block, tag_layers[column], related and related.block, passages, quick, options.seed)

    sources = replace(sources, lexicon=lexicon if reads_sources else None, raw=files.raw_text(segmenter), also=also)
    trained = (distil if preset.distilled else train_ensemble)(corpus, preset, options, sources, column)
    record = {**trained.ensemble.record, "preset": preset.name, "files": files.names()}
    ensemble = replace(trained.ensemble, record=record)
    model = Pipeline.of(ensemble, segmenter)

    if needs_reranker:
        views = [trained.held_out, trained.held_out_if_listed]
        examples = Examples(corpus.text, tag_layers | gold, joint_tags, views, trained.folds, also)
        effort = (QUICKEST if is_large_enough(corpus) else QUICK) if quick else THOROUGH
        with stage("Choosing all layers together"):
            reranker, figures = learn_reranker(examples, lexicon, effort, options.seed)
        if lexicon:
            reranker = replace(reranker, lexicon=beyond_the_corpus(lexicon, corpus, gold.get(LEMMA)))
        record = record | {key: {layer: own[layer] for layer in layers} for key, own in figures.items()}
        ensemble = replace(ensemble, calibration=None)  # The reranker has learned from its plain scores.
        model = Pipeline(layers, segmenter, ensemble, reranker, record)
    return model.with_normaliser(corpus.text, gold, options.seed).compacted()


def _check(block: Block, layers: Sequence[str], preset: Preset, files: SourceFiles) -> None:
    """Refuse, before any work, what cannot be trained."""
    require(layers, "There is no layer to learn.")
    filled = [name for name, labels in block.layers.items() if labels.present().any()]
    for layer in layers:
        require(layer in filled, f"The corpus has no values for {layer}. It has: {', '.join(filled)}.")
    check_savable({**preset.taggers, **preset.combiners})
    if files.teacher:
        require(preset.distilled, f"A teacher is for the preset distilled. Add {option('preset', 'distilled')}.")
        require(not files.also, f"The teacher is trained already, so it cannot learn from {option('also')}.")
        require(set(layers) != {LEMMA}, "A teacher teaches tags. Name a column of tags beside the lemmas.")


def _tag_layers(gold: Mapping[str, Labels], words: Labels) -> dict[str, Labels]:
    """What the ensemble learns. With lemmas alone, that is the edit which each word needs in its sentence."""
    tags = {layer: labels for layer, labels in gold.items() if layer != LEMMA}
    return tags or {"edit": common_edits(words, gold[LEMMA])}


def _joint_tags(gold: Tagged, related: Related | None) -> tuple[JointTags, Labels, Corpus | None]:
    """The joint tags, each gold word's, and the related corpus with those that it can be given."""
    if related is None:
        return *JointTags.learn(gold.layers), None
    corpus = related.corpus()
    n_gold = len(gold.words)
    theirs = translated(Tagged(corpus.text.words, related.tags), gold)
    theirs = theirs or dict.fromkeys(gold.layers, Labels.missing(corpus.text.n_tokens))
    joint_tags, tags = JointTags.learn({name: Labels.join([own, theirs[name]]) for name, own in gold.layers.items()})
    own_tags, their_tags = map(tags.take, np.split(np.arange(len(tags)), [n_gold]))
    return joint_tags, own_tags, replace(corpus, layers={**corpus.layers, **theirs, AS_IN_GOLD: their_tags})
