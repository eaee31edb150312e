"""The files that `tag` and `convert` are given, and the progress through them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from efbench.errors import require
from efbench.formats.collection import CorpusFile
from efbench.formats.in_memory import is_data_frame
from efbench.output.destination import Output
from efbench.output.overwriting import PathName
from efbench.paths import checked_path
from efbench.runtime.progress import stage

STANDARD_INPUT = "-"


def input_paths(paths: PathName | Iterable[PathName]) -> list[Path]:
    """One path or several as a list, which is empty for standard input."""
    is_one = not isinstance(paths, Iterable) or isinstance(paths, str | bytes) or is_data_frame(paths)
    given: list[object] = [paths] if is_one else list(paths)  # type: ignore[arg-type]
    require(given, "There are no files to read.")
    listed = list(map(checked_path, given))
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
