"""`efbench run`."""

from typing import Annotated

import typer

from efbench.cli.console import working
from efbench.cli.options import ConfigDir
from efbench.errors import EfbenchError, InputError


def run(
    overrides: Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Hydra overrides.")] = None,
    multirun: Annotated[bool, typer.Option("--multirun", "-m", help="Sweep over values parted by commas.")] = False,
    show_config: Annotated[bool, typer.Option("--cfg", help="Show the composed config and run nothing.")] = False,
    config_dir: ConfigDir = None,
) -> None:
    """Train taggers, combine them, and write tables to results/.

    \b
    efbench run +experiment=brown_learned
    efbench run +experiment=brown seed=3 'taggers=[hmm,perceptron,schmid]' 'combiners=[majvote,j48]'
    efbench run -m +experiment=brown split.sentences=500,1000,2000 seed=0,1,2 hydra/launcher=joblib
    efbench run dataset=file dataset.train=a.conllu dataset.test=b.conllu dataset.column=upos

    `efbench list` names the options.
    """
    from hydra.types import RunMode
    from omegaconf import OmegaConf

    from efbench.cli.config import launch
    from efbench.cli.config.compose import CONFIG_NAME, as_hydra_reads, explained, start_hydra
    from efbench.runtime.processes import warm_up

    with working(), explained(config_dir):
        hydra = start_hydra(config_dir)
        overrides = [o for o in overrides or [] if not (show_config and o == "job")]  # Hydra's own `--cfg job`.
        arguments = as_hydra_reads(overrides, multirun)
        if show_config:
            config = launch.first_job(hydra, arguments)
            print(OmegaConf.to_yaml(OmegaConf.masked_copy(config, [str(k) for k in config if k != "hydra"])), end="")
            return
        sweep = multirun or hydra.get_mode(CONFIG_NAME, arguments) == RunMode.MULTIRUN
        jobs = launch.run_sweep(hydra, arguments) if sweep else [launch.run_once(hydra, arguments)]

        warm_up(jobs[0].processes, "efbench.report.writer", "matplotlib.figure")
        from efbench.report.summary import summarise
        from efbench.report.writer import write_report

        folders = [folder for folder in dict.fromkeys(job.folder for job in jobs) if folder.is_dir()]
        pages = [write_report(folder, jobs=jobs[0].processes) for folder in folders]
    for folder, page in zip(folders, pages, strict=True):
        print(summarise(folder, {job.run_id for job in jobs if job.run_id}))
        print(f"Tables: {folder / 'tables'}\nReport: {page}")
    if failed := [job for job in jobs if job.error]:
        kind = InputError if len(failed) == len(jobs) and all(job.bad_input for job in failed) else EfbenchError
        raise kind(f"{len(failed)} of {len(jobs)} jobs failed. {failed[0].error}")
