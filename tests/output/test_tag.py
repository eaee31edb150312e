"""`efbench tag`."""

import gzip
import json
import os
import re
import select
import subprocess
import sys
import textwrap
import unicodedata
from pathlib import Path

import pytest
from support import AWKWARD_WORDS, EFBENCH, FIXTURES, SAMPLE, as_tsv, assert_refused
from udtools.validator import Validator

import efbench as library
from efbench.formats import chunks
from efbench.runtime.processes import worker
from efbench.workflows.tagging import batches


def columns(text):
    return [line.split("\t") for line in text.split("\n") if line]


CONLLU = (
    "\ufeff# newdoc\r\n# text = I can't\r\n1\tI\tI\tPRON\t{}\t_\t0\troot\t_\t_\r\n"
    "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    "2\tca\tcan\tAUX\t{}\tA=B\t1\tx\t_\tSpaceAfter=No \r\n"
    "2.1\tdo\t_\t_\tOLD\t_\t_\t_\t_\t_\r\n3\tn't\t_\t_\t{}\t_\t_\t_\t_\t_\r\n\r\n\r\n"
    "# last\n1\tthe\t_\t_\t{}\t_\t_\t_\t_\t_"
)


def test_conllu_is_kept_byte_for_byte(cli, write, tmp_path, monkeypatch, model):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 260)
    path = write("in.conllu", CONLLU.format("_", "OLD", "_", "_"))
    tags = [tag for sentence in library.load(model).tag([["I", "ca", "n't"], ["the"]]) for tag in sentence]
    assert cli("tag", model, path, "-o", "out.conllu.gz").returncode == 0
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).decode() == CONLLU.format(*tags)
    misc = columns(cli("tag", model, path, "--trust", "--n-best", 2).stdout)[4][9]
    assert [item.partition("=")[0] for item in misc.split("|")] == ["SpaceAfter", "Trust", "NBest"]


def test_the_best_tags_are_escaped_once_in_new_conllu(write, tmp_path):
    model = library.train([[("a", "A=1|B=2"), ("b", "C")]] * 20, "fast", folds=2)
    library.tag(model, write("a.txt", "a b"), tmp_path / "out.conllu", n_best=1)
    assert "NBest=A%3D1%7CB%3D2:" in (tmp_path / "out.conllu").read_text()


def test_vertical_text_keeps_its_markup(cli, write, model):
    result = cli("tag", model, write("a.vrt", '<text a="1">\n<s>\nthe\n<g/>\nboat\tOLD\tlemma\n</s>\n</text>'))
    assert result.stdout == '<text a="1">\n<s>\nthe\tDT\n<g/>\nboat\tNN\tlemma\n</s>\n</text>'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tokens.txt", "\ufeffThe\r\nboat \r\nleft\r\n.\r\n\r\n\r\nWe\r\nwait\r\n."),
        ("sentences.txt", "The boat  left .\n\nWe wait .\n"),
        ("raw.txt", "The boat\nleft. We wait.\n"),
        (
            "old.tsv",
            "sentence\tword\tupos\txpos\n1\tThe\tX\tX\n1\tboat\tX\tX\n1\tleft\tX\tX\n1\t.\tX\tX\n2\tWe\tX\tX\n2\twait\tX\tX\n2\t.\tX\tX\n",
        ),
        ("words.csv", "word\nThe\nboat\nleft\n.\n\nWe\nwait\n.\n"),
        ("old.pos", "The/X boat/X left/X ./X\nWe/X wait/X ./X\n"),
    ],
)
def test_every_kind_of_input_gives_the_same_tags(cli, write, name, text, model):
    sentences = [["The", "boat", "left", "."], ["We", "wait", "."]]
    expected = [
        list(zip(*pair, strict=True)) for pair in zip(sentences, library.load(model).tag(sentences), strict=True)
    ]
    for target in ("out.tsv", "out.conllu", "out.csv"):
        assert cli("tag", model, write(name, text), "-o", target).returncode == 0
        has_choice = name == "old.tsv" and target == "out.tsv"
        assert library.read_corpus(target, column="xpos" if has_choice else None).sentences() == expected


