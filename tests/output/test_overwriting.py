"""efbench replaces only what it wrote itself."""

import os
import shutil

import pytest
from support import SAMPLE, assert_refused, efbench

import efbench as library
from efbench.formats import chunks
from efbench.output.overwriting import Guard

COMMANDS = {
    "train": ["train", "--preset", "fast", "--column", "xpos", "--jobs", 1],
    "combine": ["combine", "--column", "xpos"],
    "audit": ["audit", "--preset", "fast", "--column", "xpos", "--jobs", 1],
    "convert": ["convert"],
    "cluster": ["cluster"],
}
GOLD = "\n\n".join(SAMPLE.read_text("utf-8").split("\n\n")[:12]) + "\n\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_a_forgotten_name_does_not_make_a_gold_file_the_output(cli, write, command):
    extension = "tsv" if command == "audit" else "conllu"  # Its output can only be a table.
    files = [write(f"gold/{name}.{extension}", GOLD.replace("\tDT\t", f"\tDT{name}\t")) for name in "abc"]
    before = [file.read_bytes() for file in files]
    assert_refused(cli(*COMMANDS[command], "-o", *files), "may be a corpus", "--force")
    assert [file.read_bytes() for file in files] == before


@pytest.mark.parametrize(
    ("command", "output"), [("train", "m"), ("convert", "a.vrt"), ("combine", "a.conllu"), ("audit", "a.tsv")]
)
def test_the_same_command_twice_works(cli, write, command, output):
    for tag in ("DT", "AT"):
        path = write("b.conllu", GOLD.replace("\tDT\t", f"\t{tag}\t").replace("\tthe\t", f"\t{tag}\t"))
        assert cli(*COMMANDS[command], path, "-o", output).returncode == 0


def test_our_own_output_is_replaced_until_someone_edits_it(cli, write, tmp_path, model):
    for text in ("the boat", "a sail"):
        assert cli("tag", model, write("in.txt", text), "-o", "out.tsv").returncode == 0
    edited = write("out.tsv", "a\tCORRECTED\nsail\tNN\n\n")
    assert_refused(cli("tag", model, "in.txt", "-o", edited), "--force")
    assert "CORRECTED" in edited.read_text()
    assert cli("tag", model, "in.txt", "-o", edited, "--force").returncode == 0
    assert "CORRECTED" not in edited.read_text()


def test_without_our_note_an_equal_output_is_still_accepted(cli, write, tmp_path, monkeypatch, model):
    for cache in ("one", "another"):
        monkeypatch.setattr("efbench.output.notes.user_cache", lambda cache=cache: tmp_path / cache)
        assert cli("tag", model, write("in.txt", "the boat"), "-o", "out.conllu.gz").returncode == 0


def test_a_pattern_over_raw_texts_or_earlier_outputs_destroys_nothing(cli, write, model):
    texts = [write(f"texts/{number}.txt", f"We row {number}.") for number in range(2)]
    assert_refused(cli("tag", model, "-o", *texts), "--force")
    for number, text in enumerate(texts):
        assert cli("tag", model, text, "-o", f"done/{number}.conllu").returncode == 0
    assert_refused(cli("tag", model, "-o", "done/0.conllu", "done/1.conllu"), "--force")
    assert texts[0].read_text() == "We row 0."


def test_an_output_never_replaces_an_input(cli, write, tmp_path, model):
    path = write("a.tsv", "the\tDT\n")
    (tmp_path / "link.tsv").symlink_to(path)
    for command in (["tag", model, path], ["train", path], ["audit", path], ["combine", path, path], ["cluster", path]):
        assert_refused(cli(*command, "-o", "link.tsv"), "would replace an input")
    with path.open() as given:
        assert_refused(efbench("tag", model, "-o", path, stdin=given), "would replace the input")
    assert path.read_text() == "the\tDT\n"


def test_bad_input_halfway_leaves_the_old_output_whole(cli, write, tmp_path, monkeypatch, model):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1000)
    old = write("out/old.tsv", "old")
    path = write("a.tsv", b"the\n\n" * 9000 + b"\xff\n")
    assert_refused(cli("tag", model, path, "-o", old, "--force"), "--encoding")
    assert [(file.name, file.read_text()) for file in old.parent.iterdir()] == [("old.tsv", "old")]


@pytest.mark.parametrize("name", ["2019/a.txt", "notes.html", "README", "list.tsv"])
def test_a_file_of_the_user_s_is_kept_whatever_it_holds(cli, write, name, model):
    own = write(name, "My only copy.")
    assert_refused(cli("tag", model, "-o", own, write("2020/b.txt", "We row."), "--output-format", "tsv"), "--force")
    assert own.read_text() == "My only copy."


def test_an_empty_file_and_a_device_may_be_written(cli, write, model):
    for output in (write("empty.tsv", ""), os.devnull):
        assert cli("tag", model, write("a.txt", "We row."), "-o", output).returncode == 0


def test_an_output_is_not_replaced_from_other_inputs_or_by_another_command(cli, write, tmp_path, model):
    first, second = write("2019/a.tsv", "the\n"), write("2020/a.tsv", "boat\n")
    for output, written in (("out.tsv", "out.tsv"), ("folder/", "folder/a.tsv")):
        assert cli("tag", model, first, "-o", output).returncode == 0
        assert_refused(cli("tag", model, second, "-o", output), "other inputs")
        assert_refused(cli("convert", first, "-o", output, "--output-format", "tsv"), "output of `tag`")
        assert (tmp_path / written).read_text() == "the\tDT\n"


def test_the_same_inputs_may_be_typed_in_another_way_and_get_another_model(cli, write, layered_model, model):
    first, second = write("a.txt", "We row."), write("b.txt", "We swim.")
    assert cli("tag", model, first, second, "-o", "out.conllu").returncode == 0
    assert cli("tag", layered_model, "b.txt", "./a.txt", "-o", "out.conllu").returncode == 0


def test_an_edit_counts_by_the_content_and_not_by_the_time(write, tmp_path):
    guard = Guard("audit", ["gold.conllu"])
    path = tmp_path / "table.tsv"
    guard.write(path, "NOUN")
    os.utime(path, (0, 0))
    assert guard.may_replace(path)
    os.utime(write("table.tsv", "VERB"), (0, 0))
    with pytest.raises(library.InputError, match="force=True"):
        guard.write(path, "NOUN")


def test_a_model_or_page_of_ours_is_replaced_only_by_its_like(cli, write, tmp_path, model):
    assert cli("evaluate", write("a.conllu", GOLD), "a.conllu", "--report", "made.html").returncode == 0
    page = shutil.copy(tmp_path / "made.html", tmp_path / "copy.html")
    saved = shutil.copy(model, tmp_path / "copy.model")
    Guard("any", []).check(page=page, model=saved)
    own = write("own.html", "<html><title>Notes on efbench</title></html>")
    for files, kinds in [
        ([page], {}),
        ([saved], {}),
        ([], {"page": saved}),
        ([], {"model": page}),
        ([], {"page": own}),
    ]:
        with pytest.raises(library.InputError, match="exists"):
            Guard("any", []).check(*files, **kinds)
