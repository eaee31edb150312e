"""Writing in place changes the cells that were asked for, and no other byte."""

import io
import json
import random
from functools import partial
from itertools import count
from xml.sax.saxutils import quoteattr

import pytest

from efbench.corpus.labels import Labels
from efbench.errors import InputError
from efbench.formats.options import ReadOptions
from efbench.formats.registry import FORMATS
from efbench.formats.sources import Source
from efbench.formats.target_columns import columns_to_write

TAGSET = ["NN", "VB", "DT", "JJ", "$."]
FOREIGN_NAMES = ["speaker", "ner", "type", "trust", "label", "gold", "note", "n_best", "ana", "rend", "x1"]
FOREIGN_VALUES = ["Ann", "B-LOC", "O", "high", "007", "1.10", "1e400", "é", "a b", "supplied", "NN", "it's", "0.5"]
POS = "de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS"


def read(data, format, **options):
    data = data.encode() if isinstance(data, str) else data
    (block,) = FORMATS[format].read(Source("a", partial(io.BytesIO, data)), ReadOptions(**options))
    return block


def rewritten(text, format, values, asked=None, scores=None):
    """`values` are lists, with None for a word that is to stay as it is."""
    block = read(text, format)
    layers = {layer: Labels.of(own) for layer, own in values.items()}
    columns = columns_to_write(block, {layer: labels.names for layer, labels in layers.items()}, asked)
    return block.original.rewrite({columns[layer]: layers[layer] for layer in columns}, scores).decode()


