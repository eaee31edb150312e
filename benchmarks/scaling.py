"""How the thesis's taggers and EnsembleForest grow with the corpus.

Past Brown's size the corpus is Brown again and again, each time with new spellings for its rare words, so that
the vocabulary keeps growing as a real one would.
"""

import numpy as np
from measure import cpu_seconds, in_new_process, peak_megabytes, print_header, print_row

from efbench.arrays import offsets_of
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.split import Split
from efbench.corpus.text import Text
from efbench.datasets.brown import Brown
from efbench.model.presets import PRESETS
from efbench.predictions.table import GoldTable, PredictionTable

THESIS = PRESETS["thesis"]


def corpus_of(n_tokens):
    brown = Brown().load().corpus
    words, copies = brown.text.words, -(-n_tokens // brown.text.n_tokens)
    rare = (np.bincount(words.ids) <= 2)[words.ids]
    ids = np.concatenate([words.ids + rare * copy * len(words.names) for copy in range(copies)]).astype(np.int32)
    names = tuple(word[0] + "~" * copy + word[1:] for copy in range(copies) for word in words.names)
    text = Text(Labels(ids, names), offsets_of(np.tile(brown.text.lengths, copies)))
    corpus = Corpus(text, Labels(np.tile(brown.gold.ids, copies), brown.gold.names))
    return corpus.select(np.flatnonzero(text.offsets[1:] <= n_tokens))


def pipeline(train, test):
    """In sample. The CPU seconds of each system, for training and for tagging both parts."""
    seconds, columns = {}, ({}, {})
    for name, tagger in THESIS.taggers.items():

        def work(name=name, tagger=tagger):
            model = tagger.fit(train)
            for part, column in zip((train, test), columns, strict=True):
                column[name] = model.predict(part.text)

        seconds[name] = cpu_seconds(work, at_least=0)[1]
    examples, tested = (
        GoldTable(PredictionTable(train.text, columns[0]), train.gold),
        PredictionTable(test.text, columns[1]),
    )
    for name, combiner in THESIS.combiners.items():
        seconds[name] = cpu_seconds(lambda combiner=combiner: combiner.fit(examples).predict(tested), at_least=0)[1]
    return seconds


def measure(n_tokens):
    pipeline(*Split().apply(corpus_of(2000)))
    return pipeline(*Split().apply(corpus_of(n_tokens))), peak_megabytes()


def main():
    print_header("CPU seconds by corpus size", "Tokens", *THESIS.taggers, *THESIS.combiners, "Peak MB")
    for n_tokens in (100_000, 1_000_000, 10_000_000):
        seconds, megabytes = in_new_process(measure, n_tokens)
        print_row(f"{n_tokens:,}", *(f"{value:.2f}" for value in seconds.values()), f"{megabytes:,.0f}")


if __name__ == "__main__":
    main()
