"""Annotators' agreement as tables for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from efbench.corpus.layer_names import is_tag_layer
from efbench.errors import option
from efbench.evaluation.annotators import MEASURE_NAMES, RESAMPLES, LayerAgreement, Measures
from efbench.report.exhibits import COUNT, Table
from efbench.report.render import to_text

MOST_TAGS_SHOWN = 20


def agreement_text(
    layers: Mapping[str, LayerAgreement], n_disputes: Mapping[str, int], same_words: Mapping[tuple[str, str], float]
) -> str:
    """The measures for each layer, each pair of annotators and each tag."""
    tables = [_layers(layers, n_disputes), *_pairs(layers), *_tokenisation(same_words), *_tags(layers)]
    return "\n".join(to_text(table, "") for table in tables).rstrip()


def _frame(measures: Mapping[Any, Measures], labels: Sequence[str]) -> pd.DataFrame:
    rows = [
        {"Words": own.words, **{MEASURE_NAMES[name]: estimate.spelt() for name, estimate in own.estimates().items()}}
        for own in measures.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(measures))).rename_axis(list(labels))


def _layers(layers: Mapping[str, LayerAgreement], n_disputes: Mapping[str, int]) -> Table:
    frame = _frame({layer: own.overall for layer, own in layers.items()}, ["Layer"])
    frame.insert(1, "Disputes", list(n_disputes.values()))
    note = (
        "Words are those to which at least two annotators gave a value, and agreement is the share of pairs of their "
        f"values that are equal. In brackets are 95% intervals, from {RESAMPLES:,} resamples of the sentences."
    )
    return Table("layers", "Agreement in each layer", frame, note, {"Words": COUNT, "Disputes": COUNT}, verbatim=True)


def _pairs(layers: Mapping[str, LayerAgreement]) -> Iterator[Table]:
    pairs = {(layer, *pair): measures for layer, own in layers.items() for pair, measures in own.pairs.items()}
    if len(pairs) > len(layers):
        frame = _frame(pairs, ["Layer", "First", "Second"])
        yield Table("pairs", "Agreement of each pair", frame, "", {"Words": COUNT}, verbatim=True)


def _tokenisation(same_words: Mapping[tuple[str, str], float]) -> Iterator[Table]:
    if min(same_words.values()) < 1:
        frame = pd.Series(same_words).rename_axis(["First", "Second"]).to_frame("F1")
        note = "A word counts in the other tables only for the annotators who have it."
        yield Table("words", "Agreement on what the words are", frame, note, {"F1": ".3f"}, verbatim=True)


def _tags(layers: Mapping[str, LayerAgreement]) -> Iterator[Table]:
    """The tags with the most disputed words first. Sets of features are shown only if nothing else was compared."""
    for layer, own in layers.items():
        disputed = {tag: measures.words * (1 - (measures.agreement.value or 0)) for tag, measures in own.tags.items()}
        if not any(disputed.values()) or (len(layers) > 1 and not is_tag_layer(layer)):
            continue
        shown = sorted(disputed, key=disputed.__getitem__, reverse=True)[:MOST_TAGS_SHOWN]
        note = "Words are those to which anyone gave the tag, and agreement is how often another gave it too."
        if len(shown) < len(disputed):
            note += f" These are the {len(shown)} most disputed of {len(disputed):,}; {option('json')} has all."
        frame = _frame({tag: own.tags[tag] for tag in shown}, ["Tag"])
        yield Table(f"tags_{layer}", f"Agreement on each tag in {layer}", frame, note, {"Words": COUNT}, verbatim=True)
