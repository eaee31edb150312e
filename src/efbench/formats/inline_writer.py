"""Writing a sentence a line, with tokens like word/TAG or word_TAG."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from efbench.corpus.labels import Labels
from efbench.errors import option, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.comments import new_document_lines
from efbench.formats.edits import framed, refuse_scores
from efbench.formats.fresh import DOCUMENTS, Fresh, format_writer
from efbench.formats.interleaving import interleave


def tag_suffixes(separator: str, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None) -> Labels:
    """What follows each word: the separator and its tag."""
    name = f"word{separator}TAG"
    refuse_scores(name, scores)
    require(len(values) == 1, f"{name} holds one layer. Choose it with {option('column')}, or choose another format.")
    (tags,) = values.values()
    for tag, count in tags.counts().items():
        fits = " " not in tag and (separator not in tag or tag == UNTAGGED)
        require(fits or not count, f"The tag {tag!r} cannot be written as {name}. Choose tsv.")
    return framed(tags, separator)


def _write(separator: str, blocks: Iterable[Fresh]) -> Iterator[bytes]:
    for fresh in blocks:
        words = fresh.block.text.words
        spaced = next((word for word in words.names if " " in word), None)
        require(not spaced, f"The word {spaced!r} cannot be written as word{separator}TAG. Choose tsv.")
        values = fresh.values or {"": Labels.missing(len(words)).filled(UNTAGGED)}
        pieces = [words, tag_suffixes(separator, values, fresh.scores), fresh.endings(" ", "\n")]
        if fresh.marks_documents:
            pieces.insert(0, fresh.before_sentences(new_document_lines(fresh.documents)))
        yield interleave(pieces)


write_slash = format_writer({DOCUMENTS})(partial(_write, "/"))
write_underscore = format_writer({DOCUMENTS})(partial(_write, "_"))
