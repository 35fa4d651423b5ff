"""`CaseBase`: retrieve, reuse, revise and retain, with a similarity that the user sets."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from zoglog.arguments import choice, number, whole
from zoglog.cases.attributes import Attribute, Measure
from zoglog.cases.citations import described, heaviest_first, precedent, step
from zoglog.cases.nearest_kernels import smallest
from zoglog.errors import InputError
from zoglog.estimators import Array
from zoglog.estimators.features import refuse_stray_text
from zoglog.estimators.modelfiles import read_model, write_model
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.sentences import counted, figure, percent
from zoglog.tables import read_table
from zoglog.tables.table import position
from zoglog.terms import Term
from zoglog.values import json_cell

__all__ = ["CaseBase", "Match"]

Case = Mapping[str, Any]

_FEW = 200  # up to here, keeping the best by insertion beats sorting


class Match(NamedTuple):
    """A retrieved case. Its `id` never changes, and its `similarity` is from 0 to 1."""

    id: int
    similarity: float
    case: dict[str, Any]
    source: str


class CaseBase:
    """Cases with numeric, date and text attributes, any of which may be missing.

    The similarity of a case is the weighted mean of its local similarities, over the attributes
    that the query gives. A value that the case lacks has similarity 0.

    Args:
        cases: Anything that `zoglog.tables.read_table` reads. It may have columns and no rows.
        solution: The column or columns that `reuse` proposes. They take no part in similarity.
        similarity: For an attribute, a measure's name, a (name, scale) pair, a table
            ``{value: {value: similarity}}`` or a function ``(query's value, case's value)``.
        weights: For an attribute, its weight. The default is 1.
        combine: For a solution of numbers, ``"mean"`` or ``"vote"``. By default they are voted on
            if they look like class codes, and else averaged.

    Examples:
        >>> flats = {"area": [30, 60, 90], "city": ["Lyon", "Lyon", "Nice"], "rent": [5, 8, 14]}
        >>> base = CaseBase(flats, solution="rent")
        >>> [(match.id, match.similarity) for match in base.retrieve({"area": 75, "city": "Lyon"})]
        [(1, 0.875), (0, 0.625), (2, 0.375)]
    """

    def __init__(
        self,
        cases: Any,
        solution: str | Sequence[str] = (),
        *,
        similarity: Mapping[str, Measure] | None = None,
        weights: Mapping[str, float] | None = None,
        combine: Mapping[str, str] | None = None,
    ) -> None:
        table = read_table(cases, expected=solution)
        measured = {table.name(name) for name in similarity or ()}
        for name in table.names:
            if name not in measured:
                refuse_stray_text(table, name)
        columns = {name: table.column(name) for name in table.names}
        sources = [table.source(at) for at in range(len(table))]
        self._fill(columns, sources, solution, similarity or {}, weights or {}, combine or {})

    def _fill(
        self,
        columns: Mapping[str, list[Any]],
        sources: Sequence[str | None],
        solution: str | Sequence[str],
        similarity: Mapping[str, Measure],
        weights: Mapping[str, float],
        combine: Mapping[str, str],
    ) -> None:
        self._attributes = {name: Attribute(name, cells) for name, cells in columns.items()}
        self.revision = 0  # counts the changes, so that rules know when to ask again
        self._sources = list(sources)  # None where a case was forgotten
        self._forgotten = [at for at, source in enumerate(sources) if source is None]
        names = [solution] if isinstance(solution, str) else solution
        self.solution = tuple(self._attribute(name).name for name in names)
        for name, measure in similarity.items():
            self._attribute(name).set_measure(measure)
        for name, weight in weights.items():
            self._attribute(name).weight = number(f"The weight of {name}", weight)
        self._combine = {self._attribute(name).name: way for name, way in combine.items()}
        for name, way in self._combine.items():
            choice("A name in combine", name, self.solution)
            choice(f"The way to combine {name}", way, ("mean", "vote"))

    def __len__(self) -> int:
        return len(self._sources) - len(self._forgotten)

    def __iter__(self) -> Iterator[int]:
        """Yield the ids of the cases."""
        return (at for at, source in enumerate(self._sources) if source is not None)

    def __getitem__(self, id: int) -> dict[str, Any]:
        known = isinstance(id, int | np.integer) and 0 <= id < len(self._sources)
        if not known or self._sources[id] is None:
            raise InputError(f"There is no case {id!r}.")
        return {name: attribute.values[id] for name, attribute in self._attributes.items()}

    def __repr__(self) -> str:
        return f"<CaseBase of {counted(len(self), 'case')}: {', '.join(self._attributes)}>"

    def _attribute(self, name: str) -> Attribute:
        if name not in self._attributes:
            names = list(self._attributes)
            name = names[position(str(name), names, "The case base")]
        return self._attributes[name]

    def _checked(self, case: Case) -> dict[Attribute, Any]:
        if not hasattr(case, "items"):
            raise InputError(f"A case or a query is a dict by attribute, but got {case!r}.")
        given = ((self._attribute(name), value) for name, value in case.items())
        return {attribute: attribute.checked(value) for attribute, value in given}

    def _compared(self, query: Case) -> dict[Attribute, Any]:
        given = self._checked(query)
        # In the columns' order, so that rounding does not depend on the order of the query.
        compared = {
            attribute: given[attribute]
            for name, attribute in self._attributes.items()
            if given.get(attribute) is not None and attribute.weight and name not in self.solution
        }
        if not compared:
            raise InputError("The query has no value to compare: give one for an attribute.")
        return compared

    def retrieve(
        self, query: Case, k: int = 5, *, where: Case | None = None, at_least: float = 0.0
    ) -> list[Match]:
        """Return the `k` cases that are most similar to `query`. Among equals, the older wins.

        `where` keeps the cases whose attribute is a value, is in a list or set, lies in a range
        ``(low, high)`` where None is open, or passes a function. `at_least` bounds the similarity.
        """
        whole("k", k, 1)
        number("at_least", at_least)
        if not isinstance(where or {}, Mapping):
            raise InputError(f"where must be a dict by attribute, but is {where!r}.")
        compared = self._compared(query)
        # Costs are minus the weighted sums, since the least are kept.
        costs = np.zeros(len(self._sources))
        if not len(costs):
            return []
        for attribute, value in compared.items():
            attribute.add(value, -attribute.weight, costs)
        # Rounded, so that cases that tie on paper also tie here, whatever the order of the sum.
        costs *= 1e12 / sum(attribute.weight for attribute in compared)
        np.rint(costs, out=costs)
        if self._forgotten:
            costs[self._forgotten] = np.inf
        for name, condition in (where or {}).items():
            costs[~self._attribute(name).passes(condition)] = np.inf
        if k <= _FEW:
            found = np.empty(k, np.int64)
            found = found[: smallest(costs, found)]
        else:
            found = np.argsort(costs, kind="stable")[: min(k, np.isfinite(costs).sum())]
        return [
            Match(at, similarity, self[at], str(self._sources[at]))
            for at, similarity in zip(
                found.tolist(), (-costs[found] / 1e12 + 0).tolist(), strict=True
            )
            if similarity >= at_least
        ]

    def reuse(
        self,
        query: Case,
        k: int = 5,
        *,
        adapt: Callable[[Case, Case], Case] | None = None,
        **filters: Any,
    ) -> dict[str, Any]:
        """Propose a solution from the `k` best cases, weighted by their similarity.

        Measurements are averaged. Class codes and other values are voted on. Where no case has a
        value, it is None. ``adapt(query, case)`` returns the changes that fit a case's solution
        to the query. `filters` are those of `retrieve`.
        """
        if not self.solution:
            raise InputError("Name the solution's column first: CaseBase(cases, solution=...).")
        matches = self.retrieve(query, k, **filters)
        if adapt is not None:
            for match in matches:
                changes = self._checked(adapt(query, dict(match.case)))
                match.case.update({attribute.name: value for attribute, value in changes.items()})
        return self._combined(matches)

    def _combined(self, matches: list[Match]) -> dict[str, Any]:
        proposal: dict[str, Any] = dict.fromkeys(self.solution)
        for name in self.solution:
            votes: Any = Counter()
            for match in matches:
                if match.case[name] is not None and match.similarity > 0:
                    votes[match.case[name]] += match.similarity
            if votes and self._averages(self._attributes[name], votes):
                proposal[name] = sum(float(v) * (w / votes.total()) for v, w in votes.items())
            elif votes:
                proposal[name] = votes.most_common(1)[0][0]
        return proposal

    def _averages(self, attribute: Attribute, values: Iterable[Any]) -> bool:
        if not attribute.numeric or attribute.dates:
            return False
        if attribute.name in self._combine:
            return self._combine[attribute.name] == "mean"
        return not attribute.holds_classes() or any(value % 1 for value in values)  # as adapted

    def revise(self, id: int, changes: Case) -> None:
        """Correct a stored case, such as when its proposed solution has been tried."""
        self[id]
        for attribute, value in self._checked(changes).items():
            attribute.put(id, value)
        self.revision += 1

    def retain(self, case: Case, source: str | None = None) -> int:
        """Store a new case, and return its id. The next retrieval sees it."""
        given, at = self._checked(case), len(self._sources)
        for attribute in self._attributes.values():
            attribute.put(at, given.get(attribute))
        self._sources.append(source or f"retained case {at}")
        self.revision += 1
        return at

    def forget(self, id: int) -> None:
        """Remove a case. The others keep their ids."""
        self.revise(id, dict.fromkeys(self._attributes))
        self._sources[id] = None
        self._forgotten.append(int(id))

    def explain(self, query: Case, k: int = 5, **filters: Any) -> Explanation:
        """Return what `reuse` proposes, the cases behind it, and their local similarities."""
        matches = self.retrieve(query, k, **filters)
        rows: Array = np.array([match.id for match in matches], np.int64)
        local = {}
        for attribute, value in self._compared(query).items():
            local[attribute.name] = np.zeros(len(rows))
            if matches:
                attribute.add(value, 1.0, local[attribute.name], rows)
        total = sum(match.similarity for match in matches) or 1.0
        cited = []
        for at, match in enumerate(matches):
            case, near = _plain(match.case), {name: float(s[at]) for name, s in local.items()}
            solution = {name: case[name] for name in self.solution}
            weakest = min(near, key=near.__getitem__)
            text = f"A case with {described({name: case[name] for name in near})}"
            text += f" had {described(solution)}. It" if solution else ""
            text += f" is {percent(match.similarity)} similar"
            least = near[weakest]
            text += f", least so in {weakest} ({percent(least)})." if least < 1 else "."
            numbers = {"similarity": match.similarity, "weight": match.similarity / total}
            cited.append(
                precedent(
                    match.source, solution, text, id=match.id, local=near, case=case, **numbers
                )
            )
        proposal = _plain(self._combined(matches))
        if not matches:
            return Explanation(str(Term("proposal", proposal)), "failed", text="No case matches.")
        count = counted(len(matches), "similar case")
        text = ", ".join(f"{name} {figure(value)}" for name, value in proposal.items())
        text = f"The proposal is {text}, from {count}." if text else f"Found {count}."
        return step(
            Term("proposal", proposal), text, *chain(*heaviest_first(cited)), solution=proposal
        )

    def save(self, path: PathLike) -> None:
        """Write the cases, measures and weights. A function is left for `load` to be given."""
        attributes = self._attributes.values()
        state = {
            "columns": [[a.name, [_stored(value) for value in a.values]] for a in attributes],
            "sources": self._sources,
            "solution": self.solution,
            "similarity": [
                [a.name, None if callable(a.measure) else a.measure]
                for a in attributes
                if a.measure is not None
            ],
            "weights": [a.weight for a in attributes],
            "combine": self._combine,
        }
        write_model(path, "CaseBase", state)

    @classmethod
    def load(cls, path: PathLike, similarity: Mapping[str, Measure] | None = None) -> "CaseBase":
        """Read what `save` wrote. `similarity` gives the measures that were functions."""

        def build(state: dict[str, Any]) -> CaseBase:
            measures = dict(state["similarity"]) | dict(similarity or {})
            if lacking := [name for name, measure in measures.items() if measure is None]:
                raise InputError(
                    f"The similarity of {lacking[0]} was a function, which {path} cannot hold. "
                    f"Pass it again: load(path, similarity={{{lacking[0]!r}: function}})."
                )
            columns = {name: list(map(_restored, cells)) for name, cells in state["columns"]}
            if any(len(cells) != len(state["sources"]) for cells in columns.values()):
                raise ValueError("its columns differ in length")
            base = cls.__new__(cls)
            weights = dict(zip(columns, state["weights"], strict=True))
            base._fill(
                columns, state["sources"], state["solution"], measures, weights, state["combine"]
            )
            return base

        return read_model(path, {"CaseBase": build})


_MOMENTS: dict[str, Any] = {
    kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)
}


def _stored(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    for name, kind in _MOMENTS.items():
        if isinstance(value, kind):
            return {name: value.isoformat()}
    return {"decimal": str(value)} if isinstance(value, Decimal) else {"value": value}


def _restored(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    ((name, held),) = value.items()
    if name in _MOMENTS:
        return _MOMENTS[name].fromisoformat(held)
    return Decimal(held) if name == "decimal" else held


def _plain(case: Case) -> dict[str, Any]:
    """Return a case as JSON can hold it."""
    return {name: json_cell(value) for name, value in case.items()}
