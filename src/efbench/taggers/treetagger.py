"""The real TreeTagger program (Schmid 1994), for users who have installed it."""

import configparser
import logging
import os
import re
import subprocess
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, ClassVar
from unittest.mock import patch
from urllib.parse import quote

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import ToolError, require
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest
from efbench.taggers.contract import Tagger, TaggerModel

HOMEPAGE = "https://www.cis.uni-muenchen.de/~schmid/tools/TreeTagger/"
# TreeTagger finds the end of a sentence by its tag, which not every tagset has, and looks two tags back.
END_WORD = "%end"
END_TAG = "END"
END = [(END_WORD, END_TAG)] * 2
LONGEST_WORD = 200
_UNSAFE = re.compile(r"[\s\x00-\x1f]|^[<%](?=.)")
_BLANKS = re.compile(r"[\s\x00-\x1f]+")


def _protect(word: str) -> str:
    """A spelling that the program reads as one word: not as markup, several columns or our end mark."""
    return _UNSAFE.sub(lambda match: quote(match[0]), word)[-LONGEST_WORD:]


def _as_written(word: str) -> str:
    """For a pretrained model, which knows words with spaces in them, and none of our spellings."""
    spelling = _BLANKS.sub(" ", word[-LONGEST_WORD:]).strip() or "_"
    is_markup = spelling.startswith("<") and spelling.endswith(">")  # The program would pass it on without a tag.
    return f"({spelling[1:-1]})" if is_markup else spelling


def _program(home: Path, name: str) -> Path:
    return home / "bin" / (f"{name}.exe" if os.name == "nt" else name)


def _wrapper() -> Any:
    # treetaggerwrapper 2.3 asks for a class that Python 3.12 removed, and warns about missing tokeniser files.
    logging.getLogger("TreeTagger").propagate = False
    with patch.object(configparser, "SafeConfigParser", configparser.ConfigParser, create=True):
        with warnings.catch_warnings(action="ignore"):
            import treetaggerwrapper
        return treetaggerwrapper