def test_awkward_words_pass_through_a_pipe(model):
    words = [*AWKWARD_WORDS, "New York"]
    done = subprocess.run(
        [*EFBENCH, "tag", model],
        input="\n".join(words).encode(),
        capture_output=True,
        env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0"},
    )
    assert [row[0] for row in columns(done.stdout.decode())] == words


def test_explain_shows_members_confidence_and_paths(cli, write):
    text = cli("tag", FIXTURES / "format1-thesis.model", write("a.txt", "We book a boat ."), "--explain").stdout
    assert text.count("  why: ") == 5
    assert all(
        part in text for part in ("  perceptron  ", "confidence 0.", "tree (hmm, DT): ", " cases, expected error ")
    )


def conllu(*rows):
    """From rows like `the DET DT`, with perhaps a MISC."""
    lines = []
    for number, row in enumerate(rows, 1):
        word, upos, xpos, misc = [*row.split(), "_"][:4]
        lines.append(f"{number}\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t{misc}\n")
    return "".join(lines) + "\n"


def assert_valid(path):
    """At the UD validator's first level, that of the format."""
    assert not Validator(lang="ud", level=1, output=None).validate_files([str(path)]).error_counter
    path.read_bytes().decode("utf-8")


def test_tags_with_a_typo_still_go_to_upos_and_the_command_says_so(cli, write):
    sentences = library.read_corpus(SAMPLE, column="upos").sentences()
    sentences[0][0] = (sentences[0][0][0], "NOUn")
    library.train(sentences[:60], "fast").save("model")
    result = cli("tag", "model", SAMPLE, "-o", "out.conllu")
    assert "to column upos" in result.stderr
    assert library.evaluate(SAMPLE, ["out.conllu"], column="upos").accuracies()["out"] < 0.95
    assert library.evaluate(SAMPLE, ["out.conllu"], column="xpos").accuracies()["out"] == 1


def test_a_tagset_that_is_half_universal_is_not_guessed_at(cli, write):
    library.train([[("a", "DET"), ("b", "NOUN")], [("c", "PRT"), ("d", "CONJ")]], "fast").save("model")
    for target in ("out.conllu", "-"):
        assert_refused(cli("tag", "model", write("a.conllu", conllu("a _ _")), "-o", target), "--column")
    assert columns(cli("tag", "model", "a.conllu", "--column", "xpos").stdout)[0][3:5] == ["_", "DET"]


def test_in_vertical_text_the_chosen_columns_are_followed(cli, write, model):
    path = write("a.vrt", "<s>\n1\tthe\tthe\tX\n2\tboats\tboat\tX\n</s>\n")
    assert_refused(cli("tag", model, path), "--word-column")
    assert_refused(cli("tag", model, path, "--word-column", 2), "--column", "3: the, boat")
    result = cli("tag", model, path, "--word-column", 2, "--column", 4)
    assert result.stdout == "<s>\n1\tthe\tthe\tDT\n2\tboats\tboat\tNNS\n</s>\n"
    assert "to column 4" in result.stderr
    assert_refused(cli("tag", model, path, "--word-column", 2, "--column", 3, "--column", 4), "one column")


@pytest.mark.parametrize("name", ["a.conllu", "a.vrt", "a.tsv", "a.csv", "a.jsonl"])
def test_old_scores_do_not_stay_beside_new_tags(cli, write, tmp_path, name, model):
    assert cli("tag", model, write("a.txt", "the boat"), "-o", name, "--trust", "--n-best", 2).returncode == 0
    assert "0." in (tmp_path / name).read_text() or "1.0" in (tmp_path / name).read_text()
    for command in (["tag", model, name], ["combine", name, name]):
        assert cli(*command, "-o", f"{command[0]}/").returncode == 0
        assert not re.search(r"\d\.\d{4}", (tmp_path / command[0] / name).read_text())
        assert library.read_corpus(f"{command[0]}/{name}").sentences() == [[("the", "DT"), ("boat", "NN")]]


