"""Raw text into sentences and words: NLTK's Punkt and Treebank tokenisers, guided by a model's vocabulary."""

import re
from collections.abc import Container, Iterable, Iterator

from nltk.tokenize import NLTKWordTokenizer
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

LONGEST_PARAGRAPH = 100_000  # Characters.
_ELISION = re.compile(r"(\w+['’])(\w.*)")
_PIECES = re.compile(r"\S+")
_QUOTES = ("``", "''", '"')


class _Abbreviations:
    """For Punkt: a word is an abbreviation if the training data has it with its full stop."""

    def __init__(self, vocabulary: Container[str]) -> None:
        self._vocabulary = vocabulary

    def __contains__(self, word: str) -> bool:
        return any(f"{form}." in self._vocabulary for form in (word, word.capitalize(), word.upper()))


def tokenise(lines: Iterable[str], vocabulary: Container[str]) -> Iterator[list[str]]:
    """A blank line ends a paragraph. The words are the text's own characters, quotation marks included."""
    parameters = PunktParameters()
    parameters.abbrev_types = _Abbreviations(vocabulary)
    splitter, words = PunktSentenceTokenizer(parameters), NLTKWordTokenizer()
    for paragraph in _paragraphs(lines):
        for sentence in splitter.tokenize(paragraph):
            yield list(_adapted(sentence, words.tokenize(sentence), vocabulary))


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for line in lines:
        held.append(line)
        size += len(line)
        if not line.strip() or size > LONGEST_PARAGRAPH:
            yield " ".join(held)
            held, size = [], 0
    yield " ".join(held)


def _adapted(sentence: str, pieces: list[str], vocabulary: Container[str]) -> Iterator[str]:
    """Corpora differ on `didn't` and `l'uomo`, so follow the one that the model was trained on."""
    words: list[str] = []
    end = 0
    for piece in pieces:
        found = _PIECES.search(sentence, end)
        start = found.start() if found else end
        if piece in _QUOTES:  # NLTK rewrites quotation marks.
            piece = next((quote for quote in _QUOTES if sentence.startswith(quote, start)), piece)
        joined = words[-1] + piece if words and start == end else ""
        unsplit = piece not in vocabulary and any(map(str.isalpha, piece))
        if joined and joined in vocabulary and (unsplit or piece in "’'" or words[-1][-1:] == "’"):
            words[-1] = joined
        else:
            words.append(piece)
        end = start + len(piece)
    for word in words:
        elided = word not in vocabulary and _ELISION.fullmatch(word)
        yield from elided.groups() if elided and elided[1].lower() in vocabulary else [word]
