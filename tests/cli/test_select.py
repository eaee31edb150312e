"""`efbench select`, its way of choosing, and the experiment that simulates it."""

import csv

import numpy as np
import pytest
from support import FIXTURES, SAMPLE, assert_refused

import efbench
from efbench import selection
from efbench.corpus.text import Text
from efbench.experiment.annotation import tokens_to_reach
from efbench.selection import choose_sentences, cover_common_words

SENTENCES = [f"{sentence}\n\n" for sentence in SAMPLE.read_text("utf-8").strip().split("\n\n")]


def text_of(*sentences):
    return Text.of([sentence.split() for sentence in sentences])


def test_a_doubtful_word_is_chosen_once_and_a_common_one_first():
    text = text_of("a rare", "a sure", "a often", "b often", "c often")
    doubt = np.array([{"rare": 0.5, "often": 0.5}.get(word, 0.0) for word in text.words.strings()])
    assert choose_sentences(text, doubt, 5).tolist() == [2, 0]


@pytest.mark.parametrize("seed", range(5))
def test_the_lazy_choice_is_the_greedy_one(seed):
    random = np.random.default_rng(seed)
    sentences = [random.choice(list("abcdefghijkl"), random.integers(1, 7)).tolist() for _ in range(40)]
    text = Text.of(sentences)
    doubt = random.random(text.n_tokens)
    mean_doubt = {word: doubt[text.words.satisfy(word.__eq__)].mean() for word in text.words.names}
    counts = text.words.counts()
    expected = []

    def worth(number):
        words = sentences[number]
        total = 0
        for word in set(words):
            times_chosen = sum(word in sentences[earlier] for earlier in expected)
            total += mean_doubt[word] * counts[word] ** 0.5 * selection.WORTH_LEFT**times_chosen
        return total / (len(words) + selection.COST_OF_SENTENCE)

    budget = 40
    while fitting := [n for n, words in enumerate(sentences) if n not in expected and len(words) <= budget]:
        expected.append(max(fitting, key=worth))
        budget -= len(sentences[expected[-1]])
    assert choose_sentences(text, doubt, 40).tolist() == expected


def test_without_a_model_the_commonest_words_are_covered_first():
    text = text_of("a b", "A b", "b a", "a c", "d e", "d f")
    assert cover_common_words(text, 4).tolist() == [0, 4]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "seed.conllu").write_text("".join(SENTENCES[:40]), "utf-8")
    efbench.train(folder / "seed.conllu", "fast", output=folder / "model")
    return folder / "model"


def words_in(path):
    return [tuple(words) for words in efbench.read_corpus(path, column="upos").text.sentences()]


def test_only_new_sentences_come_out_each_once_with_the_model_s_tags(cli, write, model):
    pool = write("pool.conllu", "".join(SENTENCES[20:70] * 2))
    held_out = write("test.conllu", "".join(SENTENCES[60:70]))
    result = cli("select", model, pool, "--exclude", held_out, "--tokens", 9999, "-o", "batch.conllu")
    assert result.returncode == 0, result.stderr
    chosen = words_in("batch.conllu")
    assert sorted(chosen) == sorted(words_in(SAMPLE)[40:60])
    assert efbench.read_corpus("batch.conllu", column="upos").gold.strings() == [
        tag for tags in efbench.load(model).tag(chosen) for tag in tags
    ]
    assert_refused(
        cli("select", model, model.with_name("seed.conllu"), "--tokens", 50, "-o", "none.conllu"), "no new sentence"
    )


@pytest.mark.parametrize("name", ["batch.conllu", "batch.tsv", "batch.csv", "batch.jsonl", "batch.vrt"])
def test_raw_text_comes_out_within_the_budget_and_ready_to_train_on(cli, write, tmp_path, model, name):
    raw = write("raw.txt", "\n\n".join(" ".join(words) for words in words_in(SAMPLE)[100:200]))
    for _ in range(2):
        result = cli("select", model, raw, "--tokens", 150, "-o", name)
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "batch.html").exists()
    column = 2 if name == "batch.vrt" else "upos"
    assert cli("train", name, "--column", column, "--preset", "fast", "--jobs", 1, "-o", "next").returncode == 0
    assert 140 < efbench.load("next").record["tokens"] <= 150


