"""What we write we read again, and new values change only their own cells."""

import io
import unicodedata
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import AWKWARD_TAGS, AWKWARD_WORDS

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.joining import Joiner, Piece
from efbench.formats.options import ReadOptions
from efbench.formats.registry import FORMATS
from efbench.formats.sources import Source

WRITTEN = [name for name, format in FORMATS.items() if format.write]
CHARACTERS = st.characters(exclude_categories=["Cs", "Z", "Cc"], exclude_characters="\ufeff")
WORDS = st.one_of(st.text(CHARACTERS, min_size=1, max_size=3), st.sampled_from(AWKWARD_WORDS))
TAGS = st.text("ABC$'\",;-=&<", min_size=1, max_size=2)
SENTENCES = st.lists(st.lists(st.tuples(WORDS, TAGS), min_size=1, max_size=4), min_size=2, max_size=4)
# A reader takes a first column of nothing but numbers for ids, and the first rows for a sample of the rest.
OPENING = [("boat", "N"), ("sank", "V")]


def block_of(sentences):
    text = Text.of([word for word, _ in sentence] for sentence in sentences)
    tags = Labels.of(tag for sentence in sentences for _, tag in sentence)
    none = Labels.missing(text.n_sentences)
    return Block(text, {"tag": tags}, Surface.of_words(text.words), np.zeros(text.n_tokens), none, none, none)


def written(sentences, format):
    block = block_of(sentences)
    values = {"xpos" if format == "conllu" else "tag": block.layers["tag"]}
    return b"".join(Joiner(format).join([Piece(block, values, {}, False, "")]))


def as_written(sentences, format):
    """CoNLL-U must be in composed Unicode."""
    if format != "conllu":
        return sentences
    return [[(unicodedata.normalize("NFC", word), tag) for word, tag in sentence] for sentence in sentences]


def read(data, format):
    (block,) = FORMATS[format].read(Source("a", partial(io.BytesIO, data)), ReadOptions())
    return block


def pairs(block):
    tags = block.layers[block.columns.tags[-1]].strings()
    return block.text.by_sentence(list(zip(block.text.words.strings(), tags, strict=True)))


@pytest.mark.parametrize("format", WRITTEN)
def test_awkward_words_stay_words(format):
    words = AWKWARD_WORDS + ["&amp;", "<s>", "-LRB-"] + ["New York"] * (format not in ("slash", "underscore"))
    sentences = [[("word", "tag")], [(word, "X") for word in words], [("w", tag) for tag in AWKWARD_TAGS]]
    assert pairs(read(written(sentences, format), format)) == as_written(sentences, format)


@pytest.mark.parametrize("format", WRITTEN)
@given(SENTENCES)
def test_what_is_written_is_read_again(format, sentences):
    assert pairs(read(written([OPENING, *sentences], format), format)) == as_written([OPENING, *sentences], format)


@pytest.mark.parametrize("format", WRITTEN)
@given(SENTENCES, st.data())
def test_new_tags_give_the_file_that_would_have_been_written_with_them(format, sentences, data):
    sentences = [OPENING, *sentences]
    block = read(written(sentences, format), format)
    new = data.draw(st.lists(st.one_of(st.none(), TAGS), min_size=len(block.lines), max_size=len(block.lines)))
    tags = iter(new)
    changed = [[(word, next(tags) or old) for word, old in sentence] for sentence in sentences]
    assert block.original.rewrite({block.columns.tags[-1]: Labels.of(new)}) == written(changed, format)


TEMPLATES = {
    "conllu": (
        "\ufeff# a\r\n1\ta\tx\t_\t{} \t_\t0\troot\t_\tA=B\r\n"
        "1.1\te\t_\t_\tE\t_\t_\t_\t_\t_\n2\tb\t_\t_\t{}\t_\t_\t_\t_\t_"
    ),
    "tsv": "Title\n\nword\tlemma\tpos\tnote\n\n# a = b\na \tx\t {}\t\r\nb\t\t{}\tkept \n\n\n",
    "csv": 'word;tag;note\n"a";{};"two\nlines"\nb;{}\n;;\n',
    "vertical": '<text  id="1">\n<s>\na\t{}\tA&amp;B\n<g/>\nb\t{}\n</s>\n</text>',
    "slash": "\n\ta/{}   b/{} \r\n",
    "penn": "( (S\n  (NP ({} a) (-NONE- *))\n  ({}  b)) )\n",
    "webanno": "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.POS|PosValue\n\n\n#Text=a b\n1-1\t0-1\ta\t{}\t\n1-2\t2-3\tb\t{}\t\n",
    "ddc": "%%$DDC:index[0]=Token w\n%%$DDC:index[1]=Pos p\n%%$DDC:index[2]=Lemma l\na\t{}\tx\nb\t{}\ty\n",
    "tei": (
        "<?xml version='1.0'?>\r\n<TEI><!-- c -->"
        '<s><w  pos = \'{}\' n="&gt;">a</w><lb/>\n<pc pos="{}"\n>b</pc></s></TEI>\n'
    ),
    "tcf": (
        '<D-Spin><tokens><token ID="1">a</token><token ID="2">b</token></tokens><sentences><sentence tokenIDs="1 2"/>'
        '</sentences><POStags><tag tokenIDs="1">{}</tag>\n<tag tokenIDs="2">{}</tag></POStags></D-Spin>'
    ),
}


@pytest.mark.parametrize("format", TEMPLATES)
@pytest.mark.parametrize("new", [["N", None], [None, "$.VERB"]])
def test_odd_spacing_and_short_rows_keep_their_bytes(format, new):
    block = read(TEMPLATES[format].format("OLD", "OLDER").encode(), format)
    assert pairs(block) == [[("a", "OLD"), ("b", "OLDER")]]
    expected = TEMPLATES[format].format(new[0] or "OLD", new[1] or "OLDER")
    assert block.original.rewrite({block.columns.tags[-1]: Labels.of(new)}).decode() == expected


@pytest.mark.parametrize("format", [format for format in TEMPLATES if format != "penn"])
def test_a_tag_s_own_characters_are_escaped(format):
    block = read(TEMPLATES[format].format("OLD", "OLDER").encode(), format)
    tags = ["<&\"';|", "=[1]*"]
    again = read(block.original.rewrite({block.columns.tags[-1]: Labels.of(tags)}), format)
    assert pairs(again) == [list(zip("ab", tags, strict=True))]


def test_short_rows_get_their_cells_and_new_columns_their_names():
    block = read(b"word\tlemma\tpos\na\nb\tb\tX\n", "tsv")
    data = block.original.rewrite({"pos": Labels.of("DN")}, {"trust": Labels.of(["0.5", "0.7"])})
    assert data == b"word\tlemma\tpos\ttrust\na\t_\tD\t0.5\nb\tb\tN\t0.7\n"
