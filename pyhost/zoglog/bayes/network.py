"""The Bayesian network."""

from collections.abc import Iterable
from typing import Self

from numpy.typing import ArrayLike

from zoglog.bayes.graph import Graph
from zoglog.bayes.states import State


class BayesNet(Graph):
    """A discrete Bayesian network."""

    def add(
        self,
        name: str,
        states: Iterable[State],
        parents: str | Iterable[str] = (),
        table: ArrayLike | None = None,
    ) -> Self:
        """Add a variable after its parents. `table` is parents... x states; uniform by default."""
        return self._add("chance", name, states, parents, table)
