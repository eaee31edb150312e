"""Reading a corpus from files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from efbench.corpus.corpus import Corpus, TaggedSentence
from efbench.corpus.formats.conllu import TAG_COLUMNS, only_filled_column, read_conllu
from efbench.corpus.formats.ddc import read_ddc
from efbench.corpus.formats.options import ReadOptions
from efbench.corpus.formats.tcf import read_tcf
from efbench.corpus.formats.tei import read_tei
from efbench.corpus.formats.tsv import read_tsv
from efbench.corpus.formats.xml_stream import root_name
from efbench.corpus.sources import Source, sources
from efbench.errors import InputError, require

READERS: dict[str, Callable[[Source, ReadOptions], Iterator[TaggedSentence]]] = {
    "conllu": read_conllu,
    "tsv": read_tsv,
    "tcf": read_tcf,
    "tei": read_tei,
    "ddc": read_ddc,
}
_OTHER_EXTENSIONS = {"conllup": "conllu", "tabs": "ddc"}
_NOT_CORPUS_FILES = ("license", "licence", "readme")

Paths = Sequence[str | Path]


def read_corpus(
    *paths: str | Path, column: str | None = None, format: str | None = None, encoding: str = "utf-8"
) -> Corpus:
    """Read files, folders or zips into one corpus. Extensions give the format unless `format` does."""
    options = ReadOptions(column or find_column(paths, format, encoding), encoding)
    corpus = Corpus.of(s for file in corpus_files(paths) for s in READERS[format_of(file, format)](file, options))
    require(corpus.text.n_tokens, f"{', '.join(map(str, paths))} is empty: it has no tagged words.")
    return corpus


def read_treebank(paths: Paths, column: str, format: str | None = None, encoding: str = "utf-8") -> Corpus:
    """Like `read_corpus`, but keeps CoNLL-U's other tag column as a layer if every word has a tag there."""
    corpus = read_corpus(*paths, column=column, format=format, encoding=encoding)
    if all(format_of(file, format) == "conllu" for file in corpus_files(paths)):
        (other,) = set(TAG_COLUMNS) - {column.lower()}
        with suppress(InputError):
            layer = read_corpus(*paths, column=other, format=format, encoding=encoding).gold
            return replace(corpus, layers={other: layer})
    return corpus


def corpus_files(paths: Paths) -> Iterator[Source]:
    """The files at these paths, without the licences and READMEs that lie among them."""
    for path in paths:
        for source in sources(path):
            if source.name == str(path) or PurePath(source.name).stem.lower() not in _NOT_CORPUS_FILES:
                yield source


def format_of(source: Source, format: str | None = None) -> str:
    known = ", ".join(READERS)
    if format:
        require(format in READERS, f"There is no format {format!r}. Choose from: {known}.")
        return format
    if source.extension.endswith("xml"):
        return "tcf" if root_name(source) == "D-Spin" else "tei"
    format = _OTHER_EXTENSIONS.get(source.extension, source.extension)
    require(format in READERS, f"The name of {source.name} does not tell its format. Set dataset.format to: {known}.")
    return format


def find_column(paths: Paths, format: str | None, encoding: str) -> str | None:
    """The one tag column that the CoNLL-U files among these fill, if there are any such files."""
    conllu = (file for file in corpus_files(paths) if format_of(file, format) == "conllu")
    files = {only_filled_column(file, encoding): file.name for file in conllu}
    conflict = " but ".join(f"{name} has only {column.upper()} tags" for column, name in files.items())
    require(len(files) < 2, f"{conflict}.")
    return next(iter(files), None)
