"""All that a model knows from outside its gold corpus, and how that becomes external features for its members."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_

from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.external import Evidence, ExternalFeatures, TextWithFeatures
from efbench.knowledge.added import AddedLexicon
from efbench.knowledge.codes import describe_prediction
from efbench.knowledge.face_value import FaceValue
from efbench.knowledge.related import Guide
from efbench.knowledge.unknown_words import GoldWords, UnknownWordNetwork
from efbench.knowledge.word_list import WordList
from efbench.knowledge.word_vectors import WordVectors
from efbench.lexicon.lexicon import Lexicon

LEXICON, RAW, RELATED = "lexicon", "raw", "related"
Source = WordList | WordVectors


@dataclass(frozen=True, eq=False)
class Knowledge:
    """All that a model knows from outside its gold corpus.

    The unknown-word `network` reads the `sources`. The members read them too, and its guesses, and the `guide`.
    """

    sources: dict[str, Source] = field(default_factory=dict)
    guide: Guide | None = None
    network: UnknownWordNetwork | None = None
    face_value: FaceValue | None = None
    added: AddedLexicon | None = None

    @classmethod
    def learn(
        cls, gold: GoldWords, views: Sequence[dict[str, Source]], guide: Guide | None, seed: int
    ) -> list[Knowledge]:
        """The knowledge in each view of the sources, of which the last is whole. `coverage` says why there are two."""
        listed = views[-1].get(LEXICON)
        face_value = FaceValue.of(listed, gold) if isinstance(listed, WordList) else None
        networks = UnknownWordNetwork.learn(gold, [_describe(sources, gold.words) for sources in views], seed)
        return [cls(sources, guide, network, face_value) for sources, network in zip(views, networks, strict=True)]

    def with_lexicon(self, lexicon: Lexicon, gold: GoldWords) -> Knowledge:
        """The same knowledge with a further lexicon. The members need not learn anew."""
        if self.added:
            lexicon = self.added.word_list.lexicon.joined(lexicon)
        return replace(self, added=AddedLexicon.learn(lexicon, gold))

    def add_features(self, text: Text) -> Text:
        """The text with its words' external features."""
        described = _describe(self.sources, text.words)
        guesses = self.network.guess(text.words, described) if self.network else None
        if guesses and self.face_value and isinstance(listed := self.sources[LEXICON], WordList):
            guesses = self.face_value.mix(guesses, listed, text.words)
        if self.added:
            guesses = self.added.amend(guesses, text.words)
        if not guesses:
            return text
        of_words = describe_prediction(guesses, "guess") | described
        of_tokens = self.guide.describe(text) if self.guide else Evidence.none(text.n_tokens)
        return TextWithFeatures.with_external_features(
            text, ExternalFeatures(text.words.ids, guesses, of_words, of_tokens)
        )


def _describe(sources: dict[str, Source], words: Labels) -> Evidence:
    return reduce(or_, (source.describe(words) for source in sources.values()), Evidence.none(len(words.names)))
