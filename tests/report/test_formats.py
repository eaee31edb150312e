import csv
import os
import re
import shutil
import subprocess
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support import AWKWARD_TAGS, ROOT, as_tsv

from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.datasets.file import Files
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample
from efbench.experiment.runner import run_experiment
from efbench.report.contents import Contents
from efbench.report.exhibits import Heading, Table
from efbench.report.latex import figure_to_latex, to_latex
from efbench.report.names import readable
from efbench.report.render import to_csv, to_markdown, to_text
from efbench.report.report_page import report_page
from efbench.report.writer import read_sections, write_report
from efbench.taggers.hmm import Hmm
from efbench.taggers.schmid import Schmid

TAGS = [*AWKWARD_TAGS, "<script>alert(1)</script>", "~^#_"]
SWEEP = Table(
    "sweep",
    "Accuracy",
    pd.DataFrame(
        {"in_sample": [95.5, 96.25], "SD": [0.1, np.nan]},
        index=pd.Index(["ensemble_forest", "my_tagger"], name="System"),
    ),
    best={("my_tagger", "in_sample")},
    spreads={"in_sample": "SD"},
    headings={"in_sample": Heading("protocol", "in_sample")},
)


def need(program):
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("CI") and os.geteuid() == 0 else pytest.skip)(f"needs {program}")
    return found


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("adaboost_j48", "AdaBoost on J48"),
        ("bayes_knn_fields_suffix", "Bayes/kNN + fields + suffixes"),
        ("full_min10_no_error", "Full trees, min. 10, no error"),
        ("majvote[hmm+mine]", "MajVote on HMM + mine"),
        ("strong, out_of_fold", "Strong set, Out of fold"),
        ("my_suffix", "my_suffix"),
        ("mine[a+b]", "mine[a+b]"),
    ],
)
def test_readable_names(key, name):
    assert readable(key) == name


def test_readers_get_names_and_programs_get_ids():
    assert to_markdown(SWEEP, "").splitlines()[2:] == [
        "| System | In sample (protocol) |",
        "| --- | --: |",
        "| EnsembleForest | 95.50 ± 0.10 |",
        "| my_tagger | **96.25** |",
    ]
    assert to_csv(SWEEP) == "System,in_sample,SD\nensemble_forest,95.5,0.1\nmy_tagger,96.25,\n"
    assert to_text(SWEEP, "").splitlines()[2:7] == [
        "                 _ protocol _",
        "System              in_sample",
        "---------------  ------------",
        "ensemble_forest  95.50 ± 0.10",
        "my_tagger              *96.25",
    ]


def test_a_narrow_table_takes_one_column():
    latex = to_latex(SWEEP, "On Brown.", "study/a b%")
    assert latex.startswith(r"\begin{table}")
    assert "\\caption{Accuracy. On Brown.}\n\\label{tab:study:a-b-:sweep}" in latex
    assert r"EnsembleForest & 95.50 $\pm$ 0.10 \\" in latex
    assert r"my\_tagger & \textbf{96.25} \\" in latex


def test_a_tag_that_looks_like_an_id_keeps_its_spelling():
    table = Table("per_tag", "", pd.DataFrame({"F1": [1.0]}, index=pd.Index(["tree"], name="Tag")))
    assert "| tree | 1.00 |" in to_markdown(table, "")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory, sample):
    """A report whose tags, system names and file name all need escaping."""
    folder = tmp_path_factory.mktemp("awkward")
    names = dict(zip(dict(Counter(sample[0].gold.strings()).most_common()), TAGS, strict=False))
    (folder / "a&b_$.tsv").write_text(as_tsv([[(w, names.get(t, t)) for w, t in s] for s in sample[0].sentences()]))
    taggers = {"$,^$ <b>": Hmm(), "schmid": Schmid()}
    experiment = Experiment(
        Files(str(folder / "a&b_$.tsv")), taggers, {"ensemble_forest": EnsembleForest()}, InSample()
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


def compile_two_columns(floats, folder, graphics="."):
    """The log of an article in two columns."""
    preamble = (
        r"\documentclass[twocolumn]{article}\usepackage[T1]{fontenc}\usepackage{booktabs,graphicx}"
        rf"\graphicspath{{{{{graphics}/}}}}"
    )
    body = "\\clearpage\n".join(floats)
    (folder / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
    command = [need("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return done.stdout


def test_tables_and_figures_fit_a_two_column_page(awkward, tmp_path):
    floats = []
    for folder in [awkward, *(ROOT / "results" / name for name in ("brown", "tagger_selection", "sogaard"))]:
        for section in read_sections(folder):
            place = f"{folder.name}/{section.folder}"
            for exhibit in section.exhibits:
                if isinstance(exhibit, Table):
                    floats.append(to_latex(exhibit, section.about, place))
                elif folder == awkward:
                    floats.append(figure_to_latex(exhibit, section.about, place))
    log = compile_two_columns(floats, tmp_path, awkward.parent)
    assert "too large" not in log
    assert not [excess for excess in re.findall(r"Overfull .hbox .(\d+)", log) if int(excess) > 10]
    labels = re.findall(r"newlabel{(.*?)}", (tmp_path / "all.aux").read_text())
    assert len(set(labels)) == len(floats)
    assert "tab:brown:accuracy" in labels


def test_a_table_beyond_the_page_goes_on_in_further_floats(tmp_path):
    values = np.arange(100 * 30).reshape(100, 30) + 0.5
    table = Table("big", "Big", pd.DataFrame(values, columns=[f"c{n}" for n in range(30)]).rename(index=str))
    latex = to_latex(table, "")
    assert sorted(map(float, re.findall(r"\d+\.50", latex))) == values.ravel().tolist()
    assert latex.count(r"\begin{table*}") == latex.count("(continued)") + 1 > 3
    assert "too large" not in compile_two_columns([latex], tmp_path)


def test_the_page_in_a_browser(awkward, tmp_path):
    from playwright.sync_api import sync_playwright

    shutil.copy(ROOT / "results/raw_text/archive.json.gz", tmp_path)
    contents = Contents.read(tmp_path)
    wide_page = tmp_path / "wide.html"
    images = {figure: "" for section in contents.sections for figure in section.figures}
    wide_page.write_text(report_page(contents, images, {}))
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

        page.set_viewport_size({"width": 1280, "height": 800})
        assert "ranks first" in page.locator("#answer").inner_text()
        assert page.locator("table").first.bounding_box()["y"] < 600
        page.locator("#errors").scroll_into_view_if_needed()
        assert "Confusion matrix" in page.locator("#errors .explorer:has(table)").inner_text()

        page.goto(wide_page.as_uri())
        widths = page.evaluate("[...document.querySelectorAll('.scroll')].map(e => e.scrollWidth - e.clientWidth)")
        assert len(widths) > 2
        assert not any(widths)
