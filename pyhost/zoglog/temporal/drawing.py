"""Draws a hidden Markov model as a graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zoglog.sentences import figure, percent
from zoglog.temporal.chain import Chain
from zoglog.temporal.emissions import Discrete, Gaussian

__all__ = ["state_diagram"]

_MOST_LINES = 5  # of emissions, in a state's box
_MOST_ARCS = 6  # from one state, so that the layout of a large model stays quick


def state_diagram(chain: Chain, states: Sequence[str]) -> Any:
    """Return a graph with Graphviz attributes, with each state's likeliest moves and emissions."""
    import networkx as nx

    graph = nx.DiGraph(node={"shape": "box", "style": "rounded,filled", "fillcolor": "#e3edf9"})
    for state, name in enumerate(states):
        lines = [name, f"start: {percent(chain.start[state])}", *_emitted(chain.emission, state)]
        graph.add_node(state, label="\n".join(lines))
        for target in _likeliest(chain.transition[state], _MOST_ARCS):
            graph.add_edge(state, target, label=f" {percent(chain.transition[state, target])} ")
    return graph


def _emitted(emission: Discrete | Gaussian, state: int) -> list[str]:
    if isinstance(emission, Gaussian):
        means = emission.means[state, :_MOST_LINES]
        names = emission.features or [f"y{at}" for at in range(len(means))]
        return [f"{name} ≈ {figure(mean)}" for name, mean in zip(names, means, strict=False)]
    row, symbols = emission.matrix[state], emission.symbols.labels
    return [f"{symbols[at]}: {percent(row[at])}" for at in _likeliest(row, _MOST_LINES)]


def _likeliest(row: Any, most: int) -> list[int]:
    return [at for at in np.argsort(-row, kind="stable")[:most].tolist() if row[at] > 0]
