"""Proofreaders with different views of a layer, each judging sentences that it has not learned from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import distinct_rows
from efbench.auditing.clues import FEATURES, LEMMA, has_roles, other_layers
from efbench.auditing.proofreader import Proofreader
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.lemmas.edits import Edit, edit_between
from efbench.predictions.prediction import Prediction
from efbench.taggers.linear.features import STATIC
from efbench.training.pool import Pool
from efbench.training.stack import cross_validate

# Given the tags, these layers are nearly settled. Judged without them, they would only repeat the tags' doubts.
FOLLOWING_THE_TAGS = (LEMMA, FEATURES)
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
    """Judges speak for the present value or against it. Witnesses count only where they speak against it."""

    judges: list[Prediction]
    witnesses: list[Prediction]


class Panel(NamedTuple):
    judges: dict[str, Proofreader]
    witnesses: dict[str, Proofreader]


def hear_panel(corpus: Corpus, column: str, n_folds: int, seed: int, pool: Pool) -> Opinions:
    """`column` names the corpus's gold layer."""
    panel = _panel_after_tags(corpus) if column in FOLLOWING_THE_TAGS else _panel_for_tags(corpus)
    if column != LEMMA:
        return _out_of_fold(panel, corpus, n_folds, seed, pool)
    gold, edits = _as_edits(corpus)
    opinions = _out_of_fold(panel, replace(corpus, gold=gold), n_folds, seed, pool)
    return Opinions([_as_lemmas(judge, corpus.text.words, edits) for judge in opinions.judges], [])


def _panel_for_tags(corpus: Corpus) -> Panel:
    """An error is often copied into the word's other layers, so their agreement clears no value: they only witness."""
    in_tree = (*ROLE, *VALUES_IN_TREE) if has_roles(corpus) else ()
    word_in_role = WORD_IN_ROLE if has_roles(corpus) else ()
    class_in_role = CLASS_IN_ROLE if has_roles(corpus) else ()
    context = (*VALUES_AROUND, *WORD_AMONG_VALUES, *in_tree, *word_in_role)
    judges = {
        "phrases": Proofreader((*SPELLING, *PHRASES, *context)),
        "classes": Proofreader((*STATIC, *CLASS_AMONG_VALUES, *class_in_role, *context), rate=0.05),
    }
    if has_roles(corpus):
        # It cannot learn a phrase by heart, and so sees an error that the corpus makes again and again.
        judges["roles"] = Proofreader((*SPELLING, *ROLE))
    layers = other_layers(corpus)
    by_layers = Proofreader((*SPELLING, *VALUES_AROUND, *in_tree, *_layer_names(layers)), layers)
    return Panel(judges, {"layers": by_layers} if layers else {})


def _panel_after_tags(corpus: Corpus) -> Panel:
    layers = other_layers(corpus)
    names = _layer_names(layers)
    word_with_layers = [f"{name} {part}" for name in names for part in ("lower", "shape", "suffix1", "suffix2")]
    word = (*SPELLING, *names, *word_with_layers)
    in_tree = (*ROLE, *VALUES_IN_TREE, "lower role") if has_roles(corpus) else ()
    judges = {
        "words": Proofreader(word, layers),
        "phrases": Proofreader((*word, *VALUES_AROUND, *PHRASES, *in_tree), layers),
    }
    return Panel(judges, {})


def _layer_names(layers: tuple[str, ...]) -> list[str]:
    return [f"layer{number}" for number in range(len(layers))]


def _out_of_fold(panel: Panel, corpus: Corpus, n_folds: int, seed: int, pool: Pool) -> Opinions:
    proofreaders = panel.judges | panel.witnesses
    said = list(cross_validate("Proofreaders", proofreaders, corpus, corpus, N_BEST, n_folds, seed, pool).values())
    return Opinions(said[: len(panel.judges)], said[len(panel.judges) :])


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
