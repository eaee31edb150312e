"""TEI and its relatives: with words marked up already, or as running text that gets its markup from us."""

import re
from collections.abc import Iterator

from efbench.corpus.block import Block
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.tei.tokenised import read_tokenised
from efbench.formats.tei.untokenised import read_untokenised

_WORD = re.compile(rb"<(\w+:)?(w|tok)[\s>]")
_JUDGED_BYTES = 1 << 22


def read_tei(source: Source, options: ReadOptions) -> Iterator[Block]:
    start = source.head() if source.pipe else next(source.pieces(_JUDGED_BYTES))[0]
    is_tokenised = _WORD.search(start.replace(b"\0", b""))  # The NULs of UTF-16.
    return read_tokenised(source) if is_tokenised else read_untokenised(source, options)
