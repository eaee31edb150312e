"""A trained model as the spaCy component `efbench`. It needs the extra `spacy`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from efbench.corpus.layer_names import FEATS, LEMMA, TAG, UPOS, XPOS, layer_of
from efbench.corpus.text import Text
from efbench.model.pipeline import RERANKED_TAGS, Pipeline
from efbench.workflows.load import load

Token.set_extension("layers", default=None, force=True)
Token.set_extension("trust", default=None, force=True)

_NAMED_FEATURES = re.compile(r"[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")


class SpacyComponent:
    """A spaCy component that annotates spaCy's own tokens, in its sentences if it has any.

    It sets `pos_`, `tag_`, `morph` and `lemma_`. spaCy accepts only universal tags as `pos_`, and only features like
    `Case=Nom|Number=Sing` as `morph`, so `token._.layers` has all values by layer, and `token._.trust` their
    confidence. White space gets no values.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate many documents, a batch at a time."""
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            self._annotate([sentence for doc in batch for sentence in _sentences(doc)])
            yield from batch

    def _annotate(self, sentences: list[list[Token]]) -> None:
        tokens = [token for sentence in sentences for token in sentence]
        for token in tokens:
            token._.layers = {}
            token._.trust = {}
        text = Text.of([token.text for token in sentence] for sentence in sentences)
        for layer, prediction in self.pipeline.annotate(text, RERANKED_TAGS).items():
            confidences = prediction.confidence().tolist()
            for token, value, confidence in zip(tokens, prediction.tags.strings(), confidences, strict=True):
                token._.layers[layer] = value
                token._.trust[layer] = confidence
        for token in tokens:
            _set_attributes(token, {layer_of(name): value for name, value in token._.layers.items()})


def _set_attributes(token: Token, values: Mapping[str, str | None]) -> None:
    if (upos := values.get(UPOS)) and upos in UNIVERSAL_TAGS:
        token.pos_ = upos
    if tag := values.get(XPOS) or values.get(TAG):
        token.tag_ = tag
    if (features := values.get(FEATS)) and (features == "_" or _NAMED_FEATURES.fullmatch(features)):
        token.set_morph(features)  # type: ignore[attr-defined]
    if lemma := values.get(LEMMA):
        token.lemma_ = lemma


def _sentences(doc: Doc) -> list[list[Token]]:
    spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [[token for token in span if not token.is_space] for span in spans]


@Language.factory("efbench")
def make_component(nlp: Language, name: str, model: str | Path) -> SpacyComponent:
    """The factory behind `nlp.add_pipe("efbench")`. spaCy passes `nlp` and `name` to every factory."""
    return SpacyComponent(load(model))
