"""`efbench convert`, and the metadata that travels with a corpus."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from support import SAMPLE, assert_refused
from udtools.validator import Validator

import efbench
from efbench.formats import chunks

PLAY = """\
# newdoc id = tide
# file = tide.xml
# title = Tide & "Time"
# author = A. Writer
# date = 1901
# meta::genre = drama
# newpar id = p1
# sent_id = s1
# page = 7
# speaker = Ida
# line = 1
# text = Boats sink, ropes rot
# gloss = It ends
1	Boats	boat	NOUN	NNS	Number=Plur	_	_	_	WordId=w1
2	sink	sink	VERB	VBP	_	_	_	_	SpaceAfter=No|WordId=w2
3	,	,	PUNCT	,	_	_	_	_	WordId=w3
4	ropes	rope	NOUN	NNS	Number=Plur	_	_	_	Page=8|Line=2|WordId=w4
5	rot	rot	VERB	VBP	_	_	_	_	WordId=w5

# newpar id = p2
# sent_id = s2
# page = 8
# text = Exit
1	Exit	exit	VERB	VB	Mood=Imp	_	_	_	WordId=w6

"""
VERTICAL = """\
<!-- #vrt positional-attributes: word upos xpos feats lemma word_id -->
<text id="tide" file="tide.xml" title="Tide &amp; &quot;Time&quot;" author="A. Writer" date="1901" genre="drama">
<page n="7">
<sp who="Ida">
<p n="p1">
<l n="1">
<s id="s1" gloss="It ends">
Boats	NOUN	NNS	Number=Plur	boat	w1
sink	VERB	VBP	_	sink	w2
<g/>
,	PUNCT	,	_	,	w3
</l>
</page>
<page n="8">
<l n="2">
ropes	NOUN	NNS	Number=Plur	rope	w4
rot	VERB	VBP	_	rot	w5
</s>
</l>
</p>
</sp>
<p n="p2">
<s id="s2">
Exit	VERB	VB	Mood=Imp	exit	w6
</s>
</p>
</page>
</text>
"""
TREE = """\
# sent_id = 1
# text = I can't.
1	I	I	PRON	PRP	Case=Nom	2	nsubj	_	Gloss=me
2-3	can't	_	_	_	_	_	_	_	SpaceAfter=No
2	ca	can	AUX	MD	_	0	root	_	_
3	n't	not	PART	RB	Polarity=Neg	2	advmod	_	_
4	.	.	PUNCT	.	_	2	punct	_	_

