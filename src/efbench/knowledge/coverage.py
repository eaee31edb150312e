"""Training that does not rely on a lexicon listing the corpus's words.

A lexicon may have been drawn from the corpus, and then fits it better than it will fit new text. Nothing in the
lexicon tells that for sure. So training takes two views of each word: without the lexicon's lines for the corpus's
words, and with them. Perceptrons learn from both, the other taggers from one by chance for each token, and
cross-validation scores both.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Ints, distinct_rows
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.features.external import Evidence, ExternalFeatures, TextWithFeatures, external_features_of
from efbench.knowledge.joint import Joint
from efbench.lexicon.lexicon import Lexicon
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.linear.perceptron import RichPerceptron

LISTED_SHARE = 0.5


def mixed(unlisted: Text, listed: Text, seed: int) -> Text:
    """The text with both views of its words, the unlisted one first, and for each token one of the two."""
    first, second = _external(unlisted), _external(listed)
    guesses = Prediction.join([first.guesses, second.guesses])
    features = {name: np.append(own, second.of_words.features[name]) for name, own in first.of_words.features.items()}
    of_words = Evidence(features, np.vstack([first.of_words.vectors, second.of_words.vectors]))
    is_listed = np.random.default_rng(seed).random(listed.n_tokens) < LISTED_SHARE
    rows = first.rows + is_listed * len(first.guesses.tags)
    return TextWithFeatures.with_external_features(listed, ExternalFeatures(rows, guesses, of_words, first.of_tokens))


def in_both_views(corpus: Corpus) -> Corpus:
    """A corpus with a `mixed` text twice over: first with every word unlisted, and then as the lexicon lists it."""
    twice = corpus.select(np.tile(np.arange(corpus.text.n_sentences), 2))
    external = _external(twice.text)
    n_words = len(external.guesses.tags) // 2
    rows: Ints = external.rows % n_words + np.repeat([0, n_words], corpus.text.n_tokens)
    return replace(twice, text=TextWithFeatures.with_external_features(twice.text, replace(external, rows=rows)))


@dataclass(frozen=True)
class InBothViews(Tagger):
    """A tagger that learns each sentence of a `mixed` text twice, once in each view."""

    tagger: Tagger
    handles_blanks = True

    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel:
        return self.tagger.fit(in_both_views(corpus), seed)


def for_two_views(tagger: Tagger) -> Tagger:
    """The tagger to train on a `mixed` text in place of this one.

    With only half of the examples, a perceptron would tag unlisted words worse than it does without any lexicon.
    """
    method = tagger.method if isinstance(tagger, Joint) else tagger
    return InBothViews(tagger) if isinstance(method, RichPerceptron) else tagger


def beyond_the_corpus(lexicon: Lexicon, words: Labels, layers: Iterable[Labels]) -> Lexicon:
    """The lexicon without the words whose lines only repeat the values that they have in the corpus's layers.

    Such lines may be drawn from the corpus, and then are no evidence that the word has no other analysis.
    """
    words = words.mapped(str.lower)
    attested = set()
    for layer in layers:
        examples, _ = distinct_rows(np.column_stack([words.ids, layer.ids]))
        attested.update(zip(words.take(examples).strings(), layer.take(examples).strings(), strict=True))
    headwords = lexicon.words.mapped(str.lower)
    lines = np.flatnonzero(headwords.ids_in(words.names) != NO_ANSWER)
    with_news = {
        word
        for values in (lexicon.tags, lexicon.lemmas)
        for word, value in zip(headwords.take(lines).strings(), values.take(lines).strings(), strict=True)
        if value is not None and (word, value) not in attested
    }
    return lexicon.without(set(words.names) - with_news)


def _external(text: Text) -> ExternalFeatures:
    external = external_features_of(text)
    assert external
    return external
