"""`efbench tag`."""

from pathlib import Path
from typing import Annotated

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import check_not_stdin, check_output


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
    from efbench.workflows.output import Output
    from efbench.workflows.tag import explain_files, tag_files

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
