"""Learning from a lexicon, raw text and a related corpus.

In the made-up language, neither spelling nor context tells a word's tag after `x`. Only the further source can.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import SAMPLE, as_tsv, assert_refused, conllu, corpus

import efbench
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.knowledge import contexts
from efbench.knowledge.coverage import beyond_the_corpus
from efbench.lexicon.lexicon import Lexicon
from efbench.model.pipeline import Pipeline

RANDOM = np.random.default_rng(0)
WORDS = [("".join(RANDOM.choice(list("abcdefghijklmnop"), 7)), "NV"[number % 2]) for number in range(900)]
IN_GOLD, NEW = WORDS[:600], WORDS[600:]
GOLD = [[("x", "X"), pair, (".", "P")] for pair in IN_GOLD] + [[("y", "X"), pair] for pair in IN_GOLD[:300]]
TELLING = [[({"N": "the", "V": "we"}[tag], "D"), (word, tag), ("too", "A"), ("!", "P")] for word, tag in WORDS]
FAST = ("--preset", "fast", "--jobs", 1)


def on_new_words(model):
    tagged = model.tag([["x", word, "."] for word, _ in NEW])
    return np.mean([tags[1] == tag for tags, (_, tag) in zip(tagged, NEW, strict=True)])


def lexicon(pairs):
    return "".join(f"{word}\t{tag}\n" for word, tag in pairs)


def renamed(sentences):
    return [[(word, f"other-{tag}") for word, tag in sentence] for sentence in sentences]


@pytest.fixture
def files(write):
    """The lexicon lacks some of the gold's words, as a real one would."""
    listed = [pair for number, pair in enumerate(WORDS) if number % 20 > 1]
    unrelated = [(f"{word}q{number}", tag) for word, tag in WORDS for number in range(3)]
    running_text = "\n".join(" ".join(word for word, _ in sentence).capitalize() for sentence in TELLING)
    write("raw/a.txt", running_text)
    return {
        "gold": write("gold.tsv", as_tsv(GOLD)),
        "lexicon": write("lexicon.tsv", lexicon(*renamed([listed + unrelated]))),
        "raw": write("raw/b.tsv", as_tsv(TELLING)).parent,
        "also": write("related.tsv", as_tsv(renamed(TELLING))),
    }


def test_the_gold_alone_cannot_tag_new_words():
    assert on_new_words(efbench.train(GOLD, "fast")) < 0.6


@pytest.mark.parametrize("source", ["lexicon", "raw", "also"])
def test_each_source_teaches_new_words_in_the_gold_s_tagset_and_stays_in_the_model(cli, files, source):
    result = cli("train", files["gold"], "-o", "model", f"--{source}", files[source], *FAST)
    assert "It has also learned from" in result.stdout
    files[source].rename("gone")
    model = efbench.load("model")
    assert on_new_words(model) > 0.9
    assert set(model.tag([[word for word, _ in TELLING[-1]]])[0]) <= set("NVXP")


@pytest.mark.parametrize("preset", ["fast", "best"])
def test_a_corpus_of_the_same_tagset_is_learned_together_with_the_gold(files, write, tmp_path, preset):
    related = [[("z", "X"), pair, (".", "P")] for pair in NEW] + [[("odd", "OTHER")]]
    also = write("alike.tsv", as_tsv(related))
    efbench.train(GOLD, preset, also=also, lexicon=files["lexicon"], raw=files["raw"], folds=2).save(tmp_path / "model")
    model = efbench.load(tmp_path / "model")
    assert len(model.ensemble.members) == {"fast": 1, "best": 5}[preset]
    assert on_new_words(model) > 0.95
    assert model.tag([["odd"]]) != [["OTHER"]]


def test_the_sources_combine_with_several_layers_and_running_text(cli, files, write):
    write("words.tsv", "wugs\tNOUN\twug\n")
    sources = ("--lexicon", "words.tsv", "--raw", files["raw"], "--also", files["also"])
    assert "columns upos, xpos" in cli("train", SAMPLE, "-o", "model", *sources, *FAST).stdout
    (words,) = Pipeline.load("model").analyse("The wugs left.")
    assert words[1].values == {"upos": "NOUN", "xpos": "NNS"}


