"""The presets beside UDPipe 1 and spaCy on text that is not spelt like the corpus: UPOS on a test part's gold words.

All learn from the same training part, and those that stop early may use the development part. The changes of
spelling are those of `+experiment=robustness`.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

from measure import print_header, print_row
from peers import OURS, PEERS, accuracy
from threadpoolctl import threadpool_limits

from efbench.datasets.treebanks import Ud
from efbench.experiment.respelling import CHANGES, respelt

SYSTEMS = OURS | {name: PEERS[name] for name in ("UDPipe 1", "spaCy")}
AS_WRITTEN = "as_written"


def measure(learn, data, folder):
    """The accuracy as written, and under each change that alters a word."""
    tag = learn(data.corpus, data.development, folder)
    test = data.test
    changed = {change: text for change in CHANGES if (text := respelt(test.text, change)) is not test.text}
    return {name: accuracy(tag, replace(test, text=text)) for name, text in {AS_WRITTEN: test.text, **changed}.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treebank", default="Italian-ParTUT")
    parser.add_argument("--only", nargs="+", choices=list(SYSTEMS), default=list(SYSTEMS))
    parser.add_argument("--keep", type=Path, help="a folder in which finished measurements stay for the next time")
    options = parser.parse_args()
    data = Ud(options.treebank).load()
    results = {}
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(1):
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.only:
            kept = folder / f"robustness-{options.treebank}-{name}.json"
            if not kept.exists():
                kept.write_text(json.dumps(measure(SYSTEMS[name], data, folder)))
            results[name] = json.loads(kept.read_text())

    print_header(f"UPOS on {options.treebank}, %", "Spelling", *results)
    spellings = list(results[options.only[0]])
    for spelling in spellings:
        print_row(spelling.replace("_", " ").capitalize(), *(f"{scores[spelling]:.2f}" for scores in results.values()))
    means = (mean(scores[change] for change in spellings[1:]) for scores in results.values())
    print_row("Mean of the changes", *(f"{score:.2f}" for score in means))


if __name__ == "__main__":
    main()
