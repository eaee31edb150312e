"""A bidirectional LSTM under a softmax, with its gradients.

The LSTM lets in as much as it forgets (Greff et al. 2017), which saves a gate. Arrays are (time, sentence, unit).
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.runtime.compiled import inner_kernel, kernel, kernel_with
from efbench.taggers.kernels.scoring import Candidates

Parameters = dict[str, Floats]


def initial_parameters(n_inputs: int, n_hidden: int, n_tags: int, random: np.random.Generator) -> Parameters:
    """The LSTM's weights have a leading axis for the two directions."""

    def glorot(*shape: int) -> Floats:
        return random.normal(0, np.sqrt(2 / sum(shape[-2:])), shape).astype(np.float32)

    return {
        "input": glorot(2, n_inputs, 3 * n_hidden),
        "recurrent": glorot(2, n_hidden, 3 * n_hidden),
        "gate_bias": np.zeros((2, 1, 3 * n_hidden), np.float32),
        "output": glorot(2 * n_hidden + n_inputs, n_tags),
        "tag_bias": np.zeros(n_tags, np.float32),
        "ahead": glorot(2, n_hidden, n_tags),
    }


def _errors(scores: Floats, gold: Ints) -> Floats:
    """The gradient of a softmax's cross-entropy by its scores. It is 0 where there is no gold tag."""
    # Clipped: numbers too small for float32 slow the processor a hundredfold.
    errors = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(min=-25))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.arange(len(gold)), gold] -= 1
    errors[gold == NO_ANSWER] = 0
    return errors


@dataclass(frozen=True, eq=False)
class Batch:
    """Some sentences' tokens, end to end.

    `grid[direction, t, s]` is the place in `tokens` of the t-th word that a direction reads in sentence s, or of
    any word past its end. `cells[direction]` gives each token's place in that direction's flattened grid.
    """

    tokens: Ints
    grid: Ints
    cells: Ints

    @classmethod
    def of(cls, starts: Ints, lengths: Ints) -> Batch:
        return cls(*_lay_out(starts, lengths))

    def is_last(self, direction: int) -> Bools:
        """A direction ends a sentence where the other one starts it."""
        return self.cells[1 - direction] < self.grid.shape[2]


