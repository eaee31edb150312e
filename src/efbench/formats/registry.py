"""The table of formats. A new one is a module with its reader, and a line here."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from efbench.errors import require

if TYPE_CHECKING:
    from efbench.corpus.block import Block
    from efbench.formats.fresh import FormatWriter
    from efbench.formats.options import ReadOptions
    from efbench.formats.sources import Source


class Format(NamedTuple):
    """A file format. `names` are its extensions, the usual one first.

    `reader` and `writer` are functions of this package, which are imported when a file needs them. The writer
    makes a new file, and `in_place` says whether a file can take tags into its own bytes. Running text has no
    words until a model cuts it. A format that is not readable is known only so that it can be refused.
    """

    description: str
    names: tuple[str, ...]
    reader: str
    writer: str | None = None
    in_place: bool = True
    is_running_text: bool = False
    is_readable: bool = True

    def read(self, source: Source, options: ReadOptions) -> Iterator[Block]:
        """The blocks of a file of this format."""
        return _imported(self.reader)(source, options)

    @property
    def write(self) -> FormatWriter | None:
        """What makes a new file of this format, if anything does."""
        return _imported(self.writer) if self.writer else None


def _imported(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"efbench.formats.{module}"), name)


def _running_text(description: str, names: tuple[str, ...], reader: str) -> Format:
    return Format(description, names, reader, in_place=False, is_running_text=True)


def _refused(description: str, reader: str) -> Format:
    return Format(description, (), reader, in_place=False, is_readable=False)


FORMATS = {
    "conllu": Format(
        "CoNLL-U", ("conllu", "conllup", "conll", "conllx"), "conllu.read_conllu", "conllu_writer.write_conllu"
    ),
    "tsv": Format("a token a line", ("tsv", "columns", "tokens"), "columns.read_columns", "column_writers.write_tsv"),
    "csv": Format("CSV", ("csv",), "columns.read_csv", "column_writers.write_csv"),
    "xlsx": Format("a workbook", ("xlsx", "xls", "xlsm", "ods"), "columns.read_workbook", in_place=False),
    "vertical": Format(
        "vertical text", ("vrt", "vert", "tt"), "vertical.read_vertical", "vertical_writer.write_vertical"
    ),
    "slash": Format("word/TAG", ("pos", "slash"), "inline.read_slash", "inline_writer.write_slash"),
    "underscore": Format("word_TAG", ("underscore",), "inline.read_underscore", "inline_writer.write_underscore"),
    "jsonl": Format("JSON Lines", ("jsonl", "ndjson"), "jsonl.read_jsonl", "jsonl_writer.write_jsonl"),
    "webanno": Format("WebAnno TSV 3", (), "webanno.read_webanno"),
    "penn": Format("Penn brackets", ("ptb", "mrg", "psd", "penn", "tree", "trees"), "penn.read_penn"),
    "tei": Format("TEI", ("xml", "tei"), "tei.reader.read_tei", "tei.writer.write_tei"),
    "tcf": Format("TCF", ("tcf",), "tcf.read_tcf"),
    "treebank": Format("treebank XML", (), "treebank_xml.read_treebank_xml"),
    "folia": Format("FoLiA", ("folia",), "folia.read_folia", in_place=False),
    "flex": Format("FLEx interlinear text", ("flextext",), "flex.read_flex", in_place=False),
    "ddc": Format("DDC-tabs", ("tabs",), "ddc.read_ddc"),
    "sentences": Format("a tokenised sentence a line", (), "inline.read_sentences", in_place=False),
    "lines": _running_text("an untokenised sentence a line", (), "raw.read_lines"),
    "raw": _running_text("raw text", (), "raw.read_raw"),
    "html": _running_text("HTML", ("html", "htm", "xhtml"), "html.read_html"),
    "markdown": _running_text("Markdown", ("md", "markdown"), "markdown.read_markdown"),
    "subtitles": _running_text("subtitles", ("srt", "vtt", "ass", "ssa"), "subtitles.read_subtitles"),
    "docx": _running_text("a Word file", ("docx",), "word_files.read_word_file"),
    "xml": _refused("XML of an unknown kind", "xml_roots.refuse_xml"),
    "unsupported": _refused("in a format that efbench does not read", "unsupported.refuse"),
}
BY_EXTENSION = {name: format for format, entry in FORMATS.items() for name in entry.names}


def format_named(name: str) -> str:
    """The format that the user means by its name or by one of its extensions."""
    format = BY_EXTENSION.get(name.lower(), name.lower())
    readable = [known for known, entry in FORMATS.items() if entry.is_readable]
    require(format in readable, f"There is no format {name!r}. Choose from: {', '.join(readable)}.")
    return format
