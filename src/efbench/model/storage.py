"""The model file: a zip of JSON and plain arrays. Loading it builds only the classes listed here."""

import importlib
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from efbench.errors import InputError, require
from efbench.fitting.signature import components
from efbench.runtime.atomic import replacing

FORMAT, FORMAT_VERSION = "efbench model", 1
HEADER = "model.json"

# A file knows a class by its name alone, so classes can move. A change to their fields needs a migration.
_MODULES = {
    "model.ensemble": ["Ensemble"],
    "model.saved_combiner": ["SavedCombiner"],
    "features.ambiguity": ["Ambiguity"],
    "features.extra": ["Word", "Suffix", "Neighbours", "WordClass"],
    "features.suffixes": ["SuffixTree"],
    "taggers.brill.guesser": ["GuessingUnigram"],
    "taggers.brill.tagger": ["BrillModel"],
    "taggers.crf": ["CrfModel"],
    "taggers.dictionary": ["TagDictionary"],
    "taggers.hmm": ["HmmModel"],
    "taggers.kernels.weights": ["Weights"],
    "taggers.maxent": ["MaxEntModel"],
    "taggers.neural.encoder": ["EncoderModel"],
    "taggers.neural.lstm": ["LstmModel", "TraitIndex"],
    "taggers.neural.training": ["Network"],
    "taggers.neural.transformer": ["Transformer"],
    "taggers.perceptron": ["PerceptronModel"],
    "taggers.resampled": ["CommitteeModel"],
    "taggers.linear.crf": ["RichCrfModel"],
    "taggers.linear.perceptron": ["RichPerceptronModel"],
    "taggers.schmid.lexicon": ["Lexicon"],
    "taggers.schmid.tagger": ["SecondOrderModel"],
    "taggers.svm": ["SvmModel"],
    "taggers.trigram": ["TrigramModel"],
    "taggers.unigram": ["UnigramModel"],
    "combiners.boosted_forest.combiner": ["BoostedForestModel"],
    "combiners.boosted_forest.plain_cases": ["PlainCases"],
    "combiners.boosted_forest.tally": ["Tally"],
    "combiners.boosted_forest.trees": ["BoostedTrees"],
    "combiners.boosting": ["AdaBoostModel", "OverRoundsModel"],
    "combiners.conditional": ["Conditional"],
    "combiners.dawid_skene": ["DawidSkeneModel"],
    "combiners.ensemble_forest.binary_trees": ["BinaryTrees"],
    "combiners.ensemble_forest.changer": ["Changer"],
    "combiners.ensemble_forest.forest": ["EnsembleForestModel"],
    "combiners.ensemble_forest.multiway_tree": ["Level", "MultiwayTree"],
    "combiners.ensemble_forest.validators": ["Validators"],
    "combiners.examples": ["Examples"],
    "combiners.learned": ["FeatureSpace"],
    "combiners.majvote": ["MajVoteModel"],
    "combiners.row_classifier": ["RowClassifierModel"],
    "combiners.score_rules": ["ScoreRuleModel"],
    "combiners.sogaard.bayes": ["BayesModel"],
    "combiners.sogaard.cotraining": ["CoTrainingModel"],
    "combiners.sogaard.iterated": ["IteratedModel"],
    "combiners.sogaard.knn": ["KnnModel"],
    "combiners.sogaard.mixture": ["MixtureModel"],
    "combiners.sogaard.selection": ["SelectedModel"],
    "combiners.sogaard.redecoding": ["RedecodedModel"],
    "combiners.sogaard.reranking": ["RerankedModel"],
    "combiners.sogaard.tag_model": ["TagModel"],
    "combiners.sogaard.tree": ["TreeModel"],
    "combiners.sogaard.unknown_words": ["ByKnowledgeModel"],
    "combiners.tagpair": ["TagPairModel"],
    "combiners.tagpair_similar": ["TagPairSimilarModel"],
    "combiners.weighted_vote": ["WeightedVoteModel"],
    "combiners.wpdv": ["WpdvModel"],
}
_MODULE_OF = {name: f"efbench.{module}" for module, names in _MODULES.items() for name in names}


def check_savable(learners: Mapping[str, Any]) -> None:
    """Refuse, before any training, the taggers and combiners whose models cannot go in a file."""
    for name, learner in learners.items():
        require(
            all(
                type(part).__module__.startswith("efbench.") and getattr(part, "savable", True)
                for part in components(learner)
            ),
            f"{name} cannot be part of a model file, which holds plain data only. Leave it out.",
        )


def save(model: Any, path: str | Path) -> None:
    """A failed write leaves any old file as it was."""
    arrays: list[np.ndarray[Any, Any]] = []
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "record": model.record,
        "model": _encode(model, arrays),
    }
    with (
        replacing(Path(path)) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        with archive.open(HEADER, "w", force_zip64=True) as member:
            member.write(json.dumps(header).encode())
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: str | Path) -> Any:
    """An `Ensemble` or a `SavedCombiner`."""
    require(Path(path).is_file(), f"There is no model file {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(HEADER))
            version = header["format_version"]
            require(
                header["format"] == FORMAT and version <= FORMAT_VERSION,
                f"{path} was written by a newer efbench (format {version}).",
            )
            return _decode(header["model"], archive)
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path} is not an efbench model, or is damaged or cut off ({error}).") from error


def _encode(value: Any, arrays: list[np.ndarray[Any, Any]]) -> Any:
    """Anything but a plain value becomes a pair of its kind and its content."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return ["array", len(arrays) - 1]
    if isinstance(value, csr_array):
        return ["sparse", _encode((value.data, value.indices, value.indptr, value.shape), arrays)]
    if isinstance(value, dict):
        return ["dict", {key: _encode(item, arrays) for key, item in value.items()}]
    if type(value) in (list, tuple):
        return [type(value).__name__, [_encode(item, arrays) for item in value]]
    kind = type(value)
    require(_MODULE_OF.get(kind.__name__) == kind.__module__, f"A {kind.__name__} cannot be part of a model file.")
    names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
    return [kind.__name__, {name: _encode(getattr(value, name), arrays) for name in names}]


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    if not isinstance(value, list):
        return value
    kind, content = value
    if kind == "array":
        return np.load(archive.open(f"{content}.npy"), allow_pickle=False)
    if kind == "sparse":
        *parts, shape = _decode(content, archive)
        return csr_array(tuple(parts), shape)
    if kind in ("list", "tuple"):
        items = [_decode(item, archive) for item in content]
        return items if kind == "list" else tuple(items)
    members = {name: _decode(item, archive) for name, item in content.items()}
    return members if kind == "dict" else getattr(importlib.import_module(_MODULE_OF[kind]), kind)(**members)
