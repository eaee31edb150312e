"""What the user can tell a reader."""

from dataclasses import dataclass

from efbench.corpus.sources import Source

UNTAGGED = "_"


@dataclass(frozen=True)
class ReadOptions:
    """With `allow_untagged`, a word that has no tag gets `_` instead of stopping the reader."""

    column: str | None = None
    encoding: str = "utf-8"
    allow_untagged: bool = False

    def token(self, source: Source, line: int, word: str | None, tag: str | None) -> tuple[str, str]:
        """A checked (word, tag) pair."""
        if not word:
            raise source.error(line, "the word is empty.")
        if (not tag or tag == UNTAGGED) and not self.allow_untagged:
            raise source.error(line, f"the word {word!r} has no {f'{self.column} ' if self.column else ''}tag.")
        return word, tag or UNTAGGED
