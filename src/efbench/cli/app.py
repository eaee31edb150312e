"""The commands, and what becomes of errors."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from efbench.cli import (
    audit,
    cache,
    cluster,
    combine,
    correct,
    evaluate,
    fetch,
    report,
    run,
    select,
    tag,
    train,
    verify,
)
from efbench.cli.console import show_progress
from efbench.cli.list import list_options
from efbench.errors import EfbenchError, InputError
from efbench.runtime.termination import exit_tidily_on_sigterm

app = typer.Typer(
    help="Combine part-of-speech taggers into a better one, and see where and why it is better.",
    epilog="Start with: efbench run +experiment=sample",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(train.train)
app.command()(tag.tag)
app.command()(evaluate.evaluate)
app.command()(combine.combine)
app.command()(audit.audit)
app.command()(correct.correct)
app.command()(select.select)
app.command(cls=run.RunCommand)(run.run)
app.command()(report.report)
app.command()(verify.verify)
app.command("list")(list_options)
app.command()(fetch.fetch)
app.command()(cluster.cluster)
app.command()(cache.cache)


def _show_version(asked: bool) -> None:
    if asked:
        import importlib.metadata

        print(f"efbench {importlib.metadata.version('efbench')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", is_eager=True, callback=_show_version)
    ] = False,
) -> None:
    show_progress()


def main() -> None:
    """Exits with 2 for bad usage or input, and with 1 for any other failure."""
    exit_tidily_on_sigterm()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Tags and names must not depend on the locale.
    # Else Python spends a second on looking for garbage, during imports and as it exits.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="efbench")
    except (EfbenchError, OSError, MemoryError) as error:
        print(f"efbench: {str(error) or 'out of memory'}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
