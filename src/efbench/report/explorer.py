"""The error explorer: a part of a page in which every count leads to its sentences.

This module packs the data. The counting and the behaviour are in templates/explorer/.
"""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from efbench.arrays import Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.evaluation.agreement import PATTERNS, pattern_of_tokens
from efbench.evaluation.error_analysis import ErrorAnalysis, confidence_in
from efbench.predictions.prediction import Prediction
from efbench.report.packing import packed, packed_text
from efbench.report.page import render_page

# With more than this, a page is slow to open. A value is one system's, for one word in one layer.
MOST_WORDS = 250_000
MOST_VALUES = 5_000_000
_NOT_TOLD = 255


def explorer_html(analysis: ErrorAnalysis, name_of: Callable[[str], str] = str, most_words: int = MOST_WORDS) -> Markup:
    """One `<section>` with its own style, data and script. `name_of` gives the name that a system is shown under.

    Of a larger text it holds a random sample of sentences, and says so.
    """
    text = analysis.words.text
    n_columns = sum(len(analysis.predictions(layer)) for layer in analysis.tables)
    sentences = _sample(text, min(most_words, MOST_VALUES // max(n_columns, 1)))
    words = text.tokens_of(sentences)
    groupings = {layer: analysis.groupings(layer) for layer in analysis.tables}
    data = {
        "text": packed_text(replace(analysis.words, files=analysis.short_files), sentences),
        "allWords": text.n_tokens,
        "systems": [{"name": name_of(name), "isCombiner": name not in analysis.taggers} for name in analysis.systems],
        "layers": [
            {
                **_layer(analysis, layer, words),
                "groupings": [{"title": title, **_runs(groups, words)} for title, groups in groupings[layer].values()],
            }
            for layer in analysis.tables
            if analysis.predictions(layer)
        ],
        "miscuts": _miscuts(analysis, words),
    }
    return Markup(render_page("explorer/explorer.html", data=data))


def _sample(text: Text, most_words: int) -> Ints:
    """All sentences if they fit, and else always the same random ones, in their order."""
    order = np.random.default_rng(0).permutation(text.n_sentences)
    n_fitting = np.searchsorted(np.cumsum(text.lengths[order]), most_words, side="right")
    return np.sort(order[: max(n_fitting, 1)])


def _layer(analysis: ErrorAnalysis, layer: str, words: Ints) -> dict[str, Any]:
    table = analysis.tables[layer]
    predictions = analysis.predictions(layer)
    gold = table.gold.take(words)
    answers = {system: prediction.tags.take(words) for system, prediction in predictions.items()}
    names = tuple(dict.fromkeys(name for labels in (gold, *answers.values()) for name in labels.names))
    votes = {system: labels.ids_in(names) for system, labels in answers.items()}

    def output(system: str) -> dict[str, Any]:
        """Only the values that are not the gold's."""
        differing = np.flatnonzero(votes[system] != gold.ids)
        return {
            "system": analysis.systems.index(system),
            "gaps": np.diff(differing, prepend=0).tolist(),
            "values": votes[system][differing].tolist(),
            "confidence": _confidence(predictions[system], words),
        }

    members = [ids for system, ids in votes.items() if system in analysis.taggers]
    patterns = Labels(pattern_of_tokens(np.column_stack(members), gold.ids), PATTERNS) if len(members) > 1 else None
    return {
        "name": layer,
        "gold": packed(Labels(gold.ids, names)),
        "outputs": [output(system) for system in predictions],
        "patterns": patterns and _runs(patterns, np.arange(len(words))),
    }


def _confidence(prediction: Prediction, words: Ints) -> str | None:
    """A byte per word, in percent."""
    if prediction.best_scores is None:
        return None
    percent = (100 * confidence_in(prediction.take(words))).round().clip(0, 100)
    percent = np.nan_to_num(percent, nan=_NOT_TOLD).astype(np.uint8)
    return base64.b64encode(percent.tobytes()).decode()


def _runs(labels: Labels, words: Ints) -> dict[str, Any]:
    """Labels as runs of equal ones, which most of these are."""
    ids = labels.ids[words]
    starts = np.flatnonzero(np.diff(ids, prepend=NO_ANSWER - 1))
    return {"names": labels.names, "ids": ids[starts].tolist(), "lengths": np.diff(starts, append=len(ids)).tolist()}


def _miscuts(analysis: ErrorAnalysis, words: Ints) -> list[list[Any]]:
    place = np.full(analysis.words.text.n_tokens, NO_ANSWER)
    place[words] = np.arange(len(words))
    return [
        [analysis.systems.index(system), cut.kind, int(place[cut.start]), cut.end - cut.start, cut.gold, cut.predicted]
        for system, miscuts in analysis.miscuts.items()
        for cut in miscuts
        if place[cut.start] != NO_ANSWER
    ]
