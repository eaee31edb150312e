"""Reading XML an element at a time. Entities are not expanded and nothing is fetched."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from efbench.formats.sources import Source


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _events(source: Source) -> Iterator[tuple[str, Any]]:
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    with source.open() as stream:
        try:
            while chunk := stream.read(1 << 14):
                parser.feed(chunk)
                # A list, since events left in an abandoned parser would stay until garbage is collected.
                yield from list(parser.read_events())
            parser.close()
        except etree.XMLSyntaxError as error:
            raise source.error(error.lineno or 1, f"malformed XML ({error.msg}).") from error


def elements(source: Source, *names: str) -> Iterator[Any]:
    """The elements with these local names, each whole when it comes and forgotten afterwards."""
    inside = 0
    for event, element in _events(source):
        wanted = local_name(element) in names
        if event == "start":
            inside += wanted
            continue
        if wanted:
            inside -= 1
            yield element
        if wanted or not inside:
            element.clear(keep_tail=True)
        while not inside and element.getprevious() is not None:
            del element.getparent()[0]


def publication_year(source: Source) -> int | None:
    """From a DTA header: the year of the printed source, not that of the digital edition."""
    for description in elements(source, "sourceDesc"):
        for date in description.iterfind("{*}biblFull/{*}publicationStmt/{*}date[@type='publication']"):
            year = (date.text or "").strip()[:4]
            return int(year) if year.isdecimal() else None
    return None
