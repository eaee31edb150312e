"""A tagger trained on other data with another tagset, as Søgaard's (2009) TreeTagger was."""

from dataclasses import dataclass

from efbench.corpus.corpus import Corpus
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.runtime.digest import digest
from efbench.taggers.contract import Tagger, TaggerModel


@dataclass(frozen=True)
class Foreign(Tagger):
    """Trains `tagger` on a `share` of the training sentences, which the other taggers then do without.

    Its tags are those that `tag_map` gives; without a map, the corpus's UPOS tags; and where the corpus has
    no such second column, the first letters of its own tags, which in the Tanl tagset are the coarse tags.
    """

    tagger: Tagger
    share: float = 0.05
    tag_map: str | None = None
    foreign = True

    def __post_init__(self) -> None:
        require(0 < self.share < 1, "share is between 0 and 1.")

    def own_share(self) -> float:
        return self.share

    def outside_state(self) -> str:
        return digest(TagMap.load(self.tag_map).targets) if self.tag_map else ""

    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel:
        if self.tag_map:
            tags = TagMap.load(self.tag_map).apply(corpus.gold)
        else:
            tags = corpus.layers.get("upos") or TagMap({t: t[0] for t in corpus.gold.names}).apply(corpus.gold)
        return self.tagger.fit(Corpus(corpus.text, tags), seed)