def test_decomposed_text_gets_the_tags_of_composed_text_and_keeps_its_characters(cli, write):
    library.train([[("für", "P"), ("Bär", "N")], [("fur", "X"), ("Bar", "Y")], [("Bär", "N")]], "fast").save("model")
    words = [unicodedata.normalize("NFD", word) for word in ("für", "Bär")]
    assert cli("tag", "model", write("a.txt", " ".join(words)), "-o", "out.tsv").returncode == 0
    assert columns(Path("out.tsv").read_text()) == [[words[0], "P"], [words[1], "N"]]
    assert library.evaluate(write("gold.pos", "für/P Bär/N"), ["out.tsv"]).accuracies() == {"out": 1}


def test_keep_fills_only_the_blanks(cli, write, model):
    result = cli("tag", model, write("a.conllu", conllu("the _ MINE", "boat _ _")), "--keep")
    assert result.stdout == conllu("the _ MINE", "boat _ NN")


@pytest.mark.parametrize("name", ["x.json", "x.xlsx", "x.ptb", "x.docx"])
def test_an_extension_that_cannot_be_written_is_refused(cli, write, tmp_path, name, model):
    assert_refused(cli("tag", model, write("a.txt", "the boat"), "-o", name), "cannot be written", ".conllu")
    assert not (tmp_path / name).exists()


def test_conllu_from_raw_text_is_valid_and_tells_the_spacing(cli, write, tmp_path, model):
    path = write("a.txt", "We row (slowly).\nThe café\nclosed.".encode("latin-1"))
    assert cli("tag", model, path, "--encoding", "latin-1", "-o", "out.conllu").returncode == 0
    assert_valid(tmp_path / "out.conllu")
    lines = (tmp_path / "out.conllu").read_text().splitlines()
    comments = ["# sent_id = 1", "# text = We row (slowly).", "# sent_id = 2", "# text = The café closed."]
    assert [line for line in lines if line.startswith(("# sent_id", "# text"))] == comments
    assert [row[1] for row in columns("\n".join(lines)) if row[-1] == "SpaceAfter=No"] == ["(", "slowly", ")", "closed"]


@pytest.mark.parametrize(
    "target", ["all.conllu", "all.conllup", "all.tsv", "all.csv", "all.vrt", "all.jsonl", "all.pos"]
)
def test_several_inputs_in_one_file_stay_documents(cli, write, tmp_path, target, model):
    plus = "# global.columns = FORM NOTE\nthe\tkept\nboat\t_"
    files = [
        write("a.conllu", "\ufeff" + conllu("we _ _").rstrip()),
        write("b.conllup", plus),
        write("c.vrt", "<s>\na\n</s>"),
    ]
    files = (
        [files[0], files[2], write("d.txt", "We row. We swim.")]
        if target.endswith("p")
        else [*files, write("d.txt", "We row. We swim.")]
    )
    assert cli("tag", model, *files, "-o", target).returncode == 0
    corpus = library.read_corpus(target)
    assert len(corpus.layers["document"].names) == len(files)
    assert corpus.text.n_sentences == len(files) + 1
    if target == "all.conllu":
        assert_valid(tmp_path / target)
        assert "Note=kept" in (tmp_path / target).read_text()


def test_a_folder_gets_a_file_per_input_resumes_and_goes_on_past_a_bad_file(cli, write, tmp_path, model):
    write("in/a.conllu.gz", gzip.compress(conllu("the _ _").encode()))
    write("in/b.tsv", b"caf\xe9\n")
    write("in/deep/c.pos", "the/X  boat/X\n")
    assert_refused(cli("tag", model, "in", "-o", "out/"), "b.tsv is not UTF-8", "Expected accuracy", "1 of 3 files")
    assert gzip.decompress((tmp_path / "out/a.conllu.gz").read_bytes()).decode() == conllu("the _ DT")
    assert (tmp_path / "out/deep/c.pos").read_text() == "the/DT  boat/NN\n"
    assert not (tmp_path / "out/b.tsv").exists()

    write("in/b.tsv", "boat\n")
    write("in/deep/c.pos", "a/X\n")
    assert "1 of 3 files are done already" in cli("tag", model, "in", "-o", "out/").stderr
    assert [(tmp_path / "out" / name).read_text() for name in ("b.tsv", "deep/c.pos")] == ["boat\tNN\n", "a/DT\n"]
    assert "done already" not in cli("tag", model, "in", "-o", "out/", "--keep").stderr


