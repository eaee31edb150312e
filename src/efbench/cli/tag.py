"""`efbench tag`."""

from pathlib import Path
from typing import Annotated

import typer

from efbench.cli import options as o
from efbench.cli.console import progress_bar
from efbench.cli.paths import check_not_stdin, check_output
from efbench.errors import require


def tag(
    model: Annotated[Path, typer.Argument(help="A file from `efbench train`.")],
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help="By default, standard input.")] = None,
    output: o.Output = None,
    format: Annotated[
        str | None,
        typer.Option(help="raw, lines (a sentence each), sentences (tokenised), tokens, or a corpus format."),
    ] = None,
    output_format: o.OutputFormat = None,
    column: Annotated[
        list[str] | None, typer.Option(help="Where a model's one layer goes; or which of its layers to write.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Fill only the blanks, with the rest as context.")] = False,
    lexicon: o.Lexicon = None,
    word_column: o.WordColumn = None,
    encoding: o.Encoding = "utf-8",
    header: o.Header = None,
    trust: o.Trust = False,
    n_best: o.NBest = 0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what each member said, and why the winner won.")
    ] = False,
    jobs: o.Jobs = -1,
    shard: Annotated[
        str, typer.Option(metavar="K/N", help="With -o FOLDER/, do only the K-th of N shares of the files.")
    ] = "1/1",
    force: o.Force = False,
) -> None:
    """Annotate raw or tokenised files of any size."""
    from efbench.formats.options import ReadOptions
    from efbench.workflows.guard import Guard
    from efbench.workflows.output import Output
    from efbench.workflows.tag import ModelFile, Shard, Tagging, explain_files, tag_files
    from efbench.workflows.writing import Scores

    paths = [] if files == [Path("-")] else files or []
    target = Output.of(output, output_format)
    check_output(target.path, [model, lexicon, *paths], target.is_folder)
    if not paths:
        check_not_stdin(target.path)
    options = ReadOptions(o.joined(column), word_column, format, encoding, header)
    tagging = Tagging(ModelFile(model, lexicon), options, Scores(trust, n_best), keep)
    share = Shard.parse(shard)
    require(share.n_shards == 1 or target.is_folder, "Shards need a folder to write to: give -o FOLDER/.")
    guard = Guard("tag", paths, force)
    if explain:
        explain_files(tagging, paths, target, guard)
        return
    with progress_bar(shown=bool(target.path)) as advance:
        tag_files(tagging, paths, target, guard, jobs, advance, share)