@pytest.mark.parametrize("tagset", ["the gold's", "another"])
def test_a_lexicon_helps_at_tagging_without_retraining(write, tmp_path, tagset):
    pairs = WORDS if tagset == "the gold's" else renamed([WORDS])[0]
    efbench.train(GOLD, "fast").save(tmp_path / "model")
    assert on_new_words(Pipeline.load(tmp_path / "model").with_lexicon(write("words.tsv", lexicon(pairs)))) > 0.9


@pytest.mark.parametrize("when", ["at training", "at tagging"])
def test_a_lexicon_of_the_gold_s_own_words_changes_no_tag(sample, write, when):
    train, test = sample
    path = write("words.tsv", lexicon(sorted({pair for sentence in train.sentences() for pair in sentence})))
    plain = efbench.train(train, "fast")
    if when == "at training":
        informed = efbench.train(train, "fast", lexicon=path)
    else:
        informed = plain.ensemble.with_lexicon(Lexicon.read(path))
    assert informed.record["accuracy"] == plain.record["accuracy"]
    assert informed.tag(test.text.sentences()) == plain.tag(test.text.sentences())


def test_a_short_list_of_new_words_counts_but_does_not_overrule_the_gold(write):
    sentence = ["They", "saw", "the", "blorfs", "boat", "."]
    assert efbench.train(SAMPLE, "fast", column="upos").tag([sentence])[0][2:4] != ["DET", "ADJ"]
    model = efbench.train(SAMPLE, "fast", column="upos", lexicon=write("words.tsv", "blorfs\tADJ\nthe\tVERB\n"))
    assert model.tag([sentence])[0][2:4] == ["DET", "ADJ"]


@pytest.mark.parametrize("content", [lexicon(IN_GOLD), as_tsv(GOLD + TELLING[600:610])], ids=["lexicon", "also"])
def test_a_source_that_repeats_the_gold_does_not_flatter_the_printed_figure(write, content):
    source = "also" if "\n\n" in content else "lexicon"
    model = efbench.train(GOLD, "fast", **{source: write("copy.tsv", content)})
    alone = efbench.train(GOLD, "fast").record["accuracy"]["lean_perceptron"]
    assert model.record["accuracy"]["lean_perceptron"] == pytest.approx(alone, abs=0.02)
    assert alone < 0.95


def test_a_lexicon_of_the_gold_s_words_and_others_gives_the_figure_for_unlisted_words_first(cli, write):
    write("words.tsv", lexicon(WORDS))
    result = cli("train", write("gold.tsv", as_tsv(GOLD[:600])), "-o", "model", "--lexicon", "words.tsv", *FAST)
    record = efbench.load("model").record
    # A third of the tokens are new words, whose tag is chance.
    assert record["layers"]["tag"] == pytest.approx(5 / 6, abs=0.03)
    assert record["layers_if_listed"]["tag"] > 0.99
    assert f"{100 * record['layers']['tag']:.2f}  <- the model" in result.stdout
    assert f"the corpus gets: tag {100 * record['layers_if_listed']['tag']:.2f}" in result.stdout


def test_an_analyser_s_output_for_just_the_corpus_and_the_text_is_learned_from(write):
    model = efbench.train(GOLD, "fast", lexicon=write("words.tsv", lexicon(*renamed([IN_GOLD + NEW[:20]]))))
    assert model.record["layers_if_listed"]["tag"] > 0.99
    assert [model.tag([["x", word, "."]])[0][1] for word, _ in NEW[:20]] == [tag for _, tag in NEW[:20]]


def test_a_lexicon_of_new_words_alone_does_as_much_in_training_as_at_tagging(write):
    assert on_new_words(efbench.train(GOLD, "fast", lexicon=write("words.tsv", lexicon(NEW)))) > 0.95


def test_lemmas_listed_for_the_gold_s_own_words_do_not_flatter_the_figure(write):
    rows = [(word, tag, word[::-1]) for word, tag in IN_GOLD[:200]]
    gold = write("gold.tsv", "word\ttag\tlemma\n" + "".join("\t".join(row) + "\n\n" for row in rows))
    record = efbench.train(gold, "fast", lexicon=gold, folds=2).record
    assert record["layers"]["lemma"] < 0.05 < 0.95 < record["layers_if_listed"]["lemma"]


def test_only_lines_that_add_to_the_corpus_are_kept_for_its_words():
    lines = ["The D", "row N", "row V", "boat other-1", "oar other-1", "oar other-2", "wug N"]
    words, tags = map(Labels.of, zip(*map(str.split, lines), strict=True))
    kept = beyond_the_corpus(Lexicon.of(words, tags, Labels.missing(7)), corpus("the/D row/N boat/N oar/N sank/V"))
    assert list(kept.vocabulary) == ["row", "oar", "wug"]


