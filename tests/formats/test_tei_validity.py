"""Valid TEI stays valid and keeps its text, and new TEI is valid. jing judges that, with the schema `tei_all`."""

import gzip
import random
import re
from xml.etree import ElementTree

import pytest
from tei_support import annotated, blocks, document, schema_errors, sentences

from efbench.formats.tei import content_models

RELAX_NG = "{http://relaxng.org/ns/structure/1.0}"
VALUES = {"pos": "X", "xpos": "$( #%", "msd": "A=b", "lemma": "a b", "sense": "[é]"}
TEXTS = ["We", "row", "ſchön", "&lt;", "&#233;", ".", ",", "! ", ". The", *" " * 5, "\r\n", "<lb/>", "<!-- c -->"]
TEXTS += ["-<lb break='no'/>", "<pb n='2'/>", "<gap><desc>lost</desc></gap>", "<g>ꝑ</g>", "<code>x y</code>"]
# In these, P stands for phrases, I for what may stand in a paragraph, and B for the blocks of a division.
PHRASES = [
    *(f"<{name}>P</{name}>" for name in ("persName", "foreign", "foreign xml:lang='de'", "num", "term", "mentioned")),
    *(f"<{name}>I</{name}>" for name in ("hi", "emph", "q", "quote", "said", "seg", "note", "del", "supplied", "ref")),
    "<choice><sic>I</sic> <corr>I</corr></choice>",
    "<choice><abbr>P</abbr><expan>P<ex>a b</ex></expan></choice>",
    "<choice><am>ꝯ</am><ex>con</ex></choice>",
    "<app><lem>I</lem><rdg>I</rdg></app>",
    "<subst><del>I</del><add>I</add></subst>",
    "<cit><quote>I</quote><bibl><title>P</title>, 1900</bibl></cit>",
    "<note>B</note>",
    "<quote>B</quote>",
    "<figure><head>P</head><figDesc>A boat</figDesc></figure>",
    "<address><street>P</street><postCode>1</postCode></address>",
    "<ruby><rb>P</rb><rt>P</rt></ruby>",
    "<fw>P</fw>",
]
BETWEEN = [
    "<stage>I</stage>",
    "<bibl><title>P</title>, 1900</bibl>",
    "<list><item>I</item></list>",
    "<label>P</label>",
    "<move/>",
]
BLOCKS = [
    "<p>I</p>",
    "<p>I</p>",
    "<lg><l>I</l>\n<l>P</l><stage>P</stage><l>P</l></lg>",
    "<sp><speaker>P</speaker><l>I</l><p>I</p></sp>",
    "<castList><castItem><role>P</role>, <roleDesc>P</roleDesc></castItem></castList>",
    "<table><row><cell>I</cell></row></table>",
    "<listPerson><person><persName>P</persName> <birth>P</birth></person></listPerson>",
    "<ab><s>We row. On<note>P</note></s> P</ab>",
]


def nested(kind, generator, depth):
    if kind == "B":
        choices = BLOCKS if depth > 0 else BLOCKS[:1]
        pieces = generator.choices(choices, k=generator.randint(1, 2))
    else:
        elements = PHRASES + BETWEEN * (kind == "I")
        kinds = generator.choices([TEXTS, elements], [3, depth > 0], k=generator.randint(0, 7))
        pieces = [generator.choice(choices) for choices in kinds]
    filled = (re.sub(r"\b[PIB]\b", lambda slot: nested(slot[0], generator, depth - 1), piece) for piece in pieces)
    return re.sub(r"</(\w+) [^>]*>", r"</\1>", "".join(filled))


@pytest.fixture(scope="module")
def random_documents():
    """Each with its annotated version. The first paragraph keeps the declared language the text's own."""
    documents = [document("<p>Go.</p>" + nested("B", random.Random(seed), 4)) for seed in range(150)]
    return [(data, annotated(data, VALUES)) for data in documents]


@pytest.fixture(scope="module")
def plays(data_dir):
    documents = [gzip.decompress(path.read_bytes()) for path in sorted((data_dir / "formats").glob("dracor-*"))]
    assert len(documents) == 3
    return [(data, annotated(data, VALUES)) for data in documents]


def without_new_markup(data):
    return re.sub(rb"</?(s|w|pc)( [^>]*)?>", b"", data)


def assert_only_markup_was_added(data, result):
    assert without_new_markup(result) == without_new_markup(data)
    root = ElementTree.fromstring(result)
    assert not root.findall(".//{*}s//{*}s")
    assert "".join(sentences(result)).replace(" ", "") == "".join(sentences(data)).replace(" ", "")
    assert annotated(result, VALUES) == result
    for name, value in VALUES.items():
        assert {value for block in blocks(result) for value in block.layer(name).strings()} == {value}


def test_elements_nested_at_random_keep_their_bytes_and_read_back(random_documents):
    for data, result in random_documents:
        assert_only_markup_was_added(data, result)


def test_plays_keep_their_bytes_and_read_back(plays):
    for data, result in plays:
        assert_only_markup_was_added(data, result)
        assert sentences(result) == sentences(data)


def test_valid_tei_stays_valid(random_documents, plays, data_dir, tmp_path):
    with_all_parts = [annotated(data, VALUES, tei_parts="all", tei_choice="sic,ex") for data, _ in random_documents]
    characters = annotated(document("<p><s><w>a</w><c> </c><w>b</w><c>.</c></s></p>"), VALUES)
    documents = [data for pair in (*random_documents, *plays) for data in pair]
    assert schema_errors(data_dir, tmp_path, [*documents, *with_all_parts, characters]) == []


def test_the_content_models_are_those_of_the_schema(data_dir):
    schema = ElementTree.fromstring(gzip.decompress((data_dir / "formats" / "tei_all.rng.gz").read_bytes()))
    definitions = {definition.get("name"): definition for definition in schema.iter(f"{RELAX_NG}define")}

    def content(pattern, seen):
        for child in pattern:
            kind = child.tag.removeprefix(RELAX_NG)
            if kind in ("element", "text"):
                yield child.get("name", "#" + kind)
            elif kind == "ref" and child.get("name") not in seen:
                seen.add(child.get("name"))
                yield from content(definitions[child.get("name")], seen)
            elif kind != "attribute":
                yield from content(child, seen)

    named = [element for element in schema.iter(f"{RELAX_NG}element") if element.get("name")]
    models = {element.get("name"): set(content(element, set())) for element in named}
    with_text = {name: model for name, model in models.items() if "#text" in model}
    holders = {name for name, model in with_text.items() if {"s", "w", "pc"} <= model}
    assert holders == content_models.HOLDS_SENTENCES
    assert {name for name in with_text if "w" not in models[name]} == content_models.HOLDS_NO_WORDS
    assert with_text.keys() - holders - content_models.HOLDS_NO_WORDS == content_models.HOLDS_WORDS_ONLY
    assert set().union(*map(models.get, holders)) - models["s"] == content_models.NOT_IN_SENTENCE
    assert models["w"] - {"#text"} == content_models.IN_WORD
