"""No slip in naming an output destroys a corpus."""

import pytest
from support import FIXTURES, SAMPLE, assert_refused, efbench

from efbench.formats import chunks

MODEL = FIXTURES / "format1-fast.model"
COMMANDS = {
    "train": ["train", "--preset", "fast", "--column", "xpos", "--jobs", 1],
    "tag": ["tag", MODEL],
    "combine": ["combine", "--column", "xpos"],
    "audit": ["audit", "--preset", "fast", "--column", "xpos", "--jobs", 1],
    "cluster": ["cluster"],
}
GOLD = "\n\n".join(SAMPLE.read_text("utf-8").split("\n\n")[:12]) + "\n\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_a_forgotten_name_does_not_make_a_gold_file_the_output(cli, write, command):
    files = [write(f"gold/{name}.conllu", GOLD.replace("\tDT\t", f"\tDT{name}\t")) for name in "abc"]
    before = [file.read_bytes() for file in files]
    assert_refused(cli(*COMMANDS[command], "-o", *files), "may be a corpus", "--force")
    assert [file.read_bytes() for file in files] == before


@pytest.mark.parametrize(
    ("command", "output"), [("train", "m"), ("tag", "a.conllu"), ("combine", "a.conllu"), ("audit", "a.tsv")]
)
def test_the_same_command_twice_works(cli, write, command, output):
    for tag in ("DT", "AT"):
        path = write("b.conllu", GOLD.replace("\tDT\t", f"\t{tag}\t").replace("\tthe\t", f"\t{tag}\t"))
        assert cli(*COMMANDS[command], path, "-o", output).returncode == 0


def test_our_own_output_is_replaced_until_someone_edits_it(cli, write, tmp_path):
    for text in ("the boat", "a sail"):
        assert cli("tag", MODEL, write("in.txt", text), "-o", "out.tsv").returncode == 0
    edited = write("out.tsv", "a\tCORRECTED\nsail\tNN\n\n")
    assert_refused(cli("tag", MODEL, "in.txt", "-o", edited), "--force")
    assert "CORRECTED" in edited.read_text()
    assert cli("tag", MODEL, "in.txt", "-o", edited, "--force").returncode == 0
    assert "CORRECTED" not in edited.read_text()


def test_without_our_note_an_equal_output_is_still_accepted(cli, write, tmp_path, monkeypatch):
    for cache in ("one", "another"):
        monkeypatch.setattr("efbench.output.overwriting.user_cache", lambda cache=cache: tmp_path / cache)
        assert cli("tag", MODEL, write("in.txt", "the boat"), "-o", "out.conllu.gz").returncode == 0


def test_a_pattern_over_raw_texts_or_earlier_outputs_destroys_nothing(cli, write):
    texts = [write(f"texts/{number}.txt", f"We row {number}.") for number in range(2)]
    assert_refused(cli("tag", MODEL, "-o", *texts), "--force")
    for number, text in enumerate(texts):
        assert cli("tag", MODEL, text, "-o", f"done/{number}.conllu").returncode == 0
    assert_refused(cli("tag", MODEL, "-o", "done/0.conllu", "done/1.conllu"), "--force")
    assert texts[0].read_text() == "We row 0."


def test_an_output_never_replaces_an_input(cli, write, tmp_path):
    path = write("a.tsv", "the\tDT\n")
    (tmp_path / "link.tsv").symlink_to(path)
    for command in (["tag", MODEL, path], ["train", path], ["audit", path], ["combine", path, path], ["cluster", path]):
        assert_refused(cli(*command, "-o", "link.tsv"), "would replace an input")
    with path.open() as given:
        assert_refused(efbench("tag", MODEL, "-o", path, stdin=given), "would replace the input")
    assert path.read_text() == "the\tDT\n"


def test_bad_input_halfway_leaves_the_old_output_whole(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1000)
    old = write("out/old.tsv", "old")
    assert_refused(cli("tag", MODEL, write("a.tsv", b"the\n\n" * 9000 + b"\xff\n"), "-o", old), "--encoding")
    assert [(file.name, file.read_text()) for file in old.parent.iterdir()] == [("old.tsv", "old")]
