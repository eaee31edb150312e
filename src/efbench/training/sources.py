"""Reading what a model learns from besides its gold corpus."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from efbench.corpus.block import Block, Columns
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import CorpusLike, read_annotated
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA, find_layer
from efbench.corpus.surface import Segmented, Segmenter
from efbench.corpus.text import Text
from efbench.errors import option, require
from efbench.formats.collection import corpus_files, read_blocks
from efbench.formats.options import ReadOptions
from efbench.knowledge.learning import Sources, new_sentences
from efbench.knowledge.related import share_in
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.pipeline import Pipeline
from efbench.segmentation.untrained import UntrainedSegmenter
from efbench.training.teacher import as_teacher

Place = str | Path
Places = Place | Sequence[Place] | None


_MOST_RAW_WORDS = 400_000  # So many are searched for abbreviations.


class Related(NamedTuple):
    """A related corpus without its copies of the gold's sentences, and its `tags` under the names of the gold's."""

    block: Block
    tags: dict[str, Labels]

    def corpus(self) -> Corpus:
        """Its words with its own joint tags, and any lemmas as a layer."""
        lemmas = {LEMMA: self.block.layers[LEMMA].normalised()} if LEMMA in self.block.layers else {}
        return Corpus(self.block.text.normalised(), JointTags.learn(self.tags)[1], lemmas)


@dataclass(frozen=True)
class SourceFiles:
    """The files of a lexicon, of `raw` text and of a related corpus (`also`), and a model that is to be a teacher."""

    lexicon: Place | None = None
    raw: Sequence[Place] = ()
    also: Sequence[Place] | Block = ()
    teacher: Pipeline | None = None
    encoding: str = "utf-8"

    def read(self, gold: Mapping[str, Labels]) -> Sources:
        """The lexicon and the teacher. `gold` has the layers of tags that are to be learned."""
        return Sources(
            lexicon=Lexicon.read(self.lexicon) if self.lexicon else None,
            teacher=as_teacher(self.teacher, gold, self.lexicon) if self.teacher else None,
        )

    def raw_text(self, segmenter: Segmenter) -> Callable[[], Iterator[Text]] | None:
        """A function that reads the raw text, cut as the gold is. Any tags in it are passed over."""
        if not self.raw:
            return None
        options = ReadOptions(encoding=self.encoding, segmenter=segmenter)
        files = corpus_files(self.raw, options, to_learn_from=True)
        return lambda: (block.text_to_tag for block in read_blocks(files, options) if block.text.n_tokens)

    def raw_passages(self, vocabulary: Iterable[str]) -> list[str]:
        """The first passages of the raw text that are not yet cut into words."""
        if not self.raw:
            return []
        recorder = _Recorder(UntrainedSegmenter(set(vocabulary)))
        options = ReadOptions(encoding=self.encoding, segmenter=recorder, quiet=True)
        files = corpus_files(self.raw, options, to_learn_from=True)
        recorder.passages.clear()  # Of the samples by which the formats were told
        n_words = 0
        for block in read_blocks(files, options):
            n_words += block.text.n_tokens
            if n_words > _MOST_RAW_WORDS:
                break
        return recorder.passages

    def names(self) -> dict[str, list[str]]:
        """What a record calls the files."""
        places = {"lexicon": [self.lexicon] if self.lexicon else [], "raw": self.raw}
        places["also"] = () if isinstance(self.also, Block) else self.also
        return {kind: names_of(own) for kind, own in places.items() if own}

    def related(self, gold: Mapping[str, Labels], gold_text: Text) -> Related | None:
        """The related corpus. Its layers of the gold's names count, or else the one most like the gold's first."""
        if not self.also:
            return None
        block = read_annotated(self.also, ReadOptions(encoding=self.encoding), several=True, to_learn_from=True)
        names = [name for name in block.columns.tags if name != LEMMA]
        require(names, f"{block.place(0)}: the related corpus has no tags.")
        sentences = new_sentences(block.text.normalised(), gold_text)
        block = block.select(sentences)
        offered = {name: block.layers[name].normalised() for name in names if block.layers[name].names}
        if not offered:
            return None
        first, *_ = gold
        chosen = {layer: found for layer in gold if (found := find_layer(layer, offered))}
        chosen = chosen or {first: max(offered, key=lambda name: share_in(gold[first], offered[name]))}
        block = replace(block, columns=Columns("", tuple(chosen.values())))
        return Related(block, {layer: offered[name] for layer, name in chosen.items()})


@dataclass(frozen=True)
class _Recorder:
    """A segmenter that keeps the running text which readers of any format give it."""

    rules: Segmenter
    passages: list[str] = field(default_factory=list)

    @property
    def uncut_forms(self) -> Collection[str]:
        return self.rules.uncut_forms

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        self.passages.append(raw)
        return self.rules.segment(raw, by_line)


def as_places(given: object, keyword: str) -> tuple[Place, ...]:
    """The paths that were given for an option that takes one or several."""
    if given is None:
        return ()
    places = tuple(given) if isinstance(given, Sequence) and not isinstance(given, str) else (given,)
    for place in places:
        is_path = isinstance(place, str | PathLike) and place != ""
        require(is_path, f"{option(keyword)} takes the path of a file, not {place!r:.60}.")
    return tuple(place if isinstance(place, str) else Path(place) for place in places)


def as_related(given: CorpusLike | None) -> tuple[Place, ...] | Block:
    """The paths of a related corpus, or the corpus itself if it is in memory."""
    items = given if isinstance(given, list | tuple) else [given]
    if given is None or len(names_of(items)) == len(items):
        return as_places(given, "also")
    return read_annotated(given, several=True)


def names_of(places: Sequence[object]) -> list[str]:
    """The names of files and treebanks, without the folders, which a shared model should not give away."""
    return [Path(place).absolute().name for place in places if isinstance(place, str | PathLike)]
