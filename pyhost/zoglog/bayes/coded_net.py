"""A network as the flat arrays that kernels read, and evidence in the same form."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from zoglog.bayes.evidence import Evidence
from zoglog.bayes.graph import Floats, Graph, Ints, Node, topological
from zoglog.bayes.states import State, States
from zoglog.errors import InputError
from zoglog.values import MISSING, is_missing

__all__ = ["SOFT", "CodedNet", "Findings", "offsets"]

Findings = tuple[Ints, Floats, float]
"""Evidence as a code for each variable, a likelihood for each state, and the log of their scale.

A code is a state's position, `MISSING` or `SOFT`. A variable's likelihoods are scaled so that
the largest is 1: no factor exceeds 1, which lets a total prove that no underflow mattered.
"""

SOFT = -2


def offsets(sizes: Iterable[int]) -> Ints:
    """Return where each of several runs starts in one array, and where the last one ends."""
    return np.array([0, *accumulate(sizes)], np.int64)


class CodedNet:
    """A snapshot of a network. Variables are numbered, and a family lists the child last."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.net = Graph.from_nodes(nodes)
        self.names = self.net.variables
        self.number = {name: index for index, name in enumerate(self.names)}
        self.states = [node.states for node in nodes]
        number = self.number.__getitem__
        self.families = [[*map(number, node.parents), index] for index, node in enumerate(nodes)]
        sizes = [len(each.values) for each in self.states]
        self.cards = np.array(sizes, np.int64)
        self.weights, self.ones = self.cards.astype(float), np.ones(len(nodes))
        self.state_at = offsets(sizes)
        self.table_at = offsets([node.table.size for node in nodes])
        tables = np.concatenate([np.empty(0), *[node.table for node in nodes]], axis=None)
        self.positive = np.logical_and.reduceat(tables != 0, self.table_at[:-1])
        self.arrays = (
            self.cards,
            self.state_at,
            offsets(map(len, self.families)),
            np.fromiter(chain.from_iterable(self.families), np.int64),
            self.table_at,
            tables,
        )
        self.nothing: Findings = (np.full(len(nodes), MISSING), np.ones(self.state_at[-1]), 0.0)

    @cached_property
    def order(self) -> Ints:
        """The variables, with parents first."""
        return np.array(topological({f[-1]: f[:-1] for f in self.families}), np.int64)

    @cached_property
    def spans(self) -> list[slice]:
        """Where each variable's states are, in an array with a number for each state."""
        return [slice(*span) for span in pairwise(self.state_at.tolist())]

    @cached_property
    def _labels(self) -> list[tuple[str, int, tuple[State, ...]]]:
        return [(each.owner, len(each), each.values) for each in self.states]

    def index(self, name: str) -> int:
        """Return a variable's number."""
        try:
            return self.number[name]
        except (KeyError, TypeError):
            return self.number[self.net.node(name).name]

    def encode(self, evidence: Evidence | None) -> Findings:
        """Check evidence, and turn it into arrays."""
        if evidence is None:
            return self.nothing
        codes, likelihoods, scale = self.nothing
        codes = codes.copy()
        number, states = self.number, self.states
        try:
            findings = evidence.items()
        except AttributeError:
            raise InputError(f"Evidence must be a dict, but got {evidence!r}.") from None
        for name, value in findings:
            try:
                index = number[name]
                codes[index] = states[index].known[value]
            except (KeyError, TypeError):
                index = self.index(name)
                if isinstance(value, Mapping | list | tuple) or np.ndim(value):
                    weights = _likelihoods(self.states[index], value)
                    if likelihoods is self.nothing[1]:
                        likelihoods = likelihoods.copy()
                    codes[index] = SOFT
                    likelihoods[self.spans[index]] = weights / weights.max()
                    scale += float(np.log(weights.max()))
                elif not is_missing(value):
                    codes[index] = self.states[index].index(value)
        return codes, likelihoods, scale

    def distribution(self, index: int, values: Iterable[float]) -> dict[State, float]:
        """Label a variable's numbers with its states."""
        return dict(zip(self.states[index].values, values))  # noqa: B905 (a keyword costs time)

    def distributions(self, values: Floats) -> dict[str, dict[State, float]]:
        """Label a number for each state of each variable."""
        numbers = iter(values.tolist())
        take = numbers.__next__
        # A dict display is three times as quick as dict(zip()), and most variables are small.
        return {
            name: {s[0]: take(), s[1]: take()}
            if count == 2
            else {s[0]: take(), s[1]: take(), s[2]: take()}
            if count == 3
            else dict(zip(s, numbers))  # noqa: B905
            for name, count, s in self._labels
        }

    def checked(self, evidence: Evidence | None) -> dict[str, Any]:
        """Return the findings alone, each as one of the states or as a list of likelihoods."""
        findings = self.encode(evidence)
        numbers = {name: self.number[name] for name in evidence or ()}
        return {
            n: self.finding(findings, i) for n, i in numbers.items() if findings[0][i] != MISSING
        }

    def finding(self, findings: Findings, index: int) -> Any:
        """Return the finding on an observed variable: a state, or a list of likelihoods."""
        if findings[0][index] == SOFT:
            return findings[1][self.spans[index]].tolist()
        return self.states[index].values[findings[0][index]]


def _likelihoods(states: States, given: Any) -> Floats:
    count = len(states)
    if isinstance(given, Mapping):
        by_index = {states.index(state): weight for state, weight in given.items()}
        given = [by_index.get(index) for index in range(count)]
    try:
        weights = np.array(given, float)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (count,) or not (weights.min() >= 0 and 0 < weights.max() < np.inf):
        raise InputError(
            f"Soft evidence on {states.owner} needs a likelihood for each of its {count} "
            "states. None may be negative, and one must be positive."
        )
    return weights
