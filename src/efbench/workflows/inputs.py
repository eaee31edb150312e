"""The files that `tag` and `convert` are given, and the progress through them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from efbench.errors import require
from efbench.formats.collection import CorpusFile
from efbench.output.destination import Output
from efbench.output.overwriting import PathName, as_input
from efbench.runtime.progress import stage

STANDARD_INPUT = "-"


def input_paths(paths: PathName | Iterable[PathName]) -> list[Path]:
    """One path or several as a list, which is empty for standard input."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    require(given, "There are no files to read.")
    listed = list(map(as_input, given))
    return [] if listed == [Path(STANDARD_INPUT)] else listed


@contextmanager
def reading_progress(verb: str, files: Sequence[CorpusFile], output: Output) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the numbers of words and bytes that are done."""
    if not output.path and sys.stdout.isatty():  # The bar would run through the output.
        yield lambda n_words, n_bytes: None
        return
    has_pipe = any(file.source.pipe for file in files)
    with stage(verb, None if has_pipe else sum(file.source.size for file in files)) as advance:
        yield lambda n_words, n_bytes: advance(n_bytes - advance.done, f"{verb}: {n_words:,} words")
