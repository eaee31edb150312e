"""`efbench correct`."""

import csv
import gzip
import io
import unicodedata

import openpyxl
import pandas as pd
import pytest
from support import assert_refused

import efbench
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import Review
from efbench.corpus.files import read_annotated
from efbench.correcting.cells import stands_for
from efbench.formats.options import ReadOptions
from efbench.report.suspects import suspects_table

CONLLU = (
    "# sent_id = a\n# a comment\n1\tWe\twe\tPRON\tPRP\t_\t2\tnsubj\t_\t_\n"
    "2\tsail\tsail\tNOUN\tNN\t_\t0\troot\t_\tX=1\n\n"
    "# sent_id = b\n1-2\tcannot\t_\t_\t_\t_\t_\t_\t_\t_\n1\tcan\tcan\tAUX\tMD\t_\t3\taux\t_\t_\n"
    "2\tnot\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_\n3\trow\trow\tVERB\tVB\t_\t0\troot\t_\t_\n"
    '4\t"\t"\tSYM\t-X-\t_\t3\tpunct\t_\t_\n\n'
)
# In each, the second `sail` is to become a verb: @ stands for its tag.
FILES = {
    "a.conllu": "1\tsail\t_\tN\t_\t_\t_\t_\t_\t_\r\n\r\n"
    "1\twe\t_\tV\t_\t_\t_\t_\t_\t_\r\n2\tsail\t_\t@\t_\t_\t_\t_\t_\tA=b",
    "a.conllup": "# global.columns = FORM UPOS NOTE\nsail\tN\tx\n\nwe\tV\ty\nsail\t@\tz\n",
    "a.tsv": "word\ttag\tnote\nsail\tN\tx\n\n\nwe\tV\ty\nsail\t@\tz\n",
    "a.txt": "sail N\n\nwe V\nsail @\n",
    "a.csv": 'word;tag;note\nsail;N;"x;y"\n;;\nwe;V;\nsail;@;"z"\n',
    "a.vrt": '<text id="1">\n<s>\nsail\tN\tsail\n</s>\n<s>\nwe\tV\twe\nsail\t@\tsail\n</s>\n</text>\n',
    "a.pos": "sail/N\n\nwe/V  sail/@\n",
    "a.jsonl": '{"tokens": ["sail"], "tags": ["N"], "x": 1}\n{"tokens": ["we", "sail"], "tags": ["V", "@"], "x": 2}\n',
    "a.xml": "<TEI><text><s><w pos='N'>sail</w></s><s><w pos='V'>we</w> <w  pos='@' n='1'>sail</w></s></text></TEI>",
}


def rows_for(paths, *decisions):
    """The audit's table, had it doubted these (word, column), with the third of each as the decision."""
    block = read_annotated(paths, ReadOptions(quiet=True), several=True)
    doubts = [Doubt(word, column or block.columns.tags[0], "X", 0.5, {}) for word, column, _ in decisions]
    header, *lines = suspects_table(Review(block, block.columns.tags, doubts)).splitlines()
    return [
        header.split("\t"),
        *((line + value).split("\t") for line, (*_, value) in zip(lines, decisions, strict=True)),
    ]


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def saved(rows, encoding, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.fixture
def correct(cli, write):
    def correct(rows, *paths, output="out.conllu"):
        return cli("correct", *paths, "--decisions", write("decisions.tsv", tsv(rows)), "-o", output)

    return correct


@pytest.mark.parametrize("name", FILES)
def test_only_the_decided_cell_changes(correct, write, tmp_path, name):
    path = write(name, FILES[name].replace("@", "N"))
    result = correct(rows_for([path], (0, None, "N"), (1, None, ""), (2, None, "V")), path, output=f"new-{name}")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / f"new-{name}").read_bytes() == FILES[name].replace("@", "V").encode()
    assert len(result.stdout.splitlines()) == 1
    assert "N -> V" in result.stdout
    assert "no other word" not in result.stderr


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("ours.tsv", tsv),
        ("excel.csv", lambda rows: saved(rows, "utf-8-sig", delimiter=";")),
        ("tabs.txt", lambda rows: saved(rows, "utf-8", delimiter="\t")),
        ("all quoted.csv", lambda rows: saved(rows, "utf-8", quoting=csv.QUOTE_ALL)),
        ("sorted.csv", lambda rows: saved([row[::-1] for row in [rows[0], *rows[:0:-1]]], "utf-8")),
        ("book.xlsx", workbook),
    ],
)
def test_the_table_may_come_from_a_spreadsheet(cli, write, tmp_path, name, save):
    path = write("a.conllu", CONLLU)
    rows = rows_for([path], (1, "upos", "VERB "), (1, "lemma", "säil"), (5, "xpos", '"'), (4, "upos", ""))
    result = cli("correct", path, "--decisions", write(name, save(rows)), "-o", "out.conllu")
    assert result.returncode == 0, result.stderr
    expected = CONLLU.replace("sail\tNOUN", "säil\tVERB").replace("-X-", '"')
    assert (tmp_path / "out.conllu").read_text("utf-8") == expected
    assert "line 11: no other word has xpos" in result.stderr
    assert "lemma" not in result.stderr


