import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from efbench.corpus.limits import LONGEST_SENTENCE, LONGEST_WORD
from efbench.segmentation.untrained import UntrainedSegmenter

FILLERS = [f"Word{number}" for number in range(200)]
TREEBANK = ["Dr.", "no", "no.", "did", "n't", "'ve", "'s", "-", "e-mail", ",", ".", "harbour", *FILLERS]


def cut(raw, vocabulary=TREEBANK, by_line=False):
    sentences = UntrainedSegmenter(vocabulary).segment(raw, by_line).text.sentences()
    return " | ".join(" ".join(word.replace(" ", "_") for word in sentence) for sentence in sentences)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (
            "Dr. Ash paid $3,000.50 at 9:30. Why? Nobody knows!",
            "Dr. Ash paid $ 3,000.50 at 9:30 . | Why ? | Nobody knows !",
        ),
        ("I didn't. They’ve Ann’s, he DIDN’T.", "I did n't . | They ’ve Ann ’s , he DID N’T ."),
        ("She said no. See no. 5 by J. Ash, U.S. envoy.", "She said no . | See no. 5 by J. Ash , U.S. envoy ."),
        ("A well-known e-mail -- twice...", "A well - known e-mail -- twice ..."),
        ("It rained… We left… slowly! and wet", "It rained … | We left … slowly ! and wet"),
        ("„Es regnet.“ Gut. »Komm!« Sie ging.", "„ Es regnet . “ | Gut . | » Komm ! « | Sie ging ."),
        ('"Go!" he said. "Now." (We went.) Yes.', '" Go ! " he said . | " Now . " | ( We went . ) | Yes .'),
        ('He asked "why?". Then', 'He asked " why ? " . | Then'),
        ("« Il pleut. » Elle part.", "« Il pleut . » | Elle part ."),
        ("des Muͤllers/ ſo da war/ iſt", "des Muͤllers / ſo da war / iſt"),
        ("यह घर है। वह गया।", "यह घर है । | वह गया ।"),
        ("“कौन है?” उसने पूछा।", "“ कौन है ? ” उसने पूछा ।"),
        ("Πού είσαι; Εδώ. Yes; No", "Πού είσαι ; | Εδώ . | Yes ; No"),
        ("ሰላም ነው። ደህና ነኝ።", "ሰላም ነው ። | ደህና ነኝ ።"),
        ("Նա եկավ\u0589 Մենք գնացինք\u0589", "Նա եկավ \u0589 | Մենք գնացինք \u0589"),
        ("من هناك؟ نحن. نعم", "من هناك ؟ | نحن . | نعم"),
        ("他说“好。”我们走。", "他说 “ 好 。 ” | 我们走 。"),
        ("A title\n \nOne line\r\nwraps here", "A title | One line wraps here"),
        ("Nice 👍🏽 👩\u200d🚀", "Nice 👍🏽 👩\u200d🚀"),
        (" \n", ""),
        ("", ""),
    ],
)
def test_hand_worked_texts(raw, expected):
    assert cut(raw) == expected


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/a-b/c.html?d=1&e=2#f",
        "www.example.org",
        "http://example.org/wiki/Oar_(boat)",
        "first.o'last+tag@mail.example.org",
    ],
)
def test_addresses_stay_whole(address):
    assert cut(f"See ({address}), or {address}. Then go") == f"See ( {address} ) , or {address} . | Then go"
    assert cut(f"见{address}。") == f"见 {address} 。"


