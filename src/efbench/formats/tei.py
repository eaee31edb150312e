"""TEI with sentences `<s>` of tagged words `<w>`, as the DTA publishes it."""

from collections.abc import Iterator
from typing import Any

from efbench.corpus.corpus import TaggedSentence
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.xml_stream import elements

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read_tei(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """Words keep their historical spelling. Pieces that `@next` and `@prev` link are joined."""
    interrupted: dict[str, list[tuple[str, str]]] = {}
    for element in elements(source, "s"):
        sentence = interrupted.pop(element.get(XML_ID) or element.get("id"), [])
        for word in element.iter("{*}w", "{*}pc"):
            text = " ".join("".join(word.itertext()).split())
            if word.get("prev") and sentence:
                sentence[-1] = sentence[-1][0] + text, sentence[-1][1]
            else:
                sentence.append(options.token(source, word.sourceline, text, _tag(word)))
        if following := element.get("next"):
            interrupted[following.removeprefix("#")] = sentence
        else:
            yield sentence
    yield from interrupted.values()


def _tag(word: Any) -> str | None:
    analysis = word.find("{*}moot")
    return word.get("pos") or (None if analysis is None else analysis.get("tag"))
