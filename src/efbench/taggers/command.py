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
from efbench.formats.cells import UNTAGGED
from efbench.formats.sources import Source
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest, file_checksum
from efbench.taggers.contract import Tagger, TaggerModel


def split_command(command: str, windows: bool = os.name == "nt") -> list[str]:
    """As a shell would. On Windows, backslashes and apostrophes belong to a path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if windows:
        lexer.escape = ""
        lexer.quotes = '"'
    try:
        arguments = list(lexer)
    except ValueError as error:
        raise InputError(f"Cannot read the command `{command}`: {error}.") from error
    require(arguments, "A member's command is empty.")
    return arguments


def _run(command: str, given: str, time_limit: float, **paths: Path) -> bytes:
    """No shell is involved, and words reach the program only as its input."""
    arguments = split_command(command)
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
    """A model that an outside program has trained."""

    command: str
    time_limit: float
    folder: tempfile.TemporaryDirectory[str]

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        sentences = text.sentences()
        given = "".join("\n".join(sentence) + "\n\n" for sentence in sentences)
        output = _run(self.command, given, self.time_limit, model=Path(self.folder.name, "model"))
        source = Source(f"The output of `{self.command}`", partial(BytesIO, output))
        lines = [(number, line) for number, line in source.lines() if line.strip(" \t")]
        tags = []
        for word, (number, line) in zip(text.words.strings(), lines, strict=False):
            echoed, _, rest = line.partition("\t")
            if echoed != word:
                raise ToolError(f"{source.name}, line {number}: expected {word!r} and a tab, found {echoed!r}.")
            tag = rest.partition("\t")[0]
            tags.append(None if tag in ("", UNTAGGED) else tag)
        if len(lines) != text.n_tokens:
            raise ToolError(f"{source.name} has {len(lines)} words instead of {text.n_tokens}.")
        return Prediction(Labels.of(tags))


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
        names = []
        for command in [self.command, self.train_command] if self.train_command else [self.command]:
            program, *arguments = split_command(command)
            found = shutil.which(program) or ""
            require(found, f"Cannot find the program {program}.")
            names += [found, *(argument.rpartition("=")[2] for argument in arguments)]
        return digest([file_checksum(Path(name)) for name in filter(os.path.isfile, names)])

    def _fit(self, corpus: Corpus, seed: int) -> CommandModel:
        folder = tempfile.TemporaryDirectory()
        if self.train_command:
            train = Path(folder.name, "train.tsv")
            lines = ("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in corpus.sentences())
            train.write_text("".join(lines), "utf-8", newline="\n")
            _run(self.train_command, "", self.time_limit, train=train, model=Path(folder.name, "model"))
        return CommandModel(self.command, self.time_limit, folder)
