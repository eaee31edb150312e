"""TreeTagger's vertical text: word, tag and perhaps lemma, with lines of XML markup between them."""

import re
from collections.abc import Iterator

from efbench.corpus.corpus import NEW_DOCUMENT, TaggedSentence
from efbench.corpus.sentence_ends import cut_at_full_stops
from efbench.formats.layout import Layout
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

_MARKUP = re.compile(r"\s*<(/?)([\w:.-]+|[?!])[^\t]*>\s*")
_DOCUMENTS = ("text", "doc")
_BREAKS = ("s", "p", *_DOCUMENTS)


def markup(line: str) -> tuple[str, bool] | None:
    """The element's name and whether it opens. A line with a tab is a token, even if its word looks like markup."""
    found = _MARKUP.fullmatch(line) if "<" in line else None
    return found and (found[2].lower(), not found[1])


def ends_sentence(line: str) -> bool:
    element = markup(line)
    return element[0] in _BREAKS if element else not line.strip(" \t")


def read_vertical(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """`<s>` or blank lines mark sentences; a file with neither is cut at full stops."""
    layout, marked = None, False
    tokens: list[tuple[str, str]] = []

    def sentences() -> list[list[tuple[str, str]]]:
        return [tokens] * bool(tokens) if marked else cut_at_full_stops(tokens, [word for word, _ in tokens])

    for number, line in source.lines(options.encoding):
        name, opens = markup(line) or ("", False)
        if ends_sentence(line):
            marked |= name == "s" or (not name and bool(tokens))
            yield from sentences()
            tokens = []
            if opens and name in _DOCUMENTS:
                yield NEW_DOCUMENT
        elif not name:
            cells = [cell.strip(" ") for cell in line.split("\t")]
            layout = layout or Layout.without_header(source, number, cells, options, usual_width=3)
            tokens.append(layout.token(source, number, cells, options))
    yield from sentences()
