"""Bringing systems that tokenise one text differently onto the same words, so that they can be combined."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np

from efbench.arrays import Bools, Floats, Ints, offsets_of, spans
from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.evaluation.alignment import Placed, align, among, distinct, project, shared_spans


def on_common_words(systems: Sequence[Block], gold: Block | None = None) -> tuple[list[Block], Block | None]:
    """Each system's layers, and the gold's, on the tokenisation that the systems vote for. The gold has no vote.

    A layer has `NO_ANSWER` where its system has no such word. Different texts are refused.
    """
    placed = [Placed.of(system) for system in systems]
    target = Placed.of(vote(placed))
    return [project(system, target) for system in placed], project(Placed.of(gold), target) if gold else None


def vote(systems: Sequence[Placed]) -> Block:
    """Between two places where all systems end a token, take the tokens of the one that agrees most with the others.

    A sentence ends where most systems end one. Ties go to the first system. If it wins throughout, the result
    is its own block, bytes and all. In any case there are no layers.
    """
    shared = reduce(_shared_bounds, (system.bounds for system in systems), distinct(systems[0].bounds))
    winners = _support(systems, shared).round(9).argmax(axis=0)
    starts = np.concatenate([system.bounds[:-1] for system in systems])
    ends = np.concatenate([system.bounds[1:] for system in systems])
    owners = np.repeat(np.arange(len(systems)), [len(system.bounds) - 1 for system in systems])
    tokens = np.flatnonzero(ends > starts)
    tokens = tokens[winners[_stretches(shared, starts[tokens])] == owners[tokens]]
    tokens = tokens[np.argsort(starts[tokens], kind="stable")]

    bounds = np.append(0, ends[tokens])
    sentences = np.flatnonzero(_ends_sentence(systems, bounds))
    if not winners.any() and np.array_equal(bounds[sentences], distinct(systems[0].sentence_bounds)):
        return replace(systems[0].block, layers={})
    return _assemble(systems, tokens, bounds, sentences)


def _shared_bounds(ours: Ints, theirs: Ints) -> Ints:
    return ours[among(ours, theirs)]


def _stretches(shared: Ints, places: Ints) -> Ints:
    return np.searchsorted(shared, places, side="right") - 1


def _support(systems: Sequence[Placed], shared: Ints) -> Floats:
    """For each system and stretch, the F1 of its words and of its tokens, summed over the other systems."""

    def count(places: Ints) -> Ints:
        return np.bincount(_stretches(shared, places), minlength=len(shared))[:-1]

    support = np.zeros((len(systems), len(shared) - 1))
    n_words = [count(system.words.starts) for system in systems]
    n_tokens = [count(distinct(system.bounds)) for system in systems]
    for a, b in combinations(range(len(systems)), 2):
        ours, theirs = systems[a], systems[b]
        partners = align(ours, theirs)[ours.words.numbers]
        their_starts = theirs.words.starts[np.searchsorted(theirs.words.numbers, partners)]
        # Beside a multiword token, the scorer's alignment may pair equal forms from different stretches.
        same_stretch = _stretches(shared, their_starts) == _stretches(shared, ours.words.starts)
        same_words = (partners != NO_ANSWER) & same_stretch
        same_tokens = shared_spans(ours.bounds, theirs.bounds)
        support[[a, b]] += 2 * count(ours.words.starts[same_words]) / (n_words[a] + n_words[b])
        support[[a, b]] += 2 * count(ours.bounds[:-1][same_tokens]) / (n_tokens[a] + n_tokens[b])
    return support


def _ends_sentence(systems: Sequence[Placed], bounds: Ints) -> Bools:
    votes = np.array([among(bounds, system.sentence_bounds) for system in systems])
    return 2 * votes.sum(axis=0) + votes[0] > len(systems)


def _assemble(systems: Sequence[Placed], tokens: Ints, bounds: Ints, sentences: Ints) -> Block:
    """`tokens` are numbered through all the systems. Sentences keep the ids that the first gives at their start."""
    pool = Block.join([replace(system.block, layers={}) for system in systems])
    lengths = pool.surface.lengths[tokens]
    words = spans(pool.surface.offsets[tokens], lengths)
    offsets = offsets_of(lengths)
    text = Text(pool.text.words.take(words), offsets[sentences])

    first = systems[0]
    starts = bounds[sentences[:-1]]
    containing = _stretches(first.sentence_bounds, starts)

    def carried(labels: Labels) -> Labels:
        return Labels(labels.ids[containing], labels.names).where(first.sentence_bounds[containing] == starts)

    return Block(
        text,
        {},
        Surface(pool.surface.forms.take(tokens), offsets, _spacing(systems, bounds[1:])),
        pool.lines[words],
        pool.files.take(pool.text.sentence_of_token()[words[text.offsets[:-1]]]),
        carried(first.block.sentence_ids),
        carried(first.block.documents),
    )


def _spacing(systems: Sequence[Placed], ends: Ints) -> Bools | None:
    """There is a space wherever a system that tells its spacing has one."""
    spaces = [
        system.bounds[1:][system.block.surface.space_after]
        for system in systems
        if system.block.surface.space_after is not None
    ]
    return np.any([among(ends, places) for places in spaces], axis=0) if spaces else None
