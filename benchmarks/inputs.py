"""Large input files for the benchmarks, made from Brown, the treebanks and ELTeC."""

import gzip
import html
import random
import re
from itertools import cycle
from pathlib import Path

from efbench.datasets.brown import Brown
from efbench.datasets.treebanks import Ud
from efbench.features.italian import raw_text


def brown_sentences(n_tokens):
    """Brown's tagged sentences, from the start again when they run out."""
    supply = cycle(Brown().load().corpus.sentences())
    sentences = []
    while n_tokens > 0:
        sentences.append(next(supply))
        n_tokens -= len(sentences[-1])
    return sentences


def with_errors(sentences, seed):
    """Another tagger's output, wrong in up to 5% of the words."""
    chance = random.Random(seed)
    return [[(word, "NN" if chance.random() < 0.05 else tag) for word, tag in sentence] for sentence in sentences]


def treebank_file(name, part, folder):
    """Unpacked, so that any program can read it."""
    (source,) = Ud(name).files(part)
    target = Path(folder, f"{name}-{part}.conllu")
    target.write_bytes(_read(source).encode())
    return target


def _words(_, sentence):
    return "".join(f"{word}\n" for word, _ in sentence) + "\n"


def _tagged(_, sentence):
    return "".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n"


def _conllu(number, sentence):
    text = " ".join(word for word, _ in sentence)
    rows = (f"{place}\t{word}" + "\t_" * 8 + "\n" for place, (word, _) in enumerate(sentence, 1))
    return f"# sent_id = {number}\n# text = {text}\n{''.join(rows)}\n"


def _vertical(_, sentence):
    return "<s>\n" + "".join(f"{html.escape(word, quote=False)}\n" for word, _ in sentence) + "</s>\n"


def running_text(treebank, n_characters=None, parts=None):
    """Real text in the treebank's language, up to the last space within the limit. With `parts`, it is their own."""
    language = None if parts else treebank.partition("-")[0]
    if language == "Italian":
        text = _read(raw_text()[0])
    elif language == "English":
        text = "".join(_running(*pair) for pair in enumerate(Brown().load().corpus.sentences(), 1)).lstrip()
    else:
        files = [file for part in parts or ("test", "dev", "train") for file in Ud(treebank).files(part)]
        sentences = re.findall(r"^# text = (.*)", "".join(map(_read, files)), re.MULTILINE)
        # A text for scoring has no paragraphs, which would give away some sentences' ends.
        text = "".join(own + (" " if parts or number % 5 else "\n\n") for number, own in enumerate(sentences, 1))
    is_long = n_characters is not None and len(text) > n_characters
    return text[: text.rfind(" ", 0, n_characters)] if is_long else text


def _read(path):
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()


def _running(number, sentence):
    pieces = (word if word in ",.;:?!" else f" {word}" for word, _ in sentence)
    return "".join(pieces) + "\n\n" * (number % 5 == 0)


_LAYOUTS = {".tokens": _words, ".tsv": _tagged, ".conllu": _conllu, ".vrt": _vertical, ".txt": _running}


def write_sentences(path, sentences):
    """In the layout that the extension stands for. Only `.tsv` has the tags."""
    layout = _LAYOUTS[path.suffix]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(layout(number, sentence) for number, sentence in enumerate(sentences, 1))
    return path
