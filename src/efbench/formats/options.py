"""What the user can tell a reader."""

from dataclasses import dataclass

from efbench.corpus.limits import LONGEST_WORD
from efbench.formats.sources import Source

UNTAGGED = "_"
COLUMN_OPTION = "--column (dataset.column in an experiment)"


@dataclass(frozen=True)
class ReadOptions:
    """Columns go by name or by number from 1. With `allow_untagged`, a word without a tag gets `_`."""

    column: str | None = None
    word_column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    allow_untagged: bool = False
    words_only: bool = False  # The file need not have a tag column, or may have several.

    def token(self, source: Source, line: int, word: str | None, tag: str | None) -> tuple[str, str]:
        """A checked (word, tag) pair. Every reader makes all its tokens here."""
        word = checked_word(source, line, word)
        if not tag or tag == UNTAGGED:
            if not self.allow_untagged:
                raise source.error(
                    line, f"the word {word!r} has no tag{f' in column {self.column}' if self.column else ''}."
                )
            return word, UNTAGGED
        if len(tag) > LONGEST_WORD:
            raise source.error(line, f"the tag is longer than {LONGEST_WORD:,} characters.")
        return word, tag


def checked_word(source: Source, line: int, word: str | None) -> str:
    if not word:
        raise source.error(line, "the word is empty.")
    if len(word) > LONGEST_WORD:
        raise source.error(line, f"the word is longer than {LONGEST_WORD:,} characters.")
    return word
