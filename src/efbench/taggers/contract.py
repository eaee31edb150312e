"""What every tagger offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from efbench.corpus.corpus import Corpus
from efbench.corpus.limits import MOST_TAGS
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.allowed import RUNNERS_UP, Allowed
from efbench.predictions.blanks import learnable
from efbench.predictions.prediction import Prediction

TAGGER_N_BEST = 3  # How many scored tags each tagger hands on to the combiners.


class TaggerModel(ABC):
    """A trained tagger. Its tags for a sentence depend on that sentence alone."""

    # Whether it keeps all cores busy by itself, so that more processes would only multiply its memory.
    uses_all_cores: ClassVar[bool] = False
    # Whether several threads can use it at once, and hardly wait for each other.
    suits_threads: ClassVar[bool] = False

    @abstractmethod
    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        """Tag a text and, if the method has scores, give those of each token's `n_best` best tags."""

    def predict_within(self, text: Text, allowed: Allowed, n_best: int = 0) -> Prediction:
        """As `predict`, but with allowed tags only. Where it has none of them to offer, it gives no answer."""
        return allowed.enforce(self.predict(text, n_best + RUNNERS_UP), n_best)

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str | None]]:
        """Tag lists of words. None stands for no answer."""
        sentences = list(sentences)
        text = Text.of(sentences)
        tagged = iter(text.by_sentence(self.predict(text).tags.strings()))
        return [next(tagged) if len(sentence) else [] for sentence in sentences]


class GuidedModel(TaggerModel):
    """A model that can keep its search to the allowed tags, so that they are context for their neighbours."""

    @abstractmethod
    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        """A token that is allowed no tag of the model's own counts as free."""

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        return self.decode(text, None, n_best)

    def predict_within(self, text: Text, allowed: Allowed, n_best: int = 0) -> Prediction:
        return allowed.enforce(self.decode(text, allowed, n_best), n_best)


class Tagger(ABC):
    """A tagging method. Subclasses are frozen dataclasses whose fields are their settings."""

    # Whether its tags come from another tagset than the corpus's: such a column is only a feature.
    foreign: ClassVar[bool] = False
    # Whether its models consist of plain data only, and so can go in a model file.
    savable: ClassVar[bool] = True
    # Whether `_fit` takes words whose gold is `NO_ANSWER`. If not, it gets each run of annotated words as a sentence.
    handles_blanks: ClassVar[bool] = False
    # Whether it gains from a `TextWithFeatures`, and so from a lexicon, raw text or a related corpus.
    reads_external_features: ClassVar[bool] = False

    def fit(self, corpus: Corpus, seed: int = 0) -> TaggerModel:
        """Train a model. The same corpus and seed give the same model."""
        require(corpus.text.n_tokens, "A tagger cannot learn from an empty corpus.")
        require(len(corpus.gold.names) <= MOST_TAGS, f"The corpus has more than {MOST_TAGS:,} tags.")
        return self._fit(learnable(corpus, self.handles_blanks), seed)

    @abstractmethod
    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel: ...

    def for_parts_of(self, corpus: Corpus) -> "Tagger":
        """The same tagger, with whatever it chooses by a corpus's size settled by this one, so that folds agree."""
        return self

    def own_share(self) -> float:
        """The share of the training sentences that a foreign tagger needs for itself alone."""
        return 0.0

    def prepare(self, texts: Sequence[Text]) -> None:  # noqa: B027
        """Do once, ahead of all folds, any costly work on words alone that can be kept on disk."""

    def outside_state(self) -> str:
        """What results depend on besides settings, data and Python code, such as a program's checksum.

        Called before any training starts, so it is also the place to say that such a thing is missing.
        """
        return ""
