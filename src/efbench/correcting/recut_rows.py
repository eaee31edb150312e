"""Writing new cuts into a table or vertical text. A new word copies the row of the old one that it starts in."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from efbench.arrays import rank_in_group
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.correcting.cuts import NewToken, sentences_of, unused_id

_GLUE = re.compile(r"<g\s*/>")
_SENTENCE_MARK = re.compile(r'[\s,;"]*|</?s(\s[^>]*)?>|#\s*(sent_id|text)\s*=.*')


def recut_rows(lines: list[str], block: Block, tokens: Sequence[NewToken], is_vertical: bool) -> list[str]:
    """The file's lines with a row for each new word, and with the marks between sentences where they now belong."""
    newline = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    rows = (block.lines - 1).tolist()
    old_starts = set(block.text.offsets.tolist())
    mark = [line + newline for line in _sentence_mark(lines, block)]
    # For each old word, whether each new word that starts in it starts a sentence, and follows no space.
    copies: dict[int, list[tuple[bool, bool]]] = defaultdict(list)
    is_glued = False
    for token in tokens:
        for place, new_word in enumerate(token.words):
            copies[new_word.source].append((token.starts_sentence and not place, is_glued and not place))
        is_glued = not token.token.spaced

    new = lines[: rows[0]]
    for word, row in enumerate(rows):
        between = lines[rows[word - 1] + 1 : row] if word else []
        starts = bool(copies[word]) and copies[word][0][0]
        if word in old_starts and not starts:
            between = [line for line in between if not _SENTENCE_MARK.fullmatch(line.strip())]
        if not copies[word]:
            between = [line for line in between if not _GLUE.fullmatch(line.strip())]
        new += between
        for place, (starts, is_glued) in enumerate(copies[word]):
            if place and is_glued and is_vertical:
                new.append(f"<g/>{newline}")
            if starts and (place or word not in old_starts):
                new += mark
            is_last = word == len(rows) - 1 and place == len(copies[word]) - 1
            new.append(lines[row] if is_last else lines[row].rstrip("\r\n") + newline)
    return new + lines[rows[-1] + 1 :]


def _sentence_mark(lines: list[str], block: Block) -> list[str]:
    """The lines that this file has between two sentences."""
    if any(line.strip() == "</s>" for line in lines):
        return ["</s>", "<s>"]
    if block.text.n_sentences == 1:
        return [] if _sentence_columns(block) else [""]
    second = block.text.offsets[1]
    between = lines[block.lines[second - 1] : block.lines[second] - 1]
    return [line.rstrip("\r\n") for line in between if not line.strip(' \t\r\n,;"')][:1]


def _sentence_columns(block: Block) -> list[str]:
    """The columns that name each word's sentence."""
    firsts = np.repeat(block.text.offsets[:-1], block.text.lengths)
    columns = []
    for name, labels in block.layers.items():
        is_constant = labels.present().all() and (labels.ids == labels.ids[firsts]).all()
        if is_constant and (name.startswith("sent") or labels.take(firsts).names == block.sentence_ids.names):
            columns.append(name)
    return columns


def renumbered(block: Block, tokens: Sequence[NewToken]) -> dict[str, Labels]:
    """The new cells of the block's columns that name each word's sentence, or count the words within it."""
    sentences = [[word for token in sentence for word in token.words] for sentence in sentences_of(tokens)]
    old_sentences = block.text.sentence_of_token()
    columns = {}
    for name in _sentence_columns(block):
        old = block.layers[name].strings()
        taken = set(block.layers[name].names)
        cells: list[str] = []
        n_named = 0  # Old sentences whose name has been used or dropped.
        for words in sentences:
            own = str(old[words[0].source])
            cells += [own if old_sentences[words[0].source] >= n_named else unused_id(own, taken)] * len(words)
            n_named = old_sentences[words[-1].source] + 1
        columns[name] = Labels.of(cells)
    counted = [str(place + 1) for place in rank_in_group(old_sentences).tolist()]
    for name, labels in block.layers.items():
        if name != block.columns.word and name not in columns and labels.strings() == counted:
            columns[name] = Labels.of(str(place + 1) for words in sentences for place in range(len(words)))
    return columns
