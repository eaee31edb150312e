"""A text file in chunks of whole lines, of which a reader can leave an unfinished sentence for the next."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from efbench.corpus.limits import LONGEST_LINE
from efbench.formats.sources import Source

CHUNK_BYTES = 1 << 21


@dataclass
class Chunk:
    """A piece of a file as UTF-8, whatever the file's encoding. A reader lowers `used` to get the rest again.

    If it `may_wait`, an unfinished sentence can be left for the next chunk even if it takes up all of this one.
    """

    source: Source
    data: bytes
    first_line: int
    last: bool
    used: int
    may_wait: bool = False


def chunks(source: Source, encoding: str, whole_lines: bool = True, size: int | None = None) -> Iterator[Chunk]:
    """The file's chunks in order. Each starts with what the reader left unused of the one before."""
    size = size or CHUNK_BYTES
    held = b""
    line = 1
    for text, last in source.decoded(encoding, size):
        held += text.encode()
        end = len(held) if last or not whole_lines else _end_of_lines(held)
        if len(held) - end > LONGEST_LINE:
            source.check_line(line + count_lines(held, end), held[end:])
        if end or last:
            chunk = Chunk(source, held[:end], line, last, end, may_wait=not last and end < size)
            yield chunk
            line += count_lines(held, chunk.used)
            held = held[chunk.used :]


def count_lines(data: bytes, end: int) -> int:
    """The number of line ends before a place."""
    array = np.frombuffer(data, np.uint8, end)  # numpy counts several times as fast as `bytes.count`.
    return int(np.count_nonzero(array == ord("\n")) or np.count_nonzero(array == ord("\r")))


def _end_of_lines(data: bytes) -> int:
    # A CR at the very end may yet be followed by its LF.
    return max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
