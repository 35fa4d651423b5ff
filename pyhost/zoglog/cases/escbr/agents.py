"""ESCBR-SMA: the search of ESCBR, by agents that learn which algorithms pay."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from zoglog.arguments import choice, whole
from zoglog.cases.escbr.estimator import ESCBR, algorithm_name
from zoglog.estimators import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["ESCBRAgents", "Evolution"]


class Evolution(NamedTuple):
    """The Bayesian vectors, as (iterations + 1) x agents x algorithms. The first are uniform."""

    retrievers: Array
    generators: Array


class ESCBRAgents(ESCBR):
    """ESCBR by agents. It takes the parameters of `ESCBR`, and `n_processes` counts the agents.

    An agent has its own number of cases, peers, retriever, generator, candidate and score, and
    a Bayesian vector over the retrievers and over the generators. In each iteration it does one
    of three things: it draws both algorithms again from its vectors, draws only the generator,
    or copies one part of a peer's state. It then generates from the cases that it retrieved
    itself. Its vectors move towards the algorithms of the best among itself and its peers.
    """

    _agents = True

    def evolution(self, row: Any) -> Evolution:
        """Return how the agents' vectors change during the search for one row."""
        coded = self._fitted().row(row)
        self._check_params()
        search, _ = self._start(self._scaled(coded))
        vectors = search.retriever_odds, search.generator_odds
        history = [[odds.copy() for odds in vectors]]
        history += [[odds.copy() for odds in vectors] for _ in self._iterate(search)]
        return Evolution(*map(np.array, zip(*history, strict=True)))

    def plot_evolution(
        self, row: Any, of: str = "generators", agent: int | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the vector over "retrievers" or "generators" of one agent, or the mean of all."""
        from zoglog.cases.plots import evolution

        choice("of", of, Evolution._fields)
        if agent is not None:
            whole("agent", agent, 0, self.n_processes - 1)
        history = getattr(self.evolution(row), of)
        names = [algorithm_name(one).replace("_", " ") for one in getattr(self, of)]
        if agent is None:
            return evolution(history.mean(1), names, f"The {of}, over all agents", ax)
        return evolution(history[:, agent], names, f"The {of} of agent {agent}", ax)
