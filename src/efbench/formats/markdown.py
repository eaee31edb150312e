"""The running text of a Markdown file."""

import re
from collections import Counter
from collections.abc import Iterator

from efbench.corpus.block import Block
from efbench.formats.html import paragraphs_of, parsed
from efbench.formats.options import ReadOptions
from efbench.formats.prose import prose_blocks, warn_of_parts
from efbench.formats.raw import Passage
from efbench.formats.sources import Source

_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n(---|\.\.\.)[ \t]*(?=\n|$)", re.DOTALL)
_NOTE = re.compile(r"^(\[\^[^\]\s]+\]):[ \t]*", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^[^\]\s]+\]")
_ATTRIBUTE = re.compile(r"""^(title|author|date):[ \t]*["']?(.*?)["']?[ \t]*$""", re.MULTILINE)


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read the text as CommonMark shows it, without listings of code. YAML front matter gives title and author."""
    text = "\n".join(re.split(r"\r\n|\r|\n", source.text(options.encoding)))
    front_matter = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    body = "\n" * front_matter.count("\n") + text.removeprefix(front_matter)
    passed_over: Counter[str] = Counter()
    attributes = dict(_ATTRIBUTE.findall(front_matter))
    yield from prose_blocks(source, options, _paragraphs(source, _with_notes_as_items(body), passed_over), attributes)
    warn_of_parts(source, options, passed_over)


def _with_notes_as_items(text: str) -> str:
    """CommonMark has no footnotes, and takes a short one for a link's address. Their marks are no words."""
    marks = set(_NOTE.findall(text))
    return _NOTE_MARK.sub(lambda mark: "" if mark[0] in marks else mark[0], _NOTE.sub("-   ", text))


def _paragraphs(source: Source, text: str, passed_over: Counter[str]) -> Iterator[Passage]:
    """Each is rendered as HTML, since Markdown may hold some."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    line = 1
    for token in markdown.parse(text):
        line = token.map[0] + 1 if token.map else line
        if token.type in ("fence", "code_block"):
            passed_over["code"] += 1
        elif token.type in ("inline", "html_block"):
            page = parsed(source, "<body>" + markdown.renderer.render([token], markdown.options, {}))
            yield from (Passage(paragraph.text, line) for paragraph in paragraphs_of(page, passed_over))
