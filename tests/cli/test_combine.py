"""`efbench combine`."""

from pathlib import Path

import pandas as pd
import pytest
from support import as_tsv, assert_refused, conllu, summary

import efbench
from efbench.workflows.combination_methods import COMBINERS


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
    assert_refused(cli("tag", "model", new_gold), "combine")


@pytest.mark.parametrize("method", ["majvote", "dawid_skene"])
def test_without_gold_the_tags_go_to_standard_output(cli, write, method):
    files = [write(f"{n}.pos", line) for n, line in enumerate(["a/X b/N", "a/D b/N", "a/D b/V"])]
    assert cli("combine", *files, "--method", method).stdout == "a\tD\nb\tN\n\n"
    assert_refused(cli("combine", *files, "--method", "tagpair"), "Without gold")
    assert efbench.combine(files, method=COMBINERS[method]).prediction.tags.strings() == ["D", "N"]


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


@pytest.mark.parametrize("method", [[], ["--method", "dawid_skene"]])
def test_a_tie_between_two_systems_has_a_confidence_of_a_half(cli, write, method):
    files = write("a.pos", "a/D b/N\n" * 20 + "c/N"), write("b.pos", "a/D b/N\n" * 20 + "c/V")
    result = cli("combine", *files, *method, "--trust", "--output-format", "tsv")
    assert result.stdout.split()[-6:] == ["b", "N", "1.0000", "c", "N", "0.5000"]
    assert "1 of 41 words" in result.stderr


def test_the_command_and_the_function_give_the_same(cli, systems):
    (gold, *old), _ = systems
    files = ["-o", "a.tsv", "--errors", "a.csv", "--report", "a.html"]
    data, _ = summary(cli("combine", *old, "--gold", gold, "--folds", 2, "--jobs", 1, "--trust", *files, "--json"))
    result = efbench.combine(old, gold, folds=2, trust=True, output="b.tsv", errors="b.csv", report="b.html")
    assert result.summary() == data
    for extension in ("tsv", "csv", "html"):
        assert Path(f"a.{extension}").read_text() == Path(f"b.{extension}").read_text()
    assert "over the best tagger" in result.comparison.verdict()
    assert result.to_frame().tag.tolist() == efbench.read_corpus("b.tsv").gold.strings()
    assert repr(result).startswith(f"<Combination of 3 systems with {result.method}, on ")
    assert result.method in result._repr_html_()


OWN_COMBINER = """
from dataclasses import dataclass
from efbench.combiners.contract import Combiner, CombinerModel

@dataclass(frozen=True)
class FollowerModel(CombinerModel):
    def _predict(self, table, n_best):
        return table.columns[self.systems[0]]

@dataclass(frozen=True)
class Follower(Combiner):
    leader: str = "a"

    def _fit(self, examples, seed):
        return FollowerModel((self.leader,))
"""


def test_a_combiner_of_one_s_own(cli, write, monkeypatch, tmp_path):
    write("followers.py", OWN_COMBINER)
    write("conf/combiners/follower.yaml", "follower:\n  _target_: followers.Follower\n  leader: a\n")
    monkeypatch.syspath_prepend(tmp_path)
    from followers import Follower

    gold, *files = (
        write(f"{name}.pos", "".join(f"w{k}/{tag}\n" for k in range(6))) for name, tag in zip("gab", "NNV", strict=True)
    )
    options = ["--gold", gold, "--folds", 2, "--jobs", 1, "--config-dir", "conf", "--method", "follower"]
    data, scores = summary(cli("combine", *files, *options, "--set", "combiners.follower.leader=b", "--json"))
    assert (data["chosen"], scores["follower"]["accuracy"], scores["tagpair"]["accuracy"]) == ("follower", 0, 1)
    result = efbench.combine(files, gold, method=Follower("b"), folds=2)
    assert (result.method, result.prediction.tags.strings()) == ("Follower", ["V"] * 6)
    assert_refused(cli("combine", *files, *options, "--save", "model"), "plain data")
    assert_refused(cli("combine", *files, "--gold", gold, "--method", "tagpiar"), "tagpair")


def test_tables_and_lists_of_tags_are_merged_into_a_new_file(tmp_path):
    first = pd.DataFrame({"word": ["a", "boat"], "tag": ["X", "N"]})
    efbench.combine([first, [["D", "N"]], ["D", "V"]], method="majvote", output=tmp_path / "merged.tsv")
    assert efbench.read_corpus(tmp_path / "merged.tsv").sentences() == [[("a", "D"), ("boat", "N")]]


@pytest.mark.parametrize(
    "options",
    [{"folds": None}, {"seed": -1}, {"n_best": "2"}, {"method": 3}, {"model": 3}, {"tag_map": 3}, {"report": "a.html"}],
)
def test_bad_values_in_python(write, options):
    with pytest.raises(efbench.InputError):
        efbench.combine([write(f"{name}.pos", "a/D") for name in "ab"], **options)


def test_outputs_replace_only_our_own(cli, write):
    files = [write(f"{name}.pos", "a/D") for name in "ab"]
    for _ in range(2):
        assert cli("combine", *files, "-o", "merged.pos", "--save", "model").returncode == 0
    assert_refused(cli("combine", *files, "-o", files[1]), "input")
    for flag in ("-o", "--save"):
        assert_refused(cli("combine", *files, flag, write("mine.pos", "b/N")), "--force")