def test_a_folder_s_plain_files_are_read_in_one_way(cli, write, model):
    write("chat/1.txt", "Hello!\nIs the boat mended yet, Ida?\nIt leaks, they say.\n")
    write("chat/2.txt", "see you\nbye\n")
    words = [row[0] for row in columns(cli("tag", model, "chat").stdout) if len(row) == 2]
    assert words[:2] + words[-3:] == ["Hello", "!", "see", "you", "bye"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,text\nx7,"We row, they\nswim."\nx8,The boat is old.\n'),
        ("a.txt", "1\tWe row, they swim.\n2\tThe boat is old.\n"),
        ("a.jsonl", '{"id": 1, "text": "We row, they swim."}\n{"id": 2, "text": "The boat is old."}\n'),
    ],
)
def test_a_table_of_texts_has_its_texts_tagged(cli, write, name, text, model):
    assert cli("tag", model, write(name, text), "-o", "out.conllu").returncode == 0
    corpus = library.read_corpus("out.conllu")
    assert list(map(" ".join, corpus.text.sentences())) == ["We row , they swim .", "The boat is old ."]
    assert len(corpus.layers["document"].names) == 2


def test_an_untokenised_sentence_a_line(cli, write, model):
    result = cli("tag", model, write("a.txt", "Boat news\nIt sank. Sadly\n"), "--format", "lines", "-o", "out.tsv")
    assert result.returncode == 0
    assert library.read_corpus("out.tsv").text.sentences() == [["Boat", "news"], ["It", "sank", ".", "Sadly"]]


def test_a_word_past_the_limit_is_refused_in_raw_text(cli, write, model):
    assert_refused(
        cli("tag", model, write("a.txt", f"We row.\n{'a' * 10_001}."), "--format", "raw"), "line 2", "longer"
    )


@pytest.mark.parametrize("name", ["layered_model", "model"], ids=["processes", "threads"])
def test_several_jobs_give_the_same_output(cli, write, monkeypatch, request, name):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 3000)
    monkeypatch.setattr(batches, "PASSAGE_BYTES", 500)
    monkeypatch.setattr(batches, "FEW_WORDS", 50)
    monkeypatch.setattr(batches, "BATCH_WORDS", 1000)
    text = write("a.txt", "We row the boat. It leaks!\n\nThey swim home.\n\n" * 300)
    command = ["tag", request.getfixturevalue(name), SAMPLE, text, "--trust"]
    alone = cli(*command, "--jobs", 1)
    worker(0).submit(os.getpid).result()
    shared = cli(*command, "--jobs", 2)
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)


@pytest.mark.parametrize(("jobs", "n_passages"), [(1, [12, 4]), (2, [4, 3, 3, 2, 2, 2]), (4, [2, 2, 2, 2, 2, 2, 2, 2])])
def test_batches_shrink_towards_the_end_under_several_jobs(write, tmp_path, monkeypatch, model, jobs, n_passages):
    paragraph = "We row the boat home at last.\n" * 2
    monkeypatch.setattr(batches, "PASSAGE_BYTES", len(paragraph))  # Taken for ten words.
    monkeypatch.setattr(batches, "FEW_WORDS", 10)
    monkeypatch.setattr(batches, "BATCH_WORDS", 120)
    sizes = []

    def alone(function, tasks, *_, **__):
        for batch, task in tasks:
            sizes.append(len(batch))
            yield batch, function(task)

    monkeypatch.setattr(batches, "in_order", alone)
    text = write("a.txt", (paragraph * 16).rstrip())
    library.tag(model, text, tmp_path / "out.conllu", format="lines", jobs=jobs)
    assert sizes == n_passages


def test_fast_tags_tokens_without_importing_the_segmenter_or_sparse_matrices(cli, write, model):
    code = "import atexit, sys, efbench.cli; atexit.register(lambda: print(*sys.modules)); efbench.cli.main()"
    command = [sys.executable, "-c", code, "tag", model, write("a.tsv", "We\nrow\n"), "-o", "tagged.tsv"]
    modules = subprocess.check_output(command, text=True).split()
    assert "efbench.taggers.linear.perceptron" in modules
    assert not [module for module in modules if module.startswith(("scipy.sparse", "efbench.segmentation"))]


