"""What every format must do. A new format needs a sample here."""

import gzip
import io
import random
from contextlib import suppress
from types import SimpleNamespace

import docx
import openpyxl
import pytest

from efbench.corpus.files import read_corpus
from efbench.corpus.labels import Labels
from efbench.errors import InputError
from efbench.formats.collection import corpus_files
from efbench.formats.options import ReadOptions
from efbench.formats.registry import FORMATS
from efbench.formats.target_columns import columns_to_write
from efbench.segmentation.untrained import UntrainedSegmenter

TAGGED = [[("Wir", "P"), ("rühren", "V"), (".", "S")], [("Gut", "A"), ("!", "S")]]
WORDS = [[word for word, _ in sentence] for sentence in TAGGED]
OPTIONS = ReadOptions(segmenter=UntrainedSegmenter({}), quiet=True)


def spelt(word, sentence="{}\n", whole="{}"):
    """The sample, with patterns for a word, for a sentence around its words, and for the file."""
    sentences = [
        "".join(word.format(word=form, tag=tag, n=n, s=s) for n, (form, tag) in enumerate(pairs, 1))
        for s, pairs in enumerate(TAGGED, 1)
    ]
    return whole.format("".join(map(sentence.format, sentences)))


def saved(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in [("word", "tag"), *TAGGED[0], (), *TAGGED[1]]:
        book.active.append(row)
    return saved(book)


def word_file():
    document = docx.Document()
    document.add_paragraph("Wir rühren. Gut!")
    return saved(document)


TCF = (
    '<D-Spin><TextCorpus><tokens>' + spelt('<token ID="t{s}{n}">{word}</token>') + "</tokens>"
    '<sentences><sentence tokenIDs="t11 t12 t13"/><sentence tokenIDs="t21 t22"/></sentences>'
    "<POStags>" + spelt('<tag tokenIDs="t{s}{n}">{tag}</tag>') + "</POStags></TextCorpus></D-Spin>"
)  # fmt: skip
SAMPLES = {
    "conllu": ("a.conllu", spelt("{n}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t_\n")),
    "tsv": ("a.tsv", spelt("{word}\t{tag}\n", whole="word\ttag\n{}")),
    "csv": ("a.csv", spelt("{s},{word},{tag}\n", "{}", "sentence,word,tag\n{}")),
    "xlsx": ("a.xlsx", workbook()),
    "vertical": ("a.vrt", spelt("{word}\t{tag}\t{word}\n", "<s>\n{}</s>\n")),
    "slash": ("a.pos", spelt("{word}/{tag} ")),
    "underscore": ("a.underscore", spelt("{word}_{tag} ")),
    "jsonl": ("a.jsonl", spelt('{{"text": "{word}", "tag": "{tag}"}},', '{{"tokens": [{}]}}\n').replace(",]", "]")),
    "webanno": (
        "a.tsv",
        spelt(
            "{s}-{n}\t0-1\t{word}\t{tag}\t\n",
            "\n#Text=x\n{}",
            "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue\n\n{}",
        ),
    ),
    "penn": ("a.mrg", spelt("({tag} {word})", "(S {})\n")),
    "tei": (
        "a.xml",
        spelt('<w pos="{tag}">{word}</w>\n', "<s>{}</s>", "<TEI><text><body><p>{}</p></body></text></TEI>"),
    ),
    "tcf": ("a.tcf", TCF),
    "treebank": (
        "a.xml",
        spelt('<word id="{n}" form="{word}" postag="{tag}"/>\n', "<sentence>{}</sentence>", "<treebank>{}</treebank>"),
    ),
    "folia": (
        "a.xml",
        spelt('<w><t>{word}</t><pos class="{tag}"/></w>\n', "<s>{}</s>", "<FoLiA><text>{}</text></FoLiA>"),
    ),
    "flex": (
        "a.flextext",
        spelt(
            '<word><item type="txt">{word}</item><item type="pos">{tag}</item></word>\n',
            "<phrase><words>{}</words></phrase>",
            "<document><interlinear-text><paragraphs><paragraph><phrases>{}</phrases></paragraph></paragraphs>"
            "</interlinear-text></document>",
        ),
    ),
    "ddc": ("a.tabs", spelt("{word}\t{tag}\n", whole="%%$DDC:index[0]=Token w\n%%$DDC:index[1]=Pos p\n{}")),
    "sentences": ("a.txt", spelt("{word} ")),
    "lines": ("a.txt", "Wir rühren.\nGut!\n"),
    "raw": ("a.txt", "Wir\nrühren. Gut!\n"),
    "html": ("a.html", "<html><body><p>Wir <b>rühren</b>.</p>\n<p>Gut!</p></body></html>\n"),
    "markdown": ("a.md", "Wir *rühren*.\n\n# Gut!\n"),
    "subtitles": ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nWir\n\n2\n00:00:02,000 --> 00:00:03,000\nrühren. Gut!\n"),
    "docx": ("a.docx", word_file()),
}
TEXTS = [format for format, (_, content) in SAMPLES.items() if isinstance(content, str)]
WITH_TAGS = [format for format in SAMPLES if format != "sentences" and not FORMATS[format].is_running_text]
IN_PLACE = [format for format in SAMPLES if FORMATS[format].in_place]


def blocks(path, format):
    (file,) = corpus_files([path], ReadOptions(format=format, quiet=True))
    return list(file.blocks(OPTIONS))


def words(path, format):
    return [sentence for block in blocks(path, format) for sentence in block.text.sentences()]


def test_every_format_has_a_sample():
    assert set(SAMPLES) == {name for name, format in FORMATS.items() if format.is_readable}


@pytest.mark.parametrize("format", SAMPLES)
def test_it_gives_its_words_with_their_lines_also_when_compressed(write, format):
    name, content = SAMPLES[format]
    path = write(name, content)
    assert words(path, format) == words(write(f"{name}.gz", gzip.compress(path.read_bytes())), format) == WORDS
    for block in blocks(path, format):
        assert len(block.lines) == block.text.n_tokens
        assert block.lines.tolist() == sorted(block.lines.tolist())
        assert block.place(0).startswith(f"{path}, line ")


@pytest.mark.parametrize("format", [format for format in SAMPLES if format != "lines"])
def test_it_is_found_without_being_named(write, format):
    (file,) = corpus_files([write(*SAMPLES[format])], ReadOptions())
    assert file.format == format


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("vado a il mare .\n" * 3, "sentences"),
        ("vado al mare .\n" * 3, "raw"),
        ("xe đạp ở Hà Nội .\n", "raw"),
        ("vedo l'amico\nciao a tutti\n", "lines"),
        ("vedo un amico\nciao a tutti\n", "sentences"),
    ],
)
def test_plain_text_is_judged_without_segmenting_it(write, text, format):
    options = ReadOptions(segmenter=SimpleNamespace(uncut_forms={"al", "xe đạp", "hà nội"}))
    assert corpus_files([write("a.txt", text)], options)[0].format == format


