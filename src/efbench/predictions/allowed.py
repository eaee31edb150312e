"""The tags that a user allows each token: one given tag, or all joint tags that agree with a given layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, offsets_of
from efbench.corpus.labels import NO_ANSWER, Labels, merge_names
from efbench.predictions.prediction import Prediction

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RUNNERS_UP = 6  # How many further tags to ask a model for, if its best ones may be ruled out.


@dataclass(frozen=True, eq=False)
class Allowed:
    """Token i must take one of the tags `sets[rows[i]]`. `NO_ANSWER` in `rows`, or an empty set, leaves it free."""

    rows: Ints
    sets: Sequence[Sequence[str]]

    @classmethod
    def of(cls, given: Labels) -> Allowed:
        return cls(given.ids, [(name,) for name in given.names])

    @cached_property
    def _entries(self) -> Labels:
        """The tags of all sets, end to end."""
        return Labels.of(chain.from_iterable(self.sets))

    @cached_property
    def _set_sizes(self) -> Ints:
        """With a last, empty set for `NO_ANSWER`."""
        return np.array([*map(len, self.sets), 0])

    @cached_property
    def _first_tags(self) -> Labels:
        """The first tag of each token's set."""
        firsts = Labels.of(tags[0] if tags else None for tags in [*self.sets, ()])
        return Labels(firsts.ids[self.rows], firsts.names)

    @cached_property
    def given(self) -> Labels:
        """The tag of each token that is allowed just one."""
        alone = self._set_sizes[self.rows] == 1
        return replace(self._first_tags, ids=np.where(alone, self._first_tags.ids, NO_ANSWER))

    def matrix(self, tagset: Sequence[str]) -> csr_array:
        """Sets by tags: 1 where the set has the tag. The last row is empty. A tag may stand in `tagset` twice."""
        from scipy.sparse import csr_array  # Late: tagging without given tags may need no scipy.

        tags = Labels.of(tagset)
        columns = self._entries.ids_in(tags.names)
        rows = np.repeat(np.arange(len(self._set_sizes)), self._set_sizes)
        known = columns != NO_ANSWER
        shape = (len(self._set_sizes), len(tags.names))
        matrix = csr_array((np.ones(known.sum()), (rows[known], columns[known])), shape)
        return matrix[:, tags.ids].sign()

    def narrow(self, rows: Ints, options: csr_array, tagset: Sequence[str], most: int) -> tuple[Ints, csr_array]:
        """Keep a model's choices to the allowed tags. Token i has the tags and weights of `options[rows[i]]`.

        A token whose options are all ruled out gets the first `most` allowed tags of `tagset` instead.
        One that is allowed none of those keeps its options.
        """
        from scipy.sparse import vstack

        matrix = self.matrix(tagset)
        tokens = np.flatnonzero(np.diff(matrix.indptr)[self.rows])
        first, pair_of_token = distinct_rows(np.column_stack([rows[tokens], self.rows[tokens]]))
        permitted = matrix[self.rows[tokens[first]]].sorted_indices()
        common = options[rows[tokens[first]]] * permitted

        sizes = np.diff(permitted.indptr)
        rank = np.arange(permitted.nnz) - np.repeat(offsets_of(sizes)[:-1], sizes)
        ruled_out = np.diff(common.indptr) == 0
        permitted.data *= np.repeat(ruled_out, sizes) & (rank < most)

        narrowed_rows = rows.copy()
        narrowed_rows[tokens] = options.shape[0] + pair_of_token
        return narrowed_rows, vstack([options, common + permitted], "csr").sorted_indices()

    def enforce(self, prediction: Prediction, n_best: int, or_first: bool = False) -> Prediction:
        """The prediction with allowed tags only. A given tag has score 1.

        A tag that is ruled out yields to the best allowed one that has a score. If there is none, the token gets no
        answer, `or_first` the first tag of its set.
        """
        names = merge_names(prediction.tags.names, self._first_tags.names)
        tags, scores = prediction.scored()
        permits = self._permits(np.column_stack([prediction.tags.ids, tags]), names)
        tags = np.where(permits[:, 1:], tags, NO_ANSWER)
        allowed_first = np.argsort(tags == NO_ANSWER, axis=1, kind="stable")
        scores = np.take_along_axis(scores * (tags != NO_ANSWER), allowed_first, axis=1)
        tags = np.take_along_axis(tags, allowed_first, axis=1)

        given = self.given.ids_in(names)
        last_resort = self._first_tags.ids_in(names) if or_first else given
        tags[:, 0] = np.where(tags[:, 0] == NO_ANSWER, last_resort, tags[:, 0])
        scores[given != NO_ANSWER, 0] = 1
        chosen = Labels(np.where(permits[:, 0], prediction.tags.ids, tags[:, 0]), names)
        if not n_best or prediction.best_tags is None:
            return replace(prediction, tags=chosen, best_tags=None, best_scores=None)
        return replace(prediction, tags=chosen, best_tags=tags[:, :n_best], best_scores=scores[:, :n_best])

    def _permits(self, tags: Ints, names: Sequence[str]) -> Bools:
        """Whether each token may take each tag in its row. `NO_ANSWER` is open to free tokens only."""
        width = len(names) + 1
        sets, columns = self.matrix(names).nonzero()
        allowed_pairs = sets.astype(np.int64) * width + columns + 1
        pairs = self.rows[:, None].astype(np.int64) * width + tags + 1
        free = self._set_sizes[self.rows] == 0
        return np.isin(pairs, allowed_pairs) | free[:, None]