@dataclass(frozen=True, eq=False)
class TreeTaggerModel(TaggerModel):
    """`tag_of_code` is None for a pretrained model, whose tags are its own and which knows no end mark of ours."""

    home: Path
    time_limit: float
    parameters: bytes
    tag_of_code: dict[str, str] | None

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        spell = _protect if self.tag_of_code else _as_written
        end = [word for word, _ in END] if self.tag_of_code else []
        words = []
        for sentence in text.sentences():
            words += [*map(spell, sentence), *end]
        lines = self._run(words) if words else []
        tags = []
        for number, (word, line) in enumerate(zip_longest(words, lines), 1):
            echoed, _, code = (line or "").partition("\t")
            tag = self.tag_of_code.get(code) if self.tag_of_code else code
            if echoed != word or not (tag or word in end):
                raise ToolError(f"TreeTagger answered {line!r} to word {number}, {word!r}.")
            if word not in end:
                tags.append(tag)
        return Prediction(Labels.of(tags))

    def _run(self, words: list[str]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
            model = Path(folder, "model.par")
            model.write_bytes(self.parameters)
            tagger = _wrapper().TreeTagger(
                TAGLANG="en",  # Only tokenising depends on the language.
                TAGDIR=str(self.home),
                TAGPARFILE=str(model),
                TAGOPT="-token -sgml -quiet",
                TAGINENC="utf-8",
                TAGOUTENC="utf-8",
            )
            tagger._start_process()
            process = tagger.tagpopen
            deadline = time.monotonic() + self.time_limit
            answer = thread.submit(tagger.tag_text, words, tagonly=True)
            try:
                # The wrapper would wait for ever on a silent program.
                while not wait([answer], 0.2).done:
                    if process.poll() is not None and not wait([answer], 1).done:
                        raise ToolError(f"TreeTagger stopped with exit status {process.returncode}.")
                    if time.monotonic() > deadline:
                        raise ToolError(_too_slow(self.time_limit))
                return answer.result()
            finally:
                process.kill()
                process.wait()
                process.stdout.close()


@dataclass(frozen=True, kw_only=True)
class _Installed(Tagger):
    """`home` holds the programs under `bin/`, and defaults to $TAGDIR. `time_limit` is in seconds, for each call."""

    home: str | None = None
    time_limit: float = 1800.0
    savable = False
    programs: ClassVar[tuple[str, ...]] = ("tree-tagger",)

    def outside_state(self) -> str:
        return digest(None, *(_program(self._home(), name).read_bytes() for name in self.programs))

    def _home(self) -> Path:
        named = self.home or os.environ.get("TAGDIR")
        home = Path(named or ".").expanduser().resolve()
        require(
            named and all(os.access(_program(home, name), os.X_OK) for name in self.programs),
            f"Cannot find TreeTagger. Get it from {HOMEPAGE} and set TAGDIR to the folder that has "
            f"bin/{' and bin/'.join(self.programs)}, or use `schmid`, our version of its algorithm.",
        )
        return home


@dataclass(frozen=True)
class PretrainedTreeTagger(_Installed):
    """A UTF-8 parameter file with a tagset of its own, as Søgaard used. It learns nothing from the corpus."""

    parameter_file: str
    foreign = True

    def outside_state(self) -> str:
        return digest(super().outside_state(), self._parameters())

    def _parameters(self) -> bytes:
        file = Path(self.parameter_file).expanduser()
        require(file.is_file(), f"There is no parameter file {file}.")
        return file.read_bytes()

    def _fit(self, corpus: Corpus, seed: int) -> TreeTaggerModel:
        return TreeTaggerModel(self._home(), self.time_limit, self._parameters(), None)


@dataclass(frozen=True)
class TreeTagger(_Installed):
    """Trains `train-tree-tagger` with its defaults and runs `tree-tagger` through treetaggerwrapper.

    The open classes are the tags of words seen once, but for those 200 times rarer than the commonest.
    """

    programs = ("tree-tagger", "train-tree-tagger")

    def _fit(self, corpus: Corpus, seed: int) -> TreeTaggerModel:
        codes = {tag: f"T{number}" for number, tag in enumerate(corpus.gold.names)}
        tokens = []
        for sentence in corpus.sentences():
            tokens += [(_protect(word), codes[tag]) for word, tag in sentence]
            tokens += END
        home = self._home()
        with tempfile.TemporaryDirectory() as folder:
            files = _training_files(tokens)
            for name, lines in files.items():
                Path(folder, name).write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
            command = [str(_program(home, "train-tree-tagger")), *files, "model", "-st", END_TAG]
            try:
                done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=self.time_limit)
            except subprocess.TimeoutExpired as error:
                raise ToolError(_too_slow(self.time_limit)) from error
            if done.returncode or not Path(folder, "model").exists():
                raise ToolError(f"train-tree-tagger failed: {done.stderr.decode(errors='replace')[-500:].strip()}")
            parameters = Path(folder, "model").read_bytes()
        return TreeTaggerModel(home, self.time_limit, parameters, {code: tag for tag, code in codes.items()})


def _training_files(tokens: list[tuple[str, str]]) -> dict[str, list[str]]:
    """The lines of the trainer's three inputs, in the order of its arguments."""
    lexicon: dict[str, Counter[str]] = defaultdict(Counter)
    for word, tag in tokens:
        lexicon[word][tag] += 1
    return {
        "lexicon": list(_lexicon_lines(lexicon)),
        "open-classes": [" ".join(_open_classes(lexicon, tokens))],
        "training": [f"{word}\t{tag}" for word, tag in tokens],
    }


def _lexicon_lines(lexicon: dict[str, Counter[str]]) -> Iterator[str]:
    """TreeTagger learns to tag unseen numbers from those that the lexicon lacks, so only unusual ones are listed."""
    numbers = {word: tags for word, tags in lexicon.items() if word.isascii() and word.isdigit()}
    tags_of_numbers = Counter(tag for tags in numbers.values() for tag in tags)
    usual = [tag for tag, _ in tags_of_numbers.most_common(1)]
    for word, tags in lexicon.items():
        if word not in numbers or list(tags) != usual:
            yield "\t".join([word, *(f"{tag} -" for tag in tags)])


def _open_classes(lexicon: dict[str, Counter[str]], tokens: list[tuple[str, str]]) -> list[str]:
    of_single_words = Counter(tag for tags in lexicon.values() if tags.total() == 1 for tag in tags)
    counts = of_single_words or Counter(tag for _, tag in tokens if tag != END_TAG)
    commonest = max(counts.values())
    return [tag for tag, count in counts.items() if 200 * count >= commonest]


def _too_slow(time_limit: float) -> str:
    return f"TreeTagger did not finish within {time_limit:g} seconds. Raise its time_limit."