def test_the_gold_in_another_spelling_is_left_out_as_a_related_corpus(sample, write, caplog):
    respelt = [[(word.replace("e", "ë").replace("th", "þ"), tag) for word, tag in own] for own in sample[0].sentences()]
    model = efbench.train(sample[0], "fast", also=write("respelt.tsv", as_tsv(respelt)))
    assert model.record["layers"] == efbench.train(sample[0], "fast").record["layers"]
    assert "only near copies" in caplog.text


def test_a_short_related_sentence_counts_unless_the_gold_has_just_that(sample):
    related = [[("The", "DT"), ("boat", "NN"), ("sank", "VBD"), (".", ".")], sample[0].sentences()[0]]
    assert efbench.train(sample[0], "fast", also=related, folds=2).record["knowledge"] == {"related_tokens": 4}


def test_a_related_corpus_teaches_lemmas_and_tokens_too(write):
    def sentences(pairs, last):
        return conllu(*(f"we/PRON//we {word}/VERB//{word[::-1]} {last}+./PUNCT//." for word, _ in pairs)).replace(
            "\t\t", "\t_\t"
        )

    gold = sentences(WORDS[:30], "here/ADV//here") + sentences(WORDS[30:32], "so/ADV//so+far/ADV//far")
    also = write("related.conllu", sentences(WORDS[:110], "so/ADV//so+far/ADV//far"))
    model = efbench.train(write("gold.conllu", gold), "fast", also=also, folds=2)
    (words,) = model.analyse(f"we {WORDS[100][0]} sofar.")
    assert [word.values["lemma"] for word in words] == ["we", WORDS[100][0][::-1], "so", "far", "."]


def test_counting_forgets_rare_words_to_bound_its_memory(monkeypatch):
    monkeypatch.setattr(contexts, "MOST_WORDS", 100)
    monkeypatch.setattr(contexts, "TOKENS_AT_ONCE", 160)
    usage = contexts.count_usage([Text.of([word for word, _ in sentence] for sentence in TELLING)])
    assert len(usage.words) <= 100
    assert usage.occurrences[usage.words.index("too")] == len(TELLING)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--raw", "gold.tsv", *FAST), "no sentence that the gold corpus lacks"),
        (("--also", "gold.tsv", *FAST), "no sentence that the gold corpus lacks"),
        (("--raw", "nowhere", *FAST), "nowhere"),
        (("--raw", "raw", "--preset", "thesis"), "Use the preset best or fast"),
    ],
)
def test_a_source_that_cannot_help_is_refused(cli, files, arguments, message):
    assert_refused(cli("train", "gold.tsv", "-o", "model", *arguments), message)


RUN = ("run", "taggers=lean_perceptron", "combiners=[]", "protocol=in_sample", "jobs=1", "cache_dir=cache")


def test_in_the_runner_a_changed_source_is_another_run(cli, files, write):
    write("test.tsv", as_tsv([[("x", "X"), pair, (".", "P")] for pair in NEW]))
    data = ("dataset=file", "dataset.train=gold.tsv", "dataset.test=test.tsv", "knowledge.lexicon=lexicon.tsv")

    def accuracies():
        assert cli(*RUN, *data).returncode == 0
        scores = pd.concat(map(pd.read_csv, Path("results").glob("*/scores.csv")))
        return scores.query("part == 'test'")["accuracy"]

    assert accuracies().min() > 0.97
    write("lexicon.tsv", "oar\tN\n")
    assert accuracies().min() < 0.92


def test_a_curve_scores_the_gold_alone_its_rivals_and_the_knowledge(cli, files):
    study = ("study._target_=efbench.experiment.knowledge_curve.KnowledgeCurve", "study.tokens=[600,1200]")
    result = cli(*RUN, *study, "dataset=file", "dataset.train=gold.tsv", "knowledge.also=related.tsv")
    assert result.returncode == 0, result.stderr
    (file,) = Path("results").glob("*/scores.csv")
    scores = pd.read_csv(file, dtype={"part": str}).pivot(index="system", columns="part", values="accuracy")
    assert set(scores.index) == {"gold alone", "related alone", "concatenation", "with knowledge"}
    assert scores.loc["with knowledge", "600"] > 0.97 > 0.95 > scores.loc["gold alone", "1200"]
