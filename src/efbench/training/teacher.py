"""A trained model as the teacher of a distilled one."""

from collections.abc import Mapping
from pathlib import Path

from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import option, require
from efbench.knowledge.learning import Teacher
from efbench.knowledge.related import SAME_TAGSET_FROM, share_in
from efbench.model.joint_tags import JointTags
from efbench.model.pipeline import Pipeline


def as_teacher(model: Pipeline, gold: Mapping[str, Labels], lexicon: str | Path | None) -> Teacher:
    """A function that gives the joint tags of the gold's layers, and none where the gold lacks its values."""
    layers = {layer: _like(model, layer, labels) for layer, labels in gold.items()}
    if lexicon:
        model = model.with_lexicon(lexicon)
    joint_tags, _ = JointTags.learn(gold)

    def teach(text: Text) -> Labels:
        predictions = model.annotate(text, layers=list(layers.values()))
        values = {layer: predictions[own].tags.normalised() for layer, own in layers.items()}
        found = joint_tags.of_rows(joint_tags.rows_of(values, text.n_tokens))
        return Labels(joint_tags.tags.ids[found.ids], joint_tags.tags.names).where(found.present())

    return teach


def _like(model: Pipeline, layer: str, gold: Labels) -> str:
    """The model's layer with this one's tags. That of the same name wins a tie."""
    shares = {own: share_in(gold, Labels.of(tagset)) for own, tagset in model.tagsets.items()}
    likest = max(shares, key=lambda own: (shares[own], own == layer))
    require(
        shares[likest] >= SAME_TAGSET_FROM,
        f"The teacher does not have the tags of the corpus's column {layer}. "
        f"It has learned: {', '.join(model.layers)}. Choose the columns with {option('column')}, or another teacher.",
    )
    return likest
