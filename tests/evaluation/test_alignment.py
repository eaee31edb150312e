import io
import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from udtools import udeval

from efbench.arrays import offsets_of
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.evaluation.alignment import Placed, align
from efbench.evaluation.common_words import on_common_words
from efbench.evaluation.conll2018 import f1_scores, scores
from efbench.evaluation.miscuts import miscut_sentences, miscuts

METRICS = {
    "tokens": "Tokens",
    "sentences": "Sentences",
    "words": "Words",
    "upos": "UPOS",
    "xpos": "XPOS",
    "feats": "UFeats",
    "alltags": "AllTags",
    "lemma": "Lemmas",
}
VALUES = {
    "lemma": ["a", "b", None],
    "upos": ["NOUN", "VERB", None],
    "xpos": ["N", "V", None],
    "feats": ["Case=Nom|Number=Sing", "Number=Sing|Case=Nom", "Case=Nom", "Case=Nom|Typo=Yes", "Typo=Yes", None],
}


def block(written, name="file", **layers):
    """Sentences are parted by `|`; `del=de+el` is a multiword token, and `_` a space within a token."""
    sentences = [[token.replace("_", " ").partition("=") for token in part.split()] for part in written.split("|")]
    tokens = [token for sentence in sentences for token in sentence]
    text = Text.of([[word for form, _, words in each for word in (words or form).split("+")] for each in sentences])
    lengths = np.array([words.count("+") + 1 for _, _, words in tokens], int)
    surface = Surface(Labels.of(form for form, _, _ in tokens), offsets_of(lengths))
    layers = {layer: Labels.of(values) for layer, values in layers.items()}
    ids = Labels.of(f"{name}{number}" for number in range(text.n_sentences))
    files = Labels.of([name] * text.n_sentences)
    return Block(text, layers, surface, np.arange(text.n_tokens) + 1, files, ids, Labels.missing(text.n_sentences))


def conllu(block):
    words, forms = block.text.words.strings(), block.surface.forms.strings()
    layers = [block.layer(name).strings() for name in VALUES]
    lines, first = [], 0
    for form, start, end in zip(forms, block.surface.offsets, block.surface.offsets[1:], strict=False):
        if end - start > 1:
            lines.append(f"{start - first + 1}-{end - first}\t{form}" + "\t_" * 8)
        for word in range(start, end):
            cells = [str(word - first + 1), words[word], *(layer[word] or "_" for layer in layers)]
            lines.append("\t".join([*cells, str(word - first), "dep", "_", "_"]))
        if end in block.text.offsets:
            lines.append("")
            first = end
    return udeval.load_conllu(io.StringIO("\n".join(lines) + "\n"), "", {})


def random_block(characters, chance):
    written = []
    while characters:
        length = chance.randint(1, 3)
        form, characters = characters[:length], characters[length:]
        words = "+".join(chance.choices(["a", "A", "b", "ab", "ba", "a_b"], k=chance.randint(2, 4)))
        written.append(chance.choices([form, "_".join(form), f"{form}={words}"], [6, 1, 3])[0])
        written.append("|" * (chance.random() < 0.3))
    n_words = block(" ".join(written)).text.n_tokens
    return block(" ".join(written), **{name: chance.choices(values, k=n_words) for name, values in VALUES.items()})


@pytest.mark.parametrize("seed", range(5))
def test_the_scores_are_udeval_s(seed):
    chance = random.Random(seed)
    for _ in range(60):
        characters = "".join(chance.choices("ab", k=chance.randint(1, 40)))
        gold, system = random_block(characters, chance), random_block(characters, chance)
        reference = udeval.evaluate(conllu(gold), conllu(system))
        ours = scores(gold, system)
        assert list(ours) == list(METRICS)
        for name, score in ours.items():
            expected = reference[METRICS[name]]
            assert (*score, score.f1) == (expected.correct, expected.gold_total, expected.system_total, expected.f1)


def test_a_hand_worked_case():
    gold = block("Vamos al=a+el mar . | Sí", upos=["VERB", "ADP", "DET", "NOUN", "PUNCT", "INTJ"])
    system = block("Vamos al mar . Sí", upos=["VERB", "ADP", "VERB", "PUNCT", "INTJ"])
    f1 = f1_scores(gold, system)
    assert (f1["tokens"], f1["sentences"], f1["words"], f1["upos"]) == (1, 0, 8 / 11, 6 / 11)


def test_a_space_in_a_word_of_a_multiword_token_counts_as_it_does_for_udeval():
    gold = block("ab_c=a_b+c")
    for written, n_paired in [("abc=ab+c", 1), ("a_b c", 1), ("abc=a_b+c", 2)]:
        system = block(written)
        assert scores(gold, system)["words"].correct == n_paired
        assert udeval.evaluate(conllu(gold), conllu(system))["Words"].correct == n_paired


