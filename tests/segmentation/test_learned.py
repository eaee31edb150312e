import random
import re
import unicodedata
from itertools import product

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from efbench.arrays import offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.model import storage
from efbench.segmentation.learned import train_segmenter
from efbench.segmentation.letter_edits import KEEP, edits_of
from efbench.segmentation.pieces import pieces_of

STEMS = ["".join(letters) for letters in product("bdgkmprt", "aiou", "bdgkmprt", "aiou")]
random.Random(0).shuffle(STEMS)
SEEN, UNSEEN = STEMS[:150], STEMS[150:170]


def train(sentences, quick=False, spacing=True, tags=None):
    """`~` stands between tokens that touch, `_` is a space within one, and `del=de+el` has two words."""
    parsed = [re.findall(r"([^ ~=]+)(?:=([^ ~]+))?(~?)", sentence) for sentence in sentences]
    parsed = [[(form.replace("_", " "), words, touches) for form, words, touches in each] for each in parsed]
    text = Text.of([[word for form, words, _ in each for word in (words or form).split("+")] for each in parsed])
    forms, words, touches = zip(*(token for each in parsed for token in each), strict=True)
    offsets = offsets_of(np.array([each.count("+") + 1 for each in words]))
    surface = Surface(Labels.of(forms), offsets, np.array(touches) == "" if spacing else None)
    return train_segmenter(text, surface, quick, 0, tags and text.words.mapped(tags))


def cut(segmenter, raw):
    text, surface, *_ = segmenter.segment(raw)
    words = text.words.strings()
    written = []
    for form, start, end in zip(surface.forms.strings(), surface.offsets, surface.offsets[1:], strict=False):
        written.append(form.replace(" ", "_") + (f"={'+'.join(words[start:end])}" if end - start > 1 else ""))
        written += ["|"] * (end in text.offsets[:-1])
    return " ".join(written)


@pytest.fixture(scope="module")
def romance():
    sentences = [f"Vedo il {stem} della=di+la casa~." for stem in SEEN[:60]]
    sentences += [f"Voglio {stem}rlo={stem}r+lo nell'=in+l'~orto~, e {stem}re~;" for stem in SEEN[60:]]
    sentences += ["Parlo dei=di+i libri~.", "Ho dei libri~.", "Parlo dei=di+i gatti~."] * 8
    return train(sentences, tags=lambda word: word[-1])


def test_multiword_tokens_keep_the_case_and_characters_of_the_text(romance):
    assert cut(romance, "Della casa. NELL'ORTO nell’orto") == ("Della=Di+la casa . | NELL'=IN+L' ORTO nell’=in+l' orto")
    segmented = romance.segment("della casa")
    assert (segmented.starts.tolist(), segmented.ends.tolist()) == ([0, 6], [5, 10])


def test_tokens_that_were_never_seen_are_split(romance):
    for stem in UNSEEN:
        assert cut(romance, f"{stem}rlo e {stem}re") == f"{stem}rlo={stem}r+lo e {stem}re"
    decomposed = unicodedata.normalize("NFD", "Bédarlo")
    assert cut(romance, decomposed) == f"{decomposed}={decomposed[:-2]}+lo"


def test_the_context_decides_where_the_corpus_wavers(romance):
    assert cut(romance, "Ho dei gatti. Parlo dei libri.") == "Ho dei gatti . | Parlo dei=di+i libri ."


def test_sentences_end_as_in_the_corpus_and_at_blank_lines(romance):
    assert cut(romance, "Voglio il\ngatto; Vedo il gatto\n\nla casa") == "Voglio il gatto ; | Vedo il gatto | la casa"
    assert romance.segment("Ho. Ho\nHo", by_line=True).text.lengths.tolist() == [3, 1]


def test_addresses_stay_whole_whatever_the_corpus_does():
    segmenter = train([f"Vai a http~:~/~/~{stem}~.~it o {stem}rlo={stem}r+lo~." for stem in SEEN[:20]])
    assert cut(segmenter, "Vai a http://a.it/bobarlo o bo@a.it.") == "Vai a http://a.it/bobarlo o bo@a.it ."


def test_tokens_are_cut_between_any_of_their_letters():
    chance = random.Random(0)
    combinations = list(product(["n", "es", "ful"], SEEN[:40], ["e", "ys", "w"]))
    chance.shuffle(combinations)
    written = ["".join(parts) + "=" + "+".join(parts) for parts in combinations]
    segmenter = train([f"{token} ." for token in written[:250]])
    assert [cut(segmenter, "".join(parts)) for parts in combinations[250:280]] == written[250:280]