def test_a_batch_has_the_layers_asked_for_and_ids_that_lead_to_its_sources(cli, write, tmp_path, model):
    texts = [write("my notes.txt", "Owls hoot.\n\nZebras graze."), write("more.txt", "Moles dig.")]
    assert cli("select", model, *texts, "--column", "xpos", "--tokens", 99, "-o", "batch.conllu").returncode == 0
    rows = [line.split("\t") for line in (tmp_path / "batch.conllu").read_text().splitlines()]
    ids = {rows[place + 2][1]: row[0].split()[-1][:-5] for place, row in enumerate(rows) if "sent_id" in row[0]}
    assert ids == {"Owls": "my_notes-1", "Zebras": "my_notes-2", "Moles": "more-1"}
    assert {(row[3] == "_", row[4] == "_") for row in rows if len(row) == 10} == {(True, False)}
    assert_refused(cli("select", model, *texts, "--column", "deprel", "--tokens", 9, "-o", "b.conllu"), "no layer")


def test_nothing_that_is_excluded_or_was_trained_on_is_chosen_however_it_is_cut(cli, write, model):
    def run_together(sentences):
        words = [word for sentence in sentences for word in sentence]
        return "".join(" ".join(words[start : start + 9]) + "\n" for start in range(0, len(words), 9))

    sentences = words_in(SAMPLE)
    pool = write("pool.txt", run_together(sentences[:40]) + run_together(sentences[50:70]) + "Zebras graze quietly\n")
    held_out = write("test.conllu", "".join(SENTENCES[50:70]))
    options = ["--format", "sentences", "--tokens", 999, "-o", "batch.conllu"]
    assert cli("select", model, pool, "--exclude", held_out, *options).returncode == 0
    assert words_in("batch.conllu") == [("Zebras", "graze", "quietly")]


