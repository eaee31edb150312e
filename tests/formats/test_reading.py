import bz2
import csv
import gzip
import io
import lzma
import shutil
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import as_tsv

from efbench.corpus.files import read_annotated, read_corpus
from efbench.corpus.limits import LONGEST_WORD, MOST_TAGS
from efbench.errors import InputError
from efbench.formats import chunks
from efbench.formats.options import ReadOptions

EXPECTED = [[("Grüße", "N"), ("1/2", "CARD")], [("#", "SYM")]]
REST = "\t_\t_\t_\t_\t_\n"
CLEAN = {
    "a.tsv": "Grüße\tN\n1/2\tCARD\n\n#\tSYM\n\n",
    "header.tsv": "Word\tLemma\tPOS\nGrüße\tx\tN\n1/2\tx\tCARD\n\n#\tx\tSYM\n\n",
    "a.conllu": (
        f"# text = x\n1-2\tGrüße1/2\t_\t_\t_{REST}1\tGrüße\t_\t_\tN{REST}1.1\tis\t_\t_\tV{REST}"
        f"2\t1/2\t_\t_\tCARD{REST}\n1\t#\t_\t_\tSYM{REST}\n"
    ),
    "a.conll": f"1\tGrüße\t_\tN\t_{REST}2\t1/2\t_\tCARD\t_{REST}\n1\t#\t_\tSYM\t_{REST}\n",
    "a.conllup": "# global.columns = FORM XPOS MY:NOTE\nGrüße\tN\t*\n1/2\tCARD\t*\n\n#\tSYM\t*\n\n",
    "a.csv": "word,tag\nGrüße,N\n1/2,CARD\n,\n#,SYM\n",
    "numbered.csv": "sentence,word,tag\n1,Grüße,N\n1,1/2,CARD\n2,#,SYM\n",
    "a.vrt": '<text id="1">\n<s>\nGrüße\tN\tGruß\n<g/>\n1/2\tCARD\t@card@\n</s>\n<s>\n#\tSYM\t#\n</s>\n</text>\n',
    "a.pos": "Grüße/N 1/2/CARD\n#/SYM\n",
    "a.underscore": "Grüße_N 1/2_CARD\n#_SYM\n",
    "comments.tsv": "# newdoc id = a\n# sent_id = 1\nGrüße\tN\n1/2\tCARD\n\n# a remark\n#\tSYM\n\n",
    "ner.conll": "-DOCSTART- -X- O\n\nGrüße N B-LOC\n1/2 CARD O\n\n# SYM O\n\n",
    "chunked.pos": "======\n\n[ Grüße/N ]\n\n[ 1\\/2/CARD ]\n\n======\n\n#/SYM\n",
    "a.jsonl": '{"words": ["Grüße", "1/2"], "tags": ["N", "CARD"]}\n{"words": [{"text": "#", "tags": "SYM"}]}\n',
    "a.mrg": "( (S (NP (N Grüße) (-NONE- *T*-1))\n  (CARD 1\\/2)))\n\n((X (SYM #)))\n",
    "inception.tsv": (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.b.POS|PosValue|coarseValue\n#T_SP=a.b.Lemma|value\n\n\n#Text=Grüße 1/2\n"
        "1-1\t0-5\tGrüße\tN[1]\t*\tGruß\t\n1-1.1\t0-2\tGr\tX\t_\t_\t\n1-2\t6-9\t1/2\tCARD\t*\t_\t\n\n"
        "#Text=#\n2-1\t10-11\t#\tSYM\t*\t_\t\n"
    ),
    "a.xml": '<TEI>\n<s><w pos="N">Grüße</w>\n<w pos="CARD">1/2</w></s>\n\n<p><pc pos="SYM">#</pc></p></TEI>\n',
    "a.tabs": "%%$DDC:index[0]=Token w\n%%$DDC:index[1]=Pos p\nGrüße\tN\n1/2\tCARD\n\n#\tSYM\n",
}
HABITS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: text.replace("ü", "u\u0308"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
    "more blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", CLEAN)
def test_files_as_people_save_them(write, name, habit):
    assert read_corpus(write(name, HABITS[habit](CLEAN[name]))).sentences() == EXPECTED


@pytest.mark.parametrize("name", CLEAN)
def test_a_file_is_known_by_its_content_too(write, name):
    assert read_corpus(write("corpus.txt", CLEAN[name])).sentences() == EXPECTED


