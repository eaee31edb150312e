"""`efbench combine`."""

from pathlib import Path

import pytest
from support import as_tsv, assert_refused, conllu, summary

import efbench


@pytest.fixture
def systems(write, sample):
    """For the training and the test part: a gold file, and three systems that err on different words."""

    def files(name, sentences):
        wrong = ([[(w, "XX" if len(w) == size else t) for w, t in s] for s in sentences] for size in (2, 3, 3))
        return [write(f"{name}/{who}.tsv", as_tsv(tags)) for who, tags in zip("gabc", [sentences, *wrong], strict=True)]

    return files("old", sample[0].sentences()[:120]), files("new", sample[1].sentences())


def test_a_combiner_is_cross_validated_saved_and_applied(cli, systems):
    (gold, *old), (new_gold, *new) = systems
    data, scores = summary(
        cli("combine", *old, "--gold", gold, "--folds", 3, "--jobs", 1, "--save", "model", "-o", "cv.tsv", "--json")
    )
    assert scores["majvote"]["accuracy"] < 0.85 < 0.98 < scores[data["chosen"]]["accuracy"]
    assert efbench.evaluate(gold, ["cv.tsv"]).accuracies()["cv"] == scores[data["chosen"]]["accuracy"]
    for arguments in (new[::-1], [f"x{n}={path}" for n, path in enumerate(new)]):
        assert cli("combine", *arguments, "--model", "model", "-o", "new.conllu").returncode == 0
        assert efbench.evaluate(new_gold, ["new.conllu"]).accuracies()["new"] > 0.98
    assert_refused(cli("combine", *new[:2], "--model", "model"), "needs files for a, b, c")
    assert_refused(cli("tag", "model", new_gold), "efbench combine")


@pytest.mark.parametrize("method", ["majvote", "dawid_skene"])
def test_without_gold_the_tags_go_to_standard_output(cli, write, method):
    files = [write(f"{n}.pos", line) for n, line in enumerate(["a/X b/N", "a/D b/N", "a/D b/V"])]
    assert cli("combine", *files, "--method", method).stdout == "a\tD\nb\tN\n\n"
    assert_refused(cli("combine", *files, "--method", "tagpair"), "Without gold")


def test_in_vertical_text_the_column_that_was_read_is_written(cli, write):
    files = [write(f"{n}.vrt", f"<s>\nboats\tboat\t{tag}\n</s>\n") for n, tag in enumerate("VNN")]
    result = cli("combine", *files, "--column", 3, "--method", "majvote")
    assert result.stdout == "<s>\nboats\tboat\tN\n</s>\n"
    assert "to column 3" in result.stderr


def test_nothing_of_the_gold_gets_into_the_output(cli, write):
    sentences = [f"w{n}/NOUN/NN/gold" for n in range(6)]
    files = [write(f"{name}.conllu", conllu(*(f"w{n}/NOUN" for n in range(6)))) for name in "ab"]
    result = cli(
        "combine", *files, "--gold", write("g.conllu", conllu(*sentences)), "--folds", 2, "--jobs", 1, "-o", "-"
    )
    assert result.stdout.startswith(conllu(*(f"w{n}/NOUN" for n in range(6))))


def test_systems_with_other_tokens_and_several_layers_are_merged_saved_and_applied(cli, write):
    systems = [
        "We/PRON/_/we can't/AUX/_/can row/VERB/_/row",
        "We/PRON/_/I ca/AUX/_/can+n't/PART/_/not row/NOUN/_/row",
        "We/NOUN/_/we ca/AUX/_/can+n't/PART/_/not row/VERB/_/rower",
    ]
    files = [write(f"{number}.conllu", conllu(system)) for number, system in enumerate(systems)]
    assert cli("combine", *files, "--method", "majvote", "--save", "model", "-o", "a.conllu").returncode == 0
    expected = "# text = We can't row\n" + conllu("We/PRON/_/we ca/AUX/_/can+n't/PART/_/not row/VERB/_/row")
    assert Path("a.conllu").read_text().endswith(expected)
    assert cli("combine", *files, "--model", "model").stdout.endswith(expected)
    assert_refused(cli("combine", files[0], write("other.conllu", conllu("They/PRON"))), "different texts")
