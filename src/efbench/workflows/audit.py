"""Finding likely annotation errors: the thesis's "error detection"."""

from dataclasses import dataclass

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, merge_names
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.errors import require
from efbench.fitting.pool import Pool
from efbench.fitting.stack import COMBINER_N_BEST
from efbench.model.presets import Preset, preset_of
from efbench.predictions.resampling import is_right
from efbench.predictions.voting import candidate_scores, elect
from efbench.workflows.proofreader import proofread
from efbench.workflows.train import cross_validated

CONTEXT = 8  # Words on each side.


@dataclass(frozen=True)
class Suspect:
    """`sentence` and `token` count from 1. `confidence` is the trust in the suggestion less that in the gold tag."""

    sentence: int
    token: int
    word: str
    gold: str
    suggested: str
    confidence: float
    before: str
    after: str


def audit(
    corpus: Corpus, preset: str | Preset = "best", *, folds: int = 5, seed: int = 0, jobs: int = 1
) -> list[Suspect]:
    """Every token for which models that have not seen its sentence prefer another tag, the most suspect first.

    The preset, which sees only the words, counts as much as a perceptron that also sees the neighbours' tags.
    """
    chosen = preset_of(preset)
    require(
        not any(tagger.own_share() for tagger in chosen.taggers.values()),
        "An audit cannot set sentences aside for a foreign tagger.",
    )
    cut = cut_long_sentences(corpus)
    _, table = cross_validated(cut, chosen, folds, seed, jobs, keep_models=False)
    judges = (table.inputs.columns[name] for name in chosen.combiners or chosen.taggers)
    best = max(judges, key=lambda prediction: is_right(prediction, corpus.gold).sum())
    candidates, scores, tagset = candidate_scores([best, proofread(cut, folds, seed, Pool(jobs=jobs))])
    judge = elect(candidates, scores.mean(axis=0), tagset, COMBINER_N_BEST)
    judge = judge.renumbered(merge_names(corpus.gold.names, tagset))
    (tags, trust), gold, suggested = judge.scored(), corpus.gold.ids, judge.tags.ids
    confidence = (trust * ((tags == suggested[:, None]).astype(int) - (tags == gold[:, None]))).sum(axis=1).clip(min=0)
    tokens = np.flatnonzero((suggested != gold) & (suggested != NO_ANSWER))

    text, names = corpus.text, judge.tags.names
    words, sentence_of = [text.words.names[word] for word in text.words.ids.tolist()], text.sentence_of_token()
    suspects = []
    for i in tokens[np.argsort(-confidence[tokens], kind="stable")].tolist():
        sentence = int(sentence_of[i])
        start, end = text.offsets[sentence : sentence + 2].tolist()
        before, after = " ".join(words[max(start, i - CONTEXT) : i]), " ".join(words[i + 1 : min(end, i + 1 + CONTEXT)])
        verdict = names[gold[i]], names[suggested[i]], round(float(confidence[i]), 5)
        suspects.append(Suspect(sentence + 1, i - start + 1, words[i], *verdict, before, after))
    return suspects
