"""Mapping one tagset onto another (Steding 2017, 2.4)."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.fetching.lookup import NLTK_PACKAGES, Resource
from efbench.formats.sources import Source, sources
from efbench.formats.tables import read_pairs

UNIVERSAL_MAPS = Resource(
    title="the universal tag maps",
    path="nltk_data/taggers/universal_tagset.zip",
    url=f"{NLTK_PACKAGES}/taggers/universal_tagset.zip",
    sha256="d490e1ae8f5625dcdfdda04be15c22a2aade8c2561a36a61edcdf0c7d6aa8352",
)


@dataclass(frozen=True)
class TagMap:
    """A tag that the map lacks stays as it is."""

    targets: dict[str, str]

    @classmethod
    def load(cls, name: str) -> TagMap:
        """One of the maps of Petrov et al. 2012, such as `en-brown`, or a file of lines `tag TAB new tag`."""
        if Path(name).suffix or len(Path(name).parts) > 1 or Path(name).is_file():
            return cls({tag: new for source in sources(name) for tag, new in _read(source).items()})
        known = []
        for source in sources(UNIVERSAL_MAPS.locate()):
            if source.extension == "map":
                known.append(PurePath(source.name).stem)
                if known[-1] == name:
                    return cls(_read(source))
        raise InputError(f"There is no tag map or file {name!r}. The universal maps are: {', '.join(known)}.")

    def apply(self, tags: Labels) -> Labels:
        mapped = Labels.of([*(self.targets.get(name, name) for name in tags.names), None])
        return Labels(mapped.ids[tags.ids], mapped.names)

    def unmapped(self, tags: Labels) -> dict[str, int]:
        """The tags that occur but have no entry, with their counts."""
        counts = np.bincount(tags.ids[tags.ids >= 0], minlength=len(tags.names)).tolist()
        return {tag: n for tag, n in zip(tags.names, counts, strict=True) if n and tag not in self.targets}


def _read(source: Source) -> dict[str, str]:
    """A tag with several entries takes the first, as the thesis reduces 1:m mappings."""
    targets = read_pairs([source], "a tag and its new name")
    require(targets, f"{source.name} maps no tags.")
    return targets
