"""One system's output, from its files, a model, a table or lists of tags; and how it relates to another's."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from efbench.arrays import Floats
from efbench.corpus.block import Block, Columns
from efbench.corpus.files import CorpusLike, read_annotated, read_predictions
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import FEATS, LEMMA, TAG, UPOS, XPOS, is_tag_layer, layer_of
from efbench.corpus.sentence_ends import cut_long_text
from efbench.corpus.tagmap import TagMap
from efbench.errors import InputError, require
from efbench.fetching.ud_languages import name_after_prefix
from efbench.formats.conllu import LAYERS
from efbench.formats.in_memory import is_data_frame
from efbench.formats.numbered_labels import IGNORED
from efbench.formats.options import ReadOptions
from efbench.formats.scores import misc_name, score_name
from efbench.output.overwriting import is_our_model
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.workflows.system_names import System, is_path

log = logging.getLogger(__name__)

_MISC = "misc"
_TRUST = "trust"
_N_BEST = 3  # Enough for the scores to include that of the chosen value.


@dataclass(frozen=True, eq=False)
class SystemOutput:
    """A system's values as the layers of a block, and its confidence in them, for the layers where it tells that.

    Of a model, `vocabulary` has the words that it was trained on, and `memorised` is the share of this text that lies
    in sentences that it was trained on. A model, and tags that came alone, have no words of their own.
    """

    block: Block
    confidence: Mapping[str, Floats] = field(default_factory=dict)
    vocabulary: Collection[str] | None = None
    memorised: float = 0
    has_own_words: bool = True

    def prediction(self, layer: str) -> Prediction:
        """One layer's values, with the confidence in them if the system tells it."""
        tags = compared_as(self.block.layer(layer), layer)
        if layer not in self.confidence:
            return Prediction(tags)
        return Prediction(tags, tags.ids[:, None], self.confidence[layer][:, None])

    def named_like(self, reference: Block, name: str) -> SystemOutput:
        """Tags whose name does not tell their layer belong with the reference's layer that has the most of them."""
        own = [layer for layer in self.block.columns.tags if is_tag_layer(layer)]
        theirs = [layer for layer in reference.columns.tags if is_tag_layer(layer)]
        unmatched = [(old, new) for old in own if old not in theirs for new in theirs if new not in own]

        def overlap(old: str, new: str) -> int:
            return int(self.block.layer(old).satisfy(set(reference.layer(new).names).__contains__).sum())

        overlaps = {pair: overlap(*pair) for pair in unmatched if set(pair) != {UPOS, XPOS}}
        if not overlaps or (set(own) & set(theirs) and not any(overlaps.values())):
            return self
        old, new = max(overlaps, key=overlaps.__getitem__)
        if len(own) + len(theirs) > 2:
            log.info("Taking the tags of %s as %s", name, old if new == TAG else new)

        def renamed(layers: Mapping[str, Any]) -> dict[str, Any]:
            return {new if layer == old else layer: value for layer, value in layers.items() if layer != new}

        tags = tuple(renamed(dict.fromkeys(self.block.columns.tags)))
        block = replace(self.block, layers=renamed(self.block.layers), columns=Columns("", tags))
        return replace(self, block=block, confidence=renamed(self.confidence))

    def mapped(self, tag_map: TagMap) -> SystemOutput:
        """With its tags, but not its lemmas, under the map's names."""
        if not tag_map.targets:
            return self
        layers = {name: tags if name == LEMMA else tag_map.apply(tags) for name, tags in self.block.layers.items()}
        return replace(self, block=replace(self.block, layers=layers))

    def on_words_of(self, reference: Block) -> SystemOutput:
        """For the same text in other words. A word that the system lacks has no value."""
        from efbench.evaluation.alignment import Placed, align, project

        own, target = Placed.of(self.block), Placed.of(reference)
        partners = align(target, own)
        confidence = {layer: np.append(values, np.nan)[partners] for layer, values in self.confidence.items()}
        return replace(self, block=project(own, target), confidence=confidence)


def read_layers(corpus: CorpusLike, options: ReadOptions, to_learn_from: bool = False) -> Block:
    """The layers asked for, or all that a corpus fills; beside them those that the CoNLL 2018 scores need."""
    return _normalised(read_annotated(corpus, options, several=True, others=LAYERS, to_learn_from=to_learn_from))


