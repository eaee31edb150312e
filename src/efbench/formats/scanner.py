"""The kernels behind all reading and writing: finding cells, numbering strings, and joining bytes."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.runtime.compiled import STRIDE, copy_stride, inner_kernel, kernel

LF = 10
CR = 13
SPACE = 32
QUOTE = 34
_HEAD_BYTES = 7
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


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
    array = np.frombuffer(data + b"\n", np.uint8)  # With a last line break, no search can run past the end.
    ends_row = (array == LF) | (array == CR)
    breaks = np.flatnonzero(ends_row | (array == ord(delimiter)))
    most_rows = np.count_nonzero(ends_row)
    most_cells = len(breaks) + (np.count_nonzero(array == SPACE) if or_spaces else 0)
    grid = Grid(
        Spans(*np.empty((2, most_rows), np.int64)),
        Spans(*np.empty((2, most_cells), np.int64)),
        *np.empty((3, most_rows + 1), np.int64),
    )
    n_rows = _scan(array, breaks, _Rules(ord(delimiter), quoted, or_spaces), grid)
    rows = Spans(grid.rows.starts[:n_rows], grid.rows.ends[:n_rows])
    return Grid(rows, grid.cells, grid.offsets[: n_rows + 1], grid.filled[:n_rows], grid.lines[:n_rows])


class _Rules(NamedTuple):
    delimiter: int
    quoted: bool
    or_spaces: bool


@kernel
def _scan(data: Ints, breaks: Ints, rules: _Rules, grid: Grid) -> int:
    """`breaks` are the places of all delimiters and line breaks, those within quotation marks too."""
    size = len(data) - 1
    at = row = cell = line = next_break = 0
    grid.offsets[0] = 0
    while at < size:
        if data[_at(at)] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF:
            at += 3  # A byte-order mark; joined files have them on later lines too.
        grid.rows.starts[_at(row)] = at
        grid.lines[_at(row)] = line
        first_cell = last_filled = cell
        while True:
            start = at
            while data[_at(at)] == SPACE:
                at += 1
            content = at
            if rules.quoted:
                at = _past_quotes(data, at)
                while breaks[next_break] < at:
                    line += data[breaks[next_break]] == LF
                    next_break += 1
            end = at = breaks[_at(next_break)]
            next_break += 1
            while end > content and data[_at(end - 1)] == SPACE:
                end -= 1
            # A cell of nothing but spaces keeps them, as it may be a word.
            grid.cells.starts[_at(cell)] = content if end > content else start
            grid.cells.ends[_at(cell)] = end
            cell += 1
            if end > content:
                last_filled = cell
            if data[_at(at)] != rules.delimiter:
                break
            at += 1
        if rules.or_spaces and cell == last_filled == first_cell + 1:
            cell = last_filled = _part_at_spaces(data, grid.cells, first_cell)
        grid.filled[_at(row)] = last_filled - first_cell
        grid.rows.ends[_at(row)] = at
        if data[_at(at)] == CR and data[at + 1] == LF:
            at += 1
            next_break += 1
        at += 1
        line += 1
        row += 1
        grid.offsets[_at(row)] = cell
    return row


@inner_kernel
def _at(index: int) -> np.uint64:
    """An unsigned index spares numba its check for a negative one."""
    return np.uint64(index)


@inner_kernel
def _past_quotes(data: Ints, at: int) -> int:
    """Two quotation marks within a quoted cell read as one stretch that ends and another that starts."""
    size = len(data) - 1
    while data[at] == QUOTE:
        at += 1
        while at < size and data[at] != QUOTE:
            at += 1
        at = min(at + 1, size)
    return at


@inner_kernel
def _part_at_spaces(data: Ints, cells: Spans, cell: int) -> int:
    """Cut the last cell so far into several, and return the number of cells."""
    end = cells.ends[cell]
    for place in range(cells.starts[cell] + 1, end):
        if data[place] == SPACE and data[place - 1] != SPACE:
            cells.ends[cell] = place
            cell += 1
        elif data[place] != SPACE and data[place - 1] == SPACE:
            cells.starts[cell] = place
    cells.ends[cell] = end
    return cell + 1


def column_of(grid: Grid, places: int | Ints, rows: Ints) -> Spans:
    """Each row's cell at its place. Where a row is too short, an empty span at the end of its last cell."""
    spans = Spans(*np.empty((2, len(rows)), np.int64))
    _column_of(grid, np.broadcast_to(np.asarray(places, np.int64), len(rows)).copy(), _longs(rows), spans)
    return spans


@kernel
def _column_of(grid: Grid, places: Ints, rows: Ints, spans: Spans) -> None:
    for k, row in enumerate(rows):
        wanted = grid.offsets[_at(row)] + places[k]
        cell = min(wanted, grid.offsets[_at(row + 1)] - 1)
        end = spans.ends[k] = grid.cells.ends[_at(cell)]
        spans.starts[k] = grid.cells.starts[_at(cell)] if cell == wanted else end