@pytest.mark.parametrize("size", [90, 200])
@pytest.mark.parametrize("name", ["a.tsv", "a.conllu", "a.vrt", "a.pos", "a.jsonl", "a.mrg", "comments.tsv", "a.csv"])
def test_where_chunks_end_changes_nothing(write, monkeypatch, name, size):
    path = write(name, (CLEAN[name] + "\n") * 30)
    whole = read_annotated([path], ReadOptions())
    monkeypatch.setattr(chunks, "CHUNK_BYTES", size * (1 + (name == "a.conllu")))
    pieces = read_annotated([path], ReadOptions())
    assert pieces.corpus(pieces.columns.tags[0]).sentences() == EXPECTED * 30
    assert pieces.lines.tolist() == whole.lines.tolist()
    assert pieces.documents.strings() == whole.documents.strings()
    assert pieces.surface.forms.strings() == whole.surface.forms.strings()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("spaces.tsv", "Grüße  N\n1/2 CARD\n\n# SYM\n"),
        ("spaces.conllu", CLEAN["a.conllu"].replace("\t", "  ")),
        ("empty cells.tsv", "Grüße\tN\t\n1/2\tCARD\t\n\t\t\n#\tSYM\t\n"),
        ("excel.csv", 'My corpus;;\n;;\n"WORD";"Tag";\n"Grüße";"N";\n"1/2";"CARD";\n;;\n;;\n"#";"SYM";\n'),
        ("gaps.csv", "Sentence #,Word,POS\nS1,Grüße,N\n,,\n,1/2,CARD\nS2,#,SYM\n"),
        ("no header.csv", "Grüße;N\n1/2;CARD\n\n#;SYM\n"),
        ("quoted.tsv", '"word"\t"tag"\n"Grüße"\t"N"\n"1/2"\t"CARD"\n\n"#"\t"SYM"\n'),
        ("title.tsv", "My corpus\n\nWort\tWortart\nGrüße\tN\n1/2\tCARD\n\n#\tSYM\n"),
        ("numbered.tsv", "id\tform\tupos\n1-2\tGrüße½\t_\n1\tGrüße\tN\n2\t1/2\tCARD\n1\t#\tSYM\n"),
        ("markup.xml", '<doc id="1">\n<s>\nGrüße\tN\n<hi>\n1&#47;2\tCARD\n</hi>\n</s>\n<s>\n#\tSYM\n</s>\n'),
        ("semicolons.tsv", "Grüße;N\n1/2;CARD\n;\n#;SYM\n"),
        ("tabs.CSV", "word\ttag\nGrüße\tN\n1/2\tCARD\n\n#\tSYM\n"),
    ],
)
def test_other_layouts(write, name, text):
    assert read_corpus(write(name, text)).sentences() == EXPECTED


def test_columns_can_be_chosen(write):
    path = write("ner.txt", "-X- N Grüße O\n-X- CARD 1/2 O\n\n-X- SYM # O\n")
    assert read_corpus(path, format="columns", word_column="3", column="2").sentences() == EXPECTED
    with pytest.raises(InputError, match=r"line 1: which column.*column="):
        read_corpus(path, format="columns")


def test_two_filled_columns_are_never_chosen_between(write):
    for path in write("a.conllu", f"1\ta\t_\tDET\tDT{REST}"), write("a.tsv", "form\tupos\txpos\na\tDET\tDT\n"):
        with pytest.raises(InputError, match="column="):
            read_corpus(path)
        assert read_corpus(path, column="XPOS").sentences() == [[("a", "DT")]]
    with pytest.raises(InputError, match="both UPOS and XPOS"):
        read_corpus(write("b.conllu", CLEAN["a.conllu"]), write("c.conll", CLEAN["a.conll"]))


def test_vertical_text_without_sentences_is_cut_at_full_stops(write):
    assert read_corpus(write("a.tt", "a\tD\n.\tSENT\n<b>\tSYM\n")).sentences() == [
        [("a", "D"), (".", "SENT")],
        [("<b>", "SYM")],
    ]


def test_gzip_zip_and_folders(write, tmp_path):
    write("my dir, ä/2.tsv.gz", gzip.compress(b"#\tSYM\n"))
    write("my dir, ä/1.pos", "Grüße/N 1/2/CARD")
    write("my dir, ä/README.md", "Not a corpus")
    write("my dir, ä/.DS_Store", b"\xff")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for file in (tmp_path / "my dir, ä").iterdir():
            archive.write(file, f"../../{file.name}")
    before = sorted(tmp_path.parent.rglob("1.pos"))
    assert read_corpus(tmp_path / "my dir, ä").sentences() == read_corpus(tmp_path / "all.zip").sentences() == EXPECTED
    assert sorted(tmp_path.parent.rglob("1.pos")) == before


