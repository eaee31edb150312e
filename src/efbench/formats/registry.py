"""The table of formats."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from efbench.corpus.block import Block
from efbench.errors import require
from efbench.formats.column_writers import write_csv, write_tsv
from efbench.formats.columns import read_columns, read_csv, read_workbook
from efbench.formats.conllu import read_conllu
from efbench.formats.conllu_writer import write_conllu
from efbench.formats.ddc import read_ddc
from efbench.formats.fresh import Fresh
from efbench.formats.inline import read_inline, write_inline
from efbench.formats.jsonl import read_jsonl, write_jsonl
from efbench.formats.options import ReadOptions
from efbench.formats.penn import read_penn
from efbench.formats.raw import read_lines, read_raw
from efbench.formats.sources import Source
from efbench.formats.tcf import read_tcf
from efbench.formats.tei import read_tei
from efbench.formats.vertical import read_vertical, write_vertical
from efbench.formats.webanno import read_webanno


class Format(NamedTuple):
    """`names` are its extensions, the usual one first. Without `write`, only a file of its own kind can be changed."""

    description: str
    names: tuple[str, ...]
    read: Callable[[Source, ReadOptions], Iterator[Block]]
    write: Callable[[Fresh], bytes] | None = None


FORMATS = {
    "conllu": Format("CoNLL-U", ("conllu", "conllup", "conll", "conllx"), read_conllu, write_conllu),
    "tsv": Format("a token a line", ("tsv", "columns", "tokens"), read_columns, write_tsv),
    "csv": Format("CSV", ("csv",), read_csv, write_csv),
    "xlsx": Format("a workbook", ("xlsx", "xls", "xlsm", "ods"), read_workbook),
    "vertical": Format("vertical text", ("vrt", "vert", "tt"), read_vertical, write_vertical),
    "slash": Format("word/TAG", ("pos", "slash"), partial(read_inline, "slash"), partial(write_inline, "slash")),
    "underscore": Format(
        "word_TAG", ("underscore",), partial(read_inline, "underscore"), partial(write_inline, "underscore")
    ),
    "jsonl": Format("JSON Lines", ("jsonl", "ndjson"), read_jsonl, write_jsonl),
    "webanno": Format("WebAnno TSV 3", (), read_webanno),
    "penn": Format("Penn brackets", ("ptb", "mrg", "psd", "penn", "tree", "trees"), read_penn),
    "tei": Format("TEI", ("xml", "tei"), read_tei),
    "tcf": Format("TCF", ("tcf",), read_tcf),
    "ddc": Format("DDC-tabs", ("tabs",), read_ddc),
    "sentences": Format("a tokenised sentence a line", (), partial(read_inline, "sentences")),
    "lines": Format("an untokenised sentence a line", (), read_lines),
    "raw": Format("raw text", (), read_raw),
}
BY_EXTENSION = {name: format for format, entry in FORMATS.items() for name in entry.names}


def format_named(name: str) -> str:
    format = BY_EXTENSION.get(name.lower(), name.lower())
    require(format in FORMATS, f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    return format
