"""Writing vertical text, with a structure for each document, page, speech, paragraph, verse line and sentence."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.metadata import LINE, PAGE, PARAGRAPH, SPEAKER, UNITS, WORD_ID
from efbench.formats import fresh as kinds
from efbench.formats.cells import UNTAGGED
from efbench.formats.edits import constant, framed, placed
from efbench.formats.fresh import Fresh, format_writer
from efbench.formats.interleaving import Spelt, interleave

# Each unit's element, and the attribute for its name. Structures may overlap, which CWB and Sketch Engine allow.
ELEMENTS = {PAGE: ("page", "n"), SPEAKER: ("sp", "who"), PARAGRAPH: ("p", "n"), LINE: ("l", "n")}
COLUMNS_COMMENT = "<!-- #vrt positional-attributes: {} -->"  # As Korp's tools write it.
_HOLDS = {
    kinds.LAYERS,
    kinds.SPACING,
    kinds.SENTENCE_IDS,
    kinds.SENTENCE_ATTRIBUTES,
    kinds.DOCUMENTS,
    kinds.DOCUMENT_ATTRIBUTES,
    kinds.OFFSETS,
    WORD_ID,
    *UNITS,
}


def escape(value: str) -> str:
    """A word or a value as vertical text spells it."""
    return html.escape(value, quote=False)


def identifier(name: str) -> str:
    """A name as CWB allows it for an attribute: lower-case ASCII letters, digits and underscores."""
    plain = re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")
    return plain if plain[:1].isalpha() else f"column{plain}"


def start_tag(element: str, attributes: Mapping[str, str | None]) -> str:
    """The line that opens a structure. Of two attributes that come to have one name, the second is numbered."""
    spelt: dict[str, str] = {}
    for key, value in attributes.items():
        if value:
            name = identifier(key)
            spelt[f"{name}{len(spelt) + 1}" if name in spelt else name] = quoted(value)
    return "".join([f"<{element}", *(f' {name}="{value}"' for name, value in spelt.items()), ">\n"])


@format_writer(_HOLDS, fixed_columns=True)
def write_vertical(blocks: Iterable[Fresh]) -> Iterator[bytes]:
    """A comment names the columns, where there is more than word and tag."""
    still_open: dict[str, bool] = {}
    for fresh in blocks:
        columns = fresh.columns | {name: labels.filled(UNTAGGED) for name, labels in fresh.word_columns().items()}
        if not still_open and columns.keys() - {"tag"}:
            yield COLUMNS_COMMENT.format(" ".join(["word", *map(identifier, columns)])).encode() + b"\n"
        block = fresh.block
        glued = np.zeros(block.text.n_tokens, bool)
        glued[block.surface.offsets[1:] - 1] = ~block.surface.spaced()
        markup = [labels for labels in _markup(fresh, still_open) if labels.present().any()]
        cells = [Spelt.of(labels.mapped(escape), "\t") for labels in columns.values()]
        endings = [constant("\n<g/>", glued), fresh.endings("\n", "\n</s>\n")]
        yield interleave([*markup, block.text.words.mapped(escape), *cells, *endings])
    unclosed = [element for element, _ in reversed(ELEMENTS.values()) if still_open.get(element)]
    yield "".join(f"</{element}>\n" for element in [*unclosed, *["text"] * ("text" in still_open)]).encode()


def _markup(fresh: Fresh, still_open: dict[str, bool]) -> list[Labels]:
    """The end tags and start tags before each word, in their order. `still_open` is brought up to date."""
    documents = {
        sentence: "</text>\n" * bool(sentence or "text" in still_open) + start_tag("text", {"id": name, **attributes})
        for sentence, name, attributes in fresh.document_starts()
    }
    first_words = fresh.block.text.offsets[list(documents)]
    tags = [placed(Labels.of(documents.values()), first_words, fresh.block.text.n_tokens)]
    if documents:
        still_open["text"] = True
    for kind, unit in fresh.units.items():
        element, attribute = ELEMENTS[kind]
        has_start = unit.starts.present()
        names = unit.names.where(has_start).otherwise(unit.starts) if kind in (PAGE, LINE) else unit.starts
        # A structure that an earlier input left open was closed with that input.
        ends = unit.ends.copy()
        ends[0] &= still_open.get(element, False)
        tags = [constant(f"</{element}>\n", ends), *tags, names.mapped(partial(_named_tag, element, attribute))]
        if len(changes := np.flatnonzero(has_start | ends)):
            still_open[element] = bool(has_start[changes[-1]])
    return [*tags, fresh.before_sentences(_sentence_tags(fresh))]


def _named_tag(element: str, attribute: str, name: str) -> str:
    return start_tag(element, {attribute: name})


def _sentence_tags(fresh: Fresh) -> Labels:
    attributes = {"id": fresh.sentence_ids} if fresh.has_own_ids else {}
    attributes |= {key: labels for key, labels in fresh.sentence_attributes.items() if identifier(key) != "id"}
    n_sentences = fresh.block.text.n_sentences
    if not attributes:
        return constant("<s>\n", np.ones(n_sentences, bool))
    names = {identifier(key): labels for key, labels in attributes.items()}
    spelt = [framed(labels.mapped(quoted), f' {name}="', '"').filled("").strings() for name, labels in names.items()]
    return Labels(np.arange(n_sentences), tuple(f"<s{''.join(map(str, row))}>\n" for row in zip(*spelt, strict=True)))


def quoted(value: str) -> str:
    """An attribute's value as it is spelt between double quotes."""
    return escape(value).replace('"', "&quot;")
