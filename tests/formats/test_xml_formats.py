"""XML other than TEI: how it is told apart, and PROIEL, Perseus, TIGER, FoLiA, FLEx and TCF."""

from xml.etree import ElementTree

import pytest
from tei_support import SEGMENTER, source

from efbench.corpus.labels import Labels
from efbench.errors import InputError
from efbench.formats import treebank_xml
from efbench.formats.flex import read_flex
from efbench.formats.folia import read_folia
from efbench.formats.options import ReadOptions
from efbench.formats.sources import sources
from efbench.formats.tcf import read_tcf
from efbench.formats.treebank_xml import read_treebank_xml
from efbench.formats.xml_roots import format_of_xml, refuse_xml

PROIEL = """<proiel><source id="log"><title>Log</title><author>Mate</author><div><title>One</title>
<sentence id="7"><token id="1" form="Remi" part-of-speech="Nb" morphology="-p" lemma="remus"/>
<token id="2" form="que" part-of-speech="C-" presentation-after=" "/><token id="3" empty-token-sort="V"/>
<token id="4" form="cadunt" presentation-after=". "><slash target-id="1"/></token></sentence></div></source></proiel>"""
PERSEUS = """<treebank cts="log"><header><title>Log</title><author>Mate</author>
<imprint><pubPlace>Ostia</pubPlace><date>1900</date></imprint></header>
<sentence id="7"><word id="1" form="Remi" postag="Nb" lemma="remus"/><word id="2" form="que" postag="C-" lemma=""/>
<word id="3" form="[0]" artificial="elliptic"/><word id="4" form="cadunt"/></sentence></treebank>"""
TIGER = """<corpus id="log"><head><meta><name>Log</name><author>Mate</author></meta></head><body>
<s id="7"><graph><terminals><t id="1" word="Remi" pos="Nb" lemma="remus"/><t id="2" word="que" pos="C-" lemma="--"/>
<t id="4" word="cadunt"/></terminals><nonterminals><nt id="5" cat="S"/></nonterminals></graph></s></body></corpus>"""
TREEBANKS = {"part-of-speech": PROIEL, "postag": PERSEUS, "pos": TIGER}

FOLIA = """<FoLiA xmlns="http://ilk.uvt.nl/folia" xml:id="log"><metadata><meta id="title">Log</meta></metadata><text>
<p><t>Wij roeien. Ja</t><s xml:id="s1"><t>Wij roeien.</t>
<w xml:id="w1" class="WORD"><t class="old">Wy</t><t>Wij</t><pos class="VNW"><feat subset="getal" class="mv"/></pos>
<lemma class="wij"/><alt><pos class="N"/></alt></w>
<w space="no"><correction><new><t>roeien</t></new><original><t>roeen</t></original></correction><pos class="WW"/>
<pos set="other" class="VERB"/><morphology><morpheme><t>roei</t><pos class="STEM"/></morpheme></morphology></w>
<correction><original><w><t>!</t></w></original><new><w><t>.</t><pos class="LET"/></w></new></correction></s></p>
<p><w><t>Ja</t><pos class="TSW"/></w></p><p><t>Not cut up.</t></p></text></FoLiA>"""
FLEX = """<document version="2"><interlinear-text><item type="title" lang="x">Log</item><paragraphs><paragraph><phrases>
<phrase speaker="A"><words><word><item type="txt">Boats</item><morphemes><morph><item type="txt">boat</item>
<item type="msa">n</item></morph><morph><item type="txt">-s</item></morph></morphemes><item type="gls">boat.PL</item>
<item type="pos">n</item></word><word><item type="txt">leak</item></word><word><item type="punct">.</item></word>
</words><item type="gls">The boats are leaking.</item></phrase>
<word><words><word><item type="txt">Oh</item><item type="pos">interj</item></word></words></word>
</phrases></paragraph></paragraphs></interlinear-text></document>"""
TCF = """<D-Spin xmlns="http://www.dspin.de/data"><tc:TextCorpus xmlns:tc="http://www.dspin.de/data/textcorpus">
<tc:text>We row.</tc:text><tc:tokens><tc:token ID="a">We</tc:token><tc:token ID="b">row</tc:token>
<tc:token ID="c">.</tc:token></tc:tokens>{}</tc:TextCorpus></D-Spin>"""
SENTENCES = '<tc:sentences><tc:sentence ID="s" tokenIDs="a b c"/></tc:sentences>'


