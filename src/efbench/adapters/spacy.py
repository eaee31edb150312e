"""A trained model as the spaCy component `efbench`. It needs the extra `spacy`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from efbench.corpus.text import Text
from efbench.model.pipeline import RERANKED_TAGS, UNNAMED_LAYER, Pipeline

Token.set_extension("layers", default=None, force=True)
Token.set_extension("trust", default=None, force=True)


class SpacyComponent:
    """Annotates spaCy's own tokens, in its sentences if it has any. White space gets no values.

    It sets `pos_`, `tag_`, `morph` and `lemma_`. `token._.layers` and `token._.trust` have all layers by name.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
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
            for token, value, trust in zip(
                tokens, prediction.tags.strings(), prediction.confidence().tolist(), strict=True
            ):
                token._.layers[layer] = value
                token._.trust[layer] = trust
        for token in tokens:
            _set_attributes(token, token._.layers)


def _set_attributes(token: Token, values: Mapping[str, str | None]) -> None:
    """spaCy accepts only the universal tags as `pos_`."""
    if (upos := values.get("upos")) and upos in UNIVERSAL_TAGS:
        token.pos_ = upos
    if tag := values.get("xpos") or values.get(UNNAMED_LAYER):
        token.tag_ = tag
    if features := values.get("feats"):
        token.set_morph(features)  # type: ignore[attr-defined]
    if lemma := values.get("lemma"):
        token.lemma_ = lemma


def _sentences(doc: Doc) -> list[list[Token]]:
    spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [[token for token in span if not token.is_space] for span in spans]


@Language.factory("efbench")
def make_component(nlp: Language, name: str, model: str | Path) -> SpacyComponent:
    """spaCy passes `nlp` and `name` to every factory."""
    return SpacyComponent(Pipeline.load(model))
