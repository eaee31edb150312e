"""A batch of selected sentences, and the questions that its page asks."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from efbench.arrays import Bools, Ints, rank_in_group
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import Review, Surroundings, name_at
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.layer_names import LEMMA, find_layer, is_tag_layer, layer_of
from efbench.correcting.files import OpenFile
from efbench.correcting.tokens import notation_of, tokens_in
from efbench.formats.collection import corpus_files
from efbench.formats.options import ReadOptions
from efbench.formats.target_columns import conllu_columns
from efbench.output.destination import Output
from efbench.output.targets import Targets
from efbench.predictions.prediction import Prediction

SURE = 0.9  # The page asks about values with a lower confidence.


def with_neighbours_together(chosen: Ints) -> Ints:
    """The sentences in their order of worth, except that those which follow each other in the text do so here too."""
    ranks = np.argsort(chosen)
    runs = np.split(ranks, np.flatnonzero(np.diff(chosen[ranks]) > 1) + 1)
    return chosen[np.concatenate(sorted(runs, key=min))]


def batch_of(pool: Block, chosen: Ints) -> Block:
    """The chosen sentences. One without an id is named after its file, its number there, and a checksum.

    The checksum keeps the ids of two batches apart, since another model cuts the same file into other sentences.
    """
    files = pool.files.ids
    numbers = rank_in_group(np.cumsum(np.diff(files, prepend=files[0]) != 0)) + 1
    stems = ["_".join(PurePath(name).name.partition(".")[0].split()) for name in pool.files.names]
    batch = pool.select(chosen)
    checksums = zip(chosen, batch.text.sentence_hashes(), strict=True)
    ids = Labels.of(f"{stems[files[sentence]]}-{numbers[sentence]}-{checksum[:4]}" for sentence, checksum in checksums)
    return replace(batch, sentence_ids=batch.sentence_ids.otherwise(ids), documents=Labels.missing(len(chosen)))


def surroundings_of(pool: Block, chosen: Ints, is_new: Bools) -> list[Surroundings]:
    """What stands around each chosen sentence in its document. A sentence that is not new is never offered."""
    goes_on = np.append((np.diff(pool.files.ids, prepend=-2) == 0) & ~pool.documents.present(), False)
    in_batch = set(chosen.tolist())

    def offered(sentence: int) -> str:
        if sentence in in_batch or not is_new[sentence]:
            return ""
        return notation_of(tokens_in(pool, *pool.text.offsets[sentence : sentence + 2].tolist()))

    return [
        Surroundings(
            follows_previous=bool(goes_on[sentence]) and sentence - 1 in in_batch,
            before=offered(sentence - 1) if goes_on[sentence] else "",
            after=offered(sentence + 1) if goes_on[sentence + 1] else "",
        )
        for sentence in chosen.tolist()
    ]


def review_of_batch(
    written: Output, targets: Targets, predictions: Mapping[str, Prediction], tagsets: Mapping[str, Mapping[str, str]]
) -> Review:
    """The questions about a batch that was just written. It is read back, as `correct` will find it."""
    options = ReadOptions(format=written.format, quiet=True)
    (file,) = corpus_files([str(written.path)], options)
    content = OpenFile.read(file, options)
    layers = _layers_by_name(content, targets)
    block = Block.join(content.layered(layers))
    # The page offers all of the model's tags, and not only those of this batch.
    offered = {name: () if layer_of(layer) == LEMMA else targets.tagsets[layer] for name, layer in layers.items()}
    values = {
        name: Labels(block.layers[name].ids, merge_names(block.layers[name].names, offered[name])) for name in layers
    }
    block = replace(block, layers=values)
    doubts = _doubts(block, {name: predictions[layer] for name, layer in layers.items()})
    listed = {name: tagsets[layer] for name, layer in layers.items() if layer in tagsets}
    return Review(block, tuple(layers), doubts, "batch", listed, {file.source.name: file.format})


def _layers_by_name(content: OpenFile, targets: Targets) -> dict[str, str]:
    """The layers that the file has a place for, each under a name by which `correct` finds it."""
    block = content.with_words[0]
    if content.file.format == "conllu":
        columns = conllu_columns(targets.tagsets, targets.asked)
    else:
        others = [name for name in block.layers if name not in (block.columns.word, "sentence")]
        in_order = dict(zip(targets.tagsets, others, strict=False))
        columns = {layer: find_layer(layer, others) or in_order.get(layer, "") for layer in targets.tagsets}
    names = {}
    for layer, column in columns.items():
        if column in block.layers:
            is_own = content.file.format != "conllu" and content.column_of(layer) == column
            names[layer if is_own else column] = layer
    return names


def _doubts(block: Block, predictions: Mapping[str, Prediction]) -> list[Doubt]:
    """The values with a low confidence, the missing tags, and all of a layer that no model has filled."""
    names = list(predictions)
    confidences = np.zeros((block.text.n_tokens, len(names)))
    for place, (name, prediction) in enumerate(predictions.items()):
        if_blank = 0.0 if is_tag_layer(name) else 1.0
        if prediction.tags.present().any():
            confidences[:, place] = np.where(block.layers[name].present(), prediction.confidence(), if_blank)
    asked = confidences < SURE
    for start, end in pairwise(block.text.offsets.tolist()):  # So that every sentence is shown.
        asked[start:end].flat[confidences[start:end].argmin()] = True
    doubts = []
    for word, place in np.argwhere(asked).tolist():
        name = names[place]
        value = name_at(block.layers[name], word)
        probabilities = dict(predictions[name].n_best(word)) if value else {}
        doubts.append(Doubt(word, name, value, 1 - float(confidences[word, place]), probabilities))
    return doubts
