"""Bringing the header of an older model file up to date, one format at a time.

A step describes two released formats, so it never changes, and asks nothing of today's classes.
"""

from collections.abc import Callable
from typing import Any

Header = dict[str, Any]

_COMMIT_LENGTH = 40

# Format 1 knew a part by the name of its class, and had no versions on feature code.
_PART_OF_CLASS = {
    "AdaBoostModel": "adaboost",
    "Ambiguity": "ambiguity_classes",
    "BayesModel": "naive_bayes",
    "BinaryTrees": "binary_trees",
    "BoostedForestModel": "boosted_forest",
    "BoostedTrees": "boosted_trees",
    "BrillModel": "brill_tagger",
    "ByKnowledgeModel": "by_knowledge",
    "Changer": "changer",
    "CoTrainingModel": "cotraining",
    "CommitteeModel": "committee_tagger",
    "Conditional": "conditional_table",
    "CrfModel": "crf_tagger",
    "DawidSkeneModel": "dawid_skene",
    "EncoderModel": "encoder_tagger",
    "Ensemble": "ensemble",
    "EnsembleForestModel": "ensemble_forest",
    "Examples": "examples",
    "FeatureSpace": "feature_space",
    "GuessingUnigram": "guessing_unigram_tagger",
    "HmmModel": "hmm_tagger",
    "IteratedModel": "iterated",
    "KnnModel": "nearest_neighbours",
    "Level": "multiway_level",
    "Lexicon": "schmid_lexicon",
    "LstmModel": "lstm_tagger",
    "MajVoteModel": "majvote",
    "MaxEntModel": "maxent_tagger",
    "MixtureModel": "mixture",
    "MultiwayTree": "multiway_tree",
    "Neighbours": "neighbours_feature",
    "Network": "lstm_network",
    "OverRoundsModel": "over_rounds",
    "PerceptronModel": "perceptron_tagger",
    "PlainCases": "plain_cases",
    "RedecodedModel": "redecoded",
    "RerankedModel": "reranked",
    "RichCrfModel": "rich_crf_tagger",
    "RichPerceptronModel": "rich_perceptron_tagger",
    "RowClassifierModel": "row_classifier",
    "SavedCombiner": "saved_combiner",
    "ScoreRuleModel": "score_rule",
    "SecondOrderModel": "second_order_tagger",
    "SelectedModel": "selected",
    "Suffix": "suffix_feature",
    "SuffixTree": "suffix_tree",
    "SvmModel": "svm_tagger",
    "TagDictionary": "tag_dictionary",
    "TagModel": "tag_sequence_model",
    "TagPairModel": "tagpair",
    "TagPairSimilarModel": "tagpair_similar",
    "Tally": "tally",
    "TraitIndex": "trait_index",
    "Transformer": "transformer",
    "TreeModel": "decision_tree",
    "TrigramModel": "trigram_tagger",
    "UnigramModel": "unigram_tagger",
    "Validators": "validators",
    "WeightedVoteModel": "weighted_vote",
    "Weights": "hashed_weights",
    "Word": "word_feature",
    "WordClass": "word_class_feature",
    "WpdvModel": "wpdv",
}
_FEATURES_OF_FORMAT_1 = {
    "ambiguity_traits": 1,
    "brill_templates": "7cff820b815b",
    "candidate_contexts": "c8a1f9ff44a6",
    "candidate_evidence": 1,
    "crf_features": 1,
    "hashing": 1,
    "lstm_traits": "4d980246e723",
    "maxent_templates": "461d06526267",
    "perceptron_templates": "f8f5396b8333",
    "suffix_length": "4e07408562be",
    "suffix_spelling": 1,
    "svm_templates": "e395d0e7f58b",
    "template_keys": 1,
    "word_pieces": 1,
    "word_traits": 1,
}
_CONTAINERS_OF_FORMAT_1: dict[str, Callable[[Any], Any]] = {
    "array": lambda number: {"array": f"{number}.npy"},
    "sparse": lambda pieces: {"sparse": _value_from_1(pieces)["tuple"]},
    "list": lambda items: [_value_from_1(item) for item in items],
    "tuple": lambda items: {"tuple": [_value_from_1(item) for item in items]},
    "dict": lambda items: {"dict": {key: _value_from_1(item) for key, item in items.items()}},
}


def _value_from_1(value: Any) -> Any:
    """Anything but a plain value was a pair of its kind and its content."""
    if not isinstance(value, list):
        return value
    kind, content = value
    if kind in _CONTAINERS_OF_FORMAT_1:
        return _CONTAINERS_OF_FORMAT_1[kind](content)
    fields = {name: _value_from_1(item) for name, item in content.items()}
    # The version of a model from the hub was its commit, and that of a folder a longer checksum.
    if kind == "EncoderModel" and len(fields["version"]) == _COMMIT_LENGTH:
        fields["transformer"]["fields"]["revision"] = fields["version"]
    return {"part": _PART_OF_CLASS[kind], "fields": fields}


def _from_1_to_2(header: Header) -> Header:
    return header | {"features": _FEATURES_OF_FORMAT_1, "model": _value_from_1(header["model"])}


def _from_2_to_3(header: Header) -> Header:
    """Format 3 only adds parts, fields and ways to pack an array.

    A pipeline without a normaliser sees its text as it always did.
    """
    return header


_STEP_FROM: dict[int, Callable[[Header], Header]] = {1: _from_1_to_2, 2: _from_2_to_3}
FORMAT_VERSION = max(_STEP_FROM) + 1


def migrate(header: Header) -> Header:
    """A header of any earlier format, as today's format has it."""
    for version in range(header["format_version"], FORMAT_VERSION):
        header = _STEP_FROM[version](header)
    return header
