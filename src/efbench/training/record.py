"""A model's record: how it was made, from what, and how accurate it was."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np

from efbench import __version__
from efbench.arrays import Bools
from efbench.corpus.corpus import DOCUMENT, Corpus
from efbench.corpus.fingerprints import Fingerprints
from efbench.corpus.text import Text
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable
from efbench.runtime.signature import code, settings

_DIGITS_OF_SENTENCE_HASH = 12


def provenance(learners: Any, table: GoldTable, **more: Any) -> dict[str, Any]:
    """The record of how a model was made, with the cross-validated accuracy of every system in the table."""
    return {
        "efbench": __version__,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": settings(learners),
        "code": code(learners),
        "sentences": table.text.n_sentences,
        "tokens": table.text.n_tokens,
        "tags": list(table.gold.names),
        "data_checksum": table.checksum,
        "accuracy": {name: accuracy(column, table.gold) for name, column in table.inputs.columns.items()},
        **more,
    }


def describe_corpus(whole: Corpus, distinct: Corpus) -> dict[str, Any]:
    """What a record says of the training corpus. `distinct` is that corpus without its repeats."""
    return {
        "documents": len(whole.layers[DOCUMENT].names) if DOCUMENT in whole.layers else 1,
        "sentences": whole.text.n_sentences,
        "tokens": whole.text.n_tokens,
        "untagged": int((~whole.gold.present()).sum()),
        "repeated_sentences": whole.text.n_sentences - distinct.text.n_sentences,
        "data_checksum": whole.checksum,
        "fingerprints": Fingerprints.of(distinct.text).encode(),
    }


def trained_on(record: Mapping[str, Any], text: Text) -> Bools | None:
    """For each sentence, whether the model with this record was trained on it. None if the record cannot tell."""
    if "fingerprints" in record:
        return Fingerprints.decode(record["fingerprints"]).found_in(text)
    if "sentence_hashes" not in record:
        return None
    joined = record["sentence_hashes"]  # Models of format 2 know only whole sentences.
    starts = range(0, len(joined), _DIGITS_OF_SENTENCE_HASH)
    known = {joined[start : start + _DIGITS_OF_SENTENCE_HASH] for start in starts}
    return np.fromiter(map(known.__contains__, text.sentence_hashes()), bool, text.n_sentences)
