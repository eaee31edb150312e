"""Error detectors with different views of a layer, each predicting sentences that it has not learned from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import distinct_rows
from efbench.auditing.annotation_features import has_roles, other_layers
from efbench.auditing.detector import ErrorDetector
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA, is_tag_layer, layer_of
from efbench.lemmas.edits import Edit, edit_between
from efbench.predictions.prediction import Prediction
from efbench.taggers.linear.features import STATIC
from efbench.training.pool import Pool
from efbench.training.stack import cross_validate

N_BEST = 6

SPELLING = (
    *("", "word", "lower", "shape", "style shape", "prefix2", "prefix3"),
    *("suffix1", "suffix2", "suffix3", "suffix4", "suffix2 shape"),
)
VALUES_AROUND = ("gold-1", "gold+1", "gold-1 gold+1", "gold-2 gold-1", "gold+1 gold+2")
WORD_AMONG_VALUES = ("gold-1 lower", "gold+1 lower")
PHRASES = ("lower-1", "lower+1", "lower-1 lower", "lower lower+1", "lower-1 lower lower+1")
CLASS_AMONG_VALUES = (
    *("gold-1 class", "gold+1 class", "gold-1 gold+1 shape"),
    *("gold-1 gold+1 class", "gold-2 gold-1 class", "gold+1 gold+2 class"),
)
ROLE = ("role", "role side", "role head_role", "dependents", "role dependents", "case", "mark", "aux", "det")
VALUES_IN_TREE = ("role head_gold", "subject_gold", "aux subject_gold")
WORD_IN_ROLE = ("lower role", "lower role head_gold", "lower dependents", "suffix2 role", "shape role")
CLASS_IN_ROLE = ("class role", "class dependents")


class Opinions(NamedTuple):
    """Out-of-fold predictions of one layer.

    The `main` ones count for the present value as well as against it. The `auxiliary` ones count only against it.
    """

    main: list[Prediction]
    auxiliary: list[Prediction]


class _Detectors(NamedTuple):
    main: dict[str, ErrorDetector]
    auxiliary: dict[str, ErrorDetector]


def detect_errors(corpus: Corpus, column: str, n_folds: int, seed: int, pool: Pool) -> Opinions:
    """What the detectors predict for the corpus's gold layer, which is named `column`."""
    detectors = _detectors_for_tags(corpus) if is_tag_layer(column) else _detectors_after_tags(corpus)
    if layer_of(column) != LEMMA:
        return _out_of_fold(detectors, corpus, n_folds, seed, pool)
    gold, edits = _as_edits(corpus)
    opinions = _out_of_fold(detectors, replace(corpus, gold=gold), n_folds, seed, pool)
    return Opinions([_as_lemmas(said, corpus.text.words, edits) for said in opinions.main], [])


def _detectors_for_tags(corpus: Corpus) -> _Detectors:
    """The detectors for a layer of tags.

    An error is often copied into the word's other layers, so the detector that sees those is only auxiliary.
    """
    in_tree = (*ROLE, *VALUES_IN_TREE) if has_roles(corpus) else ()
    word_in_role = WORD_IN_ROLE if has_roles(corpus) else ()
    class_in_role = CLASS_IN_ROLE if has_roles(corpus) else ()
    context = (*VALUES_AROUND, *WORD_AMONG_VALUES, *in_tree, *word_in_role)
    main = {
        "phrases": ErrorDetector((*SPELLING, *PHRASES, *context)),
        "classes": ErrorDetector((*STATIC, *CLASS_AMONG_VALUES, *class_in_role, *context), rate=0.05),
    }
    if has_roles(corpus):
        # It cannot learn a phrase by heart, and so sees an error that the corpus makes again and again.
        main["roles"] = ErrorDetector((*SPELLING, *ROLE))
    layers = other_layers(corpus)
    by_layers = ErrorDetector((*SPELLING, *VALUES_AROUND, *in_tree, *_layer_names(layers)), layers)
    return _Detectors(main, {"layers": by_layers} if layers else {})


def _detectors_after_tags(corpus: Corpus) -> _Detectors:
    """The detectors for features and lemmas. Without seeing the tags, they would only repeat the doubts about those."""
    layers = other_layers(corpus)
    names = _layer_names(layers)
    word_with_layers = [f"{name} {part}" for name in names for part in ("lower", "shape", "suffix1", "suffix2")]
    word = (*SPELLING, *names, *word_with_layers)
    in_tree = (*ROLE, *VALUES_IN_TREE, "lower role") if has_roles(corpus) else ()
    main = {
        "words": ErrorDetector(word, layers),
        "phrases": ErrorDetector((*word, *VALUES_AROUND, *PHRASES, *in_tree), layers),
    }
    return _Detectors(main, {})


def _layer_names(layers: tuple[str, ...]) -> list[str]:
    return [f"layer{number}" for number in range(len(layers))]


def _out_of_fold(detectors: _Detectors, corpus: Corpus, n_folds: int, seed: int, pool: Pool) -> Opinions:
    both = detectors.main | detectors.auxiliary
    said = list(cross_validate("Error detectors", both, corpus, corpus, N_BEST, n_folds, seed, pool).values())
    return Opinions(said[: len(detectors.main)], said[len(detectors.main) :])


def _as_edits(corpus: Corpus) -> tuple[Labels, dict[str, Edit]]:
    """Each lemma as the name of the edit that makes it of its word, and the edits by name."""
    pairs = zip(corpus.text.words.strings(), corpus.gold.strings(), strict=True)
    edits = [edit_between(word, lemma) if lemma else None for word, lemma in pairs]
    names = {edit: str(edit) for edit in dict.fromkeys(edits) if edit}
    return Labels.of(names[edit] if edit else None for edit in edits), {name: edit for edit, name in names.items()}


def _as_lemmas(prediction: Prediction, words: Labels, edits: dict[str, Edit]) -> Prediction:
    """An edit that does not fit its word is no answer. Several edits may give one lemma."""
    best_edits, scores = prediction.scored()
    pairs = np.column_stack([np.repeat(words.ids, best_edits.shape[1]), best_edits.ravel()])
    first, inverse = distinct_rows(pairs)
    lemmas = Labels.of(
        None if edit == NO_ANSWER else edits[prediction.tags.names[edit]].apply(words.names[word])
        for word, edit in pairs[first].tolist()
    )
    best_lemmas = lemmas.ids[inverse].reshape(best_edits.shape)
    return Prediction(Labels(best_lemmas[:, 0], lemmas.names), best_lemmas, scores * (best_lemmas != NO_ANSWER))