def read(reader, data, **options):
    (block,) = reader(source(data), ReadOptions(**options))
    return block


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("\ufeff<?xml version='1.0'?><!--" + "long " * 20_000 + "--><!DOCTYPE TEI []><TEI>", "tei"),
        ('<t:text xmlns:t="http://www.tei-c.org/ns/1.0"/>', "tei"),
        ("<teiCorpus/>".encode("utf-16"), "tei"),
        *((data, "treebank") for data in TREEBANKS.values()),
        (FOLIA, "folia"),
        (FLEX, "flex"),
        (TCF, "tcf"),
        ("<html><p>a", "html"),
        ("<corpus><p>About TEI and <w>words</w></p></corpus>", "xml"),
        ("<document><p>a</p></document>", "xml"),
        ("We row <TEI>", None),
        ("", None),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_xml_is_told_apart_by_its_root(data, expected):
    assert format_of_xml(source(data)) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("<letters><p>a</p></letters>", "root <letters>"),
        ("<ANNOTATION_DOCUMENT/>", "ELAN"),
        ("\n<?xml version='1.0'?><TEI/>", "line 2: malformed XML .*not at start"),
    ],
)
def test_other_xml_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        refuse_xml(source(data), ReadOptions())


@pytest.mark.parametrize("reader", [read_tcf, read_folia, read_flex, read_treebank_xml])
def test_a_reader_refuses_the_xml_of_another(reader):
    with pytest.raises(InputError, match="root"):
        read(reader, "<TEI><p>We row.</p></TEI>")


def test_a_long_comment_is_read_in_growing_pieces():
    data = f"<treebank><!--{'x' * 3_000_000}--><sentence><word form='a'/></sentence></treebank>"
    assert read(read_treebank_xml, data).original.rewrite({}).decode() == data


@pytest.mark.parametrize("tags", TREEBANKS)
def test_a_treebank_s_words_are_its_attributes(tags):
    block = read(read_treebank_xml, TREEBANKS[tags])
    assert block.text.sentences() == [["Remi", "que", "cadunt"]]
    assert block.columns.tags == (tags,)
    assert block.layers[tags].strings() == ["Nb", "C-", None]
    assert block.layers["lemma"].strings() == ["remus", None, None]
    metadata = block.read_metadata()
    assert (block.documents.strings(), block.sentence_ids.strings()) == (["log"], ["7"])
    assert [metadata.documents[key].strings() for key in ("title", "author")] == [["Log"], ["Mate"]]
    assert metadata.word_ids.strings() == ["1", "2", "4"]


@pytest.mark.parametrize("tags", TREEBANKS)
def test_a_treebank_is_written_in_place(tags):
    data = TREEBANKS[tags]
    result = read(read_treebank_xml, data).original.rewrite({tags: Labels.of([None, "<C>", "V"])}).decode()
    assert result.replace(f' {tags}="V"', "") == data.replace('"C-"', '"&lt;C&gt;"')
    assert read(read_treebank_xml, result).layers[tags].strings() == ["Nb", "<C>", "V"]


def test_supplied_nodes_are_counted_and_clitics_stay_joined(caplog):
    assert read(read_treebank_xml, PROIEL).surface.space_after.tolist() == [False, True, True]
    assert "1 empty or supplied nodes" in caplog.text
    assert read(read_treebank_xml, PERSEUS).read_metadata().documents["date"].strings() == ["1900"]


def test_a_long_treebank_comes_in_blocks_that_add_up(monkeypatch):
    monkeypatch.setattr(treebank_xml, "BLOCK_BYTES", 200)
    data = "<treebank>" + '<sentence><word form="a" postag="X"/></sentence>\n' * 20 + "</treebank>"
    blocks = list(read_treebank_xml(source(data), ReadOptions()))
    pieces = [block.original.rewrite({"postag": Labels.of("Y" * block.text.n_tokens)}) for block in blocks]
    assert len(pieces) > 3
    assert b"".join(pieces).decode() == data.replace("X", "Y")


