"""`efbench run`."""

from pathlib import Path
from typing import Literal, get_args

import click

from efbench.errors import require

Shown = Literal["job", "hydra", "all"]
Info = Literal["all", "config", "defaults", "defaults-tree", "plugins", "searchpath"]
_OPTIONAL_VALUES = {"--cfg": Shown, "-c": Shown, "--info": Info, "-i": Info}


class RunCommand(click.Command):
    """--cfg and --info may go without a value, and then take their first."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        completed = []
        for argument, following in zip(args, [*args[1:], None], strict=False):
            completed.append(argument)
            choices = get_args(_OPTIONAL_VALUES.get(argument))
            if choices and following not in choices:
                completed.append(choices[0])
        return super().parse_args(ctx, completed)


@click.command(cls=RunCommand)
@click.argument("overrides", nargs=-1, metavar="[KEY=VALUE]...", help="Hydra overrides.")
@click.option("--multirun", "-m", is_flag=True, help="Sweep over values parted by commas.")
@click.option("--cfg", "-c", "shown", type=click.Choice(get_args(Shown)), help="Show the config and run nothing.")
@click.option("--package", "-p", help="With --cfg: show only this key.")
@click.option("--resolve", is_flag=True, help="With --cfg: fill in interpolations.")
@click.option("--info", "-i", type=click.Choice(get_args(Info)), help="Show how Hydra composes the config.")
@click.option(
    "--config-dir",
    "-cd",
    "--config-path",
    "-cp",
    "config_dir",
    type=Path,
    help="A folder of your own options and configs.",
)
@click.option(
    "--config-name", "-cn", default="config", help="A config in that folder, with `defaults: [config, _self_]`."
)
@click.option(
    "--shell-completion", "-sc", "completion", help='For the tab key: eval "$(efbench run -sc install=bash)".'
)
def run(
    overrides: tuple[str, ...],
    multirun: bool,
    shown: Shown | None,
    package: str | None,
    resolve: bool,
    info: Info | None,
    config_dir: Path | None,
    config_name: str,
    completion: str | None,
) -> None:
    """Train taggers, combine them, and write tables to results/.

    \b
    efbench run +experiment=brown_learned
    efbench run +experiment=brown seed=3 'taggers=[hmm,perceptron,schmid]' 'combiners=[majvote,j48]'
    efbench run -m combiners.ensemble_forest.positions=0,1,2 seed=0,1
    efbench run dataset=ud dataset.treebank=Gothic-PROIEL
    efbench run dataset=file dataset.train=a.conllu dataset.column=upos split.folds=5

    `efbench list` names the options.
    """
    from efbench.config import running
    from efbench.config.compose import explained
    from efbench.config.inspection import completion_text, config_text, show_info
    from efbench.config.launch import Launch

    require(shown or not (package or resolve), "--package and --resolve go with --cfg.")
    if not (completion or shown or info):
        result = running.run(*overrides, multirun=multirun, config_dir=config_dir, config_name=config_name, check=False)
        print(result.summary, end="")
        result.check()
        return
    with explained(config_dir):
        launch = Launch.of(overrides, multirun, config_dir, config_name)
        if completion:
            print(completion_text(launch, completion))
        elif shown:
            print(config_text(launch, shown, package, resolve), end="")
        elif info:
            show_info(launch, info)
