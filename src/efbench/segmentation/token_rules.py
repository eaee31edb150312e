"""Where tokens end, by rules for any script and a corpus's vocabulary. Each array tells of the gap after a piece."""

import re
from collections.abc import Iterator

import numpy as np
import regex

from efbench.arrays import Bools, spans
from efbench.segmentation.characters import (
    APOSTROPHE,
    DIGIT,
    FULL_STOP,
    HYPHEN,
    LOWER,
    UNSPACED,
    UPPER,
    is_letter,
    is_punctuation,
)
from efbench.segmentation.conventions import Conventions
from efbench.segmentation.known_words import Matches, longest_first
from efbench.segmentation.units import BREAK, NO_GAP, Units, following, preceding

LONGEST_ABBREVIATION = 3
_WITHIN_NUMBERS = regex.compile(r"[.,:/\u066b\u066c]")
_WITHIN_WORDS = regex.compile(r"[_\u00b7\u05f4\u2027]")
_REPEATS = regex.compile(r"[-.!?*=_~#+`'…—]")

ADDRESS_SIGNS = ("://", "www.", "WWW.", "@")

# What an address is made of. It ends at a script without spaces, and never with the punctuation of its sentence.
_WORD = r"[\w--[\p{Line_Break=SA}\p{Han}\p{scx=Hiragana}\p{scx=Katakana}]]"
_LAST = rf"[{_WORD}/#=&%~+@$-]"
_PART = rf"(?:{_LAST}|(?<=[/=_%])\w++|[.,;:!?'*|]|\([\w.,%+-]{{0,99}}\))"
_URL = rf"(?:[a-z]{{2,10}}://|(?<!{_WORD})www\.){_PART}{{1,2000}}(?<=[\w/#=&%~+)-])"
_MAIL = rf"(?:mailto:)?{_WORD}(?:[{_WORD}.+%-]|(?<=\w)'){{0,63}}@[{_WORD}-]{{1,63}}(?:\.[{_WORD}-]{{1,63}}){{1,8}}"
ADDRESS = regex.compile(f"{_URL}|{_MAIL}", regex.V1 | regex.IGNORECASE)
_BEFORE_PATH = re.compile(r"\.[a-z]{2,6}/")
_BARE_URL = regex.compile(
    rf"(?<![\w.@/-])(?:[a-z\d-]{{1,63}}\.){{1,8}}[a-z]{{2,6}}/{_PART}{{0,2000}}(?<={_LAST}|\))", regex.V1
)


def cut_tokens(pieces: Units, known: Matches, conventions: Conventions) -> Bools:
    """Patterns make the smallest tokens, known words join them, and what is left follows the conventions."""
    joins = _patterns(pieces, conventions)
    words = _known_words(pieces, known, ~joins)
    joins[spans(words.firsts, words.lasts - words.firsts)] = True
    unknown = np.ones(len(pieces), bool)
    unknown[spans(words.firsts, words.lasts - words.firsts + 1)] = False

    apostrophes = unknown & _between(pieces, pieces.first == APOSTROPHE, is_letter(pieces.first))
    if not conventions.cuts_before_apostrophe:
        joins |= following(apostrophes)
    if not conventions.cuts_after_apostrophe:
        joins |= apostrophes
    if conventions.keeps_abbreviations:
        joins |= _new_abbreviations(pieces, unknown, conventions)
    unspaced = unknown & (pieces.first == UNSPACED)
    return ~(joins | (unspaced & following(unspaced) & pieces.attached))


def _between(pieces: Units, middle: Bools, sides: Bools) -> Bools:
    """The pieces of the middle kind that touch one of the other kind on both sides."""
    return middle & preceding(sides & pieces.attached) & pieces.attached & following(sides)


def _patterns(pieces: Units, conventions: Conventions) -> Bools:
    symbols = pieces.first
    letters = is_letter(symbols)
    digits = symbols == DIGIT
    wordlike = letters | digits

    joins = wordlike & following(wordlike)
    if conventions.cuts_negation:  # Nothing else cuts a run of letters into pieces.
        joins &= ~(letters & following(letters) & (following(symbols, 2) == APOSTROPHE))
    joins |= pieces.punctuation(_REPEATS) & (symbols == following(symbols))

    links = _between(pieces, pieces.punctuation(_WITHIN_NUMBERS), digits)
    links |= _between(pieces, pieces.punctuation(_WITHIN_WORDS), wordlike)
    links |= _between(pieces, symbols == FULL_STOP, letters) & following((symbols == LOWER) & _is_ascii(pieces))
    if conventions.keeps_hyphens:
        links |= _between(pieces, symbols == HYPHEN, wordlike)
    joins |= links | following(links)

    if conventions.keeps_last_hyphen:
        joins |= letters & following((symbols == HYPHEN) & ~pieces.attached)
    return (joins | _abbreviations(pieces, conventions)) & pieces.attached


