"""Reading a stream that can be read only once, and whose writer may be waiting for our answer."""

import os
import select
from collections.abc import Iterator
from typing import IO

_PAUSE = 0.005  # Seconds of silence after which what has come is handed on.
_FIRST_PAUSE = 0.1  # The format is judged by the first lines, so wait longer for more of them.


class Pipe:
    """A stream that hands on what has come whenever its writer pauses."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._held = bytearray()
        self._ended = False

    def peek(self, size: int) -> bytes:
        """The first bytes, which are read again afterwards."""
        if not self._held:
            self._gather(size, _FIRST_PAUSE)
        return bytes(self._held)

    def pieces(self, size: int) -> Iterator[tuple[bytes, bool]]:
        """The content in pieces of at most this size, each with whether it is the last."""
        while True:
            self._gather(size, _PAUSE)
            piece = bytes(self._held)
            self._held.clear()
            yield piece, self._ended
            if self._ended:
                return

    def _gather(self, size: int, pause: float) -> None:
        while len(self._held) < size and not self._ended:
            if self._held and not self._has_more(pause):
                return
            piece = os.read(self._stream.fileno(), size - len(self._held))
            self._held += piece
            self._ended = not piece

    def _has_more(self, pause: float) -> bool:
        # Windows cannot ask a pipe, so there we wait for a whole piece.
        return os.name == "nt" or bool(select.select([self._stream], [], [], pause)[0])
