"""This checkout beside a released commit: CPU time of whole commands, each version with models that it trained.

The models learn UPOS from English-EWT. They tag Brown, about an eighth of whose tokens they have never seen.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from inputs import brown_sentences, treebank_file, with_errors, write_sentences
from measure import cost_of, print_header, print_row

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "3917c0d"
UNSET = ("NUMBA_CACHE_DIR", "PYTHONDONTWRITEBYTECODE")  # An installed package has its bytecode.
ONE_SENTENCE = """
import sys, time, efbench
model = efbench.load(sys.argv[1])
sentences = [block.split() for block in open(sys.argv[2], encoding="utf-8").read(100_000).split("\\n\\n")[:300]]
model.tag(sentences[:1])
start = time.process_time()
for sentence in sentences:
    model.tag([sentence])
print((time.process_time() - start) / len(sentences))
"""


@dataclass(frozen=True)
class Version:
    source: Path
    folder: Path
    one_job: tuple[str, ...] = ()

    def python(self, *arguments, repeats=1, cache="cache"):
        environment = {name: value for name, value in os.environ.items() if name not in UNSET}
        environment |= {"PYTHONPATH": str(self.source), "EFBENCH_CACHE": str(self.folder / cache)}
        return cost_of([sys.executable, *arguments], repeats, cwd=self.folder, env=environment)

    def efbench(self, *arguments, **options):
        return self.python("-m", "efbench", *arguments, **options)

    def tag(self, preset, file, **options):
        output = "out.tsv" if file.suffix == ".tokens" else f"out{file.suffix}"
        (self.folder / output).unlink(missing_ok=True)
        format = ["--format", "tokens"] * (file.suffix == ".tokens")
        return self.efbench("tag", f"{preset}.model", file, "-o", output, *format, *self.one_job, **options).cpu


def unpack_release(folder):
    folder.mkdir(exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE, "src", "conf"], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder / "src"


def first_run(version, sentence):
    with tempfile.TemporaryDirectory(dir=version.folder) as empty:
        return version.tag("fast", sentence, cache=empty)


def works(folder, n_tokens):
    """Each row's name, and how to measure its seconds."""
    sentences = brown_sentences(n_tokens)
    fifth = len(sentences) // 5
    tokens, conllu, vertical = (
        write_sentences(folder / f"all.{end}", sentences) for end in ("tokens", "conllu", "vrt")
    )
    fewer = write_sentences(folder / "fewer.tokens", sentences[:fifth])
    one = write_sentences(folder / "one.tokens", sentences[:1])
    gold = write_sentences(folder / "gold.tsv", sentences[: 2 * fifth])
    systems = [write_sentences(folder / f"{seed}.tsv", with_errors(sentences[: 2 * fifth], seed)) for seed in range(3)]
    return {
        f"`tag` with `fast`, {n_tokens:,} tokens, one a line": lambda version: version.tag("fast", tokens),
        "The same as CoNLL-U": lambda version: version.tag("fast", conllu),
        "The same as vertical text": lambda version: version.tag("fast", vertical),
        f"`tag` with `best`, {n_tokens // 5:,} tokens": lambda version: version.tag("best", fewer),
        "`tag` with `fast`, one sentence": lambda version: version.tag("fast", one, repeats=5),
        "`--help`": lambda version: version.efbench("--help", repeats=5).cpu,
        "One sentence from Python, `fast`": lambda v: float(v.python("-c", ONE_SENTENCE, "fast.model", tokens).output),
        "One sentence from Python, `best`": lambda v: float(v.python("-c", ONE_SENTENCE, "best.model", tokens).output),
        f"`evaluate`, three systems, {2 * n_tokens // 5:,} tokens": lambda v: v.efbench("evaluate", gold, *systems).cpu,
        "The first `tag` after installing": lambda version: first_run(version, one),
    }


def compare_jobs(version, folder):
    """By the clock, so on an idle machine only."""
    print_header("Seconds by the clock", "Work", "One job", "Two jobs", "Times as fast")
    for preset, file, copies in (("fast", "all.tokens", 4), ("best", "fewer.tokens", 3)):
        text = folder / "copies.tokens"
        text.write_bytes((folder / file).read_bytes() * copies)
        command = ("tag", f"{preset}.model", text, "-o", os.devnull, "--output-format", "tsv", "--jobs")
        one, two = (version.efbench(*command, jobs).clock for jobs in (1, 2))
        print_row(f"`{preset}`, {copies} times its text", f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}")


def prepare(version, folder):
    """Train the models, `best` on the smaller development part, and compile what the other work needs."""
    version.folder.mkdir(exist_ok=True)
    for preset, part in (("fast", "train"), ("best", "dev")):
        if not (version.folder / f"{preset}.model").exists():
            gold = treebank_file("English-EWT", part, folder)
            version.efbench("train", gold, "--column", "upos", "--preset", preset, "-o", f"{preset}.model")
        version.tag(preset, folder / "one.tokens")
    version.tag("fast", write_sentences(folder / "one.conllu", brown_sentences(1)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=5_000_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs and models stay for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        released = Version(unpack_release(folder / "released"), folder / "released")
        current = Version(ROOT / "src", folder / "current", one_job=("--jobs", "1"))
        measures = works(folder, options.tokens)
        prepare(released, folder)
        prepare(current, folder)
        print_header(f"CPU seconds beside {RELEASE}", "Work", "Released", "Now", "Times as fast")
        for name, measure in measures.items():
            before = measure(released)
            now = measure(current)
            print_row(name, f"{before:.3g}", f"{now:.3g}", f"{before / now:.1f}")
        compare_jobs(current, folder)


if __name__ == "__main__":
    main()