def _is_ascii(pieces: Units) -> Bools:
    """`LOWER` also stands for letters without case, with which any sentence may begin."""
    return pieces.codes[pieces.starts] < 128


def _new_abbreviations(pieces: Units, unknown: Bools, conventions: Conventions) -> Bools:
    """A short unknown word keeps its stop if the sentence goes on, or if there are no capitals to tell."""
    symbols = pieces.first
    if conventions.has_capitals:
        goes_on = (symbols == DIGIT) | (symbols == ord(",")) | ((symbols == LOWER) & _is_ascii(pieces))
    else:
        goes_on = ~is_punctuation(symbols)
    inner_stop = (symbols == FULL_STOP) & (pieces.gaps != BREAK) & following(goes_on)
    is_short = is_letter(symbols) & (pieces.feature("length") <= LONGEST_ABBREVIATION)
    return unknown & is_short & pieces.attached & following(inner_stop)


def _abbreviations(pieces: Units, conventions: Conventions) -> Bools:
    """The joins in `U.S.`, `J.` and `3.`."""
    symbols = pieces.first
    lengths = pieces.feature("length")
    is_stop = (symbols == FULL_STOP) & (following(symbols) != FULL_STOP)
    starts_word = ~preceding(pieces.attached & ((symbols <= UNSPACED) | (symbols == APOSTROPHE)))
    dotted = starts_word & pieces.attached & following(is_stop)
    initials = dotted & is_letter(symbols) & (lengths == 1)
    chained = initials & following(pieces.attached) & following(initials, 2)
    joins = chained | preceding(chained) | preceding(chained, 2)

    within_paragraph = following(pieces.gaps) != BREAK
    if conventions.keeps_initials:
        is_pronoun = pieces.codes[pieces.starts] == ord("I")
        joins |= initials & (symbols == UPPER) & ~is_pronoun & within_paragraph
    if conventions.keeps_ordinals:
        joins |= dotted & (symbols == DIGIT) & (lengths <= 2) & within_paragraph
    return joins


def _known_words(pieces: Units, known: Matches, cuts: Bools) -> Matches:
    """The longest known words that fit between the cuts. Single punctuation is none, so an apostrophe stays free."""
    is_word = np.zeros(len(pieces), bool)
    is_word[known.firsts[known.firsts == known.lasts]] = True
    fits = cuts[known.firsts - 1] & cuts[known.lasts]
    known = known.select(fits & ((known.lasts > known.firsts) | ~is_punctuation(pieces.first[known.firsts])))

    # A vocabulary may have both `no.` and `no`. Then the stop is the sentence's, if it can be. Titles are capitalised.
    could_end = (pieces.gaps == BREAK) | (following(pieces.first) == UPPER)
    is_title = (pieces.first == UPPER) & (following(pieces.gaps) != BREAK)
    ends_sentence = (pieces.first == FULL_STOP) & could_end & preceding(is_word & ~is_title)
    known = known.select(~(ends_sentence[known.lasts] & (known.lasts == known.firsts + 1)))
    return known.select(longest_first(known))


def keep_addresses(pieces: Units, cuts: Bools) -> None:
    """URLs and e-mail addresses stay whole, whatever a corpus does with them, and have a cut at each end."""
    keep_whole(pieces, cuts, list(_addresses(pieces)))


def keep_whole(pieces: Units, cuts: Bools, stretches: list[tuple[int, int]]) -> None:
    """Make a token of each of these stretches of characters."""
    if not stretches:
        return
    bounds = np.array(stretches, np.int64)
    firsts = np.searchsorted(pieces.ends, bounds[:, 0], side="right")
    lasts = np.searchsorted(pieces.ends, bounds[:, 1])
    cuts[spans(firsts, lasts - firsts)] = False
    cuts[firsts - 1] = True
    cuts[lasts] = True


def _addresses(pieces: Units) -> Iterator[tuple[int, int]]:
    """Only the stretches between spaces that hold a sign are searched, which is many times faster."""
    signs = [match.start() for sign in ADDRESS_SIGNS for match in re.finditer(re.escape(sign), pieces.text)]
    if not signs:
        return
    stretches = pieces.joined(pieces.gaps != NO_GAP)
    for stretch in np.unique(np.searchsorted(stretches.ends, signs, side="right")):
        for match in ADDRESS.finditer(pieces.text, stretches.starts[stretch], stretches.ends[stretch]):
            yield match.span()


def bare_urls(text: str) -> list[tuple[int, int]]:
    """Where URLs without a scheme stand, such as `example.org/maps`."""
    return [url.span() for url in _BARE_URL.finditer(text)] if _BEFORE_PATH.search(text) else []
