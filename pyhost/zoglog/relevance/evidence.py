"""How well the rows of a table bear out a determination."""

from collections.abc import Sequence
from functools import cached_property
from math import comb, exp, log

import numpy as np

from zoglog.relevance.question import Indices, Question

LEVEL = 0.05
"""The risk that is accepted of taking chance for knowledge."""

_TILTS = np.geomspace(1e-6, 1, 40)


class Evidence:
    """The rows of a table, grouped by the values of some attributes.

    Attributes:
        rows: The table's rows that count. The other arrays are by position in this one.
        group: Each row's group.
        sizes: Each group's number of rows.
        model: For each group, its first row that has its commonest target.
        exceptions: The rows whose target is not their group's commonest.
    """

    def __init__(self, question: Question, attributes: Sequence[str]) -> None:
        self._question = question
        self._size = len(attributes)
        self.rows = question.rows
        self.group, self.sizes = question.groups(attributes)
        target = question.target_codes[self.rows]
        self.model = self._first_rows(np.arange(len(target)))
        self.exceptions = np.flatnonzero(target != target[self.model][self.group])
        if len(self.exceptions):
            cell, counts = question.groups([*attributes, question.target])
            most = np.zeros(len(self.sizes), np.intp)
            np.maximum.at(most, self.group, counts[cell])
            self.model = self._first_rows(np.flatnonzero(counts[cell] == most[self.group]))
            self.exceptions = np.flatnonzero(target != target[self.model][self.group])

    @cached_property
    def agreeing(self) -> Indices:
        """For each group, the number of rows that have its commonest target."""
        return self.sizes - np.bincount(self.group[self.exceptions], minlength=len(self.sizes))

    @property
    def support(self) -> float:
        """The share of rows that another row confirms."""
        return float(self.agreeing[self.agreeing > 1].sum() / max(len(self.rows), 1))

    @cached_property
    def log_chance(self) -> float:
        """The log of the probability that a random target has as few exceptions.

        The random target draws each row's value with the real one's frequencies p. A group of
        n rows then has no exception with probability sum(p ** n). For k exceptions in all, this
        is Chernoff's bound, the least over t of
        t ** -k * product(min(1, sum((p + (1 - p) * t) ** n))), which is exact at k = t = 0.
        """
        if not len(self.rows):
            return 0.0
        shares, values = self._question.frequencies
        sizes, groups = np.unique(self.sizes, return_counts=True)
        exceptions = len(self.exceptions)
        tilts = _TILTS if exceptions else np.zeros(1)
        terms = np.log(shares + (1 - shares) * tilts[:, None])[:, None, :] * sizes[:, None]
        bounds = np.minimum(np.logaddexp.reduce(terms + np.log(values), axis=2), 0)
        bounds[:, sizes == 1] = 0
        logs = bounds @ groups - (exceptions * np.log(tilts) if exceptions else 0)
        return min(float(logs.min()), 0.0)

    @property
    def chance(self) -> float:
        """See `log_chance`."""
        return exp(self.log_chance)

    @property
    def beyond_chance(self) -> bool:
        """Whether chance is ruled out, given how many sets of this size could have been tried."""
        tried = comb(self._question.candidates, self._size)
        return self.log_chance + log(tried) < log(LEVEL)

    @property
    def near_key(self) -> bool:
        """Whether most rows are alone in their group. A few copied rows then rule out chance."""
        return bool(2 * np.count_nonzero(self.sizes == 1) > len(self.rows))

    def _first_rows(self, among: Indices) -> Indices:
        first = np.full(len(self.sizes), len(self.group))
        np.minimum.at(first, self.group[among], among)
        return first
