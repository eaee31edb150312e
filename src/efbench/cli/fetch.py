"""`efbench fetch`."""

import click


@click.command()
@click.argument("name", help="ud:NAME, a dataset from `efbench list`, italian_text or italian_fields.")
@click.argument("overrides", nargs=-1, metavar="[KEY=VALUE]...", help="Such as dataset.treebank=Gothic-PROIEL.")
def fetch(name: str, overrides: tuple[str, ...]) -> None:
    """Find a dataset on this machine, or else download or build it. For ud:NAME, also train its model."""
    from efbench.features import italian
    from efbench.fetching.ud_languages import name_after_prefix

    if name_after_prefix(name) is not None:
        from efbench.workflows.load import model_file

        print(model_file(name))
    elif name == "italian_text":
        print("\n".join(map(str, italian.raw_text())))
    elif name == "italian_fields":
        print(f"Semantic fields for {len(italian.semantic_fields()):,} lemmas")
    else:
        print(_dataset(name, overrides))


def _dataset(name: str, overrides: tuple[str, ...]) -> str:
    from efbench.config.compose import as_hydra_reads, compose, explained, start_hydra
    from efbench.config.schema import build_experiment

    with explained(None):
        config = compose(start_hydra(None), as_hydra_reads([f"dataset={name}", *overrides], multirun=False))
    data = build_experiment(config).dataset.load()
    text = data.corpus.text
    return f"Found {data.title}: {text.n_sentences:,} sentences, {text.n_tokens:,} tokens"
