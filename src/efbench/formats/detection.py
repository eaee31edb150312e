"""Which format a file has: by its extension where that settles it, and else by its first lines."""

import logging
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from statistics import mean

from efbench.corpus.sentence_ends import FULL_STOPS
from efbench.errors import option
from efbench.formats.columns import COMMENT, parted_by_spaces
from efbench.formats.conllu import COLUMN_NAMES
from efbench.formats.inline import CHUNKED, MARKUP_LINE
from efbench.formats.layout import is_header
from efbench.formats.options import ReadOptions
from efbench.formats.registry import BY_EXTENSION, FORMATS, format_named
from efbench.formats.sources import Source
from efbench.formats.spreadsheet import likeliest_delimiter
from efbench.formats.unsupported import BINARY_EXTENSIONS, is_unsupported
from efbench.formats.vertical import MARKUP

log = logging.getLogger(__name__)

_FILES_TO_JUDGE_BY = 50
_LONGEST_USUAL_SENTENCE = 100
_UNCUT_IF_RAW = 0.04
_NARROWEST_PAGE = 60
_FEWEST_WRAPPED_LINES = 10
_CONLLU_LINE = re.compile(r"\d+([\t ]+[^\t ]+){9}|\d+(\t[^\t]*){9}")
_SENTENCE_ELEMENT = re.compile(r"</?(s|p|text|doc|sentence)(\s[^\t>]*)?>")
_STOPS = re.escape("".join(FULL_STOPS))
_GLUED_PUNCTUATION = re.compile(rf"[^\s\d\x00-@]{{2}}(?:[{_STOPS}…][\"'”’»«)]*$|[,;!?/。，] |[。，]|\. (?=[^\sa-z]))")
_TAG = r"[^\s/_a-z]*[A-Z.,:$#'`()][^\s/_]*"

Lines = list[str]