"""


@pytest.fixture(params=[1 << 20, 450], ids=["one block", "several blocks"])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", request.param)


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def token_lines(text):
    return [line.split("\t") for line in text.splitlines() if line and not line.startswith("#")]


def test_all_metadata_goes_to_vertical_text_and_back(cli, write, any_blocks):
    result = cli("convert", write("a.conllu", PLAY), "-o", "a.vrt")
    assert Path("a.vrt").read_text() == VERTICAL
    assert "Left out" not in result.stderr
    assert cli("convert", "a.vrt").stdout == PLAY


def test_every_row_of_a_table_can_be_cited(cli, write, any_blocks):
    assert cli("convert", write("a.conllu", PLAY), "-o", "a.csv").returncode == 0
    table = rows("a.csv")
    cited = {"document": "tide", "file": "tide.xml", "title": 'Tide & "Time"', "author": "A. Writer", "date": "1901"}
    assert all(row.items() >= cited.items() for row in table)
    places = [[row[name] for name in ("sentence", "page", "speaker", "paragraph", "line", "word_id")] for row in table]
    assert places[2:4] == [["s1", "7", "Ida", "p1", "1", "w3"], ["s1", "8", "Ida", "p1", "2", "w4"]]
    assert places[5] == ["s2", "8", "", "p2", "", "w6"]


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl"])
def test_a_table_gives_its_metadata_and_layers_back(cli, write, any_blocks, name):
    """All but what it is said to leave out, and a genre, which could be a layer."""
    play = PLAY.replace("# meta::genre = drama\n", "").replace("# gloss = It ends\n", "")
    assert efbench.convert(write("a.conllu", play), name).left_out == ("the spacing between tokens",)
    assert cli("convert", name).stdout == play.replace("SpaceAfter=No|", "").replace("sink,", "sink ,")


def test_a_later_file_adds_its_columns_to_the_table(cli, write):
    files = [write("a.pos", "We/PRP row/VBP\n"), write("b.conllu", PLAY)]
    assert cli("convert", *files, "-o", "all.csv").returncode == 0
    table = [[row[name] for name in ("word", "file", "page", "lemma")] for row in rows("all.csv")]
    assert table[1:3] == [["row", "a.pos", "", "_"], ["Boats", "tide.xml", "7", "boat"]]


def test_units_without_names_are_numbered_and_end_with_their_document(cli, write):
    text = '<text>\n<pb n="3"/>\n<l n="5">\na\n</l>\n<pb/>\n<l>\nb\n</l>\n</text>\n<text>\nc\n<l>\nd\n</l>\n</text>\n'
    assert cli("convert", write("a.vrt", text), "-o", "a.csv").returncode == 0
    assert [(row["page"], row["line"]) for row in rows("a.csv")] == [("3", "5"), ("[4]", "6"), ("", ""), ("", "1")]


def test_conllu_to_tei_and_back_keeps_words_spacing_and_layers(cli, write):
    assert "head" in cli("convert", write("a.conllu", TREE), "-o", "a.xml").stderr
    back = cli("convert", "a.xml").stdout
    assert [row[:6] for row in token_lines(back)] == [row[:6] for row in token_lines(TREE)]
    assert "# text = I can't.\n" in back


def test_a_tree_and_other_columns_travel_where_there_are_columns(cli, write):
    result = efbench.convert(write("a.conllu", TREE), "a.tsv")
    assert result.layers == ("upos", "xpos", "feats", "lemma", "head", "deprel", "misc")
    assert result.left_out == ("the spacing between tokens", "multiword tokens")
    words = [row for row in token_lines(TREE) if row[0].isdecimal()]
    assert token_lines(cli("convert", "a.tsv").stdout) == words


def test_a_column_that_conllu_lacks_goes_into_misc(cli, write):
    path = write("a.tsv", "word\tpos\tner\nRome\tPROPN\tB|LOC\nfell\tVERB\tO\n")
    assert cli("convert", path, "-o", "a.conllu").returncode == 0
    assert [row[3::6] for row in token_lines(Path("a.conllu").read_text())] == [
        ["PROPN", "Ner=B%7CLOC"],
        ["VERB", "Ner=O"],
    ]
    assert not Validator(lang="ud", level=1, output=None).validate_files(["a.conllu"]).error_counter


def test_what_only_the_input_s_format_holds_is_named(write):
    empty_node = TREE.replace("4\t.", "3.1\tdo\t_\t_\t_\t_\t_\t_\t_\t_\n4\t.")
    for name, text, lost in [
        ("a.conllu", empty_node, "empty nodes"),
        ("a.vrt", "<div>\n<s>\nWe\tPRP\n</s>\n</div>\n", "<div>"),
        ("a.mrg", "(S (NP (PRP We)) (VP (VBP row)))\n", "the syntactic trees"),
    ]:
        assert lost in efbench.convert(write(name, text), f"{name}.jsonl").left_out


def test_a_format_for_one_layer_says_which_it_leaves_out(cli, write):
    path = write("a.conllu", PLAY)
    result = cli("convert", path, "--output-format", "slash")
    assert result.stdout.splitlines()[-1] == "Exit/VERB"
    assert all(part in result.stderr for part in ("xpos, feats, lemma", "pages", "speakers", "verse lines", "word ids"))
    assert cli("convert", path, "--output-format", "slash", "--column", "xpos").stdout.splitlines()[-1] == "Exit/VB"


@pytest.mark.parametrize("extension", ["conllu", "tsv", "csv", "vrt", "jsonl", "pos", "underscore", "xml"])
def test_every_format_gives_the_same_corpus_back(cli, extension):
    assert cli("convert", SAMPLE, "--column", "xpos", "-o", f"a.{extension}").returncode == 0
    expected = efbench.read_corpus(SAMPLE, column="xpos").sentences()
    assert efbench.read_corpus(f"a.{extension}", column="xpos").sentences() == expected


def test_numbered_tags_stay_numbers_in_json(cli, write):
    result = cli("convert", write("a.tsv", "word\ttag\tlemma\n7\t12\t7\n8\t0\t8\n"), "--output-format", "jsonl")
    assert json.loads(result.stdout) == {"tokens": ["7", "8"], "tags": [12, 0], "lemma": ["7", "8"]}


def test_running_text_is_cut_by_rules(cli, write):
    assert cli("convert", write("a.txt", "We row. It leaks!"), "-o", "a.jsonl").returncode == 0
    records = map(json.loads, Path("a.jsonl").read_text().splitlines())
    assert [record["tokens"] for record in records] == [["We", "row", "."], ["It", "leaks", "!"]]


def test_a_folder_needs_a_format_and_goes_on_past_a_bad_file(cli, write):
    write("in/a.conllu", PLAY)
    write("in/b.conllu", "1\tWe\n")
    assert_refused(cli("convert", "in", "-o", "out/"), "--output-format")
    assert_refused(cli("convert", "in", "-o", "out/", "--output-format", "vrt"), "b.conllu, line 1", "1 of 2 files")
    assert [path.read_text() for path in Path("out").iterdir()] == [VERTICAL]


def test_the_function_does_what_the_command_does(cli, write):
    command = cli("convert", write("a.conllu", PLAY), "-o", "command.tsv", "--column", "lemma,upos")
    result = efbench.convert("a.conllu", "function.tsv", column=["lemma", "upos"])
    assert result.outputs[0].read_bytes() == Path("command.tsv").read_bytes()
    assert str(result) == command.stderr.splitlines()[-1] == "Converted 6 words in 2 sentences, with lemma, upos"
    assert "lemma, upos" in result._repr_html_()


def declarations(commands):
    (line,) = [line for line in commands.splitlines() if line.startswith("cwb-encode")]
    arguments = shlex.split(line)
    return arguments[arguments.index("-R") + 2 :]


def test_the_cwb_command_declares_every_column_and_element(cli, write):
    result = cli("convert", write("a.conllu", PLAY), "-o", "my play.vrt")
    assert declarations(result.stderr) == shlex.split(
        "-P upos -P xpos -P feats -P lemma -P word_id -S text:0+id+file+title+author+date+genre -S page:0+n "
        "-S sp:0+who -S p:0+n -S l:0+n -S s:0+id+gloss -0 g"
    )
    assert "-c utf8 -f 'my play.vrt'" in result.stderr


def test_the_cwb_command_covers_the_input_s_own_markup_and_files_done_before(cli, write, model):
    write("in/a.vrt", "<doc year='1 2'>\n<pb n=\"1\"/>\n<s>\nthe\n</s>\n</doc>\n")
    write("in/b.vrt", "<s>\nboat\n</s>\n")
    assert cli("tag", model, "in", "-o", "out/").returncode == 0
    write("in/b.vrt", "<s>\nboats\n</s>\n")
    commands = efbench.tag(model, "in", "out/").cwb_commands
    assert declarations(commands) == shlex.split("-P xpos -S s:0 -S doc:0+year -V pb")
    assert "-f out/a.vrt -f out/b.vrt" in commands


def test_tagging_in_place_adds_the_new_column_to_those_that_vertical_text_names(cli, write, model):
    path = write("a.vrt", "<!-- #vrt positional-attributes: word lemma -->\n<s>\nboats\tboat\n</s>\n")
    expected = "<!-- #vrt positional-attributes: word lemma xpos -->\n<s>\nboats\tboat\tNNS\n</s>\n"
    assert cli("tag", model, path).stdout == expected


@pytest.mark.parametrize("name", ["a.vrt", "a.tsv", "a.csv", "a.jsonl"])
def test_offsets_that_a_file_has_travel_on(cli, write, model, name):
    assert cli("tag", model, write("a.txt", "We  row."), "--format", "raw", "--offsets", "-o", name).returncode == 0
    ranges = [row[9].rpartition("=")[2] for row in token_lines(cli("convert", name).stdout)]
    assert ranges == ["0:2", "4:7", "7:8"]
