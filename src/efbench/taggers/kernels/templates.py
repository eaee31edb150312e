"""Feature templates such as `tag-1 lower`: up to three features of tokens near the current one.

`tag` is the tag already given to an earlier token. Past the sentence, every feature is its distance from it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.text import Text
from efbench.features.hashing import mix
from efbench.runtime.compiled import inner_kernel

MOST_PARTS = 3
_TAG, _KIND, _FEATURES = range(3)  # The columns of a tape.
_PART = re.compile(r"(\w+?)([+-]\d)?")


class Tape(NamedTuple):
    """One sentence's features, `width` cells a token, between margins that spare all checks for its ends.

    Part p of template t lies `parts[t, p]` cells after the token's first, and the template has `sizes[t]` parts.
    The first `n_own` templates read nothing but features of the token's own word, and the first `n_static` read no tag.
    """

    cells: Ints
    width: int
    margin: int
    parts: Ints
    sizes: Ints
    n_own: int
    n_static: int


class Tokens(NamedTuple):
    """A text as the kernels read it. Token i has the features `word_features[words[i]]` and `token_features[i]`.

    Tokens whose `kinds` differ share no features, and so in effect have models of their own.
    """

    offsets: Ints
    words: Ints
    word_features: Ints
    token_features: Ints
    kinds: Bools
    tape: Tape


class _Plan(NamedTuple):
    word_features: list[str]
    token_features: list[str]
    tape: Tape


def tokens_of(
    text: Text,
    templates: Sequence[str],
    token_feature: Callable[[str], Ints],
    kinds: Bools | None = None,
    by_word: Mapping[str, Ints] | None = None,
) -> Tokens:
    """`token_feature` gives a value per token. Those in `by_word` have one per distinct word, which is quicker."""
    by_word = by_word or {}
    plan = _plan(tuple(templates), frozenset(by_word))
    word_features = _side_by_side([by_word[name] for name in plan.word_features], len(text.words.names))
    token_features = _side_by_side([token_feature(name) for name in plan.token_features], text.n_tokens)
    return _tokens(plan.tape, text.offsets, text.words.ids, word_features, token_features, kinds)


def token_feature_names(templates: tuple[str, ...]) -> list[str]:
    """The columns that `tokens_from` expects."""
    return _plan(templates, frozenset()).token_features


def tokens_from(templates: tuple[str, ...], offsets: Ints, zeros: Ints, features: Ints) -> Tokens:
    """Tokens whose features are at hand as a row each. `zeros` has a value per token, since they have no words."""
    return _tokens(_plan(templates, frozenset()).tape, offsets, zeros, _side_by_side([], 1), features, None)


def _tokens(
    tape: Tape, offsets: Ints, words: Ints, word_features: Ints, token_features: Ints, kinds: Bools | None
) -> Tokens:
    longest = int((offsets[1:] - offsets[:-1]).max(initial=0))
    cells = np.empty((longest + 2 * tape.margin) * tape.width, np.int64)
    tape = tape._replace(cells=cells, n_own=tape.n_own if kinds is None else 0)
    kinds = np.zeros(len(words), bool) if kinds is None else kinds
    return Tokens(offsets, words, word_features, token_features, kinds, tape)


def from_right_to_left(tokens: Tokens) -> Tokens:
    """The whole text backwards."""
    return tokens._replace(
        offsets=len(tokens.words) - tokens.offsets[::-1],
        words=tokens.words[::-1].copy(),
        token_features=tokens.token_features[::-1].copy(),
        kinds=tokens.kinds[::-1].copy(),
    )


def words_alone(tokens: Tokens, words: Ints) -> Tokens:
    """Each of these distinct words as a sentence, under only the templates that read nothing but the word."""
    n_own = tokens.tape.n_own
    tape = tokens.tape._replace(parts=tokens.tape.parts[:n_own], sizes=tokens.tape.sizes[:n_own], n_static=n_own)
    numbers = np.arange(len(words), dtype=np.int32)
    no_features = _side_by_side([], len(words))
    return _tokens(tape, np.arange(len(words) + 1), numbers, tokens.word_features[words], no_features, None)


def _side_by_side(columns: list[Ints], n_rows: int) -> Ints:
    if not columns:
        return np.empty((n_rows, 0), np.int64)
    return np.array(columns).T.astype(np.int64, order="C")


def _parse(template: str) -> list[tuple[str, int]]:
    """The name and the offset of each part."""
    parts = [_PART.fullmatch(part).groups("0") for part in template.split()]  # type: ignore[union-attr]
    return [(name, int(offset)) for name, offset in parts]


@lru_cache(64)
def _plan(templates: tuple[str, ...], by_word: frozenset[str]) -> _Plan:
    parsed = [_parse(template) for template in templates]
    all_parts = set().union(*parsed)
    names = {name for name, _ in all_parts} - {"tag"}
    word_features = sorted(names & by_word)
    token_features = sorted(names - by_word)
    columns = {name: column for column, name in enumerate(word_features + token_features, _FEATURES)}
    columns["tag"] = _TAG
    width = _FEATURES + len(names)
    margin = max((abs(offset) for _, offset in all_parts), default=0)

    parts = np.zeros((len(parsed), MOST_PARTS), np.uint32)
    for number, template in enumerate(parsed):
        parts[number, : len(template)] = [(margin + offset) * width + columns[name] for name, offset in template]
    sizes = np.array([len(template) for template in parsed], np.uint8)
    own_parts = {(name, 0) for name in word_features}
    n_own = [*map(own_parts.issuperset, parsed), False].index(False)
    n_static = [*("tag" in dict(template) for template in parsed), True].index(True)
    tape = Tape(np.zeros(0, np.int64), width, margin, parts, sizes, n_own, n_static)
    return _Plan(word_features, token_features, tape)


@inner_kernel
def lay_out(tokens: Tokens, start: int, end: int) -> None:
    """Put the sentence from token `start` to `end` on the tape."""
    tape = tokens.tape
    for distance in range(1, tape.margin + 1):
        before = _first_cell(tape, -distance)
        after = _first_cell(tape, end - start - 1 + distance)
        for column in range(tape.width):
            tape.cells[before + column] = tape.cells[after + column] = -distance
    n_word_features = tokens.word_features.shape[1]
    for token in range(start, end):
        cells = tape.cells[_first_cell(tape, token - start) :]
        cells[_KIND] = tokens.kinds[token]
        word = tokens.words[token]
        for column in range(n_word_features):
            cells[_FEATURES + column] = tokens.word_features[word, column]
        for column in range(tokens.token_features.shape[1]):
            cells[_FEATURES + n_word_features + column] = tokens.token_features[token, column]


@inner_kernel
def _first_cell(tape: Tape, place: int) -> int:
    return (tape.margin + place) * tape.width


@inner_kernel
def write_tag(tape: Tape, place: int, tag: int) -> None:
    """Give a tag to the token at this place in the sentence, for later tokens to see."""
    tape.cells[_first_cell(tape, place) + _TAG] = tag


@inner_kernel
def extract(tape: Tape, place: int, first_template: int, features: Ints) -> None:
    """Fill `features` with those of the token at this place in the sentence, one per template from the given one on."""
    base = np.uint64(place * tape.width)  # Unsigned indices need no check for sign.
    kind = tape.cells[_first_cell(tape, place) + _KIND]
    for number in range(len(features)):
        template = first_template + number
        key = 2 * template + kind + 1
        for part in range(MOST_PARTS):
            if part < tape.sizes[np.uint64(template)]:
                key = mix(key, tape.cells[base + tape.parts[np.uint64(template), part]])
        features[number] = key
