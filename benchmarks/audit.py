"""How many planted errors the audit finds: 1% of EWT's training UPOS tags become plausible rivals."""

import argparse

import numpy as np
from measure import print_header, print_row

import efbench
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.treebanks import Ewt
from efbench.corpus.labels import Labels
from efbench.features.lexicon import tag_counts


def corrupt(corpus, seed):
    """A random token gets another tag that its word has or, if it has none, any other tag."""
    random, counts, tags = np.random.default_rng(seed), tag_counts(corpus), corpus.gold.ids.copy()
    tokens = random.choice(len(tags), len(tags) // 100, replace=False)
    for token in tokens:
        own = np.setdiff1d(counts[[corpus.text.words.ids[token]]].indices, tags[token])
        tags[token] = random.choice(own if len(own) else np.setdiff1d(np.arange(counts.shape[1]), tags[token]))
    return Corpus(corpus.text, Labels(tags, corpus.gold.names)), set(tokens.tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    corpus, planted = corrupt(Ewt().load().corpus, options.seed)
    print_header(
        f"Audit, {len(planted):,} planted errors",
        "Preset",
        "Planted among as many top suspects, %",
        "Planted ones listed, %",
    )
    for preset in ("fast", "best"):
        found = [
            corpus.text.offsets[s.sentence - 1] + s.token - 1 in planted
            for s in efbench.audit(corpus, preset, jobs=options.jobs)
        ]
        print_row(preset, f"{100 * np.mean(found[: len(planted)]):.1f}", f"{100 * sum(found) / len(planted):.1f}")


if __name__ == "__main__":
    main()
