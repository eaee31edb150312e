"""The page on which a reviewer decides about doubtful values. Its behaviour is in templates/review/."""

import hashlib
import os
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from efbench.arrays import Ints
from efbench.auditing.annotation_features import RELATION
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import CONTEXT, Review, Surroundings
from efbench.corpus.block import Block
from efbench.corpus.layer_names import FEATS, LEMMA, NAMES, UPOS, layer_of
from efbench.correcting.cuts import obstacle_to_cuts
from efbench.formats.cells import UNTAGGED
from efbench.formats.layers import UNIVERSAL_TAGS
from efbench.report.packing import packed, packed_text
from efbench.report.page import render_page
from efbench.report.review_precedents import EXAMPLE_CONTEXT, PrecedentTables
from efbench.report.suspects import HEADER
from efbench.runtime.digest import digest

MOST_ON_PAGE = 30_000
# A corpus of up to so many words is on the page whole, so that any two of its sentences can be joined.
WHOLE_CORPUS = 100_000


def review_page(review: Review, title: str, table_name: str = "decisions.tsv", folder: Path = Path()) -> str:
    """The page as one file that needs no server and no network.

    `table_name` is what it calls its export, and `folder` is where it will lie.
    """
    block = review.block
    doubts = review.doubts[:MOST_ON_PAGE]
    doubted = np.array([doubt.word for doubt in doubts], int)
    is_small = block.text.n_tokens <= WHOLE_CORPUS
    sentences = np.arange(block.text.n_sentences) if is_small else np.unique(block.text.sentence_of_token()[doubted])
    words = block.text.tokens_of(sentences)
    precedents = PrecedentTables(review)
    places = np.searchsorted(words, doubted).tolist()
    cases = [_case(doubt, place, precedents) for doubt, place in zip(doubts, places, strict=True)]
    data = {
        "purpose": review.purpose,
        "header": HEADER,
        "context": CONTEXT,
        "exampleContext": EXAMPLE_CONTEXT,
        "tableName": table_name,
        "text": packed_text(block, sentences),
        "roles": packed(block.layer(RELATION).take(words)),
        "layers": [_layer(review, column, words) for column in _columns_shown(review)],
        "cases": cases,
        "precedents": precedents.tables,
        **_tokens(block, sentences),
        **_surroundings(review, sentences),
        **_storage_keys(review, sentences, folder),
    }
    return render_page("review.html", title=title, data=data, left_out=len(review.doubts) - len(doubts))


def _case(doubt: Doubt, word: int, precedents: PrecedentTables) -> dict[str, Any]:
    return {
        "word": word,
        "column": doubt.column,
        "suggested": doubt.suggested,
        "confidence": doubt.confidence,
        "probabilities": [[value, round(probability, 3)] for value, probability in doubt.probabilities.items()],
        "precedents": precedents.numbers_for(doubt),
        **({"votes": list(doubt.votes.items())} if doubt.votes else {}),
    }


def _columns_shown(review: Review) -> list[str]:
    """The layers under review and the corpus's other usual ones. Features come last, since they take several lines."""
    others = [name for name, labels in review.block.layers.items() if layer_of(name) in NAMES and labels.names]
    return sorted(dict.fromkeys([*review.columns, *others]), key=lambda name: layer_of(name) == FEATS)


def _layer(review: Review, column: str, words: Ints) -> dict[str, Any]:
    """A layer's values, and what the editor needs to know. Its tagset `isClosed` if all of its values are listed."""
    labels = review.block.layers[column]
    layer = layer_of(column)
    values = [value for value in labels.names if value != UNTAGGED]
    features = [value.lower().split("|") for value in values]
    has_features = layer == FEATS and 2 * sum("=" in value for value in values) >= len(values)
    tagset = dict(review.tagsets.get(column, {}))
    if not tagset and UNIVERSAL_TAGS.issuperset(values) and (values or layer == UPOS):
        tagset = dict.fromkeys(sorted(UNIVERSAL_TAGS), "")
    counts = labels.counts()
    commonest = [] if layer == LEMMA else sorted(values, key=lambda value: -counts[value])
    return {
        "column": column,
        "aliases": NAMES.get(layer, ()),
        "kind": "lemma" if layer == LEMMA else "features" if has_features else "tags",
        "isClosed": bool(tagset) and layer != LEMMA,
        "isSorted": 2 * sum(own == sorted(own) for own in features if len(own) > 1)
        >= sum(len(own) > 1 for own in features),
        "offered": [[value, tagset.get(value, "")] for value in dict.fromkeys([*tagset, *commonest])],
        "values": packed(labels, words),
    }


