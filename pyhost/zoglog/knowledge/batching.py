"""One goal for each of many rows, in this thread or through joblib."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, lru_cache, partial
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from zoglog.arguments import choice
from zoglog.bridge.scopes import Scope
from zoglog.bridge.wire import Rows, without_collection
from zoglog.errors import InputError, LimitError, TimeLimitError, ZoglogError
from zoglog.explanation import Explanation
from zoglog.knowledge.answers import answers_of
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.program import Program
from zoglog.progress import Progress
from zoglog.terms import Term

__all__ = ["CHUNK", "Deadline", "Given", "in_chunks", "row_error", "run_rows"]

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
    """Yield ``work(program, given, timeout)`` for each chunk of up to `size` rows, in order."""
    if not (n_jobs is None or (isinstance(n_jobs, int) and n_jobs)):
        raise InputError(f"n_jobs is a count, or -1 for all cores; not {n_jobs!r}.")
    shipment, progress, done = _Shipment(program), Progress("Rows", len(rows)), 0

    def tasks(size: int) -> Iterator[tuple[Any, ...]]:
        for at in range(0, len(rows), size):
            values = Rows(bound.values(rows[at : at + size]))
            yield shipment, work, (bound.goal, bound.parameters, values), deadline

    chunks: Iterable[list[_Result]]
    if n_jobs == 1:
        chunks = starmap(_run, tasks(size))
    else:
        from joblib import Parallel, delayed, effective_n_jobs

        size = max(1, min(size, len(rows) // (8 * effective_n_jobs(n_jobs))))
        try:
            chunks = Parallel(n_jobs, prefer="threads")(starmap(delayed(_run), tasks(size)))
        finally:
            shipment.recall()
    for chunk in chunks:
        yield chunk
        progress.update(done := done + len(chunk))


def row_error(error: Exception, source: str, errors: str) -> Exception:
    """Name its row in an error of ours. Raise it if `errors` says so, and otherwise return it."""
    if isinstance(error, ZoglogError):
        error.args = (f"{source}: {error}",)
    if errors == "raise":
        raise error
    return error


def run_rows(
    program: Program,
    bound: Bindings,
    n_jobs: int | None,
    errors: str,
    suggest: bool | None,
    timeout: float | None,
) -> list[Any]:
    """Return the first answer for each row or, unless `suggest` is None, its explanation."""
    choice("errors", errors, ("raise", "return"))
    deadline, rows = Deadline(program.session.limit(timeout)), range(len(bound.table))
    work = partial(_answers, errors) if suggest is None else partial(_proofs, errors, suggest)
    size = CHUNK if suggest is None else CHUNK // 40
    answers: list[Any] = []
    explanations: list[Any] = []
    with program.session.reading(timeout):
        for chunk in in_chunks(program, bound, rows, work, size, n_jobs, deadline):
            if suggest is not None:
                explanations += [why for _, why in chunk]
            found = chunk if suggest is None else [answer for answer, _ in chunk]
            for row, error in _errors(found, len(answers)):
                row_error(error, bound.table.source(row), errors)
            answers += found
        if bound.has_suspects:
            holds = [isinstance(answer, dict) for answer in answers]
            outputs = {
                name: [answer[name] if isinstance(answer, dict) else None for answer in answers]
                for name in bound.free
            }
            bound.check_answers(holds, outputs, timeout)
    return answers if suggest is None else explanations


def _answers(errors: str, program: Program, given: Given, timeout: float | None) -> list[Any]:
    names, found = program.call(
        "host/api/batches", "first_answers", *given, errors, timeout=timeout
    )
    with without_collection():
        return answers_of(program.session, names, found)


def _proofs(
    errors: str, suggest: bool, program: Program, given: Given, timeout: float | None
) -> list[Any]:
    """Return each row's answer and explanation, or its exception twice."""
    options = [Term("errors", errors), Term("suggest", suggest)]
    names, found = program.call(
        "host/api/explaining", "answers_why", *given, options, timeout=timeout
    )
    with without_collection():
        answers = answers_of(program.session, names, [answer for answer, _ in found])
        return [
            (answer, answer if steps is None else Explanation.from_steps(steps))
            for answer, (_, steps) in zip(answers, found, strict=True)
        ]


def _errors(chunk: list[Any], first: int) -> Iterator[tuple[int, Exception]]:
    if any(issubclass(kind, Exception) for kind in set(map(type, chunk))):
        yield from ((n, each) for n, each in enumerate(chunk, first) if isinstance(each, Exception))
