"""Each tagger beside its counterpart in NLTK on Brown `learned`, from lists of strings to lists of strings."""

import argparse
from itertools import chain

import numpy as np
from measure import cpu_seconds, in_new_process, peak_megabytes, print_header, print_row

from efbench.corpus.corpus import Corpus
from efbench.corpus.split import Split
from efbench.corpus.tagmap import TagMap
from efbench.datasets.brown import Brown
from efbench.taggers.brill import Brill
from efbench.taggers.crf import Crf
from efbench.taggers.hmm import Hmm
from efbench.taggers.nltk_taggers import NltkBrill, NltkCrf, NltkHmm, NltkPerceptron
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.schmid import Schmid

# Ours, its reference implementation, and the tag map: CRFsuite's dense lattice is too slow for Brown's own tags.
PAIRS = {
    "brill": (Brill(), NltkBrill(), None),
    "hmm": (Hmm(), NltkHmm(), None),
    "perceptron": (Perceptron(), NltkPerceptron(), None),
    "schmid": (Schmid(), None, None),
    "crf": (Crf(), None, None),
    "crf, 12 tags": (Crf(), NltkCrf(), "en-brown"),
}


def measure(tagger, tag_map, seed):
    corpus = Brown("learned").load().corpus
    if tag_map:
        corpus = Corpus(corpus.text, TagMap.load(tag_map).apply(corpus.gold))
    train, test = Split().apply(corpus, seed)
    sentences, words = train.sentences(), test.text.sentences()
    tagger.fit(Corpus.of(sentences[:20])).tag(words[:1])
    model, training = cpu_seconds(lambda: tagger.fit(Corpus.of(sentences), seed))
    tags, tagging = cpu_seconds(lambda: model.tag(words))
    tags = np.array(list(chain(*tags)))
    return (
        tags,
        100 * np.mean(tags == np.array(test.gold.strings())),
        training,
        len(tags) / tagging,
        peak_megabytes(),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=PAIRS)
    options = parser.parse_args()
    columns = (
        "Tagger",
        "Accuracy, %",
        "Training, s",
        "Tokens/s",
        "Peak MB",
        "Same tags, %",
        "Training",
        "Tagging",
    )
    print_header(f"Taggers on Brown learned, seed {options.seed}", *columns)
    for name in [options.only] if options.only else PAIRS:
        ours, reference, tag_map = PAIRS[name]
        results = {name: in_new_process(measure, ours, tag_map, options.seed)}
        comparison = ["", "", ""]
        if reference:
            results[f"nltk_{name}"] = in_new_process(measure, reference, tag_map, options.seed)
            a, b = results.values()
            comparison = [f"{100 * np.mean(a[0] == b[0]):.3f}", f"{b[2] / a[2]:.0f}×", f"{a[3] / b[3]:.0f}×"]
        for label, (_, accuracy, training, speed, memory) in results.items():
            figures = f"{accuracy:.2f}", f"{training:.2f}", f"{speed:,.0f}", f"{memory:.0f}"
            print_row(label, *figures, *(comparison if label == name else ["", "", ""]))


if __name__ == "__main__":
    main()
