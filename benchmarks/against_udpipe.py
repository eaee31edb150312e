"""UDPipe 1 and spaCy beside the presets: trained on the same files, and run from the same raw text to all layers."""

import argparse
import gzip
import importlib.util
import random
import tempfile
from functools import partial
from pathlib import Path

from inputs import running_text
from measure import cpu_seconds, print_header, print_row
from threadpoolctl import threadpool_limits
from ufal import udpipe

import efbench
from efbench.corpus.files import read_annotated
from efbench.datasets.treebanks import Ud
from efbench.evaluation.conll2018 import f1_scores
from efbench.experiment.raw_text import treebank_material
from efbench.fetching.ud_languages import language_named
from efbench.formats.options import ReadOptions

SCORES = ("sentences", "words", "upos", "xpos", "feats", "lemma")
SPACY_EPOCHS = 20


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


def train_spacy(treebank, path, epochs=SPACY_EPOCHS):
    """Its default networks without vectors, at their best epoch. It has no multiword tokens, so those are merged."""
    import spacy
    from spacy.tokens import DocBin
    from spacy.training import Example
    from spacy.training.converters import conllu_to_docs

    spacy.util.fix_random_seed(0)
    codes = language_named(treebank.treebank.partition("-")[0]).codes
    nlp = spacy.blank(next((code for code in codes if importlib.util.find_spec(f"spacy.lang.{code}")), "xx"))
    for component in ("senter", "tagger", "morphologizer", "trainable_lemmatizer"):
        nlp.add_pipe(component)

    def examples(part):
        docs = conllu_to_docs("".join(map(read, treebank.files(part))), merge_subtokens=True, no_print=True)
        in_own_vocabulary = DocBin(docs=docs).get_docs(nlp.vocab)
        return [Example(nlp.make_doc(doc.text), doc) for doc in in_own_vocabulary]

    train, development = examples("train"), examples("dev")
    optimizer = nlp.initialize(lambda: train)
    best = (0.0, b"")
    for _ in range(epochs):
        random.shuffle(train)
        for example in train:  # Each has ten sentences.
            nlp.update([example], sgd=optimizer, drop=0.1)
        scores = nlp.evaluate(development)
        best = max(best, (sum(scores[name] or 0 for name in ("pos_acc", "morph_acc", "lemma_acc")), nlp.to_bytes()))
    nlp.from_bytes(best[1]).to_disk(path)


def spacy_annotator(path):
    import spacy

    nlp = spacy.load(path)

    def lines(sentence):
        tokens = [token for token in sentence if not token.is_space]
        for number, token in enumerate(tokens, 1):
            cells = (token.text, token.lemma_, token.pos_, token.tag_, str(token.morph))
            yield "\t".join([str(number), *(cell or "_" for cell in cells), *"____"]) + "\n"
        yield "\n"

    def annotate(source, target):
        paragraphs = [line for line in read(source).splitlines() if line.strip()]
        with target.open("w", encoding="utf-8") as file:
            for doc in nlp.pipe(paragraphs, batch_size=64):
                file.writelines(line for sentence in doc.sents for line in lines(sentence))

    return annotate


def train_ours(preset, treebank, path):
    efbench.train(treebank.files("train"), preset, output=path, jobs=1)


def our_annotator(path):
    return partial(efbench.tag, efbench.load(path), format="raw", jobs=1, force=True)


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
    parser.add_argument("--text", type=Path, help="long running text for the speed; by default the language's own")
    parser.add_argument("--characters", type=int, default=2_000_000, help="how much of that text to take")
    parser.add_argument("--models", type=Path, help="a folder that keeps the models for the next run")
    parser.add_argument("--only", nargs="+", default=["fast", "best", "udpipe", "spacy"])
    parser.add_argument("--spacy-epochs", type=int, default=SPACY_EPOCHS)
    options = parser.parse_args()
    treebank = Ud(options.treebank)
    _, gold, raw = treebank_material(treebank, "test")
    long_text = read(options.text) if options.text else running_text(options.treebank)
    systems = {
        "fast": (partial(train_ours, "fast"), our_annotator),
        "best": (partial(train_ours, "best"), our_annotator),
        "udpipe": (train_udpipe, udpipe_annotator),
        "spacy": (partial(train_spacy, epochs=options.spacy_epochs), spacy_annotator),
    }

    print_header(f"{options.treebank} from running text: F1, %", "System", *SCORES, "Training, s", "Words/s")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        test_file = Path(folder, "test.txt")
        test_file.write_text(raw, "utf-8")
        long_file = Path(folder, "long.txt")
        long_file.write_text(long_text[: options.characters], "utf-8")
        models = options.models or Path(folder)
        models.mkdir(parents=True, exist_ok=True)
        for name in options.only:
            train, annotator = systems[name]
            model = models / f"{options.treebank}-{name}.model"
            training = training_seconds(train, treebank, model)
            annotate = annotator(model)
            f1 = f1_scores(gold, annotated(annotate, test_file)[0])
            output, seconds = annotated(annotate, long_file)
            scores = (f"{100 * f1[score]:.2f}" for score in SCORES)
            print_row(name, *scores, f"{training:.0f}", f"{output.text.n_tokens / seconds:,.0f}")


if __name__ == "__main__":
    main()
