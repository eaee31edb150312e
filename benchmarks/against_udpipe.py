"""UDPipe 1's tagger beside the presets, on the same EWT files with gold tokens."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measure import cpu_seconds, print_header, print_row
from ufal import udpipe

import efbench
from efbench.corpus.datasets.treebanks import Ewt

# UPOS only, so that it learns from what we learn from. All else is its default.
OPTIONS = "use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"


def as_udpipe(corpus, with_tags):
    sentences = udpipe.Sentences()
    for tokens in corpus.sentences():
        sentence = udpipe.Sentence()
        for form, tag in tokens:
            sentence.addWord(form).upostag = tag if with_tags else ""
        sentences.push_back(sentence)
    return sentences


def train_udpipe(data, iterations):
    error, parts = udpipe.ProcessingError(), (as_udpipe(part, True) for part in (data.corpus, data.development))
    content = udpipe.Trainer.train(
        "morphodita_parsito", *parts, "none", f"{OPTIONS};iterations={iterations}", "none", error
    )
    if error.occurred():
        raise RuntimeError(error.message)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(
            content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape")
        )
        model = udpipe.Model.load(str(Path(folder, "model")))

    def tag(sentences):
        for words in sentences:
            sentence = udpipe.Sentence()
            for word in words:
                sentence.addWord(word)
            model.tag(sentence, udpipe.Model.DEFAULT)
            yield [word.upostag for word in sentence.words][1:]

    return tag


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=20, help="UDPipe's; 20 is its default")
    parser.add_argument("--only", choices=("fast", "best", "UDPipe 1"))
    options = parser.parse_args()
    data = Ewt().load()
    words, gold = data.test.text.sentences(), np.array(data.test.gold.strings())
    print_header("EWT, UPOS", "Tagger", "Accuracy, %", "Training, s", "Tokens/s")
    trainers = {
        "fast": lambda: efbench.train(data.corpus, "fast").tag,
        "best": lambda: efbench.train(data.corpus, "best").tag,
        "UDPipe 1": lambda: train_udpipe(data, options.iterations),
    }
    for name in [options.only] if options.only else trainers:
        tag, training = cpu_seconds(trainers[name])
        tags, tagging = cpu_seconds(lambda tag=tag: list(tag(words)))
        print_row(
            name, f"{100 * np.mean(np.concatenate(tags) == gold):.2f}", f"{training:.0f}", f"{len(gold) / tagging:,.0f}"
        )


if __name__ == "__main__":
    main()