@pytest.mark.parametrize(
    ("cell", "text", "fits"),
    [
        ("7", "007", True),
        ("1000", "1,000", True),
        ("2-Jan", "1/2", True),
        ("TRUE", "true", True),
        ("'=", "=", True),
        ('"a,b"', "a,b", True),
        ("é", "e\u0301", True),
        ("#NAME?", "-LRB-", True),
        ("#NAME?", "sail", False),
        ("1999", "2000", False),
        ("The", "the", False),
        ("sail", "1/2", False),
    ],
)
def test_what_a_spreadsheet_makes_of_a_word(cell, text, fits):
    assert stands_for(cell, text) == fits


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_table_in_another_encoding_needs_its_name(cli, write, tmp_path, encoding):
    path = write("a.conllu", CONLLU)
    table = write("saved.txt", saved(rows_for([path], (1, "lemma", "säil")), encoding, delimiter="\t"))
    command = ["correct", path, "--decisions", table, "-o", "out.conllu"]
    assert_refused(cli(*command), "--decisions-encoding")
    assert cli(*command, "--decisions-encoding", encoding).returncode == 0
    assert (tmp_path / "out.conllu").read_text("utf-8") == CONLLU.replace("sail\tNOUN", "säil\tNOUN")


def test_a_quotation_mark_beside_a_suspect_swallows_no_rows_in_a_spreadsheet(write):
    rows = rows_for([write("a.conllu", CONLLU)], (4, "upos", "NOUN"), (1, "upos", "VERB"))
    assert rows[1][rows[0].index("after")].strip() == '"'
    assert list(csv.reader(io.StringIO(tsv(rows)), "excel-tab")) == rows


def test_rows_that_no_longer_fit_are_named_and_nothing_is_written(correct, write, tmp_path):
    path = write("a.conllu", CONLLU)
    rows = rows_for([path], (0, "upos", "X"), (1, "upos", "VERB"), (4, "upos", "NOUN"), (5, "upos", "PUNCT"))
    write("a.conllu", CONLLU.replace("NOUN", "ADJ").replace("\trow\t", "\tswim\t").partition('4\t"')[0])
    result = correct(rows, path)
    assert_refused(result, "3 of 4", "row 3 (sail)", "'ADJ'", "row 4 (row)", "[swim]", "row 5")
    assert "row 2" not in result.stderr
    assert not (tmp_path / "out.conllu").exists()


def test_two_decisions_on_one_cell_must_agree(correct, write):
    path = write("a.conllu", CONLLU)
    assert_refused(correct(rows_for([path], (1, "upos", "VERB"), (1, "upos", "ADJ")), path), "row 3", "row 2 decides")


def test_several_tables_count_as_one(cli, write, tmp_path):
    path = write("a.conllu", CONLLU)
    decisions = {"one": (1, "upos", "VERB"), "two": (1, "xpos", "VB"), "three": (1, "upos", "ADJ")}
    one, two, three = (
        f"--decisions={write(f'{name}.tsv', tsv(rows_for([path], row)))}" for name, row in decisions.items()
    )
    assert_refused(cli("correct", path, one, three, "-o", "out.conllu"), "one.tsv, row 2", "three.tsv, row 2")
    assert cli("correct", path, one, two, "-o", "out.conllu").returncode == 0
    assert (tmp_path / "out.conllu").read_text() == CONLLU.replace("NOUN\tNN", "VERB\tVB")


