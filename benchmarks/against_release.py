"""This checkout beside a released commit, from raw text to all layers in CoNLL-U.

Each version trains its own models on the whole training part of each treebank. The text is real and not repeated:
ELTeC's novels for Italian, Brown for English, and else all of the treebank's own text. A ratio above 1 is a gain.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from inputs import brown_sentences, running_text, treebank_file, write_sentences
from measure import cost_of, print_header, print_row

import efbench
from efbench.corpus.files import read_annotated
from efbench.evaluation.conll2018 import f1_scores
from efbench.formats.options import ReadOptions

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "76c8ca2"
TREEBANKS = ("Italian-ParTUT", "English-EWT", "Gothic-PROIEL")
MOST_CHARACTERS = {"fast": 20_000_000, "best": 4_000_000, "neural": 30_000}
LEXICON_CHARACTERS = 2_000_000
LAYERS = ("upos", "feats", "lemma")
UNSET = ("NUMBA_CACHE_DIR", "PYTHONDONTWRITEBYTECODE")  # An installed package has its bytecode.
# Runs the command on a sentence, and then on the text. The difference is the text's own CPU time.
WITHOUT_START = """
import contextlib, sys, time
from efbench.cli import main

def seconds(file):
    sys.argv = ["efbench", "tag", model, file, *options]
    start = time.process_time()
    with contextlib.suppress(SystemExit):
        main()
    return time.process_time() - start

model, sentence, text, *options = sys.argv[1:]
seconds(sentence)
print(seconds(text) - seconds(sentence))
"""
RAW = ("--format", "raw", "--force", "-o")


@dataclass(frozen=True)
class Version:
    """A version's source, and the folder of its models and kernels."""

    source: Path
    folder: Path

    def python(self, *arguments, repeats=1, cache="cache"):
        environment = {name: value for name, value in os.environ.items() if name not in UNSET}
        environment |= {"PYTHONPATH": str(self.source), "EFBENCH_CACHE": str(self.folder / cache)}
        return cost_of([sys.executable, *arguments], repeats, cwd=self.folder, env=environment)

    def efbench(self, *arguments, **options):
        return self.python("-m", "efbench", *arguments, **options)

    def tag(self, model, text, *more, jobs=1, **options):
        return self.efbench("tag", model, text, *RAW, "out.conllu", "--jobs", jobs, *more, **options)

    def model(self, name, gold, *options):
        """The model's file. One that is there is not trained again."""
        path = self.folder / f"{name}.model"
        if not path.exists():
            self.efbench("train", gold, *options, "-o", path)
        return path


