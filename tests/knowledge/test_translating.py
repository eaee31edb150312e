"""A related corpus's tags in the gold's tagset."""

from efbench.corpus.labels import Labels
from efbench.knowledge.translating import Tagged, translated


def tagged(counts):
    """From {`word/UPOS/FEATS`: how often}."""
    words, *layers = zip(*(token.split("/") for token, count in counts.items() for _ in range(count)), strict=True)
    return Tagged(Labels.of(words), dict(zip(("upos", "feats"), map(Labels.of, layers), strict=False)))


def by_word(related, gold):
    layers = translated(related, gold)
    return dict(
        zip(related.words.strings(), zip(*(own.strings() for own in layers.values()), strict=True), strict=True)
    )


NOUNS = {"boat/NOUN/Num=Sg|Case=Nom": 60, "boats/NOUN/Num=Pl|Case=Acc": 20}


def test_a_tag_that_the_gold_avoids_becomes_the_one_that_the_same_words_have_there():
    gold = tagged(NOUNS | {"the/DET/_": 10})
    related = tagged(NOUNS | {"the/DET/Def=Yes": 10, "thee/DET/Def=Yes": 1})
    assert by_word(related, gold)["thee"] == ("DET", "_")


def test_a_joint_tag_is_added_only_if_the_gold_is_too_small_to_have_all():
    related = tagged(NOUNS | {"oars/NOUN/Num=Pl|Case=Nom": 2})
    assert by_word(related, tagged(NOUNS | {"oar/NOUN/Num=Sg|Case=Acc": 1}))["oars"] == ("NOUN", "Num=Pl|Case=Nom")
    assert by_word(related, tagged(NOUNS))["oars"] == (None, None)


def test_a_value_that_the_gold_lacks_beyond_chance_is_never_added():
    related = tagged(NOUNS | {"Anna/PROPN/Num=Sg|Case=Nom": 10})
    assert by_word(related, tagged(NOUNS | {"oar/NOUN/Num=Sg|Case=Acc": 1}))["Anna"] == (None, None)


def test_a_missing_layer_is_filled_in_where_the_other_tells_it():
    gold = tagged({"the/DET/Def=Yes": 10, "boat/NOUN/Num=Sg": 10})
    assert by_word(tagged({"the/DET": 5, "boat/NOUN": 5, "oar/NOUN": 1}), gold)["oar"] == ("NOUN", "Num=Sg")


def test_another_tagset_is_not_translated():
    assert translated(tagged({"boat/NN": 5}), tagged({"boat/NOUN": 5})) is None
