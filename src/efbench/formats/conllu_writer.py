"""Writing CoNLL-U with its ten standard columns, in the composed Unicode that the format prescribes."""

import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import PARAGRAPH, UNITS, WORD_ID
from efbench.formats import fresh as kinds
from efbench.formats.cells import UNTAGGED, value_of
from efbench.formats.conllu import STANDARD_COLUMNS, with_scores
from efbench.formats.conllu_metadata import (
    ATTRIBUTE_PREFIX,
    CITED_UNITS,
    GLUED,
    PLAIN_ATTRIBUTES,
    misc_value,
)
from efbench.formats.edits import concatenated, constant, placed
from efbench.formats.fresh import Fresh, format_writer
from efbench.formats.interleaving import Spelt, interleave

_HOLDS = {
    kinds.LAYERS,
    kinds.SPACING,
    kinds.MULTIWORD_TOKENS,
    kinds.SENTENCE_IDS,
    kinds.SENTENCE_ATTRIBUTES,
    kinds.DOCUMENTS,
    kinds.DOCUMENT_ATTRIBUTES,
    kinds.OFFSETS,
    WORD_ID,
    *UNITS,
}


@format_writer(_HOLDS, always_utf8=True)
def write_conllu(blocks: Iterable[Fresh]) -> Iterator[bytes]:
    """Metadata goes into comments and MISC, and so do the columns that CoNLL-U lacks."""
    return map(_sentences, blocks)


def _sentences(fresh: Fresh) -> bytes:
    text = fresh.block.text
    places = np.arange(text.n_tokens) - np.repeat(text.offsets[:-1], text.lengths)
    ids = Labels(places, tuple(f"{place + 1}\t" for place in range(text.lengths.max())))
    token_items = _token_items(fresh)
    pieces: list[Labels | Spelt] = [Spelt.at(text.offsets[:-1], text.n_tokens, _comments(fresh))]
    if len(fresh.block.surface.forms) < text.n_tokens:
        pieces.append(_range_lines(fresh.block, places, token_items))
    pieces += [ids, text.words.normalised()]
    gap = ""
    for column in STANDARD_COLUMNS[2:-1]:
        if column in fresh.values:
            pieces.append(Spelt.of(fresh.values[column].normalised(), f"{gap}\t"))
            gap = ""
        else:
            gap += f"\t{UNTAGGED}"
    pieces.append(Spelt.of(_misc(fresh, token_items).normalised(), f"{gap}\t"))
    return interleave([*pieces, fresh.endings("\n", "\n\n")])


def _comments(fresh: Fresh) -> bytes:
    """The lines before each sentence, with `END` after those of each."""
    first_words = fresh.block.text.offsets[:-1]
    n_sentences = len(first_words)
    comments: list[Labels | Spelt] = [_document_lines(fresh)]
    if PARAGRAPH in fresh.units:
        paragraphs = fresh.units[PARAGRAPH].starts.take(first_words)
        comments.append(paragraphs.mapped(lambda name: f"# newpar id = {name}\n" if name else "# newpar\n"))
    pairs = {"sent_id": fresh.sentence_ids}
    pairs |= {kind: fresh.units[kind].names.take(first_words) for kind in CITED_UNITS if kind in fresh.units}
    comments += [Spelt.of(labels, f"# {key} = ", "\n") for key, labels in pairs.items()]
    everywhere = np.ones(n_sentences, bool)
    texts = Spelt(np.arange(n_sentences), _running_text(fresh.block))
    comments += [constant("# text = ", everywhere), texts, constant("\n", everywhere)]
    for key, labels in fresh.sentence_attributes.items():
        comments.append(Spelt.of(labels, f"# {'sentence_' * (key in (*pairs, 'text'))}{_key(key)} = ", "\n"))
    return unicodedata.normalize("NFC", interleave(comments, ended=everywhere).decode()).encode()


