"""Splitting and joining tokens and sentences with `correct`."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import efbench
from efbench.correcting.tokens import Token, notation_of, parse_tokens
from efbench.errors import InputError

CONLLU = (
    "# newdoc id = d\n# sent_id = a\n# text = Ask dott.\n# note = first\n"
    "1\tAsk\task\tVERB\t_\t_\t_\t_\t_\t_\n2\tdott\tdott\tNOUN\t_\t_\t_\t_\t_\tNer=B|SpaceAfter=No\n"
    "3\t.\t.\tPUNCT\t_\t_\t_\t_\t_\tSeen=Yes\n\n"
    "# sent_id = b\n# text = Neri del porto.Go\n# note = second\n"
    "1\tNeri\tNeri\tPROPN\t_\t_\t_\t_\t_\t_\n2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n2\tdi\tdi\tADP\t_\t_\t_\t_\t_\t_\n"
    "3\til\til\tDET\t_\t_\t_\t_\t_\t_\n4\tporto.Go\tporto.go\tX\t_\t_\t_\t_\t_\t_\n\n"
    "# sent_id = c\n#  an odd   comment\n1\tYes\tyes\tINTJ\t_\t_\t_\t_\t_\t_\n"
)
MENDED = (
    "# newdoc id = d\n# sent_id = a\n# text = Ask dott. Neri del porto.\n# note = first\n# note = second\n"
    "1\tAsk\task\tVERB\t_\t_\t_\t_\t_\t_\n2\tdott.\tdottore\tNOUN\t_\t_\t_\t_\t_\tNer=B|Seen=Yes\n"
    "3\tNeri\tNeri\tPROPN\t_\t_\t_\t_\t_\t_\n4-5\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n4\tdi\tdi\tADP\t_\t_\t_\t_\t_\t_\n"
    "5\til\tlo\tDET\t_\t_\t_\t_\t_\t_\n6\tporto\t_\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
    "7\t.\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n\n"
    "# sent_id = b_2\n# text = Go\n1\tGo\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    "# sent_id = c\n#  an odd   comment\n1\tYes\tyes\tINTJ\t_\t_\t_\t_\t_\t_\n"
)
MENDING = [
    (1, 2, "dott", "dott|.", "tokenisation", "dott."),
    (1, 2, "dott", "", "upos", "NOUN", 1),
    (1, 2, "dott", "", "lemma", "dottore", 1),
    (2, 1, "Neri", "yes", "sentence_start", "no"),
    (2, 3, "il", "il", "lemma", "lo"),
    (2, 4, "porto.Go", "porto.Go", "tokenisation", "porto | . | Go"),
    (2, 4, "porto.Go", "", "upos", "NOUN", 1),
    (2, 4, "porto.Go", "", "sentence_start", "yes", 3),
]


@pytest.fixture
def correct(write):
    def correct(name, content, rows):
        path = write(name, content)
        header = ["sentence", "token", "word", "gold", "column", "decision", "part"]
        efbench.correct(path, pd.DataFrame([[*row, 0][:7] for row in rows], columns=header), path.with_stem("new"))
        return path.with_stem("new").read_bytes().decode()

    return correct


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_conllu_gets_new_numbers_texts_and_ids_and_loses_nothing(correct, mark, newline):
    assert correct("a.conllu", mark + CONLLU.replace("\n", newline), MENDING) == mark + MENDED.replace("\n", newline)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "a.tsv",
            "word\ttag\twho\nAsk\tV\tme\ndott\tN\tme\n.\tP\tme\n\nNeri\tN\tyou\nhere.Go\tX\tyou\n",
            "word\ttag\twho\nAsk\tV\tme\ndott.\tN\tme\nNeri\tN\tyou\nhere\t_\tyou\n.\t_\tyou\n\nGo\tV\tyou\n",
        ),
        (
            "a.csv",
            "sentence,id,word,tag\n1,1,Ask,V\n1,2,dott,N\n1,3,.,P\n2,1,Neri,N\n2,2,here.Go,X\n",
            "sentence,id,word,tag\n1,1,Ask,V\n1,2,dott.,N\n1,3,Neri,N\n1,4,here,_\n1,5,.,_\n2_2,1,Go,V\n",
        ),
        (
            "a.vrt",
            "<text>\n<s>\nAsk\tV\ndott\tN\n<g/>\n.\tP\n</s>\n<s>\nNeri\tN\nhere.Go\tX\n</s>\n</text>\n",
            "<text>\n<s>\nAsk\tV\ndott.\tN\nNeri\tN\nhere\t_\n<g/>\n.\t_\n<g/>\n</s>\n<s>\nGo\tV\n</s>\n</text>\n",
        ),
    ],
    ids=["tsv", "csv", "vertical"],
)
def test_tables_and_vertical_text_are_cut_in_their_own_way(correct, name, before, after):
    rows = [
        (1, 2, "dott", "dott|.", "tokenisation", "dott."),
        (1, 2, "dott", "", "tag", "N", 1),
        (2, 1, "Neri", "yes", "sentence_start", "no"),
        (2, 2, "here.Go", "here.Go", "tokenisation", "here|.|Go"),
        (2, 2, "here.Go", "", "sentence_start", "yes", 3),
        (2, 2, "here.Go", "", "tag", "V", 3),
    ]
    assert correct(name, before, rows) == after


def test_a_sentence_that_was_cut_short_takes_in_the_words_before_it(correct):
    mended = correct("a.conllu", CONLLU, [(3, 1, "Yes", "Yes", "tokenisation", "Oh|, | Yes")])
    assert mended.splitlines()[-4:-1] == [
        "1\tOh\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "2\t,\t_\t_\t_\t_\t_\t_\t_\t_",
        "3\tYes\tyes\tINTJ\t_\t_\t_\t_\t_\t_",
    ]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([(1, 2, "dott", "dott", "tokenisation", "do|ct")], "does not have the letters of 'dott'"),
        ([(1, 2, "dott", "dott", "tokenisation", "do tt")], r"put \| between tokens"),
        ([(1, 2, "dott", "dott|!", "tokenisation", "dott!")], "has the tokens"),
        ([(1, 3, ".", ". | Neri", "tokenisation", ". Neri")], "a sentence ends among its tokens"),
        ([(2, 3, "il", "il", "tokenisation", "i|l")], "within the token 'del'"),
        ([(2, 3, "il", "no", "sentence_start", "yes")], "within a multiword token"),
        ([(1, 1, "Ask", "yes", "sentence_start", "no")], "the first of a document"),
        ([MENDING[0], (1, 3, ".", "PUNCT", "upos", "SYM")], "puts other tokens in this word's place"),
        ([MENDING[1]], "no row of tokenisation"),
    ],
)
def test_a_cut_that_cannot_be_made_is_refused(correct, rows, reason):
    with pytest.raises(InputError, match=reason):
        correct("a.conllu", CONLLU, rows)


def test_a_file_with_a_tree_or_without_rows_is_not_cut(correct):
    with pytest.raises(InputError, match="has a dependency tree"):
        correct("a.conllu", CONLLU.replace("INTJ\t_\t_\t_", "INTJ\t_\t_\t0"), MENDING[:1])
    with pytest.raises(InputError, match="converted to CoNLL-U"):
        correct("a.pos", "cannot/V row/V\n", [(1, 1, "cannot", "cannot", "tokenisation", "can|not")])


forms = st.text("a|+=\\ é", min_size=1, max_size=4).filter(lambda form: form == form.strip())


@given(st.lists(st.tuples(forms, st.lists(forms, max_size=3), st.booleans()), min_size=1, max_size=4))
def test_any_tokens_survive_their_notation(drawn):
    tokens = [Token(form, tuple(words) if len(words) > 1 else (form,), spaced) for form, words, spaced in drawn]
    assert parse_tokens(notation_of(tokens)) == [*tokens[:-1], tokens[-1]._replace(spaced=False)]
