import gzip
import io
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import AWKWARD_TAGS, AWKWARD_WORDS, as_tsv

from efbench.corpus.files import read_corpus
from efbench.corpus.limits import LONGEST_WORD, MOST_TAGS
from efbench.errors import InputError
from efbench.formats.tagging.passage import Passage
from efbench.formats.tagging.writers import WRITERS, Tagged, Writer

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
}
HABITS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
    "more blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", CLEAN)
def test_files_as_people_save_them(write, name, habit):
    assert read_corpus(write(name, HABITS[habit](CLEAN[name]))).sentences() == EXPECTED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("spaces.tsv", "Grüße  N\n1/2 CARD\n\n# SYM\n"),
        ("spaces.conllu", CLEAN["a.conllu"].replace("\t", "  ")),
        ("empty cells.tsv", "Grüße\tN\t\n1/2\tCARD\t\n\t\t\n#\tSYM\t\n"),
        ("excel.csv", 'My corpus;;\n;;\n"WORD";"Tag";\n"Grüße";"N";\n"1/2";"CARD";\n;;\n;;\n"#";"SYM";\n'),
        ("gaps.csv", "Sentence #,Word,POS\nS1,Grüße,N\n,,\n,1/2,CARD\nS2,#,SYM\n"),
        ("no header.csv", "Grüße;N\n1/2;CARD\n\n#;SYM\n"),
        ("tabs.CSV", "word\ttag\nGrüße\tN\n1/2\tCARD\n\n#\tSYM\n"),
    ],
)
def test_other_layouts(write, name, text):
    assert read_corpus(write(name, text)).sentences() == EXPECTED


def test_columns_can_be_chosen(write):
    path = write("ner.txt", "-X- N Grüße O\n-X- CARD 1/2 O\n\n-X- SYM # O\n")
    assert read_corpus(path, format="columns", word_column="3", column="2").sentences() == EXPECTED
    with pytest.raises(InputError, match=r"line 1: there are 4 columns.*--column"):
        read_corpus(path, format="columns")


def test_two_filled_columns_are_never_chosen_between(write):
    for path in write("a.conllu", f"1\ta\t_\tDET\tDT{REST}"), write("a.tsv", "form\tupos\txpos\na\tDET\tDT\n"):
        with pytest.raises(InputError, match="--column"):
            read_corpus(path)
        assert read_corpus(path, column="XPOS").sentences() == [[("a", "DT")]]
    with pytest.raises(InputError, match="only XPOS tags but"):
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


def written(sentences, format):
    writer = Writer(format, "xpos")
    return "".join(writer.write(Tagged(Passage([w for w, _ in s]), [t for _, t in s], [])) for s in sentences)


@pytest.mark.parametrize("format", WRITERS)
def test_awkward_words_stay_words(write, format):
    words = AWKWARD_WORDS + ["New York"] * (format not in ("slash", "underscore"))
    sentences = [[("word", "tag")], [(word, "X") for word in words], [("w", tag) for tag in AWKWARD_TAGS]]
    assert read_corpus(write("a", written(sentences, format)), format=format).sentences() == sentences


CHARACTERS = st.characters(exclude_categories=["Cs"], exclude_characters="\0\t\n\r \ufeff")
TOKENS = st.tuples(st.text(CHARACTERS, min_size=1, max_size=4), st.text("ABC$'\",;-=", min_size=1, max_size=2))


@pytest.mark.parametrize("format", WRITERS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(TOKENS, min_size=1, max_size=4), min_size=1, max_size=4))
def test_writers_and_readers_round_trip(write, format, sentences):
    assert read_corpus(write("a", written(sentences, format)), format=format).sentences() == sentences


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


BAD = {
    "missing tag.tsv": ("a\tD\nNew York\n", "line 2: the word 'New York' has no tag"),
    "empty word.tsv": ("a\tD\n\tN\n", "line 2: the word is empty"),
    "wide.tsv": ("a\tD\nb\tN\tx\n", "line 2: expected 2 columns, found 3"),
    "untagged.tsv": ("a\t_\n", "line 1: the word 'a' has no tag"),
    "untagged.conllu": (f"1\ta\t_\t_\t_{REST}", "line 1: the word 'a' has no tag"),
    "short.conllu": ("1\ta\t_\tD\n", "line 1: expected 10 tab-separated columns, found 4"),
    "run-on.conllu": (f"1\ta\t_\tD\t_{REST}1\tb\t_\tD\t_{REST}", "line 2: a new sentence starts"),
    "untagged.pos": ("a/D dog\n", "line 1: the word 'dog' has no tag"),
    "open quote.csv": ('word,tag\n",Q\nb,N\n",Q\n', "line 2: a cell holds a tab or a line break"),
    "quoted.tsv": ('"word"\t"tag"\n"a"\t"D"\n', "line 1: .*--format csv"),
    "empty.tsv": ("\n\n", "is empty"),
    "unknown.txt": ("a\tD\n", "--format"),
    "latin.tsv": ("Grüße\tN\n".encode("latin-1"), "not UTF-8 text.*--encoding"),
    "utf16.tsv": ("a\tN\n".encode("utf-16-le"), "not UTF-8 text.*--encoding"),
    "cut.tsv.gz": (gzip.compress(b"a\tD\n" * 999)[:-12], "Cannot read"),
    "cut.zip": (zipped("a.tsv", "a\tD\n")[:-9], "cut off"),
    "long word.tsv": ("a" * (LONGEST_WORD + 1) + "\tN\n", "line 1: the word is longer"),
    "swapped.tsv": (as_tsv([[("N", f"word{n}")] for n in range(200)]), "swapped"),
    "many tags.tsv": (as_tsv([[(f"w{n}", f"T{n}")] for n in range(MOST_TAGS + 1)]), "limit of 5,000.*swapped"),
    "bomb.tsv.gz": (gzip.compress((b" " * 9999 + b"\n") * 3000), "unpacks to more than"),
    "bomb.zip": (zipped("a.tsv", b" " * 30_000_000), "unpacks to more than"),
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


def test_xml_expands_no_entities(write):
    secret = write("secret.txt", "SECRET")
    entities = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY lol "LOL">'
    path = write("a.xml", f'<!DOCTYPE TEI [{entities}]><TEI><s><w pos="N">a&file;&lol;&amp;</w></s></TEI>')
    assert read_corpus(path).sentences() == [[("a&file;&lol;&", "N")]]
