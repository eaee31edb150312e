"""The presets against NLTK's perceptron: all trained on Brown `learned`, tagging all of Brown from file to file."""

import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
from measure import cpu_seconds, print_header, print_row

import efbench
from efbench.corpus.datasets.brown import Brown
from efbench.corpus.split import Split
from efbench.taggers.nltk_taggers import NltkPerceptron


def tag_with_nltk(tagger, source, target):
    with source.open() as lines, target.open("w") as out:
        for filled, words in groupby(map(str.strip, lines), bool):
            if filled:
                out.write("".join(f"{word}\t{tag}\n" for word, tag in tagger.tag(list(words))) + "\n")


def main():
    train, text = Split().apply(Brown("learned").load().corpus)[0], Brown().load().corpus.text
    print_header("From file to file", "Tagger", "Training, s", "Tagging, s", "Tokens/s", "Against NLTK")
    with tempfile.TemporaryDirectory() as folder:
        source, target, model_file = (Path(folder, name) for name in ("brown.txt", "out.tsv", "model"))
        source.write_text("".join("\n".join(sentence) + "\n\n" for sentence in text.sentences()))
        model, training = cpu_seconds(lambda: NltkPerceptron().fit(train))
        _, baseline = cpu_seconds(lambda: tag_with_nltk(model.tagger, source, target))
        print_row("nltk_perceptron", f"{training:.1f}", f"{baseline:.1f}", f"{text.n_tokens / baseline:,.0f}", "")
        for preset in ("fast", "thesis", "best"):
            efbench.train(train.select(np.arange(30)), preset).tag([["Compile"]])
            model, training = cpu_seconds(lambda preset=preset: efbench.train(train, preset))
            model.save(model_file)
            # A process of its own, so that starting up and loading the model count too.
            command = [sys.executable, "-m", "efbench", "tag", model_file, source, "-o", target, "--format", "tokens"]
            _, seconds = cpu_seconds(lambda command=command: subprocess.run(command, check=True))
            print_row(
                preset,
                f"{training:.1f}",
                f"{seconds:.1f}",
                f"{text.n_tokens / seconds:,.0f}",
                f"{baseline / seconds:.1f}×",
            )


if __name__ == "__main__":
    main()
