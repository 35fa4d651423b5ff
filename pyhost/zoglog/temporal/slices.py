"""The structure of a dynamic network, read from a template and laid out as a trellis."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from zoglog.bayes import BayesNet
from zoglog.bayes.graph import topological
from zoglog.bayes.states import States
from zoglog.errors import InputError, LimitError
from zoglog.temporal.arrays import Floats, Ints
from zoglog.temporal.trellis import Stage, Trellis
from zoglog.values import MISSING

__all__ = ["MAX_EDGES", "Family", "Slices"]

MAX_EDGES = 1 << 24
"""The most table entries that exact inference may visit, over the slices of the template."""

_Past = tuple[str, int]  # a variable, and how many steps ago


class Family(NamedTuple):
    """A variable's parents at a step, its table of parents... × states, and its template node."""

    parents: tuple[_Past, ...]
    table: Floats
    node: str


class Slices:
    """The families of each of the first ``order + 1`` steps, parents first. The last repeat."""

    def __init__(self, template: BayesNet) -> None:
        places = _places(template.variables)
        given = {place: node for node, place in places.items()}
        self.states: dict[str, States] = {}
        for node, (name, step) in places.items():
            if step and (name, step - 1) not in given:
                raise InputError(f"The template has {node}, but no {name} in slice {step - 1}.")
            states = template.node(given[name, 0]).states
            if template.node(node).states.labels != states.labels:
                raise InputError(f"{node} and {given[name, 0]} must have the same states.")
            self.states[name] = States(name, states.values)
        self.order = max(step for _, step in given)
        self.families: list[dict[str, Family]] = []
        current: dict[str, Family] = {}
        for step in range(self.order + 1):
            for name in self.states:
                if (name, step) not in given:
                    continue
                node, parents = given[name, step], []
                for parent in template.parents(node):
                    if places[parent][1] > step:
                        raise InputError(f"{node} has a parent in its future: {parent}.")
                    parents.append((places[parent][0], step - places[parent][1]))
                current[name] = Family(tuple(parents), template.table(node), node)
            within = {
                name: [parent for parent, lag in family.parents if not lag]
                for name, family in current.items()
            }
            self.families.append({name: current[name] for name in topological(within)})
        sizes = map(len, self.states.values())
        limits = np.cumsum([0, *sizes]).tolist()
        self.columns = dict(zip(self.states, map(slice, limits, limits[1:]), strict=False))
        self.width: int = limits[-1]

    def at(self, step: int) -> Mapping[str, Family]:
        """Return the families of a step, counted from 0."""
        return self.families[min(step, self.order)]

    def logs(self, codes: Ints) -> Floats:
        """Return steps × variables of state positions as a trellis takes its evidence."""
        logs = np.empty((len(codes), self.width))
        for seen, columns in zip(codes.T[:, :, None], self.columns.values(), strict=True):
            allowed = (seen == MISSING) | (seen == np.arange(columns.stop - columns.start))
            logs[:, columns] = np.where(allowed, 0.0, -math.inf)
        return logs

    def trellis(self) -> Trellis:
        """Return the steps as a trellis."""
        return Trellis([[self._stage(*each)[0] for each in step] for step in self._stages()])

    def edge_cells(self) -> list[tuple[str, Ints]]:
        """Return, for each stage of the trellis, its node and each edge's cell in that table."""
        stages = (each for step in self._stages() for each in step)
        return [(each[1].node, self._stage(*each)[1]) for each in stages]

    def _stages(self) -> list[list[tuple[str, Family, list[_Past], list[_Past]]]]:
        """Lay out the steps so that each stage remembers only what a later one reads."""
        reach: dict[str, int] = {}
        for families in self.families:
            for family in families.values():
                for parent, lag in family.parents:
                    reach[parent] = max(reach.get(parent, 0), lag)
        plans: list[list[tuple[str, list[_Past], list[_Past]]]] = []
        held: list[_Past] = []
        for step, families in enumerate(self.families):
            carried = [
                (name, lag)
                for name in self.states
                for lag in range(min(reach.get(name, 0), step + 1))
            ]
            plans.append(self._plan(families, held, carried))
            held = [(name, lag + 1) for name, lag in carried]
        edges = sum(self._size([*held, (name, 0)]) for plan in plans for name, held, _ in plan)
        if edges > MAX_EDGES:
            raise LimitError(
                f"Exact inference in this network needs about 10^{math.log10(edges):.1f} table "
                f"entries, and the limit is {MAX_EDGES:,}. Use a ParticleFilter (--particles)."
            )
        return [
            [(name, families[name], before, after) for name, before, after in plan]
            for families, plan in zip(self.families, plans, strict=True)
        ]

    def _size(self, variables: list[_Past]) -> int:
        return math.prod(len(self.states[name]) for name, _ in variables)

    def _plan(
        self, families: Mapping[str, Family], held: list[_Past], carried: list[_Past]
    ) -> list[tuple[str, list[_Past], list[_Past]]]:
        """Draw next whichever ready variable leaves the least to remember."""
        waiting, plan = dict(families), []
        readers: dict[_Past, set[str | None]] = {past: {None} for past in carried}
        for name, family in families.items():
            for parent in family.parents:
                readers.setdefault(parent, set()).add(name)
        while waiting:
            left = {
                name: [past for past in [*held, (name, 0)] if readers.get(past, set()) - {name}]
                for name, family in waiting.items()
                if not any(parent in waiting and not lag for parent, lag in family.parents)
            }
            sizes = {name: self._size(kept) for name, kept in left.items()}
            name = min(sizes, key=sizes.__getitem__)
            for parent in waiting.pop(name).parents:
                readers[parent].remove(name)
            plan.append((name, held, left[name] if waiting else carried))
            held = left[name]
        return plan

    def _stage(
        self, name: str, family: Family, before: list[_Past], after: list[_Past]
    ) -> tuple[Stage, Ints]:
        sources = self._size(before)
        settings = np.arange(sources * family.table.shape[-1])
        strides, stride = {}, 1
        for past in [*reversed(before), (name, 0)]:
            strides[past], stride = stride, stride * self._size([past])

        def position(variables: list[_Past]) -> np.ndarray:
            flat = np.zeros_like(settings)
            for past in variables:
                size = self._size([past])
                flat = flat * size + settings // strides[past] % size
            return flat

        cells = position([*family.parents, (name, 0)])
        probabilities = family.table.ravel()[cells]
        possible = probabilities > 0
        settings = settings[possible]
        columns = settings // sources + self.columns[name].start
        stage = Stage(
            settings % sources, position(after), columns, probabilities[possible], self._size(after)
        )
        return stage, cells[possible]


def _places(nodes: tuple[str, ...]) -> dict[str, tuple[str, int]]:
    """Return each node's variable and slice, from ``rain_0, rain_1`` or ``rain0, raint``."""
    if not nodes:
        raise InputError("The template has no variables.")
    numbered = {node: re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,5})", node) for node in nodes}
    if all(numbered.values()):
        return {node: (match[1], int(match[2])) for node, match in numbered.items() if match}
    if all(node[1:].endswith(("0", "t")) and node[:-1] + "t" in nodes for node in nodes):
        return {node: (node[:-1].removesuffix("_"), int(node[-1] == "t")) for node in nodes}
    odd = next(node for node, match in numbered.items() if not match)
    raise InputError(
        f"The name {odd!r} does not say which slice it is in. In a dynamic network, "
        f"variables are named like {odd}_0 and {odd}_1."
    )
