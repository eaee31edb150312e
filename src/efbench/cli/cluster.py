"""`efbench cluster`."""

from pathlib import Path

import click

import efbench
from efbench.cli import options as o


@click.command()
@click.argument(
    "texts", nargs=-1, type=Path, required=True, metavar="TEXT...", help="Raw text: files, folders or zips."
)
@click.option("--output", "-o", type=Path, required=True, help="Where to write lines of word TAB cluster.")
@click.option("--encoding", default="utf-8", help="The encoding of the texts.")
@o.force
def cluster(texts: tuple[Path, ...], output: Path, encoding: str, force: bool) -> None:
    """Induce word clusters from raw text, for the feature classes:FILE."""
    clusters = efbench.cluster(texts, output, encoding=encoding, force=force)
    print(f"{len(clusters):,} words in {len(set(clusters.values())):,} clusters: {output}")
