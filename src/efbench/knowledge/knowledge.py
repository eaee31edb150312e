"""All that a model knows from outside its gold corpus, and how that becomes hints for its members."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hints import Evidence, HintedText, Hints
from efbench.knowledge.codes import describe_prediction
from efbench.knowledge.face_value import FaceValue
from efbench.knowledge.guesser import GoldWords, Guesser
from efbench.knowledge.related import Guide
from efbench.knowledge.word_list import WordList
from efbench.knowledge.word_vectors import WordVectors
from efbench.lemmas.lexicon import Lexicon

LEXICON, RAW, RELATED = "lexicon", "raw", "related"
Source = WordList | WordVectors


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The guesser reads all `sources`. The members also read those that they `learned` with, and the guide."""

    sources: dict[str, Source]
    learned: tuple[str, ...]
    guide: Guide | None
    guesser: Guesser
    face_value: FaceValue | None

    @classmethod
    def learn(cls, gold: GoldWords, sources: dict[str, Source], guide: Guide | None, seed: int) -> Knowledge:
        evidence = _together(_describe(sources, gold.words), gold.words)
        listed = sources.get(LEXICON)
        face_value = FaceValue.of(listed, gold) if isinstance(listed, WordList) else None
        return cls(sources, tuple(sources), guide, Guesser.learn(gold, evidence, seed), face_value)

    @classmethod
    def of_lexicon(cls, lexicon: Lexicon, gold: GoldWords) -> Knowledge:
        """For members that have learned without any."""
        return replace(cls.learn(gold, {LEXICON: WordList.of(LEXICON, lexicon)}, None, seed=0), learned=())

    def with_whole_lexicon(self, lexicon: Lexicon, gold: GoldWords) -> Knowledge:
        """In place of the part that it has learned with."""
        listed = WordList.of(LEXICON, lexicon)
        return replace(self, sources=self.sources | {LEXICON: listed}, face_value=FaceValue.of(listed, gold))

    def with_lexicon(self, lexicon: Lexicon, gold: GoldWords) -> Knowledge:
        """It adds to any lexicon that is there. The guesser learns anew, and the members need not."""
        if isinstance(own := self.sources.get(LEXICON), WordList):
            lexicon = own.lexicon.joined(lexicon)
        sources = self.sources | {LEXICON: WordList.of(LEXICON, lexicon)}
        return replace(self.learn(gold, sources, self.guide, seed=0), learned=self.learned)

    def hinted(self, text: Text) -> HintedText:
        described = _describe(self.sources, text.words)
        guesses = self.guesser.guess(text.words, _together(described, text.words))
        if self.face_value and isinstance(listed := self.sources[LEXICON], WordList):
            guesses = self.face_value.mix(guesses, listed, text.words)
        learned = _together({name: described[name] for name in self.learned}, text.words)
        of_words = describe_prediction(guesses, "guess") | learned
        of_tokens = self.guide.describe(text) if self.guide else Evidence.none(text.n_tokens)
        return HintedText.with_hints(text, Hints(text.words.ids, guesses, of_words, of_tokens))


def _describe(sources: dict[str, Source], words: Labels) -> dict[str, Evidence]:
    return {name: source.describe(words) for name, source in sources.items()}


def _together(described: dict[str, Evidence], words: Labels) -> Evidence:
    return reduce(or_, described.values(), Evidence.none(len(words.names)))
