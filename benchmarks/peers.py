"""The presets beside what users would install instead: UPOS on English-EWT, from lists of words to lists of tags.

All learn from the same sentences, and those that stop early may use the development part. Speed is measured on Brown.
"""

import argparse
import json
import random
import tempfile
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from inputs import brown_sentences
from matplotlib.figure import Figure
from measure import cpu_seconds, print_header, print_row
from threadpoolctl import threadpool_limits

import efbench
from efbench.datasets.treebanks import Ewt
from efbench.report.style import GREY, VERMILION
from efbench.taggers.nltk_taggers import NltkPerceptron

FIGURE = Path(__file__).resolve().parents[1] / "docs/peers.png"
SPEED_TOKENS = 200_000
SPACY_EPOCHS = 20
UDPIPE_OPTIONS = "use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"


def tags_of(corpus):
    return corpus.text.by_sentence(corpus.gold.strings())


def accuracy(tag, corpus):
    tags = list(chain.from_iterable(tag(corpus.text.sentences())))
    return 100 * float(np.mean(np.array(tags) == np.array(corpus.gold.strings())))


def ours(preset, train, development, folder):
    return efbench.train(train, preset).tag


def nltk_perceptron(train, development, folder):
    tagger = NltkPerceptron().fit(train).tagger
    return lambda sentences: [[tag for _, tag in tagger.tag(words)] for words in sentences]


def rustling_perceptron(train, development, folder):
    """With words among its features, which do better on English than its default ones."""
    from rustling.perceptron_pos_tagger import AveragedPerceptron
    from rustling.seq_feature import seq_label, seq_obs

    words = [seq_obs(distance) for distance in range(-2, 3)]
    letters = [seq_obs(distance, transform=end) for distance in range(-1, 2) for end in ("first_char", "final_char")]
    tagger = AveragedPerceptron(random_seed=0, features=[*words, *letters, seq_label(-1), seq_label(-2, -1)])
    tagger.fit(train.text.sentences(), tags_of(train))
    return tagger.predict


def crf_features(words):
    """CRFsuite brings none. These are the usual ones: affixes, case, digits and two neighbours each way."""
    lower = ["<s>", "<s>", *map(str.lower, words), "</s>", "</s>"]
    for place, word in enumerate(words, 2):
        own = lower[place]
        yield [
            f"case={word.istitle()},{word.isupper()},{word.isdigit()},{'-' in word}",
            *(f"word{distance}={lower[place + distance]}" for distance in range(-2, 3)),
            *(f"prefix={own[:length]}" for length in range(1, 4)),
            *(f"suffix={own[-length:]}" for length in range(1, 5)),
        ]


def crfsuite(train, development, folder):
    import pycrfsuite

    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
    for words, tags in zip(train.text.sentences(), tags_of(train), strict=True):
        trainer.append(list(crf_features(words)), tags)
    trainer.train(str(folder / "crfsuite.model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "crfsuite.model"))
    return lambda sentences: [tagger.tag(list(crf_features(words))) for words in sentences]


def spacy_tagger(train, development, folder):
    """Its default network, without vectors, at its best epoch."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("tagger")

    def tag(sentences):
        docs = tagger.pipe((Doc(nlp.vocab, words) for words in sentences), batch_size=256)
        return [[token.tag_ for token in doc] for doc in docs]

    pairs = zip(train.text.sentences(), tags_of(train), strict=True)
    examples = [Example(Doc(nlp.vocab, words), Doc(nlp.vocab, words, tags=tags)) for words, tags in pairs]
    optimizer = nlp.initialize(lambda: examples)
    epochs = []
    for _ in range(SPACY_EPOCHS):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 16):
            nlp.update(batch, sgd=optimizer, drop=0.1)
        epochs.append((accuracy(tag, development), tagger.model.to_bytes()))
    tagger.model.from_bytes(max(epochs)[1])
    return tag


def udpipe_tagger(train, development, folder):
    """With its default of 20 iterations, of which it keeps the best."""
    from ufal import udpipe

    def sentence_of(words, tags=None):
        sentence = udpipe.Sentence()
        for place, word in enumerate(words):
            sentence.addWord(word).upostag = tags[place] if tags else ""
        return sentence

    parts = [udpipe.Sentences(), udpipe.Sentences()]
    for sentences, corpus in zip(parts, (train, development), strict=True):
        for words, tags in zip(corpus.text.sentences(), tags_of(corpus), strict=True):
            sentences.push_back(sentence_of(words, tags))
    error = udpipe.ProcessingError()
    content = udpipe.Trainer.train("morphodita_parsito", *parts, "none", UDPIPE_OPTIONS, "none", error)
    if error.occurred():
        raise RuntimeError(error.message)
    file = folder / "udpipe.model"
    file.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape"))
    model = udpipe.Model.load(str(file))

    def tag(words):
        sentence = sentence_of(words)
        model.tag(sentence, udpipe.Model.DEFAULT)
        return [word.upostag for word in sentence.words][1:]

    return lambda sentences: list(map(tag, sentences))


OURS = {"fast": partial(ours, "fast"), "best": partial(ours, "best")}
PEERS = {
    "rustling": rustling_perceptron,
    "CRFsuite": crfsuite,
    "NLTK": nltk_perceptron,
    "spaCy": spacy_tagger,
    "UDPipe 1": udpipe_tagger,
}


def measure(learn, every, folder):
    data = Ewt().load()
    train = data.corpus.select(np.arange(0, data.corpus.text.n_sentences, every))
    text = [[word for word, _ in sentence] for sentence in brown_sentences(SPEED_TOKENS)]
    tag, training = cpu_seconds(partial(learn, train, data.development, folder))
    tested = accuracy(tag, data.test)
    _, seconds = cpu_seconds(partial(tag, text))
    return {"accuracy": tested, "training": training, "speed": sum(map(len, text)) / seconds}


def draw(results):
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        colour, marker, label = (VERMILION, "o", f"efbench {name}") if name in OURS else (GREY, "s", name)
        point = (result["speed"], result["accuracy"])
        axes.plot(*point, marker, color=colour)
        axes.annotate(label, point, (0, 6), textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlabel="Words a second on one core", ylabel="UPOS accuracy on English-EWT, %")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.margins(0.14)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(FIGURE, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=5, help="learn from every N-th training sentence")
    parser.add_argument("--only", nargs="+", choices=[*OURS, *PEERS], default=[*OURS, *PEERS])
    parser.add_argument("--keep", type=Path, help="a folder in which finished measurements stay for the next time")
    parser.add_argument("--draw", action="store_true", help="replace the manual's figure")
    options = parser.parse_args()
    print_header("UPOS on English-EWT", "Tagger", "Accuracy, %", "Training, s", "Words/s")
    results = {}
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(1):
        folder = options.keep or Path(temporary)
        for name in options.only:
            kept = folder / f"{name}-{options.every}.json"
            if not kept.exists():
                kept.write_text(json.dumps(measure((OURS | PEERS)[name], options.every, folder)))
            result = results[name] = json.loads(kept.read_text())
            print_row(name, f"{result['accuracy']:.2f}", f"{result['training']:.0f}", f"{result['speed']:,.0f}")
    if options.draw:
        draw(results)


if __name__ == "__main__":
    main()
