"""`write_reports`, the function behind `efbench report`."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from efbench.errors import option, require
from efbench.experiment.store import experiment_folders, has_runs
from efbench.report.experiment_page import write_archive
from efbench.report.front_page import write_front_page
from efbench.report.writer import write_report
from efbench.runtime.processes import share
from efbench.runtime.progress import stage


def write_reports(
    folder: str | os.PathLike[str] = "results",
    *,
    archive: bool = False,
    figures: str | Sequence[str] = (),
    jobs: int = -1,
    config_dir: str | os.PathLike[str] | None = None,
) -> list[Path]:
    """Write the tables, figures and pages of stored runs, as `efbench report` does. It trains nothing.

    Args:
        folder: An experiment's folder, or the folder of all, which also gets a front page.
        archive: Whether to pack each experiment's runs into one file, with a Markdown page, to be committed.
        figures: With `archive` and one experiment, further figures to keep beside the archive.
        jobs: The number of processes, or -1 for one per core.
        config_dir: A folder of your own options, where your experiments' questions are found.

    Returns:
        The archives and pages that were written.
    """
    require(isinstance(folder, str | os.PathLike), f"folder must be a path, not {folder!r}.")
    root = Path(folder)
    own_configs = None if config_dir is None else Path(config_dir)
    names = [figures] if isinstance(figures, str) else list(figures or ())
    is_one_experiment = has_runs(root)
    folders = [root] if is_one_experiment else experiment_folders(root)
    require(folders, f"There are no stored runs in {root}.")
    require(
        not names or (archive and is_one_experiment),
        f"Figures are kept only with {option('archive', True)} and one experiment's folder.",
    )
    calls = [partial(write_report, experiment, redraw=True, config_dir=own_configs) for experiment in folders]
    if archive:
        calls += [partial(write_archive, experiment, names, own_configs) for experiment in folders]
    written = []
    with stage("Writing reports", len(calls) + 1) as advance:
        for path in share(calls, jobs):
            written.append(path)
            advance()
        written.sort()
        if archive or not is_one_experiment:
            written += write_front_page(root.resolve().parent if is_one_experiment else root, own_configs, archive)
    return written
