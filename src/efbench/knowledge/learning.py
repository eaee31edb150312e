"""From a gold corpus and further sources to a model's knowledge."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.lexicon import tag_counts
from efbench.knowledge.contexts import count_usage
from efbench.knowledge.guesser import GoldWords
from efbench.knowledge.joint import with_joint_members
from efbench.knowledge.knowledge import LEXICON, RAW, RELATED, Knowledge, Source
from efbench.knowledge.leaks import NOTHING_NEW, Copies, as_for_new_text
from efbench.knowledge.related import Guide, same_tagset
from efbench.knowledge.word_list import WordList
from efbench.knowledge.word_vectors import WordVectors
from efbench.lexicon.lexicon import Lexicon
from efbench.predictions.blanks import learnable
from efbench.taggers.contract import Tagger

log = logging.getLogger(__name__)

Teacher = Callable[[Text], Labels]


@dataclass(frozen=True, eq=False)
class Sources:
    """What there is to learn from besides the gold. `raw` goes through the raw text each time that it is called.

    A `teacher` tags that text for a distilled model. The sentences of `tests` are left out of all sources.
    """

    lexicon: Lexicon | None = None
    raw: Callable[[], Iterable[Text]] | None = None
    also: Corpus | None = None
    teacher: Teacher | None = None
    tests: Sequence[Text] = ()

    def __bool__(self) -> bool:
        """A lexicon of lemmas alone says nothing about tags."""
        return bool(self.raw or self.also or (self.lexicon and self.lexicon.tags.names))


class Learned(NamedTuple):
    """`corpus` is the gold with its external features, and `related` is the related corpus if its tags are alike.

    `lexicon` is the one behind those external features. `record` says how much of each source there was.
    """

    knowledge: Knowledge
    corpus: Corpus
    related: Corpus | None
    lexicon: Lexicon | None
    record: dict[str, Any]

    def members(self, taggers: Mapping[str, Tagger], combined: bool) -> Mapping[str, Tagger]:
        """The taggers to train in place of these."""
        return with_joint_members(taggers, self.related, combined) if self.related else taggers


def require_readers(taggers: Mapping[str, Tagger]) -> None:
    require(
        any(tagger.reads_external_features for tagger in taggers.values()),
        f"None of the taggers ({', '.join(taggers)}) can learn from more than the gold corpus. "
        "Use the preset best or fast; in an experiment, taggers=best.",
    )


def learn_knowledge(corpus: Corpus, given: Sources, folds: Ints, seed: int) -> Learned:
    """`folds` has each token's fold. The gold's sentences are left out of the other texts."""
    copies = Copies([corpus.text, *given.tests])
    sources: dict[str, Source] = {}
    record = {}

    lexicon = given.lexicon and as_for_new_text(given.lexicon, corpus, folds, seed)
    if lexicon and lexicon.tags.names:
        sources[LEXICON] = WordList.of(LEXICON, lexicon)
    if given.lexicon:
        record["lexicon_words"] = len(given.lexicon.vocabulary)

    if given.raw:
        log.info("Counting neighbours in the raw text")
        usage = count_usage(text.select(copies.others(text)) for text in map(Text.normalised, given.raw()))
        require(usage.words, f"The raw text {NOTHING_NEW}")
        sources[RAW] = WordVectors.of(usage, seed)
        record["raw_tokens"] = int(usage.occurrences.sum())

    guide = None
    alike = None
    if given.also:
        related = _related(given.also, copies)
        log.info("Learning from the related corpus")
        sources[RELATED] = WordList.of(RELATED, lexicon_of(related))
        guide = Guide.learn(related, seed)
        alike = related if same_tagset(corpus.gold, related.gold) else None
        record["related_tokens"] = related.text.n_tokens

    gold = GoldWords(corpus.text.words, corpus.gold.names, tag_counts(corpus))
    knowledge = Knowledge()
    if sources:
        log.info("Learning to guess the tags of new words")
        knowledge = Knowledge.learn(gold, sources, guide, seed)
    with_features = replace(corpus, text=knowledge.add_features(corpus.text))
    if given.lexicon and given.lexicon is not lexicon and given.lexicon.tags.names:
        knowledge = knowledge.with_whole_lexicon(given.lexicon, gold)
    return Learned(knowledge, with_features, alike, lexicon, record)


def lexicon_of(corpus: Corpus) -> Lexicon:
    return Lexicon.of(corpus.text.words, corpus.gold, Labels.missing(corpus.text.n_tokens))


def _related(also: Corpus, copies: Copies) -> Corpus:
    also = cut_long_sentences(also.normalised())
    related = also.select(copies.others(also.text))
    require(related.gold.names, f"The related corpus {NOTHING_NEW}")
    if n_copies := also.text.n_sentences - related.text.n_sentences:
        log.info("Leaving out %d sentences of the related corpus that the gold has too", n_copies)
    return learnable(related, with_blanks=True)