class File:
    """A random file. The same seed gives the same one but for its `tags`; without them it has no column for any."""

    def __init__(self, seed, tags):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.tags = tags and iter(tags)
        self.names = self.random.sample(FOREIGN_NAMES, self.random.randint(1, 4))
        self.place = self.random.randint(0, len(self.names))
        self.newline = self.pick(["\n", "\r\n"])
        self.sentences = [[self.pick(["boat", "Grüße", "we", "7b"]) for _ in range(length)] for length in (3, 1, 2)]

    def lines(self, lines):
        return "".join(line + self.newline for line in lines)

    def foreign(self):
        return self.pick(FOREIGN_VALUES)

    def with_tag(self, others, tag):
        return [*others[: self.place], tag(), *others[self.place :]] if self.tags else others

    def cells(self, spell=str):
        return self.with_tag([spell(self.foreign()) for _ in self.names], lambda: next(self.tags))

    def header(self, name):
        return self.with_tag(self.names, lambda: name)

    def attributes(self, name):
        others = [f"{other}{self.pick(['=', ' = '])}{quoteattr(self.foreign())}" for other in self.names]
        return " ".join(self.with_tag(others, lambda: f'{name}="{next(self.tags)}"'))

    def table(self, delimiter, spell=str):
        lines = [delimiter.join(["Word", *self.header(self.pick(["POS", "xpos", "tag"]))])]
        for sentence in self.sentences:
            lines += [delimiter.join([spell(word), *self.cells(spell)]) for word in sentence] + [""]
        return self.lines(lines)

    def tsv(self):
        return self.table("\t", lambda cell: cell + self.pick(["", " "]))

    def csv(self):
        return self.table(self.pick(",;"), lambda cell: self.pick([cell, f'"{cell}"']))

    def conllu(self):
        lines = ["# global.columns = " + " ".join(["ID", "FORM", "XPOS", *self.names]).upper()]
        for sentence in self.sentences:
            lines.append(f"# note = {self.foreign()}")
            for number, word in enumerate(sentence, 1):
                tag = next(self.tags) if self.tags else "_"
                lines.append("\t".join([str(number), word, tag, *(self.foreign() for _ in self.names)]))
            lines.append("")
        return self.lines(lines)

    def vertical(self):
        lines = [f"<text  a={quoteattr(self.foreign())}>"]
        for sentence in self.sentences:
            rows = [[word, *([next(self.tags)] if self.tags else []), word] for word in sentence]
            lines += ["<s>", *map("\t".join, rows), self.pick(["<g/>", "<pb n='3'/>"]), "</s>"]
        return self.lines(lines)

    def inline(self, separator):
        def token(word):
            return word + (separator + next(self.tags) if self.tags else "") + self.pick([" ", "  ", "\t"])

        return self.lines(f"<Sentence id=1>{self.newline}" + "".join(map(token, words)) for words in self.sentences)

    def slash(self):
        return self.inline("/")

    def underscore(self):
        return self.inline("_")

    def jsonl(self):
        comma, colon = self.pick([(",", ":"), (", ", ": "), (" , ", " : ")])
        as_objects = self.random.random() < 0.5

        def value():
            return self.pick(["1.10", "1e400", '"Caf\\u00e9"', "null", '{"a":[1, "]"]}', '"\\""', "8"])

        def braced(members):
            return "{" + comma.join(f'"{key}"{colon}{spelt}' for key, spelt in members) + "}"

        def listed(values):
            return f"[{comma.join(values)}]"

        def record(words):
            forms = [json.dumps(word) for word in words]
            tags = [json.dumps(next(self.tags)) for _ in words] if self.tags else forms
            if as_objects:
                objects = (
                    braced([("text", form), *self.with_tag([(n, value()) for n in self.names], lambda: ("tag", tag))])  # noqa: B023
                    for form, tag in zip(forms, tags, strict=True)
                )
                return braced([("id", value()), ("tokens", listed(objects))])
            others = [(name, listed(value() for _ in words)) for name in self.names]
            return braced(
                [("id", value()), ("tokens", listed(forms)), *self.with_tag(others, lambda: ("tags", listed(tags)))]
            )

        return self.lines(map(record, self.sentences))

    def webanno(self):
        layers = self.with_tag(
            [f"#T_SP=webanno.custom.{name}|value" for name in self.names], lambda: f"#T_SP={POS}|PosValue"
        )
        lines = ["#FORMAT=WebAnno TSV 3.3", *layers, "#T_RL=webanno.custom.Link|BT_webanno.custom.A", ""]
        numbers = count(1)
        for sentence, words in enumerate(self.sentences, 1):
            lines += ["", f"#Text={' '.join(words)}"]
            for number, word in enumerate(words, 1):
                stack = self.pick(["", f"[{next(numbers)}]|A\\|B[{next(numbers)}]"])
                others = [self.pick(["_", "*", "*[1]", "LOC[2]|PER[3]"]) for _ in self.names]
                cells = self.with_tag(others, lambda: next(self.tags) + stack)  # noqa: B023
                lines.append("\t".join([f"{sentence}-{number}", "0-1", word, *cells, "1-1", ""]))
        return self.lines(lines)

    def penn(self):
        def leaf(word):
            empty = self.pick(["", "(C 0)", "(WNP-1 0)", "(VB *)", "(NP *T*-1)", "(-NONE- *U*)", "(CODE <P_1>)"])
            return f"{empty} ({next(self.tags) if self.tags else '_'} {word}){self.pick([' ', self.newline])}"

        return self.lines(f"( (S {''.join(map(leaf, words))}) (ID A,1))" for words in self.sentences)

    def ddc(self):
        names = ["Token", "Pos", *self.names]
        lines = [f"%%$DDC:index[{place}]={name} x" for place, name in enumerate(names)]
        for sentence in self.sentences:
            for word in sentence:
                lines.append(
                    "\t".join([word, next(self.tags) if self.tags else "_", *(self.foreign() for _ in self.names)])
                )
            lines.append("")
        return self.lines(lines)

    def tei(self):
        def word(form):
            element = "pc" if form == "7b" else "w"
            return f"<{element} {self.attributes('pos')}>{form}</{element}>{self.pick([' ', '<lb/>', '<!-- c -->'])}"

        sentences = (f"<s>{''.join(map(word, words))}</s>" for words in self.sentences)
        return self.lines(["<TEI><text><body><p>", *sentences, "</p></body></text></TEI>"])

    def treebank(self):
        def word(form):
            return f'<word form="{form}" {self.attributes("postag")}/>'

        sentences = (f"<sentence>{''.join(map(word, words))}</sentence>" for words in self.sentences)
        return self.lines(["<treebank>", *sentences, "</treebank>"])

    def tcf(self):
        words = [word for sentence in self.sentences for word in sentence]
        tokens = [f'<token ID="t{n}" note={quoteattr(self.foreign())}>{word}</token>' for n, word in enumerate(words)]
        ids = " ".join(f"t{n}" for n in range(len(words)))
        lines = [
            "<D-Spin><TextCorpus><tokens>",
            *tokens,
            f'</tokens><sentences><sentence tokenIDs="{ids}"/></sentences>',
        ]
        if self.tags:
            lines += [
                "<POStags>",
                *(f'<tag tokenIDs="t{n}">{next(self.tags)}</tag>' for n in range(len(words))),
                "</POStags>",
            ]
        return self.lines([*lines, f"<other a={quoteattr(self.foreign())}/></TextCorpus></D-Spin>"])


