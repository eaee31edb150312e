"""Reading TEI, and writing into its own bytes."""

import re
from xml.etree import ElementTree

import pytest
from tei_support import HEADER, annotated, blocks, body_of, document, sentences, source

from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE
from efbench.errors import InputError
from efbench.formats.options import ReadOptions
from efbench.formats.tei import passages, tokenised, untokenised
from efbench.formats.tei.reader import read_tei


def marked_up(body, **options):
    return body_of(annotated(document(body), **options)).replace(' pos="X"', "")


def layer(data, name):
    return [value for block in blocks(data) for value in block.layer(name).strings()]


def spelt(data):
    (block,) = blocks(data)
    tokens = zip(block.surface.forms.strings(), block.surface.spaced(), strict=True)
    return "".join(form + " " * int(is_spaced) for form, is_spaced in tokens).strip()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<lg><l><w>a</w><pc>.</pc><w>b</w></l><l><w>c</w></l></lg><p><s><w>d</w></s></p>", ["a .", "b c", "d"]),
        ("<s><l><w>a</w></l><l><w>b</w><c> </c><c>,</c></l></s>", ["a b ,"]),
        ("<s><choice><sic><w>teh</w></sic><corr><w>the</w></corr></choice></s>", ["the"]),
        ("<s><w><choice>\n<reg>u</reg>\n<orig>v</orig>\n</choice>nd</w></s>", ["vnd"]),
        ("<s><choice><orig>vnd</orig><reg><w>und</w></reg></choice></s>", ["und"]),
        ("<s><app><lem><w>a</w></lem><rdg><w pos='X'>b</w></rdg></app><del><w pos='X'>c</w></del></s>", ["a"]),
        ("<s><w>a</w><note><s><w>aside</w></s></note><fw><w>12</w></fw><w>b</w></s>", ["a b", "aside"]),
        ("<p><w>a</w><note><w>aside</w></note><pc>.</pc><w>b</w></p>", ["a .", "aside", "b"]),
        ("<s><w>Ru-<lb/>\n der</w><w>Nord-<lb/>See</w><w>Se<lb break='no'/> gel</w></s>", ["Ruder Nord-See Segel"]),
        ("<l><w part='I'>Ru¬</w></l>\n<l><w part='F'>der</w><w>x</w></l>", ["Ruder x"]),
        ("<s part='I'><w>a</w></s><s><w>b</w></s><s part='F'><w>c</w></s>", ["a c", "b"]),
        ("<s next='#z'><w>a</w></s><s part='I'><w>b</w></s>", ["a", "b"]),
        ("<s><w>im<w norm='in'/><w norm='dem'/></w><w><w>ca</w><w>n't</w></w></s>", ["in dem ca n't"]),
        ("<s><tok>im<dtok form='in'/><dtok form='dem'/></tok></s>", ["in dem"]),
        ("<s><w>\n <supplied>l</supplied>\n <reg>'</reg>\n</w></s>", ["l'"]),
        ("<s><w>10\u00a0000</w><w>New\n York</w></s>", ["10\u00a0000 New York"]),
    ],
)
def test_words_as_projects_mark_them_up(body, expected):
    assert sentences(document(body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<s><w>I</w> <w><w>ca</w><w>n't</w></w> <w join='right'>row</w> <pc>.</pc></s>", "I can't row."),
        ("<s><w>We</w><w join='right'>row</w><pc>,</pc><w>no</w><pc join='left'>?</pc></s>", "We row, no?"),
        ("<l><w>We</w><w>row</w></l>\n<l><w>on</w></l>", "We row on"),
        ("<l><s part='I'><w>We</w> <w>row</w></s></l><l><s part='F'><w>on</w><pc>.</pc></s></l>", "We row on."),
        ("<s part='I'><w>We</w> <w>row</w></s><note><w>a</w> </note><s part='F'><pc>.</pc></s>", "We row. a"),
    ],
)
def test_spacing_comes_from_white_space_and_join(body, expected):
    assert spelt(document(body)) == expected


