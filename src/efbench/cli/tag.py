"""`efbench tag`."""

from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.console import progress_bar
from efbench.cli.paths import check_not_stdin, check_output
from efbench.errors import require


@click.command()
@click.argument("model", type=Path, help="A file from `efbench train`.")
@click.argument("files", nargs=-1, type=Path, metavar="[FILE]...", help="By default, standard input.")
@o.output
@click.option("--format", help="raw, lines (a sentence each), sentences (tokenised), tokens, or a corpus format.")
@o.output_format
@click.option("--column", multiple=True, help="Where a model's one layer goes; or which of its layers to write.")
@click.option("--keep", is_flag=True, help="Fill only the blanks, with the rest as context.")
@o.lexicon
@o.word_column
@o.encoding
@o.header
@o.trust
@o.n_best
@click.option("--explain", is_flag=True, help="Show what each member said, and why the winner won.")
@o.jobs
@click.option(
    "--shard", default="1/1", metavar="K/N", help="With -o FOLDER/, do only the K-th of N shares of the files."
)
@o.force
def tag(
    model: Path,
    files: tuple[Path, ...],
    output: str | None,
    format: str | None,
    output_format: str | None,
    column: tuple[str, ...],
    keep: bool,
    lexicon: Path | None,
    word_column: str | None,
    encoding: str,
    header: bool | None,
    trust: bool,
    n_best: int,
    explain: bool,
    jobs: int,
    shard: str,
    force: bool,
) -> None:
    """Annotate raw or tokenised files of any size."""
    from efbench.formats.options import ReadOptions
    from efbench.output.destination import Output
    from efbench.output.overwriting import Guard
    from efbench.output.writing import Scores
    from efbench.workflows.tag import ModelFile, Shard, Tagging, explain_files, tag_files

    paths = [] if files == (Path("-"),) else list(files)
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
