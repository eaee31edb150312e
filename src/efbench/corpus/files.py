"""Reading a corpus from files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from efbench.corpus.corpus import NEW_DOCUMENT, Corpus, TaggedSentence
from efbench.corpus.limits import MOST_TAGS
from efbench.errors import InputError, require
from efbench.formats.conllu import TAG_COLUMNS, only_filled_column, read_conllu, tag_column
from efbench.formats.ddc import read_ddc
from efbench.formats.inline import SEPARATORS, read_inline
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source, sources
from efbench.formats.spreadsheet import read_csv
from efbench.formats.tcf import read_tcf
from efbench.formats.tei import read_tei
from efbench.formats.tsv import read_tsv
from efbench.formats.vertical import read_vertical
from efbench.formats.xml_stream import root_name

READERS: dict[str, Callable[[Source, ReadOptions], Iterator[TaggedSentence]]] = {
    "conllu": read_conllu,
    "tsv": read_tsv,
    "csv": read_csv,
    "vertical": read_vertical,
    **{name: partial(read_inline, separator) for name, separator in SEPARATORS.items()},
    "tcf": read_tcf,
    "tei": read_tei,
    "ddc": read_ddc,
}
# Extensions, and other names that `format` takes.
OTHER_NAMES = {
    **dict.fromkeys(["conllup", "conll", "conllx"], "conllu"),
    **dict.fromkeys(["vrt", "vert", "tt"], "vertical"),
    "columns": "tsv",
    "tokens": "tsv",
    "pos": "slash",
    "tabs": "ddc",
}
_NOT_CORPUS_FILES = ("license", "licence", "readme")
_SWAPPED = "Are the word and tag columns swapped? Name them with --word-column and --column."

Paths = Sequence[str | Path]


def read_corpus(
    *paths: str | Path,
    column: str | None = None,
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """Read files, folders or zips into one corpus. Extensions give the format unless `format` does."""
    return read_files(paths, with_column(paths, ReadOptions(column, word_column, format, encoding)))


def read_files(paths: Paths, options: ReadOptions) -> Corpus:
    """Each file starts a new document."""
    name = ", ".join(map(str, paths))

    def sentences() -> Iterator[TaggedSentence]:
        tags: set[str] = set()
        for file in corpus_files(paths):
            yield NEW_DOCUMENT
            for sentence in READERS[format_of(file, options.format)](file, options):
                tags.update(tag for _, tag in sentence)
                if len(tags) > MOST_TAGS:
                    raise InputError(
                        f"{file.name} brings the number of tags past the limit of {MOST_TAGS:,}. {_SWAPPED}"
                    )
                yield sentence

    corpus = Corpus.of(sentences())
    n_words, n_tags = len(corpus.text.words.names), len(corpus.gold.names)
    require(n_words, f"{name} is empty: it has no tagged words.")
    require(
        n_tags <= max(50, 2 * n_words), f"{name} has {n_tags:,} tags but only {n_words:,} distinct words. {_SWAPPED}"
    )
    return corpus


def read_treebank(paths: Paths, options: ReadOptions) -> Corpus:
    """Like `read_files`, but keeps CoNLL-U's other tag column as a layer if every word has a tag there."""
    corpus = read_files(paths, options)
    if options.column and all(format_of(file, options.format) == "conllu" for file in corpus_files(paths)):
        (other,) = set(TAG_COLUMNS) - {tag_column(options.column)}
        with suppress(InputError):
            return replace(
                corpus, layers={**corpus.layers, other: read_files(paths, replace(options, column=other)).gold}
            )
    return corpus


def corpus_files(paths: Paths) -> Iterator[Source]:
    """The files at these paths, without the licences and READMEs that lie among them."""
    for path in paths:
        for source in sources(path):
            if source.name == str(path) or PurePath(source.name).stem.lower() not in _NOT_CORPUS_FILES:
                yield source


def format_of(source: Source, format: str | None = None) -> str:
    name, known = format or source.extension, ", ".join(READERS)
    if name.endswith("xml"):
        return "tcf" if root_name(source) == "D-Spin" else "tei"
    name = OTHER_NAMES.get(name, name)
    require(name in READERS or not format, f"There is no format {format!r}. Choose from: {known}.")
    require(
        name in READERS,
        f"The name of {source.name} does not tell its format. Give one of {known} with --format, "
        "or with dataset.format in an experiment.",
    )
    return name


def with_column(paths: Paths, options: ReadOptions) -> ReadOptions:
    """If no column is named, name the one that the CoNLL-U files among these fill."""
    if options.column:
        return options
    conllu = (file for file in corpus_files(paths) if format_of(file, options.format) == "conllu")
    files = {column: file.name for file in conllu if (column := only_filled_column(file, options.encoding))}
    require(
        len(files) < 2, " but ".join(f"{name} has only {column.upper()} tags" for column, name in files.items()) + "."
    )
    return replace(options, column=next(iter(files), None))
