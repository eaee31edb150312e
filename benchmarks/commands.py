"""Every command, and its function in Python: on a small and a large input, with 17 tags and with 2,000.

The text is Brown's. Its tags are EWT's UPOS as `fast` gives them, or Brown's own split by the words' first letters.
The figures are CPU seconds with one job and the preset `fast`. Only a command's include starting up.
"""

import argparse
import os
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from inputs import brown_sentences, with_errors, write_sentences
from measure import cost_of, print_header, print_row

import efbench
from efbench.datasets.treebanks import Ewt

MANY_TAGS = 2_000
RUN = "dataset=file dataset.train=gold.tsv taggers=lean_perceptron combiners=[] jobs=1 cache_dir=cache"
SYSTEMS = "['0.tsv', '1.tsv', '2.tsv']"
# The arguments of each command, and the same work in Python.
WORKS = {
    "train": ("train gold.tsv --preset fast --jobs 1 -o fast.model", "efbench.train('gold.tsv', 'fast', jobs=1)"),
    "info": ("info fast.model", "efbench.info('fast.model')"),
    "tag, tokens": ("tag fast.model text.tokens --jobs 1 -o tagged.tsv", "efbench.load('fast.model').tag(sentences)"),
    "tag, with --trust --n-best 3": (
        "tag fast.model text.tokens --trust --n-best 3 --jobs 1 -o scored.tsv",
        "efbench.load('fast.model').predict(efbench.Text.of(sentences), 3)",
    ),
    "tag, raw text": (
        "tag fast.model text.txt --jobs 1 -o raw.conllu",
        "efbench.tag('fast.model', 'text.txt', 'raw.conllu', jobs=1)",
    ),
    "tag ud:Welsh, once its model is there": (
        "tag ud:Welsh text.txt --jobs 1 -o welsh.conllu",
        "efbench.tag('ud:Welsh', 'text.txt', 'welsh.conllu', jobs=1)",
    ),
    "analyse, one string": (None, "efbench.load('fast.model').analyse(raw)"),
    "analyse, a paragraph a call": (None, "list(map(efbench.load('fast.model').analyse, paragraphs))"),
    "analyse_many, the paragraphs": (None, "list(efbench.load('fast.model').analyse_many(paragraphs))"),
    "to_frame, the paragraphs": (None, "efbench.load('fast.model').to_frame(paragraphs)"),
    "convert, CoNLL-U to vertical": ("convert raw.conllu -o raw.vrt", "efbench.convert('raw.conllu', 'raw.vrt')"),
    "convert, CoNLL-U to TEI": ("convert raw.conllu -o raw.xml", "efbench.convert('raw.conllu', 'raw.xml')"),
    "convert, TEI to CoNLL-U": ("convert raw.xml -o back.conllu", "efbench.convert('raw.xml', 'back.conllu')"),
    "evaluate": ("evaluate text.tsv 0.tsv 1.tsv 2.tsv", f"efbench.evaluate('text.tsv', {SYSTEMS})"),
    "evaluate, with --report": (
        "evaluate text.tsv 0.tsv 1.tsv 2.tsv --report page.html",
        f"efbench.evaluate('text.tsv', {SYSTEMS}, report='page.html')",
    ),
    "combine": (
        "combine 0.tsv 1.tsv 2.tsv --jobs 1 -o combined.tsv",
        f"efbench.combine({SYSTEMS}, output='combined.tsv', jobs=1)",
    ),
    "agree": ("agree 0.tsv 1.tsv 2.tsv", f"efbench.agree({SYSTEMS})"),
    "audit": ("audit gold.tsv --jobs 1 -o suspects.csv", "efbench.audit('gold.tsv', output='suspects.csv', jobs=1)"),
    "select": (
        "select fast.model text.tokens --tokens 2000 -o batch.tsv",
        "efbench.select('fast.model', 'text.tokens', 2000, 'batch.tsv')",
    ),
    "run": (f"run {RUN}", None),
    "report": ("report results/custom", None),
}
TIMED = """
    import time, efbench
    from efbench.runtime.clock import clock
    [getattr(efbench, name) for name in efbench.__all__]
    sentences = [lines.split() for lines in open("text.tokens", encoding="utf-8").read().split("\\n\\n")]
    raw = open("text.txt", encoding="utf-8").read()
    paragraphs = raw.split("\\n\\n")
    start = clock.seconds()
    {}
    print(clock.seconds() - start)
"""


def with_few_tags(sentences):
    words = [[word for word, _ in sentence] for sentence in sentences]
    tags = efbench.train(Ewt().load().development, "fast", jobs=1).tag(words)
    return [list(zip(*pair, strict=True)) for pair in zip(words, tags, strict=True)]


def with_many_tags(sentences, n_gold):
    def fine(word, tag):
        return f"{tag}.{word[:2].lower()}"

    counts = Counter(fine(*token) for sentence in sentences[:n_gold] for token in sentence)
    n_plain = len({tag for sentence in sentences[:n_gold] for _, tag in sentence})
    kept = {tag for tag, _ in counts.most_common(MANY_TAGS - n_plain)}
    return [[(word, fine(word, tag) if fine(word, tag) in kept else tag) for word, tag in s] for s in sentences]


def timed(folder, sentences, n_gold):
    """Each work's seconds. The first sentences are the gold, and all are the text."""
    write_sentences(folder / "gold.tsv", sentences[:n_gold])
    for extension in ("tsv", "tokens", "txt"):
        write_sentences(folder / f"text.{extension}", sentences)
    for seed in range(3):
        write_sentences(folder / f"{seed}.tsv", with_errors(sentences, seed))
    cells = {}
    for name, (arguments, code) in WORKS.items():
        command = python = "–"
        if arguments:
            command = f"{cost_of([sys.executable, '-m', 'efbench', *arguments.split()], cwd=folder).cpu:.1f}"
        if code:
            seconds = cost_of([sys.executable, "-c", textwrap.dedent(TIMED).format(code)], cwd=folder).output
            python = f"{float(seconds):.2f}"
        cells[name] = f"{command} / {python}"
        print(f"{len(sentences):,} sentences, {name}: {cells[name]}", file=sys.stderr)
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=500_000, help="tokens of text; the gold is a tenth")
    parser.add_argument("--few-tags", action="store_true", help="leave out the inputs with many tags")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    small = brown_sentences(options.large // 20)
    large = brown_sentences(options.large)
    inputs = {"warming up": with_few_tags(brown_sentences(20_000))}
    for size, sentences in (("Small", small), ("Large", large)):
        inputs[f"{size}, few tags"] = with_few_tags(sentences)
        if not options.few_tags:
            inputs[f"{size}, many tags"] = with_many_tags(sentences, len(sentences) // 10)
    columns = {}
    for title, sentences in inputs.items():
        n_gold = len(sentences) // 10
        n_tags = len({tag for sentence in sentences[:n_gold] for _, tag in sentence})
        with tempfile.TemporaryDirectory() as folder:
            columns[f"{title.split(',')[0]}, {n_tags:,} tags"] = timed(Path(folder), sentences, n_gold)
    del columns[next(iter(columns))]
    print_header("CPU seconds: command / Python", "Work", *columns)
    for name in WORKS:
        print_row(name, *(cells[name] for cells in columns.values()))


if __name__ == "__main__":
    main()
