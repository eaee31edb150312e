"""Whatever a reader passes over is counted and named, and formats that are not ours are never misread."""

import shutil

import openpyxl
import pytest

from efbench.corpus.files import read_annotated, read_corpus
from efbench.errors import InputError
from efbench.formats.collection import corpus_files
from efbench.formats.options import ReadOptions


def names_in(path):
    return [file.source.relative.as_posix() for file in corpus_files([path], ReadOptions())]


def test_a_text_is_read_whatever_its_name_and_the_other_files_are_named(write, tmp_path, caplog):
    texts = ["authors.txt", "chat.log", "citation.txt", "essay.md", "europarl.pl", "license-to-kill.txt"]
    others = [".hidden", "AUTHORS", "LICENSE.txt", "readme.md", "cover.png", "not-to-release/a.txt"]
    for name in texts + others:
        write(f"in/{name}", "We row.\n")
    (tmp_path / "in/gone.txt").symlink_to("nowhere")
    (tmp_path / "in/loop").symlink_to(".")
    assert names_in(tmp_path / "in") == texts
    assert "Passing over 8 files" in caplog.text
    assert all(f"in/{name}" in caplog.text for name in [*others, "gone.txt", "loop"])
    assert read_corpus(write("in/README", "We\tP\n")).sentences() == [[("We", "P")]]


def test_many_files_are_counted(write, tmp_path, caplog):
    for name in ["a.txt", *(f"{number}.png" for number in range(25))]:
        write(f"in/{name}", "We row.\n")
    assert names_in(tmp_path / "in") == ["a.txt"]
    assert "Passing over 25 files" in caplog.text
    assert "and 5 more" in caplog.text


def test_notes_beside_a_tagged_corpus_are_named(write, tmp_path, caplog):
    write("in/a.tsv", "We\tP\n")
    write("in/guidelines.md", "# How we tag\n")
    assert read_corpus(tmp_path / "in").sentences() == [[("We", "P")]]
    assert "guidelines.md (running text, without tags)" in caplog.text


def test_links_in_a_tar_are_read_and_dead_ones_are_named(write, tmp_path, caplog):
    (tmp_path / "t/b.tsv").hardlink_to(write("t/a.tsv", "We\tP\n"))
    (tmp_path / "t/c.tsv").symlink_to("a.tsv")
    (tmp_path / "t/outside.tsv").symlink_to(write("secret.tsv", "No\tP\n"))
    archive = shutil.make_archive(str(tmp_path / "all"), "tar", tmp_path / "t")
    assert read_corpus(archive).sentences() == [[("We", "P")]] * 3
    assert "Passing over 1 file" in caplog.text
    assert "outside.tsv" in caplog.text


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("header", [[], [["word", "tag"]]], ids=["no header", "header"])
def test_all_sheets_of_words_are_documents_and_the_others_are_named(tmp_path, caplog, header):
    sheets = {name: [*header, [word, "P"], ["row", "V"]] for name, word in {"old": "Ye", "a": "We", "b": "I"}.items()}
    block = read_annotated(workbook(tmp_path / "a.xlsx", notes=[["Made in May"]], **sheets))
    assert block.text.sentences() == [["We", "row"], ["I", "row"]]
    assert block.documents.strings() == ["a", "b"]
    assert "Passing over 2 sheets" in caplog.text
    assert "sheet 'old' (hidden)" in caplog.text
    assert "sheet 'notes'" in caplog.text


ROWS = "We\tP\nrow\tV\n\nI\tP\nswim\tV\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "My corpus\n" + ROWS),
        ("b.tsv", "Corpus\n\n" + ROWS),
        ("c.tsv", "My corpus\t\nexported in May\t\n\t\n" + ROWS),
        ("d.tsv", "My corpus\n\nword\tTAG\n" + ROWS),
        ("a.txt", "Tagged in May\n" + ROWS.replace("\t", " ")),
        ("a.csv", "My corpus,\n" + ROWS.replace("\t", ",")),
    ],
)
def test_a_title_is_no_word_and_is_named(write, caplog, name, text):
    assert read_corpus(write(name, text)).text.sentences() == [["We", "row"], ["I", "swim"]]
    assert "above the table, `" in caplog.text


def test_one_word_right_above_a_table_may_be_either(write):
    with pytest.raises(InputError, match="line 1: is `Corpus` a title"):
        read_corpus(write("a.tsv", "Corpus\n" + ROWS))
    assert read_corpus(write("a.tsv", "Corpus\n" + ROWS), header=False).sentences()[0][0] == ("Corpus", None)
    assert read_corpus(write("a.tsv", "Oars\nsank\n\n" + ROWS)).text.sentences()[0] == ["Oars", "sank"]


FOREIGN = {
    "Toolbox": "\\ref 1\n\\tx We row\n\\ps PRON VERB\n",
    "CHAT": "@UTF8\n@Begin\n*CHI:\twe row .\n%mor:\tpro|we v|row .\n@End\n",
    "NEGRA": "%% word\ttag\n#BOS 1 0 0 0\nWe\tPRON\t--\tSB\t500\n#500\tS\t--\t--\t0\n#EOS 1\n",
    "Apertium": "^We/we<prn><pl>$ ^rowz/*rowz$^./.<sent>$\n",
    "CG3": '"<We>"\n\t"we" PRON PL\n"<row>"\n\t"row" V\n',
    "ELAN": '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT><TIER><A>We row.</A></TIER></ANNOTATION_DOCUMENT>\n',
}


@pytest.mark.parametrize("name", ["a.txt", "a.data", "a.tsv"])
@pytest.mark.parametrize("format", FOREIGN)
def test_a_format_that_is_not_ours_is_refused_by_name(write, format, name):
    with pytest.raises(InputError, match=f"{format}.*efbench does not read"):
        read_corpus(write(name, FOREIGN[format]))