def test_a_sentence_is_found_by_its_id_after_others_were_added(correct, write, tmp_path):
    rows = rows_for([write("a.conllu", CONLLU)], (1, "upos", "VERB"))
    copy = CONLLU.partition("\n\n")[0].replace("= a", "= copy") + "\n\n"
    assert correct(rows, write("renamed.conllu", copy + CONLLU)).returncode == 0
    assert (tmp_path / "out.conllu").read_text() == copy + CONLLU.replace("NOUN", "VERB")


def test_without_ids_a_sentence_goes_by_its_words_and_not_by_its_line(correct, write, tmp_path):
    own = "we\tP\nsail\tN\n\n"
    other = "a\tD\nsail\tN\n\n"
    rows = rows_for([write("a.tsv", own)], (1, None, "V"))
    assert_refused(correct(rows, write("a.tsv", other + own + own), output="b.tsv"), "row 2", "no longer")
    assert correct(rows, write("a.tsv", other + own), output="b.tsv").returncode == 0
    assert (tmp_path / "b.tsv").read_text() == other + own.replace("N", "V")


def test_an_id_that_a_spreadsheet_took_for_a_number_leads_to_no_other_sentence(correct, write, tmp_path):
    first, tenth = (CONLLU.partition("\n\n")[0].replace("= a", f"= {name}") + "\n\n" for name in ("1.1", "1.10"))
    header, row = rows_for([write("a.conllu", first + tenth)], (3, "upos", "VERB"))
    row[header.index("sent_id")] = "1.1"
    assert correct([header, row], "a.conllu").returncode == 0
    assert (tmp_path / "out.conllu").read_text() == first + tenth.replace("NOUN", "VERB")


def test_a_folder_gets_every_file_under_its_name(correct, write, tmp_path):
    for name in ("x/a.conllu", "y/a.conllu"):
        write(f"gold/{name}", CONLLU)
    write("gold/z.conllu.gz", gzip.compress(CONLLU.encode()))
    rows = rows_for([tmp_path / "gold"], (7, "upos", "VERB"), (13, "upos", "AUX"))
    (tmp_path / "gold").rename(tmp_path / "moved")
    assert_refused(correct(rows, "moved"), "FOLDER/")
    for _ in range(2):
        assert correct(rows, "moved", output="new/").returncode == 0
    assert (tmp_path / "new/x/a.conllu").read_text() == CONLLU
    assert (tmp_path / "new/y/a.conllu").read_text() == CONLLU.replace("NOUN", "VERB")
    assert gzip.decompress((tmp_path / "new/z.conllu.gz").read_bytes()).decode() == CONLLU.replace("NOUN", "AUX")


@pytest.mark.parametrize("value", ["É", "Ñ"])
def test_a_value_keeps_the_corpus_s_unicode_form(correct, write, tmp_path, value):
    text = unicodedata.normalize("NFD", "été\tÉ\nété\tN\n")
    path = write("a.tsv", text)
    rows = [[unicodedata.normalize("NFC", cell) for cell in row] for row in rows_for([path], (1, None, value))]
    assert correct(rows, path, output="b.tsv").returncode == 0
    assert (tmp_path / "b.tsv").read_text("utf-8") == text.replace("N", unicodedata.normalize("NFD", value))


def test_a_file_may_lack_a_layer_that_another_has(correct, write, tmp_path):
    paths = [
        write("a.conllup", "# global.columns = FORM LEMMA UPOS\nsail\tsale\tNOUN\n"),
        write("b.tsv", "row\tNOUN\n"),
    ]
    assert correct(rows_for(paths, (0, "lemma", "sail"), (1, "upos", "VERB")), *paths, output="new/").returncode == 0
    assert (tmp_path / "new/a.conllup").read_text().endswith("sail\tsail\tNOUN\n")
    assert (tmp_path / "new/b.tsv").read_text() == "row\tVERB\n"
    header, row = rows_for(paths, (0, "lemma", "sail"))
    row[header.index("column")] = "gloss"
    assert_refused(correct([header, row], paths[0], output="c.conllup"), "no column 'gloss'")


