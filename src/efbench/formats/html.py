"""The running text of an HTML page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from efbench.corpus.block import Block
from efbench.corpus.metadata import AUTHOR, DATE, TITLE
from efbench.formats.options import ReadOptions
from efbench.formats.prose import prose_blocks, warn_of_parts
from efbench.formats.raw import Passage
from efbench.formats.sources import Source

if TYPE_CHECKING:
    from lxml.html import HtmlElement

# A word or a sentence runs on through these. Any other element ends a paragraph.
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd label mark nobr q rb rp rt ruby s "  # noqa: SIM905
    "samp script small span strike strong style sub sup svg time tt u var wbr".split()
)
_NEVER_SHOWN = ("head", "title", "script", "style", "template", "rp")
_NO_RUNNING_TEXT = ("nav", "noscript", "svg", "math", "rt", "del", "button", "select", "textarea", "iframe")
_END_OF_PAGE = re.compile(r"</(body|html)\s*>", re.IGNORECASE)  # Browsers show what follows it, and lxml drops that.
_SPACES = re.compile(r"[ \t\r\n\f]+")


def read_html(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read a page's text, without its head, scripts, navigation, controls and listings of code."""
    page = parsed(source, source.text(options.encoding))
    passed_over: Counter[str] = Counter()
    attributes = {
        TITLE: page.findtext(".//head/title"),
        **{name: next(iter(page.xpath(f"//meta[@name='{name}']/@content")), None) for name in (AUTHOR, DATE)},
    }
    yield from prose_blocks(source, options, paragraphs_of(page, passed_over), attributes)
    warn_of_parts(source, options, passed_over)


def parsed(source: Source, text: str) -> HtmlElement:
    """The tree of a page or of a piece of one."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(_END_OF_PAGE.sub("", text).encode() or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        if page is not None:  # The parser gives up in silence, with half of the page.
            raise source.error(
                error.line, f"the HTML cannot be read on ({error.message.partition(', use ')[0].strip()})."
            )
    return html.Element("html") if page is None else page


def paragraphs_of(page: HtmlElement, passed_over: Counter[str]) -> Iterator[Passage]:
    """The text of each heading, paragraph, item and cell. Only `<br>` and `<pre>` break lines."""
    from lxml import etree

    pieces: list[str] = []
    line = 1
    n_open_pre = 0
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        starts = event == "start"
        if element.tag not in _INLINE:
            yield Passage("".join(pieces), line)
            pieces = []
            line = element.sourceline or line
        if element.tag == "pre":
            n_open_pre += 1 if starts else -1
        if starts and _is_passed_over(element, passed_over):
            walk.skip_subtree()
        elif starts and element.tag == "br":
            pieces.append("\n")
        elif text := element.text if starts else element.tail:
            pieces.append(text if n_open_pre else _SPACES.sub(" ", text))
    yield Passage("".join(pieces), line)


def _is_passed_over(element: HtmlElement, passed_over: Counter[str]) -> bool:
    if element.tag in _NEVER_SHOWN:
        return True
    if _is_footnote_mark(element):
        passed_over["footnote marks"] += 1
        return True
    is_listing = element.tag == "pre" and element.find("code") is not None
    if not (is_listing or element.tag in _NO_RUNNING_TEXT or "hidden" in element.attrib):
        return False
    passed_over["code" if is_listing else f"<{element.tag}>"] += bool(element.text_content().strip())
    return True


def _is_footnote_mark(element: HtmlElement) -> bool:
    """A link within the page that is raised, or that says what it is."""
    if element.tag not in ("a", "sup"):
        return False
    link = element if element.tag == "a" else element.find("a")
    if link is None or not link.get("href", "").startswith("#"):
        return False
    is_raised = element.tag == "sup" or element.find("sup") is not None
    return is_raised or any("noteref" in link.get(name, "") for name in ("role", "epub:type"))
