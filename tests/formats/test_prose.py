"""HTML, Markdown, subtitles and Word files give their running text alone."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from efbench.formats.collection import corpus_files
from efbench.formats.options import ReadOptions
from efbench.segmentation.untrained import UntrainedSegmenter

OPTIONS = ReadOptions(segmenter=UntrainedSegmenter({}))


def read(path):
    """The sentences, and the document's attributes."""
    (block,) = corpus_files([path], OPTIONS)[0].blocks(OPTIONS)
    attributes = {name: labels.strings()[0] for name, labels in block.read_metadata().documents.items()}
    return list(map(" ".join, block.text.sentences())), attributes


PAGE = """<!DOCTYPE html><html><head><title>Boats</title><meta name="author" content="Anon.">
<style>p { color: red }</style></head><body><nav><a href="/">Home</a></nav><h1>Nets</h1>
<p>We <b>mend</b><!-- no -->ed nets
&amp; sails<script>f("x")</script>.<ul><li>Oars<li>Café</ul><pre><code>x = 1</code></pre></body></html>Done"""


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a.xml"])
def test_html(write, caplog, name):
    sentences = ["Nets", "We mended nets & sails .", "Oars", "Café", "Done"]
    assert read(write(name, PAGE)) == (sentences, {"title": "Boats", "author": "Anon."})
    assert "<nav> (1), code (1)" in caplog.text


def test_markdown(write, caplog):
    text = (
        '---\ntitle: "Boats"\n---\n# Nets\nWe **mend** the [nets](nets.md)\nevery _week_![a net](a.png).\n\n'
        "```\nx = 1\n```\n\n- Oars\n\n| Sails | Ropes |\n|--|--|\n\n<div>Tar &amp; pitch</div>\n"
    )
    sentences = ["Nets", "We mend the nets every week .", "Oars", "Sails", "Ropes", "Tar & pitch"]
    assert read(write("a.md", text)) == (sentences, {"title": "Boats"})
    assert "code (1)" in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:03,000\nWe mend\nnets &\n\n"
            "2\n00:00:03,200 --> 00:00:05,000\n<i>sails</i>. Go!\n",
        ),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE by us\n\nfirst\n00:01.000 --> 00:03.000 align:start\n<v Ann>We mend\nnets &amp;\n\n"
            "NOTE again\n\nsecond\n00:03.200 --> 00:05.000\n<i>sails</i>. <00:04.000><c>Go!</c>\n",
        ),
        (
            "a.ass",
            "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
            "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,By us\n"
            "Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,We mend\\Nnets & {\\i1}sails{\\i0}. Go!\n",
        ),
    ],
)
def test_subtitles(write, name, text):
    assert read(write(name, text))[0] == read(write("a.txt", text))[0] == ["We mend nets & sails .", "Go !"]


def test_a_word_file_with_a_table_tracked_changes_and_a_comment(tmp_path, caplog):
    document = docx.Document()
    document.core_properties.title = "Boats"
    document.core_properties.author = "Anon."
    document.add_heading("Nets")
    paragraph = document.add_paragraph("We ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>sell</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>mend</w:t></w:r></w:ins>"))
    document.add_comment(paragraph.add_run("ed them."), "Really?")
    document.add_table(1, 1).cell(0, 0).text = "Oars"
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == (["Nets", "We mended them .", "Oars"], {"title": "Boats", "author": "Anon."})
    assert "comments (1)" in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "We row[^1] home.[^b]\n\n[^1]: Ibidem.\n[^b]: See there.\n"),
        ("a.html", '<p>We row<sup><a href="#1">1</a></sup> home.<a href="#b"><sup>b</sup></a><p>Ibidem.<p>See there.'),
    ],
)
def test_footnotes_are_read_and_their_marks_are_not(write, name, text):
    assert read(write(name, text))[0] == ["We row home .", "Ibidem .", "See there ."]


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("a.csv", "id,text,genre,year\n1.1,We row a boat.,letter,1890\n1.10,They row too.,poem,1900\n", ()),
        (
            "a.jsonl",
            '{"id": 1.1, "text": "We row.", "meta": {"genre": "letter"}, "year": 1890, "topics": ["sea"]}\n'
            '{"id": 1.10, "text": "They row.", "meta": {"genre": "poem"}, "year": 1900}\n',
            ("the key topics",),
        ),
    ],
)
def test_the_other_values_of_a_text_are_its_document_s_attributes(write, name, text, left):
    (block,) = corpus_files([write(name, text)], OPTIONS)[0].blocks(OPTIONS)
    metadata = block.read_metadata()
    assert block.documents.strings() == ["1.1", "1.10"]
    assert {key: labels.strings() for key, labels in metadata.documents.items()} == {
        "genre": ["letter", "poem"],
        "year": ["1890", "1900"],
    }
    assert metadata.left == left
