"""New combinations of hosts and clitics, each of which the corpus has only with other partners."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from efbench.corpus.labels import index_of
from efbench.segmentation.letter_edits import CUT

HOST_LETTERS = 3
FEWEST_CLITIC_LETTERS = 2
LONGEST_CLITIC = 8


@dataclass(frozen=True, eq=False)
class Clitics:
    """`hosts` are the last letters of the first words of multiword tokens, and `clitics` are all that follows them.

    `whole` are the endings of tokens that look like a host's last letter and a clitic, and yet are one word.
    """

    hosts: dict[str, int]
    clitics: dict[str, str]
    whole: dict[str, int]

    @classmethod
    def of(cls, splits: dict[str, str]) -> Clitics:
        """From each token of the corpus and its usual words, with a `CUT` between them."""
        hosts = []
        clitics = {}
        for token, split in splits.items():
            host, _, rest = split.partition(CUT)
            clitic = rest.replace(CUT, "")
            if len(host) > HOST_LETTERS and len(clitic) >= FEWEST_CLITIC_LETTERS and host + clitic == token:
                hosts.append(host[-HOST_LETTERS:])
                clitics[clitic] = rest
        single = (token for token, split in splits.items() if CUT not in split)
        whole = (token[start - 1 :] for token in single for start in _starts(token) if token[start:] in clitics)
        return cls(index_of(dict.fromkeys(hosts)), clitics, index_of(dict.fromkeys(whole)))

    def split_all(self, tokens: Sequence[str]) -> dict[int, str]:
        """The tokens that it splits, by their number."""
        endings = tuple(self.clitics)
        suspects = ((number, token) for number, token in enumerate(map(str.lower, tokens)) if token.endswith(endings))
        return {number: split for number, token in suspects if (split := self.split(token))}

    def split(self, token: str) -> str | None:
        """The words of a new token in lower case, if it ends as a host and a clitic do, and as no single word does."""
        for start in _starts(token):
            clitic = self.clitics.get(token[start:])
            if clitic and token[start - HOST_LETTERS : start] in self.hosts and token[start - 1 :] not in self.whole:
                return token[:start] + CUT + clitic
        return None


def _starts(token: str) -> range:
    """Where a clitic may start, the longest first."""
    return range(max(HOST_LETTERS + 1, len(token) - LONGEST_CLITIC), len(token) - FEWEST_CLITIC_LETTERS + 1)