@pytest.mark.parametrize("jobs", ["-1", "2"])
def test_as_a_co_process_each_sentence_is_answered_at_once(jobs, model):
    with subprocess.Popen(
        [*EFBENCH, "tag", model, "--jobs", jobs], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for sentence, answer in [(b"the\nboat\n\na", b"the\tDT\nboat\tNN\n\n"), (b"\n\n", b"a\tDT\n\n")]:
            process.stdin.write(sentence)
            assert select.select([process.stdout], [], [], 300)[0]
            assert os.read(process.stdout.fileno(), 100) == answer
        process.stdin.close()
    assert process.returncode == 0


def test_text_whose_words_are_not_the_model_s_is_raw_even_with_its_punctuation_apart(cli, write):
    sentences = [[("xe đạp", "N"), (f"số{n}", "M"), ("Hà Nội", "P"), (".", ".")] for n in range(30)]
    assert (
        cli("train", write("a.tsv", as_tsv(sentences)), "--preset", "fast", "--jobs", 1, "-o", "model").returncode == 0
    )
    result = cli("tag", "model", write("a.txt", "xe đạp số1 Hà Nội ."))
    assert [row[0] for row in columns(result.stdout)] == ["xe đạp", "số1", "Hà Nội", "."]
    assert len(columns(cli("tag", "model", "a.txt", "--format", "sentences").stdout)) == 6


def test_wrapped_text_is_raw_even_without_punctuation(cli, write, model):
    lines = textwrap.fill("the boat left the harbour and we wait " * 30, 70)
    assert "as raw text" in cli("tag", model, write("a.txt", lines)).stderr
    sentences = "the boat left the harbour and we wait for it until it comes back home .\n" * 30
    assert "as raw text" not in cli("tag", model, write("b.txt", sentences)).stderr


def test_no_chunk_ends_within_a_hyphenated_word(cli, write, monkeypatch, model):
    monkeypatch.setattr(batches, "PASSAGE_BYTES", 101)
    result = cli("tag", model, write("a.txt", "the bo-\nat " * 100), "--format", "raw")
    assert [row[0] for row in columns(result.stdout)] == ["the", "boat"] * 100


def test_an_explanation_shows_the_word_as_it_is_written(cli, write, model):
    assert "\nn’t\t" in cli("tag", model, write("a.txt", "We didn’t row."), "--explain").stdout


@pytest.mark.parametrize(("options", "jobs"), [([], 1), (["--jobs", "2"], 2)])
def test_a_member_that_uses_all_cores_gets_no_further_process_unasked(cli, write, monkeypatch, options, jobs, model):
    member, *_ = library.load(model).ensemble.members.values()
    monkeypatch.setattr(type(member), "uses_all_cores", True)
    asked = []
    in_order = batches.in_order
    monkeypatch.setattr(batches, "in_order", lambda *given, **more: asked.append(given[2]) or in_order(*given, **more))
    assert cli("tag", model, write("text.txt", "We wait ."), *options).returncode == 0
    assert asked == [jobs]


def test_the_function_does_what_the_command_does(cli, write, tmp_path, layered_model):
    path = write("a.txt", "We row the boat.\n\nIt leaks!")
    command = cli("tag", layered_model, path, "-o", "command.conllu", "--trust", "--offsets", "--column", "upos")
    for number, given in enumerate([layered_model, library.load(layered_model)]):
        result = library.tag(given, path, f"{number}.conllu", trust=True, offsets=True, column=["upos"])
        assert result.outputs[0].read_bytes() == (tmp_path / "command.conllu").read_bytes()
    assert (result.n_words, list(result.estimate.accuracy)) == (8, ["upos"])
    assert command.stderr.splitlines()[-1] == str(result.estimate)
    assert len(repr(result)) < 200
    assert "a.txt" in result._repr_html_()


@pytest.mark.parametrize(
    "bad",
    [
        {"model": None},
        {"paths": None},
        {"paths": []},
        {"paths": [["We", "row"]]},
        {"output": float("nan")},
        {"output_format": 3},
        {"n_best": None},
        {"n_best": -1},
        {"jobs": None},
        {"jobs": 0},
        {"shard": None},
        {"lexicon": ["a"]},
        {"encoding": None},
    ],
    ids=str,
)
def test_a_bad_value_is_an_input_error_that_names_no_flag(write, model, bad):
    with pytest.raises(library.InputError) as refusal:
        library.tag(**{"model": model, "paths": write("a.tsv", "We\nrow\n"), **bad})
    assert "--" not in str(refusal.value)


def test_new_conllu_from_decomposed_text_is_valid(cli, write, tmp_path, model):
    path = write(unicodedata.normalize("NFD", "café.txt"), unicodedata.normalize("NFD", "The café closed."))
    assert cli("tag", model, path, "-o", "out.conllu").returncode == 0
    assert_valid(tmp_path / "out.conllu")


def test_keep_decides_on_blank_features_by_the_sentence(cli, write, monkeypatch):
    def sentence(noun, features):
        return f"1\tthe\t_\tDET\t_\t{features[0]}\t_\t_\t_\t_\n2\t{noun}\t_\tNOUN\t_\t{features[1]}\t_\t_\t_\t_\n\n"

    full = ("Definite=Def", "Number=Sing")
    library.train(
        write("gold.conllu", "".join(sentence(f"boat{n}", full) for n in range(9))), "fast", jobs=1, output="m"
    )
    partly, blank = sentence("boat", ("_", full[1])), sentence("boat", "__")
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 400)
    tagged = cli("tag", "m", write("a.conllu", partly + blank * 20), "--keep").stdout
    assert tagged == partly + sentence("boat", full) * 20


