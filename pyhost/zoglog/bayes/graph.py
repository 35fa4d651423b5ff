"""The data of networks and influence diagrams: named nodes with tables, in an acyclic graph."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from math import prod
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zoglog.bayes.states import State, States
from zoglog.errors import InputError, LimitError, suggestion

__all__ = [
    "Floats",
    "Graph",
    "Ints",
    "Kind",
    "Node",
    "make_node",
    "names",
    "table_shape",
    "topological",
]

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Kind = Literal["chance", "decision", "utility"]

MAX_TABLE = 1 << 26
MAX_PARENTS = 60


@dataclass(frozen=True, eq=False)
class Node:
    """A node, which never changes. A decision has an empty table, and a utility one state."""

    name: str
    kind: Kind
    states: States
    parents: tuple[str, ...]
    table: Floats


def names(given: str | Iterable[str]) -> tuple[str, ...]:
    """Return one name, or several, as a tuple."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def topological(
    parents: Mapping[Any, Iterable[Any]], on_cycle: Callable[[list[Any]], None] | None = None
) -> list[Any]:
    """Return the nodes with parents first, or raise an error that names a cycle."""
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        if on_cycle:
            on_cycle(error.args[1])
        cycle = " -> ".join(map(str, error.args[1]))
        raise InputError(f"The arcs form a cycle: {cycle}.") from None


def table_shape(family: Sequence[States]) -> tuple[int, ...]:
    """Return the shape of the table of a family, which is the parents and then the child."""
    shape = tuple(len(each) for each in family)
    if len(shape) > MAX_PARENTS + 1 or prod(shape) > MAX_TABLE:
        raise LimitError(
            f"The table of {family[-1].owner} is too large, with {len(shape) - 1} parents. "
            f"The limits are {MAX_PARENTS} parents and {MAX_TABLE:,} entries."
        )
    return shape


def make_node(
    kind: Kind, family: Sequence[States], table: ArrayLike | None, *, weights: bool = False
) -> Node:
    """Check a node's table. With `weights`, a row may have any positive sum."""
    name = family[-1].owner
    parents = tuple(each.owner for each in family[:-1])
    for index, parent in enumerate(parents):
        if parent in parents[:index]:
            raise InputError(f"{name} has the parent {parent} twice.")
    if kind == "decision":
        return Node(name, kind, family[-1], parents, np.empty(0))
    shape = table_shape(family)
    if kind == "utility":
        shape = shape[:-1]
    try:
        values = (
            np.full(shape, 1 / shape[-1]) if table is None else np.array(table, float, order="C")
        )
    except (TypeError, ValueError, IndexError):
        raise InputError(f"The table of {name} must be numbers, in the shape {shape}.") from None
    if values.shape != shape:
        axes = " x ".join(each.owner for each in family[: len(shape)])
        raise InputError(
            f"The table of {name} has the shape {values.shape}, but needs {shape}: {axes}."
        )
    if not np.isfinite(values).all():
        raise InputError(f"The table of {name} holds a value that is not a finite number.")
    if kind == "chance":
        _normalise(values, family, weights)
    values.flags.writeable = False
    return Node(name, kind, family[-1], parents, values)


def _normalise(table: Floats, family: Sequence[States], weights: bool) -> None:
    if table.min() < 0:
        raise InputError(f"The table of {family[-1].owner} holds a negative probability.")
    with np.errstate(over="ignore"):
        sums = table.sum(-1, keepdims=True)
    miss = abs(sums - 1)
    rounding = min(0.005 * table.shape[-1], 0.05) + 1e-9  # each entry rounded to two decimals
    wrong = (sums == 0) | np.isinf(sums) if weights else miss > rounding
    if wrong.any():
        at = np.argwhere(wrong)[0]
        given = ", ".join(
            f"{each.owner}={each.labels[index]}"
            for each, index in zip(family[:-1], at, strict=False)
        )
        raise InputError(
            f"The probabilities of {family[-1].owner}{given and ' given '}{given} "
            f"sum to {sums[tuple(at)]:.6g}, not 1."
        )
    # Rows that are right to the last bits stay as they are, so writing and reading is exact.
    np.divide(table, sums, out=table, where=miss > 1e-14)


class Graph:
    """The nodes of a model, in the order in which they were added or declared."""

    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}

    @classmethod
    def from_nodes(cls, nodes: Iterable[Node]) -> Self:
        """Make a model of checked nodes, in any order, whose arcs form no cycle."""
        model = cls()
        model._nodes = {node.name: node for node in nodes}
        return model

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The nodes, with their tables."""
        return tuple(self._nodes.values())

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the nodes."""
        return tuple(self._nodes)

    @property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """Each (parent, child) pair."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents)

    def node(self, name: str) -> Node:
        """Return the node of that name, or raise an error that suggests one."""
        try:
            return self._nodes[name]
        except (KeyError, TypeError):
            hint = suggestion(name, self._nodes)
            raise InputError(f"There is no variable {name!r}.{hint}") from None

    def states(self, name: str) -> tuple[State, ...]:
        """Return the states of a variable."""
        return self.node(name).states.values

    def state(self, name: str, value: State) -> State:
        """Return the state that `value` names: `"0"` names `0`, and `True` names `"TRUE"`."""
        states = self.node(name).states
        return states.values[states.index(value)]

    def parents(self, name: str) -> tuple[str, ...]:
        """Return the parents of a variable, in the order of its table's axes."""
        return self.node(name).parents

    def table(self, name: str) -> Floats:
        """Return a read-only table, with an axis for each parent and then one for the states."""
        view = self.node(name).table.view()
        view.flags.writeable = False
        return view

    def ancestors(self, variables: str | Iterable[str]) -> set[str]:
        """Return the given variables and all their ancestors."""
        found = set(pending := list(names(variables)))
        while pending:
            fresh = set(self.parents(pending.pop())) - found
            found |= fresh
            pending += fresh
        return found

    def __len__(self) -> int:
        return len(self._nodes)

    def __contains__(self, name: object) -> bool:
        return name in self._nodes

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} variables and {len(self.arcs)} arcs>"
