"""Training and running Brill's tagger."""

from dataclasses import dataclass

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.taggers.brill.learning import learn_rules
from efbench.taggers.brill.rules import TAG, Tape, apply_rules, describe, lay_out
from efbench.taggers.brill.unknown_words import GuessingUnigram
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.unigram import Unigram


def _tape(text: Text, initial: TaggerModel, vocabulary: dict[str, int], tagset: tuple[str, ...]) -> tuple[Tape, Ints]:
    words = look_up(text.words.names, vocabulary)[text.words.ids]
    return lay_out(text, words, len(vocabulary), initial.predict(text).tags.ids_in(tagset))


@dataclass(frozen=True, eq=False)
class BrillModel(TaggerModel):
    """A trained `Brill`."""

    initial: TaggerModel
    vocabulary: dict[str, int]
    tagset: tuple[str, ...]
    rule_table: Ints

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        tape, places = _tape(text, self.initial, self.vocabulary, self.tagset)
        apply_rules(tape, self.rule_table)
        return Prediction(Labels(tape.layers[TAG, places], self.tagset))

    def rules(self) -> list[str]:
        """The rules in the order in which they apply."""
        words = list(self.vocabulary)
        return [describe(rule, words, self.tagset) for rule in self.rule_table]


@dataclass(frozen=True)
class Brill(Tagger):
    """Brill 1995 on top of the unigram tagger, with NLTK's `brill24` templates (Steding 2017, 5.2.2).

    A rule must remove `min_score` errors net, and `min_accuracy` of its fixes and breaks must be fixes.
    Ties go as in NLTK's deterministic trainer: by template, then by the `repr` of tags and words.
    Unknown words get no answer, unless `guess_unknown`: then they start with a tag guessed from their ending,
    and so do the words seen once in training, from which the rules learn to mend such guesses.
    """

    max_rules: int = 2000
    min_score: int = 2
    min_accuracy: float = 0.99
    guess_unknown: bool = False

    def __post_init__(self) -> None:
        require(self.max_rules >= 0, "max_rules cannot be negative.")
        require(self.min_score > 0, "min_score must be at least 1.")
        require(0 <= self.min_accuracy <= 1, "min_accuracy is a share between 0 and 1.")

    def _fit(self, corpus: Corpus, seed: int) -> BrillModel:
        initial = GuessingUnigram.learn(corpus) if self.guess_unknown else Unigram().fit(corpus)
        vocabulary = index_of(sorted(corpus.text.words.names, key=repr))
        tagset = tuple(sorted(corpus.gold.names, key=repr))
        first_pass = initial.without_singletons(corpus) if isinstance(initial, GuessingUnigram) else initial
        tape, places = _tape(corpus.text, first_pass, vocabulary, tagset)
        gold = corpus.gold.ids_in(tagset)
        rules = learn_rules(tape, places, gold, self.max_rules, self.min_score, float(self.min_accuracy))
        return BrillModel(initial, vocabulary, tagset, rules)