def number(data: bytes, spans: Spans) -> tuple[Ints, Ints]:
    """A number for each span, the same for equal bytes; and for each number, the first span that has it."""
    ids = np.empty(len(spans.starts), np.int32)
    table = _Table(
        slots=np.zeros(1 << (3 * len(ids) // 2).bit_length(), np.int32),
        heads=np.empty(len(ids), np.uint64),
        firsts=np.empty(len(ids), np.int64),
    )
    n_distinct = _number(_padded(data), _plain(spans), table, ids)
    return ids, table.firsts[:n_distinct]


class _Table(NamedTuple):
    """An open hash table, whose slots hold a number plus one. Each number has its head and its first span."""

    slots: Ints
    heads: Ints
    firsts: Ints


@kernel
def _number(data: Ints, spans: Spans, table: _Table, ids: Ints) -> int:
    mask = np.uint64(len(table.slots) - 1)
    n_distinct = 0
    for span in range(len(ids)):
        start = spans.starts[span]
        length = spans.ends[span] - start
        head = code = _head(data, start, length)
        for at in range(start + _HEAD_BYTES, start + length):
            code = code * _SPREAD + np.uint64(data[_at(at)])
        slot = (code * _SPREAD >> np.uint64(32)) & mask
        while table.slots[slot]:
            other = _at(table.slots[slot] - 1)
            if table.heads[other] == head and (length <= _HEAD_BYTES or _equal(data, spans, span, table.firsts[other])):
                break
            slot = (slot + np.uint64(1)) & mask
        if not table.slots[slot]:
            table.heads[n_distinct] = head
            table.firsts[n_distinct] = span
            n_distinct += 1
            table.slots[slot] = n_distinct
        ids[span] = table.slots[slot] - 1
    return n_distinct


@inner_kernel
def _head(data: Ints, start: int, length: int) -> np.uint64:
    """A span's first bytes and its length as one integer, which is all there is to most words."""
    packed = np.uint64(0)
    for k in range(_HEAD_BYTES + 1):  # A fixed number, which compiles to a single load.
        packed |= np.uint64(data[_at(start) + _at(k)]) << np.uint64(8 * k)
    n_bits = np.uint64(8 * min(length, _HEAD_BYTES))
    own_bytes = packed & ((np.uint64(1) << n_bits) - np.uint64(1))
    return own_bytes << np.uint64(8) | np.uint64(min(length, 255))


@inner_kernel
def _equal(data: Ints, spans: Spans, first: int, second: int) -> bool:
    length = spans.ends[first] - spans.starts[first]
    if spans.ends[second] - spans.starts[second] != length:
        return False
    for k in range(_HEAD_BYTES, length):
        if data[_at(spans.starts[first] + k)] != data[_at(spans.starts[second] + k)]:
            return False
    return True


def splice(data: bytes, old: Spans, pool: bytes, new: Spans) -> bytes:
    """The data, with each old span replaced by its new one from the pool. The old spans are in order."""
    growth = new.ends.sum() - new.starts.sum() - old.ends.sum() + old.starts.sum()
    size = len(data) + int(growth)
    assert (old.ends[:-1] <= old.starts[1:]).all(), "edits overlap"
    spliced = np.empty(size + STRIDE, np.uint8)
    _splice(_padded(data), _plain(old), _padded(pool), _plain(new), spliced)
    return spliced[:size].tobytes()


@kernel
def _splice(data: Ints, old: Spans, pool: Ints, new: Spans, spliced: Ints) -> None:
    done = kept_from = 0
    for edit in range(len(old.starts)):
        done = copy_bytes(data, kept_from, old.starts[edit], spliced, done)
        done = copy_bytes(pool, new.starts[edit], new.ends[edit], spliced, done)
        kept_from = old.ends[edit]
    copy_bytes(data, kept_from, len(data) - STRIDE, spliced, done)


@inner_kernel
def copy_bytes(source: Ints, start: int, end: int, target: Ints, done: int) -> int:
    """In whole strides, since a loop over bytes mispredicts its end. The next copy overwrites what is too much."""
    for offset in range(0, end - start, STRIDE):
        copy_stride(source, start + offset, target, done + offset)
    return done + end - start


def _padded(data: bytes) -> Ints:
    return np.frombuffer(data + bytes(STRIDE), np.uint8)


def _plain(spans: Spans) -> Spans:
    """Of one type, so that each kernel is compiled once."""
    return Spans(_longs(spans.starts), _longs(spans.ends))


def _longs(array: Ints) -> Ints:
    return np.ascontiguousarray(array, np.int64)
