"""What a cell means to a learner: whether it is missing, its label, and the level that it names.

A value names the level that has its label. Failing that, it names the only level that means the
same once letter case, spacing and the spelling of numbers are set aside, where true is 1.

>>> crowd = Levels(["Empty", "Half full", 3], "crowd")
>>> [crowd.code(cell) for cell in ("empty", "half_full", "3.0", None, "packed")]
[0, 1, 2, -1, -2]
"""

import math
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError, suggestion
from zoglog.sentences import abridged

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["MISSING", "UNKNOWN", "Levels", "folded", "is_missing", "json_cell", "label", "plain"]

MISSING = -1
"""The code of a missing cell."""

UNKNOWN = -2
"""The code of a value that names no level."""


def is_missing(cell: object) -> bool:
    """Tell whether a cell is None, blank text, NaN, NaT, pandas' NA or masked by numpy.

    Other text, such as ``"NA"``, is a label. Only a file's reader may take it as missing.
    """
    if isinstance(cell, str):
        return not cell.strip()
    if cell is None or type(cell).__name__ in ("NAType", "MaskedConstant"):
        return True
    return plain(cell != cell) is True


def plain(value: Any) -> Any:
    """Return a numpy scalar as Python's own, and anything else as it is."""
    return value.item() if type(value).__module__ == "numpy" and not value.shape else value


def json_cell(cell: object) -> Any:
    """Return a cell as both JSON and Prolog can hold it: None, a bool, a number or text."""
    if is_missing(cell):
        return None
    value = plain(cell)
    finite = isinstance(value, float) and math.isfinite(value)
    return value if finite or isinstance(value, int) else str(cell)


def label(cell: object) -> str:
    """Return the text by which a cell is matched and shown.

    >>> [label(cell) for cell in (3, 3.0, " 3", True, 0.5)]
    ['3', '3', '3', 'true', '0.5']
    """
    if isinstance(cell, str):
        return str(cell).strip()
    value = plain(cell)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e22:
        return str(int(value))
    return str(cell)


def folded(name: object) -> str:
    """Return a name without its letter case and spacing."""
    return " ".join(str(name).replace("_", " ").casefold().split())


def _meaning(text: str) -> object:
    word = folded(text)
    if word[-1:].isdigit() or word[-1:] == ".":
        for number in (int, float):
            with suppress(ValueError):
                return number(word)
    return {"true": 1, "false": 0}.get(word, word)


class Levels:
    """The values that a variable can take, in order. Each is kept as it was given.

    Args:
        values: The levels, whose labels must differ.
        owner: Whose levels they are, for messages.
        noun: What one is called in messages.

    Attributes:
        labels: Each level's label.
        known: The code of each level as it is usually spelt. A hot loop tries this before `code`.
    """

    __slots__ = ("_by_meaning", "known", "labels", "noun", "owner", "values")

    def __init__(self, values: Iterable[Any], owner: str, noun: str = "value") -> None:
        if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
            raise InputError(f"The {noun}s of {owner} must be a list, but got {values!r}.")
        self.owner, self.noun = owner, noun
        self.values = tuple(map(plain, values))
        self.labels = tuple(map(label, self.values))
        self.known: dict[object, int] = {}
        self._by_meaning: dict[object, int] = {}
        for code, (value, text) in enumerate(zip(self.values, self.labels, strict=True)):
            if type(value).__hash__ is None or (type(value) is not str and is_missing(value)):
                raise InputError(f"{value!r} cannot be a {noun} of {owner}.")
            if self.known.setdefault(text, code) != code:
                raise InputError(f"{owner} has the {noun} {value!r} twice.")
            if self._by_meaning.setdefault(meaning := _meaning(text), code) != code:
                self._by_meaning[meaning] = UNKNOWN
        if len(self._by_meaning) == len(self.values):  # or else True would find the level 1
            self.known.update(zip(self.values, range(len(self.values)), strict=True))

    def __len__(self) -> int:
        return len(self.values)

    def code(self, value: object) -> int:
        """Return the position of the level that `value` names, or `MISSING`, or `UNKNOWN`."""
        if type(value) is str and value in self.known:
            return self.known[value]
        if is_missing(value):
            return MISSING
        text = label(value)
        if text in self.known:
            return self.known[text]
        return self._by_meaning.get(_meaning(text), UNKNOWN)

    def index(self, value: object) -> int:
        """Return the position of the level that `value` must name."""
        if (code := self.code(value)) < 0:
            raise self.refusal(value)
        return code

    def refusal(self, value: object, place: str = "") -> InputError:
        """Return the error for a value that names no level."""
        return InputError(
            f"{place}{place and ': '}{self.owner} has no {self.noun} {label(value)!r}. Its "
            f"{self.noun}s are {abridged(self.labels)}.{suggestion(label(value), self.labels)}"
        )

    def encode(
        self, cells: Sequence[Any], place: Callable[[int], str] | None = None
    ) -> "NDArray[np.int64]":
        """Return each cell's code. With `place`, which names a position, `UNKNOWN` is an error."""
        import numpy as np

        code: Callable[[Any], int] = self.code
        if len(self._by_meaning) == len(self.values):  # then equal cells have one code
            with suppress(TypeError):  # a cell cannot be hashed
                code = {cell: self.code(cell) for cell in set(cells)}.__getitem__
        codes = np.fromiter(map(code, cells), np.int64, len(cells))
        if place and codes.min(initial=0) == UNKNOWN:
            raise self.refusal(cells[first := int(codes.argmin())], place(first))
        return codes

    def encode_column(
        self, table: Any, name: str, *, strict: bool = False, gaps: Container[object] = ()
    ) -> "NDArray[np.int32]":
        """Return the codes of a `Table`'s column. If `strict`, `UNKNOWN` is an error.

        A text in `gaps` is missing, unless it names a level.
        """
        import numpy as np

        indices, cells = table.codes(name)
        codes = list(map(self.code, cells))
        for at in (at for at, code in enumerate(codes) if code == UNKNOWN):
            if label(cells[at]) in gaps:
                codes[at] = MISSING
            elif strict:
                row = table.source(int((indices == at).argmax()))
                raise self.refusal(cells[at], f"{row}, column {name!r}")
        found: NDArray[np.int32] = np.array([*codes, MISSING], np.int32).take(indices)
        return found
