"""Reading a corpus from the user's files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from efbench.corpus.corpus import Corpus, TaggedSentence
from efbench.corpus.formats.conllu import only_filled_column, read_conllu
from efbench.corpus.formats.tsv import read_tsv
from efbench.corpus.sources import Source, sources
from efbench.errors import require

READERS: dict[str, Callable[[Source, str | None, str], Iterator[TaggedSentence]]] = {
    "conllu": read_conllu,
    "conllup": read_conllu,
    "tsv": read_tsv,
}


def read_corpus(
    path: str | Path, *, column: str | None = None, format: str | None = None, encoding: str = "utf-8"
) -> Corpus:
    """Read a file, or every file of a folder or zip. Extensions give the format unless `format` does."""

    def sentences() -> Iterator[TaggedSentence]:
        for source in sources(path):
            yield from _reader(source, format)(source, column, encoding)

    column = column or find_column([path], format, encoding)
    corpus = Corpus.of(sentences())
    require(corpus.text.n_tokens, f"{path} is empty: it has no tagged words.")
    return corpus


def find_column(paths: list[str | Path], format: str | None, encoding: str) -> str | None:
    """The one tag column that the CoNLL-U files among these fill, if there are any such files."""
    files = {
        only_filled_column(source, encoding): source.name
        for path in paths
        for source in sources(path)
        if _reader(source, format) is read_conllu
    }
    conflict = " but ".join(f"{name} has only {column.upper()} tags" for column, name in files.items())
    require(len(files) < 2, f"{conflict}.")
    return next(iter(files), None)


def _reader(
    source: Source, format: str | None
) -> Callable[[Source, str | None, str], Iterator[TaggedSentence]]:
    known = ", ".join(READERS)
    require(format is None or format in READERS, f"There is no format {format!r}. Choose from: {known}.")
    require(
        format or source.extension in READERS,
        f"The name of {source.name} does not tell its format. Set dataset.format to one of: {known}.",
    )
    return READERS[format or source.extension]
