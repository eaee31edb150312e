"""Writing new cuts into CoNLL-U. Sentences whose tokens stay keep their bytes."""

import re
from collections.abc import Sequence

from efbench.corpus.block import Block
from efbench.correcting.cuts import NewToken, sentences_of, unused_id
from efbench.correcting.tokens import text_of
from efbench.errors import require
from efbench.formats.cells import UNTAGGED
from efbench.formats.comments import EMPTY_NODE, RANGE

_GLUED = "SpaceAfter=No"
_ABOUT_EXTENT = ("SpaceAfter", "SpacesAfter", "TokenRange")
_OF_SENTENCE_ALONE = re.compile(r"#\s*(sent_id\s*=|text\s*=|newpar\b)")
_TEXT = re.compile(r"#\s*text\s*=(.*)", re.DOTALL)


class _Recutter:
    """A file's lines, and where each old word and sentence stands among them."""

    def __init__(self, lines: list[str], block: Block, names: Sequence[str], newline: str) -> None:
        self._lines = lines
        self._block = block
        self._names = list(names)
        self._newline = newline
        self._rows: list[int] = (block.lines - 1).tolist()
        self._firsts: list[int] = block.text.offsets.tolist()
        self._sentence_of: list[int] = block.text.sentence_of_token().tolist()
        self._tops = [*(self._top(self._rows[word]) for word in self._firsts[:-1]), len(lines)]
        self._ids = set(block.sentence_ids.names)

    def lines_for(self, tokens: Sequence[NewToken]) -> list[str]:
        lines = self._lines[: self._tops[0]]
        n_done = 0  # Old sentences whose comments have been written.
        for sentence in sentences_of(tokens):
            n_reached = self._sentence_of[sentence[-1].covers[-1]] + 1
            started = range(n_done, n_reached)
            n_words = sum(len(token.words) for token in sentence)
            is_whole = len(started) == 1 and n_words == self._block.text.lengths[n_done]
            if is_whole and all(token.is_same for token in sentence):
                lines += self._lines[self._tops[n_done] : self._tops[n_reached]]
            else:
                new = [*self._comments(sentence, started), *self._token_lines(sentence), ""]
                lines += [line + self._newline for line in new]
            n_done = n_reached
        return lines

    def _top(self, row: int) -> int:
        """The first line of the sentence that this line belongs to."""
        while row and self._lines[row - 1].strip():
            row -= 1
        return row

    def _comments_of(self, sentence: int) -> list[str]:
        first_row = self._rows[self._firsts[sentence]]
        for line in self._lines[first_row : self._tops[sentence + 1]]:
            is_empty_node = self._names[0] == "id" and EMPTY_NODE.fullmatch(line.partition("\t")[0])
            require(not is_empty_node, f"{self._block.place(self._firsts[sentence])}: the sentence has empty nodes.")
        return [line.rstrip("\r\n") for line in self._lines[self._tops[sentence] : first_row] if line.startswith("#")]

    def _comments(self, sentence: list[NewToken], started: range) -> list[str]:
        """A sentence has the comments of the old ones that start in it. One that was split off gets its own id."""
        source = self._sentence_of[sentence[0].covers[0]]
        comments = self._comments_of(source)
        if source not in started:
            name = self._block.sentence_ids.strings()[source]
            new_id = [f"# sent_id = {unused_id(name, self._ids)}"] if name else []
            comments = new_id + [line for line in comments if _TEXT.match(line)]
        for other in started:
            further = self._comments_of(other) if other != source else []
            comments += [line for line in further if line not in comments and not _OF_SENTENCE_ALONE.match(line)]
        text = text_of([token.token for token in sentence])
        is_stale = [(found := _TEXT.match(line)) and found[1].split() != text.split() for line in comments]
        return [f"# text = {text}" if stale else line for line, stale in zip(comments, is_stale, strict=True)]

    def _token_lines(self, sentence: list[NewToken]) -> list[str]:
        rows = []
        number = 1
        covered = range(0)
        for token in sentence:
            if token.is_same:
                own = [self._cells(self._rows[word.source]) for word in token.words]
                own[:0] = self._range_of(token.words[0].source)
            else:
                own = [{"form": word.form} for word in token.words]
                own[:0] = [{"form": token.token.form}] if len(own) > 1 else []
                own[0]["misc"] = self._misc_of([word for word in token.covers if word not in covered])
            covered = token.covers
            own[0]["misc"] = _with_spacing(own[0].get("misc", UNTAGGED), token.token.spaced)
            ids = [str(number + place) for place in range(len(token.words))]
            number += len(ids)
            if len(own) > len(ids):
                ids.insert(0, f"{ids[0]}-{ids[-1]}")
            rows += [{**cells, "id": name} for cells, name in zip(own, ids, strict=True)]
        words = (row for row in rows if "id" in self._names or not RANGE.fullmatch(row["id"]))
        return ["\t".join(row.get(name, UNTAGGED) for name in self._names) for row in words]

    def _cells(self, row: int) -> dict[str, str]:
        line = self._lines[row].rstrip("\r\n")
        return dict(zip(self._names, line.split("\t" if "\t" in line else None), strict=False))

    def _range_of(self, word: int) -> list[dict[str, str]]:
        """The line of the multiword token that starts with this word, if there is one."""
        above = self._cells(self._rows[word] - 1) if self._rows[word] else {}
        return [above] if RANGE.fullmatch(above.get("id", "")) else []

    def _misc_of(self, words: list[int]) -> str:
        """What MISC said about these old words. Where they disagree, the first one counts."""
        items: dict[str, str] = {}
        for word in words:
            for cells in [*self._range_of(word), self._cells(self._rows[word])]:
                for item in cells.get("misc", UNTAGGED).split("|"):
                    items.setdefault(item.partition("=")[0], item)
        return "|".join(item for name, item in items.items() if name not in (UNTAGGED, *_ABOUT_EXTENT)) or UNTAGGED


def recut_conllu(lines: list[str], block: Block, names: Sequence[str], tokens: Sequence[NewToken]) -> list[str]:
    """The lines of a file with these columns, once it has these tokens. New words have no values yet."""
    newline = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    return _Recutter(lines, block, names, newline).lines_for(tokens)


def _with_spacing(misc: str, spaced: bool) -> str:
    items = misc.split("|")
    if spaced != (_GLUED in items):
        return misc
    kept = [item for item in items if item not in (UNTAGGED, _GLUED)]
    return "|".join(kept if spaced else [*kept, _GLUED]) or UNTAGGED