def test_text_outside_words_is_not_passed_over_in_silence(caplog):
    assert sentences(document("<s><w>a</w> forgotten</s>")) == ["a"]
    assert "'forgotten', is not read (9 characters" in caplog.text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>We <hi>row</hi>.</p>", "<p><s><w>We</w> <hi><w>row</w></hi><pc>.</pc></s></p>"),
        ("<p><hi>R</hi>ow &amp; gó</p>", "<p><s><w><hi>R</hi>ow</w> <pc>&amp;</pc> <w>gó</w></s></p>"),
        ("<p>har-<lb/>\n  bour</p>", "<p><s><w>har-<lb/>\n  bour</w></s></p>"),
        ("<s>Go. Now</s>", "<s><w>Go</w><pc>.</pc> <w>Now</w></s>"),
        ("<s>Go<note>Now</note></s>", "<s><w>Go</w><note><w>Now</w></note></s>"),
        (
            "<p>a<note>b</note> c</p>",
            '<p><s part="I"><w>a</w></s><note><s><w>b</w></s></note><s part="F"> <w>c</w></s></p>',
        ),
        (
            "<p>Go <hi>on. We</hi> row</p>",
            '<p><s part="I"><w>Go</w> </s><hi><s part="F"><w>on</w><pc>.</pc></s> '
            '<s part="I"><w>We</w></s></hi><s part="F"> <w>row</w></s></p>',
        ),
        (
            "<l>We row</l>\n<l>To sea.</l>",
            '<l><s part="I"><w>We</w> <w>row</w></s></l>\n<l><s part="F"><w>To</w> <w>sea</w><pc>.</pc></s></l>',
        ),
        ("<p><name>R</name>ow</p>", '<p><s><name><w part="I">R</w></name><w part="F">ow</w></s></p>'),
        (
            "<p><choice><orig>v</orig><reg>u</reg></choice>p <g>·</g></p>",
            "<p><s><w><choice><orig>v</orig><reg>u</reg></choice>p</w> <pc><g>·</g></pc></s></p>",
        ),
        (
            "<p><choice><am>&amp;</am><ex>et</ex></choice></p>",
            "<p><s><pc><choice><am>&amp;</am><ex>et</ex></choice></pc></s></p>",
        ),
        ("<p><ex>et al</ex></p>", '<p><s><w><ex>et al</ex><w norm="et"/><w norm="al"/></w></s></p>'),
        (
            "<p>We <w lemma='row'>row on</w>to sea</p>",
            "<p><s><w>We</w> <w lemma='row'>row on</w><w>to</w> <w>sea</w></s></p>",
        ),
        ("<line>We row</line>", "<line><w>We</w> <w>row</w></line>"),
    ],
)
def test_running_text_gets_its_markup_in_place(body, expected):
    assert marked_up(body) == expected
    assert sentences(document(expected)) == sentences(document(body))


def test_a_note_or_a_stage_direction_comes_after_its_sentence():
    body = "<sp><stage>Night.</stage><l>We<note>Who?</note> row</l><stage>Rowing.</stage><l>On. They sail.</l></sp>"
    assert sentences(document(body)) == ["Night .", "We row On .", "Who ?", "Rowing .", "They sail ."]


def test_the_few_words_that_a_running_text_has_keep_their_values():
    data = document("<p>We <w lemma='row' xml:id='r'>row</w>, they sail</p>")
    assert layer(data, "lemma") == [None, "row", None, None, None]
    assert spelt(data) == "We row, they sail"
    assert layer(annotated(data), "pos") == ["X"] * 5


EDITION = """<div type="edition" xml:lang="la"><p>Nauta <foreign xml:lang="grc">ναῦς</foreign> navem
<app><lem>ducit</lem><rdg>dicit</rdg><note>sic</note></app><note>Nota</note></p></div>
<div type="translation" xml:lang="en"><p>Sailor</p></div><div type="commentary"><p>Remark</p></div>
<listBibl><bibl>Nobody</bibl></listBibl>"""


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (None, ["Nauta navem ducit", "Nota"]),
        ("translation, no-note", ["Nauta navem ducit", "Sailor"]),
        ("translation,no-edition", ["Sailor"]),
        ("grc", ["Nauta ναῦς navem ducit", "Nota"]),
        ("foreign,bibliography", ["Nauta ναῦς navem ducit", "Nota", "Nobody"]),
        ("all", ["Nauta ναῦς navem ducit", "dicit", "sic", "Nota", "Sailor", "Remark", "Nobody"]),
    ],
)
def test_only_the_text_s_own_parts_are_read_unless_others_are_chosen(parts, expected):
    assert sentences(document(EDITION), tei_parts=parts) == expected


