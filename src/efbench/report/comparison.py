"""A comparison of outside systems, for the terminal and as a page."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from efbench.evaluation.comparison import Comparison
from efbench.report.drawing import draw
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import Results
from efbench.report.page import report_page
from efbench.report.render import to_text
from efbench.report.sections import all_exhibits
from efbench.runtime.atomic import write_atomically

_PRINTED = ("layers", "f1", "significance", "baselines", "agreement_test", "tags_outside_gold", "confusions")
MOST_TAGS_LISTED = 8


def _exhibits(comparison: Comparison) -> list[Table | Figure]:
    exhibits = list(all_exhibits(Results({0: comparison.counts})))
    return [*_all_layers(comparison), *exhibits[:3], *_tags_outside_gold(comparison), *exhibits[3:]]


def _all_layers(comparison: Comparison) -> Iterator[Table]:
    if not comparison.layers:
        return
    accuracies = 100 * pd.DataFrame(comparison.layers).T.rename_axis("System")
    rest = f"The tables below are about {comparison.column or 'the tags'}"
    if comparison.same_words:
        yield Table("layers", "Accuracy in each layer, %", accuracies, f"{rest}.")
        return
    has_all_tags = {"upos", "feats"} <= set(accuracies)
    shown = ["tokens", "sentences", "words", *accuracies, *["alltags"] * has_all_tags]
    note = f"{rest}, on the gold's words: one that a system lacks counts as wrong."
    scores = 100 * pd.DataFrame(comparison.f1).T.rename_axis("System")
    yield Table("f1", "F1 as the CoNLL 2018 scorer has it, %", scores[shown], note)


def _tags_outside_gold(comparison: Comparison) -> Iterator[Table]:
    rows = {}
    for system, counts in comparison.tags_outside_gold().items():
        listed = [f"{tag} ({n})" for tag, n in sorted(counts.items(), key=lambda item: -item[1])]
        if len(listed) > MOST_TAGS_LISTED:
            listed[MOST_TAGS_LISTED:] = [f"and {len(listed) - MOST_TAGS_LISTED} more"]
        rows[system] = "  ".join(listed)
    if rows:
        note = "If they are other names for gold tags, rename them with --map FILE, whose lines are old TAB new."
        yield Table(
            "tags_outside_gold",
            "Tags that the gold never uses",
            pd.Series(rows).rename_axis("System").to_frame("Tags"),
            note,
        )


def comparison_text(comparison: Comparison) -> str:
    tables = (exhibit for exhibit in _exhibits(comparison) if isinstance(exhibit, Table) and exhibit.name in _PRINTED)
    return "\n".join([comparison.about, "", *(to_text(table, "") for table in tables)]).rstrip()


def write_comparison_page(comparison: Comparison, path: str | Path) -> None:
    exhibits = _exhibits(comparison)
    images = {exhibit: draw(exhibit)["png"] for exhibit in exhibits if isinstance(exhibit, Figure)}
    write_atomically(
        Path(path), report_page("Comparison", [Section("Results", "", comparison.about, exhibits)], images)
    )
