"""A fast tagger that learns from the gold and from raw text that a slow one has tagged (Liang et al. 2008)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import InitVar, dataclass

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.copies import Copies
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.sentence_ends import cut_long_text
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.hashing import hash_rows, hash_strings
from efbench.knowledge.codes import tag_hashes
from efbench.knowledge.contexts import stretches
from efbench.knowledge.learning import NOTHING_NEW, Teacher
from efbench.knowledge.related import interleaved
from efbench.runtime.progress import stage
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.linear.perceptron import RichPerceptron, RichPerceptronModel

MOST_TOKENS = 4_000_000
TOKENS_IN_A_RUN = 8_000
TOKENS_AT_ONCE = 100_000
FEWEST_REPEATS = 2
MOST_REPEATS = 6
SETTLED = (60, 0.995)  # So much text settles as many words with these limits as the gold does with those of `fast`.


def text_to_teach(raw: Iterable[Text], own_texts: Iterable[Text]) -> Text:
    """Runs of sentences from all over the raw text, in bounded memory. Repeats and the gold's sentences go."""
    runs: list[Text] = []
    stride = 1
    for number, run in enumerate(stretches(map(cut_long_text, raw), TOKENS_IN_A_RUN)):
        if number % stride == 0:
            runs.append(run)
        if len(runs) * TOKENS_IN_A_RUN > MOST_TOKENS:
            runs = runs[::2]
            stride *= 2
    require(runs, f"The raw text {NOTHING_NEW}")
    text = Text.join(runs).normalised()
    kept = np.intersect1d(text.first_equal(), Copies(own_texts).others(text))
    require(len(kept), f"The raw text {NOTHING_NEW}")
    return text.select(kept)


def taught_by(teacher: Teacher, raw: Text) -> Corpus:
    """The raw text with the teacher's tags."""
    pieces = []
    with stage("The teacher tags the raw text", raw.n_tokens) as advance:
        for text in stretches([raw], TOKENS_AT_ONCE):
            pieces.append(teacher(text))
            advance(text.n_tokens)
    return Corpus(raw, Labels.join(pieces))


@dataclass(frozen=True, kw_only=True)
class Student(RichPerceptron):
    """A perceptron that also learns from text that a teacher has tagged.

    It has the features of `fast`, and repeats the gold until that is half as long as the `taught` text.

    The teacher may know all of the `gold`. So a student of a part of it, as in cross-validation, is not taught what
    only the rest attests: that would show the teacher's memory as the student's accuracy.
    """

    taught: InitVar[Corpus]
    gold: InitVar[Corpus]
    lean: bool = True
    epochs: int = 3
    margin: float = 30.0
    shortlist: int = 16

    def __post_init__(self, taught: Corpus, gold: Corpus) -> None:
        object.__setattr__(self, "_corpora", (taught, gold))

    def outside_state(self) -> str:
        """The checksums of the taught text and the gold."""
        return " ".join(corpus.checksum for corpus in vars(self)["_corpora"])

    def _fit(self, corpus: Corpus, seed: int) -> RichPerceptronModel:
        taught, gold = vars(self)["_corpora"]
        tags = Labels(taught.gold.ids_in(corpus.gold.names), corpus.gold.names)
        fair = Corpus(taught.text, tags.where(~_known_from_the_rest(taught, gold, corpus)))
        repeats = np.clip(taught.text.n_tokens // (2 * corpus.text.n_tokens), FEWEST_REPEATS, MOST_REPEATS)
        both, _ = interleaved(corpus, int(repeats), fair)
        return super()._fit(both, seed)

    def _dictionary(self, corpus: Corpus) -> TagDictionary:
        return TagDictionary.frequent(corpus, *SETTLED)


def _known_from_the_rest(taught: Corpus, gold: Corpus, part: Corpus) -> Bools:
    """For each taught token, whether the gold has its word, or its word with its tag, but this part does not."""
    found = np.zeros(taught.text.n_tokens, bool)
    for own, of_gold, of_part in zip(*map(_words_and_pairs, (taught, gold, part)), strict=True):
        found |= np.isin(own, np.setdiff1d(of_gold, of_part))
    return found


def _words_and_pairs(corpus: Corpus) -> tuple[Ints, Ints]:
    """Hashes for each token: of its word, and of its word with its tag. Both are 0 where it has no tag."""
    words = hash_strings(corpus.text.words.names)[corpus.text.words.ids]
    pairs = hash_rows(words, tag_hashes(corpus.gold.names)[corpus.gold.ids])
    annotated = corpus.gold.present()
    return words * annotated, pairs * annotated
