"""How a corpus shows itself."""

from support import corpus


def test_a_corpus_has_a_short_repr_and_shows_its_first_words_as_text():
    shown = corpus("<b>/X boats/N", "Sink/V")
    assert repr(shown) == "<Corpus of 2 sentences, 3 words and 3 tags>"
    assert repr(shown.text) == "<Text of 2 sentences and 3 words>"
    assert "&lt;b&gt;" in shown._repr_html_()
    assert "Sink" not in shown._repr_html_()
