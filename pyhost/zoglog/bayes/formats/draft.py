"""What a parser has found in a file so far, and the checks that every format shares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

import numpy as np

from zoglog.bayes.graph import MAX_TABLE, Floats, Kind, Node, make_node, table_shape, topological
from zoglog.bayes.states import States
from zoglog.errors import InputError, LimitError, located, suggestion

__all__ = ["Definition", "Draft", "numbers", "row_texts"]

_MAX_ENTRIES = 4 * MAX_TABLE  # a `default` row lets a tiny file ask for huge tables


@dataclass
class Definition:
    """A node's parents and numbers. A table with neither `flat` nor `rows` is uniform."""

    line: int
    parents: list[str]
    flat: list[float] | None = None
    child_slowest: bool = False
    rows: list[tuple[int, list[str], list[float]]] = field(default_factory=list)
    default: list[float] | None = None


class Draft:
    """The declarations and definitions of one file, in any order, each with its line."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.line = 1
        self._declared: dict[str, tuple[int, Kind, States]] = {}
        self._defined: dict[str, Definition] = {}

    def __str__(self) -> str:
        """The place that is being read, which `located(draft)` gives to an error."""
        return f"{self.name}, line {self.line}"

    def declare(self, name: str, kind: Kind, states: Sequence[str]) -> None:
        """Note a variable, at the current line."""
        if not name:
            raise InputError("A variable has no name.")
        if name in self._declared:
            raise InputError(f"{name} is already declared, at line {self._declared[name][0]}.")
        self._declared[name] = self.line, kind, States(name, ["0"] if kind == "utility" else states)

    def declares(self, name: str) -> bool:
        """Tell whether a variable is declared so far."""
        return name in self._declared

    def define(self, name: str, parents: list[str]) -> Definition:
        """Note a variable's parents, at the current line. The caller adds the numbers."""
        if name in self._defined:
            raise InputError(f"{name} already has a table, at line {self._defined[name].line}.")
        self._defined[name] = Definition(self.line, parents)
        return self._defined[name]

    def nodes(self, *, weights: bool) -> list[Node]:
        """Check the whole, and return its nodes."""
        if not self._declared:
            raise InputError(f"{self.name} declares no variables.")
        with located(self):
            entries = 0
            for name, definition in self._defined.items():
                self.line = definition.line
                family = [self._states(each) for each in (*definition.parents, name)]
                for parent in definition.parents:
                    if self._declared[parent][1] == "utility":
                        raise InputError(f"The utility {parent} cannot be a parent of {name}.")
                if self._declared[name][1] != "decision":
                    entries += prod(table_shape(family))
                if entries > _MAX_ENTRIES:
                    raise LimitError(f"The tables have over {_MAX_ENTRIES:,} entries in all.")
            topological({n: d.parents for n, d in self._defined.items()}, self._blame)
            return [self._node(name, weights) for name in self._declared]

    def _blame(self, cycle: list[str]) -> None:
        self.line = max(self._defined[name].line for name in cycle)

    def _states(self, name: str) -> States:
        if name not in self._declared:
            raise InputError(f"{name!r} is not declared.{suggestion(name, self._declared)}")
        return self._declared[name][2]

    def _node(self, name: str, weights: bool) -> Node:
        self.line, kind, states = self._declared[name]
        if name not in self._defined and kind != "decision":
            raise InputError(f"{name} has no table.")
        definition = self._defined.get(name) or Definition(self.line, [])
        self.line = definition.line
        family = [*map(self._states, definition.parents), states]
        if kind == "decision":
            return make_node(kind, family, None)
        table = self._table(definition, family)
        self.line = definition.line
        if kind == "utility":
            if table is None:
                raise InputError(f"The utility {name} has no values.")
            table = table[..., 0]
        return make_node(kind, family, table, weights=weights)

    def _table(self, definition: Definition, family: list[States]) -> Floats | None:
        name, shape = family[-1].owner, table_shape(family)
        if definition.flat is None and definition.default is None and not definition.rows:
            return None
        table = np.full(shape, np.nan)
        if definition.default is not None:
            table[...] = _counted(definition.default, shape[-1], f"The default row of {name}")
        if definition.flat is not None:
            flat = np.array(_counted(definition.flat, table.size, f"The table of {name}"))
            if definition.child_slowest:
                flat = flat.reshape(shape[-1], -1).T
            table[...] = flat.reshape(shape)
        seen: dict[tuple[int, ...], int] = {}
        for self.line, given, row in definition.rows:
            if len(given) != len(shape) - 1:
                raise InputError(
                    f"A row of {name} names {len(given)} states, for {len(shape) - 1} parents."
                )
            cell = tuple(map(States.index, family, given))
            if cell in seen:
                raise InputError(f"This row of {name} is already given, at line {seen[cell]}.")
            seen[cell] = self.line
            table[cell] = _counted(row, shape[-1], f"This row of {name}")
        if np.isnan(table).any():
            self.line = definition.line
            first = np.unravel_index(np.isnan(table).argmax(), shape)
            states = ", ".join(each.values[i] for each, i in zip(family[:-1], first, strict=False))
            raise InputError(f"The table of {name} has no row for ({states}).")
        return table


def _counted(values: list[float], count: int, subject: str) -> list[float]:
    if len(values) != count:
        hint = " Decimals take a point, not a comma." if count < len(values) <= 2 * count else ""
        raise InputError(f"{subject} has {len(values)} numbers, but needs {count}.{hint}")
    return values


_NOT_NUMERIC = re.compile(r"[^0-9eE+\-.,\s]")


def numbers(text: str) -> list[float]:
    """Read numbers that white space or commas separate."""
    words = text.replace(",", " ").split()
    found = []
    suspect = _NOT_NUMERIC.search(text)  # float() would also take "nan" and "1_0"
    for word in words:
        try:
            found.append(float("" if suspect and _NOT_NUMERIC.search(word) else word))
        except ValueError:
            raise InputError(f"Expected a number, but found {word[:40]!r}.") from None
    return found


def row_texts(node: Node, nodes: dict[str, Node]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """Yield the parents' states and the numbers of each row, as text that reads back exactly."""
    given = product(*(nodes[parent].states.labels for parent in node.parents))
    rows = node.table.reshape(-1, len(node.states)).tolist()
    return zip(given, ([repr(value) for value in row] for row in rows), strict=True)