def test_no_slip_in_the_output_costs_a_file(correct, write):
    paths = [write(f"{name}.conllu", CONLLU) for name in "ab"]
    rows = rows_for(paths[1:], (1, "upos", "VERB"))
    assert_refused(correct(rows, paths[1], output=paths[0]), "--force")
    assert_refused(correct(rows, paths[1], output=paths[1]), "would replace an input")
    assert_refused(correct(rows, paths[1], output="decisions.tsv"), "would replace an input")
    assert_refused(correct(rows, paths[1], output="./"), "would replace an input")
    assert_refused(correct(rows, paths[1], output="out.tsv"), "stays so")
    assert [path.read_text() for path in paths] == [CONLLU] * 2


def test_a_file_that_is_no_table_of_suspects_is_refused(correct, write):
    path = write("a.conllu", CONLLU)
    assert_refused(correct([["word", "tag"], ["sail", "V"]], path), "lacks the columns", "decision")
    header, row = rows_for([path], (1, "upos", "VERB"))
    assert_refused(correct([header, ["one", *row[1:]]], path), "row 2", "no number")


def sentence(name, words):
    pairs = (word.split("/") for word in words.split())
    lines = [f"{n}\t{word}\t{word}\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (word, tag) in enumerate(pairs, 1)]
    return (f"# sent_id = {name}\n" if name else "") + "".join(lines) + "\n"


@pytest.mark.parametrize("ids", [("1", "2"), ("", "")], ids=["renumbered", "without ids"])
def test_a_row_never_changes_a_word_whose_context_contradicts_it(correct, write, tmp_path, ids):
    own, other = "I/PRON like/VERB that/SCONJ boat/NOUN", "We/PRON hope/VERB that/SCONJ it/PRON floats/VERB"
    rows = rows_for([write("a.conllu", sentence(ids[0], own))], (2, "upos", "DET"))
    assert_refused(correct(rows, write("a.conllu", sentence(ids[0], other))), "We hope [that] it floats")
    assert correct(rows, write("a.conllu", sentence(ids[0], other) + sentence(ids[1], own))).returncode == 0
    expected = sentence(ids[0], other) + sentence(ids[1], own.replace("SCONJ", "DET"))
    assert (tmp_path / "out.conllu").read_text() == expected


def test_a_sentence_of_one_word_is_not_mistaken_for_the_start_of_another(correct, write):
    rows = rows_for([write("a.conllu", sentence("1", "So/ADV") + sentence("2", "Go/ADV"))], (1, "upos", "VERB"))
    assert_refused(correct(rows, write("a.conllu", sentence("2", "Go/ADV home/ADV"))), "row 2")


def test_cells_that_a_spreadsheet_retyped_alike_mean_the_same(write, tmp_path):
    text = sentence("1", "true/ADJ 007/NUM 3.50/NUM 9-11/NUM 05/NUM").replace("05\t05", "05\t005")
    path = write("a.conllu", text)
    rows = rows_for([path], *((word, "lemma", "?") for word in range(5)))
    for row, retyped in zip(rows[1:], ["TRUE", "7", "3.5", "11-Sep", "5"], strict=True):
        row[2] = row[3] = row[12] = retyped
    result = efbench.correct(path, write("d.tsv", tsv(rows)), tmp_path / "out.conllu")
    assert (len(result), result.n_kept) == (0, 5)
    assert (tmp_path / "out.conllu").read_text() == text


def test_overlapping_tables_count_each_value_once(write, tmp_path):
    path = write("a.conllu", CONLLU)
    one = write("one.tsv", tsv(rows_for([path], (0, "upos", "PRON"), (1, "upos", "VERB"))))
    two = write("two.tsv", tsv(rows_for([path], (0, "upos", "PRON"), (1, "upos", "VERB"), (1, "xpos", "VB"))))
    assert efbench.correct(path, [one, two], tmp_path / "b.conllu").summary() == "2 changed, 1 kept"
    again = efbench.correct(tmp_path / "b.conllu", two, tmp_path / "c.conllu")
    assert again.summary() == "0 changed, 1 kept, 2 changed before"


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("upos", "NUON", "is no UPOS tag"),
        ("upos", "Verb", "differs from 'VERB' only in case"),
        ("upos", "adj", "is no UPOS tag"),
        ("xpos", "V B", "differs from 'VB' only in case or spaces"),
        ("feats", "Plural", "no legal features"),
        ("feats", "Case=Nom|Case=Acc", "no legal features"),
        ("feats", "Person=1|Case=Nom", "as in 'Case=Nom|Person=1'"),
        ("feats", "Case=NOM", "differs from 'Case=Nom'"),
        ("upos", "ADJ", None),
        ("upos", "_", None),
        ("feats", "Case=Acc,Nom|Number[psor]=Plur", None),
        ("lemma", "We", None),
    ],
)
def test_a_slip_in_a_value_is_refused_unless_the_user_insists(cli, write, tmp_path, column, value, reason):
    path = write("a.conllu", CONLLU.replace("PRP\t_", "PRP\tCase=Nom"))
    table = write("d.tsv", tsv(rows_for([path], (1, column, value))))
    result = cli("correct", path, "--decisions", table, "-o", "out.conllu")
    if reason:
        assert_refused(result, "row 2", reason, "--allow-any-value")
        assert not (tmp_path / "out.conllu").exists()
        result = cli("correct", path, "--decisions", table, "-o", "out.conllu", "--allow-any-value")
    assert result.stdout.endswith(f" -> {value}\n")


