"""Reading what a model learns from besides its gold corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_annotated
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmenter
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.formats.collection import corpus_files, read_blocks
from efbench.formats.options import ReadOptions
from efbench.knowledge.learning import Sources
from efbench.knowledge.related import share_in
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.reranker.memory import LEMMA
from efbench.workflows.teacher import read_teacher

Places = str | Path | Sequence[str | Path] | None


def read_sources(
    lexicon: str | Path | None,
    raw: Places,
    also: Places,
    teacher: str | Path | None,
    gold: Mapping[str, Labels],
    segmenter: Callable[[], Segmenter],
    encoding: str = "utf-8",
) -> Sources:
    """`gold` has the layers of tags that are to be learned, and `segmenter` cuts raw text as the gold is cut."""
    return Sources(
        Lexicon.read(lexicon) if lexicon else None,
        raw_text(raw, segmenter(), encoding) if raw else None,
        read_related(also, gold, encoding) if also else None,
        read_teacher(teacher, gold, lexicon) if teacher else None,
    )


def raw_text(places: Places, segmenter: Segmenter, encoding: str = "utf-8") -> Callable[[], Iterator[Text]]:
    """The files are found now, and read at each call. Any tags in them are passed over."""
    options = ReadOptions(encoding=encoding, segmenter=segmenter)
    files = corpus_files(_paths(places), options, to_learn_from=True)
    return lambda: (block.text_to_tag for block in read_blocks(files, options) if block.text.n_tokens)


def read_related(places: Places, gold: Mapping[str, Labels], encoding: str = "utf-8") -> Corpus:
    """Its tags are its layers of the gold's names. If it has none, they are the layer most like the gold's first."""
    block = read_annotated(_paths(places), ReadOptions(encoding=encoding), several=True, to_learn_from=True)
    offered = {layer: block.layers[layer].normalised() for layer in block.columns.tags if layer != LEMMA}
    require(offered, f"{block.place(0)}: the related corpus has no tags.")
    if shared := {layer: offered[layer] for layer in gold if layer in offered}:
        return Corpus(block.text, JointTags.learn(shared)[1])
    first = next(iter(gold.values()))
    return Corpus(block.text, max(offered.values(), key=lambda tags: share_in(first, tags)))


def _paths(places: Places) -> list[str | Path]:
    return [places] if isinstance(places, str | PathLike) else list(places or ())
