"""`efbench list`."""

from pathlib import Path

import click

from efbench.cli import options as o
from efbench.config.catalogue import GROUPS, options

_KINDS = {
    "experiments": "experiment",
    "datasets": "dataset",
    "taggers": "taggers",
    "combiners": "combiners",
    "protocols": "protocol",
}


@click.command("list")
@click.argument(
    "kind", type=click.Choice([*_KINDS, "languages"], case_sensitive=False), required=False, metavar="[KIND]"
)
@o.config_dir
def list_options(kind: str | None, config_dir: Path | None) -> None:
    """List the experiments, datasets, taggers, combiners and protocols, or one such KIND.

    `efbench list languages` shows the languages and treebanks that ud:NAME can stand for.
    """
    if kind == "languages":
        _print_languages()
        return
    for group in [_KINDS[kind]] if kind else GROUPS:
        print(GROUPS[group])
        for name, summary in options(group, config_dir).items():
            print(f"  {name:<26}{summary}")
        print()
    if not kind:
        print("Languages (ud:NAME): see `efbench list languages`")


def _print_languages() -> None:
    from efbench.fetching.ud_languages import languages

    groups = {
        "Languages with a model, as in ud:Italian, ud:it or ud:Italian-ParTUT. The default comes first.": True,
        "Languages with small treebanks, which may have only a test part": False,
    }
    for heading, has_model in groups.items():
        print(heading)
        for language in languages():
            if bool(language.trainable) == has_model:
                treebanks = sorted(language.treebanks, key=lambda name: name != language.default)
                print(f"  {language.name:<31}{' '.join(language.codes):<15}{', '.join(treebanks)}")
        print()