def read_system(name: str, system: System, words: Block | None, options: ReadOptions) -> SystemOutput:
    """A model tags the given `words`, and tags that come without words are taken to be theirs."""
    if is_model(system):
        require(words, f"{name} is a model, which needs words to tag. Give a file before it, or the gold.")
        assert words
        return _output_of_model(name, system, words, options)
    if not (is_path(system) or is_data_frame(system)) and isinstance(system, Iterable):
        system = [item if _is_scalar(item) or not isinstance(item, Iterable) else list(item) for item in system]
        if (tags := _bare_tags(name, system, words)) is not None:
            assert words
            block = replace(words, layers={TAG: tags}, columns=Columns("", (TAG,)), format="")
            return _without_words(read_annotated(block, ReadOptions(labels=options.labels)), words)
    scores = [_MISC, _TRUST, *(score_name(_TRUST, layer, 2) for layer in (TAG, *LAYERS, *options.columns))]
    others = list(dict.fromkeys([*LAYERS, *scores]))
    if words is None:
        block = read_annotated(system, options, several=True, others=others)
    else:
        block = read_predictions(system, words, options, several=True, others=others)
        if block.text is words.text:
            return _without_words(block, words)
    layers = {layer: values for layer, values in block.layers.items() if layer in (*block.columns.tags, *LAYERS)}
    return SystemOutput(_normalised(replace(block, layers=layers)), _confidence_in(block))


def _without_words(tags: Block, words: Block) -> SystemOutput:
    """Values that came alone belong to the only layer, if there is but one."""
    layer = words.columns.tags[0] if len(words.columns.tags) == 1 else TAG
    block = replace(tags, layers={layer: tags.layers[TAG].normalised()}, columns=Columns("", (layer,)))
    return SystemOutput(block, has_own_words=False)


def is_one_output(systems: object, words: Block) -> bool:
    """Whether what was given as a list of systems is one system's tags for each of the sentences, without that list."""
    if not (isinstance(systems, list | tuple) and all(isinstance(item, list | tuple) for item in systems)):
        return False
    has_their_lengths = [len(item) for item in systems] == words.text.lengths.tolist()
    return len(systems) > 1 and has_their_lengths and all(map(_is_scalar, chain.from_iterable(systems)))


def is_model(system: System) -> bool:
    """Whether a system is a trained model, a model's file, or a treebank's name, which stands for its model."""
    if is_path(system):
        return name_after_prefix(system) is not None or is_our_model(Path(system).expanduser())
    return not is_data_frame(system) and hasattr(system, "predict") and hasattr(system, "tag")


def _normalised(block: Block) -> Block:
    return replace(block, layers={name: labels.normalised() for name, labels in block.layers.items()})


def _output_of_model(name: str, given: System, words: Block, options: ReadOptions) -> SystemOutput:
    from efbench.model.pipeline import Pipeline
    from efbench.training.record import trained_on
    from efbench.workflows.load import load

    model = load(given) if is_path(given) else given
    text = cut_long_text(words.text_to_tag)
    found = model.annotate(text, _N_BEST) if isinstance(model, Pipeline) else {TAG: model.predict(text, _N_BEST)}
    # A model may have learned a layer as `morph` or `pos`.
    predictions = {layer if layer in words.layers else layer_of(layer): p for layer, p in found.items()}
    layers = {layer: prediction.tags for layer, prediction in predictions.items()}
    block = _normalised(replace(words, layers=layers, columns=Columns("", tuple(layers))))
    confidence = {layer: p.confidence() for layer, p in predictions.items() if p.best_scores is not None}
    is_learned = trained_on(getattr(model, "record", {}), text)
    memorised = 0 if is_learned is None else float(text.lengths[is_learned].sum() / text.n_tokens)
    output = SystemOutput(block, confidence, getattr(model, "vocabulary", None), memorised, has_own_words=False)
    if not options.columns:
        return output
    output = output.named_like(words, name)
    asked = tuple(layer for layer in words.columns.tags if layer in output.block.layers)
    require(asked, f"The model {name} has no layer {', '.join(words.columns.tags)}. It has: {', '.join(layers)}.")
    return replace(output, block=replace(output.block, columns=Columns("", asked)))


