import json

from support import FIXTURES, SAMPLE, assert_refused

import efbench


def test_info_tells_what_a_model_learned_from(cli, write):
    write("words.tsv", "yawl\tNN\nketch\tNN\n")
    model = efbench.train(SAMPLE, "fast", column="xpos", lexicon="words.tsv", output="my.model")
    described = json.loads(cli("info", "my.model", "--json").stdout)
    assert described == efbench.info("my.model").to_dict() == efbench.info(model).to_dict()
    assert (described["version"], described["preset"]) == (efbench.__version__, "fast")
    assert described["corpus"] == {"files": ["sample.conllu"], "sentences": 322, "words": 3554}
    assert described["sources"] == ["a lexicon of 2 words (words.tsv)"]
    assert "PRP$" in described["layers"]["xpos"]["tagset"]
    assert f"{model.record['layers']['xpos']:.1%} for xpos" in described["methods"]
    assert cli("info", "my.model").stdout == f"{efbench.info(model)}\n"
    assert str(SAMPLE.parent) not in str(efbench.info(model))


def test_a_model_of_the_first_release_is_described():
    described = efbench.info(FIXTURES / "format1-best.model")
    assert (described.version, described.preset, described.combiner) == ("0.1.0", None, "boosted_forest")
    assert list(described.layers) == ["xpos"]


def test_what_is_no_model_is_refused(cli):
    assert_refused(cli("info", SAMPLE), "not an efbench model")
