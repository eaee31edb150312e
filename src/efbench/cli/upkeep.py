"""The commands for data and caches: fetch, cluster and cache."""

import re
import shutil
from pathlib import Path
from typing import Annotated, Literal

import typer

from efbench.cli.console import working
from efbench.errors import require
from efbench.locations import prediction_folder, user_cache


def fetch(
    name: Annotated[str, typer.Argument(help="A dataset from `efbench list`, italian_text or italian_fields.")],
) -> None:
    """Find a dataset on this machine, or else download or build it."""
    from efbench.cli.compose import compose, explained, start_hydra
    from efbench.cli.schema import build_experiment
    from efbench.features import italian

    with working(), explained(None):
        if name == "italian_text":
            found = "\n".join(map(str, italian.raw_text()))
        elif name == "italian_fields":
            found = f"Semantic fields for {len(italian.semantic_fields()):,} lemmas"
        else:
            data = build_experiment(compose(start_hydra(None), [f"dataset={name}"])).dataset.load()
            found = (
                f"Found {data.title}: {data.corpus.text.n_sentences:,} sentences, {data.corpus.text.n_tokens:,} tokens"
            )
    print(found)


def cluster(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="Raw text: files, folders or zips.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write lines of word TAB cluster.")],
    encoding: Annotated[str, typer.Option(help="The encoding of the texts.")] = "utf-8",
) -> None:
    """Induce word clusters from raw text, for the feature classes:FILE."""
    from efbench.cli.paths import check_output
    from efbench.features.clusters import cached_clusters
    from efbench.features.word_classes import write_word_classes

    check_output(output, texts)
    with working():
        clusters = cached_clusters(texts, encoding)
    write_word_classes(clusters, output)
    print(f"{len(clusters):,} words in {len(set(clusters.values())):,} clusters: {output}")


def cache(
    action: Annotated[Literal["show", "clear"], typer.Argument()] = "show",
    cache_dir: Annotated[Path | None, typer.Option(help="The cache_dir of your runs, if you set one.")] = None,
) -> None:
    """Show or clear what has been computed and kept. Downloads stay."""
    require(cache_dir is None or not cache_dir.is_file(), f"{cache_dir} is not a folder.")
    folders = [prediction_folder(cache_dir)]
    folders += [] if cache_dir else [user_cache() / name for name in ("clusters", "vectors", "kernels")]
    for folder in folders:
        # Only our own names, in case the folder is shared with the user's files.
        entries = [e for e in folder.glob("*") if re.fullmatch(r"[0-9a-f]{16,64}(\.\w+)?|\.\w{32}\.partial", e.name)]
        size = sum(file.stat().st_size for entry in entries for file in (entry, *entry.rglob("*")) if file.is_file())
        if action == "clear":
            for entry in entries:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink(missing_ok=True)
        print(f"{folder}: {'removed ' * (action == 'clear')}{len(entries)} entries, {size / 2**20:.1f} MB")
