"""Where sentences end, by punctuation in any script. Each array tells of the gap after a token."""

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.segmentation.characters import FULL_STOP, LOWER, UNSPACED, UPPER, is_punctuation
from efbench.segmentation.conventions import Conventions
from efbench.segmentation.units import BREAK, Units, following, preceding

STOP = regex.compile(r"[\p{Sentence_Terminal}\u0f0d\u0f0e…]+")
_ELLIPSIS = regex.compile(r"\.\.+|…+")
_QUESTION = regex.compile(r"[?!\u061f]+")
_SEMICOLON = regex.compile(";")
_GOES_ON = regex.compile(r"[\p{Terminal_Punctuation}…]+")
_BRACKET = regex.compile(r"[\p{Pe}]+")
_QUOTE = regex.compile(r"[\p{Quotation_Mark}--\p{Ps}]+", regex.V1)
_LAST_QUOTE = regex.compile(r"[\p{Pf}]+|''")
_GREEK = regex.compile(r"\p{Greek}")
_CASED = regex.compile(r"[\p{Ll}--\p{Georgian}\p{Coptic}]", regex.V1)


def end_sentences(tokens: Units, conventions: Conventions) -> Bools:
    """After a stop and the quotes and brackets that it closes, unless punctuation or a small letter follows."""
    stops = tokens.punctuation(STOP) | _greek_questions(tokens)
    stops &= ~((tokens.first == FULL_STOP) & preceding(_initials(tokens)) & (following(tokens.first) == UPPER))
    closers = _closers(tokens)
    last_other = np.maximum.accumulate(np.where(closers & preceding(tokens.gaps != BREAK), 0, np.arange(len(tokens))))
    ends = stops[last_other] & ~following(closers | tokens.punctuation(_GOES_ON))
    ends &= ~tokens.punctuation(_ELLIPSIS)[last_other] | (following(tokens.first) == UPPER)
    # In a script without case too, a quoted question is mostly followed by who asked it.
    ends &= ~(closers & tokens.punctuation(_QUESTION)[last_other] & (following(tokens.first) == LOWER))
    if conventions.has_capitals:
        doubtful = np.flatnonzero(ends & (following(tokens.first) == LOWER))
        ends[doubtful] = ~_begin_with(tokens, doubtful + 1, _CASED)
    return ends | (tokens.gaps == BREAK)


def _initials(tokens: Units) -> Bools:
    """Single capitals after a capitalised word or another initial, where the corpus cuts off their stop."""
    capitals = tokens.first == UPPER
    after_name = preceding(capitals) | (preceding(capitals, 2) & preceding(tokens.first == FULL_STOP))
    return capitals & (tokens.feature("length") == 1) & after_name


def _closers(tokens: Units) -> Bools:
    """Languages disagree on which way a quotation mark faces, so its spacing decides."""
    at_end = ~tokens.attached | following(is_punctuation(tokens.first))
    faces_back = tokens.punctuation(_LAST_QUOTE)
    closing_quotes = tokens.punctuation(_QUOTE) & at_end & (preceding(tokens.attached) | faces_back)
    return tokens.punctuation(_BRACKET) | closing_quotes | (faces_back & (following(tokens.first) == UNSPACED))


def _greek_questions(tokens: Units) -> Bools:
    """Greek writes its question mark as a semicolon."""
    questions = tokens.punctuation(_SEMICOLON)
    places = np.flatnonzero(questions)
    questions[places] = _begin_with(tokens, places - 1, _GREEK)
    return questions


def _begin_with(tokens: Units, places: Ints, pattern: regex.Pattern[str]) -> Bools:
    if not len(places):
        return np.zeros(0, bool)
    types, inverse = np.unique(tokens.forms.ids[places], return_inverse=True)
    folded = tokens.types.folded
    matches = [bool(pattern.match(folded.lines, start)) for start in folded.starts[types].tolist()]
    return np.array(matches, bool)[inverse]