@kernel
def _lay_out(starts: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    width = len(lengths)
    tokens = np.empty(lengths.sum(), np.int64)
    grid = np.zeros((2, lengths.max(), width), np.int64)
    cells = np.empty((2, len(tokens)), np.int64)
    place = 0
    for sentence, length in enumerate(lengths):
        for word in range(length):
            tokens[place] = starts[sentence] + word
            for direction, step in enumerate((word, length - 1 - word)):
                grid[direction, step, sentence] = place
                cells[direction, place] = step * width + sentence
            place += 1
    return tokens, grid, cells


class _States(NamedTuple):
    """Each is (direction, time, sentence, unit). `memory` and `hidden` start a step early, with zeros.

    The gates are (forget, output, candidate). A sigmoid gate is (1 + tanh) / 2, so one tanh does all.
    """

    gates: Floats
    memory: Floats
    squashed: Floats
    hidden: Floats


class _Slopes(NamedTuple):
    """The gradient by one step's output and memory, and by all steps' gates before their tanh."""

    hidden: Floats
    memory: Floats
    gates: Floats


class Pass:
    """One batch's way through the network, remembered for the way back."""

    def __init__(self, parameters: Parameters, batch: Batch, inputs: Floats, mask: Floats | None = None) -> None:
        self.parameters = parameters
        self.batch = batch
        self.mask = mask
        self.n_hidden = parameters["recurrent"].shape[1]
        self.read = inputs[batch.grid.reshape(2, -1)]
        self.states = self._run_forward()
        outputs = [self.states.hidden[d, 1:].reshape(-1, self.n_hidden)[batch.cells[d]] for d in range(2)]
        self.top = np.hstack([*outputs, inputs])
        if mask is not None:
            self.top *= mask
        self.scores = self.top @ parameters["output"]
        self.scores += parameters["tag_bias"]

    def _run_forward(self) -> _States:
        _, steps, width = self.batch.grid.shape
        n = self.n_hidden
        from_inputs = self.read @ self.parameters["input"]
        states = _States(
            gates=from_inputs.reshape(2, steps, width, 3 * n),
            memory=np.zeros((2, steps + 1, width, n), np.float32),
            squashed=np.empty((2, steps, width, n), np.float32),
            hidden=np.zeros((2, steps + 1, width, n), np.float32),
        )
        for t in range(steps):
            _step(states, states.hidden[:, t] @ self.parameters["recurrent"], self.parameters["gate_bias"], t)
        return states

    def gradients(self, gold: Ints, look_ahead: float, direction: int) -> tuple[Parameters, Floats]:
        """By the parameters and by the inputs.

        The loss is the summed cross-entropy of the tags, plus `look_ahead` times that of the direction's guesses.
        """
        n = self.n_hidden
        errors = _errors(self.scores, gold)
        by_top = errors @ self.parameters["output"].T
        by_ahead = np.zeros_like(self.parameters["ahead"])
        if look_ahead:
            by_ahead[direction], by_states = self._look_ahead(gold, direction, look_ahead)
            by_top[:, direction * n : (direction + 1) * n] += by_states
        if self.mask is not None:
            by_top *= self.mask

        by_gates = self._run_back(by_top).reshape(2, -1, 3 * n)
        by_read = by_gates @ self.parameters["input"].transpose(0, 2, 1)
        by_inputs = by_top[:, 2 * n :] + by_read[0, self.batch.cells[0]] + by_read[1, self.batch.cells[1]]
        hidden_before = self.states.hidden[:, :-1].reshape(2, -1, n)
        by_parameters = {
            "input": self.read.transpose(0, 2, 1) @ by_gates,
            "recurrent": hidden_before.transpose(0, 2, 1) @ by_gates,
            "gate_bias": by_gates.sum(axis=1, keepdims=True),
            "output": self.top.T @ errors,
            "tag_bias": errors.sum(axis=0),
            "ahead": by_ahead,
        }
        return by_parameters, by_inputs

    def _look_ahead(self, gold: Ints, direction: int, weight: float) -> tuple[Floats, Floats]:
        """The gradients of a direction's guess at the tag that it reads next, by its weights and by its states."""
        weights = self.parameters["ahead"][direction]
        states = self.top[:, direction * self.n_hidden : (direction + 1) * self.n_hidden]
        errors = _errors(states @ weights, np.roll(gold, 1 if direction else -1))
        errors[self.batch.is_last(direction)] = 0
        return weight * (states.T @ errors), weight * (errors @ weights.T)

    def _run_back(self, by_top: Floats) -> Floats:
        """Back through time, to the gradient by the gates."""
        _, steps, width = self.batch.grid.shape
        n = self.n_hidden
        from_above = np.zeros((2, steps * width, n), np.float32)
        for d in range(2):
            from_above[d, self.batch.cells[d]] = by_top[:, d * n : (d + 1) * n]
        slopes = _Slopes(
            hidden=np.zeros((2, width, n), np.float32),
            memory=np.zeros((2, width, n), np.float32),
            gates=np.empty_like(self.states.gates),
        )
        backwards = np.ascontiguousarray(self.parameters["recurrent"].transpose(0, 2, 1))
        for t in range(steps - 1, -1, -1):
            slopes.hidden[:] += from_above[:, t * width : (t + 1) * width]
            _step_back(self.states, slopes, t)
            np.matmul(slopes.gates[:, t], backwards, out=slopes.hidden)
        return slopes.gates


@dataclass(frozen=True, eq=False)
class Direct:
    """What each of some inputs adds to the gates and to the scores, wherever it stands."""

    parameters: Parameters
    inputs: Floats

    @cached_property
    def gates(self) -> Floats:
        gates = self.inputs @ self.parameters["input"]
        gates += self.parameters["gate_bias"]
        return gates

    @cached_property
    def scores(self) -> Floats:
        return self.inputs @ self.parameters["output"][-self.inputs.shape[1] :] + self.parameters["tag_bias"]


def outputs_of(batch: Batch, direct: Direct, input_of_token: Ints) -> Floats:
    """Directions by cells by units. Unlike a `Pass`, it keeps nothing for a way back, and tokens share inputs."""
    _, steps, width = batch.grid.shape
    n = direct.parameters["recurrent"].shape[1]
    read = input_of_token[batch.grid]
    now = _States(
        gates=np.empty((2, width, 3 * n), np.float32),
        memory=np.zeros((2, 2, width, n), np.float32),
        squashed=np.empty(n, np.float32),
        hidden=np.empty((2, steps + 1, width, n), np.float32),
    )
    now.hidden[:, 0] = 0
    for t in range(steps):
        np.matmul(now.hidden[:, t], direct.parameters["recurrent"], out=now.gates)
        _read_step(now, direct.gates, read, t)
    return now.hidden.reshape(2, -1, n)[:, width:]


def scores_of(batch: Batch, direct: Direct, input_of_token: Ints) -> Floats:
    """The scores of a `Pass`."""
    outputs = outputs_of(batch, direct, input_of_token)
    n = outputs.shape[2]
    scores = direct.scores.take(input_of_token, axis=0)
    for d in range(2):
        scores += (outputs[d] @ direct.parameters["output"][d * n : (d + 1) * n]).take(batch.cells[d], axis=0)
    return scores


def candidate_scores_of(batch: Batch, direct: Direct, input_of_token: Ints, candidates: Candidates) -> Floats:
    """As `scores_of`, but the cells of other tags than each token's candidates are left in any state."""
    outputs = outputs_of(batch, direct, input_of_token)
    read = [outputs[d].take(batch.cells[d], axis=0) for d in range(2)]
    top = np.hstack([*read, direct.inputs.take(input_of_token, axis=0)])
    by_tag = np.ascontiguousarray(direct.parameters["output"].T)
    scores = np.empty((len(top), len(by_tag)), np.float32)
    _score_candidates(top, by_tag, direct.parameters["tag_bias"], candidates, scores)
    return scores


@kernel_with(fastmath={"reassoc", "contract"}, _nrt=False)  # So the sum compiles to vector instructions.
def _score_candidates(top: Floats, by_tag: Floats, bias: Floats, candidates: Candidates, scores: Floats) -> None:
    for token in range(len(top)):
        row = candidates.rows[token]
        for place in range(candidates.starts[row], candidates.starts[row + 1]):
            tag = candidates.tags[place]
            score = bias[tag]
            for unit in range(top.shape[1]):
                score += top[token, unit] * by_tag[tag, unit]
            scores[token, tag] = score


HALF = np.float32(0.5)
ONE = np.float32(1)
# Of Eigen's rational function for tanh, which is as exact as float32, from the highest power down.
_NUMERATOR = tuple(
    map(
        np.float32,
        (
            -2.76076848e-16,
            2.0001879e-13,
            -8.60467152e-11,
            5.12229709e-08,
            1.48572236e-05,
            6.37261929e-04,
            4.89352456e-03,
        ),
    )
)
_DENOMINATOR = tuple(map(np.float32, (1.19825839e-06, 1.18534706e-04, 2.26843463e-03, 4.89352519e-03)))
_SATURATED = np.float32(7.9)


@kernel_with(forceinline=True, fastmath={"contract"})
def tanh(x: np.float32) -> np.float32:
    """Unlike the C library's, it compiles to vector instructions."""
    x = min(max(x, -_SATURATED), _SATURATED)
    square = x * x
    numerator = denominator = np.float32(0)
    for coefficient in _NUMERATOR:
        numerator = numerator * square + coefficient
    for coefficient in _DENOMINATOR:
        denominator = denominator * square + coefficient
    return x * numerator / denominator


@inner_kernel
def _cell(gates: Floats, old: Floats, new: Floats, content: Floats, output: Floats) -> None:
    """From the gates before their tanh and the `old` memory, to the `new` memory, its tanh and the output."""
    n = len(old)
    for u in range(3 * n):
        gates[u] = tanh(gates[u])
    kept = gates[:n]
    candidate = gates[2 * n :]
    for u in range(n):
        new[u] = HALF * ((ONE + kept[u]) * old[u] + (ONE - kept[u]) * candidate[u])
    for u in range(n):
        content[u] = tanh(new[u])
    let_out = gates[n : 2 * n]
    for u in range(n):
        output[u] = HALF * (ONE + let_out[u]) * content[u]


@kernel_with(_nrt=False)
def _step(states: _States, from_hidden: Floats, bias: Floats, t: int) -> None:
    """Fill in step t, whose gates so far hold what comes from the inputs."""
    for d in range(2):
        for s in range(states.memory.shape[2]):
            gates = states.gates[d, t, s]
            for u in range(len(gates)):
                gates[u] = gates[u] + bias[d, 0, u] + from_hidden[d, s, u]
            memory = states.memory[d]
            _cell(gates, memory[t, s], memory[t + 1, s], states.squashed[d, t, s], states.hidden[d, t + 1, s])


@kernel_with(_nrt=False)
def _read_step(now: _States, from_inputs: Floats, read: Ints, t: int) -> None:
    """Like `_step`, but with only two steps of memory. The gates so far hold what comes from the last output."""
    for d in range(2):
        for s in range(now.gates.shape[1]):
            gates = now.gates[d, s]
            own = from_inputs[d, read[d, t, s]]
            for u in range(len(gates)):
                gates[u] += own[u]
            memory = now.memory[d]
            _cell(gates, memory[t % 2, s], memory[1 - t % 2, s], now.squashed, now.hidden[d, t + 1, s])


@kernel
def _step_back(states: _States, slopes: _Slopes, t: int) -> None:
    """From the gradient by step t's output to that by its gates and by the memory before it.

    Each loop writes few arrays, or it would not compile to vector instructions.
    """
    n = states.memory.shape[3]
    for d in range(2):
        for s in range(states.memory.shape[2]):
            gates = states.gates[d, t, s]
            by_gates = slopes.gates[d, t, s]
            by_hidden = slopes.hidden[d, s]
            by_memory = slopes.memory[d, s]

            content = states.squashed[d, t, s]
            let_out = gates[n : 2 * n]
            by_let_out = by_gates[n : 2 * n]
            for u in range(n):
                by_memory[u] += by_hidden[u] * HALF * (ONE + let_out[u]) * (ONE - content[u] * content[u])
                by_let_out[u] = HALF * by_hidden[u] * content[u]

            old = states.memory[d, t, s]
            candidate = gates[2 * n :]
            by_kept = by_gates[:n]
            for u in range(n):
                by_kept[u] = HALF * by_memory[u] * (old[u] - candidate[u])

            kept = gates[:n]
            by_candidate = by_gates[2 * n :]
            for u in range(n):
                by_candidate[u] = HALF * by_memory[u] * (ONE - kept[u])
                by_memory[u] *= HALF * (ONE + kept[u])

            for u in range(3 * n):
                by_gates[u] *= ONE - gates[u] * gates[u]
