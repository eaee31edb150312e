"""Why a word got its value in a layer."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA
from efbench.corpus.text import Text
from efbench.lemmas.edits import edit_between
from efbench.lexicon.lexicon import Lexicon
from efbench.model.explanation import Explanation, explain
from efbench.model.joint_tags import JointTags
from efbench.model.reranker.analyses import Analyses
from efbench.model.reranker.features import EDIT, PARADIGM, SOURCES, score
from efbench.model.reranker.reranker import Reranker
from efbench.model.reranker.verdict import ranked_values
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable

SMALLEST_SHOWN = 0.05


def explain_layers(
    reranker: Reranker,
    analyses: Analyses,
    members: PredictionTable,
    results: Mapping[str, Prediction],
    as_written: Text,
) -> dict[str, list[Explanation]]:
    """For each layer, one explanation per word.

    The opinions on a tag are those of the members. On a lemma, they are those of the corpus, the edits and any lexicon.
    """
    scores = {source: score(analyses, reranker.weights, source).of_rows(analyses.rows) for source in SOURCES}
    if LEMMA not in analyses.memory.layers:
        # The word then stands in for its lemma, so these features tell only of its spelling.
        scores["the word's spelling"] = scores.pop(PARADIGM) + scores.pop(EDIT)
    explanations = {}
    for layer, result in results.items():
        if layer == LEMMA:
            table = PredictionTable(as_written, _lemma_opinions(analyses))
        else:
            joint_tags = analyses.memory.joint_tags
            columns = {name: _in_layer(column, joint_tags, layer) for name, column in members.columns.items()}
            table = replace(members, text=as_written, columns=columns)
        explanations[layer] = explain(table, result, _details(analyses, layer, result, scores))
    return explanations


def _in_layer(prediction: Prediction, joint_tags: JointTags, layer: str) -> Prediction:
    """A member's joint tags as the values of one layer."""
    values = joint_tags.layers[layer]
    value_of_tag = np.append(values.ids[joint_tags.head_of_tag], NO_ANSWER)

    def translated(tags: Ints) -> Labels:
        return Labels(value_of_tag[Labels(tags, prediction.tags.names).ids_in(joint_tags.tags.names)], values.names)

    own = translated(prediction.tags.ids)
    if prediction.best_tags is None:
        return Prediction(own)
    tags, scores = prediction.scored()
    offsets = np.arange(len(tags) + 1) * tags.shape[1]
    rivals = translated(tags.ravel())
    ranked = ranked_values(offsets, rivals, scores.ravel(), tags.shape[1])
    return replace(ranked, tags=own)


def _lemma_opinions(analyses: Analyses) -> dict[str, Prediction]:
    words = analyses.text.words
    lemmatiser = analyses.memory.lemmatiser
    lemmas = {"corpus": _most_frequent(lemmatiser.word_list, words.names), "edits": lemmatiser.guess(words.names)}
    if analyses.lexicon.vocabulary:
        lemmas["lexicon"] = _most_frequent(analyses.lexicon, words.names)
    return {name: Prediction(Labels.of(own)).take(words.ids) for name, own in lemmas.items()}


def _most_frequent(lexicon: Lexicon, words: tuple[str, ...]) -> list[str | None]:
    found = lexicon.find(words)
    lemmas: list[str | None] = [None] * len(words)
    # Later lines overwrite earlier ones, so the word's own most frequent line comes last.
    for place in np.lexsort((-found.lines, lexicon.counts[found.lines], found.exact)):
        lemma = lexicon.lemmas.ids[found.lines[place]]
        if lemma != NO_ANSWER:
            lemmas[found.words[place]] = lexicon.lemmas.names[lemma]
    return lemmas


def _details(analyses: Analyses, layer: str, result: Prediction, scores: Mapping[str, Floats]) -> list[list[str]]:
    """For each of a word's best values, its best analysis, and how that compares with the first value's."""
    values = {name: np.array(analyses.values(name).strings(), object) for name in analyses.memory.layers}
    totals = np.sum(list(scores.values()), axis=0)
    details = []
    for token, word in enumerate(analyses.text.words.strings()):
        rows = np.arange(*analyses.rows.offsets[token : token + 2])
        rows = rows[np.argsort(-totals[rows], kind="stable")]
        best = [row for value, _ in result.n_best(token) for row in rows[values[layer][rows] == value][:1]]
        lines = []
        for row in best:
            others = [str(own[row]) for name, own in values.items() if name != layer and own[row]]
            notes = [f"with {' '.join(others)}"] if others else []
            if layer == LEMMA:
                notes.append(str(edit_between(word, str(values[layer][row]))))
            gaps = {source: own[row] - own[best[0]] for source, own in scores.items()}
            moves = [f"{gap:+.1f} from {source}" for source, gap in gaps.items() if abs(gap) >= SMALLEST_SHOWN]
            if moves:
                notes.append(f"log-odds against the first {', '.join(moves)}")
            if notes:
                lines.append(f"{values[layer][row]}: {'; '.join(notes)}")
        details.append(lines)
    return details
