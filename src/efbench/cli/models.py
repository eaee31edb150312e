"""The commands for models: train and tag."""

from pathlib import Path
from typing import Annotated, Any

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import check_not_stdin, check_output


def find_preset(name: str, overrides: list[str] | None, config_dir: Path | None) -> Any:
    from efbench.model.presets import PRESETS, Preset

    if name in PRESETS and not (overrides or config_dir):
        return PRESETS[name]
    from efbench.cli.compose import as_hydra_reads, compose, explained, start_hydra
    from efbench.cli.schema import build_experiment

    base = {
        "best": ["taggers=strong", "combiners=boosted_forest"],
        "fast": ["taggers=lean_perceptron", "combiners=[]"],
        "thesis": ["taggers=thesis", "combiners=ensemble_forest"],
    }.get(name, [f"+experiment={name}"])
    with explained(config_dir):
        arguments = as_hydra_reads([*base, "dataset=sample", *(overrides or [])], multirun=False)
        experiment = build_experiment(compose(start_hydra(config_dir), arguments))
    return Preset(experiment.taggers, experiment.combiners)


def read_training_data(paths: list[Path], by_document: bool, **reading: Any) -> tuple[Any, str | None]:
    """The corpus, and the name of its tag column."""
    from efbench.corpus.files import read_treebank, with_column
    from efbench.corpus.formats.options import ReadOptions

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
    from efbench.model import training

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


def tag(
    model: Annotated[Path, typer.Argument(help="A file from `efbench train`.")],
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="By default, standard input.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="tokens (one a line), sentences (tokenised, one a line), raw, or a corpus format such as conllu."
        ),
    ] = None,
    output_format: o.OutputFormat = None,
    column: Annotated[str | None, typer.Option(help="Where to write in CoNLL-U; by default, as in training.")] = None,
    word_column: o.WordColumn = None,
    encoding: o.Encoding = "utf-8",
    trust: o.Trust = False,
    n_best: o.NBest = 0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what each member said, and why the winner won.")
    ] = False,
) -> None:
    """Tag files of any size."""
    from efbench.model.ensemble import Ensemble
    from efbench.model.output import Output
    from efbench.model.tagging import explain_files, tag_files

    paths = [] if files == [Path("-")] else files or []
    output = None if output == Path("-") else output
    check_output(output, [model, *paths])
    if not paths:
        check_not_stdin(output)
    with working(shown=bool(output and paths)):
        work = explain_files if explain else tag_files
        target = Output(output, output_format, trust, n_best)
        work(
            Ensemble.load(model),
            paths,
            target,
            column=column,
            word_column=word_column,
            format=format,
            encoding=encoding,
        )