def test_parts_that_have_tags_can_be_chosen():
    result = annotated(document(EDITION), tei_parts="translation")
    assert sentences(result) == ["Nauta navem ducit", "Nota"]
    assert sentences(result, tei_parts="tagged") == ["Nauta navem ducit", "Nota", "Sailor"]


def test_what_is_left_alone_is_named_and_keeps_its_bytes(caplog):
    blocks(document(EDITION), quiet=True)
    assert not caplog.text
    result = annotated(document(EDITION)).decode()
    assert EDITION[EDITION.index('<div type="translation"') :] in result
    assert "apparatus (2), language grc (1), translation (1), commentary (1), bibliography (1)" in caplog.text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<p>We</p><p xml:lang="en-GB">row</p><p xml:lang="de">Wir</p>', ["We", "row"]),
        ('<head>Ode</head><div xml:lang="la"><p>Nauta ducit</p><p xml:lang="de">Wir</p></div>', ["Ode", "Nauta ducit"]),
        ('<div type="translation"><p>We row</p></div>', ["We row"]),
        ('<div type="edition" xml:lang="la"><ab><gap/></ab></div><div type="translation"><p>Lost</p></div>', []),
        ('<s><w>We</w><foreign xml:lang="la"><w>ad</w></foreign></s>', ["We"]),
        ('<s><w>We</w><foreign xml:lang="la"><w pos="FM">ad</w></foreign></s>', ["We ad"]),
        ('<s><w>We</w></s><p xml:lang="la"><w pos="ADP">ad</w></p>', ["We"]),
        ('<p>See <code>x = 1</code><svg xmlns="urn:svg"><text>A</text></svg>now</p>', ["See now"]),
    ],
)
def test_the_text_s_own_language(body, expected):
    assert sentences(document(body)) == expected


def test_the_header_gives_the_language_if_no_element_does():
    header = '<teiHeader><profileDesc><langUsage><language ident="en-GB"/></langUsage></profileDesc></teiHeader>'
    data = document('<p>We</p><p xml:lang="en">row</p><p xml:lang="de">Wir</p>', header, attributes="")
    assert sentences(data) == ["We", "row"]


@pytest.mark.parametrize(
    ("sides", "expected"), [(None, "vp the Dr"), ("reg,expan", "up the Doctor"), ("sic", "vp teh Dr")]
)
def test_one_side_of_each_choice_is_read(sides, expected):
    body = """<p><choice><orig>vp</orig><reg>up</reg></choice> <choice><sic>teh</sic><corr>the</corr></choice>
    <choice><expan>Doctor</expan><abbr>Dr</abbr></choice></p>"""
    assert sentences(document(body), tei_choice=sides) == [expected]
    assert sentences(annotated(document(body), tei_choice=sides)) == [expected]


def test_an_unknown_side_is_refused():
    with pytest.raises(InputError, match=r"corr, orig.*not 'modern'"):
        blocks(document("<p>a</p>"), tei_choice="modern")


VALUES = {"pos": "A<B", "xpos": "$( #1%", "msd": "Case=Nom", "lemma": "l'\"", "sense": "é:/"}


@pytest.mark.parametrize("body", ["<p>We, too</p>", "<s><w>We</w><c>,</c><pc ana='#x' type='supplied'>;</pc></s>"])
def test_all_layers_are_read_back_from_the_attributes_that_tei_has(body):
    result = annotated(document(body), VALUES)
    for name, value in VALUES.items():
        assert layer(result, name) == [value] * 3
    names = {name for word in ElementTree.fromstring(result).find(".//{*}s") for name in word.attrib}
    assert names - {"type"} == {"pos", "msd", "lemma", "ana"}
    assert annotated(result, VALUES) == result


def test_other_attributes_and_pointers_stay():
    body = """<s><w ana='#a xpos:OLD' msd="old"/><w ana='#a xpos:OLD' msd="old">a</w><pc type="x" >.</pc><c>!</c></s>"""
    expected = (
        """<s><w ana='#a xpos:OLD' msd="old"/><w ana='#a xpos:N' pos="X">a</w>"""
        """<pc type="x" pos="X" ana="xpos:N" >.</pc><c ana="pos:X xpos:N">!</c></s>"""
    )
    assert body_of(annotated(document(body), {"pos": "X", "xpos": "N", "msd": "_"})) == expected