def test_a_tagset_decides_which_values_are_known(cli, write):
    path = write("a.conllu", CONLLU)
    command = ["correct", path, "--tagset", write("tags.txt", "NN\tnoun\nVBP\tverb\n"), "-o", "b.conllu", "--decisions"]
    assert_refused(cli(*command, write("d.tsv", tsv(rows_for([path], (1, "xpos", "VB"))))), "not in the tagset")
    result = cli(*command, write("d.tsv", tsv(rows_for([path], (1, "xpos", "VBP")))))
    assert (result.returncode, "no other word" in result.stderr) == (0, False)


def test_a_layer_is_corrected_under_any_of_its_names(correct, write, tmp_path):
    text = "form\tlemmas\tPOS\tmorph\nGulls\tgulls\tN\tnum=s\nrow\trow\tN\tnum=p\n"
    path = write("a.tsv", text)
    rows = rows_for([path], (0, "lemma", "gull"), (0, "feats", "num=p"), (0, "feats", "num=p"), (1, None, "V"))
    rows[3][11], rows[4][11] = "msd", "pos"
    assert "3 changed" in correct(rows, path, output="b.tsv").stderr
    assert (tmp_path / "b.tsv").read_text() == text.replace("gulls\tN\tnum=s", "gull\tN\tnum=p").replace("w\tN", "w\tV")


def test_other_corrections_are_not_replaced(cli, write, tmp_path):
    tables = {}
    for year, tag in (("2019", "VERB"), ("2020", "ADJ")):
        tables[year] = write(f"{year}.tsv", tsv(rows_for([write(f"{year}/a.conllu", CONLLU)], (1, "upos", tag))))
    assert cli("correct", "2019", "--decisions", tables["2019"], "-o", "new/").returncode == 0
    assert_refused(cli("correct", "2020", "--decisions", tables["2020"], "-o", "new/"), "other inputs")
    assert_refused(cli("correct", "2019", "--decisions", tables["2020"], "-o", "new/"), "other inputs")
    assert (tmp_path / "new/a.conllu").read_text() == CONLLU.replace("NOUN", "VERB")


def test_the_function_does_what_the_command_does_also_with_a_data_frame(correct, write, tmp_path):
    path = write("a.conllu", CONLLU)
    header, row = rows_for([path], (1, "upos", "VERB"))
    printed = correct([header, row], path).stdout
    corrections = efbench.correct(path, pd.DataFrame([row, [*row[:-1], None]], columns=header), "own.conllu")
    assert "".join(f"{change}\n" for change in corrections) == printed
    assert (tmp_path / "own.conllu").read_bytes() == (tmp_path / "out.conllu").read_bytes()
    assert repr(corrections) == "<Corrections: 1 changed, 0 kept>"
    assert corrections.to_frame()["new"].tolist() == ["VERB"]
    for arguments in [(None, "decisions.tsv", "b"), (path, None, "b"), (path, 3, "b"), (path, "decisions.tsv", None)]:
        with pytest.raises(efbench.InputError):
            efbench.correct(*arguments)
