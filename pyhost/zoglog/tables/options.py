"""The options of `read_table`, as they travel to the readers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from zoglog.errors import InputError
from zoglog.tables.table import Name


class Options(NamedTuple):
    """See `read_table`. Its ``header`` is split here into `header` and `names`."""

    columns: Sequence[Name] | None
    sheet: str | int | None
    header: bool | int | None
    names: Sequence[str] | None
    missing: Sequence[Any]
    text: Sequence[Name] | bool
    separator: str | None
    decimal: str | None
    dates: str | None

    def check(self) -> None:
        """Refuse values that mean nothing."""
        if self.header is not None and self.header is not False and self.header < 1:
            raise InputError(
                f"Rows count from 1, so the header cannot be row {self.header}. "
                "Use header=True for the first row, and header=False for none."
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.dates not in (None, "dmy", "mdy"):
            raise InputError(f"The order of dates is 'dmy' or 'mdy', not {self.dates!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(
                f"A separator is one character, and no quote or line end: not {self.separator!r}."
            )

    def given_names(self, width: int, origin: str | None) -> Sequence[str] | None:
        """Return the names that the user gave, if any, having checked their number."""
        if self.names is not None and len(self.names) != width:
            raise InputError(
                f"{origin or 'The table'} has {width} columns, "
                f"but {len(self.names)} names were given."
            )
        return self.names