def test_a_type_of_punctuation_is_no_tag():
    (block,) = blocks(document("<s><w>a</w><pc type='supplied'>.</pc></s>"))
    assert block.columns.tags == ()


def test_the_attribute_xpos_of_older_output_is_read_and_written():
    data = document('<s><w pos="NOUN" xpos="NN" msd="Number=Sing" lemma="oar">oar</w></s>')
    assert layer(data, "xpos") == ["NN"]
    assert annotated(data, {"xpos": "NNS"}) == data.replace(b'"NN"', b'"NNS"')


def test_a_value_that_stays_keeps_its_spelling():
    data = document("<s><w pos='&#88;'>a</w></s>")
    assert annotated(data) == data


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        HEADER.replace("</fileDesc>", "</fileDesc><encodingDesc><p/></encodingDesc><revisionDesc/>"),
        HEADER.replace("</fileDesc>", "</fileDesc><encodingDesc/>"),
        "<teiHeader/>",
    ],
)
def test_the_header_records_the_model_once(header):
    def recorded(data):
        (block,) = blocks(data)
        return block.original.recording("a <fast> model").rewrite({"pos": Labels.of("X")})

    result = recorded(document("<p>a</p>", header))
    (record,) = ElementTree.fromstring(result).findall("{*}teiHeader/{*}encodingDesc/{*}appInfo/{*}application/{*}p")
    assert record.text == "a <fast> model"
    assert recorded(result) == result


ENTITIES = """<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY e "&#232;"><!ENTITY two "we &e;"><!ENTITY loop "&loop;">
<!ENTITY chapter SYSTEM "chapter.xml"><!ENTITY mark "<hi>a</hi>">]>"""


@pytest.mark.parametrize(
    ("body", "words", "expected"),
    [
        ("<p>caff&e; &uuml;b</p>", ["caffè üb"], "<p><s><w>caff&e;</w> <w>&uuml;b</w></s></p>"),
        ("<p>&two;</p>", ["we è"], '<p><s><w>&two;<w norm="we"/><w norm="è"/></w></s></p>'),
        (
            "&chapter;<p>a &mark;&loop;</p>",
            ["a"],
            "&chapter;<p><s><w>a</w> </s>&mark;&loop;</p>".replace(" </s>", "</s> "),
        ),
        ("<s><w>a&e;&chapter;</w></s>", ["aè&chapter;"], "<s><w>a&e;&chapter;</w></s>"),
    ],
)
def test_an_entity_is_read_if_it_is_plain_text_and_is_never_cut(body, words, expected):
    data = ENTITIES.encode() + document(body)
    assert sentences(data) == words
    assert body_of(annotated(data)).replace(' pos="X"', "") == expected


def test_entities_cannot_blow_a_file_up(caplog):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(30))
    assert sentences(f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{levels}]>'.encode() + document("<p>a &e30;</p>")) == ["a"]
    assert "&e30; (1)" in caplog.text


def test_cdata_is_closed_around_new_markup():
    result = annotated(document("<p>a <![CDATA[b <c]]>d</p>"))
    assert "".join(ElementTree.fromstring(result).find(".//{*}s").itertext()) == "a b <cd"
    assert sentences(result) == ["a b < cd"]


def test_the_file_s_own_encoding_and_prefix_are_used():
    data = '<?xml version="1.0" encoding="ISO-8859-1"?><t:TEI xmlns:t="urn:t"><t:p>Bär öd</t:p></t:TEI>'
    expected = data.replace("Bär öd", '<t:s><t:w pos="&#383;">Bär</t:w> <t:w pos="&#383;">öd</t:w></t:s>')
    assert annotated(data.encode("latin-1"), {"pos": "ſ"}) == expected.encode("latin-1")


def test_utf_16_is_read_but_not_written_in_place():
    data = document("<p>Bär öd</p>").decode().encode("utf-16")
    assert sentences(data) == ["Bär öd"]
    with pytest.raises(InputError, match="Save it as UTF-8"):
        annotated(data)


