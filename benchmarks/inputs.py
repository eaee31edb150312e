"""Large input files for the benchmarks, made from Brown."""

import gzip
import html
import random
from itertools import cycle
from pathlib import Path

from efbench.datasets.brown import Brown
from efbench.datasets.treebanks import Ud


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
    content = source.read_bytes()
    target = Path(folder, f"{name}-{part}.conllu")
    target.write_bytes(gzip.decompress(content) if source.suffix == ".gz" else content)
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


def _running(_, sentence):
    pieces = (word if word in ",.;:?!" else f" {word}" for word, _ in sentence)
    return "".join(pieces)


_LAYOUTS = {".tokens": _words, ".tsv": _tagged, ".conllu": _conllu, ".vrt": _vertical, ".txt": _running}


def write_sentences(path, sentences):
    """In the layout that the extension stands for. Only `.tsv` has the tags."""
    layout = _LAYOUTS[path.suffix]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(layout(number, sentence) for number, sentence in enumerate(sentences, 1))
    return path
