"""A table or a query of a database: through a DB-API connection, or in a SQLite or DuckDB file."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.sentences import abridged
from zoglog.tables.duck import connected, fetched, identifier
from zoglog.tables.options import Options
from zoglog.tables.stored import named_table, stored_column, with_dates, with_options
from zoglog.tables.table import Table

_Result = tuple[Sequence[str], Sequence[Sequence[Any]]]  # labels and columns

_SQLITE_TABLES = (
    "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
)
_DUCKDB_TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema = 'main'"


def read_database(source: Any, options: Options) -> Table:
    """Read a database. A row's number is its place in the result."""
    if options.table_name is not None and options.query is not None:
        raise InputError("Give either table_name= or query=.")
    is_sqlite = isinstance(source, sqlite3.Connection)
    if isinstance(source, Path):
        is_sqlite = _is_sqlite(source)
        name, (labels, values) = (_from_sqlite if is_sqlite else _from_duckdb)(source, options)
        origin = f"{source.name} {name}"
    elif options.table_name is None and options.query is None:
        raise InputError('A connection needs the rows to read, as in query="SELECT * FROM staff".')
    else:
        origin = options.table_name or "query"
        parts = ".".join(map(identifier, origin.split(".")))
        labels, values = _result(source, options.query or f"SELECT * FROM {parts}", origin)
    columns = [stored_column(each, options.exact) for each in values]
    table = named_table(labels, columns, len(values[0]), origin, options)
    table.is_whole = False
    return with_options(with_dates(table, options) if is_sqlite else table, options)


def _is_sqlite(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            start = stream.read(16)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if start != b"SQLite format 3\0" and start[8:12] != b"DUCK":
        raise InputError(f"{path.name} is neither a SQLite nor a DuckDB database.")
    return start[8:12] != b"DUCK"


def _from_sqlite(path: Path, options: Options) -> tuple[str, _Result]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # a query reaches no other file
            name, query = _chosen(database.execute(_SQLITE_TABLES).fetchall(), path, options)
            return name, _result(database, query, f"{path.name} {name}")
    except sqlite3.Error as error:
        raise InputError(f"Cannot read {path}: {error}.") from None


def _from_duckdb(path: Path, options: Options) -> tuple[str, _Result]:
    with connected(f"read {path}", path) as database:
        name, query = _chosen(database.execute(_DUCKDB_TABLES).fetchall(), path, options)
        return name, _result(database, query, f"{path.name} {name}")


def _chosen(tables: Sequence[Any], path: Path, options: Options) -> tuple[str, str]:
    """Return what a file's rows are cited by, and the query that gives them."""
    if options.query is not None:
        return "query", options.query
    names, wanted = [name for (name,) in tables], options.table_name
    found = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if len(found) == 1:
        return found[0], f"SELECT * FROM {identifier(found[0])}"
    known = f" Its tables are: {abridged(names) or 'none'}."
    if wanted is None:
        raise InputError(f"Name a table of {path.name} with table_name= (--table-name).{known}")
    raise InputError(f"{path.name} has no table {wanted!r}.{suggestion(wanted, names) or known}")


def _result(connection: Any, query: str, origin: str) -> _Result:
    """Run a query. The connection stays open, and its transaction is the caller's to end."""
    try:
        # DuckDB's cursor is another connection, which does not see this one's transaction.
        if type(connection).__name__ == "DuckDBPyConnection":
            if (relation := connection.sql(query)) is not None:
                return relation.columns, fetched(relation)
        else:
            with closing(connection.cursor()) as cursor:
                cursor.execute(query)
                if cursor.description:
                    labels, rows = [column[0] for column in cursor.description], cursor.fetchall()
                    is_keyed = rows and isinstance(rows[0], Mapping)
                    keys = labels if is_keyed else range(len(labels))
                    return labels, [list(map(itemgetter(key), rows)) for key in keys]
    except Exception as error:
        # DB-API gives each driver its own root of errors, all of which have this name.
        if not any(kind.__name__ == "Error" for kind in type(error).__mro__):
            raise
        raise InputError(f"Cannot read the rows of {origin}: {str(error).strip()}") from error
    raise InputError(f"The query gives no rows to read: {query}")
