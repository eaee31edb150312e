"""`efbench train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import check_output
from efbench.cli.presets import find_preset


def read_training_data(paths: list[Path], by_document: bool, **reading: Any) -> tuple[Any, str | None]:
    """The corpus, and the name of its tag column."""
    from efbench.corpus.files import read_treebank, with_column
    from efbench.formats.options import ReadOptions

    options = with_column(paths, ReadOptions(**reading))
    corpus = read_treebank(paths, options)
    return corpus.grouped_by_document() if by_document else corpus, options.column and options.column.lower()


def train(
    corpora: o.Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    column: o.Column = None,
    preset: o.Preset = "best",
    overrides: o.Overrides = None,
    config_dir: o.ConfigDir = None,
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    folds: o.Folds = 5,
    by_document: o.ByDocument = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = -1,
) -> None:
    """Train a tagger on your corpus, report its cross-validated accuracy, and save it."""
    from efbench.workflows import train as training

    check_output(output, corpora)
    with working():
        chosen = find_preset(preset, overrides, config_dir)
        corpus, column = read_training_data(
            corpora, by_document, column=column, word_column=word_column, format=format, encoding=encoding
        )
        model = training.train(corpus, chosen, column=column, folds=folds, seed=seed, jobs=jobs)
        model.save(output)
    record = model.record
    data = f"{record['tokens']:,} tokens" + (f", column {column}" if column else "")
    print(f"Accuracy under {folds}-fold cross-validation on {data}, %\n")
    width = max(map(len, record["accuracy"]))
    for name, accuracy in record["accuracy"].items():
        print(f"{name:<{width}}  {100 * accuracy:6.2f}{'  <- the model' * (name == record['system'])}")
    print(f"\nSaved {output}")