def _tokens(block: Block, sentences: Ints) -> dict[str, Any]:
    """Multiword tokens, and the tokens that no space follows, each by its first word. Spaces may be unknown."""
    surface = block.select(sentences).surface
    multiword = np.flatnonzero(surface.lengths > 1)
    columns = surface.offsets[multiword].tolist(), surface.lengths[multiword].tolist()
    glued = None if surface.space_after is None else surface.offsets[:-1][~surface.space_after].tolist()
    forms = surface.forms.take(multiword).strings()
    return {"multiwordTokens": list(zip(*columns, forms, strict=True)), "gluedTokens": glued}


def _surroundings(review: Review, sentences: Ints) -> dict[str, Any]:
    """Which sentences follow each other in their document, and what stood around those of a batch."""
    block = review.block
    follows = (np.diff(sentences, prepend=-2) == 1) & ~block.documents.present()[sentences]
    follows &= np.diff(block.files.ids[sentences], prepend=-2) == 0
    known = review.surroundings
    around = [known[sentence] if known else Surroundings(True) for sentence in sentences.tolist()]
    return {
        "followsPrevious": [int(own.follows_previous and can) for own, can in zip(around, follows, strict=True)],
        "textBefore": {place: own.before for place, own in enumerate(around) if own.before},
        "textAfter": {place: own.after for place, own in enumerate(around) if own.after},
    }


def _storage_keys(review: Review, sentences: Ints, folder: Path) -> dict[str, Any]:
    """What the browser keeps decisions under: a link to each file, and a checksum of each sentence.

    Equal sentences are numbered. A file's own checksum tells it under another name.
    """
    block = review.block
    paths = [path or "" for path in block.files.strings()]
    seen: Counter[tuple[str, str]] = Counter()
    keys = []
    for path, words in zip(paths, block.text.sentences(), strict=True):
        checksum = hashlib.blake2b("\t".join(words).encode(), digest_size=5).hexdigest()
        keys.append(f"{checksum}{seen[path, checksum] or ''}")
        seen[path, checksum] += 1
    is_shown = np.isin(np.arange(len(keys)), sentences)
    files = []
    for number, path in enumerate(block.files.names):
        is_own = block.files.ids == number
        own = block.select(np.flatnonzero(is_own))
        files.append(
            {
                "name": Path(path).name,
                "link": _link(path, folder),
                "path": path,
                "checksum": digest([own.text.checksum, [own.layers[name].checksum() for name in review.columns]])[:12],
                "unshown": [keys[sentence] for sentence in np.flatnonzero(is_own & ~is_shown).tolist()],
                "obstacle": _obstacle(review, own, path),
            }
        )
    return {"files": files, "sentenceKeys": [keys[sentence] for sentence in sentences.tolist()]}


def _link(path: str, folder: Path) -> str:
    """The address of a file as seen from the page's folder, which is the same however the path was typed."""
    file = Path(path).resolve()
    if file.anchor != folder.resolve().anchor:  # Another drive.
        return file.as_uri()
    return quote(Path(os.path.relpath(file, folder.resolve())).as_posix(), errors="surrogateescape")


def _obstacle(review: Review, own: Block, path: str) -> str | None:
    if review.purpose == "disputes":
        return "this page settles values only; audit the settled corpus to mend its tokens"
    return obstacle_to_cuts(own, path, review.formats.get(path))
