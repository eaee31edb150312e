"""`efbench convert`."""

from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.tag import input_format, tei_choice, tei_parts


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", help="Files, folders or archives. By default, standard input.")
@o.output
@input_format
@o.output_format
@click.option("--column", multiple=True, help="The layers to carry over, parted by commas. By default, all.")
@o.word_column
@o.encoding
@o.header
@tei_parts
@tei_choice
@o.force
def convert(files: tuple[str, ...], column: tuple[str, ...], **options: Any) -> None:
    """Write a corpus in another format, with all its layers and metadata."""
    from efbench.workflows import convert as workflow

    workflow.convert(files or "-", column=o.joined(column), **options)
