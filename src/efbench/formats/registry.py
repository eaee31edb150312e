"""The table of formats. A new one is a module with its reader, and a line here."""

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
from efbench.formats.flex import read_flex
from efbench.formats.folia import read_folia
from efbench.formats.fresh import FormatWriter
from efbench.formats.html import read_html
from efbench.formats.inline import read_inline
from efbench.formats.inline_writer import write_slash, write_underscore
from efbench.formats.jsonl import read_jsonl
from efbench.formats.jsonl_writer import write_jsonl
from efbench.formats.markdown import read_markdown
from efbench.formats.options import ReadOptions
from efbench.formats.penn import read_penn
from efbench.formats.raw import read_lines, read_raw
from efbench.formats.sources import Source
from efbench.formats.subtitles import read_subtitles
from efbench.formats.tcf import read_tcf
from efbench.formats.tei import read_tei
from efbench.formats.tei.writer import write_tei
from efbench.formats.treebank_xml import read_treebank_xml
from efbench.formats.unsupported import refuse
from efbench.formats.vertical import read_vertical
from efbench.formats.vertical_writer import write_vertical
from efbench.formats.webanno import read_webanno
from efbench.formats.word_files import read_word_file
from efbench.formats.xml_roots import UNKNOWN_XML, refuse_xml


class Format(NamedTuple):
    """A file format. `names` are its extensions, the usual one first.

    `write` makes a new file of it, and `in_place` says whether a file of it can take tags into its own bytes.
    A format of running text has no words until a model cuts it. One that is not readable is known only to be refused.
    """

    description: str
    names: tuple[str, ...]
    read: Callable[[Source, ReadOptions], Iterator[Block]]
    write: FormatWriter | None = None
    in_place: bool = True
    is_running_text: bool = False
    is_readable: bool = True


_running_text = partial(Format, in_place=False, is_running_text=True)
_refused = partial(Format, in_place=False, is_readable=False)

FORMATS = {
    "conllu": Format("CoNLL-U", ("conllu", "conllup", "conll", "conllx"), read_conllu, write_conllu),
    "tsv": Format("a token a line", ("tsv", "columns", "tokens"), read_columns, write_tsv),
    "csv": Format("CSV", ("csv",), read_csv, write_csv),
    "xlsx": Format("a workbook", ("xlsx", "xls", "xlsm", "ods"), read_workbook, in_place=False),
    "vertical": Format("vertical text", ("vrt", "vert", "tt"), read_vertical, write_vertical),
    "slash": Format("word/TAG", ("pos", "slash"), partial(read_inline, "slash"), write_slash),
    "underscore": Format("word_TAG", ("underscore",), partial(read_inline, "underscore"), write_underscore),
    "jsonl": Format("JSON Lines", ("jsonl", "ndjson"), read_jsonl, write_jsonl),
    "webanno": Format("WebAnno TSV 3", (), read_webanno),
    "penn": Format("Penn brackets", ("ptb", "mrg", "psd", "penn", "tree", "trees"), read_penn),
    "tei": Format("TEI", ("xml", "tei"), read_tei, write_tei),
    "tcf": Format("TCF", ("tcf",), read_tcf),
    "treebank": Format("treebank XML", (), read_treebank_xml),
    "folia": Format("FoLiA", ("folia",), read_folia, in_place=False),
    "flex": Format("FLEx interlinear text", ("flextext",), read_flex, in_place=False),
    "ddc": Format("DDC-tabs", ("tabs",), read_ddc),
    "sentences": Format("a tokenised sentence a line", (), partial(read_inline, "sentences"), in_place=False),
    "lines": _running_text("an untokenised sentence a line", (), read_lines),
    "raw": _running_text("raw text", (), read_raw),
    "html": _running_text("HTML", ("html", "htm", "xhtml"), read_html),
    "markdown": _running_text("Markdown", ("md", "markdown"), read_markdown),
    "subtitles": _running_text("subtitles", ("srt", "vtt", "ass", "ssa"), read_subtitles),
    "docx": _running_text("a Word file", ("docx",), read_word_file),
    UNKNOWN_XML: _refused("XML of an unknown kind", (), refuse_xml),
    "unsupported": _refused("in a format that efbench does not read", (), refuse),
}
BY_EXTENSION = {name: format for format, entry in FORMATS.items() for name in entry.names}


def format_named(name: str) -> str:
    """The format that the user means by its name or by one of its extensions."""
    format = BY_EXTENSION.get(name.lower(), name.lower())
    readable = [known for known, entry in FORMATS.items() if entry.is_readable]
    require(format in readable, f"There is no format {name!r}. Choose from: {', '.join(readable)}.")
    return format
