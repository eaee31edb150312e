"""Writing `<s>`, `<w>` and `<pc>` into TEI with running text."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from efbench.arrays import Bools, Ints, spans
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmented
from efbench.formats.edits import Edits, concatenated, constant, framed
from efbench.formats.tei.attributes import for_new_words
from efbench.formats.tei.given_words import GivenWords
from efbench.formats.tei.original import TeiOriginal
from efbench.formats.tei.placement import SENTENCE, WORD, Markup, Parts
from efbench.formats.tei.running_text import RunningText
from efbench.formats.xml_edits import attribute, attribute_texts, insertions
from efbench.formats.xml_events import WholeText

_PART_ATTRIBUTES = ("", ' part="I"', ' part="F"', ' part="M"')


@dataclass(frozen=True, eq=False)
class UntokenisedOriginal(TeiOriginal):
    """The bytes of running text. The places in `segmented` count in `running.spelt`.

    A sentence gets an `<s>` if it `takes_element`.
    """

    running: RunningText
    segmented: Segmented
    takes_element: Bools
    given: GivenWords

    def edits(self, values: Mapping[str, Labels]) -> list[Edits]:
        """The new elements, in the order in which those at one place must stand."""
        if not self.given.n_words:
            return []
        markup = Markup(self.running)
        open_sentences, close_sentences = self._sentence_tags(markup)
        open_words, close_words = self._word_tags(markup, values)
        of_given = {name: labels.take(self.given.words) for name, labels in values.items()}
        given = self.words.edits(self.xml, of_given) if len(self.given.words) else []
        return [*close_words, *close_sentences, *open_sentences, *open_words, *given]

    def _sentence_tags(self, markup: Markup) -> tuple[list[Edits], list[Edits]]:
        segmented = self.segmented
        bounds = segmented.surface.sentence_offsets(segmented.text)
        firsts, lasts = bounds[:-1][self.takes_element], bounds[1:][self.takes_element] - 1
        parts = markup.parts(SENTENCE, segmented.starts[firsts], segmented.ends[lasts])
        name = f"{self.xml.prefix}s"
        opening = framed(_part_attributes(parts), f"<{name}", ">")
        closing = constant(f"</{name}>", np.ones(len(parts.ends), bool))
        return [insertions(parts.starts, opening)], [insertions(parts.ends, closing)]

    def _word_tags(self, markup: Markup, values: Mapping[str, Labels]) -> tuple[list[Edits], list[Edits]]:
        segmented = self.segmented
        surface = segmented.surface
        new = np.delete(np.arange(len(surface.forms)), self.given.tokens)
        parts = markup.parts(WORD, segmented.starts[new], segmented.ends[new])
        tokens = new[parts.owners]
        is_first = np.diff(tokens, prepend=-1) > 0
        is_one_word = surface.lengths[tokens] == 1
        names = Labels(self._is_punctuation(markup)[tokens].astype(np.int32), ("w", "pc"))
        attributes = attribute_texts(for_new_words(values))

        def at_first_words(labels: Labels) -> Labels:
            return Labels(labels.ids[surface.offsets[tokens]], labels.names).where(is_first & is_one_word)

        openings = [
            framed(names, f"<{self.xml.prefix}"),
            *map(at_first_words, attributes),
            constant(' join="right"', self._needs_join()[tokens] & is_first),
            framed(_part_attributes(parts), after=">"),
        ]
        closings = [
            *self._inner_words(tokens, parts.ends, np.flatnonzero(is_first & ~is_one_word), attributes),
            insertions(parts.ends, framed(names, f"</{self.xml.prefix}", ">")),
        ]
        return [insertions(parts.starts, labels) for labels in openings], closings

    def _needs_join(self) -> Bools:
        """Readers take words without any white space between them for spaced ones, unless `join` says otherwise."""
        surface = self.segmented.surface
        is_inner = np.ones(len(surface.forms), bool)
        is_inner[surface.sentence_offsets(self.segmented.text)[1:] - 1] = False
        return is_inner & ~(surface.spaced() & is_inner).any()

    def _is_punctuation(self, markup: Markup) -> Bools:
        """For each token, whether it goes into `<pc>`, which can hold hardly any other element."""
        segmented = self.segmented
        has_no_letters = ~segmented.surface.forms.satisfy(lambda form: any(map(str.isalnum, form)))
        is_plain = ~markup.has_tags(segmented.starts, segmented.ends) & (segmented.surface.lengths == 1)
        morphemes = sorted(event.start for event in self.running.events if _is_morpheme(event))
        firsts = np.searchsorted(morphemes, self.running.first_bytes(segmented.starts))
        has_morpheme = np.searchsorted(morphemes, self.running.end_bytes(segmented.ends - 1)) > firsts
        return has_no_letters & is_plain & ~has_morpheme

    def _inner_words(self, tokens: Ints, places: Ints, chosen: Ints, attributes: list[Labels]) -> list[Edits]:
        """An empty `<w>` for each word of a multiword token."""
        if not len(chosen):
            return []
        surface = self.segmented.surface
        lengths = surface.lengths[tokens[chosen]]
        words = spans(surface.offsets[tokens[chosen]], lengths)
        forms = self.segmented.text.words.take(words).mapped(partial(attribute, "norm"))
        elements = concatenated([forms, *(labels.take(words) for labels in attributes)])
        return [insertions(np.repeat(places[chosen], lengths), framed(elements, f"<{self.xml.prefix}w", "/>"))]


def _is_morpheme(event: object) -> bool:
    return isinstance(event, WholeText) and event.element is not None and event.element.name == "m"


def _part_attributes(parts: Parts) -> Labels:
    """Where other markup is in the way, an element comes in an initial, some middle and a final part."""
    has_next = np.diff(parts.owners, append=-1) == 0
    has_previous = np.diff(parts.owners, prepend=-1) == 0
    return Labels(has_next + 2 * has_previous, _PART_ATTRIBUTES)