IN_PLACE = [name for name, format in FORMATS.items() if format.in_place]


@pytest.mark.parametrize("format", IN_PLACE)
def test_with_any_foreign_columns_every_byte_outside_the_asked_cells_survives(format):
    for seed in range(25):
        chance = random.Random(seed)
        old = chance.choices(TAGSET, k=6)
        new = chance.choices([*TAGSET, None, None], k=6)
        before = getattr(File(seed, old), format)()
        expected = getattr(File(seed, [tag or kept for tag, kept in zip(new, old, strict=True)]), format)()
        block = read(before, format)
        (column,) = columns_to_write(block, {"xpos": TAGSET}).values()
        assert block.original.rewrite({column: Labels.of(new)}, {}).decode() == expected, seed


@pytest.mark.parametrize("format", IN_PLACE)
def test_a_file_without_a_column_for_the_layer_only_gains_bytes(format):
    for seed in range(25):
        before = getattr(File(seed, None), format)()
        tags = random.Random(seed).choices(TAGSET, k=6)
        block = read(before, format)
        (column,) = columns_to_write(block, {"xpos": TAGSET}).values()
        after = block.original.rewrite({column: Labels.of(tags)}, {}).decode()

        remaining = iter(after)
        assert all(character in remaining for character in before.replace("_", "")), seed
        again = read(after, format)
        for name in set(block.layers) - {column}:
            assert again.layers[name].strings() == block.layers[name].strings(), (seed, name)
        (column,) = columns_to_write(again, {"xpos": TAGSET}).values()
        assert again.layers[column].strings() == tags, seed


ALL_LAYERS = {"upos": ["PRON"], "xpos": ["PRP"], "feats": ["Case=Nom"], "lemma": ["we"]}


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("word\tner\nWe\tO\n", {"xpos": ["PRP"]}, "word\tner\txpos\nWe\tO\tPRP\n"),
        ("word\tgold\nWe\tPRP\n", {"tag": ["PRP"]}, "word\tgold\ttag\nWe\tPRP\tPRP\n"),
        ("word\tPOS\nWe\tX\n", {"xpos": ["PRP"]}, "word\tPOS\nWe\tPRP\n"),
        ("word\tpos\ttag\nWe\t_\t_\n", {"tag": ["PRON"]}, "word\tpos\ttag\nWe\tPRON\t_\n"),
        ("word\tupos\nWe\tX\n", {"xpos": ["PRP"]}, "word\tupos\txpos\nWe\tX\tPRP\n"),
        (
            "form\tlemmas\tmsd\tpos\nWe\tx\tx\tPRP\n",
            ALL_LAYERS,
            "form\tlemmas\tmsd\tpos\tupos\nWe\twe\tCase=Nom\tPRP\tPRON\n",
        ),
        ("form\tfeats\nWe\t_\n", {"pos": ["P"], "morph": ["Sg"]}, "form\tfeats\tpos\nWe\tSg\tP\n"),
        ("We\tO\tPRP\n", {"xpos": ["PRP"], "lemma": ["we"]}, "We\tO\tPRP\twe\n"),
        ("word\tpos\nWe\tPRP\n", {"ner": ["O"]}, "word\tpos\tner\nWe\tPRP\tO\n"),
        ("We\t_\n", {"xpos": ["PRP"]}, "We\tPRP\n"),
    ],
)
def test_a_layer_goes_to_a_column_of_one_of_its_names_or_to_a_new_one(before, values, after):
    assert rewritten(before, "tsv", values) == after


@pytest.mark.parametrize(
    ("format", "text"),
    [("tsv", "We\tO\n"), ("tsv", "We\tAnn\n"), ("vertical", "<s>\nWe\tB-PER\twe\n</s>\n")],
)
def test_a_column_without_a_name_is_replaced_only_when_asked_for(format, text):
    with pytest.raises(InputError, match="which column is to get the tags"):
        rewritten(text, format, {"xpos": ["PRP"]})
    assert "We\tPRP" in rewritten(text, format, {"xpos": ["PRP"]}, asked="2")


