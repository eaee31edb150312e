"""`efbench run`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import click

from efbench.cli.console import working
from efbench.errors import EfbenchError, InputError, require

if TYPE_CHECKING:
    from efbench.config.job import Finished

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
    from efbench.config.compose import as_hydra_reads, explained, start_hydra
    from efbench.config.inspection import completion_text, config_text
    from efbench.config.launch import Launch

    require(shown or not (package or resolve), "--package and --resolve go with --cfg.")
    with explained(config_dir):
        arguments = as_hydra_reads(list(overrides), multirun)
        if multirun:
            arguments.append("hydra.mode=MULTIRUN")
        launch = Launch(start_hydra(config_dir), arguments, config_name)
        if completion:
            print(completion_text(launch, completion))
        elif shown:
            print(config_text(launch, shown, package, resolve), end="")
        elif info:
            launch.hydra.show_info(info, config_name, list(launch.first_config.hydra.overrides.task))
        else:
            with working():
                is_search = launch.is_search
                jobs = launch.run_sweep() if launch.is_sweep else [launch.run_once()]
                summaries = _report(jobs)
            print(summaries + (_best_trial(jobs) if is_search else ""), end="")
            _raise_failures(jobs)


def _report(jobs: list["Finished"]) -> str:
    from efbench.runtime.processes import warm_up

    warm_up(jobs[0].processes, "efbench.report.writer", "matplotlib.figure")
    from efbench.report.summary import summarise
    from efbench.report.writer import write_report

    text = ""
    for folder in filter(Path.is_dir, dict.fromkeys(Path(job.folder) for job in jobs)):
        page = write_report(folder, jobs=jobs[0].processes)
        text += summarise(folder, {job.run_id for job in jobs if job.run_id})
        text += f"\nTables: {folder / 'tables'}\nScores: {folder / 'scores.csv'}\nReport: {page}\n"
    return text


def _best_trial(jobs: list["Finished"]) -> str:
    from efbench.experiment.store import StoredRun

    best = max(jobs, key=float)
    if not best.run_id:
        return ""
    run = StoredRun.open(Path(best.folder, "runs", best.run_id))
    chosen = shlex.join(f"{key}={value}" for key, value in run.record["sweep"].items())
    return (
        f"\nBest on the development part, with {100 * best.score:.2f} for {list(run.accuracies())[-1]}: {chosen}\n"
        "To score it on the test part, run it once without the sweeper.\n"
    )


def _raise_failures(jobs: list["Finished"]) -> None:
    if failed := [job for job in jobs if job.error]:
        all_bad_input = all(job.bad_input for job in jobs)
        kind = InputError if all_bad_input else EfbenchError
        raise kind(f"{len(failed)} of {len(jobs)} jobs failed. {failed[0].error}")
