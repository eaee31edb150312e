"""From a gold corpus and further sources to a model's knowledge."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.copies import Copies
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.layer_names import TAG
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.knowledge.contexts import Usage, count_usage
from efbench.knowledge.coverage import beyond_the_corpus, for_two_views, mixed
from efbench.knowledge.joint import with_joint_members
from efbench.knowledge.knowledge import LEXICON, RAW, RELATED, Knowledge, Source
from efbench.knowledge.related import Guide
from efbench.knowledge.translating import Tagged, translated
from efbench.knowledge.unknown_words import GoldWords
from efbench.knowledge.word_list import WordList
from efbench.knowledge.word_vectors import WordVectors
from efbench.lexicon.lexicon import Lexicon
from efbench.predictions.blanks import learnable
from efbench.runtime.progress import stage
from efbench.taggers.contract import Tagger
from efbench.taggers.linear.perceptron import RichPerceptron

log = logging.getLogger(__name__)

# A lexicon with fewer of the gold's words shows the taggers too little, and does better if it is added after training.
LEAST_LISTED_SHARE = 1 / 3
AS_IN_GOLD = "as in the gold"
NOTHING_NEW = "is empty, or has no sentence that the gold corpus lacks. There is nothing to learn from it."
_FEWEST_LETTERS_OF_A_COPY = 15  # In a shorter sentence, the one word that differs may be all that it teaches.
_ONLY_COPIES = "has only near copies of the gold's sentences. Leaving it out, since it would flatter the accuracy"

Teacher = Callable[[Text], Labels]


@dataclass(frozen=True, eq=False)
class Sources:
    """What there is to learn from besides the gold. `raw` goes through the raw text each time that it is called.

    A `teacher` tags that text for a distilled model. The sentences of `tests` are left out of all sources.
    If the related corpus (`also`) has the layer `AS_IN_GOLD`, its copies are gone and its tags translated already.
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
    """What has been learned from the sources, and how to train with it.

    `corpus` is the gold with its external features, and `taggers` are those to train on it, which may give
    any tag of the `tagset`. `has_two_views` tells whether a lexicon speaks for only some of its tokens.
    `record` says how much of each source there was.
    """

    knowledge: Knowledge
    corpus: Corpus
    taggers: Mapping[str, Tagger]
    tagset: tuple[str, ...]
    has_two_views: bool
    record: dict[str, Any]


def learn_sources(corpus: Corpus, given: Sources, taggers: Mapping[str, Tagger], combined: bool, seed: int) -> Learned:
    """Learn from the sources, less their copies of the gold's sentences, for taggers that may be `combined`."""
    require(
        any(tagger.reads_external_features for tagger in taggers.values()),
        f"None of the taggers ({', '.join(taggers)}) can learn from more than the gold corpus. "
        "Use the preset best or fast; in an experiment, taggers=best.",
    )
    sources: dict[str, Source] = {}
    record = {}

    unlisted = _without_gold_words(given.lexicon, corpus) if given.lexicon else None
    if given.lexicon:
        record["lexicon_words"] = len(given.lexicon.vocabulary)
    if given.lexicon and unlisted:
        if not (given.raw or given.also) and _listed_share(given.lexicon, corpus) < LEAST_LISTED_SHARE:
            added = Knowledge().with_lexicon(given.lexicon, GoldWords.of(corpus))
            return Learned(added, corpus, taggers, corpus.gold.names, False, record)
        sources[LEXICON] = replace(unlisted, lexicon=given.lexicon)

    if given.raw and (usage := _usage(given.raw(), corpus.text, given.tests)):
        sources[RAW] = WordVectors.of(usage, seed)
        record["raw_tokens"] = int(usage.occurrences.sum())

    guide = None
    related = given.also
    if related and AS_IN_GOLD not in related.layers:
        related = _usable(related, corpus, given.tests)
    if related:
        related = learnable(cut_long_sentences(related), with_blanks=True)
        with stage("Related corpus"):
            sources[RELATED] = WordList.of(RELATED, lexicon_of(related))
            guide = Guide.learn(related, seed)
        record["related_tokens"] = related.text.n_tokens

    if not sources:
        return Learned(Knowledge(), corpus, taggers, corpus.gold.names, False, record)
    with stage("Unknown words"):
        knowledge, text = _learn_features(corpus, sources, unlisted, guide, seed)

    tagset = corpus.gold.names
    taggers = {name: _beside_sources(tagger.for_parts_of(corpus), corpus) for name, tagger in taggers.items()}
    if related and (their_tags := related.layers[AS_IN_GOLD]).present().any():
        taggers = with_joint_members(taggers, Corpus(related.text, their_tags), combined)
        tagset = merge_names(tagset, their_tags.take(np.arange(len(their_tags))).names)
    if unlisted:
        taggers = {name: for_two_views(own) for name, own in taggers.items()}
    return Learned(knowledge, replace(corpus, text=text), taggers, tagset, bool(unlisted), record)


