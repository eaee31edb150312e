"""Raw text, cut roughly into words: enough for unsupervised learning."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from efbench.corpus.text import Text
from efbench.formats.sources import sources

# A word with any apostrophe at its end, or any other single character that prints.
_TOKEN = re.compile(r"[\w\u0300-\u036f]+'?|[^\w\s\x00-\x9f]|[!-~]")


def read_raw_text(paths: Sequence[Path], encoding: str = "utf-8", lower_case: bool = False) -> Text:
    """A line counts as a sentence."""
    return Text.of(_TOKEN.findall(line.lower() if lower_case else line) for line in _lines(paths, encoding))


def _lines(paths: Sequence[Path], encoding: str) -> Iterator[str]:
    for source in chain.from_iterable(map(sources, paths)):
        for _, line in source.lines(encoding):
            yield line.replace("’", "'")