def test_errors_of_tokenisation():
    gold = block("Vamos al=a+el mar . | Un e-mail del=de+el | Sí")
    system = block("Vamos al mar . Un e - | mail del=de+el | Sí")
    assert miscuts(Placed.of(gold), Placed.of(system)) == [
        ("words", 1, 3, "al [a + el]", "al"),
        ("missed_break", 4, 5, ". ¶", "."),
        ("tokens", 6, 7, "e-mail", "e | - | mail"),
        ("extra_break", 6, 7, "e-mail", "e-mail ¶"),
    ]
    assert miscuts(Placed.of(gold), Placed.of(gold)) == []
    assert [cut.kind for cut in miscut_sentences(block("a b | c"), block("a | b c"))] == ["extra_break", "missed_break"]


def test_every_word_that_a_system_lacks_lies_in_an_error_of_tokenisation():
    chance = random.Random(0)
    for _ in range(100):
        characters = "".join(chance.choices("ab", k=20))
        gold, system = (Placed.of(random_block(characters, chance)) for _ in range(2))
        cuts = [cut for cut in miscuts(gold, system) if cut.kind in ("tokens", "words")]
        covered = {word for cut in cuts for word in range(cut.start, cut.end)}
        assert set(np.flatnonzero(align(gold, system) < 0)) <= covered
        assert all(cut.gold != cut.predicted for cut in cuts)


def test_normal_forms_and_tokens_of_space_do_not_count():
    gold = block("Él sí=sé+í 한 글", lemma=["él", "sé", "í", "한", "글"])
    written, *lemmas = unicodedata.normalize("NFD", "Él _ sí=sé+í 한 글,él,x,sé,í,한,글").split(",")
    assert set(f1_scores(gold, block(written, lemma=lemmas)).values()) == {1}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("We row to wn", "gold, line 3 has 'home', but other, line 3 has 'to wn'"),
        ("Wer ow", "gold, line 3 has 'home', but other, line 2 has the last word"),
        ("", "the other has no words"),
    ],
)
def test_different_texts_are_refused(other, message):
    with pytest.raises(InputError, match=message):
        scores(block("We row | home", "gold"), block(other, "other"))
    with pytest.raises(InputError, match=message):
        on_common_words([block("We row | home", "gold"), block(other, "other")])


def test_systems_vote_on_each_stretch():
    systems = [
        block("I do n't e - mail . Go", "a", upos=list("PAXNHNSV")),
        block("I don't=do+n't e-mail . | Go", "b", upos=list("paxvsv")),
        block("I don't=do+n't e-mail. | Go", "c", upos=list("12345")),
        block("Id on't e-mail . | Go", "d", xpos=list("vwxyz")),
    ]
    gold = block("I do n't e- mail . Go", upos=list("ABCDEFG"))
    projected, gold = on_common_words(systems, gold)
    for system in [*projected, gold]:
        assert system.text.sentences() == [["I", "do", "n't", "e-mail", "."], ["Go"]]
        assert system.surface.forms.strings() == ["I", "don't", "e-mail", ".", "Go"]
        assert system.sentence_ids.strings() == ["a0", None]
    assert projected[0].layers["upos"].strings() == ["P", "A", "X", None, "S", "V"]
    assert projected[2].layers["upos"].strings() == ["1", "2", "3", None, None, "5"]
    assert projected[3].layers["xpos"].strings() == [None, None, None, "x", "y", "z"]
    assert gold.layers["upos"].strings() == ["A", "B", "C", None, "F", "G"]


def test_spacing_comes_from_the_systems_that_tell_it():
    told = block("e - mail , yes")
    told = replace(told, surface=replace(told.surface, space_after=np.array([False, False, False, True, True])))
    projected, _ = on_common_words([told, block("e-mail , yes"), block("e-mail , yes")])
    assert projected[0].surface.space_after.tolist() == [False, True, True]


def test_a_tie_goes_to_the_first_system_whose_block_is_kept():
    first = block("a b | c")
    projected, gold = on_common_words([first, block("ab c")])
    assert projected[1].text is first.text
    assert gold is None


def test_the_vote_keeps_the_text_and_follows_a_majority():
    chance = random.Random(0)
    for _ in range(50):
        characters = "".join(chance.choices("ab", k=30))
        odd, usual = random_block(characters, chance), random_block(characters, chance)
        chosen = on_common_words([odd, usual, usual])[0][1]
        assert set(f1_scores(usual, chosen).values()) == {1}