@pytest.mark.parametrize("suffix", ["tar", "gztar", "bztar", "xztar", "bz2", "xz"])
def test_other_archives_and_compressions(write, tmp_path, suffix):
    if compress := {"bz2": bz2.compress, "xz": lzma.compress}.get(suffix):
        path = write(f"a.tsv.{suffix}", compress(CLEAN["a.tsv"].encode()))
    else:
        write("corpus/2.tsv", "#\tSYM\n")
        write("corpus/1.pos", "Grüße/N 1/2/CARD")
        path = shutil.make_archive(str(tmp_path / "all"), suffix, tmp_path / "corpus")
    assert read_corpus(path).sentences() == EXPECTED


def test_a_workbook_gives_its_sheets_with_a_header(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the corpus"])
    sheet = workbook.create_sheet("words")
    for row in [["Word", "POS"], ["Grüße", "N"], [12, "CARD"], [], ['"', "SYM"], [True, "ADJ"]]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    expected = [[("Grüße", "N"), ("12", "CARD")], [('"', "SYM"), ("TRUE", "ADJ")]]
    assert read_corpus(tmp_path / "a.xlsx").sentences() == expected


@pytest.mark.parametrize("delimiter", ",;\t")
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(*[st.text('aß",; x', min_size=1).filter(lambda t: t == t.strip())] * 2), min_size=1))
def test_csv_is_read_as_the_standard_library_writes_it(write, delimiter, rows):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("word", "tag"), *[("a", "A")] * len(rows), *rows])
    assert read_corpus(write("a.csv", text.getvalue())).sentences()[0][len(rows) :] == rows


QUESTIONS = {
    "lemma second.vrt": ("<s>\nOars\toar\tN\nsank\tsink\tV\n</s>\n", r"2: oar, sink\n  3: N, V", {"column": "3"}),
    "numbers first.vrt": ("<s>\n1\tOars\tN\n2\tsank\tV\n</s>\n", "word_column=", {"word_column": "2"}),
    "ragged.vrt": ("<s>\nOars\tN\toar\tpl\tx\nsank\tV\tsink\tpast\n</s>\n", "column=", {"column": "2"}),
    "foreign header.tsv": ("Sana\tLuokka\nOars\tN\nsank\tV\n", "header=True", {"header": True}),
    "two tags.csv": ("text,lemma,pos,tag\nOars,oar,NOUN,N\nsank,sink,VERB,V\n", "pos: NOUN, VERB", {"column": "tag"}),
    "odd key.jsonl": ('{"sanat": ["Oars", "sank"], "luokat": ["N", "V"]}', "word_column=", {"word_column": "sanat"}),
    "two attributes.xml": (
        '<TEI><s><w c5="N" ana="x">Oars</w><w c5="V" ana="y">sank</w></s></TEI>',
        "c5: N, V",
        {"column": "c5"},
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_doubt_is_put_to_the_user_and_the_option_settles_it(write, name):
    text, message, option = QUESTIONS[name]
    with pytest.raises(InputError, match=message):
        read_corpus(write(name, text))
    assert read_corpus(write(name, text), **option).sentences() == [[("Oars", "N"), ("sank", "V")]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "a\tD\nnew oar\nsank\tV\n"),
        ("a.conllu", f"1\ta\t_\tD\t_{REST}2\tnew oar\t_\t_\t_{REST}3\tsank\t_\tV\t_{REST}"),
        ("a.csv", "word,tag\na,D\nnew oar,\nsank,V\n"),
        ("a.jsonl", '{"tokens": ["a", "new oar", "sank"], "pos": ["D", null, "V"]}'),
        ("a.xml", '<TEI><s><w pos="D">a</w><w>new oar</w><w pos="V">sank</w></s></TEI>'),
    ],
)
def test_a_word_may_lack_its_tag(write, name, text):
    assert read_corpus(write(name, text)).sentences() == [[("a", "D"), ("new oar", None), ("sank", "V")]]


def test_a_table_without_breaks_is_cut_at_the_full_stops_of_any_script(write):
    text = "word\tpos\na\tX\n।\tP\nb\tX\n?\tP\n!\tP\n)\tP\nc\tX\n\n"
    assert read_corpus(write("a.tsv", text)).text.sentences() == [["a", "।"], ["b", "?", "!", ")"], ["c"]]


def test_documents_ids_tokens_and_lines_are_kept(write):
    text = (
        f"# newdoc id = d\n# sent_id = s1\n1-2\tvom\t_\t_\t_{REST}1\tvon\t_\tADP\t_{REST}2\tdem\t_\tDET\t_{REST}"
        f"3\tSteg\t_\tNOUN\t_\tCase=Dat\t_\t_\t_\tSpaceAfter=No\n4\t.\t_\tPUNCT\t_{REST}\n1\t_\t_\t_\t_{REST}"
    )
    block = read_annotated([write("a.conllu", text)], ReadOptions(), several=True)
    assert block.columns.tags == ("upos", "feats")
    assert block.layers["feats"].strings() == ["_", "_", "Case=Dat", "_", None]
    assert (block.documents.strings(), block.sentence_ids.strings()) == (["d", None], ["s1", None])
    assert block.surface.forms.strings() == ["vom", "Steg", ".", "_"]
    assert block.surface.space_after.tolist() == [True, False, True, True]
    assert block.lines.tolist() == [4, 5, 6, 7, 9]


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


