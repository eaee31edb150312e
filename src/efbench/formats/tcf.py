"""WebLicht's Text Corpus Format, as the DTA publishes it."""

from collections.abc import Iterator

from efbench.corpus.corpus import TaggedSentence
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.xml_stream import elements, local_name

_LAYER_OF = {"token": "tokens", "sentence": "sentences", "tag": "POStags"}


def read_tcf(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """The layers refer to each other by ID, so one text's words and tags are held at a time."""
    words: dict[str, tuple[int, str]] = {}
    tags: dict[str, str] = {}
    sentences: list[tuple[int, str]] = []
    for element in elements(source, *_LAYER_OF):
        name, text = local_name(element), " ".join((element.text or "").split())
        if local_name(element.getparent()) != _LAYER_OF[name]:
            continue
        if name == "token":
            words[element.get("ID")] = element.sourceline, text
        elif name == "tag":
            tags.update(dict.fromkeys(element.get("tokenIDs", "").split(), text))
        else:
            sentences.append((element.sourceline, element.get("tokenIDs", "")))
    if words and not sentences:
        raise source.error(1, "the text has tokens but no sentences.")
    for line, ids in sentences:
        if missing := [token for token in ids.split() if token not in words]:
            raise source.error(line, f"the sentence names a token {missing[0]!r} that does not exist.")
        yield [options.token(source, *words[token], tags.get(token)) for token in ids.split()]