@pytest.fixture
def small_blocks(monkeypatch):
    def shrink():
        monkeypatch.setattr(untokenised, "BLOCK_BYTES", 800)
        monkeypatch.setattr(tokenised, "BLOCK_BYTES", 800)
        monkeypatch.setattr(passages, "LONGEST_PASSAGE", 300)

    return shrink


@pytest.mark.parametrize(
    "body",
    [
        "<p>We row<note>Slowly.</note> home.</p>\n" * 100,
        "<p>" + "They rów to the harbour.<lb/>\n" * 150 + "</p>",
        "<p>Go<note>" + "They row to the harbour.\n" * 150 + "</note></p>",
        "<lg>" + "<l>They row</l>\n<l>to the harbour.</l>\n" * 150 + "</lg>",
    ],
    ids=["paragraphs", "one paragraph", "one note", "one stanza"],
)
def test_a_long_file_comes_in_blocks_that_add_up(small_blocks, body):
    data = document(body)
    whole = annotated(data)
    without_sentences = re.sub(rb"</?s\b[^>]*>", b"", whole)
    expected = sentences(data)
    small_blocks()
    assert min(len(blocks(data)), len(blocks(whole)), len(blocks(without_sentences))) > 3
    assert annotated(data) == annotated(whole) == whole
    assert sentences(data) == sentences(whole) == sentences(without_sentences) == expected


def test_a_paragraph_without_any_stop_or_space_is_cut_too(small_blocks):
    small_blocks()
    data = document("<p>" + "船<lb/>" * 2000 + "</p>")
    assert max(block.text.n_tokens for block in blocks(data)) < 400
    assert re.sub(rb"</?[sw]\b[^>]*>", b"", annotated(data)).count("船<lb/>".encode()) == 2000


def test_a_long_note_does_not_cut_the_word_that_it_stands_in(small_blocks):
    data = document("<p>We all <w>row<note>" + "<p>They row to sea.</p>" * 100 + "</note></w> home</p>")
    whole = annotated(data)
    small_blocks()
    result = annotated(data)
    assert ElementTree.fromstring(result).find(".//{*}s/{*}w/{*}note") is not None
    assert re.sub(rb"</?s>", b"", result) == re.sub(rb"</?s>", b"", whole)


def test_verse_without_punctuation_keeps_to_the_limit_for_a_sentence():
    (block,) = blocks(document("<l>We row to sea</l>" * 1500))
    assert block.text.n_tokens == 6000
    assert block.text.lengths.max() <= LONGEST_SENTENCE


def test_offsets_count_the_characters_of_the_file(small_blocks):
    small_blocks()
    data = document("<p>Bär &amp; <hi>船</hi>\r\n go<lb break='no'/>ne</p>" * 50)
    offsets = [block.read_metadata().offsets for block in blocks(data)]
    spelt = [data.decode()[start:end] for own in offsets for start, end in zip(*own, strict=True)]
    assert len(offsets) > 2
    assert spelt == ["Bär", "&amp;", "船", "go<lb break='no'/>ne"] * 50


def test_running_text_needs_a_segmenter():
    with pytest.raises(InputError, match="running text"):
        list(read_tei(source(document("<p>We row.</p>")), ReadOptions()))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>We <app><rdg>row</rdg><rdg>sail</rdg></app> home</p>", "We row home"),
        ("<p>We <app><rdgGrp><rdg>row</rdg></rdgGrp><rdg>sail</rdg></app> home</p>", "We row home"),
        ("<p>We <app><rdg>row</rdg><lem>sail</lem></app> home</p>", "We sail home"),
        ("<p>We sail<app from='#a'><rdg>row</rdg></app> home</p>", "We sail home"),
        ("<p><persName><forename>Ann</forename><surname>Vale</surname></persName>, row</p>", "Ann Vale , row"),
        ("<entry><form><orth>oar</orth></form><sense><def>a pole</def></sense></entry>", "oar a pole"),
        ("<p>We <seg xml:lang='eng'>row</seg> <seg xml:lang='deu'>heim</seg></p>", "We row"),
    ],
)
def test_readings_fields_and_language_codes(body, expected):
    assert sentences(document(body)) == sentences(annotated(document(body))) == [expected]


@pytest.mark.parametrize("text", ["我们划船，回家。", "Yes!"])
def test_text_without_spaces_gains_none_on_being_read_back(text):
    assert spelt(annotated(document(f"<p>{text}</p>"))) == text
