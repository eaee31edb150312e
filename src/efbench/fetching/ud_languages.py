"""The languages and treebanks of Universal Dependencies, by name."""

import csv
import difflib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from efbench.errors import InputError

PREFIX = "ud:"


class Language(NamedTuple):
    """A language with its ISO codes and its treebanks, of which the `trainable` are known to have a training part.

    The `default` is the treebank that the language's name stands for. Without one, users have to choose.
    """

    name: str
    codes: tuple[str, ...]
    default: str | None
    trainable: tuple[str, ...]
    others: tuple[str, ...]

    @property
    def treebanks(self) -> tuple[str, ...]:
        return self.trainable + self.others


@cache
def languages() -> tuple[Language, ...]:
    """All languages of the release of Universal Dependencies that efbench fetches, in alphabetical order."""
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    return tuple(map(_language, csv.DictReader(lines, delimiter="\t")))


def _language(row: dict[str, str]) -> Language:
    def treebanks(column: str) -> tuple[str, ...]:
        return tuple(f"{row['language'].replace(' ', '_')}-{name}" for name in row[column].split())

    default = next(iter(treebanks("default")), None)
    return Language(row["language"], tuple(row["codes"].split()), default, treebanks("trainable"), treebanks("others"))


def name_after_prefix(value: object) -> str | None:
    """`Italian` for `ud:Italian`, and None for whatever does not start with the prefix."""
    text = str(value) if isinstance(value, str | Path) else ""
    return text[len(PREFIX) :] if text.lower().startswith(PREFIX) else None


def language_named(name: str) -> Language | None:
    """The language with this name, code or treebank."""
    return _languages_by_key().get(_key(name))


def treebank_named(name: str) -> str | None:
    """The treebank's own name, for its name in any spelling, or for its language's name or code."""
    language = language_named(name)
    if not language:
        return None
    treebank = next((own for own in language.treebanks if _key(own) == _key(name)), language.default)
    if not treebank:
        raise InputError(f"{language.name} has only small treebanks. Choose one: {listed(language.treebanks)}.")
    return treebank


def suggestion_for(name: str) -> str:
    """A sentence that helps to mend a name which stands for nothing."""
    if language := language_named(name.partition("-")[0]):
        return f"{language.name} has {listed(language.treebanks)}."
    names = [own for language in languages() for own in (language.name.replace(" ", "_"), *language.treebanks)]
    by_key = {_key(own): own for own in names}
    close = difflib.get_close_matches(_key(name), by_key, 1, cutoff=0.75)
    question = f"Did you mean {PREFIX}{by_key[close[0]]}? " if close else ""
    return f"{question}`efbench list languages` shows all names."


def listed(treebanks: tuple[str, ...]) -> str:
    """These treebanks as users would type them."""
    return ", ".join(PREFIX + treebank for treebank in treebanks)


@cache
def _languages_by_key() -> dict[str, Language]:
    return {
        _key(name): language
        for language in languages()
        for name in (language.name, *language.codes, *language.treebanks)
    }


def _key(name: str) -> str:
    """Letter case does not matter, nor whether a space, a hyphen or an underscore parts the words."""
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip().removeprefix("ud ")