def test_another_kind_of_annotation_does_not_replace_the_part_of_speech():
    row = "1\tWe\t_\tPRON\t{}\t_\t_\t_\t_\t_\n"
    assert rewritten(row.format("_"), "conllu", {"ner": ["O"]}) == row.format("O")
    with pytest.raises(InputError, match="which column is to get the tags"):
        rewritten(row.format("PRP"), "conllu", {"ner": ["O"]})
    tei = rewritten('<TEI><s><w pos="PRP">We</w></s></TEI>', "tei", {"ner": ["O"]})
    assert {name: labels.strings() for name, labels in read(tei, "tei").layers.items()}["pos"] == ["PRP"]


def test_the_speeches_of_a_play_are_not_taken_for_tags():
    with pytest.raises(InputError, match="which column holds the words"):
        read("ANNA\tWe book a boat.\nBOB\tYes.\nANNA\tWhy not?\nBOB\tNo!\n", "tsv")


@pytest.mark.parametrize(
    ("format", "text"), [("csv", "word,tag,trust\nWe,X,high\n"), ("jsonl", '{"words":["We"],"trust":["high"]}')]
)
def test_scores_do_not_replace_the_user_s_column_of_their_name(format, text):
    assert "high" in rewritten(text, format, {"tag": ["N"]}, scores={})
    with pytest.raises(InputError, match="column trust that holds no scores"):
        rewritten(text, format, {"tag": ["N"]}, scores={"trust": Labels.of(["0.5000"])})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"tokens":["a","b"],"pos_tags":[3, null]}', '{"tokens":["a","b"],"pos_tags":[12, 0]}'),
        ('{"tokens":["a","b"],"pos_tags":["3","4"]}', '{"tokens":["a","b"],"pos_tags":["12","0"]}'),
        ('{"tokens": ["a", "b"]}', '{"tokens": ["a", "b"], "tag": [12, 0]}'),
        ('{"tokens":["a","b"],"tag":null}', '{"tokens":["a","b"],"tag":[12,0]}'),
    ],
)
def test_in_json_numbers_stay_numbers_and_strings_strings(before, after):
    assert rewritten(before, "jsonl", {"tag": ["12", "0"]}) == after


def webanno(layers, *rows):
    tokens = [f"1-{n}\t0-1\t{row.replace(' ', chr(9))}\t\n" for n, row in enumerate(rows, 1)]
    return "#FORMAT=WebAnno TSV 3.3\n" + "".join(f"{layer}\n" for layer in layers) + "\n\n#Text=x\n" + "".join(tokens)


def test_webanno_gets_its_built_in_layers_before_its_relations():
    entity, link = "#T_SP=a.NamedEntity|value", "#T_RL=a.Link|BT_a.NamedEntity"
    added = [
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.morph.MorphologicalFeatures|value",
        f"#T_SP={POS}|PosValue|coarseValue",
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma|value",
    ]
    values = {"upos": ["PRON", "SYM"], "xpos": ["PRP", "S"], "feats": ["A=b|C=d", "_"], "lemma": ["we", "*"]}
    after = rewritten(webanno([entity, link], "We PER 1-2", "* _ _"), "webanno", values)
    assert after == webanno([entity, *added, link], r"We PER A=b\|C=d PRP PRON we 1-2", r"* _ _ S SYM \* _")
    assert read(after, "webanno").text.sentences() == [["We", "*"]]
    assert rewritten(webanno([], "We"), "webanno", {"xpos": ["PRP"]}) == webanno([f"#T_SP={POS}|PosValue"], "We PRP")


def test_webanno_s_spans_and_stacks_stay_whole():
    before = webanno([f"#T_SP={POS}|PosValue"], "New SP[1]", "York SP[1]", "row S[2]|V[3]", "on *")
    values = {"upos": ["PROPN", "NOUN", "VERB", "ADP"], "xpos": ["SP", "S", None, "E"]}
    rows = ["New SP[1] PROPN[1]", "York SP[1] PROPN[1]", "row S[2]|V[3] VERB[2]|*[3]", "on E ADP"]
    assert rewritten(before, "webanno", values) == webanno([f"#T_SP={POS}|PosValue|coarseValue"], *rows)


def test_historical_trees_take_tags_and_lemmas():
    before = "( (IP (N-A vísu$-vísa) (D $na-hinn) (C 0) (. ---)) (ID A,.1))"
    values = {"tag": ["N", None, "P"], "lemma": ["vísur", None, "("]}
    assert rewritten(before, "penn", values) == "( (IP (N vísu$-vísur) (D $na-hinn) (C 0) (P ---LRB-)) (ID A,.1))"