def test_without_multiword_tokens_the_parts_are_tokens():
    segmenter = train(["We can~not row~.", "They did~n't~.", "You can row~."] * 3)
    assert cut(segmenter, "Cannot? We didn’t. You cannot") == "Can not ? | We did n’t . | You can not"
    assert segmenter.segment("cannot row").surface.space_after.tolist() == [False, True, True]


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("spacing", [False, True])
def test_a_script_without_spaces(quick, spacing):
    """The longest known word is the wrong one in the first sentence."""
    sentences = ["研究~生命~很~难~。~", "他~是~研究生~。~", "生命~很~美~。~", "他~研究~历史~。~"]
    segmenter = train(
        [sentence if spacing else sentence.replace("~", " ") for sentence in sentences * 5], quick, spacing
    )
    assert cut(segmenter, "他研究生命。研究生很难。") == "他 研究 生命 。 | 研究生 很 难 。"


def test_words_with_spaces():
    segmenter = train([f"ông {stem.title()}_{stem.title()} là học_sinh ." for stem in SEEN[:40]])
    assert cut(segmenter, "ông Lan Anh là học\nsinh.") == "ông Lan_Anh là học_sinh ."


def test_sentences_without_punctuation():
    segmenter = train([f"iþ {stem} qaþ" if n % 2 else f"jah {stem} {stem} ist" for n, stem in enumerate(SEEN)])
    assert cut(segmenter, "iþ sa qaþ jah sa manna ist iþ is qaþ") == "iþ sa qaþ | jah sa manna ist | iþ is qaþ"


def test_an_lstm_helps_where_no_punctuation_ends_sentences(tmp_path):
    sentences = [f"iþ {stem} qaþ" if n % 2 else f"jah {stem} {stem} ist" for n, stem in enumerate(SEEN * 2)]
    storage.save(train(sentences, tags=lambda word: word[-1]), tmp_path / "model")
    segmenter = storage.load(tmp_path / "model")
    assert cut(segmenter, "iþ sa qaþ jah sa manna ist") == "iþ sa qaþ | jah sa manna ist"
    probabilities = np.full(7, 0.5, np.float32)
    segmenter.sentences.lstm.revise(pieces_of("iþ bada qaþ jah kiku kiku ist"), probabilities)
    assert (probabilities[:6] > 0.5).tolist() == [False, False, True, False, False, False]


def test_a_corpus_without_spacing_teaches_its_stops_and_keeps_the_rules_for_hyphens():
    sentences = [f"Siehe Cap. {number}. von {stem} - {stem} ." for number, stem in enumerate(SEEN[:40], 100)]
    segmenter = train(sentences, spacing=False)
    assert cut(segmenter, "Siehe Cap. 777. von ab-zu. Siehe da") == "Siehe Cap. 777. von ab - zu . | Siehe da"


@pytest.mark.parametrize("sentences", [["Go"], ["We row~.", "They sail~."], ["_", "a _ b"], ["x" * 60 + "=a+b"]])
def test_a_tiny_corpus_leaves_the_rules_in_charge(sentences):
    segmenter = train(sentences, tags=str.upper)
    assert cut(segmenter, "„Who rows?“ We do… Don't go, Ann! Stay.") == (
        "„ Who rows ? “ | We do … | Don't go , Ann ! | Stay ."
    )


def test_a_stored_segmenter_cuts_alike(romance, tmp_path):
    storage.save(romance, tmp_path / "model")
    raw = f"Ho dei gatti; Parlo dei libri nell’orto. Voglio {UNSEEN[0]}rlo"
    assert cut(storage.load(tmp_path / "model"), raw) == cut(romance, raw)


def test_an_empty_corpus_is_refused():
    with pytest.raises(InputError, match="empty corpus"):
        train_segmenter(Text.of([]), None)


@given(st.text(st.sampled_from(list("abrlodei1 \n.;'’\u0301\u200bİ")) | st.characters(), max_size=40), st.booleans())
def test_every_visible_character_is_in_one_token(romance, raw, by_line):
    text, surface, starts, ends, _ = romance.segment(raw, by_line)
    spelt = [raw[start:end] for start, end in zip(starts, ends, strict=True)]
    visible = [re.sub(r"\s", "", regex.sub(r"\p{Cf}", "", each)) for each in ("".join(spelt), raw)]
    assert visible[0] == visible[1]
    assert text.offsets[-1] == surface.offsets[-1] == text.n_tokens
    assert set(text.offsets) <= set(surface.offsets)
    assert all(word.strip() for word in text.words.strings())


@given(st.text("abc", min_size=1, max_size=8), st.text("abc\t", min_size=1, max_size=8))
def test_the_edits_of_a_token_spell_its_words(token, split):
    edits = zip(token, edits_of(token, split), strict=True)
    assert "".join(edit.replace(KEEP, letter) for letter, edit in edits) == split
