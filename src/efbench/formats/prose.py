"""What the formats of running text with markup share: HTML, Markdown, subtitles and Word files."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from efbench.corpus.block import Block
from efbench.formats import chunks
from efbench.formats.options import ReadOptions
from efbench.formats.raw import Passage, passages_block
from efbench.formats.sources import Source

log = logging.getLogger(__name__)


def prose_blocks(
    source: Source, options: ReadOptions, paragraphs: Iterable[Passage], attributes: Mapping[str, str | None]
) -> Iterator[Block]:
    """The paragraphs of one document, some thousand at a time. `attributes` are its title, author and date."""
    batch: list[Passage] = []
    known = {name: value for name, value in attributes.items() if value}
    offset = 0  # In the text alone, with a blank line between its paragraphs.
    for paragraph in paragraphs:
        if batch and offset - batch[0].offset >= chunks.CHUNK_BYTES:
            yield passages_block(source, options, batch)
            batch = []
        if text := paragraph.text.strip():
            batch.append(Passage(text, paragraph.line, attributes=None if offset else known, offset=offset))
            offset += len(text) + 2
    yield passages_block(source, options, batch or [Passage("", 1)])


def warn_of_parts(source: Source, options: ReadOptions, parts: Counter[str]) -> None:
    """Count and name the parts of a file that hold text but are not read."""
    if +parts and not options.quiet:
        counts = ", ".join(f"{name} ({count:,})" for name, count in (+parts).items())
        log.warning("%s: passing over what is no running text: %s", source.name, counts)
