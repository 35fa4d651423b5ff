"""DuckDB, which is imported only when a file needs it. It never fetches or loads an extension."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",  # or it would spill into the working directory
}
_ZONED = "timestamp with time zone"
_CASTS = {
    _ZONED: "timezone('UTC', #{0})",  # or else DuckDB needs pytz
    "float": "#{0}::VARCHAR::DOUBLE",  # with no more digits than it has
    "time_ns": "#{0}::TIME",
    "date": "CASE WHEN #{0} > '9999-12-31' THEN '9999-12-31' "  # these go on to infinity
    "WHEN #{0} < '0001-01-01' THEN '0001-01-01' ELSE #{0} END",
}
_IN_NUMPY = {"boolean", "integer", "bigint", "float", "double", "varchar", "date"}


@contextmanager
def connected(doing: str, path: Path | None = None) -> Iterator["DuckDBPyConnection"]:
    """Yield a new database in memory, or one in a file that can only be read and reach no other.

    Raises:
        InputError: DuckDB failed. The message starts with "Cannot" and `doing`.
    """
    import duckdb

    settings: dict[str, Any] = {"enable_external_access": path is None} | SETTINGS
    try:
        # An absolute path cannot start with a prefix, such as md:, that names an extension.
        name = str(path.absolute()) if path else ":memory:"
        with duckdb.connect(name, read_only=path is not None, config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except (duckdb.Error, OSError, UnicodeError) as error:
        raise InputError(f"Cannot {doing}: {str(error).splitlines()[0].rstrip('.')}.") from None


@contextmanager
def staged(content: bytes) -> Iterator[str]:
    """Yield the name of a private copy, as DuckDB takes a user's file name as a pattern or URL."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="zoglog-") as folder:
        Path(folder, "table").write_bytes(content)
        yield str(Path(folder, "table"))


def identifier(name: str) -> str:
    """Return a name as SQL quotes it."""
    return '"' + name.replace('"', '""') + '"'


def fetched(relation: "DuckDBPyRelation") -> list[Sequence[Any]]:
    """Return the columns of a query's result, as lists or as numpy arrays of numbers."""
    kinds = [kind.id for kind in relation.types]
    chosen = [f"{_CASTS.get(kind, '#{}').format(at)} AS c{at}" for at, kind in enumerate(kinds, 1)]
    relation = relation.project(", ".join(chosen))
    if _IN_NUMPY.issuperset(kinds):  # which is several times faster
        return list(map(_from_array, relation.fetchnumpy().values()))
    rows = relation.fetchall()
    columns: list[Sequence[Any]] = [list(map(itemgetter(at), rows)) for at in range(len(kinds))]
    return [
        [each and each.replace(tzinfo=UTC) for each in values] if kind == _ZONED else values
        for kind, values in zip(kinds, columns, strict=True)
    ]


def _from_array(array: Any) -> Any:
    import numpy as np

    if array.dtype.kind == "M":
        array = array.astype("M8[D]")
    if array.dtype.kind == "f":
        return np.ma.filled(array, np.nan)
    return array if array.dtype.kind == "i" and not hasattr(array, "mask") else array.tolist()