def test_an_excluded_sentence_is_found_by_its_multiword_tokens_too(write, tmp_path):
    words = ["1-2\tZum", "1\tzu", "2\tdem", "3-4\tIm", "3\tin", "4\tdem"]
    held_out = write("test.conllu", "".join(word + "\t_" * 8 + "\n" for word in words))
    review = efbench.select(None, write("a.txt", "Zum Im\n\nOwls hoot"), 9, tmp_path / "b.conllu", exclude=held_out)
    assert review.block.text.sentences() == [["Owls", "hoot"]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_what_is_excluded_may_be_in_utf_8_or_in_the_text_s_encoding(cli, write, model, encoding):
    pool = write("pool.txt", "Ça été déjà là.\n\nMoles dig.".encode("cp1252"))
    held_out = write("test.tsv", "Ça\tX\nété\tX\ndéjà\tX\nlà\tX\n.\tX\n".encode(encoding))
    result = cli("select", model, pool, "--encoding", "cp1252", "--exclude", held_out, "--tokens", 99, "-o", "b.conllu")
    assert result.returncode == 0, result.stderr
    assert words_in("b.conllu") == [("Moles", "dig", ".")]


@pytest.mark.parametrize("name", ["batch.conllu", "batch.tsv", "batch.csv", "batch.vrt"])
@pytest.mark.parametrize("has_model", [False, True])
def test_a_batch_in_any_format_goes_through_the_loop(write, tmp_path, model, name, has_model):
    text = write("notes.txt", "Owls hoot.\n\nZebras graze.")
    frame = efbench.select(model if has_model else None, text, 99, tmp_path / name).to_frame()
    first = frame.head(1).assign(decision="NEW")
    (change,) = efbench.correct(tmp_path / name, first, tmp_path / f"new-{name}", allow_any_value=True)
    assert (change.word, change.new) == (first["word"][0], "NEW")
    assert has_model or (len(frame), set(frame["gold"])) == (12, {""})


def test_features_under_another_name_are_asked_about_and_train_with_their_corpus(cli, write, tmp_path):
    rows = "".join(
        f"{w}s\t{w}\tNOUN\tNum=p|Case=n\nsee\tsee\tVERB\tNum=p\n{w}\t{w}\tNOUN\tNum=s\n\n" for w in "abcdefgh"
    )
    gold = write("gold.tsv", f"form\tlemma\tPOS\tmorph\n{rows}")
    model = efbench.train(gold, "fast", column="pos,morph,lemma")
    review = efbench.select(model, write("new.txt", "owls see zebra"), 9, "batch.conllu")
    assert set(review.columns) == {"upos", "feats", "lemma"}
    assert "\tNum=p|Case=n\t" in (tmp_path / "batch.conllu").read_text()
    assert efbench.train([gold, "batch.conllu"], "fast", column="pos,morph,lemma").record["tokens"] == 27


def test_the_first_batch_has_the_layer_of_its_tagset(cli, write, tmp_path):
    command = ["select", write("a.txt", "Owls hoot."), "--tokens", 9, "-o", "a.conllu", "--table", "a.csv"]
    result = cli(*command, "--tagset", write("tags.txt", "N\tnoun\nV\tverb\n"))
    assert "cover 100% of the text" in result.stderr
    assert {row["column"] for row in csv.DictReader((tmp_path / "a.csv").read_text().splitlines())} == {"xpos", "lemma"}


def test_the_function_does_what_the_command_does(cli, write, tmp_path, model):
    text = write("notes.txt", "Owls hoot.\n\nZebras graze.")
    assert cli("select", model, text, "--tokens", 3, "-o", "a/b.conllu", "--table", "a/b.tsv").returncode == 0
    written = {path: path.read_bytes() for path in (tmp_path / "a").iterdir()}
    for path in written:
        path.unlink()
    efbench.select(model, text, 3, "a/b.conllu", table="a/b.tsv")
    assert {path: path.read_bytes() for path in (tmp_path / "a").iterdir()} == written
    assert len(written) == 3
    for arguments in [(3, text, 3, "c"), (model, None, 3, "c"), (model, text, None, "c"), (model, text, 3, None)]:
        with pytest.raises(efbench.InputError):
            efbench.select(*arguments)


def test_two_batches_that_cut_a_file_differently_share_no_id(write, tmp_path):
    text = write("notes.txt", "Owls hoot. Moles dig.")
    batches = [efbench.select(None, text, 99, tmp_path / "b.conllu", format=format) for format in ("raw", "lines")]
    one, other = (set(batch.block.sentence_ids.names) for batch in batches)
    assert (len(one), len(other), one & other) == (2, 1, set())


def test_a_user_s_own_page_is_not_replaced(cli, write, tmp_path, model):
    write("batch.html", "<p>My notes</p>")
    assert_refused(
        cli("select", model, write("a.txt", "Owls hoot."), "--tokens", 9, "-o", "batch.conllu"), "batch.html"
    )
    assert not (tmp_path / "batch.conllu").exists()
    assert (tmp_path / "batch.html").read_text() == "<p>My notes</p>"


def test_a_batch_that_was_worked_on_is_not_replaced(cli, write, tmp_path):
    command = ["select", FIXTURES / "format1-fast.model", SAMPLE, "--tokens", 60, "-o", "batch.conllu"]
    assert "--exclude" in cli(*command).stderr
    edited = "# checked\n" + (tmp_path / "batch.conllu").read_text()
    write("batch.conllu", edited)
    assert_refused(cli(*command), "--force")
    assert (tmp_path / "batch.conllu").read_text() == edited


@pytest.mark.parametrize(
    ("curve", "tokens"),
    [([0.7, 0.9, 0.95], 150), ([0.85, 0.7, 0.9], 250), ([0.8, 0.9, 0.9], 100), ([0.5, 0.6, 0.7], 300)],
)
def test_where_a_curve_reaches_a_goal_for_good(curve, tokens):
    assert tokens_to_reach(0.8, [100, 200, 300], np.array(curve)) == pytest.approx(tokens)


def test_the_simulation_starts_alike_and_gives_each_choice_a_curve(cli, tmp_path):
    study = ["+study._target_=efbench.experiment.annotation.AnnotationLoop", "+study.step=300", "+study.budget=900"]
    result = cli("run", *study, "taggers=[lean_perceptron]", "combiners=[]", "jobs=1", "cache_dir=cache")
    assert result.returncode == 0, result.stderr
    (scores,) = tmp_path.glob("results/*/scores.csv")
    rows = csv.DictReader(scores.read_text().splitlines())
    accuracy = {(row["system"], row["part"]): float(row["accuracy"]) for row in rows}
    for system in ("random", "least_trust", "select"):
        assert (
            accuracy["random", "300"] == accuracy[system, "300"] < accuracy[system, "900"] == accuracy[system, "test"]
        )


def test_the_simulation_from_a_related_corpus_starts_at_its_accuracy(cli, write, tmp_path):
    related, own = write("related.conllu", "".join(SENTENCES[:30])), write("own.conllu", "".join(SENTENCES[30:]))
    study = ["+study._target_=efbench.experiment.from_related.FromRelatedCorpus", "+study.tokens=[200,800]"]
    data = ["dataset=file", f"dataset.train={own}", "dataset.column=upos", f"+knowledge.also={related}"]
    result = cli("run", *study, *data, "taggers=[lean_perceptron]", "combiners=[]", "jobs=1", "cache_dir=cache")
    assert result.returncode == 0, result.stderr
    (scores,) = tmp_path.glob("results/*/scores.csv")
    rows = csv.DictReader(scores.read_text().splitlines())
    accuracy = {(row["system"], row["part"]): float(row["accuracy"]) for row in rows}
    assert accuracy["related alone", "test"] == accuracy["with related", "0"] < accuracy["with related", "800"]
    assert accuracy["gold alone", "200"] < accuracy["with related", "200"]
