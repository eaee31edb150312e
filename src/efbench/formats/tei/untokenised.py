"""TEI with running text, which a segmenter cuts into sentences and words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from efbench.arrays import offsets_of, spans
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE
from efbench.corpus.metadata import Metadata, Offsets
from efbench.corpus.surface import Segmented, Surface
from efbench.corpus.text import Text
from efbench.formats.edits import placed
from efbench.formats.options import ReadOptions
from efbench.formats.raw import segment, segmented_block
from efbench.formats.tei.given_words import GivenWords
from efbench.formats.tei.new_markup import UntokenisedOriginal
from efbench.formats.tei.passages import Passage
from efbench.formats.tei.reading_order import Reading
from efbench.formats.tei.running_text import RunningText, given_word
from efbench.formats.tei.structure import Whereabouts, name_of
from efbench.formats.xml_events import XmlFile

BLOCK_BYTES = 1 << 19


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
    given = GivenWords.of(running, segmented)
    xml = file.take(end)
    original = UntokenisedOriginal(xml, reading.record_place, given.elements, running, segmented, takes_element, given)
    block = segmented_block(
        file.source,
        segmented,
        running.lines_at(segmented.starts),
        sentence_ids=sentence_ids,
        documents=whereabouts.documents(),
        metadata=partial(_metadata, whereabouts, original),
        format="tei",
        original=original,
    )
    return given.with_layers(block)


def _metadata(whereabouts: Whereabouts, original: UntokenisedOriginal) -> Metadata:
    """Offsets count all characters of the file, those of its markup too."""
    metadata = whereabouts.metadata(original.given.ids())
    xml, running, segmented = original.xml, original.running, original.segmented
    if xml.encoding.startswith("utf-16"):
        return metadata
    starts = xml.characters_before(running.first_bytes(segmented.starts))
    ends = xml.characters_before(running.end_bytes(segmented.ends - 1))
    return replace(metadata, offsets=Offsets(starts, ends))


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
    runs_on = is_given | (lacks_stop & running.has_verse_end(previous_ends, starts))
    runs_on &= own_passages == running.passages_at(previous_ends - 1)
    # Verse without any punctuation is still cut now and then.
    run_starts = np.maximum.accumulate(np.where(runs_on, 0, text.offsets[1:-1]))
    stretches = (text.offsets[1:-1] - run_starts) // (LONGEST_SENTENCE // 2)
    runs_on &= is_given | (np.diff(stretches, prepend=0) <= 0)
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
