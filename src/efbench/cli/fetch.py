"""`efbench fetch`."""

import click

from efbench.cli.console import working


@click.command()
@click.argument("name", help="A dataset from `efbench list`, italian_text or italian_fields.")
@click.argument("overrides", nargs=-1, metavar="[KEY=VALUE]...", help="Such as dataset.treebank=Gothic-PROIEL.")
def fetch(name: str, overrides: tuple[str, ...]) -> None:
    """Find a dataset on this machine, or else download or build it."""
    from efbench.features import italian

    with working():
        if name == "italian_text":
            found = "\n".join(map(str, italian.raw_text()))
        elif name == "italian_fields":
            found = f"Semantic fields for {len(italian.semantic_fields()):,} lemmas"
        else:
            found = _dataset(name, overrides)
    print(found)


def _dataset(name: str, overrides: tuple[str, ...]) -> str:
    from efbench.cli.config.compose import as_hydra_reads, compose, explained, start_hydra
    from efbench.cli.config.schema import build_experiment

    with explained(None):
        config = compose(start_hydra(None), as_hydra_reads([f"dataset={name}", *overrides], multirun=False))
    data = build_experiment(config).dataset.load()
    text = data.corpus.text
    return f"Found {data.title}: {text.n_sentences:,} sentences, {text.n_tokens:,} tokens"
