"""TEI's metadata in other formats, and new TEI from them."""

import gzip
import re
from xml.etree import ElementTree

import pytest
from manual import run_page
from support import ROOT
from tei_support import blocks, document, schema_errors

from efbench.errors import InputError
from efbench.formats.tei import tokenised, untokenised
from efbench.workflows.convert import convert

PLAY = """<div><head>Act</head><pb n="7"/><sp who="#mate #cook"><l n="5">We row</l><stage>Rows.</stage>
<l>to <pb n="8"/>sea. On.</l></sp><sp><speaker>Boy:</speaker><l part="F">Yes.</l><l>No.</l></sp></div>"""
CONLLU = """# newdoc id = log 1
# title = Tom & <Jerry>
# author = Mate
# date = 1890
# meta::genre = diary
# newpar
# sent_id = 1:a
# page = 7
# speaker = Mate no. 1
# line = 3
# text = Dell'acqua, 10\u00a0000 _.
1-2\tDell'\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tDi\tdi\tADP\tE\t_\t_\t_\t_\t_
2\tl'\til\tDET\tR D\tDefinite=Def|Number=Sing\t_\t_\t_\t_
3\tacqua\tacqua\tNOUN\t$(#%\t_\t_\t_\t_\tSpaceAfter=No
4\t,\t,\tPUNCT\t_\t_\t_\t_\t_\t_
5\t10\u00a0000\t"&\tNUM\tN\t_\t_\t_\t_\tPage=8|Line=4
6\t_\t_\tSYM\tX\t_\t_\t_\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\tF\t_\t_\t_\t_\tSpaceAfter=No

# newpar
# sent_id = b
# page = 8
# text = New York
1\tNew York\tNew York\tPROPN\tSP\t_\t_\t_\t_\t_

"""


def header(description, profile=""):
    return f"<teiHeader><fileDesc>{description}</fileDesc><profileDesc>{profile}</profileDesc></teiHeader>"


def described(data):
    (block,) = blocks(data)
    return {name: labels.strings()[0] for name, labels in block.read_metadata().documents.items()}


def units(data, kind):
    """The words at which a unit of this kind starts or ends, each with its mark."""
    found = []
    for block in blocks(data):
        if marks := block.read_metadata().units.get(kind):
            found += [
                pair for pair in zip(block.text.words.strings(), marks.strings(), strict=True) if pair[1] is not None
            ]
    return found


def test_title_and_authors_come_from_the_header():
    titles = """<titleStmt><title type="sub">A play</title><title type="main">The\n <hi>Harbour</hi></title>
    <author><persName><forename>First</forename><surname>Mate</surname></persName><idno>Q1</idno></author>
    <author><surname>Boy</surname> <forename>Cabin</forename></author>
    <author>Cook<idno>Q2</idno></author></titleStmt>"""
    assert described(document("<p>a</p>", header(titles))) == {
        "title": "The Harbour",
        "author": "First Mate; Boy, Cabin; Cook",
    }


@pytest.mark.parametrize(
    ("source", "creation", "expected"),
    [
        ("", "", "2004"),
        ("<bibl><date>about 1890</date></bibl>", "<date>400</date>", "about 1890"),
        ("<bibl><date>1990</date></bibl><bibl type='firstEdition'><date>1890</date></bibl>", "", "1890"),
        ("<bibl><date>1890</date></bibl>", "<date when='1470-05'>May</date>", "1470-05"),
    ],
)
def test_the_date_is_that_of_the_text_and_not_of_its_file(source, creation, expected):
    description = f"<publicationStmt><date>2004</date></publicationStmt><sourceDesc>{source}</sourceDesc>"
    assert described(document("<p>a</p>", header(description, f"<creation>{creation}</creation>")))["date"] == expected