def test_folia_gives_its_present_reading(caplog):
    block = read(read_folia, FOLIA)
    assert block.text.sentences() == [["Wij", "roeien", "."], ["Ja"]]
    assert {name: labels.strings() for name, labels in block.layers.items() if name != "word"} == {
        "pos": ["VNW", "WW", "LET", "TSW"],
        "feats": ["getal=mv", None, None, None],
        "lemma": ["wij", None, None, None],
        "pos_2": [None, "VERB", None, None],
    }
    assert block.surface.space_after.tolist() == [True, False, True, True]
    assert (block.documents.strings(), block.sentence_ids.strings()) == (["log", None], ["s1", None])
    assert block.read_metadata().documents["title"].strings() == ["Log", None]
    assert block.read_metadata().units["paragraph"].strings() == ["", None, None, ""]
    assert block.read_metadata().left == ("the layer morphology",)
    assert "1 passages without <w>" in caplog.text


def test_folia_without_words_is_running_text():
    body = (
        "<head><t>Log</t><note><t>Note</t></note></head><p><t>We row. On</t><s><t>We row.</t></s><s><t>On</t></s></p>"
    )
    data = f"<FoLiA><text>{body}</text></FoLiA>"
    assert read(read_folia, data, segmenter=SEGMENTER).text.sentences() == [
        ["Note"],
        ["Log"],
        ["We", "row", "."],
        ["On"],
    ]


def test_flex_gives_words_and_not_glosses_or_morphemes():
    block = read(read_flex, FLEX)
    assert block.text.sentences() == [["Boats", "leak", "."], ["Oh"]]
    assert block.layers["pos"].strings() == ["n", None, "PUNCT", "interj"]
    assert [block.layers[name].strings()[0] for name in ("gloss", "morphemes")] == ["boat.PL", "boat -s"]
    metadata = block.read_metadata()
    assert metadata.documents["title"].strings() == ["Log", None]
    assert metadata.sentences["translation"].strings() == ["The boats are leaking.", None]
    assert metadata.units["speaker"].strings() == ["A", None, None, "\n"]


@pytest.mark.parametrize(
    "layers",
    [
        SENTENCES,
        "",
        SENTENCES + '<tc:POStags tagset="UD"/><tc:lemmas><tc:lemma tokenIDs="b"/></tc:lemmas>',
        SENTENCES + '<tc:POStags tagset="UD"><tc:tag tokenIDs="b">X</tc:tag></tc:POStags>',
    ],
    ids=["no layers", "no sentences", "empty elements", "some tags"],
)
def test_tcf_gets_the_layers_that_it_lacks(layers):
    values = {"pos": ["PRON", "VERB", "PUNCT"], "lemma": ["we", "r&w", "."], "morph": ["Case=Nom|pl", "A=b", "_"]}
    labels = {name: Labels.of(own) for name, own in values.items()}
    result = read(read_tcf, TCF.format(layers)).original.rewrite(labels)
    (tags,) = ElementTree.fromstring(result).findall("{*}TextCorpus/{http://www.dspin.de/data/textcorpus}POStags")
    assert (tags.get("tagset"), len(tags)) == ("UD", 3)
    block = read(read_tcf, result)
    assert {name: block.layers[name].filled("_").strings() for name in values} == values
    assert block.surface.space_after.tolist() == [True, False, True]
    assert block.original.rewrite(labels) == result


def test_tcf_says_what_it_cannot_do(caplog):
    assert read(read_tcf, TCF.format(SENTENCES.replace("a b c", "a b"))).text.sentences() == [["We", "row"]]
    assert "1 tokens that are in no sentence" in caplog.text
    shared = read(read_tcf, TCF.format('<tc:POStags><tc:tag tokenIDs="a b">X</tc:tag></tc:POStags>'))
    with pytest.raises(InputError, match="share their pos"):
        shared.original.rewrite({"pos": Labels.of("ABC")})
    with pytest.raises(InputError, match="a text but no tokens"):
        read(read_tcf, "<D-Spin><TextCorpus><text>We row.</text></TextCorpus></D-Spin>")


@pytest.mark.parametrize(
    ("name", "reader", "size", "title"),
    [
        ("proiel-pal-agr.xml.gz", read_treebank_xml, (955, 11_979), "Opus agriculturae"),
        ("frog.folia.xml.gz", read_folia, (10, 162), None),
        ("apalai.flextext.gz", read_flex, (61, 404), "Kaikuxi"),
    ],
)
def test_real_files(data_dir, name, reader, size, title):
    (block,) = reader(next(sources(data_dir / "formats" / name)), ReadOptions())
    assert (block.text.n_sentences, block.text.n_tokens) == size
    assert block.read_metadata().documents.get("title", Labels.of([None])).strings()[0] == title
