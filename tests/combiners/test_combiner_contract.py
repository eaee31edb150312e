"""What every bundled combiner promises."""

from dataclasses import replace

import numpy as np
import pytest
from support import AWKWARD_TAGS, accuracy, configured, gold_table, single_options, table

from efbench.corpus.labels import Labels
from efbench.errors import InputError
from efbench.predictions.table import GoldTable
from efbench.workflows.combine import SavedCombiner

# Those that only experiments configure.
NESTED = {
    "ensemble_forest_variants": ["forest_informed_changer", "forest_on_rounds", "adaboost_forest"],
    "sogaard_future": ["unknown_apart", "redecoded", "reranked_tau20"],
    "boosted_forest_ablation": ["votes_only"],
}
NAMES = [*single_options("combiners"), *(name for names in NESTED.values() for name in names)]


@pytest.fixture(scope="module", params=NAMES)
def combiner(request):
    name = request.param
    source = next((f"+experiment={e}" for e, names in NESTED.items() if name in names), f"combiners=[{name}]")
    return replace(configured(source).combiners[name], inputs=None)


@pytest.fixture(scope="module")
def model(combiner, sample_stack):
    return combiner.fit(sample_stack[0].examples, seed=1)


def complete(examples):
    """With what only some combiners read."""
    inputs = replace(examples.inputs, known=np.arange(examples.text.n_tokens) % 3 > 0)
    return GoldTable(inputs, examples.gold, inputs)


def test_it_beats_the_average_tagger(model, sample_stack):
    stack, gold = sample_stack
    average = np.mean([accuracy(column, gold) for column in stack.test.columns.values()])
    assert accuracy(model.predict(stack.test), gold) > average


def test_the_same_seed_gives_the_same_tags(combiner, model, sample_stack):
    stack, _ = sample_stack
    assert combiner.fit(stack.examples, seed=1).predict(stack.test, 3).checksum == model.predict(stack.test, 3).checksum


def test_columns_are_found_by_name(model, sample_stack):
    test = sample_stack[0].test
    shuffled = test.with_columns({"stranger": test.columns["hmm"]}).only(["stranger", *test.systems[::-1]])
    assert model.predict(shuffled).tags.strings() == model.predict(test).tags.strings()
    with pytest.raises(InputError, match="no column for unigram"):
        model.predict(test.only(test.systems[1:]))


def test_a_sentence_is_tagged_alike_in_any_company(model, sample_stack):
    test, some = sample_stack[0].test, np.array([9, 2, 30])
    assert (
        model.predict(test.select(some)).tags.strings()
        == model.predict(test).take(test.text.tokens_of(some)).tags.strings()
    )
    assert len(model.predict(test.select(some[:0]), 3).tags) == 0


def test_scores_are_ranked_and_change_no_tag(model, sample_stack):
    test = sample_stack[0].test
    scored = model.predict(test, n_best=3)
    tags, scores = scored.scored()
    assert scored.tags.strings() == model.predict(test).tags.strings()
    assert np.all(np.diff(scores) <= 0)
    assert np.all((scores >= 0) & (scores <= 1.0001))
    assert np.mean(tags[:, 0] == scored.tags.ids) > 0.97
    assert all(len(dict(scored.n_best(i))) == len(scored.n_best(i)) for i in range(len(tags)))


def test_awkward_tags_survive(combiner):
    examples = complete(gold_table({f"{tag} {tag} - > {tag}": 40 for tag in AWKWARD_TAGS}))
    assert combiner.fit(examples).predict(examples.inputs).tags.strings() == examples.gold.strings()


def test_one_system_one_tag_and_tags_never_seen(combiner):
    model = combiner.fit(complete(gold_table({"N > N": 12})))
    first, *others = model.predict(replace(table("N", "NEW", "-"), known=np.ones(3, bool)), 2).tags.strings()
    assert first == "N"
    assert set(others) <= {"N", "NEW", None}


def test_a_foreign_tag_is_never_given(combiner):
    examples = complete(gold_table({"N > N": 30, "N > V": 30, "- > V": 10}))
    inputs = replace(examples.inputs, foreign={"f": Labels.of(f"foreign {tag}" for tag in examples.gold.strings())})
    prediction = combiner.fit(GoldTable(inputs, examples.gold, inputs)).predict(inputs, 3)
    assert set(prediction.tags.names) <= {"N", "V"}


def test_nothing_to_learn_from_is_explained(combiner, sample_stack):
    with pytest.raises(InputError, match="empty"):
        combiner.fit(sample_stack[0].examples.select(np.arange(0)))


def test_it_is_saved_whole_or_says_that_it_cannot_be(combiner, model, sample_stack, tmp_path):
    saved, test = SavedCombiner(model, {}, {}), sample_stack[0].test
    if combiner.savable:
        saved.save(tmp_path / "model")
        assert SavedCombiner.load(tmp_path / "model").model.predict(test, 3).checksum == model.predict(test, 3).checksum
    else:
        with pytest.raises(InputError, match="cannot be part of a model file"):
            saved.save(tmp_path / "model")


def test_a_word_without_a_tag_is_not_learned_from(combiner):
    examples = gold_table({"N N V > N": 30, "N N V > blank": 90, "V V N > V": 30})
    gold = examples.gold.mapped(lambda tag: None if tag == "blank" else tag)
    examples = complete(replace(examples, gold=gold))
    assert combiner.fit(examples).predict(examples.inputs).tags.strings() == ["N"] * 120 + ["V"] * 30
    with pytest.raises(InputError, match="no word has a tag"):
        combiner.fit(replace(examples, gold=Labels.missing(150)))
