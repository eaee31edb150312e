"""Training that does not rely on a lexicon listing the corpus's words.

A lexicon may have been drawn from the corpus, and then fits it better than it will fit new text. Nothing in the
lexicon tells that for sure. So training takes two views of each word: without the lexicon's lines for the corpus's
words, and with them. Perceptrons learn from both, the other taggers from one by chance for each token, and
cross-validation scores both.
"""

from collections import defaultdict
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
_SEPARATOR = "\t"  # Between the layers of a joint tag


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


def beyond_the_corpus(lexicon: Lexicon, corpus: Corpus, lemmas: Labels | None = None) -> Lexicon:
    """The lexicon without the words to which it gives no tag, and no lemma, that they lack in the corpus.

    Such lines may be drawn from the corpus, and then are no evidence that the word has no other analysis.
    Tags of another tagset are news if the word has more of them than it has tags in the corpus.
    """
    words = corpus.text.words.mapped(str.lower)
    headwords = lexicon.words.mapped(str.lower)
    headwords = headwords.where(headwords.ids_in(words.names) != NO_ANSWER)
    gold_tags = _values_by_word(words, corpus.gold)
    known_values = set(_SEPARATOR.join(corpus.gold.names).split(_SEPARATOR))
    repeated = set(gold_tags)
    for word, listed in _values_by_word(headwords, lexicon.tags).items():
        attested = _SEPARATOR.join(gold_tags[word]).split(_SEPARATOR)
        if len(listed - known_values) > len(gold_tags[word]) or (listed & known_values).difference(attested):
            repeated.discard(word)
    if lemmas is not None:
        gold_lemmas = _values_by_word(words, lemmas)
        repeated -= {
            word for word, own in _values_by_word(headwords, lexicon.lemmas).items() if own - gold_lemmas[word]
        }
    return lexicon.without(repeated)


def _values_by_word(words: Labels, values: Labels) -> defaultdict[str, set[str]]:
    pairs = np.column_stack([words.ids, values.ids])[words.present() & values.present()]
    found = defaultdict(set)
    for word, value in pairs[distinct_rows(pairs)[0]].tolist():
        found[words.names[word]].add(values.names[value])
    return found


def _external(text: Text) -> ExternalFeatures:
    external = external_features_of(text)
    assert external
    return external
