"""Tags of any tagset as features and vectors. Both go by the tags' names, so that no numbering needs to be kept."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.features.external import LIKELY_GUESS, Evidence
from efbench.features.hashing import hash_strings
from efbench.predictions.prediction import Prediction

CODE_WIDTH = 32
CODE_SIZE = 0.4
SURENESS = (0.5, 0.7, 0.85, 0.95)
LEAST_SCORES = {"second": 0.05, "third": 0.02}


@lru_cache(16)
def tag_hashes(tags: tuple[str, ...]) -> Ints:
    """A hash for each tag, and a last 0 for `NO_ANSWER`. The sum of some hashes stands for that set of tags."""
    return np.append(hash_strings(tags), 0)


@lru_cache(16)
def _codes(tags: tuple[str, ...]) -> Floats:
    """Random signs for each tag. A joint tag adds up those of its parts, so that like tags get like codes."""
    codes = np.empty((len(tags), CODE_WIDTH), np.float32)
    for number, tag in enumerate(tags):
        parts = hash_strings(tag.replace("\t", "|").split("|"))
        bits = (parts[:, None] >> np.arange(1, CODE_WIDTH + 1)) & 1
        codes[number] = CODE_SIZE * (2 * bits - 1).sum(axis=0) / np.sqrt(len(parts))
    return codes


def encode_shares(shares: csr_array, tags: tuple[str, ...]) -> Floats:
    """A vector for each row's distribution over the tags."""
    return np.asarray(shares.sqrt() @ _codes(tags), np.float16)


def shares_of(prediction: Prediction) -> csr_array:
    """A prediction's scores, as a matrix of rows by tags."""
    tags, scores = prediction.scored()
    rows, ranks = np.nonzero(tags != NO_ANSWER)
    return csr_array((scores[rows, ranks], (rows, tags[rows, ranks])), (len(tags), len(prediction.tags.names)))


def describe_prediction(prediction: Prediction, name: str) -> Evidence:
    """A prediction as features.

    The best tag is the feature `name`. Further features have the runners-up, the likely set and how sure it is.
    """
    tags, scores = prediction.scored()
    hashes = tag_hashes(prediction.tags.names)[tags]
    features = {
        name: hashes[:, 0],
        f"{name}_sure": np.searchsorted(SURENESS, scores[:, 0]),
        f"{name}_set": (hashes * (scores >= LIKELY_GUESS)).sum(axis=1),
    }
    for rank, (place, least) in enumerate(LEAST_SCORES.items(), 1):
        features[f"{name}_{place}"] = hashes[:, rank] * (scores[:, rank] >= least)
    return Evidence(features, encode_shares(shares_of(prediction), prediction.tags.names))
