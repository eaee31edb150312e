"""Half-annotated data: words whose gold tag is `NO_ANSWER`."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.table import GoldTable

Data = TypeVar("Data", Corpus, GoldTable)


def learnable(data: Data, with_blanks: bool) -> Data:
    """What a learner gets of the data: the annotated sentences if it can handle blanks, else the annotated runs."""
    annotated = data.gold.present()
    if annotated.all():
        return data
    require(annotated.any(), "There is nothing to learn from: no word has a tag.")
    if not with_blanks:
        data = with_text(data, _cut_at_blanks(data))
    return data.select(np.unique(data.text.sentence_of_token()[annotated]))


def _cut_at_blanks(data: Data) -> Text:
    """Each run of annotated or of blank words is a sentence. The runs of one sentence stay in one fold."""
    text = data.text
    changes = np.flatnonzero(np.diff(data.gold.present())) + 1
    offsets = np.union1d(text.offsets, changes)
    sentence_of_run = text.sentence_of_token()[offsets[:-1]]
    groups = text.first_equal() if text.groups is None else text.groups
    return replace(text, offsets=offsets, groups=groups[sentence_of_run])


def with_text(data: Data, text: Text) -> Data:
    """The same examples over another text."""
    if isinstance(data, Corpus):
        return replace(data, text=text)
    return replace(data, inputs=replace(data.inputs, text=text))
