"""Models: assignments of truth values, truth tables, and finite first-order structures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, TypeAlias

from zoglog import bridge
from zoglog.errors import LimitError
from zoglog.logic.displayed import Displayed
from zoglog.logic.sources import Formulas, ask, source

__all__ = [
    "FiniteModel",
    "Model",
    "Models",
    "TruthTable",
    "model_data",
    "model_text",
    "models",
    "read_model",
    "truth_table",
]

MAX_MODELS = 100_000
_SHOWN = 64


@dataclass(frozen=True)
class FiniteModel(Displayed):
    """A first-order structure whose elements are 0 to ``size - 1``.

    Attributes:
        size: The number of elements.
        functions: For each name, its value for each tuple of elements. A constant's is ``()``.
        predicates: For each name, its truth for each tuple of elements.
    """

    size: int
    functions: dict[str, dict[tuple[int, ...], int]]
    predicates: dict[str, dict[tuple[int, ...], bool]]

    def __str__(self) -> str:
        lines = [f"elements: {', '.join(f'#{element}' for element in range(self.size))}"]
        for name, values in self.functions.items():
            lines.append(", ".join(f"{_applied(name, at)} = #{v}" for at, v in values.items()))
        for name, truths in self.predicates.items():
            signs = {True: "", False: "~"}
            lines.append(", ".join(signs[v] + _applied(name, at) for at, v in truths.items()))
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Return the model for JSON. Each row of a table is the arguments and then the value."""
        tables: dict[str, Any] = {"functions": self.functions, "predicates": self.predicates}
        return {"size": self.size} | {
            kind: {name: [[*at, v] for at, v in rows.items()] for name, rows in table.items()}
            for kind, table in tables.items()
        }


def _applied(name: str, elements: tuple[int, ...]) -> str:
    return f"{name}({', '.join(f'#{element}' for element in elements)})" if elements else name


Model: TypeAlias = dict[str, bool] | FiniteModel


def read_model(found: dict[str, Any] | None) -> Model | None:
    """Return the model that ``host/api/logic.pl`` describes."""
    if found is None:
        return None
    if "assignment" in found:
        return dict(found["assignment"])
    model = FiniteModel(found["size"], {}, {})
    for kind, name, arity, values in found["tables"]:
        table: dict[str, Any] = model.functions if kind == "function" else model.predicates
        tuples = product(range(model.size), repeat=arity)
        table.setdefault(name, {}).update(zip(tuples, values, strict=True))
    return model


def model_text(model: Model | None) -> str:
    """Return a model as indented lines."""
    if model is None:
        return "  (there is one, but no small finite one was found)"
    if isinstance(model, dict):
        return "  " + ", ".join(atom if value else f"~{atom}" for atom, value in model.items())
    return "\n".join(f"  {line}" for line in str(model).splitlines())


def model_data(model: Model | None) -> object:
    """Return a model for JSON."""
    return model.to_dict() if isinstance(model, FiniteModel) else model


@dataclass(frozen=True)
class TruthTable(Displayed):
    """The value of each formula under each assignment.

    Attributes:
        atoms: The headings of the first columns.
        formulas: The headings of the others.
        rows: The truth values. The first row makes every atom false.
    """

    atoms: tuple[str, ...]
    formulas: tuple[str, ...]
    rows: tuple[tuple[bool, ...], ...]

    def __str__(self) -> str:
        return _table((*self.atoms, *self.formulas), self.rows)


def _table(headings: Sequence[str], rows: Iterable[Iterable[bool]]) -> str:
    cells = [headings, *(["T" if value else "F" for value in row] for row in rows)]
    return "\n".join(
        "  ".join(c.center(len(h)) for c, h in zip(row, headings, strict=True)).rstrip()
        for row in cells
    )


def _truths(digits: str) -> Iterator[bool]:
    return map("1".__eq__, digits)


def truth_table(*formulas: Formulas, timeout: float | None = None) -> TruthTable:
    """Return the truth table of propositional formulas, with a column for each.

    Raises:
        InputError: A formula has a variable or an equation.
        LimitError: There are more than 16 atoms.
    """
    result = ask("tabulate", list(map(source, formulas)), timeout=timeout)
    rows = tuple(tuple(_truths(row)) for row in result["rows"])
    return TruthTable(tuple(result["atoms"]), tuple(result["formulas"]), rows)


class Models(Displayed, Iterable[dict[str, bool]]):
    """The models of a formula, which are found as they are needed. It is true if there is one.

    Attributes:
        atoms: The keys of each model.
    """

    def __init__(self, formulas: Formulas, timeout: float | None) -> None:
        self._source = source(formulas)
        self._timeout = timeout
        self._find(1)

    def _find(self, most: int) -> None:
        result = bridge.call("host/api/logic", "models", self._source, most, timeout=self._timeout)
        self.atoms: tuple[str, ...] = tuple(result["atoms"])
        self._rows: list[str] = result["rows"]
        self._complete = len(self._rows) < most

    def _has(self, count: int) -> bool:
        while len(self._rows) < count and not self._complete:
            if len(self._rows) > MAX_MODELS:
                raise LimitError(
                    f"The formula has more than {MAX_MODELS:,} models. "
                    "Take the first few with itertools.islice."
                )
            self._find(min(max(8 * len(self._rows), _SHOWN + 1), MAX_MODELS + 1))
        return len(self._rows) >= count

    def __iter__(self) -> Iterator[dict[str, bool]]:
        index = 0
        while self._has(index + 1):
            yield self[index]
            index += 1

    def __getitem__(self, index: int) -> dict[str, bool]:
        self._has(index + 1 if index >= 0 else len(self))
        return dict(zip(self.atoms, _truths(self._rows[index]), strict=True))

    def __len__(self) -> int:
        self._has(MAX_MODELS + 2)
        return len(self._rows)

    def __bool__(self) -> bool:
        return self._has(1)

    def __str__(self) -> str:
        if not self:
            return "no models"
        table = _table(self.atoms, (model.values() for model in islice(self, _SHOWN)))
        return f"{table}\n..." if self._has(_SHOWN + 1) else table


def models(formulas: Formulas, *, timeout: float | None = 60) -> Models:
    """Return the assignments that make propositional `formulas` true.

    Up to 16 atoms, they come from the truth table, in its order. Beyond that, from a SAT solver.

    Raises:
        InputError: A formula has a variable or an equation.
        TimeLimitError: One search took more than `timeout` seconds.

    Examples:
        >>> list(models(["p -> q", "p"]))
        [{'p': True, 'q': True}]
    """
    return Models(formulas, timeout)
