"""Reading TEI, by what the start of a file shows of it."""

import logging
from collections.abc import Iterator
from itertools import chain

from efbench.corpus.block import Block
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.tei.passages import passages_of
from efbench.formats.tei.reading_order import Reading
from efbench.formats.tei.selection import Selection
from efbench.formats.tei.tokenised import read_tokenised
from efbench.formats.tei.untokenised import read_untokenised
from efbench.formats.xml_events import OPEN, TEXT, Event, XmlFile

log = logging.getLogger(__name__)

_JUDGED_BYTES = 1 << 20
_JUDGED_WORDS = 200
_WORDS = ("w", "tok")
_BESIDE_THE_TEXT = ("front", "back", "head", "note", "speaker")


def read_tei(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The blocks of a TEI file. Its start shows whether it is tokenised."""
    selection = Selection.of(options)
    file = XmlFile(source)
    events = iter(file)
    start = _start_of(events)
    selection = _with_some_text(selection, start, source.name)
    is_tokenised = _is_tokenised(start, selection, must_have_words=not options.segmenter)

    reading = Reading(selection, start)
    found = passages_of(reading.events(chain(iter(start), events)), file.is_utf8)
    del start
    read = read_tokenised if is_tokenised else read_untokenised
    yield from read(file, reading, found, options)
    if not options.quiet:
        reading.report(source.name)


def _start_of(events: Iterator[Event]) -> list[Event]:
    """The header, however long that is, and the start of the text."""
    start = []
    limit = _JUDGED_BYTES
    for event in events:
        start.append(event)
        if event.start > limit:
            if not any(outer.name in ("teiHeader", "facsimile", "standOff") for outer in event.ancestors()):
                break
            limit += _JUDGED_BYTES
    return start


def _with_some_text(selection: Selection, start: list[Event], name: str) -> Selection:
    """If a file has nothing but a translation, or nothing in the language that it declares, that is its text."""
    trial = Reading(selection, start)
    for event in trial.events(iter(start)):
        is_text = event.kind is TEXT and not event.name.isspace()
        if is_text and not any(outer.name in _BESIDE_THE_TEXT for outer in event.ancestors()):
            return selection
    if part := trial.main_other_text():
        log.debug("%s: taking %s for the text itself", name, part)
        return selection.including(part)
    return selection


def _is_tokenised(start: list[Event], selection: Selection, must_have_words: bool) -> bool:
    """Whether, in the passages that have `<w>`, more words stand in it than outside."""
    if not any(event.kind is OPEN and event.name in _WORDS for event in start):
        return False
    n_marked = 0
    n_loose = 0
    for passage in passages_of(Reading(selection, start).events(iter(start))):
        if n_words := sum(event.kind is OPEN and event.name in _WORDS for event in passage.events):
            n_marked += n_words
            n_loose += sum(map(_n_loose_words, passage.events))
        if n_marked > _JUDGED_WORDS:
            break
    return n_marked > 0 and (must_have_words or n_marked >= n_loose)


def _n_loose_words(event: Event) -> int:
    if event.kind is not TEXT or any(outer.name in _WORDS for outer in event.ancestors()):
        return 0
    return sum(any(map(str.isalpha, word)) for word in event.name.split())
