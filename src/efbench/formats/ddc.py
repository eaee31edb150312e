"""DDC-tabs: a token a line, with columns and metadata declared in `%%$DDC:` comments."""

import re
from collections.abc import Iterator

from efbench.corpus.corpus import TaggedSentence
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

_INDEX = re.compile(r"%%\$DDC:index\[(\d+)\]=(\S+)")
_YEAR = re.compile(r"%%\$DDC:meta\.date_=(\d{4})")


def read_ddc(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """Words come from the `Utf8` column, which has the historical spelling, or else from `Token`."""
    columns: dict[str, int] = {}
    sentence: list[tuple[str, str]] = []
    for number, line in source.lines(options.encoding):
        if declared := _INDEX.match(line):
            columns[declared[2]] = int(declared[1])
        elif not line.strip() or line.startswith("%%$DDC:BREAK.s["):
            if sentence:
                yield sentence
            sentence = []
        elif not line.startswith("%%"):
            word, cells = columns.get("Utf8", columns.get("Token")), line.split("\t")
            if word is None or "Pos" not in columns:
                raise source.error(number, "no %%$DDC:index lines have declared the Token and Pos columns.")
            if len(cells) <= max(word, columns["Pos"]):
                raise source.error(number, f"expected {len(columns)} tab-separated columns, found {len(cells)}.")
            sentence.append(options.token(source, number, cells[word], cells[columns["Pos"]]))
    if sentence:
        yield sentence


def ddc_year(source: Source) -> int | None:
    for _, line in source.lines():
        if year := _YEAR.match(line):
            return int(year[1])
        if line.strip() and not line.startswith("%%"):
            break
    return None