@dataclass
class Case:
    """A treebank and a preset. Each method measures one version."""

    treebank: str
    preset: str
    folder: Path
    scale: float

    @cached_property
    def gold(self):
        return treebank_file(self.treebank, "train", self.folder)

    @cached_property
    def text(self):
        return self._file("text", running_text(self.treebank, int(self.scale * MOST_CHARACTERS[self.preset])))

    @cached_property
    def sentence(self):
        return self._file("sentence", running_text(self.treebank, 200))

    @cached_property
    def chapter(self):
        return self._file("chapter", running_text(self.treebank, MOST_CHARACTERS[self.preset] // 100))

    def model(self, version, *sources):
        name = f"{self.treebank}-{self.preset}{'-lexicon' * bool(sources)}"
        path = version.model(name, self.gold, "--preset", self.preset, *sources)
        version.tag(path, self.chapter)  # So that no kernel remains to be compiled.
        return path

    def rate(self, version, model, *more):
        """Words a second of CPU time, without the start."""
        arguments = (model, self.sentence, self.text, *RAW, "rate.conllu", "--jobs", 1, *more)
        seconds = float(version.python("-c", WITHOUT_START, *arguments).output)
        return self.n_words / seconds

    @cached_property
    def n_words(self):
        """As general rules cut them, so that both versions have the same count."""
        return efbench.convert(self.text, os.devnull, format="raw", output_format="conllu").n_words

    def f1(self, version, model):
        test = treebank_file(self.treebank, "test", self.folder)
        version.tag(model, self._file("test", running_text(self.treebank, parts=["test"])))
        gold, tagged = (
            read_annotated([path], ReadOptions(quiet=True), several=True)
            for path in (test, version.folder / "out.conllu")
        )
        return f1_scores(gold, tagged)

    def lexicon(self, released):
        """An analyser's output for some of the text, as the release's model stands in for one."""
        path = self.folder / f"{self.treebank}-lexicon.tsv"
        if not path.exists():
            text = self._file("listed", running_text(self.treebank, int(self.scale * LEXICON_CHARACTERS)))
            released.tag(self.model(released), text)
            lines = (released.folder / "out.conllu").read_text("utf-8").splitlines()
            words = (cells for line in lines if (cells := line.split("\t"))[0].isdecimal())
            path.write_text("".join(sorted({f"{w[1]}\t{w[3]}\t{w[2]}\n" for w in words if w[1].isalpha()})), "utf-8")
        return path

    def _file(self, name, content):
        path = self.folder / f"{self.treebank}-{self.preset}-{name}.txt"
        path.write_text(content, "utf-8")
        return path


def compare(work, versions, measure, more_is_better=False):
    before, now = map(measure, versions)
    shown = (f"{value:,.0f}" if value >= 1000 else f"{value:.3g}" for value in (before, now))
    print_row(work, *shown, f"{now / before if more_is_better else before / now:.2f}")


def speed(case, versions):
    models = {version: case.model(version) for version in versions}
    compare(f"{case.n_words:,} words, CPU s", versions, lambda own: own.tag(models[own], case.text).cpu)
    compare("Words a second, without the start", versions, lambda own: case.rate(own, models[own]), True)
    compare("One sentence, CPU s", versions, lambda own: own.tag(models[own], case.sentence, repeats=5).cpu)
    compare("Model file, MB", versions, lambda own: models[own].stat().st_size / 1e6)
    before, now = (case.f1(version, models[version]) for version in versions)
    for layer in LAYERS:
        gain = 100 * (now[layer] - before[layer])
        print_row(f"F1 of {layer} on the test part", f"{before[layer]:.2%}", f"{now[layer]:.2%}", f"{gain:+.2f} points")


def jobs(case, versions):
    """By the clock, so on an idle machine only."""

    def gain(version):
        model = case.model(version)
        one, two = (version.tag(model, case.text, jobs=jobs, repeats=3).clock for jobs in (1, 2))
        return one / two

    if case.preset != "neural":  # An encoder uses all cores itself.
        compare("Two jobs, times one job by the clock", versions, gain, True)


def lexicon(case, versions):
    if case.preset != "fast":
        return
    listed = case.lexicon(versions[0])
    plain = {version: case.rate(version, case.model(version)) for version in versions}

    def trained(version):
        return case.rate(version, case.model(version, "--lexicon", listed)) / plain[version]

    def given(version):
        return case.rate(version, case.model(version), "--lexicon", listed) / plain[version]

    compare("Share of the speed, trained with a lexicon", versions, trained, True)
    compare("Share of the speed, given one in `tag`", versions, given, True)


def first_runs(case, versions):
    """With an empty cache, so that the kernels are compiled."""

    def cold(call):
        with tempfile.TemporaryDirectory() as empty:
            return call(cache=empty)

    def first_tag(version):
        return cold(partial(version.tag, case.model(version), case.sentence, jobs=-1)).clock

    def first_train(version):
        return cold(
            partial(version.efbench, "train", case.gold, "--preset", "fast", "--force", "-o", "first.model")
        ).clock

    compare("The first `tag`, s by the clock", versions, first_tag)
    compare("The first `train`, s by the clock", versions, first_train)


def one_layer(versions, folder, n_words):
    """Tokenised text under a model of UPOS alone, where reading and writing count most."""
    gold = treebank_file("English-EWT", "train", folder)
    models = {own: own.model("upos", gold, "--preset", "fast", "--column", "upos") for own in versions}
    sentences = brown_sentences(n_words)
    for layout, format in (("tokens", "tsv"), ("conllu", "conllu"), ("vrt", "vertical")):
        text = write_sentences(folder / f"brown.{layout}", sentences)

        def seconds(version, text=text, format=format):
            options = ("--format", format, "--output-format", format, "--jobs", 1, "--force", "-o", "out")
            return version.efbench("tag", models[version], text, *options, repeats=3).cpu

        compare(f"{n_words:,} words of Brown as {format}, CPU s", versions, seconds)
    compare("`--help`, CPU s", versions, lambda version: version.efbench("--help", repeats=5).cpu)


def unpack_release(folder):
    archive = subprocess.run(["git", "archive", RELEASE, "src", "conf"], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder / "src"


PARTS = {"speed": speed, "jobs": jobs, "lexicon": lexicon}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    every_part = [*PARTS, "first", "one-layer"]
    parser.add_argument("--treebanks", nargs="+", default=TREEBANKS)
    parser.add_argument("--presets", nargs="+", choices=list(MOST_CHARACTERS), default=["fast", "best"])
    parser.add_argument("--parts", nargs="+", choices=every_part, default=every_part)
    parser.add_argument("--scale", type=float, default=1.0, help="take only this share of each text")
    parser.add_argument("--keep", type=Path, help="a folder in which the models and kernels stay for the next time")
    parser.add_argument("--retrain", action="store_true", help="train this checkout's models again, not the release's")
    options = parser.parse_args()
    columns = ("Work", RELEASE, "Now", "Ratio")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        for name in ("released", "current"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        versions = (
            Version(unpack_release(folder / "released"), folder / "released"),
            Version(ROOT / "src", folder / "current"),
        )
        for model in list(versions[1].folder.glob("*.model")) * options.retrain:
            model.unlink()
        chosen = [part for name, part in PARTS.items() if name in options.parts]
        for preset in options.presets if chosen else ():
            for treebank in options.treebanks:
                print_header(f"`{preset}` on {treebank}", *columns)
                case = Case(treebank, preset, folder, options.scale)
                for part in chosen:
                    part(case, versions)
        if "first" in options.parts:
            print_header(f"After installing: `fast` on {options.treebanks[0]}", *columns)
            first_runs(Case(options.treebanks[0], "fast", folder, options.scale), versions)
        if "one-layer" in options.parts:
            print_header("One layer of tokenised text", *columns)
            one_layer(versions, folder, int(options.scale * 1_000_000))


if __name__ == "__main__":
    main()
