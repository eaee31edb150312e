"""Tokens as one cell of a table of decisions: `dott.|Rossi | della = di + la`.

A bar parts tokens, with spaces around it where the text has a space. A multiword token is followed by `=` and its
words, parted by `+`. A backslash makes any of these signs a plain character. The review page has the same notation
in templates/review/tokens.js.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.corpus.block import Block


class Token(NamedTuple):
    """A token as the text spells it, the words that it stands for, and whether a space follows it."""

    form: str
    words: tuple[str, ...]
    spaced: bool = True


def tokens_in(block: Block, start: int, end: int) -> list[Token]:
    """The tokens that hold the block's words from `start` up to `end`."""
    surface = block.surface
    first = int(np.searchsorted(surface.offsets, start, side="right")) - 1
    tokens = []
    for token in range(first, int(np.searchsorted(surface.offsets, end))):
        words = block.text.words.ids[surface.offsets[token] : surface.offsets[token + 1]].tolist()
        spaced = surface.space_after is None or bool(surface.space_after[token])
        form = surface.forms.names[surface.forms.ids[token]]
        tokens.append(Token(form, tuple(block.text.words.names[word] for word in words), spaced))
    return tokens


def words_of(tokens: Sequence[Token]) -> list[str]:
    """The words of these tokens, in order."""
    return [word for token in tokens for word in token.words]


def text_of(tokens: Sequence[Token]) -> str:
    """The running text of these tokens."""
    return "".join(token.form + " " * token.spaced for token in tokens[:-1]) + tokens[-1].form


def notation_of(tokens: Sequence[Token]) -> str:
    """These tokens as one cell."""
    pieces = []
    for token in tokens:
        words = f" = {' + '.join(map(_escaped, token.words))}" if len(token.words) > 1 else ""
        pieces += [_escaped(token.form) + words, " | " if token.spaced else "|"]
    return "".join(pieces[:-1])


def parse_tokens(notation: str) -> list[Token]:
    """The tokens in a cell. The form of a multiword token is empty where only its words are given."""
    tokens = []
    for piece in _split(notation, "|"):
        *form, listed = _split(piece, "=")
        words = tuple(map(_unescaped, _split(listed, "+")))
        spelt = _unescaped("=".join(form)) if len(words) > 1 else words[0]
        tokens.append(Token(spelt, words, piece.endswith(" ")))
    return tokens


def _split(text: str, sign: str) -> list[str]:
    pieces = [""]
    for character in re.findall(r"\\.|.", text, re.DOTALL):
        if character == sign:
            pieces.append("")
        else:
            pieces[-1] += character
    return pieces


def _escaped(text: str) -> str:
    return re.sub(r"[\\|+=]", r"\\\g<0>", text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip(" "))
