"""The commands, and what becomes of errors."""

import atexit
import gc
import io
import signal
import sys
from functools import wraps
from typing import Any

import click

import efbench
from efbench.cli import (
    agree,
    audit,
    cache,
    cluster,
    combine,
    convert,
    correct,
    evaluate,
    fetch,
    info,
    report,
    run,
    select,
    tag,
    train,
    verify,
)
from efbench.cli.console import reporting
from efbench.cli.list import list_options
from efbench.errors import EfbenchError, InputError, spelling_options_as_flags
from efbench.runtime.garbage import OBJECTS_BETWEEN_COLLECTIONS
from efbench.runtime.termination import exit_tidily_on_sigterm


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of use, not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)  # As shells expect; click would exit with 1.


def _with_verbosity(command: click.Command) -> click.Command:
    """The command, with the two options that all commands have."""
    callback = command.callback
    assert callback

    @wraps(callback)
    def call(*arguments: Any, quiet: bool, verbose: bool, **options: Any) -> Any:
        with spelling_options_as_flags(), reporting(quiet, verbose):
            return callback(*arguments, **options)

    command.callback = call
    command.params += [
        click.Option(["--quiet", "-q"], is_flag=True, help="Show no progress and no notes, only warnings and errors."),
        click.Option(["--verbose", "-v"], is_flag=True, help="Show each step of the work."),
    ]
    return command


_COMMANDS = [
    train.train,
    tag.tag,
    convert.convert,
    info.info,
    evaluate.evaluate,
    combine.combine,
    agree.agree,
    audit.audit,
    correct.correct,
    select.select,
    run.run,
    report.report,
    verify.verify,
    list_options,
    fetch.fetch,
    cluster.cluster,
    cache.cache,
]


@click.group(
    cls=_Commands,
    commands=list(map(_with_verbosity, _COMMANDS)),
    epilog="Start with `efbench tag ud:English text.txt`, or with `efbench run +experiment=sample`.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(efbench.__version__, message="efbench %(version)s", help="Show the version.")
def app() -> None:
    """Combine part-of-speech taggers into a better one, and see where and why it is better."""


def main() -> None:
    """Exits with 2 for bad usage or input, and with 1 for any other failure."""
    exit_tidily_on_sigterm()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Tags and names must not depend on the locale.
    # Else Python spends a second on looking for garbage, during imports and as it exits.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        app(prog_name="efbench")
    except (EfbenchError, OSError, MemoryError) as error:
        print(f"efbench: {str(error) or 'out of memory'}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