@pytest.mark.parametrize("block_bytes", [1 << 20, 10])
def test_pages_speakers_lines_and_paragraphs(monkeypatch, block_bytes):
    monkeypatch.setattr(untokenised, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(tokenised, "BLOCK_BYTES", block_bytes)
    data = document(PLAY)
    annotated = b"".join(block.original.rewrite({}) for block in blocks(data))
    assert b"<w>" in annotated
    for version in (data, annotated):
        assert units(version, "page") == [("We", "7"), ("sea", "8"), ("Rows", "7"), ("On", "8")]
        assert units(version, "speaker") == [("We", "mate cook"), ("Rows", "\n"), ("On", "mate cook"), ("Boy", "Boy")]
        lines = [("We", "5"), ("to", "6"), ("Rows", "\n"), ("On", "6"), ("Boy", "\n"), ("Yes", "6"), ("No", "7")]
        assert units(version, "line") == lines
        assert [word for word, _ in units(version, "paragraph")] == ["Act", "We", "Boy", "Yes"]


def test_each_document_of_a_corpus_has_its_own_header():
    texts = [
        document(
            f"<p><s xml:id='s{n}'><w xml:id='w{n}'>a</w></s></p>",
            header(f"<titleStmt><title>{n}</title></titleStmt>"),
            name,
        )
        for n, name in enumerate([' xml:id="first"', ""])
    ]
    (block,) = blocks(
        b"<teiCorpus>"
        + header("<titleStmt><title>All</title></titleStmt>").encode()
        + b"".join(texts)
        + b"</teiCorpus>"
    )
    metadata = block.read_metadata()
    assert (block.documents.strings(), metadata.documents["title"].strings()) == (["first", ""], ["0", "1"])
    assert (block.sentence_ids.strings(), metadata.word_ids.strings()) == (["s0", "s1"], ["w0", "w1"])


def converted(path, name, **options):
    convert(path, path.parent / name, **options)
    return path.parent / name


def test_conllu_goes_to_tei_and_back_with_all_that_it_has(write):
    gold = write("gold.conllu", CONLLU)
    back = converted(converted(gold, "a.xml"), "back.conllu").read_text("utf-8")
    assert sorted(back.replace("# file = a.xml\n", "").splitlines()) == sorted(CONLLU.splitlines())


@pytest.mark.parametrize("treebank", ["Italian-ParTUT", "Thai-TUD", "Coptic-Scriptorium"])
def test_treebanks_go_to_tei_and_back(data_dir, tmp_path, treebank):
    def rows(text):
        cells = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
        return [(*row[:6], "SpaceAfter=No" in row[-1]) for row in cells]

    (path,) = (data_dir / "ud" / f"UD_{treebank}").glob("*-dev.conllu.gz")
    convert(path, tmp_path / "a.xml")
    assert rows(converted(tmp_path / "a.xml", "b.conllu").read_text("utf-8")) == rows(
        gzip.decompress(path.read_bytes()).decode()
    )


def test_new_tei_is_valid(write, data_dir, tmp_path):
    inputs = [
        write("a.conllu", CONLLU),
        write("twice.conllu", CONLLU * 2),
        write("late.conllu", CONLLU + "1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n\n" * 60_000 + CONLLU),
        write("a.tsv", "word\tpos\ttype\tjoin\txml:id\nWe\tPRON\ta b\tc\t1\n"),
        write("a.txt", "We row. They sail!"),
        write("empty.conllu", ""),
    ]
    outputs = [converted(path, f"{path.name}.xml") for path in inputs]
    convert([write("play.xml", document(PLAY)), *inputs[:2]], tmp_path / "all.xml")
    documents = [path.read_bytes() for path in (*outputs, tmp_path / "all.xml")]
    assert [len(re.findall(b"<TEI[ >]", data)) for data in documents] == [1, 2, 2, 1, 1, 1, 4]
    assert ElementTree.fromstring(documents[-1]).tag.endswith("teiCorpus")
    assert schema_errors(data_dir, tmp_path, documents) == []


def test_a_character_that_xml_cannot_hold_is_named(write):
    with pytest.raises(InputError, match=r"U\+0007"):
        converted(write("a.tsv", "We\tPRON\nr\aw\tVERB\n"), "a.xml")


def test_the_guide_leads_from_a_folder_of_tei_to_a_searchable_corpus(tmp_path):
    printed = run_page(ROOT / "docs" / "guides" / "tei-to-corpus.md", tmp_path)
    vertical = (tmp_path / "corpus.vrt").read_text("utf-8")
    assert '<text id="harbour" file="harbour.xml" title="The Harbour" author="Anonymous" date="1890"' in vertical
    assert re.search(r'(?s)<page n="7">.*<sp who="mate">.*<l n="2">\nIn\tADP\tIN\nthe\tDET\tDT\nharbour\t', vertical)
    assert vertical.count("<s>") == 2
    assert "barca" not in vertical
    assert re.search(r"Anonymous +The Harbour +1890 +7 +1 +boat +NOUN", printed)
