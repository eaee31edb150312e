"""Writing new TEI, which is valid under `tei_all`, from the words of any format."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from urllib.parse import quote

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import LINE, PAGE, PARAGRAPH, SPEAKER, UNITS, WORD_ID
from efbench.formats import fresh as kinds
from efbench.formats.edits import constant, framed, placed, refuse_scores
from efbench.formats.fresh import Fresh, Unit, format_writer
from efbench.formats.interleaving import interleave
from efbench.formats.tei.attributes import for_new_words, new_columns
from efbench.formats.tei.content_models import TEI_NAMESPACE
from efbench.formats.tei.header import header_for
from efbench.formats.tei.structure import NO_LINE
from efbench.formats.xml_edits import attribute, attribute_texts, escaped

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NAMESPACE = attribute("xmlns", TEI_NAMESPACE)
_HOLDS = {
    kinds.LAYERS,
    kinds.SPACING,
    kinds.MULTIWORD_TOKENS,
    kinds.SENTENCE_IDS,
    kinds.DOCUMENTS,
    kinds.DOCUMENT_ATTRIBUTES,
    WORD_ID,
    *UNITS,
}


@format_writer(_HOLDS, always_utf8=True)
def write_tei(blocks: Iterable[Fresh]) -> Iterator[bytes]:
    """A `<TEI>` for each document, and a `<teiCorpus>` around several.

    Ids go to `n`, since `xml:id` takes only some names, and each only once. Verse lines are milestones, since they may
    cross sentences.
    """
    outline = _Outline()
    for fresh in blocks:
        refuse_scores("TEI", fresh.scores)
        columns = [outline.before_sentences(fresh), *_milestones(fresh), _sentence_tags(fresh), *_tokens(fresh)]
        yield interleave([labels for labels in columns if labels.present().any()])
    yield outline.end().encode()


class _Outline:
    """The documents, speeches and paragraphs, which hold whole sentences and stay open from block to block."""

    def __init__(self) -> None:
        self._end_of_file = ""
        self._end_of_document = ""
        self._end_of_speech = ""
        self._end_of_paragraph = ""

    def before_sentences(self, fresh: Fresh) -> Labels:
        """The end tags and start tags that come before each word."""
        text = fresh.block.text
        firsts = text.offsets[:-1]
        speeches = fresh.units.get(SPEAKER) or Unit.none(text.n_tokens)
        paragraphs = fresh.units.get(PARAGRAPH) or Unit.none(text.n_tokens)
        is_new_speech = _changes(speeches)
        if np.delete(is_new_speech, firsts).any():
            fresh.omit("changes of speaker within a sentence")
        documents = {sentence: (name, attributes) for sentence, name, attributes in fresh.document_starts()}
        is_corpus = fresh.several_files or len(documents) > 1
        changing = np.flatnonzero(fresh.documents.present() | (is_new_speech | _changes(paragraphs))[firsts])
        words = firsts[changing]

        tags = []
        speakers = speeches.names.take(words).strings()
        names = paragraphs.starts.take(words).strings()
        for sentence, word, speaker, name in zip(changing.tolist(), words.tolist(), speakers, names, strict=True):
            before = self._close_paragraph()
            if sentence in documents or is_new_speech[word]:
                before += self._close_speech()
                if sentence in documents:
                    before += self._open_document(*documents[sentence], fresh.model, is_corpus)
                before += self._open_speech(speaker)
            tags.append(before + self._open_paragraph(name))
        return placed(Labels.of(tags), words, text.n_tokens)

    def end(self) -> str:
        """All that is left to close. A file without words still gets a document."""
        start = "" if self._end_of_file else self._open_document("", {}, None, False) + self._open_paragraph(None)
        return start + self._close_paragraph() + self._close_speech() + self._end_of_document + self._end_of_file

    def _open_document(self, name: str, attributes: Mapping[str, str], model: str | None, is_corpus: bool) -> str:
        """A document that turns up after a lone first one was begun goes within that, as TEI allows."""
        start = f"<TEI{attribute('n', name) if name else ''}>\n{header_for(name, attributes, model)}<text><body>\n"
        before = self._end_of_document
        self._end_of_document = "</body></text>\n</TEI>\n"
        if self._end_of_file:
            return before + start
        if is_corpus:
            self._end_of_file = "</teiCorpus>\n"
            return f"{_DECLARATION}<teiCorpus{_NAMESPACE}>\n{header_for('Corpus', {}, model)}{start}"
        self._end_of_document = "</body></text>\n"
        self._end_of_file = "</TEI>\n"
        return f"{_DECLARATION}<TEI{_NAMESPACE}{start.removeprefix('<TEI')}"

    def _open_speech(self, speaker: str | None) -> str:
        if speaker is None:
            return ""
        self._end_of_speech = "</sp>\n"
        pointer = "".join(character if character.isalnum() else quote(character, "") for character in speaker)
        return f'<sp who="#{pointer}">\n'

    def _open_paragraph(self, name: str | None) -> str:
        """Sentences that are in no paragraph need an anonymous block."""
        element = "ab" if name is None else "p"
        self._end_of_paragraph = f"</{element}>\n"
        return f"<{element}{attribute('n', name) if name else ''}>\n"

    def _close_speech(self) -> str:
        end_tag, self._end_of_speech = self._end_of_speech, ""
        return end_tag

    def _close_paragraph(self) -> str:
        end_tag, self._end_of_paragraph = self._end_of_paragraph, ""
        return end_tag


def _changes(unit: Unit) -> Bools:
    return unit.ends | unit.starts.present()


def _milestones(fresh: Fresh) -> Iterator[Labels]:
    """The starts of pages and verse lines. One within a multiword token goes before that."""
    surface = fresh.block.surface
    first_of_token = np.repeat(surface.offsets[:-1], surface.lengths)

    def before_tokens(tags: Labels) -> Labels:
        words = np.flatnonzero(tags.present())
        return placed(tags.take(words), first_of_token[words], len(tags))

    if pages := fresh.units.get(PAGE):
        yield before_tokens(pages.starts.mapped(lambda name: f"<pb{attribute('n', name) if name else ''}/>"))
    if lines := fresh.units.get(LINE):
        names = lines.names.where(lines.starts.present())
        starts = names.mapped(lambda name: f'<milestone unit="{LINE}"{attribute("n", name)}/>')
        yield before_tokens(starts.otherwise(constant(f'<milestone unit="{NO_LINE}"/>', lines.ends)))


def _sentence_tags(fresh: Fresh) -> Labels:
    if fresh.has_own_ids:
        return fresh.before_sentences(framed(fresh.sentence_ids.mapped(partial(attribute, "n")), "<s", ">"))
    return fresh.before_sentences(constant("<s>", np.ones(fresh.block.text.n_sentences, bool)))


def _tokens(fresh: Fresh) -> list[Labels]:
    """A multiword token is a `<w>` with its text, and with an empty `<w>` for each of its words."""
    text, surface = fresh.block.text, fresh.block.surface
    n_words = text.n_tokens
    firsts, lasts = surface.offsets[:-1], surface.offsets[1:] - 1
    is_multiword = surface.lengths > 1
    is_part = np.repeat(is_multiword, surface.lengths)
    is_punctuation = ~surface.forms.satisfy(lambda form: any(map(str.isalnum, form))) & ~is_multiword
    names = Labels(is_punctuation.astype(np.int32), ("w", "pc"))
    forms = framed(surface.forms.mapped(escaped), ">")

    columns = new_columns(fresh.values)
    values = for_new_words({column: fresh.values[layer] for layer, column in columns.items()}, allowed=())
    ids = [] if fresh.word_ids is None else [fresh.word_ids.mapped(partial(attribute, "n"))]
    is_spaced = surface.spaced().copy()
    is_spaced[surface.sentence_offsets(text)[1:] - 1] = False
    return [
        placed(framed(names, "<"), firsts, n_words),
        placed(constant(' join="right"', ~surface.spaced()), firsts, n_words),
        placed(forms.where(is_multiword), firsts, n_words),
        _parts(text.words, is_part),
        *ids,
        *attribute_texts(values),
        constant("/>", is_part),
        placed(forms.where(~is_multiword), firsts, n_words),
        placed(framed(names, "</", ">"), lasts, n_words),
        placed(constant(" ", is_spaced), lasts, n_words),
        fresh.endings("", "</s>\n"),
    ]


def _parts(words: Labels, is_part: Bools) -> Labels:
    places = np.flatnonzero(is_part)
    return placed(words.take(places).mapped(lambda form: f"<w{attribute('norm', form)}"), places, len(words))
