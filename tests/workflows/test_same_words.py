"""Every command sees the same words in a file, on the files that were once misread."""

import pytest
from support import summary

import efbench

# Words and sentences, and the options that the file needs.
FILES = {
    **dict.fromkeys(["comments.tsv", "docstart.txt", "vertical.xml", "no-breaks.tsv", "chunked.pos"], (24, 6, [])),
    **dict.fromkeys(["tokens.jsonl", "webanno.tsv", "trees.ptb", "verse.xml", "verse-only.xml"], (24, 6, [])),
    "lemma-second.vrt": (24, 6, ["--column", "3"]),
    "ragged.vrt": (24, 6, ["--column", "2"]),
    "msd.xml": (24, 6, ["--column", "msd"]),
    "one-untagged.conllu": (24, 6, ["--column", "upos"]),
    "space-token.conllu": (25, 6, ["--column", "upos"]),
    "spacecols.tsv": (7, 2, []),
    "quoted.tsv": (5, 2, []),
    "choice.xml": (7, 3, []),
}


@pytest.mark.parametrize("name", FILES)
def test_train_evaluate_audit_and_tag_agree(cli, data_dir, name):
    path = data_dir.parent / "inputs" / name
    if not path.exists():
        pytest.skip("needs the sample inputs beside the corpora")
    n_words, n_sentences, options = FILES[name]
    assert cli("train", path, *options, "--preset", "fast", "--jobs", 1, "-o", "model").returncode == 0
    record = efbench.load("model").record
    assert (record["tokens"], record["sentences"]) == (n_words, n_sentences)

    audited = cli("audit", path, *options, "--preset", "fast", "--jobs", 1, "--folds", 2)
    assert f"among {n_words} " in audited.stderr

    assert cli("tag", "model", path, *options, "-o", "copies/").returncode == 0
    scores = summary(cli("evaluate", path, f"copies/{name}", *options, "--json"))[0]
    assert scores["tokens"] + scores["untagged"] == n_words
    assert scores["systems"][0].get("f1", {"words": 1})["words"] == 1

    assert cli("tag", "model", path, "-o", "out.csv").returncode == 0
    tagged = efbench.read_corpus("out.csv", column="feats" if "msd" in options else None)
    assert (
        tagged.text.sentences() == efbench.read_corpus(path, column=options[-1] if options else None).text.sentences()
    )
