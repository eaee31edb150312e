"""UDPipe 1's tokeniser and tagger beside the presets: trained on the same files, and run on the same running text."""

import argparse
import gzip
import tempfile
from functools import partial
from pathlib import Path

from measure import cpu_seconds, print_header, print_row
from ufal import udpipe

from efbench.corpus.files import read_annotated
from efbench.datasets.treebanks import Ud
from efbench.evaluation.conll2018 import f1_scores
from efbench.experiment.raw_text import treebank_material
from efbench.formats.options import ReadOptions
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.workflows.tag import ModelFile, Tagging, tag_files
from efbench.workflows.train_pipeline import train_pipeline

SCORES = ("sentences", "words", "upos", "xpos", "feats", "lemma")


def read(path):
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()


def udpipe_sentences(files):
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText("".join(map(read, files)))
    sentences = udpipe.Sentences()
    sentence = udpipe.Sentence()
    while reader.nextSentence(sentence):
        sentences.push_back(sentence)
    return sentences


def train_udpipe(treebank, path):
    """With its default settings, under which it keeps its best epoch on the development part."""
    error = udpipe.ProcessingError()
    parts = (udpipe_sentences(treebank.files(part)) for part in ("train", "dev"))
    content = udpipe.Trainer.train("morphodita_parsito", *parts, "", "", "none", error)
    if error.occurred():
        raise RuntimeError(error.message)
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape"))


def udpipe_annotator(path):
    model = udpipe.Model.load(str(path))

    def annotate(source, target):
        pipeline = udpipe.Pipeline(model, "tokenize", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
        target.write_text(pipeline.process(read(source)), "utf-8")

    return annotate


def train_ours(preset, treebank, path):
    block = read_annotated(treebank.files("train"), ReadOptions(), several=True)
    train_pipeline(block, list(block.layers), preset).save(path)


def our_annotator(path):
    tagging = Tagging(ModelFile(path), ReadOptions(format="raw"))
    return lambda source, target: tag_files(tagging, [source], Output(target), Guard("tag", [source], force=True))


def training_seconds(train, treebank, path):
    """The CPU time is kept beside the model, and a model that has one is not trained again."""
    note = path.with_suffix(".seconds")
    if not note.exists():
        _, seconds = cpu_seconds(partial(train, treebank, path))
        note.write_text(str(seconds))
    return float(note.read_text())


def annotated(annotate, source):
    """The output and the CPU seconds, from file to file. The model is loaded already."""
    target = source.with_suffix(".conllu")
    _, seconds = cpu_seconds(partial(annotate, source, target))
    return read_annotated([target], ReadOptions(), several=True), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treebank", default="Italian-ParTUT")
    parser.add_argument("--text", type=Path, help="long running text for the speed; by default the training part's")
    parser.add_argument("--characters", type=int, default=2_000_000, help="how much of that text to take")
    parser.add_argument("--models", type=Path, help="a folder that keeps the models for the next run")
    options = parser.parse_args()
    treebank = Ud(options.treebank)
    _, gold, raw = treebank_material(treebank, "test")
    long_text = read(options.text) if options.text else treebank_material(treebank, "train").raw
    systems = {
        "fast": (partial(train_ours, "fast"), our_annotator),
        "best": (partial(train_ours, "best"), our_annotator),
        "udpipe": (train_udpipe, udpipe_annotator),
    }

    print_header(f"{options.treebank} from running text: F1, %", "System", *SCORES, "Training, s", "Words/s")
    with tempfile.TemporaryDirectory() as folder:
        test_file = Path(folder, "test.txt")
        test_file.write_text(raw, "utf-8")
        long_file = Path(folder, "long.txt")
        long_file.write_text(long_text[: options.characters], "utf-8")
        models = options.models or Path(folder)
        models.mkdir(parents=True, exist_ok=True)
        for name, (train, annotator) in systems.items():
            model = models / f"{options.treebank}-{name}.model"
            training = training_seconds(train, treebank, model)
            annotate = annotator(model)
            f1 = f1_scores(gold, annotated(annotate, test_file)[0])
            output, seconds = annotated(annotate, long_file)
            scores = (f"{100 * f1[score]:.2f}" for score in SCORES)
            print_row(name, *scores, f"{training:.0f}", f"{output.text.n_tokens / seconds:,.0f}")


if __name__ == "__main__":
    main()
