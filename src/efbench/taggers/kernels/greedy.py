"""Linear models that tag a token at a time from left to right: online training, and decoding."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, lengths_of
from efbench.corpus.labels import NO_ANSWER
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.kernels.ranking import Ranking, best_tag, offer_softmax, softmax
from efbench.taggers.kernels.scoring import Candidates, Scratch, allowed_tags, has_choice, score_token, scratch_for
from efbench.taggers.kernels.templates import Tape, Tokens, extract, lay_out, write_tag
from efbench.taggers.kernels.weights import (
    Weights,
    add_rows,
    add_scores,
    ask_for,
    averaged,
    empty_weights,
    find_rows,
    has_room,
    update,
    with_room,
)

PERCEPTRON, LOGISTIC, HINGE, WIDE_LOGISTIC = range(4)
SMALLEST_GRADIENT = 0.02  # Smaller ones are dropped, which keeps the weights sparse.
MOST_REMEMBERED_SCORES = 1 << 21
TOKENS_AT_ONCE = 16
# Where training stands: the place in the order of sentences, the token in that sentence, and the steps made.
SENTENCE, TOKEN, STEPS = range(3)


class Training(NamedTuple):
    """`PERCEPTRON` updates on errors and within `margin` of one; `HINGE` sets each tag against the rest.

    `WIDE_LOGISTIC` also gives the gold tag what the dropped gradients held. Among hundreds of tags that is most of it.
    """

    loss: int
    rate: float = 1.0
    margin: float = 0.0
    gold_history: bool = False


class TrainingExamples(NamedTuple):
    """A text to learn from, and the order of its sentences over all epochs."""

    tokens: Tokens
    candidates: Candidates
    gold: Ints
    order: Ints


def epoch_order(n_sentences: int, epochs: int, seed: int, shuffle_first: bool = True) -> Ints:
    """The numbers of the sentences to learn from, shuffled anew for each epoch."""
    random = np.random.default_rng(seed)
    first = random.permutation(n_sentences) if shuffle_first else np.arange(n_sentences)
    return np.concatenate([first, *(random.permutation(n_sentences) for _ in range(epochs - 1))])


def train(tokens: Tokens, candidates: Candidates, gold: Ints, n_tags: int, order: Ints, training: Training) -> Weights:
    """Learn from the sentences in this order, and return the averaged weights. A token without gold is only tagged."""
    examples = TrainingExamples(tokens, candidates, gold, order)
    weights = empty_weights(n_tags)
    scratch = scratch_for(tokens, n_tags)
    progress = np.zeros(3, np.int64)
    while progress[SENTENCE] < len(order):
        weights = with_room(weights, len(scratch.features))
        _train(examples, weights, training, scratch, progress)
    return averaged(weights, int(progress[STEPS]), decimals=3)


@kernel
def _train(examples: TrainingExamples, weights: Weights, training: Training, scratch: Scratch, progress: Ints) -> None:
    """Stops early when the weights are full."""
    tokens, candidates, gold, order = examples
    while progress[SENTENCE] < len(order):
        start = tokens.offsets[order[progress[SENTENCE]]]
        end = tokens.offsets[order[progress[SENTENCE]] + 1]
        if not progress[TOKEN]:
            lay_out(tokens, start, end)
        for token in range(start + progress[TOKEN], end):
            allowed = allowed_tags(candidates, token)
            annotated = gold[token] != NO_ANSWER
            guess = allowed[0]
            if len(allowed) > 1:
                if not has_room(weights, len(scratch.features)):
                    progress[TOKEN] = token - start
                    return
                score_token(tokens.tape, token - start, allowed, weights, scratch)
                guess = best_tag(scratch.scores, allowed, NO_ANSWER)
                if annotated:
                    progress[STEPS] += 1
                    case = _Case(allowed, guess, np.int64(gold[token]), progress[STEPS])
                    _learn(weights, scratch, case, training)
            write_tag(tokens.tape, token - start, gold[token] if training.gold_history and annotated else guess)
        progress[SENTENCE] += 1
        progress[TOKEN] = 0


class _Case(NamedTuple):
    allowed: Ints
    guess: int
    gold: np.int64
    step: int


@inner_kernel
def _learn(weights: Weights, scratch: Scratch, case: _Case, training: Training) -> None:
    if training.loss == PERCEPTRON:
        _perceptron_step(weights, scratch, case, training)
    elif training.loss != HINGE:
        _logistic_step(weights, scratch, case, training)
    else:
        _hinge_step(weights, scratch, case, training)


@inner_kernel
def _perceptron_step(weights: Weights, scratch: Scratch, case: _Case, training: Training) -> None:
    rival = case.guess
    if case.guess == case.gold:
        if not training.margin:
            return
        rival = best_tag(scratch.scores, case.allowed, case.gold)
        if scratch.scores[case.gold] - scratch.scores[rival] >= training.margin:
            return
    update(weights, scratch.features, case.gold, training.rate, case.step)
    update(weights, scratch.features, rival, -training.rate, case.step)


@inner_kernel
def _logistic_step(weights: Weights, scratch: Scratch, case: _Case, training: Training) -> None:
    tags, probabilities = scratch.probabilities
    taken = 0.0
    dropped = 0.0
    for k in range(softmax(scratch.scores, case.allowed, case.guess, 1.0, scratch.probabilities)):
        if tags[k] != case.gold and (probabilities[k] > SMALLEST_GRADIENT or k == 0):
            update(weights, scratch.features, np.int64(tags[k]), -training.rate * probabilities[k], case.step)
            taken += probabilities[k]
        elif tags[k] != case.gold:
            dropped += probabilities[k]
    if training.loss == WIDE_LOGISTIC and dropped > SMALLEST_GRADIENT:
        taken += dropped
    if taken:
        update(weights, scratch.features, case.gold, training.rate * taken, case.step)


@inner_kernel
def _hinge_step(weights: Weights, scratch: Scratch, case: _Case, training: Training) -> None:
    """Scores start at 0, on the negative margin: so only tags that are ever right get weights."""
    for k in range(len(case.allowed)):
        tag = np.int64(case.allowed[k])
        if tag == case.gold and scratch.scores[tag] < 2 * training.margin:
            update(weights, scratch.features, tag, training.rate, case.step)
        if tag != case.gold and scratch.scores[tag] > 0:
            update(weights, scratch.features, tag, -training.rate, case.step)


def decode(tokens: Tokens, candidates: Candidates, weights: Weights, temperature: float, ranking: Ranking) -> Ints:
    """Give each token its best tag, and rank its tags by a softmax of their scores."""
    n_tags = weights.n_tags
    width = int(lengths_of(candidates.starts).take(candidates.rows).max(initial=1))
    n_words = min(len(tokens.word_features), MOST_REMEMBERED_SCORES // width)
    own = _OwnScores(cases=np.full(n_words, -1), scores=np.empty((n_words, width), np.float32))
    n_ahead = tokens.tape.n_static - tokens.tape.n_own
    ahead = _Ahead(
        features=np.empty((TOKENS_AT_ONCE, n_ahead), np.int64),
        found=np.empty((TOKENS_AT_ONCE, n_ahead, 2), np.int32),
        n_found=np.empty(TOKENS_AT_ONCE, np.int64),
    )
    return _decode(tokens, candidates, _Scorer(weights, scratch_for(tokens, n_tags), own, ahead), temperature, ranking)


class _OwnScores(NamedTuple):
    """What the features of a word alone add up to, for each of its allowed tags.

    Word w is in row w modulo the rows, if `cases` has it there together with its row of candidates.
    """

    cases: Ints
    scores: Floats


class _Ahead(NamedTuple):
    """For each of the next few tokens: its other features that read no tag, their rows of weights, and how many."""

    features: Ints
    found: Ints
    n_found: Ints


class _Scorer(NamedTuple):
    weights: Weights
    scratch: Scratch
    own: _OwnScores
    ahead: _Ahead


@kernel
def _decode(tokens: Tokens, candidates: Candidates, scorer: _Scorer, temperature: float, ranking: Ranking) -> Ints:
    scratch = scorer.scratch
    tags = np.empty(len(tokens.words), np.int32)
    for sentence in range(len(tokens.offsets) - 1):
        start = tokens.offsets[sentence]
        end = tokens.offsets[sentence + 1]
        lay_out(tokens, start, end)
        for token in range(start, end):
            place = token - start
            if place % TOKENS_AT_ONCE == 0:
                _look_ahead(scorer, tokens.tape, candidates, start, token, min(token + TOKENS_AT_ONCE, end))
            allowed = allowed_tags(candidates, token)
            tag = allowed[0]
            if len(allowed) > 1:
                _score(scorer, tokens.tape, place, (tokens.words[token], candidates.rows[token]), allowed)
                tag = best_tag(scratch.scores, allowed, NO_ANSWER)
            tags[token] = tag
            write_tag(tokens.tape, place, tag)
            if ranking.tags.shape[1]:
                offer_softmax(ranking, token, scratch.scores, allowed, tag, temperature)
    return tags


@inner_kernel
def _look_ahead(scorer: _Scorer, tape: Tape, candidates: Candidates, start: int, first: int, last: int) -> None:
    """Fetch weights for the tokens from `first` up to `last` at once. Their sentence begins at token `start`."""
    features, found, n_found = scorer.ahead
    for turn in range(last - first):
        if has_choice(candidates, first + turn):
            extract(tape, first + turn - start, tape.n_own, features[turn])
            ask_for(scorer.weights, features[turn])
    for turn in range(last - first):
        if has_choice(candidates, first + turn):
            n_found[turn] = find_rows(scorer.weights, features[turn], found[turn])


@inner_kernel
def _score(scorer: _Scorer, tape: Tape, place: int, case: tuple[int, int], allowed: Ints) -> None:
    """Add up the weights in the order of the templates: the word's own, those found ahead, and the rest."""
    weights, scratch, _, ahead = scorer
    rest = scratch.features[tape.n_static :]
    extract(tape, place, tape.n_static, rest)
    ask_for(weights, rest)
    _recall_own_scores(scorer, tape, place, case, allowed)
    turn = place % TOKENS_AT_ONCE
    add_rows(weights, ahead.found[turn, : ahead.n_found[turn]], allowed, scratch.scores)
    n = find_rows(weights, rest, scratch.found)
    add_rows(weights, scratch.found[:n], allowed, scratch.scores)


@inner_kernel
def _recall_own_scores(scorer: _Scorer, tape: Tape, place: int, case: tuple[int, int], allowed: Ints) -> None:
    weights, scratch, own, _ = scorer
    word, row_of_candidates = case
    key = (word << 32) + row_of_candidates
    row = np.uint32(word) % np.uint32(len(own.cases))
    scores = scratch.scores
    remembered = own.scores[row]
    if own.cases[row] != key:
        own.cases[row] = key
        for tag in range(len(scores)):
            scores[tag] = 0
        features = scratch.features[: tape.n_own]
        extract(tape, place, 0, features)
        add_scores(weights, features, scratch.found, allowed, scores)
        for k in range(len(allowed)):
            remembered[k] = scores[np.uint32(allowed[k])]
    elif len(allowed) == len(scores):  # Spares the look-ups.
        for tag in range(len(scores)):
            scores[tag] = remembered[tag]
    else:
        for k in range(len(allowed)):
            scores[np.uint32(allowed[k])] = remembered[k]
