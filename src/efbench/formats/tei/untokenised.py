"""TEI with running text, into which `<s>`, `<w>` and `<pc>` are written. The few that it may have are kept."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of, spans
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE
from efbench.corpus.metadata import Metadata
from efbench.corpus.surface import Segmented, Surface
from efbench.corpus.text import Text
from efbench.formats.edits import Edits, concatenated, constant, framed, placed
from efbench.formats.options import ReadOptions
from efbench.formats.raw import segment, segmented_block
from efbench.formats.tei.attributes import WordElements, for_new_words
from efbench.formats.tei.original import TeiOriginal
from efbench.formats.tei.passages import Passage
from efbench.formats.tei.placement import SENTENCE, WORD, Markup, Parts
from efbench.formats.tei.reading_order import Reading
from efbench.formats.tei.running_text import RunningText, given_word
from efbench.formats.tei.structure import Whereabouts, name_of
from efbench.formats.xml_edits import attribute, attribute_texts, insertions
from efbench.formats.xml_events import WholeText, XmlFile

BLOCK_BYTES = 1 << 19

_PART_ATTRIBUTES = ("", ' part="I"', ' part="F"', ' part="M"')


def read_untokenised(
    file: XmlFile, reading: Reading, passages: Iterable[Passage], options: ReadOptions
) -> Iterator[Block]:
    """Blocks of the words that `options.segmenter` finds."""
    held: list[Passage] = []
    start = 0
    for passage in passages:
        held.append(passage)
        if passage.end and passage.end - start > BLOCK_BYTES:
            yield _block(file, reading, options, held, passage.end)
            held = []
            start = passage.end
    yield _block(file, reading, options, held, None)


def _block(file: XmlFile, reading: Reading, options: ReadOptions, held: list[Passage], end: int | None) -> Block:
    running = RunningText.of(held, file.is_utf8)
    segmented = segment(file.source, options, running.text)
    segmented = segmented._replace(
        starts=running.origins[segmented.starts], ends=running.origins[segmented.ends - 1] + 1
    )
    if running.is_whole.any():
        segmented = _with_whole_texts(segmented, running)
    segmented = _in_order(_with_the_file_s_sentences(segmented, running, held), running)

    text, surface = segmented.text, segmented.surface
    own_passages = running.passages_at(segmented.starts[surface.sentence_offsets(text)[:-1]])
    takes_element = np.array([passage.takes_sentences for passage in held], bool)[own_passages]
    sentence_ids = Labels.of(name_of(passage.sentence) for passage in held).take(own_passages)
    whereabouts = reading.structure.take(text, np.repeat(running.first_bytes(segmented.starts), surface.lengths), end)
    given = _GivenWords.of(running, segmented)
    block = segmented_block(
        file.source,
        segmented,
        running.lines_at(segmented.starts),
        sentence_ids=sentence_ids,
        documents=whereabouts.documents(),
        metadata=partial(given.metadata, whereabouts),
        format="tei",
        original=_Original(
            file.take(end), reading.record_place, given.elements, running, segmented, takes_element, given
        ),
    )
    return given.with_layers(block)


def _with_whole_texts(segmented: Segmented, running: RunningText) -> Segmented:
    """Tokens that share text which no markup may cut become one multiword token. A given `<w>` is one word."""
    text, surface = segmented.text, segmented.surface
    first_events = running.events_at(segmented.starts)
    last_events = running.events_at(segmented.ends - 1)
    goes_on = np.append(False, (first_events[1:] == last_events[:-1]) & running.is_whole[first_events[1:]])
    kept = np.flatnonzero(~goes_on[: len(first_events)])
    lasts = np.append(kept[1:], len(first_events))[: len(kept)] - 1
    starts, ends = segmented.starts[kept], segmented.ends[lasts]
    is_given = np.array([bool(given_word(event)) for event in running.events], bool)[first_events[kept]]

    changed = np.flatnonzero((lasts > kept) | is_given)
    seen_starts, seen_ends = (np.searchsorted(running.origins, places[changed]).tolist() for places in (starts, ends))
    spelt = Labels.of(" ".join(running.text[a:b].split()) for a, b in zip(seen_starts, seen_ends, strict=True))
    forms = placed(spelt, changed, len(kept)).otherwise(surface.forms.take(kept))

    lengths = np.where(is_given, 1, surface.offsets[lasts + 1] - surface.offsets[kept])
    offsets = offsets_of(lengths)
    kept_words = spans(surface.offsets[kept], lengths)
    of_given = placed(forms.take(np.flatnonzero(is_given)), offsets[:-1][is_given], len(kept_words))
    words = of_given.otherwise(text.words.take(kept_words))
    sentences = np.unique(offsets[np.searchsorted(kept, surface.sentence_offsets(text))])
    space_after = running.has_own_characters(ends, np.append(starts[1:], len(running.spelt))[: len(kept)])
    seen = None if segmented.seen is None else of_given.otherwise(segmented.seen.take(kept_words))
    return Segmented(Text(words, sentences), Surface(forms, offsets, space_after), starts, ends, seen)


def _with_the_file_s_sentences(segmented: Segmented, running: RunningText, held: list[Passage]) -> Segmented:
    """Where the file has `<s>`, that is the sentence. And without punctuation, a verse line ends none."""
    text, surface = segmented.text, segmented.surface
    firsts = surface.sentence_offsets(text)[1:-1]
    starts, previous_ends = segmented.starts[firsts], segmented.ends[firsts - 1]
    own_passages = running.passages_at(starts)
    is_given = np.array([passage.sentence is not None for passage in held], bool)[own_passages]
    lacks_stop = surface.forms.satisfy(lambda form: form[-1].isalnum() or form[-1] == ",")[firsts - 1]
    is_short = text.lengths[:-1] < LONGEST_SENTENCE // 2
    runs_on = is_given | (lacks_stop & is_short & running.has_verse_end(previous_ends, starts))
    runs_on &= own_passages == running.passages_at(previous_ends - 1)
    return segmented._replace(text=Text(text.words, np.delete(text.offsets, np.flatnonzero(runs_on) + 1)))


def _in_order(segmented: Segmented, running: RunningText) -> Segmented:
    """The sentences in the order in which they start, so that a note comes after the one that it stands in."""
    text, surface, starts, ends, seen = segmented
    bounds = surface.sentence_offsets(text)
    order = np.argsort(running.first_bytes(starts[bounds[:-1]]))
    if (np.diff(order) == 1).all():
        return segmented
    tokens = spans(bounds[order], np.diff(bounds)[order])
    seen = None if seen is None else seen.take(text.tokens_of(order))
    return Segmented(text.select(order), surface.take(tokens), starts[tokens], ends[tokens], seen)


@dataclass(frozen=True, eq=False)
class _GivenWords:
    """The `tokens` that stand in `<w>` or `<pc>` already. Each is one of the `words`, among `n_words` in all."""

    tokens: Ints
    words: Ints
    n_words: int
    elements: WordElements

    @classmethod
    def of(cls, running: RunningText, segmented: Segmented) -> "_GivenWords":
        events = running.events_at(segmented.starts)
        in_whole_text = np.flatnonzero(running.is_whole[events]).tolist()
        found = {token: element for token in in_whole_text if (element := given_word(running.events[events[token]]))}
        tokens = np.array(list(found), np.int64)
        elements = WordElements.of(list(found.values()), [element.attributes for element in found.values()], ())
        return cls(tokens, segmented.surface.offsets[tokens], segmented.text.n_tokens, elements)

    def with_layers(self, block: Block) -> Block:
        layers = {name: placed(read(), self.words, self.n_words) for name, read in self.elements.layers().items()}
        if not layers:
            return block
        columns = Columns("", self.elements.columns(layers).tags)
        return replace(block, layers={"": block.text.words, **layers}, columns=columns)

    def metadata(self, whereabouts: Whereabouts) -> Metadata:
        ids = self.elements.ids()
        return whereabouts.metadata(None if ids is None else placed(ids, self.words, self.n_words))


@dataclass(frozen=True, eq=False)
class _Original(TeiOriginal):
    """The places in `segmented` count in `running.spelt`. A sentence gets an `<s>` if it `takes_element`."""

    running: RunningText
    segmented: Segmented
    takes_element: Bools
    given: _GivenWords

    def edits(self, values: Mapping[str, Labels]) -> list[Edits]:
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
            framed(_part_attributes(parts), after=">"),
        ]
        closings = [
            *self._inner_words(tokens, parts.ends, np.flatnonzero(is_first & ~is_one_word), attributes),
            insertions(parts.ends, framed(names, f"</{self.xml.prefix}", ">")),
        ]
        return [insertions(parts.starts, labels) for labels in openings], closings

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