BAD = {
    "lost tab.tsv": ("a\tD\nthe D\nb\tD\n", "line 2: 'the D' has a space where"),
    "empty word.tsv": ("a\tD\n\tN\n", "line 2: the word is empty"),
    "wide.tsv": ("a\tD\nb\tN\tX\nc\tD\n", "which column|line 2: expected 2 columns, found 3"),
    "untagged.tsv": ("a\t_\n", "line 1: no word has a tag"),
    "untagged.conllu": (f"1\ta\t_\t_\t_{REST}", "line 1: no word has a tag"),
    "short.conllu": ("1\ta\t_\tD\n", "line 1: expected 10 tab-separated columns, found 4"),
    "run-on.conllu": (f"1\ta\t_\tD\t_{REST}1\tb\t_\tD\t_{REST}", "line 2: a new sentence starts"),
    "open.mrg": ("(S (N a))\n(S (N b)\n", "line 2: the tree that starts here is never closed"),
    "uneven.jsonl": ('{"tokens": ["a", "b"], "tags": ["D"]}', "line 1: there are 2 tokens but 1 tags"),
    "cut.jsonl": ('{"tokens": ["a"], "tags": ["D"]}\n{"tok', "line 2: expected a JSON object"),
    "comma.csv": ("word,tag\n1,000,CARD\n", "line 2: expected 2 columns, found 3"),
    "prose.txt": ("It is late, and we row home.\n", "is running text"),
    "letter.doc": (b"PK", "no format that efbench reads"),
    "letter.docx": (b"PK", "not a Word file"),
    "nul.tsv": ("a\tD\nb\0\tN\n", "line 2: there is a NUL"),
    "cut.xlsx": (b"PK\3\4", "not a workbook"),
    "cut.tar.gz": (gzip.compress(b"a" * 600), "Cannot read"),
    "open quote.csv": ('word,tag\n",Q\nb,N\n",Q\n', "line 2: a cell holds a tab or a line break"),
    "empty.tsv": ("\n\n", "is empty"),
    "latin.tsv": ("Grüße\tN\n".encode("latin-1"), "not UTF-8 text.*encoding="),
    "utf16.tsv": ("a\tN\n".encode("utf-16-le"), "not UTF-8 text.*encoding="),
    "cut.tsv.gz": (gzip.compress(b"a\tD\n" * 999)[:-12], "Cannot read"),
    "cut.zip": (zipped("a.tsv", "a\tD\n")[:-9], "cut off"),
    "long word.tsv": ("a" * (LONGEST_WORD + 1) + "\tN\n", "line 1: the word is longer"),
    "tags first.tsv": ("N\toars\nN\tsails\n", "which column holds the words"),
    "list.json": ('[\n{"tokens": ["a"], "tags": ["D"]}\n]', "line 1: this is a JSON list"),
    "swapped.tsv": (as_tsv([[("n", f"word{n}")] for n in range(200)]), "swapped"),
    "many tags.tsv": (as_tsv([[(f"w{n}", f"T{n}")] for n in range(MOST_TAGS + 1)]), "limit of 5,000.*swapped"),
    "bomb.tsv.gz": (gzip.compress((b" " * 9999 + b"\n") * 3000), "unpacks to more than"),
    "bomb.zip": (zipped("a.tsv", b" " * 30_000_000), "unpacks to more than"),
    "deep.html": ("<b>" * 3000, "HTML cannot be read on"),
    "deep.xml": ("<TEI>" + "<p>" * 5000, "malformed XML"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_explained(write, name):
    content, cause = BAD[name]
    with pytest.raises(InputError, match=cause) as error:
        read_corpus(write(name, content))
    assert name in str(error.value)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_named_encoding_is_used(write, encoding):
    assert read_corpus(write("a.tsv", CLEAN["a.tsv"].encode(encoding)), encoding=encoding).sentences() == EXPECTED


def test_xml_reads_no_other_file_for_an_entity(write):
    secret = write("secret.txt", "SECRET")
    entities = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY lol "LOL">'
    path = write("a.xml", f'<!DOCTYPE TEI [{entities}]><TEI><s><w pos="N">a&file;&lol;&amp;</w></s></TEI>')
    assert read_corpus(path).sentences() == [[("a&file;LOL&", "N")]]
