"""A bidirectional LSTM under a softmax, with its gradients.

The LSTM lets in as much as it forgets (Greff et al. 2017), which saves a gate. Arrays are (time, sentence, unit).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints, rank_in_group
from efbench.runtime.compiled import kernel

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
    """The gradient of a softmax's cross-entropy by its scores."""
    # Clipped: numbers too small for float32 slow the processor a hundredfold.
    errors = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(min=-25))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.arange(len(gold)), gold] -= 1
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
        sentence = np.repeat(np.arange(len(lengths)), lengths)
        step = rank_in_group(sentence)
        cells = np.stack([step, lengths[sentence] - 1 - step]) * len(lengths) + sentence
        grid = np.zeros((2, lengths.max() * len(lengths)), np.int64)
        np.put_along_axis(grid, cells, np.arange(len(step))[None], axis=1)
        return cls(starts[sentence] + step, grid.reshape(2, -1, len(lengths)), cells)

    def is_last(self, direction: int) -> Bools:
        """A direction ends a sentence where the other one starts it."""
        return self.cells[1 - direction] < self.grid.shape[2]


class Pass:
    """One batch's way through the network, remembered for the way back."""

    def __init__(self, parameters: Parameters, batch: Batch, inputs: Floats, mask: Floats | None = None) -> None:
        self.parameters, self.batch, self.mask = parameters, batch, mask
        _, steps, width = batch.grid.shape
        n = parameters["recurrent"].shape[1]
        self.read = inputs[batch.grid.reshape(2, -1)]
        # The gates are (forget, output, candidate). A sigmoid gate is (1 + tanh) / 2, so one tanh does all.
        self.gates = (self.read @ parameters["input"] + parameters["gate_bias"]).reshape(2, steps, width, 3 * n)
        self.memory, self.hidden = np.zeros((2, 2, steps + 1, width, n), np.float32)
        self.squashed = np.empty((2, steps, width, n), np.float32)
        for t in range(steps):
            gates = self.gates[:, t]
            gates += self.hidden[:, t] @ parameters["recurrent"]
            np.tanh(gates, out=gates)
            _remember(self.gates, self.memory, t)
            np.tanh(self.memory[:, t + 1], out=self.squashed[:, t])
            _emit(self.gates, self.squashed, self.hidden, t)
        states = (self.hidden[d, 1:].reshape(-1, n)[batch.cells[d]] for d in range(2))
        self.top = np.hstack([*states, inputs])
        if mask is not None:
            self.top *= mask
        self.scores = self.top @ parameters["output"]
        self.scores += parameters["tag_bias"]

    def _look_ahead(self, gold: Ints, direction: int, weight: float) -> tuple[Floats, Floats]:
        """The gradients of a direction's guess at the tag that it reads next, by its weights and by its states."""
        weights = self.parameters["ahead"][direction]
        states = np.hsplit(self.top[:, : 2 * len(weights)], 2)[direction]
        errors = _errors(states @ weights, np.roll(gold, 1 if direction else -1))
        errors[self.batch.is_last(direction)] = 0
        return weight * (states.T @ errors), weight * (errors @ weights.T)

    def gradients(self, gold: Ints, look_ahead: float, direction: int) -> tuple[Parameters, Floats]:
        """By the parameters and by the inputs.

        The loss is the summed cross-entropy of the tags, plus `look_ahead` times that of the direction's guesses.
        """
        parameters, cells, (_, steps, width, n) = self.parameters, self.batch.cells, self.squashed.shape
        errors = _errors(self.scores, gold)
        top, ahead = errors @ parameters["output"].T, np.zeros_like(parameters["ahead"])
        if look_ahead:
            ahead[direction], by_states = self._look_ahead(gold, direction, look_ahead)
            top[:, direction * n : (direction + 1) * n] += by_states
        if self.mask is not None:
            top *= self.mask
        from_above = np.zeros((2, steps * width, n), np.float32)
        for d in range(2):
            from_above[d, cells[d]] = top[:, d * n : (d + 1) * n]
        gates: Floats = np.empty_like(self.gates)
        hidden: Floats = np.zeros((2, width, n), np.float32)
        memory = np.zeros_like(hidden)
        backwards = np.ascontiguousarray(parameters["recurrent"].transpose(0, 2, 1))
        for t in range(steps - 1, -1, -1):
            hidden += from_above[:, t * width : (t + 1) * width]
            _step_back(self.gates, self.memory, self.squashed, t, hidden, memory, gates)
            hidden = gates[:, t] @ backwards
        gates = gates.reshape(2, -1, 3 * n)
        read = gates @ parameters["input"].transpose(0, 2, 1)
        return {
            "input": self.read.transpose(0, 2, 1) @ gates,
            "recurrent": self.hidden[:, :-1].reshape(2, -1, n).transpose(0, 2, 1) @ gates,
            "gate_bias": gates.sum(axis=1, keepdims=True),
            "output": self.top.T @ errors,
            "tag_bias": errors.sum(axis=0),
            "ahead": ahead,
        }, top[:, 2 * n :] + read[0, cells[0]] + read[1, cells[1]]


HALF, ONE = np.float32(0.5), np.float32(1)


@kernel
def _remember(gates: Floats, memory: Floats, t: int) -> None:
    n = memory.shape[3]
    for d in range(2):
        for s in range(memory.shape[2]):
            g, old, new = gates[d, t, s], memory[d, t, s], memory[d, t + 1, s]
            kept, candidate = g[:n], g[2 * n :]
            for u in range(n):
                new[u] = HALF * ((ONE + kept[u]) * old[u] + (ONE - kept[u]) * candidate[u])


@kernel
def _emit(gates: Floats, squashed: Floats, hidden: Floats, t: int) -> None:
    n = hidden.shape[3]
    for d in range(2):
        for s in range(hidden.shape[2]):
            let_out, content, new = gates[d, t, s, n : 2 * n], squashed[d, t, s], hidden[d, t + 1, s]
            for u in range(n):
                new[u] = HALF * (ONE + let_out[u]) * content[u]


@kernel
def _step_back(
    gates: Floats, memory: Floats, squashed: Floats, t: int, by_hidden: Floats, by_memory: Floats, by_gates: Floats
) -> None:
    """From the gradient by step t's output to that by its gates, before their tanh, and by the memory before it."""
    n = memory.shape[3]
    for d in range(2):
        for s in range(memory.shape[2]):
            g, out, old, content = gates[d, t, s], by_gates[d, t, s], memory[d, t, s], squashed[d, t, s]
            h, m = by_hidden[d, s], by_memory[d, s]
            kept, let_out, candidate = g[:n], g[n : 2 * n], g[2 * n :]
            by_kept, by_out, by_candidate = out[:n], out[n : 2 * n], out[2 * n :]
            for u in range(n):
                m[u] += h[u] * HALF * (ONE + let_out[u]) * (ONE - content[u] * content[u])
                by_out[u] = HALF * h[u] * content[u]
            for u in range(n):
                by_kept[u] = HALF * m[u] * (old[u] - candidate[u])
            for u in range(n):
                by_candidate[u] = HALF * m[u] * (ONE - kept[u])
                m[u] *= HALF * (ONE + kept[u])
            for u in range(3 * n):
                out[u] *= ONE - g[u] * g[u]
