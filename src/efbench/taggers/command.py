"""Any outside program as a member."""

import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError, ToolError, require
from efbench.formats.options import UNTAGGED
from efbench.formats.sources import Source, sources
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest
from efbench.taggers.contract import Tagger, TaggerModel


def _run(command: str, given: str, time_limit: float, **paths: Path) -> bytes:
    """No shell is involved, and words reach the program only as its input."""
    arguments = shlex.split(command)
    for name, path in paths.items():
        arguments = [argument.replace(f"{{{name}}}", str(path)) for argument in arguments]
    try:
        done = subprocess.run(arguments, input=given.encode(), capture_output=True, timeout=time_limit)
    except subprocess.TimeoutExpired as error:
        raise ToolError(f"`{command}` did not finish within its time_limit of {time_limit:g} seconds.") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace")[-500:].strip()
        raise ToolError(f"`{command}` stopped with exit status {done.returncode}. {complaint}")
    return done.stdout


@dataclass(frozen=True, eq=False)
class CommandModel(TaggerModel):
    command: str
    time_limit: float
    folder: tempfile.TemporaryDirectory[str]

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        sentences = text.sentences()
        given = "".join("\n".join(sentence) + "\n\n" for sentence in sentences)
        output = _run(self.command, given, self.time_limit, model=Path(self.folder.name, "model"))
        source = Source(f"The output of `{self.command}`", partial(BytesIO, output))
        rows = [(number, *line.split("\t"), "") for number, line in source.lines() if line.strip(" \t")]
        for word, (number, echoed, *_) in zip(text.words.strings(), rows, strict=False):
            if echoed != word:
                raise ToolError(f"{source.name}, line {number}: expected {word!r} and a tab, found {echoed!r}.")
        if len(rows) != text.n_tokens:
            raise ToolError(f"{source.name} has {len(rows)} words instead of {text.n_tokens}.")
        return Prediction(Labels.of(None if row[2] in ("", UNTAGGED) else str(row[2]) for row in rows))


@dataclass(frozen=True)
class Command(Tagger):
    """`command` reads a word a line, with a blank line after each sentence, and writes word TAB tag, in UTF-8.

    `train_command`, if there is one, first learns from the word-TAB-tag file `{train}`. Both get the same
    path, free for a file or folder, as `{model}`.
    """

    command: str
    train_command: str | None = None
    time_limit: float = 3600.0
    savable = False

    def outside_state(self) -> str:
        """The programs, and the files that their command lines name."""
        files = []
        for command in filter(None, (self.command, self.train_command)):
            try:
                program, *arguments = shlex.split(command)
            except ValueError as error:
                raise InputError(f"Cannot read the command `{command}`: {error}.") from error
            require(shutil.which(program), f"Cannot find the program {program}.")
            files += [shutil.which(program) or "", *(argument.rpartition("=")[2] for argument in arguments)]
        return digest([source.checksum() for file in files if os.path.isfile(file) for source in sources(file)])  # noqa: PTH113

    def _fit(self, corpus: Corpus, seed: int) -> CommandModel:
        folder = tempfile.TemporaryDirectory()
        if self.train_command:
            train = Path(folder.name, "train.tsv")
            lines = ("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in corpus.sentences())
            train.write_text("".join(lines), "utf-8", newline="\n")
            _run(self.train_command, "", self.time_limit, train=train, model=Path(folder.name, "model"))
        return CommandModel(self.command, self.time_limit, folder)