@pytest.mark.parametrize("format", WITH_TAGS)
def test_it_gives_its_tags(write, format):
    assert read_corpus(write(*SAMPLES[format])).sentences() == TAGGED


@pytest.mark.parametrize("format", TEXTS)
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(write, format):
    name, text = SAMPLES[format]
    assert words(write(name, "\ufeff" + text.replace("\n", "\r\n")), format) == WORDS


@pytest.mark.parametrize("format", IN_PLACE)
def test_it_takes_new_tags_in_place_and_else_keeps_its_bytes(write, format):
    name, text = SAMPLES[format]
    (block,) = [block for block in blocks(write(name, text), format) if block.text.n_tokens]
    assert block.original.rewrite({}).decode() == text
    (column,) = columns_to_write(block, {"tag": list("PVSA")}).values()
    data = block.original.rewrite({column: Labels.of(["V", None, None, None, "P"])})
    assert read_corpus(write(name, data)).gold.strings() == list("VVSAP")


@pytest.mark.parametrize("format", SAMPLES)
def test_an_empty_file_has_no_words_or_is_refused(write, format):
    with suppress(InputError):
        assert words(write(SAMPLES[format][0], ""), format) == []


@pytest.mark.parametrize("format", SAMPLES)
def test_a_damaged_file_is_read_or_refused_by_its_name(write, format):
    name, content = SAMPLES[format]
    data = write(name, content).read_bytes()
    chance = random.Random(0)
    for _ in range(12):
        start = chance.randrange(len(data))
        end = chance.choice([start, start + 3, len(data)])
        path = write(name, data[:start] + chance.choice([b"", b"\t", b"\n", b"<", b'"', b"\xff"]) + data[end:])
        try:
            assert all(words(path, format))
        except InputError as error:
            assert name in str(error)  # noqa: PT017