def _document_lines(fresh: Fresh) -> Labels:
    documents = {}
    for sentence, name, attributes in fresh.document_starts():
        lines = [f"newdoc id = {name}" if name else "newdoc"]
        for key, value in attributes.items():
            lines.append(f"{key if key in PLAIN_ATTRIBUTES else ATTRIBUTE_PREFIX + _key(key)} = {value}")
        documents[sentence] = "".join(f"# {line}\n" for line in lines)
    return placed(Labels.of(documents.values()), np.fromiter(documents, np.int64), fresh.block.text.n_sentences)


def _key(name: str) -> str:
    return "_".join(name.replace("=", " ").split())


def _running_text(block: Block) -> bytes:
    """Each sentence as its tokens are spaced, with `END` after it."""
    surface = block.surface
    is_last = np.zeros(len(surface.forms), bool)
    is_last[surface.sentence_offsets(block.text)[1:] - 1] = True
    return interleave([surface.forms, constant(" ", surface.spaced() & ~is_last)], ended=is_last)


def _token_items(fresh: Fresh) -> Labels:
    """The items of MISC that belong to a surface token, and not to its words. `TokenRange` is UDPipe's name."""
    spaced = fresh.block.surface.spaced()
    if fresh.offsets is None:
        return constant(GLUED, ~spaced)
    rows = zip(spaced.tolist(), fresh.offsets.starts.tolist(), fresh.offsets.ends.tolist(), strict=True)
    items = tuple(f"{'' if is_spaced else GLUED + '|'}TokenRange={start}:{end}" for is_spaced, start, end in rows)
    return Labels(np.arange(len(items)), items)


def _range_lines(block: Block, places: Ints, token_items: Labels) -> Spelt:
    surface = block.surface
    tokens = np.flatnonzero(surface.lengths > 1)
    firsts = surface.offsets[tokens]
    lasts = surface.offsets[tokens + 1] - 1
    numbers = tuple(map(str, range(1, places.max() + 2)))
    cells = [
        Spelt.of(Labels(places[firsts], numbers), after="-"),
        Spelt.of(Labels(places[lasts], numbers), after="\t"),
        Spelt.of(surface.forms.take(tokens).normalised(), after=f"\t{UNTAGGED}" * 7),
        Spelt.of(token_items.take(tokens).filled(UNTAGGED), "\t", "\n"),
    ]
    return Spelt.at(firsts, block.text.n_tokens, interleave(cells, ended=np.ones(len(tokens), bool)))


def _misc(fresh: Fresh, token_items: Labels) -> Labels:
    surface = fresh.block.surface
    own = token_items.where(surface.lengths == 1)
    misc = Labels(np.repeat(own.ids, surface.lengths), own.names)
    if "misc" in fresh.values:
        given = fresh.values["misc"].mapped(value_of)
        misc = concatenated([misc, constant("|", misc.present() & given.present()), given])
    items = {name: labels.mapped(value_of) for name, labels in fresh.columns.items() if name not in STANDARD_COLUMNS}
    items |= _units_within_sentences(fresh)
    if fresh.word_ids is not None:
        items[WORD_ID] = fresh.word_ids
    if not items:
        return misc.filled(UNTAGGED)
    # Scores come with their own escapes.
    escaped = {name: labels if name in fresh.scores else labels.mapped(misc_value) for name, labels in items.items()}
    return with_scores(misc, escaped)


def _units_within_sentences(fresh: Fresh) -> dict[str, Labels]:
    """The new unit's name where it changes within a sentence, or `_` where one ends and none starts."""
    is_inner = np.ones(fresh.block.text.n_tokens, bool)
    is_inner[fresh.block.text.offsets[:-1]] = False
    items = {}
    for kind, unit in fresh.units.items():
        changes = is_inner & (unit.starts.present() | unit.ends)
        if kind in CITED_UNITS and changes.any():
            items[kind] = unit.names.filled(UNTAGGED).where(changes)
    return items
