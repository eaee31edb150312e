"""Word clusters from raw text, as a feature for Søgaard's combiners."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from efbench.errors import require
from efbench.features.clusters import cached_clusters
from efbench.features.word_classes import word_class_lines
from efbench.output.overwriting import Guard
from efbench.runtime.progress import stage

Place = str | PathLike[str]


def cluster(
    texts: Place | Sequence[Place], output: Place | None = None, *, encoding: str = "utf-8", force: bool = False
) -> dict[str, str]:
    """Induce word clusters from files of raw text, and return each word's cluster.

    An `output` gets lines of word TAB cluster, which the feature `classes:FILE` reads.
    """
    given = list(texts) if isinstance(texts, list | tuple) else [texts]
    paths = [Path(path) for path in given if isinstance(path, str | PathLike)]
    require(paths and len(paths) == len(given), "Name the files or folders of raw text.")
    target = Path(output) if output else None
    guard = Guard("cluster", paths, force)
    guard.check(target)
    with stage("Clustering words"):
        clusters = cached_clusters(paths, encoding)
    if target:
        guard.write(target, word_class_lines(clusters))
    return clusters