def _is_scalar(value: object) -> bool:
    """A tag, a label's number, or no answer."""
    return value is None or isinstance(value, str | Integral) or (isinstance(value, float) and np.isnan(value))


def _bare_tags(name: str, items: list[Any], words: Block | None) -> Labels | None:
    """The tags of one list of them, or of a list for each sentence. None for anything else."""
    lists = items if all(isinstance(item, list) for item in items) else [items]
    if not all(map(_is_scalar, chain.from_iterable(lists))):
        return None
    require(words, f"{name} has tags but no words. Give a file before it, or the gold.")
    assert words
    text = words.text
    lists = [[tag for tag in tags if str(tag) != IGNORED] for tags in lists if tags]
    lengths = np.array([len(tags) for tags in lists], int)
    if len(lengths) == text.n_sentences > 1 and (differing := np.flatnonzero(lengths != text.lengths)).size:
        sentence = differing[0]
        counts = f"{lengths[sentence]} tags for the {text.lengths[sentence]} words of sentence {sentence + 1}"
        raise InputError(f"{name} has {counts} ({words.place(text.offsets[sentence])}).")
    require(lengths.sum() == text.n_tokens, f"{name} has {lengths.sum():,} tags for {text.n_tokens:,} words.")
    tags = chain.from_iterable(lists)
    return Labels.of(None if isinstance(tag, float) or tag in (None, "") else str(tag) for tag in tags)


def _confidence_in(block: Block) -> dict[str, Floats]:
    """What `--trust` wrote into columns or MISC. A score that names no layer is that of the only one."""
    layers = block.columns.tags
    found = {}
    for layer in layers:
        names = [score_name(_TRUST, layer, 2), *[_TRUST] * (len(layers) == 1)]
        in_columns = [block.layer(name) for name in names]
        in_misc = [_misc_item(block.layer(_MISC), misc_name(name)) for name in names]
        if texts := next((texts for texts in (*in_columns, *in_misc) if texts.names), None):
            found[layer] = np.array([*map(_probability, texts.names), np.nan], np.float32)[texts.ids]
    return found


def _misc_item(misc: Labels, key: str) -> Labels:
    def value_in(cell: str) -> str | None:
        return next((item.partition("=")[2] for item in cell.split("|") if item.startswith(f"{key}=")), None)

    return misc.mapped(value_in)


def _probability(text: str) -> float:
    try:
        return float(text) if 0 <= float(text) <= 1 else np.nan
    except ValueError:
        return np.nan


def have_same_words(first: Block, second: Block) -> bool:
    """Whatever their sentence breaks and normal forms."""
    ours = first.text.words.normalised()
    return np.array_equal(ours.ids, second.text.words.normalised().ids_in(ours.names))


def blanks_in(system: Block, layer: str) -> list[str]:
    """A warning, if the system left any words without a value."""
    blanks = np.flatnonzero(system.layer(layer).ids == NO_ANSWER)
    if not len(blanks) or layer not in system.layers:
        return []
    words = "this word has" if len(blanks) == 1 else f"this word and {len(blanks) - 1:,} more have"
    return [f"{system.place(blanks[0])}: {words} no tag, which counts as no answer."]


def compared_as(labels: Labels, layer: str) -> Labels:
    """Features are the same in any order."""
    return labels.mapped(lambda feats: "|".join(sorted(feats.split("|"), key=str.lower))) if layer == FEATS else labels


def prediction_table(words: Block, systems: Mapping[str, Block], layer: str) -> PredictionTable:
    """One layer of systems that have these words."""
    columns = {name: Prediction(compared_as(block.layer(layer), layer)) for name, block in systems.items()}
    return PredictionTable(cut_long_text(words.text.normalised()), columns)


def gold_table(gold: Block, systems: Mapping[str, Block], layer: str) -> GoldTable:
    """The same beside the gold's own values."""
    return GoldTable(prediction_table(gold, systems, layer), compared_as(gold.layer(layer), layer))


def load_map(tag_map: object) -> TagMap:
    """From a file of lines old TAB new, the name of a universal map, a dictionary, or None."""
    if tag_map is None or isinstance(tag_map, Mapping):
        return TagMap({str(old): str(new) for old, new in (tag_map or {}).items()})
    require(is_path(tag_map), f"A map of tags is a file or a dictionary, not a {type(tag_map).__name__}.")
    return TagMap.load(str(tag_map))
