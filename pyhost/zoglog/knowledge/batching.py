"""One goal for each of many rows, in this thread or through joblib."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, lru_cache
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from zoglog.bridge.scopes import Scope
from zoglog.bridge.wire import Rows
from zoglog.errors import InputError, LimitError, TimeLimitError, ZoglogError
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.program import Program
from zoglog.progress import Progress

__all__ = ["CHUNK", "Deadline", "Given", "in_chunks", "row_error"]

CHUNK = 20_000
_SECONDS_TO_STOP = 2.0

Given = tuple[str, list[str], Rows]
"""A goal, its parameters, and their values in some rows."""

_Result = TypeVar("_Result")
_Work = Callable[[Program, Given, float | None], list[_Result]]


class Deadline:
    """When a job must end. It is by the wall clock, which other processes share."""

    def __init__(self, seconds: float | None) -> None:
        self._end = None if seconds is None else time.time() + seconds

    def left(self) -> float | None:
        """Return the seconds that are left, or raise `TimeLimitError`."""
        if self._end is not None and (seconds := self._end - time.time()) <= 0:
            raise TimeLimitError("The rows ran out of time. Raise timeout=.")
        return None if self._end is None else seconds


class _Shipment:
    """A knowledge base for joblib. It is pickled once, and each worker unpickles it once."""

    def __init__(self, program: Program) -> None:
        self.program, self.scope = program, program.session.scope()
        self._threads: list[int] = []
        self._recalled = False

    @contextmanager
    def working(self) -> Iterator[None]:
        """Run rows in this thread, unless the batch has been given up."""
        self._threads.append(thread := threading.get_ident())
        try:
            if self._recalled:
                raise LimitError("The batch was given up.")
            yield
        finally:
            self._threads.remove(thread)

    def recall(self) -> None:
        """Stop the threads that still run rows, which joblib would leave running."""
        self._recalled, until = True, time.monotonic() + _SECONDS_TO_STOP
        while self._threads and time.monotonic() < until:
            self.program.session.hurry(set(self._threads))
            time.sleep(0.005)

    @cached_property
    def _pickled(self) -> bytes:
        import cloudpickle

        with self.program.session.within(self.scope):
            return bytes(cloudpickle.dumps(self.program))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._pickled,)


class _Parcel(NamedTuple):
    """A shipment as it arrives. A scheduler that only passes it on never opens it."""

    pickled: bytes
    scope: Scope = Scope()

    @property
    def program(self) -> Program:
        return _unpickled(self.pickled)

    def working(self) -> AbstractContextManager[None]:
        """joblib itself ends the processes of a batch that is given up."""
        return nullcontext()


@lru_cache(maxsize=2)
def _unpickled(pickled: bytes) -> Program:
    import pickle

    program: Program = pickle.loads(pickled)
    return program


def _run(
    shipment: _Shipment | _Parcel, work: _Work[_Result], given: Given, deadline: Deadline
) -> list[_Result]:
    with shipment.working(), shipment.program.session.within(shipment.scope):
        return work(shipment.program, given, deadline.left())


def in_chunks(
    program: Program,
    bound: Bindings,
    rows: Sequence[int],
    work: _Work[_Result],
    size: int,
    n_jobs: int | None,
    deadline: Deadline,
) -> Iterator[list[_Result]]:
    """Return ``work(program, given, timeout)`` for each chunk of up to `size` rows, in order."""
    if not (n_jobs is None or (isinstance(n_jobs, int) and n_jobs)):
        raise InputError(f"n_jobs is a count, or -1 for all cores; not {n_jobs!r}.")
    shipment, progress = _Shipment(program), Progress("Rows", len(rows))

    def tasks(size: int) -> Iterator[tuple[Any, ...]]:
        for at in range(0, len(rows), size):
            progress.update(at)  # workers are only a few chunks behind
            values = Rows(bound.values(rows[at : at + size]))
            yield shipment, work, (bound.goal, bound.parameters, values), deadline

    if n_jobs == 1:
        return starmap(_run, tasks(size))
    from joblib import Parallel, delayed, effective_n_jobs

    size = max(1, min(size, len(rows) // (8 * effective_n_jobs(n_jobs))))
    try:
        chunks: list[list[_Result]]
        chunks = Parallel(n_jobs, prefer="threads")(starmap(delayed(_run), tasks(size)))
    finally:
        shipment.recall()
    return iter(chunks)


def row_error(error: Exception, source: str, errors: str) -> Exception:
    """Name its row in an error of ours. Raise it if `errors` says so, and otherwise return it."""
    if isinstance(error, ZoglogError):
        error.args = (f"{source}: {error}",)
    if errors == "raise":
        raise error
    return error
