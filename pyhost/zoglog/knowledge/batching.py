"""One goal for each of many rows, in this thread or through joblib."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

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

__all__ = ["run_rows"]

_CHUNK = 20_000
_SECONDS_TO_STOP = 2.0

_Results = tuple[list[Any], list[Any]]
"""For each row an answer, None or an exception; and an explanation or the same exception."""


class _Job(NamedTuple):
    """What is the same for every row. `suggest` is None where only answers are wanted."""

    goal: str
    parameters: list[str]
    errors: str
    suggest: bool | None
    deadline: float | None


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


def _run(shipment: _Shipment | _Parcel, job: _Job, rows: list[Any]) -> _Results:
    with shipment.working(), shipment.program.session.within(shipment.scope):
        return _run_in(shipment.program, job, rows)


def _run_in(program: Program, job: _Job, rows: list[Any]) -> _Results:
    timeout = job.deadline and job.deadline - time.time()
    if timeout is not None and timeout <= 0:
        raise TimeLimitError("The rows ran out of time. Raise timeout=.")
    given = (job.goal, job.parameters, Rows(rows))
    if job.suggest is None:
        names, found = program.call(
            "host/api/batches", "first_answers", *given, job.errors, timeout=timeout
        )
        with without_collection():
            return answers_of(program.session, names, found), []
    options = [Term("errors", job.errors), Term("suggest", job.suggest)]
    names, found = program.call(
        "host/api/explaining", "answers_why", *given, options, timeout=timeout
    )
    with without_collection():
        answers = answers_of(program.session, names, [answer for answer, _ in found])
        return answers, [
            answer if steps is None else Explanation.from_steps(steps)
            for answer, (_, steps) in zip(answers, found, strict=True)
        ]


def run_rows(
    program: Program,
    bound: Bindings,
    n_jobs: int | None,
    errors: str,
    suggest: bool | None,
    timeout: float | None,
) -> _Results:
    """Return the first answer for each row and, unless `suggest` is None, its explanation."""
    choice("errors", errors, ("raise", "return"))
    if not (n_jobs is None or (isinstance(n_jobs, int) and n_jobs)):
        raise InputError(f"n_jobs is a count, or -1 for all cores; not {n_jobs!r}.")
    limit = program.session.limit(timeout)
    job = _Job(bound.goal, bound.parameters, errors, suggest, limit and time.time() + limit)
    size = _CHUNK if suggest is None else _CHUNK // 40
    answers: list[Any] = []
    explanations: list[Any] = []
    progress = Progress("Rows", len(bound.rows))
    with program.session.reading(timeout):
        for chunk, explained in _chunks(_Shipment(program), job, bound.rows, size, n_jobs):
            for number, error in _errors(chunk, len(answers)):
                if isinstance(error, ZoglogError):
                    error.args = (f"{bound.table.source(number)}: {error}",)
                if errors == "raise":
                    raise error
            answers += chunk
            explanations += explained
            progress.update(len(answers))
        bound.check_answers(answers, timeout)
    return answers, explanations


def _chunks(
    shipment: _Shipment, job: _Job, rows: list[Any], size: int, n_jobs: int | None
) -> Iterable[_Results]:
    if n_jobs == 1:
        return (_run(shipment, job, rows[at : at + size]) for at in range(0, len(rows), size))
    from joblib import Parallel, delayed, effective_n_jobs

    size = max(1, min(size, len(rows) // (8 * effective_n_jobs(n_jobs))))
    tasks = (delayed(_run)(shipment, job, rows[at : at + size]) for at in range(0, len(rows), size))
    try:
        chunks: list[_Results] = Parallel(n_jobs, prefer="threads")(tasks)
    finally:
        shipment.recall()
    return chunks


def _errors(chunk: list[Any], first: int) -> Iterator[tuple[int, Exception]]:
    if any(issubclass(kind, Exception) for kind in set(map(type, chunk))):
        yield from ((n, each) for n, each in enumerate(chunk, first) if isinstance(each, Exception))