def test_keep_does_not_touch_the_cell_of_a_kept_value(cli, write, model):
    text = 'word,xpos\n"the","MINE"\nboat,{}\n'
    assert cli("tag", model, write("a.csv", text.format("")), "--keep", "-o", "b.csv").returncode == 0
    assert Path("b.csv").read_text() == text.format("NN")


def test_an_input_that_is_edited_during_the_run_is_done_again(cli, write, tmp_path, monkeypatch, model):
    write("in/a.tsv", "boat\n")
    annotate = batches.Annotator.__call__
    with monkeypatch.context() as editing:
        editing.setattr(batches.Annotator, "__call__", lambda *given: write("in/a.tsv", "the\n") and annotate(*given))
        assert cli("tag", model, "in", "-o", "out/").returncode == 0
    assert (tmp_path / "out/a.tsv").read_text() == "boat\tNN\n"
    assert cli("tag", model, "in", "-o", "out/").returncode == 0
    assert (tmp_path / "out/a.tsv").read_text() == "the\tDT\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_model_that_is_replaced_during_the_run_is_kept(cli, write, monkeypatch, model, layered_model, jobs):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 9000)
    monkeypatch.setattr(batches, "BATCH_WORDS", 100)
    path = write("my.model", layered_model.read_bytes())
    expected = cli("tag", path, SAMPLE, "--jobs", 1).stdout
    size = batches._size
    monkeypatch.setattr(batches, "_size", lambda content: path.write_bytes(model.read_bytes()) and size(content))
    assert cli("tag", path, SAMPLE, "--jobs", jobs).stdout == expected


def test_the_estimate_from_a_sample_is_near_that_from_all_words(tmp_path, monkeypatch, model):
    monkeypatch.setattr(batches, "FEW_WORDS", 0)
    sampled = library.tag(model, [SAMPLE], tmp_path / "a.tsv")
    whole = library.tag(model, [SAMPLE], tmp_path / "b.tsv", trust=True)
    text = library.read_corpus(SAMPLE, column="xpos").text
    assert whole.estimate.accuracy == pytest.approx(library.load(model).estimate(text).accuracy, abs=1e-4)
    assert sampled.estimate.accuracy["xpos"] == pytest.approx(whole.estimate.accuracy["xpos"], abs=0.005)
    assert sampled.n_words == whole.n_words == text.n_tokens


