"""What networks and influence diagrams share: building, changing, and files."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar, Self

from numpy.typing import ArrayLike

from zoglog.arguments import number
from zoglog.bayes.formats import read_nodes, write_nodes
from zoglog.bayes.graph import Graph, Kind, Node, make_node, names
from zoglog.bayes.states import State, States
from zoglog.errors import InputError, suggestion
from zoglog.files import PathLike

__all__ = ["Model"]


class Model(Graph):
    """A graph that users build, change and store.

    Attributes:
        revision: A counter that grows whenever the model is changed in place.
    """

    _KINDS: ClassVar[tuple[Kind, ...]] = ("chance", "decision", "utility")

    def __init__(self) -> None:
        super().__init__()
        self._memory_limit: float = 2 << 30
        self.revision = 0

    @property
    def memory_limit(self) -> float:
        """The most bytes that one exact query may take: 2 GiB, unless it is set."""
        return self._memory_limit

    @memory_limit.setter
    def memory_limit(self, limit: float) -> None:
        self._memory_limit = number("memory_limit", limit)
        self._forget()

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a BIF, XMLBIF or Hugin NET file, which may be gzipped."""
        nodes = read_nodes(path)
        for node in nodes:
            if node.kind not in cls._KINDS:
                raise InputError(
                    f"{path} is an influence diagram, since {node.name} is a {node.kind}. "
                    "Read it with InfluenceDiagram.read, or zoglog bayes decide."
                )
        return cls.from_nodes(nodes)

    def write(self, path: PathLike) -> None:
        """Write the model atomically, as `.bif`, `.xmlbif` or `.net`."""
        write_nodes(self.nodes, path)

    def add(
        self,
        name: str,
        states: Iterable[State],
        parents: str | Iterable[str] = (),
        table: ArrayLike | None = None,
    ) -> Self:
        """Add a variable after its parents. `table` is parents... x states; uniform by default."""
        return self._add("chance", name, states, parents, table)

    def set_table(self, name: str, table: ArrayLike) -> None:
        """Replace the table of a variable."""
        node = self.node(name)
        if node.kind == "decision":
            raise InputError(f"{name} is a decision, which has no table.")
        family = [self._nodes[each].states for each in (*node.parents, name)]
        self._store([replace(node, table=make_node(node.kind, family, table).table)])

    def copy(self) -> Self:
        """Return a model that can be changed without changing this one."""
        model = self.from_nodes(self.nodes)
        model.memory_limit = self.memory_limit
        return model

    __copy__ = copy

    def _add(
        self,
        kind: Kind,
        name: str,
        states: Iterable[State],
        parents: str | Iterable[str],
        table: ArrayLike | None,
    ) -> Self:
        if not isinstance(name, str) or not name:
            raise InputError(f"A variable's name must be text, but got {name!r}.")
        if name in self._nodes:
            raise InputError(f"There is already a variable {name!r}.")
        parents = names(parents)
        for parent in parents:
            if parent == name:
                raise InputError(f"The arcs form a cycle: {name} -> {name}.")
            if parent not in self._nodes:
                raise InputError(
                    f"{name} has the unknown parent {parent!r}. Add parents before their children."
                    + suggestion(parent, self._nodes)
                )
            if self._nodes[parent].kind == "utility":
                raise InputError(f"The utility {parent} cannot be a parent of {name}.")
        family = [*(self._nodes[parent].states for parent in parents), States(name, states)]
        self._store([make_node(kind, family, table)])
        return self

    def _store(self, nodes: Iterable[Node]) -> None:
        self._nodes.update({node.name: node for node in nodes})
        self.revision += 1
        self._forget()

    def _forget(self) -> None:
        """Drop what was prepared for queries, which a change has made stale."""
