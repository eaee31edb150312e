"""`efbench fetch`."""

from typing import Annotated

import typer

from efbench.cli.console import working


def fetch(
    name: Annotated[str, typer.Argument(help="A dataset from `efbench list`, italian_text or italian_fields.")],
) -> None:
    """Find a dataset on this machine, or else download or build it."""
    from efbench.cli.config.compose import compose, explained, start_hydra
    from efbench.cli.config.schema import build_experiment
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