@pytest.mark.parametrize("few_words", [0, batches.FEW_WORDS], ids=["by a sample", "by all words"])
def test_a_file_in_another_language_stands_out(cli, write, monkeypatch, model, few_words):
    monkeypatch.setattr(batches, "FEW_WORDS", few_words)
    sentences = [" ".join(words) for words in library.read_corpus(SAMPLE, column="xpos").text.sentences()]
    for number in range(3):
        write(f"texts/{number}.txt", "\n".join(sentences[20 * number : 20 * number + 20]))
    write("texts/finnish.txt", "Vanha vene vuotaa taas , joten soudamme hitaasti kotiin .\n" * 20)
    *_, warning, named, last = cli("tag", model, "texts", "-o", "out/", "--format", "sentences").stderr.splitlines()
    assert ("stand out" in warning, named.split(":")[0].strip()) == (True, "texts/finnish.txt")
    assert re.match(r"Expected accuracy: xpos \d\d\.\d%. Unknown words: ", last)
    assert library.tag(model, "texts", "all.tsv", format="sentences").standing_out == ("texts/finnish.txt",)


def test_output_names_the_models_that_made_it(cli, write, model, layered_model):
    assert cli("tag", layered_model, write("a.txt", "We row."), "-o", "first.conllu").returncode == 0
    record = rf"efbench {library.__version__}, model {{}} \([0-9a-f]{{{{8}}}}\)".format
    assert re.search(f"^# generator = {record('layered.model')}$", Path("first.conllu").read_text(), re.MULTILINE)
    assert cli("tag", layered_model, "first.conllu").stdout == Path("first.conllu").read_text()
    assert re.search(
        f"{record('layered.model')}; then {record('xpos.model')}\n", cli("tag", model, "first.conllu").stdout
    )


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "out.jsonl", "out.vrt", "out.conllu"])
def test_offsets_point_at_the_file_s_characters(cli, write, monkeypatch, model, name):
    monkeypatch.setattr(batches, "PASSAGE_BYTES", 64)
    text = "\ufeffThe café\r\nclosed.\r\n\r\n  We row (slowly).\r\n" * 5
    assert cli("tag", model, write("a.txt", text), "--format", "raw", "--offsets", "-o", name).returncode == 0
    written = Path(name).read_text()
    if name == "out.jsonl":
        records = map(json.loads, written.splitlines())
        spans = [span for record in records for span in zip(record["start"], record["end"], strict=True)]
    else:
        spans = re.findall(r"(\d+)[\t,:](\d+)$", written, re.MULTILINE)
    words = ["The", "café", "closed", ".", "We", "row", "(", "slowly", ")", "."]
    assert [text[int(start) : int(end)] for start, end in spans] == words * 5


def test_offsets_are_refused_where_there_is_no_running_text(cli, model):
    for name in ("out.conllu", "out.tsv"):
        assert_refused(cli("tag", model, SAMPLE, "--offsets", "-o", name), "--offsets", "running text")


@pytest.mark.parametrize("size", [40, 64, 1 << 20])
def test_paragraphs_of_running_text_do_not_depend_on_the_chunks(cli, write, monkeypatch, model, size):
    monkeypatch.setattr(batches, "PASSAGE_BYTES", size)
    path = write("a.txt", ("They mended the boats. " * 4 + "\n \n") * 3)
    written = cli("tag", model, path, "--format", "raw", "--output-format", "conllu").stdout
    assert [part.count("\tThey\t") for part in written.split("# newpar\n")] == [0, 4, 4, 4]


def test_small_files_in_one_batch_are_cut_as_each_is_alone(cli, write, model):
    texts = ["We didn't row", "the boat. It le-\naks, Dr.", "", "a" * 10_001, "\r\nSmith (the mate)\r\n\r\nswam!"]
    files = [write(f"in/{number}.txt", text) for number, text in enumerate(texts)]
    options = ["--format", "raw", "--output-format", "conllu", "--offsets"]
    assert_refused(cli("tag", model, "in", "-o", "out/", *options), "3.txt, line 1", "1 of 5 files")
    for file in (*files[:3], files[4]):
        assert Path(f"out/{file.stem}.conllu").read_text() == cli("tag", model, file, *options).stdout


def test_columns_that_a_new_file_lacks_are_named(cli, write, model):
    path = write("a.tsv", "word\txpos\tner\nRome\tX\tB-LOC\n")
    assert "lacks the input's columns ner." in cli("tag", model, path, "-o", "out.conllu").stderr
    assert "lacks" not in cli("tag", model, path, "-o", "out.tsv").stderr
