import io
import warnings
from functools import partial

import matplotlib.figure
import matplotlib.text
import pandas as pd
import pytest
from PIL import Image
from support import ROOT

from efbench.experiment.store import RunStore
from efbench.report import figures
from efbench.report.drawing import draw, laid_out
from efbench.report.exhibits import Figure
from efbench.report.figures.bars import draw_bars
from efbench.report.figures.heat_map import heat_map
from efbench.report.figures.lines import draw_lines
from efbench.report.figures.losses import draw_losses
from efbench.report.figures.reliability import merge_bins
from efbench.report.groups import group_runs
from efbench.report.names import readable
from efbench.report.results import Results
from efbench.report.style import styles_of
from efbench.report.writer import read_sections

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


def texts_outside(figure):
    """Also fails if matplotlib lacks a letter."""
    with warnings.catch_warnings(action="error"), laid_out(figure) as canvas:
        unused_ticks = {
            label
            for axes in canvas.axes
            for axis in (axes.xaxis, axes.yaxis)
            for tick in [*axis.majorTicks, *axis.minorTicks]
            if tick not in axis._update_ticks()
            for label in (tick.label1, tick.label2)
        }
        shown = [
            t
            for t in canvas.findobj(matplotlib.text.Text)
            if t.get_visible() and t.get_text() and t not in unused_ticks
        ]
        assert shown
        page = canvas.bbox.padded(2)
        return [
            t.get_text() for t in shown if not all(page.contains(*corner) for corner in t.get_window_extent().corners())
        ]


@pytest.mark.parametrize("experiment", ["ensemble_forest_variants", "best_masakhapos", "brown_learning_curve"])
def test_the_text_of_a_committed_figure_lies_inside_it(experiment):
    figure = next(figure for section in read_sections(ROOT / "results" / experiment) for figure in section.figures)
    assert texts_outside(figure) == []


def test_long_names_in_any_script_lie_inside_every_kind_of_figure(results):
    names = ["தமிழ் குறிப்பான்", "中文标注器", "W" * 70, "my tagger, " * 12]
    points = pd.DataFrame(
        [(name, setting, 90 + n, 1) for n, name in enumerate(names) for setting in ("1", "2")],
        columns=["system", "setting", "score", "spread"],
    )
    grid = pd.DataFrame([[90.0, 91, 92, 93]] * 4, names, names).rename_axis(index=names[3], columns=names[2])
    labels = {"names": readable, "x_label": names[3], "y_label": names[2]}
    new_names = dict(zip(results.taggers, names, strict=False))
    counts = {
        name: {**table, "system": [new_names.get(system, system) for system in table["system"]]}
        for name, table in results._counts[0].items()
        if "system" in table
    }
    renamed = Results({0: counts})
    for figure in [
        Figure("lines", "", points, partial(draw_lines, **labels)),
        Figure("bars", "", points.assign(setting=names[:2] * 4), partial(draw_bars, **labels)),
        Figure("losses", "", pd.concat({"": grid}, names=["part", "system"]), partial(draw_losses, names=readable)),
        heat_map("grid", "", grid),
        *figures.accuracy(renamed),
        next(figures.sentence_length(renamed)),
        *figures.learning_curve({100: renamed, 200: renamed}),
    ]:
        assert texts_outside(figure) == [], figure.name
