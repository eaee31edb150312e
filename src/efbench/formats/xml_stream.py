"""Reading XML an element at a time, for formats that are not written in place. Nothing outside the file is fetched."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from efbench.formats.sources import Source


def local_name(element: Any) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def tags(source: Source) -> Iterator[tuple[str, Any]]:
    """`start` and `end` with each element. An element is whole only at its end."""
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        for piece, _ in source.pieces(1 << 14):
            parser.feed(piece)
            # A list, since events left in an abandoned parser would stay until garbage is collected.
            yield from list(parser.read_events())
        parser.close()
    except etree.XMLSyntaxError as error:
        raise source.error(error.lineno or 1, f"malformed XML ({error.msg}).") from error
    yield from parser.read_events()


def forget(element: Any) -> None:
    """Free an element that has been read, and those before it."""
    element.clear(keep_tail=True)
    while element.getprevious() is not None:
        del element.getparent()[0]


def elements(source: Source, *names: str) -> Iterator[Any]:
    """The elements with these local names, each whole when it comes and forgotten afterwards."""
    inside = 0
    for event, element in tags(source):
        wanted = local_name(element) in names
        if event == "start":
            inside += wanted
            continue
        if wanted:
            inside -= 1
            yield element
        if not inside:
            forget(element)
        elif wanted:
            element.clear(keep_tail=True)


def publication_year(source: Source) -> int | None:
    """From a DTA header: the year of the printed source, not that of the digital edition."""
    for description in elements(source, "sourceDesc"):
        for date in description.iterfind("{*}biblFull/{*}publicationStmt/{*}date[@type='publication']"):
            year = (date.text or "").strip()[:4]
            return int(year) if year.isdecimal() else None
    return None
