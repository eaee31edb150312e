"""Sharing out the files of a folder, and skipping those that an earlier call has done."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import efbench
from efbench.errors import option, require
from efbench.formats.collection import CorpusFile
from efbench.output.destination import Output
from efbench.output.notes import stamp
from efbench.output.overwriting import Guard
from efbench.runtime.digest import digest

log = logging.getLogger(__name__)


def share_of(files: Sequence[CorpusFile], shard: str, output: Output) -> Sequence[CorpusFile]:
    """For the shard `K/N`, every N-th file, starting with the K-th."""
    number, _, n_shards = str(shard).partition("/")
    is_valid = number.isdecimal() and n_shards.isdecimal() and 1 <= int(number) <= int(n_shards)
    require(is_valid, f"A shard is K/N, with K from 1 to N, and not {shard!r}.")
    advice = f"give {option('output', 'FOLDER/')}"
    require(int(n_shards) == 1 or output.is_folder, f"Shards need a folder to write to: {advice}.")
    return files[int(number) - 1 :: int(n_shards)]


def recipes_of(files: Sequence[CorpusFile], settings: object) -> dict[CorpusFile, str]:
    """For each file, a checksum of all that its output depends on.

    Call this before the files are read, so that one which is edited meanwhile is done again.
    """
    return {file: digest([efbench.__version__, repr(settings), file.format, _stamp_of(file)]) for file in files}


def unfinished(recipes: Mapping[CorpusFile, str], output: Output, guard: Guard) -> list[CorpusFile]:
    """The files whose output in the folder is missing, changed or made by another recipe."""
    left = [
        file
        for file, recipe in recipes.items()
        if not guard.for_input(file.source.name, recipe).is_done(output.path_for(file))
    ]
    if n_done := len(recipes) - len(left):
        log.info("%d of %d files are done already; %s does them again", n_done, len(recipes), option("force", True))
    return left


def _stamp_of(file: CorpusFile) -> object:
    """A member of an archive goes by the archive."""
    path = Path(file.source.name)
    return [str(file.source.relative), stamp(next(place for place in (path, *path.parents) if place.exists()))]