def _learn_features(
    corpus: Corpus, sources: dict[str, Source], unlisted: WordList | None, guide: Guide | None, seed: int
) -> tuple[Knowledge, Text]:
    """The knowledge for new text, and the gold's text with its external features. `coverage` explains the views."""
    gold = GoldWords.of(corpus)
    listed = sources.get(LEXICON)
    if not (unlisted and isinstance(listed, WordList)):
        (knowledge,) = Knowledge.learn(gold, [sources], guide, seed)
        return knowledge, knowledge.add_features(corpus.text)
    without, knowledge = Knowledge.learn(gold, [sources | {LEXICON: unlisted}, sources], guide, seed)
    text = mixed(without.add_features(corpus.text), knowledge.add_features(corpus.text), seed)
    kept = replace(listed, lexicon=beyond_the_corpus(listed.lexicon, corpus))
    return replace(knowledge, sources=sources | {LEXICON: kept}), text


def _beside_sources(tagger: Tagger, corpus: Corpus) -> Tagger:
    """The features of the sources would outnumber those of a lean perceptron."""
    if isinstance(tagger, RichPerceptron) and tagger.lean and not tagger.stays_lean(corpus):
        return replace(tagger, lean=False, guessing=True)
    return tagger


def lexicon_of(corpus: Corpus) -> Lexicon:
    """The corpus's words with their tags."""
    return Lexicon.of(corpus.text.words, corpus.gold, Labels.missing(corpus.text.n_tokens))


def _without_gold_words(lexicon: Lexicon, corpus: Corpus) -> WordList | None:
    """The word list of the lexicon's other words, if it has any with a tag."""
    others = lexicon.without(corpus.tagged_words())
    if others.tags.present().any():
        return WordList.of(LEXICON, others)
    if lexicon.tags.names:
        log.warning("The lexicon has tags only for words of the corpus, so the taggers learn nothing from it")
    return None


def _listed_share(lexicon: Lexicon, corpus: Corpus) -> float:
    words = corpus.tagged_words()
    return len(np.unique(lexicon.find(words).words)) / len(words)


def _usage(raw: Iterable[Text], gold: Text, tests: Sequence[Text]) -> Usage | None:
    copies = Copies([gold, *tests])
    n_new = 0

    def without_copies() -> Iterator[Text]:
        nonlocal n_new
        for text in map(Text.normalised, raw):
            n_new = n_new or text.n_sentences - text.count_shared(gold)
            yield text.select(copies.others(text))

    with stage("Raw text"):
        usage = count_usage(without_copies())
    require(n_new, f"The raw text {NOTHING_NEW}")
    if not usage.words:
        log.warning("The raw text %s", _ONLY_COPIES)
    return usage if usage.words else None


def new_sentences(related: Text, gold: Text, tests: Sequence[Text] = ()) -> Ints:
    """The sentences of a related corpus that are no near copies of those of the gold or the tests."""
    require(related.count_shared(gold) < related.n_sentences, f"The related corpus {NOTHING_NEW}")
    sentences = Copies([gold, *tests]).others(related, _FEWEST_LETTERS_OF_A_COPY)
    if not len(sentences):
        log.warning("The related corpus %s", _ONLY_COPIES)
    elif n_copies := related.n_sentences - len(sentences):
        log.info("Leaving out %d sentences of the related corpus that are near copies of the gold's", n_copies)
    return sentences


def _usable(also: Corpus, gold: Corpus, tests: Sequence[Text] = ()) -> Corpus | None:
    """The related corpus without copies, and with its tags as in the gold."""
    also = also.normalised()
    related = also.select(new_sentences(also.text, gold.text, tests))
    if not related.gold.names:
        return None
    tags = translated(Tagged(related.text.words, {TAG: related.gold}), Tagged(gold.text.words, {TAG: gold.gold}))
    return Corpus(related.text, related.gold, {AS_IN_GOLD: tags[TAG] if tags else Labels.missing(len(related.gold))})
