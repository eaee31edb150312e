"""Options that `audit`, `select` and `correct` share."""

import click

tagset = click.option(
    "--tagset",
    multiple=True,
    metavar="[LAYER=]FILE",
    help="A layer's values, one a line, perhaps with TAB description.",
)
