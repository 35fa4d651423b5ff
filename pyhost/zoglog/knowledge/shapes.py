"""Values from the numbers that a query gives, by the shapes of ``sql/decisions.pl``."""

from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zoglog.tables.coding import KINDS, Symbols
from zoglog.terms import Term

__all__ = ["Cells"]


class Cells(NamedTuple):
    """Some rows of a query's result.

    Attributes:
        columns: The whole result.
        places: Where these rows are in it.
        is_exact: Whether the base has exact decimals.
    """

    columns: Sequence[NDArray[Any]]
    places: NDArray[Any]
    symbols: Symbols
    is_exact: bool

    def values(self, shape: list[Any]) -> list[Any]:
        """Return the value in each row, as Prolog would have sent it."""
        match shape:
            case ["fixed", Term(args=(list() | dict() as value,))]:
                return [deepcopy(value) for _ in self.places]
            case ["fixed", Term(args=(value,))]:
                return [value] * len(self.places)
            case ["atom", str(atom)]:
                return [atom] * len(self.places)
            case ["atom", code]:
                return [*self.symbols.atoms(self.numbers(code).astype(np.intp)).tolist()]
            case ["number", top, bottom, is_float]:
                return self._quotients(*map(self.numbers, (top, bottom, is_float)))
            case ["either", condition, *branches]:
                holds = self.numbers(condition).astype(bool)
                then, otherwise = (
                    iter(self.take(rows).values(branch))
                    for branch, rows in zip(branches, (holds, ~holds), strict=True)
                )
                return [next(then if each else otherwise) for each in holds.tolist()]
            case ["list", *items]:
                return list(map(list, zip(*map(self.values, items), strict=True)))
            case ["term", name, *arguments]:
                return [Term(name, *row) for row in zip(*map(self.values, arguments), strict=True)]
        return [None] * len(self.places)

    def take(self, rows: NDArray[Any] | slice) -> "Cells":
        """Return some of these rows."""
        return self._replace(places=self.places[rows])

    def leaf_values(self, leaf: list[Any]) -> list[Any]:
        """Return the values of a leaf of ``sql/wordings.pl``, which has one tag in these rows."""
        tag, cell, bottom = leaf
        kind = KINDS[int(self.take(slice(1)).numbers(tag)[0])]
        is_number = kind in ("exact", "float")
        return self.values(["number", cell, bottom, kind == "float"] if is_number else [kind, cell])

    def numbers(self, place: Any) -> NDArray[Any]:
        """Return a column, or a constant for each row."""
        if isinstance(place, str):
            place = self.symbols.code(place)
        if isinstance(place, list):
            return self.columns[place[0]][self.places]  # type: ignore[no-any-return]
        return np.full(len(self.places), place, np.float64)

    def _quotients(
        self, tops: NDArray[Any], bottoms: NDArray[Any], is_float: NDArray[Any]
    ) -> list[Any]:
        values = tops.astype(np.int64).astype(object)
        floats, parts = is_float.astype(bool), np.flatnonzero(bottoms != 1)
        values[floats] = tops[floats].astype(np.float64)
        pairs = zip(values[parts].tolist(), bottoms[parts].astype(np.int64).tolist(), strict=True)
        values[parts] = [self._rational(Fraction(*pair)) for pair in pairs]
        return values.tolist()  # type: ignore[no-any-return]

    def _rational(self, number: Fraction) -> int | Decimal | Fraction:
        top, bottom = number.as_integer_ratio()
        if bottom == 1:
            return top
        if not self.is_exact or 10**50 % bottom:
            return number
        places = next(places for places in range(51) if not 10**places % bottom)
        return Decimal(f"{top * 10**places // bottom}e-{places}")
