"""The options of `read_table`, as they travel to the readers."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from zoglog.errors import InputError
from zoglog.tables.table import Name, positions


class Options(NamedTuple):
    """See `read_table`. Its ``header`` is split here into `header` and `names`."""

    columns: Sequence[Name] | None
    sheet: str | int | None
    table_name: str | None
    query: str | None
    header: bool | int | None
    totals: bool | None
    names: Sequence[str] | None
    expected: Callable[[], Iterable[Any]]
    missing: Sequence[Any]
    text: Sequence[Name] | bool
    numeric: Sequence[Name]
    encoding: str
    separator: str | None
    decimal: str | None
    dates: str | None
    exact: bool | None
    lazy: bool

    def check(self) -> None:
        """Refuse values that mean nothing."""
        if self.header is not None and self.header is not False and self.header < 1:
            raise InputError(
                f"Rows count from 1, so the header cannot be row {self.header}. "
                "Use header=True for the first row, and header=False for none."
            )
        if not isinstance(self.totals, bool | None):
            raise InputError(f"totals= is True or False, not {self.totals!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.dates not in (None, "dmy", "mdy"):
            raise InputError(f"The order of dates is 'dmy' or 'mdy', not {self.dates!r}.")
        for name in "table_name", "query", "encoding", "separator":
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"{name}= takes text, not {value!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(
                f"A separator is one character, and no quote or line end: not {self.separator!r}."
            )

    def declared(self, names: Sequence[str], origin: str | None) -> dict[str, str]:
        """Return "text" or "numeric" for each of the columns that the user said is one."""
        text = (names if self.text else ()) if isinstance(self.text, bool) else self.text
        kinds = {names[i]: "text" for i in positions(text, names, origin)}
        for i in positions(self.numeric, names, origin):
            if names[i] in kinds and self.text is not True:
                raise InputError(f"Column {names[i]!r} cannot be both text and numeric.")
            kinds[names[i]] = "numeric"
        return kinds

    def given_names(self, width: int, origin: str | None) -> Sequence[str] | None:
        """Return the names that the user gave, if any, having checked their number."""
        if self.names is not None and len(self.names) != width:
            raise InputError(
                f"{origin or 'The table'} has {width} columns, "
                f"but {len(self.names)} names were given."
            )
        return self.names
