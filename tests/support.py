"""Small ways to write corpora and tables by hand, and to find all bundled options."""

import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

from efbench.config.catalogue import bundled_configs
from efbench.config.compose import start_hydra
from efbench.config.launch import Launch
from efbench.config.schema import build_experiment
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.sample import SAMPLE_FILE
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.predictions.table import GoldTable, PredictionTable

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
SAMPLE = SAMPLE_FILE
EFBENCH = [sys.executable, "-m", "efbench"]
QUICK = ["taggers=[unigram,hmm]", "combiners=[majvote]", "protocol=in_sample", "jobs=1", "cache_dir=cache"]
AWKWARD_WORDS = [
    "#",
    "#tag",
    "_",
    "/",
    "1/2",
    '"',
    "NA",
    "null",
    "None",
    "<b>",
    "a\u00a0b",
    "a\x85b",
    "a\u2028b",
    "e\u0301",
    "=1+1",
    "-",
]
AWKWARD_TAGS = ["''", "$,", "?", "*", "%", "None", "{a}", "<i>", "a&b", "\\x", "[1]", "--", "=A1", "|"]


def corpus(*sentences):
    """From lines like `the/D dog/N`."""
    return Corpus.of([tuple(token.rsplit("/", 1)) for token in sentence.split()] for sentence in sentences)


def table(*rows):
    """From rows like `N V -`, a sentence each: the systems are a, b, c and so on, and `-` is no answer."""
    columns = zip(*(row.split() for row in rows), strict=True)
    predictions = (Prediction(Labels.of(None if tag == "-" else tag for tag in column)) for column in columns)
    return PredictionTable(Text.of([["w"]] * len(rows)), dict(zip("abcdefgh", predictions, strict=False)))


def gold_table(counts):
    """From {`N V > N`: how often}, where the gold tag follows the arrow."""
    rows = [row.split(" > ") for row, count in counts.items() for _ in range(count)]
    return GoldTable(table(*(votes for votes, _ in rows)), Labels.of(gold for _, gold in rows))


def accuracy(prediction, gold):
    return is_right(prediction, gold).mean()


def as_tsv(sentences):
    return "".join("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in sentences)


def configured(*overrides):
    return build_experiment(Launch(start_hydra(None), overrides).first_config)


def single_options(group):
    """The options of a group that define one system of their own name."""
    files = sorted((bundled_configs() / group).glob("*.yaml"))
    return [file.stem for file in files if list(yaml.safe_load(file.read_text("utf-8"))) == [file.stem]]


def efbench(*arguments, **options):
    """Runs the command in a process of its own."""
    return subprocess.run([*EFBENCH, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)


def assert_refused(result, *words):
    """Exit status 2, and a message with these words instead of a traceback."""
    assert result.returncode == 2, result.stderr
    assert "Traceback" not in result.stderr
    for word in words:
        assert str(word) in result.stderr


def summary(result):
    """What `--json` printed, and its systems by name."""
    assert result.returncode == 0, result.stderr
    data = json.loads(result.stdout)
    return data, {system["name"]: system for system in data["systems"]}


def conllu(*sentences):
    """From sentences like `We/PRON/PRP/we row/VERB`: a word's UPOS, XPOS and lemma follow it. `+` glues two words."""
    lines = []
    for sentence in sentences:
        for number, (token, glue) in enumerate(re.findall(r"([^ +]+)(\+?)", sentence), 1):
            word, upos, xpos, lemma = [*token.split("/"), "_", "_", "_"][:4]
            lines.append("\t".join([str(number), word, lemma, upos, xpos, *"____", "SpaceAfter=No" if glue else "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"
