"""Reading what a model learns from besides its gold corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_annotated
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA
from efbench.corpus.surface import Segmenter
from efbench.corpus.text import Text
from efbench.errors import option, require
from efbench.formats.collection import corpus_files, read_blocks
from efbench.formats.options import ReadOptions
from efbench.knowledge.learning import Sources
from efbench.knowledge.related import share_in
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.pipeline import Pipeline
from efbench.training.teacher import as_teacher

Place = str | Path
Places = Place | Sequence[Place] | None


@dataclass(frozen=True)
class SourceFiles:
    """The files of a lexicon, of `raw` text and of a related corpus (`also`), and a model that is to be a teacher."""

    lexicon: Place | None = None
    raw: Sequence[Place] = ()
    also: Sequence[Place] = ()
    teacher: Pipeline | None = None
    encoding: str = "utf-8"

    def read(self, gold: Mapping[str, Labels]) -> Sources:
        """All but the raw text, which needs a segmenter. `gold` has the layers of tags that are to be learned."""
        return Sources(
            lexicon=Lexicon.read(self.lexicon) if self.lexicon else None,
            also=self._related(gold) if self.also else None,
            teacher=as_teacher(self.teacher, gold, self.lexicon) if self.teacher else None,
        )

    def raw_text(self, segmenter: Segmenter) -> Callable[[], Iterator[Text]] | None:
        """A function that reads the raw text, cut as the gold is. Any tags in it are passed over."""
        if not self.raw:
            return None
        options = ReadOptions(encoding=self.encoding, segmenter=segmenter)
        files = corpus_files(self.raw, options, to_learn_from=True)
        return lambda: (block.text_to_tag for block in read_blocks(files, options) if block.text.n_tokens)

    def names(self) -> dict[str, list[str]]:
        """What a record calls the files."""
        places = {"lexicon": [self.lexicon] if self.lexicon else [], "raw": self.raw, "also": self.also}
        return {kind: names_of(own) for kind, own in places.items() if own}

    def _related(self, gold: Mapping[str, Labels]) -> Corpus:
        """Its tags are its layers of the gold's names, or else the layer that is most like the gold's first."""
        block = read_annotated(self.also, ReadOptions(encoding=self.encoding), several=True, to_learn_from=True)
        offered = {layer: block.layers[layer].normalised() for layer in block.columns.tags if layer != LEMMA}
        require(offered, f"{block.place(0)}: the related corpus has no tags.")
        if shared := {layer: offered[layer] for layer in gold if layer in offered}:
            return Corpus(block.text, JointTags.learn(shared)[1])
        first = next(iter(gold.values()))
        return Corpus(block.text, max(offered.values(), key=lambda tags: share_in(first, tags)))


def as_places(given: object, keyword: str) -> tuple[Place, ...]:
    """The paths that were given for an option that takes one or several."""
    if given is None:
        return ()
    places = tuple(given) if isinstance(given, Sequence) and not isinstance(given, str) else (given,)
    for place in places:
        is_path = isinstance(place, str | PathLike) and place != ""
        require(is_path, f"{option(keyword)} takes the path of a file, not {place!r:.60}.")
    return tuple(place if isinstance(place, str) else Path(place) for place in places)


def names_of(places: Sequence[object]) -> list[str]:
    """The names of files and treebanks, without the folders, which a shared model should not give away."""
    return [Path(place).absolute().name for place in places if isinstance(place, str | PathLike)]
