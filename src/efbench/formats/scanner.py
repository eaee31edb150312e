"""The three kernels behind all reading and writing: finding cells, numbering strings, and joining bytes."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.runtime.compiled import kernel

TAB = 9
LF = 10
CR = 13
SPACE = 32
QUOTE = 34


class Spans(NamedTuple):
    """Stretches of bytes."""

    starts: Ints
    ends: Ints


class Grid(NamedTuple):
    """Row r has the cells from `offsets[r]` up to `offsets[r + 1]`, of which the first `filled[r]` matter.

    Its span leaves out its line ending. `lines[r]` counts the line breaks before it.
    """

    rows: Spans
    cells: Spans
    offsets: Ints
    filled: Ints
    lines: Ints


def scan(data: bytes, delimiter: str, quoted: bool, or_spaces: bool) -> Grid:
    """Cells lose the spaces around them. With `or_spaces`, spaces part a line that has no delimiter."""
    array = np.frombuffer(data, np.uint8)
    most_rows = np.count_nonzero(array <= CR) + 1
    most_cells = most_rows + np.count_nonzero(array <= SPACE if or_spaces else array == ord(delimiter))
    grid = Grid(
        Spans(*np.empty((2, most_rows), np.int64)),
        Spans(*np.zeros((2, most_cells + 1), np.int64)),
        *np.zeros((3, most_rows + 1), np.int64),
    )
    n_rows = _scan(array, ord(delimiter), quoted, or_spaces, grid)
    rows = Spans(grid.rows.starts[:n_rows], grid.rows.ends[:n_rows])
    return Grid(rows, grid.cells, grid.offsets[: n_rows + 1], grid.filled[:n_rows], grid.lines[:n_rows])


@kernel
def _scan(data: Ints, delimiter: int, quoted: bool, or_spaces: bool, grid: Grid) -> int:
    starts, ends = grid.cells
    size = len(data)
    at = row = cell = line = 0
    while at < size:
        if at + 2 < size and data[at] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF:
            at += 3  # A byte-order mark; joined files have them on later lines too.
        grid.rows.starts[row] = at
        grid.lines[row] = line
        first_cell = cell
        while True:
            start = at
            while at < size and data[at] == SPACE:
                at += 1
            content = at
            if quoted:
                # Two quotation marks within a quoted cell read as one stretch that ends and another that starts.
                while at < size and data[at] == QUOTE:
                    at += 1
                    while at < size and data[at] != QUOTE:
                        line += data[at] == LF
                        at += 1
                    at = min(at + 1, size)
            while at < size and data[at] != delimiter and data[at] != LF and data[at] != CR:
                at += 1
            end = at
            while end > content and data[end - 1] == SPACE:
                end -= 1
            # A cell of nothing but spaces keeps them, as it may be a word.
            starts[cell] = content if end > content else start
            ends[cell] = end
            cell += 1
            if end > content:
                grid.filled[row] = cell - first_cell
            if at == size or data[at] != delimiter:
                break
            at += 1
        if or_spaces and cell == first_cell + 1 and grid.filled[row]:
            end = ends[first_cell]
            cell = first_cell
            for place in range(starts[first_cell] + 1, end):
                if data[place] == SPACE and data[place - 1] != SPACE:
                    ends[cell] = place
                    cell += 1
                elif data[place] != SPACE and data[place - 1] == SPACE:
                    starts[cell] = place
            ends[cell] = end
            cell += 1
            grid.filled[row] = cell - first_cell
        grid.rows.ends[row] = at
        at += 2 if at + 1 < size and data[at] == CR and data[at + 1] == LF else 1
        line += 1
        row += 1
        grid.offsets[row] = cell
    return row


def number(data: bytes, spans: Spans) -> tuple[Ints, Ints]:
    """A number for each span, the same for equal bytes; and for each number, the first span that has it."""
    ids = np.empty(len(spans.starts), np.int32)
    firsts = np.empty(len(ids), np.int64)
    slots = np.zeros(1 << (2 * len(ids)).bit_length(), np.int32)
    n_distinct = _number(np.frombuffer(data, np.uint8), _plain(spans), slots, ids, firsts)
    return ids, firsts[:n_distinct]


@kernel
def _number(data: Ints, spans: Spans, slots: Ints, ids: Ints, firsts: Ints) -> int:
    """An open hash table, whose slots hold a number plus one."""
    starts, ends = spans
    mask = len(slots) - 1
    n_distinct = 0
    for span in range(len(starts)):
        start = starts[span]
        length = ends[span] - start
        code = length
        for at in range(start, start + length):
            code = (code ^ data[at]) * 0x100000001B3
        slot = (code ^ (code >> 29)) & mask
        while slots[slot]:
            first = firsts[slots[slot] - 1]
            other = starts[first]
            if ends[first] - other == length:
                same = 0
                while same < length and data[start + same] == data[other + same]:
                    same += 1
                if same == length:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[n_distinct] = span
            n_distinct += 1
            slots[slot] = n_distinct
        ids[span] = slots[slot] - 1
    return n_distinct


def gather(data: bytes, spans: Spans) -> bytes:
    """The spans' bytes, end to end."""
    joined = np.empty(int(spans.ends.sum() - spans.starts.sum()), np.uint8)
    _gather(np.frombuffer(data, np.uint8), _plain(spans), joined)
    return joined.tobytes()


@kernel
def _gather(data: Ints, spans: Spans, joined: Ints) -> None:
    # Unsigned indices spare numba its check for negative ones, so that the copy is vectorised.
    done = 0
    for span in range(len(spans.starts)):
        start = spans.starts[span]
        length = spans.ends[span] - start
        for k in range(length):
            joined[np.uint64(done + k)] = data[np.uint64(start + k)]
        done += length


def _plain(spans: Spans) -> Spans:
    """Of one type, so that each kernel is compiled once."""
    return Spans(np.ascontiguousarray(spans.starts, np.int64), np.ascontiguousarray(spans.ends, np.int64))
