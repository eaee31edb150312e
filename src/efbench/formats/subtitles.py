"""The running text of subtitles: SubRip, WebVTT and SubStation Alpha."""

import html
import re
from collections.abc import Iterator

from efbench.corpus.block import Block
from efbench.errors import InputError
from efbench.formats.options import ReadOptions
from efbench.formats.prose import prose_blocks
from efbench.formats.raw import Passage
from efbench.formats.sources import Source

_CUE = re.compile(r"^.*-->.*(?:\n.+)*", re.MULTILINE)
_WRAPPED = re.compile(r"\s*\n\s*(?![-–—])")  # A dash starts another speaker's line.


def read_subtitles(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read what is said, without times and styles. A sentence runs on from one subtitle to the next."""
    import pysubs2

    text = "\n".join(re.split(r"\r\n|\r|\n", source.text(options.encoding)))
    if not text.strip():
        return prose_blocks(source, options, [], {})
    if text.lstrip().startswith("WEBVTT"):
        text = _cues_alone(text)
    try:
        subtitles = pysubs2.SSAFile.from_string(text)
    except (pysubs2.exceptions.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"{source.name} has no subtitles that can be read ({error}).") from error
    said = "\n".join(event.plaintext for event in subtitles if event.is_text)
    said = html.unescape(said) if subtitles.format == "vtt" else said
    attributes = {"title": subtitles.info.get("Title")}
    return prose_blocks(source, options, [Passage(_WRAPPED.sub(" ", said), 1)], attributes)


def _cues_alone(text: str) -> str:
    """pysubs2 would take WebVTT's notes, the names of its cues and the times within them for what is said."""
    return "\n\n".join(["WEBVTT", *(re.sub(r"<[\d:.]+>", "", cue) for cue in _CUE.findall(text))]) + "\n"
