"""A sentence a line, of tokens like word/TAG or word_TAG."""

import re
from collections.abc import Iterator

from efbench.corpus.corpus import TaggedSentence
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

SEPARATORS = {"slash": "/", "underscore": "_"}
_TOKEN = re.compile(r"[^ \t]+")


def split_line(line: str) -> list[str]:
    """At spaces and tabs only: a no-break space belongs to its word."""
    return _TOKEN.findall(line)


def read_inline(separator: str, source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """The last separator counts, so `1/2/CD` is the word `1/2`."""
    for number, line in source.lines(options.encoding):
        parts = (token.rpartition(separator) if separator in token else (token, "", "") for token in split_line(line))
        if sentence := [options.token(source, number, word, tag) for word, _, tag in parts]:
            yield sentence