def formats_of(sources: Sequence[Source], options: ReadOptions) -> list[str]:
    """Each file's format. Files of plain text are judged together, so that all of a collection is read in one way."""
    formats = [_format_of(source, options) for source in sources]
    plain = [source for source, format in zip(sources, formats, strict=True) if format is None]
    spread = plain[:: len(plain) // _FILES_TO_JUDGE_BY + 1]
    lines = [line for source in spread for line in source.first_lines(options.encoding)]
    kind = _kind_of_plain_text(lines) if plain else ""
    if kind in ("sentences", "lines") and options.segmenter and _is_uncut(lines, options.segmenter.uncut_forms):
        kind = "raw"
    return [format or kind for format in formats]


def announce(files: Sequence[tuple[Source, str]], options: ReadOptions) -> None:
    """Tell the user of the formats that were found by looking into files."""
    unexpected: dict[str, list[Source]] = {}
    for source, format in files:
        if not options.format and BY_EXTENSION.get(source.extension) != format and FORMATS[format].is_readable:
            unexpected.setdefault(format, []).append(source)
    for format, sources in unexpected.items():
        name = sources[0].name + (f" and {len(sources) - 1:,} more" if len(sources) > 1 else "")
        log.info("Reading %s as %s; %s overrides that", name, FORMATS[format].description, option("format"))


def _format_of(source: Source, options: ReadOptions) -> str | None:
    if options.format and options.format.lower() != "xml":
        return format_named(options.format)
    extension = "xml" if options.format or source.extension.endswith(("xml", "eaf")) else source.extension
    if extension in BINARY_EXTENSIONS:
        return "unsupported"
    expected = BY_EXTENSION.get(extension)
    if expected and extension not in _DOUBTS:
        return expected
    lines = source.first_lines(options.encoding)
    if extension in ("xml", "tei") or _starts("<")(lines):
        from efbench.formats.xml_roots import format_of_xml  # Late, since it loads a parser.

        if (by_root := format_of_xml(source)) not in (None, "xml"):
            return by_root
    is_xml = extension == "xml" or (extension != "tei" and _starts(r"<(\?xml|!DOCTYPE)")(lines))
    candidates = _DOUBTS.get("xml" if is_xml else extension, _LOOKS_LIKE)
    found = next((format for format in candidates if lines and _LOOKS_LIKE[format](lines)), None)
    return found or ("xml" if is_xml else "jsonl" if extension == "json" else expected)


def _is_conllu(lines: Lines) -> bool:
    rows = [line for line in lines if not line.startswith("#")]
    if any(map(COLUMN_NAMES.match, lines)):
        return True
    return any("\t" in row and _CONLLU_LINE.fullmatch(row) for row in rows) or (
        bool(rows) and _CONLLU_LINE.fullmatch(rows[0]) is not None and "_" in rows[0].split()
    )


def _is_vertical(lines: Lines) -> bool:
    """Elements stand alone in their lines, and the other lines are a word, perhaps with columns."""
    words = [line for line in lines if not MARKUP.fullmatch(line)]
    n_tokens = sum("<" not in line[1:] and ("\t" in line or " " not in line) for line in words)
    has_structure = any(map(_SENTENCE_ELEMENT.fullmatch, lines))
    has_inline_words = any(re.search("<(w|token)[ >].*</", line) for line in lines)
    return has_structure and not has_inline_words and 10 * n_tokens > 8 * len(words)


def _is_columns(lines: Lines) -> bool:
    rows = [line for line in lines if not COMMENT.fullmatch(line)]
    if 2 * sum("\t" in row for row in rows) >= len(rows) > 0:
        return True
    # Short lines of prose may happen to be equally long, but do not have tags in one place.
    cells = [row.split() for row in (rows[1:] if len(rows) > 3 else rows)]  # The first may be a title.
    shares = (mean(len(row) > place and not row[place].islower() for row in cells) for place in range(1, 4))
    return bool(rows) and parted_by_spaces(lines) and not _is_raw(rows) and max(shares) > 0.9 and _has_tags(cells)


def _is_csv(lines: Lines) -> bool:
    """Nearly every line has the same delimiter, with no space after it as in prose."""
    delimiter = likeliest_delimiter(lines)
    n_rows = sum(bool(re.search(f"{delimiter}([^ 0-9]|$)", line)) and "\t" not in line for line in lines)
    has_header = is_header(lines[0].split(delimiter), ReadOptions()) if lines else False
    is_narrow = 2 * sum(" " in line for line in lines) < len(lines)
    return delimiter != "\t" and (has_header or (is_narrow and len(lines) > 2 and 10 * n_rows > 9 * len(lines)))


def _has_tags(cells: list[list[str]]) -> bool:
    return 2 * sum(any(cell.isupper() and cell.isascii() for cell in row[1:]) for row in cells) > len(cells)


def _is_inline(separator: str) -> Callable[[Lines], bool]:
    tagged = re.compile(rf"\S+{separator}({_TAG}|_|[a-z][a-z$*+-]{{0,12}})")

    def test(lines: Lines) -> bool:
        if separator == "/" and CHUNKED.search("\n".join(line for line in lines if "/" in line).encode()):
            return True
        sentences = [line for line in lines if not (COMMENT.fullmatch(line) or MARKUP_LINE.fullmatch(line))]
        tokens = [token for line in sentences for token in line.split() if token not in ("<s>", "</s>")]
        return (
            len(tokens) > 1 and mean(bool(tagged.fullmatch(token)) and "</" not in token[1:] for token in tokens) > 0.85
        )

    return test


def _starts(pattern: str) -> Callable[[Lines], bool]:
    return lambda lines: bool(re.match(pattern, "\n".join(lines[:20])))


# In the order in which they are tried.
_LOOKS_LIKE: dict[str, Callable[[Lines], bool]] = {
    "webanno": _starts("#FORMAT=WebAnno TSV 3"),
    "ddc": _starts(r"%%\$DDC:"),
    "html": _starts(r"(?i)<(!DOCTYPE )?html[\s>]"),
    "vertical": _is_vertical,
    "subtitles": _starts(r"WEBVTT\b|\[Script Info\]|\d+\n\d+:\d\d:\d\d[,.]\d+ +-->"),
    "unsupported": is_unsupported,
    "conllu": _is_conllu,
    "jsonl": _starts(r'\{\s*"'),
    "penn": _starts(r"\((\s*\(|[A-Z][\w$-]*\s+\()"),
    "tsv": _is_columns,
    "slash": _is_inline("/"),
    "underscore": _is_inline("_"),
    "csv": _is_csv,
}
# Extensions that several formats share, with those that a file may have instead of the usual one.
_DOUBTS = {
    "tsv": ("webanno", "vertical", "unsupported", "csv"),
    "conll": ("conllu", "unsupported", "tsv"),
    "pos": ("vertical", "unsupported", "slash", "tsv", "underscore"),
    "xml": ("vertical", "html", "slash", "underscore"),
    "tei": (),
}


def _kind_of_plain_text(lines: Lines) -> str:
    """Text is tokenised if its punctuation stands apart, or if it has nothing that a tokeniser could cut."""
    if _is_raw(lines):
        return "raw"
    words = [line for line in lines if not COMMENT.fullmatch(line)]
    if 2 * sum(" " not in line for line in words) >= len(words):
        return "tsv"
    tokens = [token for line in words for token in line.split()]
    if len(tokens) > _LONGEST_USUAL_SENTENCE * len(words) or _is_wrapped(words):
        return "raw"
    with_punctuation = [token for token in tokens if any(unicodedata.category(sign)[0] == "P" for sign in token)]
    return (
        "lines" if with_punctuation and all(any(map(str.isalpha, token)) for token in with_punctuation) else "sentences"
    )


def _is_uncut(lines: Lines, uncut_forms: Collection[str]) -> bool:
    """Whether the text is full of what tokenised text lacks: multiword tokens, or words that hold a space."""
    tokens = unicodedata.normalize("NFC", " ".join(lines)).lower().split()
    n_uncut = sum(token in uncut_forms for token in tokens)
    n_uncut += 2 * sum(" ".join(pair) in uncut_forms for pair in pairwise(tokens))
    return n_uncut > max(2, _UNCUT_IF_RAW * len(tokens))


def _is_wrapped(lines: Lines) -> bool:
    """Most lines end without a stop, and just where the next word would not have fitted."""
    width = max(map(len, lines))
    is_full = [
        len(line) + 1 + len(following.split(" ")[0]) > width and line[-1] not in FULL_STOPS
        for line, following in pairwise(lines)
    ]
    return width >= _NARROWEST_PAGE and len(is_full) >= _FEWEST_WRAPPED_LINES and mean(is_full) > 0.75


def _is_raw(lines: Lines) -> bool:
    """Punctuation clings to the words, or there are no spaces to speak of."""
    tokens = [token for line in lines for token in line.split()]
    glued = sum(len(_GLUED_PUNCTUATION.findall(line)) for line in lines)
    apart = sum(token in FULL_STOPS or token in (",", "/") for token in tokens)
    is_list = len(tokens) == len(lines) and 3 * glued < len(lines)
    return (glued > apart and not is_list) or sum(map(len, tokens)) > 14 * len(tokens)
