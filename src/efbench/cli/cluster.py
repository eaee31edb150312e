"""`efbench cluster`."""

from pathlib import Path
from typing import Annotated

import typer

from efbench.cli.console import working
from efbench.cli.options import Force


def cluster(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT", help="Raw text: files, folders or zips.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write lines of word TAB cluster.")],
    encoding: Annotated[str, typer.Option(help="The encoding of the texts.")] = "utf-8",
    force: Force = False,
) -> None:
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