@pytest.mark.parametrize(
    ("vocabulary", "raw", "expected"),
    [
        (["didn't", "Ann's"], "didn’t, isn't Bo's", "didn’t , isn't Bo's"),
        (["l'", "un'"], "L’ora d'oro, un'ala", "L’ ora d' oro , un' ala"),
        (["well-known", "-"], "ill-timed", "ill-timed"),
        (["Ja", "1.", "2.", "3.", "4.", "5."], "am 9. Mai 1900. Ja", "am 9. Mai 1900 . | Ja"),
        (["học sinh", "học"], "Học\nsinh học, học\n\nsinh", "Học_sinh học , học | sinh"),
        (["我们", "我", "学生", "是"], "我们是学生。我是老师。", "我们 是 学生 。 | 我 是 老师 。"),
        (["Dr.", "Mr.", "St.", "ed.", "cf.", "go"], "See vol. 2, op. cit., go. ok", "See vol. 2 , op. cit. , go . ok"),
        ([*"ABCDEFGHJK"], "By Ann R. Ash. In plan B. So", "By Ann R . Ash . | In plan B . | So"),
        (["क.", "ख.", "डॉ.", "पं.", "ई.पू.", "है"], "प्र. राम घर है. वह", "प्र. राम घर है . | वह"),
        (["all", "small"], "all small. no capitals.", "all small . | no capitals ."),
    ],
)
def test_it_follows_the_vocabulary(vocabulary, raw, expected):
    assert cut(raw, vocabulary) == expected


def test_a_known_word_is_mended_across_the_end_of_a_line():
    raw = "The Har-\r\n bour, an e-\nmail, a sea-\nwall"
    segmented = UntrainedSegmenter(TREEBANK).segment(raw)
    assert segmented.text.sentences() == [["The", "Harbour", ",", "an", "e-mail", ",", "a", "sea", "-", "wall"]]
    spelt = [raw[start:end] for start, end in zip(segmented.starts, segmented.ends, strict=True)]
    assert spelt == ["The", "Har-\r\n bour", ",", "an", "e-\nmail", ",", "a", "sea", "-", "wall"]
    assert cut("我\n们", ["我们"]) == "我们"


def test_by_line_each_line_is_one_sentence():
    assert cut("News\nIt rained. We left.\n\nThe har-\nbour", by_line=True) == (
        "News | It rained . We left . | The har - | bour"
    )


def test_the_tagger_sees_the_spelling_that_it_knows():
    decomposed = unicodedata.normalize("NFD", "müde")
    segmenter = UntrainedSegmenter(["did", "n't", "müde", "``", "''", "...", "boat"])
    segmented = segmenter.segment(f'\ufeffboat didn’t "{decomposed}" …')
    assert segmented.text.words.strings() == ["\ufeffboat", "did", "n’t", '"', decomposed, '"', "…"]
    assert segmented.seen.strings() == ["boat", "did", "n't", "``", "müde", "''", "..."]
    assert UntrainedSegmenter(["l’"]).segment("l'ora").seen.strings() == ["l’", "ora"]
    assert UntrainedSegmenter(["„"]).segment("»a«").seen.strings() == ["„", "a", "„"]
    assert segmenter.segment("Nothing odd.").seen is None


def test_endless_words_and_sentences_are_cut():
    segmented = UntrainedSegmenter([]).segment("a" * 25_000 + " b" * 5_000)
    assert max(map(len, segmented.text.words.names)) <= LONGEST_WORD
    assert segmented.text.lengths.max() == LONGEST_SENTENCE


TEXTS = st.text(st.sampled_from(list("aAnt1 \n.-'’\"@/:é\u0301\u200b\x00ก่我。")) | st.characters(), max_size=40)


@given(TEXTS, st.booleans())
def test_every_character_is_in_one_token(raw, by_line):
    segmented = UntrainedSegmenter(["n't", "a.", "'t", "1 1"]).segment(raw, by_line)
    spelt = [raw[start:end] for start, end in zip(segmented.starts, segmented.ends, strict=True)]
    assert "".join("".join(spelt).split()) == "".join(raw.split())
    assert "".join("".join(segmented.surface.forms.strings()).split()) == "".join(raw.split())
    assert segmented.text.offsets[-1] == len(spelt)
    assert np.all(segmented.text.lengths > 0)


@given(TEXTS)
def test_the_normal_form_changes_no_decision(raw):
    composed, decomposed = (cut(unicodedata.normalize(form, raw)) for form in ("NFC", "NFD"))
    assert unicodedata.normalize("NFD", composed) == decomposed
