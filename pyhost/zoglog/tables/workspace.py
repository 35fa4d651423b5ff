"""Where the SQL that Prolog writes is run."""

import re
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from zoglog.errors import TimeLimitError
from zoglog.progress import Progress
from zoglog.tables.coding import Symbols
from zoglog.tables.duck import SETTINGS

__all__ = ["SqlError", "Workspace"]

_PARAMETER = re.compile(r"\$s(\d+)")
_SECONDS_BETWEEN_LOOKS = 0.05


class SqlError(Exception):
    """DuckDB could not run a statement, as when it is out of memory. Prolog takes the work over."""


class Workspace:
    """A database in memory that reaches no file. Its tables are arrays of numbers.

    A statement uses all cores, and stops at the deadline or on Ctrl-C.

    Args:
        deadline: A value of `time.monotonic`.
        memory_mb: What DuckDB may use.

    Attributes:
        symbols: The codes of the atoms in its tables.
    """

    threads: int | None = None
    """How many threads each workspace uses, if not one for each core."""

    def __init__(
        self,
        deadline: float | None = None,
        memory_mb: int | None = None,
        symbols: Symbols | None = None,
    ) -> None:
        import duckdb

        settings: dict[str, Any] = dict(SETTINGS)
        if memory_mb is not None:
            settings["memory_limit"] = f"{memory_mb}MB"
        if self.threads is not None:
            settings["threads"] = self.threads
        self.symbols = Symbols() if symbols is None else symbols
        self._deadline, self._ranked = deadline, -1
        self._connection = duckdb.connect(config=settings)
        self._connection.execute(
            "SET enable_progress_bar = true; SET enable_progress_bar_print = false; "
            "SET python_enable_replacements = false; SET enable_external_access = false; "
            "SET lock_configuration = true"
        )
        # DuckDB looks for Ctrl-C only between its tasks, and one task may take minutes.
        self._worker = ThreadPoolExecutor(1)
        self._progress = Progress("SQL, percent of this statement")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.shutdown()
        self._connection.close()

    def add(self, name: str, columns: Mapping[str, NDArray[Any]]) -> None:
        """Let SQL read these arrays as a table, in place of any of that name. Nothing is copied."""
        self._connection.register(name, dict(columns))

    def run(self, sql: str, symbols: Sequence[str] = ()) -> None:
        """Run a statement, in which ``$s1`` is the code of the first of the symbols, and so on."""
        self._executed(sql, symbols, False)

    def fetch(self, sql: str, symbols: Sequence[str] = ()) -> list[NDArray[Any]]:
        """As `run`, and return the columns of the result. One that has a NULL is masked."""
        return self._executed(sql, symbols, True)

    def _executed(self, sql: str, symbols: Sequence[str], fetch: bool) -> list[NDArray[Any]]:
        import duckdb

        given = {f"s{n}": self.symbols.code(symbols[int(n) - 1]) for n in _PARAMETER.findall(sql)}
        if " FROM ranks " in sql:
            self._rank()
        self._check_time()

        def columns() -> list[NDArray[Any]]:
            result = self._connection.execute(sql, given)
            return list(map(np.asanyarray, result.fetchnumpy().values())) if fetch else []

        running = self._worker.submit(columns)
        try:
            while not wait([running], _SECONDS_BETWEEN_LOOKS).done:
                self._check_time()
                self._progress.update(max(0, int(self._connection.query_progress())))
            return running.result()
        except duckdb.Error as error:
            raise SqlError(str(error)) from None
        finally:
            while not running.done():
                self._connection.interrupt()
                wait([running], _SECONDS_BETWEEN_LOOKS)

    def _rank(self) -> None:
        """Give each atom its place in the standard order."""
        if len(self.symbols) != self._ranked:
            self._ranked = len(order := self.symbols.order())
            self.add("ranks", {"code": order, "rank": np.arange(len(order), dtype=np.float64)})

    def _check_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise TimeLimitError("The rows ran out of time. Raise timeout=.")
