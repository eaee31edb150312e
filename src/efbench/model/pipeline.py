"""A segmenter, an ensemble and a reranker, as one model: from running text to all layers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmented, Segmenter
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.model import storage
from efbench.model.ensemble import EXPLAINED_TAGS, Ensemble
from efbench.model.explanation import Explanation
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import TaggerModel

# The reranker and the rules are imported where they are needed, so that a model without them starts quickly.
if TYPE_CHECKING:
    from efbench.model.reranker.analyses import Analyses
    from efbench.model.reranker.reranker import Reranker

UNNAMED_LAYER = "tag"
RERANKED_TAGS = 6


class Word(NamedTuple):
    """`raw[start:end]` is the word's token, which the words of a multiword token share."""

    form: str
    start: int
    end: int
    values: dict[str, str | None]
    trust: dict[str, float]


@dataclass(frozen=True, eq=False)
class Pipeline(TaggerModel):
    """As a tagger, it gives its first layer. `record["layers"]` has each layer's cross-validated accuracy.

    A single layer of tags needs no reranker. Without a segmenter, rules cut running text.
    """

    layers: tuple[str, ...]
    segmenter: Segmenter | None
    ensemble: Ensemble
    reranker: Reranker | None
    record: dict[str, Any]

    @classmethod
    def of(cls, ensemble: Ensemble, segmenter: Segmenter | None = None) -> Pipeline:
        """Its one layer is named after the ensemble's column."""
        record = ensemble.record
        layer = record["column"] or UNNAMED_LAYER
        record = {**record, "layers": {layer: record["accuracy"][record["system"]]}}
        return cls((layer,), segmenter, ensemble, None, record)

    @classmethod
    def load(cls, path: str | Path, segmenter_later: bool = False) -> Pipeline:
        """Also from the file of an ensemble. With `segmenter_later` it starts sooner, but cannot be saved again."""
        model = storage.load_but(path, ["learned_segmenter"] if segmenter_later else [])
        if isinstance(model, Ensemble):
            return cls.of(model)
        require(isinstance(model, cls), f"{path} combines other taggers' files: use it with `efbench combine --model`.")
        return model

    def save(self, path: str | Path) -> None:
        storage.save(self, path)

    @property
    def vocabulary(self) -> dict[str, int]:
        return self.ensemble.vocabulary

    @property
    def tagsets(self) -> dict[str, tuple[str, ...]]:
        """Each layer's values in training. New words also get new lemmas."""
        if not self.reranker:
            return {self.layers[0]: tuple(self.record["tags"])}
        return {layer: self.reranker.memory.values(layer) for layer in self.layers}

    @cached_property
    def _segmenter(self) -> Segmenter:
        from efbench.segmentation.untrained import UntrainedSegmenter

        return self.segmenter or UntrainedSegmenter(self.vocabulary)

    @cached_property
    def _reranker(self) -> Reranker:
        from efbench.model.reranker.reranker import Reranker

        return self.reranker or Reranker.untrained(self.layers[0], self.record["tags"], self.vocabulary)

    def with_lexicon(self, path: str | Path) -> Pipeline:
        """The same model, which also consults these lines of word TAB tag, perhaps with TAB lemma."""
        from efbench.lexicon.lexicon import Lexicon

        lexicon = Lexicon.read(path)
        reranker = replace(self._reranker, lexicon=self._reranker.lexicon.joined(lexicon))
        return replace(self, ensemble=self.ensemble.with_lexicon(lexicon), reranker=reranker)

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        """Cut running text into sentences, tokens and words. With `by_line`, each line is one sentence."""
        return self._segmenter.segment(raw, by_line)

    def analyse(self, raw: str, by_line: bool = False) -> list[list[Word]]:
        """Cut running text into sentences of words, and annotate them. With `by_line`, each line is one sentence."""
        require(isinstance(raw, str), "analyse takes a string. For lists of words, use tag or annotate.")
        text, surface, starts, ends, seen = self.segment(raw, by_line)
        predictions = self.annotate(text if seen is None else Text(seen, text.offsets), RERANKED_TAGS)
        values = {layer: prediction.tags.strings() for layer, prediction in predictions.items()}
        trust = {layer: prediction.confidence().tolist() for layer, prediction in predictions.items()}
        words = map(
            Word,
            [text.words.names[word] for word in text.words.ids.tolist()],
            np.repeat(starts, surface.lengths).tolist(),
            np.repeat(ends, surface.lengths).tolist(),
            _by_word(values),
            _by_word(trust),
        )
        return text.by_sentence(list(words))

    def annotate(
        self,
        text: Text,
        n_best: int = 0,
        given: Mapping[str, Labels] | None = None,
        layers: Sequence[str] | None = None,
    ) -> dict[str, Prediction]:
        """The values of all layers, or of these, with the trust in each word's `n_best` best.

        `given` values come back as they are, with trust 1. The other layers and the neighbours adapt to them.
        """
        layers = self._checked(layers)
        given = self._given(text, given)
        if not self.reranker:
            return {layer: self.ensemble.predict(text, n_best, given.get(layer)) for layer in layers}
        return self._choose(self._analyses(text, given)[0], given, layers, n_best)

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        return self.annotate(text, n_best)[self.layers[0]]

    def explain(self, sentences: Iterable[Sequence[str]], layer: str | None = None) -> list[Explanation]:
        """One explanation per word, of this layer or the first."""
        layer = layer or self.layers[0]
        return self.explain_layers(Text.of(sentences), layers=[layer])[layer]

    def explain_layers(
        self, text: Text, given: Mapping[str, Labels] | None = None, layers: Sequence[str] | None = None
    ) -> dict[str, list[Explanation]]:
        """Why `annotate` gives what it gives."""
        from efbench.model.reranker.explaining import explain_layers

        layers = self._checked(layers)
        given = self._given(text, given)
        if not self.reranker and not given:
            return {layer: self.ensemble.explain(text.sentences()) for layer in layers}
        analyses, allowed = self._analyses(text, given)
        members = self.ensemble.table(text, allowed)
        results = self._choose(analyses, given, layers, EXPLAINED_TAGS)
        return explain_layers(self._reranker, analyses, members, results, text)

    def _checked(self, layers: Sequence[str] | None) -> Sequence[str]:
        for layer in layers or ():
            require(layer in self.layers, f"The model has no layer {layer!r}. It has: {', '.join(self.layers)}.")
        return self.layers if layers is None else layers

    def _given(self, text: Text, given: Mapping[str, Labels] | None) -> dict[str, Labels]:
        given = given or {}
        for layer in self._checked(list(given)):
            n_values = len(given[layer])
            require(n_values == text.n_tokens, f"{layer} has {n_values} given values for {text.n_tokens} words.")
        return {layer: labels for layer, labels in given.items() if labels.present().any()}

    def _analyses(self, text: Text, given: Mapping[str, Labels]) -> tuple[Analyses, Allowed | None]:
        reranker = self._reranker
        allowed, wanted = (
            reranker.memory.joint_tags.agreeing(_normalised(given), text.n_tokens) if given else (None, None)
        )
        tags = self.ensemble.predict(text, RERANKED_TAGS, allowed)
        return reranker.analyses(text.normalised(), tags, wanted), allowed

    def _choose(
        self, analyses: Analyses, given: Mapping[str, Labels], layers: Sequence[str], n_best: int
    ) -> dict[str, Prediction]:
        chosen = self._reranker.choose(analyses, _normalised(given), n_best)
        for layer, labels in given.items():
            chosen[layer] = Allowed.of(labels).enforce(chosen[layer], n_best)
        return {layer: chosen[layer] for layer in layers}


def _by_word(layers: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(layers, row, strict=True)) for row in zip(*layers.values(), strict=True)]


def _normalised(layers: Mapping[str, Labels]) -> dict[str, Labels]:
    return {layer: labels.normalised() for layer, labels in layers.items()}
