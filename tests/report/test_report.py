import csv
import os
import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import AWKWARD_TAGS, ROOT, as_tsv

from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.corpus.datasets.file import Files
from efbench.corpus.datasets.sample import Sample
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample
from efbench.experiment.runner import run_experiment
from efbench.report.exhibits import Table
from efbench.report.groups import folder_name
from efbench.report.published import published_for
from efbench.report.writer import read_sections, write_report
from efbench.taggers.hmm import Hmm
from efbench.taggers.schmid import Schmid

SMALL = Experiment(Sample(), {"hmm": Hmm(), "schmid": Schmid()}, {"ensemble_forest": EnsembleForest()}, InSample())
TAGS = [*AWKWARD_TAGS, "<script>alert(1)</script>", "~^#_"]


def tables(folder):
    return {(s.folder, e.name): e for s in read_sections(folder) for e in s.exhibits if isinstance(e, Table)}


def need(program):
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("CI") and os.geteuid() == 0 else pytest.skip)(f"needs {program}")
    return found


def test_only_seeds_are_averaged(tmp_path):
    def accuracy(experiment, **options):
        return 100 * run_experiment(experiment, tmp_path, cache_dir=tmp_path, **options).accuracies()["hmm"]

    own = [accuracy(replace(SMALL, seed=seed)) for seed in range(3)]
    changed = replace(SMALL, taggers={"hmm": Hmm(5.0)})
    other = accuracy(changed, overrides={"taggers": "hmm"})
    found = tables(tmp_path)
    assert found["", "accuracy"].frame.loc["hmm", ["Accuracy", "SD"]].tolist() == pytest.approx(
        [np.mean(own), np.std(own, ddof=1)]
    )
    assert found["taggers=hmm", "accuracy"].frame.Accuracy["hmm"] == pytest.approx(other)

    # The same name with other content, as after an edit to a config file: the earlier runs step aside, and come back.
    edited = accuracy(replace(SMALL, taggers={"hmm": Hmm(2.0)}, seed=1))
    means = {
        folder[:7]: table.frame.Accuracy["hmm"]
        for (folder, name), table in tables(tmp_path).items()
        if name == "accuracy"
    }
    assert means == pytest.approx({"": edited, "taggers": other, "earlier": np.mean(own)})
    accuracy(SMALL)
    assert tables(tmp_path)["", "accuracy"].frame.Accuracy["hmm"] == pytest.approx(np.mean(own))


def test_different_overrides_never_share_a_folder():
    values = ["a/b", "a_b", "A_b", "../../x", "x" * 300, "x" * 301]
    names = [folder_name({"dataset.train": value}) for value in values]
    assert len({name.lower() for name in names}) == len(values)
    assert all("/" not in name and len(name) < 100 for name in names)


def test_published_figures_stand_beside_ours():
    ours = Table("accuracy", "", pd.DataFrame({"Accuracy": [96.0, 50.0]}, index=["schmid", "mine"]))
    compared = published_for("brown").beside(ours)
    assert compared.frame.loc["schmid"].to_dict() == pytest.approx(
        {"Accuracy": 96.0, "Thesis": 95.7, "Difference": 0.3}
    )
    assert compared.frame.loc["mine"].isna().tolist() == [False, True, True]
    assert "Thesis, full slice" in published_for("dta_18th_sample").beside(ours).frame


@pytest.mark.parametrize(
    "experiment",
    [
        "brown",
        "brown_learned",
        "dta_19th_sample",
        "tagger_selection",
        "best_fold",
        "brown_learning_curve",
        "sogaard",
        "sogaard_features",
        "sogaard_svm",
        "sogaard_cotraining",
    ],
)
def test_every_published_table_is_regenerated(experiment):
    found, paper = tables(ROOT / "results" / experiment), published_for(experiment)
    for name, entry in paper.tables.items():
        table = next(table for (_, own_name), table in found.items() if own_name == name and paper.paper in table.note)
        labels = {
            " / ".join(label[:2]) if name == "chosen_tags" else label[0] if isinstance(label, tuple) else label
            for label in table.frame.index
        }
        assert labels >= set(entry["rows"]) - {"crf"}, name


def test_the_report_is_rebuilt_from_committed_counts(cli, tmp_path):
    committed = ROOT / "results/dta_18th_sample"
    shutil.copytree(
        committed / "runs", tmp_path / "results/dta_18th_sample/runs", ignore=shutil.ignore_patterns("*predictions*")
    )
    assert cli("report").returncode == 0
    rebuilt = sorted(tmp_path.glob("results/*/tables/*.md"))
    assert len(rebuilt) > 15
    assert all(file.read_text() == (committed / "tables" / file.name).read_text() for file in rebuilt)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory, sample):
    """A report whose tags, system names and file name all need escaping."""
    folder = tmp_path_factory.mktemp("awkward")
    names = dict(zip(dict(Counter(sample[0].gold.strings()).most_common()), TAGS, strict=False))
    (folder / "a&b_$.tsv").write_text(as_tsv([[(w, names.get(t, t)) for w, t in s] for s in sample[0].sentences()]))
    experiment = replace(
        SMALL, dataset=Files(str(folder / "a&b_$.tsv")), taggers={"$,^$ <b>": Hmm(), "schmid": Schmid()}
    )
    run_experiment(experiment, folder, cache_dir=folder)
    write_report(folder)
    return folder


def test_tags_stay_text_in_csv_and_markdown(awkward):
    from markdown_it import MarkdownIt

    with (awkward / "tables/per_tag.csv").open() as file:
        cells = {row[0] for row in csv.reader(file)}
    assert {"'=A1", "'--", "''", "None"} <= cells
    tokens = MarkdownIt().enable("table").parse((awkward / "tables/per_tag.md").read_text())
    texts = {
        token.children[0].content for token in tokens if token.children and [c.type for c in token.children] == ["text"]
    }
    assert set(TAGS) <= texts


def test_all_latex_tables_compile(awkward, tmp_path):
    files = [
        *awkward.glob("tables/*.tex"),
        *ROOT.glob("results/brown/tables/*.tex"),
        *ROOT.glob("results/sogaard/tables/*.tex"),
    ]
    body = "".join(f"{file.read_text()}\n\\clearpage\n" for file in files)
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs,longtable,graphicx}"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
    done = subprocess.run(
        [need("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


def test_the_page_in_a_browser(awkward):
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=need("chromium"), args=quiet).new_page()
        events = []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("dialog", lambda dialog: events.append(dialog.message))
        page.goto(address := (awkward / "report.html").as_uri())
        assert events == [address]
        assert set(TAGS) <= set(page.locator("td").all_inner_texts())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
        for width in (1280, 400):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_outdated_files_go_and_the_user_s_stay(tmp_path):
    stored = run_experiment(SMALL, tmp_path, cache_dir=tmp_path, overrides={"x": "1"})
    write_report(tmp_path)
    (tmp_path / "tables/notes.md").write_text("mine")
    shutil.rmtree(stored.folder)
    write_report(tmp_path)
    assert sorted(path.name for path in (tmp_path / "tables").iterdir()) == [
        "notes.md",
        "runs.csv",
        "runs.md",
        "runs.tex",
    ]
