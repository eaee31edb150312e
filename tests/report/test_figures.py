import io

import matplotlib.figure
import pandas as pd
import pytest
from PIL import Image
from support import ROOT

from efbench.experiment.store import RunStore
from efbench.report import figures
from efbench.report.drawing import draw
from efbench.report.figures.reliability import merge_bins
from efbench.report.groups import group_runs
from efbench.report.style import styles_of

THESIS = ["unigram", "brill", "hmm", "crf", "perceptron", "schmid", "majvote", "tagpair_similar", "j48"]
THESIS += ["adaboost_j48", "hoeffding", "ensemble_forest"]
BEST = ["left_to_right", "right_to_left", "lstm", "trigram", "encoder", "majvote", "sum_rule", "boosted_forest"]


@pytest.fixture(scope="module")
def results():
    return group_runs(RunStore(ROOT / "results/dta_18th_sample").runs())[0].results


@pytest.mark.parametrize("systems", [THESIS, BEST, [*THESIS, *(f"mine{n}" for n in range(40))]])
def test_markers_alone_tell_systems_apart(systems):
    assert len({(style.marker, style.fill) for style in styles_of(systems).values()}) == len(systems)


@pytest.mark.parametrize("system", ["hmm", "mine"])
def test_a_system_keeps_its_style_in_other_company(system):
    assert styles_of([system])[system] == styles_of([*BEST, "yours", system])[system]


def test_the_figures_draw_a_system_in_its_style(results):
    style = styles_of(["hmm"])["hmm"]
    curves = figures.learning_curve({100: results, 200: results})
    for figure in [*figures.accuracy(results), *figures.sentence_length(results), *curves]:
        canvas = matplotlib.figure.Figure(layout="constrained")
        figure.draw(canvas, figure.frame)
        looks = [(line.get_color(), line.get_marker()) for axes in canvas.axes for line in axes.lines]
        assert looks.count((style.colour, style.marker)) == 1, figure.name


@pytest.mark.parametrize(("tokens", "merged"), [([4, 7, 10, 3], [11, 13]), ([10, 10], [10, 10]), ([2, 3], [5])])
def test_no_bin_stays_small(tokens, merged):
    assert merge_bins(pd.DataFrame({"tokens": tokens}), 10).tokens.tolist() == merged


def test_a_figure_is_one_column_wide_and_its_bytes_repeat(results):
    figure = next(figures.calibration(results))
    files = draw(figure)
    assert files == draw(figure)
    assert b"/MediaBox [ 0 0 230.4 " in files["pdf"]
    assert b"/Type3" not in files["pdf"]
    assert Image.open(io.BytesIO(files["png"])).width == 704
