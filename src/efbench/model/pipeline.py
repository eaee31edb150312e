"""The model that users meet: from running text to all layers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from efbench.arrays import offsets_of
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA, TAG, find_layer
from efbench.corpus.surface import Segmented, Segmenter
from efbench.corpus.text import Text
from efbench.display import html_table
from efbench.errors import InputError, require
from efbench.model import storage
from efbench.model.arguments import Sentences, Values, as_text, as_values, check_n_best, listed_sentences
from efbench.model.ensemble import EXPLAINED_TAGS, Ensemble
from efbench.model.estimate import WITHOUT_RERANKER, Estimate, summed_doubt
from efbench.model.explanation import Explanation
from efbench.model.inputs import TaggerInput
from efbench.model.words import AnnotatedBatch, Batch, Word, batches, described, named_texts
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import TaggerModel

# The reranker and the rules are imported where they are needed, so that a model without them starts quickly.
if TYPE_CHECKING:
    import pandas as pd

    from efbench.model.reranker.analyses import Analyses
    from efbench.model.reranker.reranker import Reranker
    from efbench.normalising.normaliser import Normaliser
    from efbench.normalising.unseen import UnseenTokens

__all__ = ["RERANKED_TAGS", "Pipeline", "Word"]

RERANKED_TAGS = 6
_SELDOM_NEEDED = ("learned_segmenter", "spelling_context", "letter_ngrams")  # Parts of the model file.


@dataclass(frozen=True, eq=False, repr=False)
class Pipeline(TaggerModel):
    """A trained model, as `efbench.train` and `efbench.load` give it.

    Its segmenter cuts running text into words, its normaliser respells them as the corpus would, its ensemble tags
    them, and its reranker settles all `layers` together. Rules annotate what the corpus never showed (`unseen`).
    A single layer of tags needs no reranker, and older models lack some of the other stages.
    `record` says how the model was made, and `record["layers"]` has each layer's cross-validated accuracy.
    """

    layers: tuple[str, ...]
    segmenter: Segmenter | None
    ensemble: Ensemble
    reranker: Reranker | None
    record: dict[str, Any]
    normaliser: Normaliser | None = None
    unseen: UnseenTokens | None = None
    # The name of the file that it was last loaded from or saved to, which annotated output records.
    file_name: str | None = field(default=None, init=False)

    @classmethod
    def of(cls, ensemble: Ensemble, segmenter: Segmenter | None = None) -> Pipeline:
        """A model of one layer, which is named after the ensemble's column."""
        record = ensemble.record
        layer = record["column"] or TAG
        record = {**record, "layers": {layer: record["accuracy"][record["system"]]}}
        return cls((layer,), segmenter, ensemble, None, record)

    @classmethod
    def load(cls, path: str | Path, segmenter_later: bool = False) -> Pipeline:
        """The model in a file of any release. With `segmenter_later` it starts sooner, but cannot be saved again."""
        model = storage.load_but(path, _SELDOM_NEEDED if segmenter_later else ())
        if isinstance(model, Ensemble):
            model = cls.of(model)
        if not isinstance(model, cls):
            raise InputError(
                f"{path} is no tagger, but combines other taggers' files. Give it to combine as its model."
            )
        return model._named(Path(path).name)

    def save(self, path: str | Path) -> None:
        """Write the model to a file, which appears whole or not at all."""
        storage.save(self, path)
        self._named(Path(path).name)

    def __repr__(self) -> str:
        layers = ", ".join(self.layers)
        members = ", ".join(self.ensemble.members)
        return f"<Pipeline for {layers}: {members}, trained on {self.record['tokens']:,} words>"

    def _repr_html_(self) -> str:
        rows = [
            (layer, f"{len(self.tagsets[layer]):,}", f"{self.record['layers'][layer]:.1%}") for layer in self.layers
        ]
        caption = f"Pipeline of {', '.join(self.ensemble.members)}, trained on {self.record['tokens']:,} words"
        return html_table(caption, rows, ["Layer", "Values in training", "Cross-validated accuracy"])

    @property
    def vocabulary(self) -> dict[str, int]:
        """The words of the training corpus, each with its number."""
        return self.ensemble.vocabulary

    @property
    def tagsets(self) -> dict[str, tuple[str, ...]]:
        """Each layer's values in training. New words also get new lemmas."""
        if not self.reranker:
            return {self.layers[0]: tuple(self.record["tags"])}
        return {layer: self.reranker.memory.values(layer) for layer in self.layers}

    @property
    def uncut_forms(self) -> Collection[str]:
        """The tokens by which untokenised text shows: words with a space, and the usual multiword tokens."""
        return self._segmenter.uncut_forms

    def with_lexicon(self, path: str | Path) -> Pipeline:
        """The same model, which also consults this file with lines of word TAB tag, perhaps with TAB lemma."""
        from efbench.lexicon.lexicon import Lexicon

        require(isinstance(path, str | PathLike), f"A lexicon is the path of a file, not {described(path)}.")
        lexicon = Lexicon.read(path)
        reranker = replace(self._reranker, lexicon=self._reranker.lexicon.joined(lexicon))
        return replace(self, ensemble=self.ensemble.with_lexicon(lexicon), reranker=reranker)._named(self.file_name)

    def with_normaliser(self, text: Text, gold: Mapping[str, Labels], seed: int = 0) -> Pipeline:
        """The same model, with a normaliser and rules for unseen tokens that learn from its training corpus."""
        from efbench.normalising.normaliser import Normaliser
        from efbench.normalising.unseen import UnseenTokens

        layers = {layer: gold[layer] for layer in self.layers}
        tags = next((own for layer, own in layers.items() if layer != LEMMA), Labels.missing(text.n_tokens))
        normaliser = Normaliser.learn(Corpus(text, tags), seed)
        return replace(self, normaliser=normaliser, unseen=UnseenTokens.learn(text.words, layers))

    def compacted(self) -> Pipeline:
        """The same model with rounded and pruned weights, as training leaves it. Hardly any tags change."""
        from efbench.model.compacting import compacted

        model: Pipeline = compacted(self)
        return model

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        """Cut running text into sentences, tokens and words. With `by_line`, each line is one sentence."""
        require(isinstance(raw, str), f"Running text is a string, not {described(raw)}.")
        return self._segmenter.segment(raw, by_line)

    def analyse(self, raw: str, by_line: bool = False) -> list[list[Word]]:
        """Cut running text into sentences of words, and annotate them. With `by_line`, each line is one sentence."""
        if not isinstance(raw, str):
            others = "For several texts, use analyse_many, and for lists of words, tag or annotate."
            raise InputError(f"analyse takes a string, not {described(raw)}. {others}")
        return self._annotate_batch(Batch([0], [raw]), by_line, RERANKED_TAGS).sentences()[0]

    def analyse_many(self, texts: Iterable[str], by_line: bool = False) -> Iterator[list[list[Word]]]:
        """What `analyse` gives for each text, at the speed of one long text.

        The texts are read and annotated as they are asked for, about a million characters at a time.
        """
        annotated = (self._annotate_batch(batch, by_line, RERANKED_TAGS) for batch in batches(named_texts(texts)))
        return (sentences for batch in annotated for sentences in batch.sentences())

    def to_frame(
        self, texts: str | Iterable[str] | Mapping[Any, str], by_line: bool = False, confidence: bool = False
    ) -> pd.DataFrame:
        """A pandas table with a row per word: `document`, `sentence`, `word`, `start`, `end` and each layer.

        A document is named by its key in a mapping, its label in a Series, or else its number. Documents and their
        sentences count from 0. With `confidence`, each layer has a second column, such as `upos_confidence`.
        """
        import pandas as pd

        n_best = RERANKED_TAGS if confidence else 0
        named = named_texts([texts] if isinstance(texts, str) else texts)
        frames = [self._annotate_batch(batch, by_line, n_best).frame(confidence) for batch in batches(named)]
        if not frames:
            return self.to_frame("", by_line, confidence)
        return pd.concat([frame for frame in frames if len(frame)] or frames, ignore_index=True)

    def tag(self, sentences: Sentences, layer: str | None = None) -> list[list[str | None]]:
        """Each word's value in this layer or the first, for sentences that are lists of words."""
        (layer,) = self._own_layers([layer or self.layers[0]])
        listed = listed_sentences(sentences)
        text = as_text(listed)
        tagged = iter(text.by_sentence(self.annotate(text, layers=[layer])[layer].tags.strings()))
        return [next(tagged) if len(sentence) else [] for sentence in listed]

    def annotate(
        self,
        text: Sentences,
        n_best: int = 0,
        given: Mapping[str, Values] | None = None,
        layers: Sequence[str] | None = None,
    ) -> dict[str, Prediction]:
        """The values of all layers, or of these, as arrays, with the confidence in each word's `n_best` best.

        `given` has a value or None for each word of the text, in any layers. Given values come back as they are, with
        confidence 1, and the other layers and the neighbours adapt to them.
        """
        check_n_best(n_best)
        return self._annotate(self._input(text, given), n_best, self._own_layers(layers))

    def predict(self, text: Sentences, n_best: int = 0, given: Values | None = None) -> Prediction:
        """What `annotate` gives for the first layer, with which a model serves as a tagger."""
        layer = self.layers[0]
        return self.annotate(text, n_best, None if given is None else {layer: given}, [layer])[layer]

    def estimate(self, text: str | Sentences, predictions: Mapping[str, Prediction] | None = None) -> Estimate:
        """The accuracy to expect on running text or on sentences of words, which need no gold tags.

        `predictions` save annotating the text again, if `annotate` made them with an `n_best` of at least 1.
        """
        text = _to_tag(self.segment(text)) if isinstance(text, str) else as_text(text)
        if predictions is None:
            predictions = self.annotate(text, RERANKED_TAGS)
        scored = predictions if self.reranker or self.ensemble.gives_probabilities else {}
        factor = 1 if self.reranker else WITHOUT_RERANKER
        doubt = {layer: factor * summed_doubt(prediction) for layer, prediction in scored.items()}
        return Estimate(text.n_tokens, self._count_unknown(text), doubt, self._corpus_unknown_share)

    def explain(self, sentences: Sentences, layer: str | None = None) -> list[Explanation]:
        """Why each word gets its value in this layer or the first: one explanation per word."""
        (explanations,) = self.explain_layers(sentences, layers=[layer or self.layers[0]]).values()
        return explanations

    def explain_layers(
        self, text: Sentences, given: Mapping[str, Values] | None = None, layers: Sequence[str] | None = None
    ) -> dict[str, list[Explanation]]:
        """Why `annotate` gives what it gives: for each layer, one explanation per word."""
        inputs = self._input(text, given)
        explained = self._explain(inputs.text, inputs.given, self._own_layers(layers))
        return {layer: inputs.explanations(layer, own) for layer, own in explained.items()}

    @cached_property
    def _segmenter(self) -> Segmenter:
        from efbench.segmentation.untrained import UntrainedSegmenter

        return self.segmenter or UntrainedSegmenter(self.vocabulary)

    @cached_property
    def _reranker(self) -> Reranker:
        from efbench.model.reranker.reranker import Reranker

        return self.reranker or Reranker.untrained(self.layers[0], self.record["tags"], self.vocabulary)

    @cached_property
    def _corpus_unknown_share(self) -> float | None:
        """As cross-validation found it, or else the share of words that the corpus has once (Good 1953)."""
        if "unknown_share" in self.record:
            return float(self.record["unknown_share"])
        return self.ensemble.share_seen_once()

    def _named(self, file_name: str | None) -> Pipeline:
        object.__setattr__(self, "file_name", file_name)  # It is no part of the model, which stays frozen.
        return self

    def _annotate_batch(self, batch: Batch, by_line: bool, n_best: int) -> AnnotatedBatch:
        segmented = self.segment(batch.joined(), by_line)
        return AnnotatedBatch.of(batch, segmented, self.annotate(_to_tag(segmented), n_best))

    def _own_layers(self, names: Iterable[str] | None) -> Sequence[str]:
        """The model's names for these layers, so that `morph` finds `feats`."""
        if names is None:
            return self.layers
        require(isinstance(names, Iterable), f"Layers are a list of names, not {described(names)}.")
        layers = []
        for name in [names] if isinstance(names, str) else names:
            layer = find_layer(name, self.layers) if isinstance(name, str) else None
            if layer is None:
                raise InputError(f"The model has no layer {name!r}. It has: {', '.join(self.layers)}.")
            layers.append(layer)
        return layers

    def _input(self, sentences: Sentences, given: Mapping[str, Values] | None) -> TaggerInput:
        text = as_text(sentences)
        given = {} if given is None else given
        require(isinstance(given, Mapping), "given has the values of each layer, as in {'upos': ['DET', None]}.")
        pairs = zip(self._own_layers(given), given.values(), strict=True)
        layers = {layer: as_values(values, layer, text.n_tokens) for layer, values in pairs}
        respelt = self.normaliser.respell(text, self._listed) if self.normaliser else None
        ruling = self.unseen.rule(text, respelt.text if respelt else text, self.vocabulary) if self.unseen else None
        return TaggerInput(text, respelt, {layer: own for layer, own in layers.items() if own.present().any()}, ruling)

    @property
    def _listed(self) -> Collection[str]:
        return self.reranker.lexicon.vocabulary if self.reranker else ()

    def _count_unknown(self, text: Text) -> int:
        """Sentences of mostly unknown words, such as those in capitals, count as respelt. To respell all is slow."""
        if not self.normaliser:
            return int((~self.ensemble.known(text)).sum())
        is_unknown = ~self.ensemble.known(self.normaliser.retyped(text, self._listed))
        n_unknown = np.diff(offsets_of(is_unknown)[text.offsets])
        is_strange = 2 * n_unknown > text.lengths
        respelt = self.normaliser.apply(text.select(np.flatnonzero(is_strange)), self._listed)
        return int(n_unknown[~is_strange].sum() + (~self.ensemble.known(respelt)).sum())

    def _annotate(self, inputs: TaggerInput, n_best: int, layers: Sequence[str]) -> dict[str, Prediction]:
        text = inputs.text
        given = inputs.given
        if self.reranker:
            return inputs.predictions(self._choose(self._analyses(text, given)[0], given, layers, n_best))
        return inputs.predictions({layer: self.ensemble.predict(text, n_best, given.get(layer)) for layer in layers})

    def _explain(self, text: Text, given: Mapping[str, Labels], layers: Sequence[str]) -> dict[str, list[Explanation]]:
        from efbench.model.reranker.explaining import explain_layers

        if not self.reranker and not given:
            return {layer: self.ensemble.explain(text.sentences()) for layer in layers}
        analyses, allowed = self._analyses(text, given)
        members = self.ensemble.table(text, allowed)
        results = self._choose(analyses, given, layers, EXPLAINED_TAGS)
        return explain_layers(self._reranker, analyses, members, results, text)

    def _analyses(self, text: Text, given: Mapping[str, Labels]) -> tuple[Analyses, Allowed | None]:
        reranker = self._reranker
        allowed = wanted = None
        if given:
            allowed, wanted = reranker.memory.joint_tags.agreeing(_composed(given), text.n_tokens)
        tags = self.ensemble.predict(text, reranker.effort.most_tags or RERANKED_TAGS, allowed)
        return reranker.analyses(text.normalised(), tags, wanted), allowed

    def _choose(
        self, analyses: Analyses, given: Mapping[str, Labels], layers: Sequence[str], n_best: int
    ) -> dict[str, Prediction]:
        chosen = self._reranker.choose(analyses, _composed(given), n_best)
        for layer, labels in given.items():
            chosen[layer] = Allowed.of(labels).enforce(chosen[layer], n_best)
        return {layer: chosen[layer] for layer in layers}


def _to_tag(segmented: Segmented) -> Text:
    text = segmented.text
    return text if segmented.seen is None else Text(segmented.seen, text.offsets)


def _composed(layers: Mapping[str, Labels]) -> dict[str, Labels]:
    return {layer: labels.normalised() for layer, labels in layers.items()}
