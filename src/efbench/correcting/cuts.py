"""New cuts between tokens and between sentences: what a reviewer asked for, and the tokens that a file then has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from efbench.auditing.annotation_features import HEAD
from efbench.auditing.review import sentence_around
from efbench.corpus.block import Block
from efbench.correcting.cells import composed
from efbench.correcting.decisions import SENTENCE_START, Decision
from efbench.correcting.misfits import MisfitError
from efbench.correcting.tokens import Token, notation_of, parse_tokens, text_of, tokens_in, words_of

FORMATS_TO_RECUT = ("conllu", "tsv", "csv", "vertical")
YES = "yes"
NO = "no"


@dataclass(frozen=True, eq=False)
class Cut:
    """The words from `start` up to `end` become other tokens.

    The first `n_added` characters of those are new to the sentence. `values` has what was decided for the new words,
    by their number from 1 and their layer.
    """

    start: int
    end: int
    old: list[Token]
    new: list[Token]
    n_added: int = 0
    values: dict[tuple[int, str], str] = field(default_factory=dict)


class NewWord(NamedTuple):
    """A word after the cuts. It starts within the old word `source`, which it may be the same as."""

    form: str
    source: int
    is_same: bool
    values: Mapping[str, str]


class NewToken(NamedTuple):
    """A token after the cuts. It replaces the old words in `covers`, of which others may replace a part too."""

    token: Token
    words: list[NewWord]
    covers: range
    starts_sentence: bool

    @property
    def is_same(self) -> bool:
        """Whether it is an old token, with all of its words."""
        return all(word.is_same for word in self.words)


def obstacle_to_cuts(block: Block, file: str, format: str | None) -> str | None:
    """Why the tokens and sentences of one of the block's files cannot be cut anew, if they cannot."""
    in_file = np.repeat(block.files.satisfy(file.__eq__), block.text.lengths)
    if (block.layer(HEAD).present() & in_file).any():
        return f"{file} has a dependency tree, which splitting or joining would break"
    if format and format not in FORMATS_TO_RECUT:
        return f"{file} must first be converted to CoNLL-U: only files with a word per line can be split and joined"
    return None


def cut_for(block: Block, word: int, decision: Decision) -> Cut:
    """What a row asks for whose `gold` has the present tokens from this word on, and whose decision has the new."""
    asked = words_of(parse_tokens(decision.suspect.gold))
    old = tokens_in(block, word, min(word + len(asked), block.text.n_tokens))
    end = word + len(words_of(old))
    if word not in block.surface.offsets:
        raise MisfitError(f"it lies within the token {old[0].form!r}; decide on that token's first word")
    if decision.suspect.gold and list(map(composed, asked)) != list(map(composed, words_of(old))):
        raise MisfitError(f"{block.place(word)} has the tokens {notation_of(old)!r}, and not {decision.suspect.gold!r}")
    new = parse_tokens(decision.value)
    if len(new) == len(old) == 1 and not new[0].form:
        new = [new[0]._replace(form=old[0].form)]
    if not all(token.form and all(token.words) for token in new):
        raise MisfitError(f"{decision.value!r} has an empty token or word")

    old_letters, new_letters = _letters(old), _letters(new)
    if new_letters == old_letters:
        return Cut(word, end, old, _spaced_as(old, new))
    # A sentence that was cut short can be made whole: the new tokens then go on past its start or its end.
    may_precede = sentence_around(block.text, word)[0] == word
    may_follow = sentence_around(block.text, end - 1)[1] == end
    n_added = new_letters.rfind(old_letters) if may_precede and not may_follow else new_letters.find(old_letters)
    n_following = len(new_letters) - len(old_letters) - n_added
    if n_added < 0 or (n_added and not may_precede) or (n_following and not may_follow):
        raise MisfitError(f"{decision.value!r} does not have the letters of {text_of(old)!r}")
    last = new[-1]._replace(spaced=bool(n_following) or old[-1].spaced)
    return Cut(word, end, old, [*new[:-1], last], n_added)


def _letters(tokens: Sequence[Token]) -> str:
    return "".join(token.form for token in tokens).replace(" ", "")


def _spaced_as(old: list[Token], new: list[Token]) -> list[Token]:
    """The new tokens, with a space after those that have one in the text."""
    pieces = (text_of(old) + " " * old[-1].spaced).split(" ")
    spaces = set(np.cumsum([len(piece) for piece in pieces[:-1]]).tolist())
    spaced = []
    place = 0
    for token in new:
        ends = (place + np.cumsum([len(piece) for piece in token.form.split(" ")])).tolist()
        if not spaces.issuperset(ends[:-1]):
            raise MisfitError(f"the text has no space within {token.form!r}; put | between tokens")
        place = ends[-1]
        spaced.append(token._replace(spaced=place in spaces))
    return spaced


def recut(block: Block, cuts: Sequence[Cut], starts: Mapping[int, bool]) -> list[NewToken]:
    """The tokens that a file's words become. `starts` says anew which words start a sentence."""
    by_start = {cut.start: cut for cut in cuts}
    old_starts = set(block.text.offsets.tolist())
    tokens: list[NewToken] = []
    word = covered = 0
    for token in tokens_in(block, 0, block.text.n_tokens):
        if word >= covered:
            cut = by_start.get(word) or Cut(word, word + len(token.words), [token], [token])
            first, *others = _new_tokens(cut)
            tokens += [first._replace(starts_sentence=starts.get(word, word in old_starts)), *others]
            covered = cut.end
        word += len(token.words)
    return tokens


def _new_tokens(cut: Cut) -> list[NewToken]:
    old_ends = np.cumsum([len(_letters([token])) for token in cut.old]) + cut.n_added
    first_words = (cut.start + np.cumsum([0, *(len(token.words) for token in cut.old)])).tolist()
    tokens = []
    place = part = 0
    for token in cut.new:
        end = place + len(_letters([token]))
        first, last = np.searchsorted(old_ends, [place, end - 1], side="right").clip(max=len(cut.old) - 1).tolist()
        is_same = end == old_ends[first] and token[:2] == cut.old[first][:2]
        starts_sentence = cut.values.get((part + 1, SENTENCE_START)) == YES
        words = []
        for number, form in enumerate(token.words):
            part += 1
            values = {layer: value for (own, layer), value in cut.values.items() if own == part}
            values.pop(SENTENCE_START, None)
            words.append(NewWord(form, first_words[first] + number * is_same, is_same, values))
        tokens.append(NewToken(token, words, range(first_words[first], first_words[last + 1]), starts_sentence))
        place = end
    return tokens


def sentences_of(tokens: Sequence[NewToken]) -> list[list[NewToken]]:
    """The tokens, by sentence."""
    sentences: list[list[NewToken]] = []
    for token in tokens:
        if token.starts_sentence or not sentences:
            sentences.append([])
        sentences[-1].append(token)
    return sentences


def unused_id(name: str, taken: set[str]) -> str:
    """An id for a sentence that was split off the one of this name. It is added to those that are taken."""
    new = next(new for number in range(2, len(taken) + 3) if (new := f"{name}_{number}") not in taken)
    taken.add(new)
    return new
