import io
import re
from functools import partial
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from efbench.corpus.labels import Labels
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.tei import read_tei, tokenised, untokenised
from efbench.segmentation.untrained import UntrainedSegmenter

OPTIONS = ReadOptions(segmenter=UntrainedSegmenter({".", "harbour"}))


def blocks(data):
    return list(read_tei(Source("a.xml", partial(io.BytesIO, data)), OPTIONS))


def document(body):
    return f"<TEI><teiHeader><title>No text.</title></teiHeader><text>{body}</text></TEI>".encode()


def sentences(data):
    return [" ".join(words) for block in blocks(data) for words in block.text.sentences()]


def annotated(data):
    return b"".join(b.original.rewrite({"pos": Labels.of("X" * b.text.n_tokens)}) for b in blocks(data))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<lg><l><w>a</w><pc>.</pc><w>b</w></l><l><w>c</w></l></lg><p><s><w>d</w></s></p>", ["a .", "b", "c", "d"]),
        ("<s><l><w>a</w></l><l><w>b</w><c> </c><c>,</c></l></s>", ["a b ,"]),
        ("<s><choice><sic><w>teh</w></sic><corr><w>the</w></corr></choice></s>", ["the"]),
        ("<s><w><choice><reg>und</reg><orig>vnd</orig></choice></w></s>", ["vnd"]),
        ("<s><choice><orig>vnd</orig><reg><w>und</w></reg></choice></s>", ["und"]),
        ("<s><app><lem><w>a</w></lem><rdg><w>b</w></rdg></app><del><w>c</w></del></s>", ["a"]),
        ("<s><w>a</w><note><s><w>aside</w></s></note><fw><w>12</w></fw><w>b</w></s>", ["a b", "aside"]),
        ("<s><w>Ru-<lb/>\n der</w><w>Nord-<lb/>See</w><w>Se<lb break='no'/> gel</w></s>", ["Ruder Nord-See Segel"]),
        ("<l><w part='I'>Ru¬</w></l>\n<l><w part='F'>der</w><w>x</w></l>", ["Ruder", "x"]),
        ("<s part='I'><w>a</w></s><s><w>b</w></s><s part='F'><w>c</w></s>", ["b", "a c"]),
        ("<s><w>im<w norm='in'/><w norm='dem'/></w><w><w>ca</w><w>n't</w></w></s>", ["in dem ca n't"]),
        ("<s><tok>im<dtok form='in'/><dtok form='dem'/></tok></s>", ["in dem"]),
    ],
)
def test_words_as_projects_mark_them_up(body, expected):
    assert sentences(document(body)) == expected


def test_spacing_and_multiword_tokens_are_kept():
    (block,) = blocks(document("<s><w>I</w> <w><w>ca</w><w>n't</w></w> <w join='right'>row</w> <pc>.</pc></s>"))
    assert block.surface.forms.strings() == ["I", "can't", "row", "."]
    assert block.surface.space_after.tolist() == [True, True, False, True]


def test_text_outside_words_is_not_passed_over_in_silence(caplog):
    assert sentences(document("<s><w>a</w> forgotten</s>")) == ["a"]
    assert "forgotten" in caplog.text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>We <hi>row</hi>.</p>", "<p><s><w>We</w> <hi><w>row</w></hi><pc>.</pc></s></p>"),
        ("<p><hi>R</hi>ow &amp; gó</p>", "<p><s><w><hi>R</hi>ow</w> <pc>&amp;</pc> <w>gó</w></s></p>"),
        ("<p>har-<lb/>\n  bour</p>", "<p><s><w>har-<lb/>\n  bour</w></s></p>"),
        ("<s>Go. Now</s>", "<s><w>Go</w><pc>.</pc> <w>Now</w></s>"),
        ("<p>a<note>b</note> c</p>", "<p><s><w>a</w><note><s><w>b</w></s></note> <w>c</w></s></p>"),
        (
            "<p>Go <hi>on. We</hi> row</p>",
            '<p><s part="I"><w>Go</w> </s><hi><s part="F"><w>on</w><pc>.</pc></s> '
            '<s part="I"><w>We</w></s></hi><s part="F"> <w>row</w></s></p>',
        ),
    ],
)
def test_running_text_gets_its_markup_in_place(body, expected):
    assert annotated(document(body)).replace(b' pos="X"', b"") == document(expected)


PIECES = st.sampled_from(["We", "row", "ſchön", "&lt;", "&#233;", ".", "!", " ", " ", "\r\n", "<lb/>", "<!-- c -->"])
WRAPPERS = st.sampled_from(["{}", "<hi>{}</hi>", "<note>{}</note>"])
INLINE = st.recursive(
    st.lists(PIECES, max_size=6).map("".join),
    lambda inner: st.lists(st.builds(str.format, WRAPPERS, inner), max_size=4).map("".join),
    max_leaves=12,
)


@given(st.lists(INLINE, min_size=1, max_size=3))
def test_any_text_and_markup_is_kept_and_reads_back_as_the_same_words(paragraphs):
    data = document("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))
    result = annotated(data)
    ElementTree.fromstring(result)
    assert re.sub(rb"</?(s|w|pc)( [^>]*)?>", b"", result) == data
    assert sorted(sentences(result)) == sorted(sentences(data))


def test_a_long_file_comes_in_blocks_that_add_up(monkeypatch):
    data = document("<p>We row<note>Slowly.</note> home.</p>\n" * 40)
    whole = annotated(data)
    monkeypatch.setattr(untokenised, "BLOCK_BYTES", 800)
    monkeypatch.setattr(tokenised, "BLOCK_BYTES", 800)
    assert min(len(blocks(data)), len(blocks(whole))) > 3
    assert annotated(data) == annotated(whole) == whole


def test_the_file_s_own_encoding_and_prefix_are_used():
    data = '<?xml version="1.0" encoding="ISO-8859-1"?><t:TEI xmlns:t="urn:t"><t:p>Bär öd</t:p></t:TEI>'
    expected = data.replace("Bär öd", '<t:s><t:w pos="X">Bär</t:w> <t:w pos="X">öd</t:w></t:s>')
    assert annotated(data.encode("latin-1")) == expected.encode("latin-1")
