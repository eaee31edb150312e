"""How many errors the audit finds: real ones in an old release of EWT, and ones planted in today's."""

import argparse
import os
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from cleanlab.filter import find_label_issues
from measure import print_header, print_row

from efbench.auditing.auditor import Auditor
from efbench.auditing.doubts import find_doubts
from efbench.auditing.review import ranked
from efbench.corpus.corpus import DOCUMENT
from efbench.corpus.files import read_annotated
from efbench.corpus.labels import Labels
from efbench.datasets.treebanks import Ud
from efbench.features.lexicon import tag_counts
from efbench.formats.options import ReadOptions
from efbench.model.presets import preset_of
from efbench.runtime.clock import clock
from efbench.training.options import TrainingOptions

EWT = Ud("English-EWT")
TOP = 500


def read(paths):
    return read_annotated(paths, ReadOptions(), several=True, others=("head", "deprel"))


def later_changed(old, today, column):
    """For each old word, whether its value is another today. Every old sentence must still be there, word for word."""
    values = today.text.by_sentence(today.layers[column].strings())
    by_id = dict(zip(today.sentence_ids.strings(), values, strict=True))
    now = [value for sentence in old.sentence_ids.strings() for value in by_id[sentence]]
    return np.array(now, object) != np.array(old.layers[column].strings(), object)


def in_design_half(block):
    """The method was chosen on the documents whose name has an even checksum."""
    documents = (name.rpartition("-")[0] for name in block.sentence_ids.strings())
    return np.repeat([zlib.crc32(name.encode()) % 2 == 0 for name in documents], block.text.lengths)


def by_cleanlab(predictions, gold, method):
    """Its suspects, on the mean of these out-of-fold probabilities."""
    probabilities = np.zeros((len(gold), len(gold.names) + 1))
    for prediction in predictions:
        tags, scores = prediction.renumbered(gold.names).scored()
        np.add.at(probabilities, (np.arange(len(gold))[:, None], tags), scores)
    probabilities = probabilities[:, :-1] / probabilities[:, :-1].sum(axis=1, keepdims=True)
    return find_label_issues(gold.ids, probabilities, return_indices_ranked_by=method, n_jobs=1)


def percent(hits):
    return f"{100 * np.mean(hits):.1f}"


def real_errors(path, auditor):
    old = read([path])
    today = read([file for part in ("train", "dev", "test") for file in EWT.files(part)])
    design = in_design_half(old)
    print_header("Later changed, %", "Layer", "Ranking", "Top 100", f"Top {TOP}", "Design half", "Other half", "CPU s")
    for column in old.columns.tags:
        corpus = old.corpus(column).grouped_honestly()
        start = clock.seconds()
        opinions = auditor.opinions_on(corpus, column)
        rankings = {"audit": np.array([doubt.word for doubt in ranked(find_doubts(corpus, column, opinions))])}
        seconds = {"audit": f"{clock.seconds() - start:.0f}"}
        if column in ("upos", "xpos"):
            for method in ("self_confidence", "normalized_margin"):
                rankings[f"cleanlab, {method}, detectors"] = by_cleanlab(opinions.main, corpus.gold, method)
                rankings[f"cleanlab, {method}, tagger"] = by_cleanlab(opinions.auxiliary[-1:], corpus.gold, method)
        changed = later_changed(old, today, column)
        for name, words in rankings.items():
            top = words[:TOP]
            parts = (top[:100], top, top[design[top]], top[~design[top]])
            print_row(column, name, *(percent(changed[part]) for part in parts), seconds.get(name, ""))
        print_row(column, "all words", "", percent(changed), percent(changed[design]), percent(changed[~design]), "")


def corrupt(corpus, seed):
    """A random token gets another tag that its word has or, if it has none, any other tag."""
    random = np.random.default_rng(seed)
    counts = tag_counts(corpus)
    tags = corpus.gold.ids.copy()
    tokens = random.choice(len(tags), len(tags) // 100, replace=False)
    for token in tokens:
        own = np.setdiff1d(counts[[corpus.text.words.ids[token]]].indices, tags[token])
        tags[token] = random.choice(own if len(own) else np.setdiff1d(np.arange(counts.shape[1]), tags[token]))
    return replace(corpus, gold=Labels(tags, corpus.gold.names)), tokens


def planted_errors(auditor):
    corpus, planted = corrupt(read(EWT.files("train")).corpus("upos"), auditor.options.seed)
    bare = replace(corpus, layers={DOCUMENT: corpus.layers[DOCUMENT]})
    print_header(f"{len(planted):,} planted errors", "The corpus has", "Among as many top suspects, %", "Listed, %")
    for name, given in {"words and tags": bare, "all columns": corpus}.items():
        found = np.isin([doubt.word for doubt in ranked(auditor.doubts_in(given, "upos"))], planted)
        print_row(name, percent(found[: len(planted)]), f"{100 * found.sum() / len(planted):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    old = Path(os.environ.get("EFBENCH_DATA", "."), "corrections", "en_ewt-r2.5.conllu.gz")
    parser.add_argument("--old", type=Path, default=old, help="the sentences of EWT 2.5 whose words are the same today")
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    auditor = Auditor(preset_of(options.preset), TrainingOptions(seed=options.seed))
    planted_errors(auditor)
    real_errors(options.old, auditor)


if __name__ == "__main__":
    main()
