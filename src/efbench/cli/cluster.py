"""`efbench cluster`."""

from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.console import working


@click.command()
@click.argument(
    "texts", nargs=-1, type=Path, required=True, metavar="TEXT...", help="Raw text: files, folders or zips."
)
@click.option("--output", "-o", type=Path, required=True, help="Where to write lines of word TAB cluster.")
@click.option("--encoding", default="utf-8", help="The encoding of the texts.")
@o.force
def cluster(texts: tuple[Path, ...], output: Path, encoding: str, force: bool) -> None:
    """Induce word clusters from raw text, for the feature classes:FILE."""
    from efbench.cli.paths import guarded
    from efbench.features.clusters import cached_clusters
    from efbench.features.word_classes import write_word_classes

    guard = guarded("cluster", [output], texts, force)
    with working():
        clusters = cached_clusters(texts, encoding)
    write_word_classes(clusters, output)
    guard.remember(output)
    print(f"{len(clusters):,} words in {len(set(clusters.values())):,} clusters: {output}")
