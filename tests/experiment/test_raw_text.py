from pathlib import Path

import pandas as pd
from support import SAMPLE

from efbench.experiment.raw_text import _text_comments

RUN = ("run", "taggers=lean_perceptron", "combiners=[]", "jobs=1", "cache_dir=cache")
STUDY = "study._target_=efbench.experiment.raw_text.RawText"


def scores(result):
    assert result.returncode == 0, result.stderr
    (file,) = Path("results").glob("*/scores.csv")
    return pd.read_csv(file).set_index("system")


def test_a_corpus_without_spacing_loses_little_to_text_comments(cli):
    found = scores(cli(*RUN, STUDY, "dataset=sample"))
    assert found.loc["from_gold_words", "words"] == 1
    assert found.loc["from_raw_text", "tags"] > found.loc["from_gold_words", "tags"] - 0.03


def test_a_sweep_over_corpora_gets_a_table_of_all_scores_from_raw_text(cli):
    assert cli(*RUN, STUDY, "-m", "dataset=file", f"dataset.train={SAMPLE}", "dataset.column=upos,xpos").returncode == 0
    tables = [file.read_text("utf-8") for file in Path("results").glob("*/tables/**/scores.md")]
    assert any("From raw text: all scores" in table and "Sentences" in table for table in tables)


def test_running_text_comes_from_comments_however_they_are_spaced(write):
    file = write("a.conllu", "# text =One.\n# text_en = No.\n# text = Two.\n# newpar\n#text= Three.\n")
    assert _text_comments([file]) == "One. Two. \n\nThree. "


def test_all_layers_of_a_real_treebank_stay_above_their_floors(cli, data_dir):
    found = scores(cli(*RUN, STUDY, "dataset=ud", "dataset.treebank=Welsh-CCG", "split.development=true"))
    floors = {"sentences": 0.9, "words": 0.99, "tags": 0.935, "feats": 0.9, "lemma": 0.955}
    assert {name: floor for name, floor in floors.items() if found.loc["from_raw_text", name] < floor} == {}
