"""A knowledge base's engines, and the requests that run in them."""

import itertools
import re
import signal
import threading
import time
import weakref
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from threading import get_ident
from typing import Any

from zoglog.bridge.checks import check_nesting, check_parameters
from zoglog.bridge.runtime import Runtime, runtime
from zoglog.bridge.wire import Failure, decode, encode, named
from zoglog.errors import (
    InputError,
    LimitError,
    PrologError,
    TimeLimitError,
    VerificationError,
    ZoglogError,
)

__all__ = ["Session"]

_KINDS = {"input": InputError, "limit": LimitError, "verification": VerificationError}
_MODULE = re.compile(r"\bkb_\d+(?::|_(?=\w+:))")
_MOST_GOALS = 1000
_MOST_IDLE = 8
_numbers = itertools.count(1)
_sessions: "weakref.WeakValueDictionary[str, Session]" = weakref.WeakValueDictionary()


class _Engine:
    __slots__ = ("deadline", "goals", "number", "signalled", "stopped", "thread")

    def __init__(self) -> None:
        self.number = next(_numbers)
        self.goals: dict[tuple[str, ...], tuple[int, list[str]]] = {}
        self.thread = 0
        self.deadline: float | None = None
        self.signalled = False
        self.stopped: BaseException | None = None


def _answer(request: str) -> str:
    """Answer a call from Prolog. An exception from here stops the request, and ends its engine."""
    root, name, *arguments = decode(request)
    if name == "poll":
        return _poll(*arguments)
    session = _sessions[root]
    try:
        return f"returned({encode([session.functions[name](*arguments)], {})})"
    except Exception as error:
        return f"raised({encode([session.keep(error), repr(error)], {})})"


def _poll(number: int) -> str:
    engine = runtime(_answer).running.get(number)
    if engine is not None:
        engine.signalled = False
        if engine.deadline is not None and time.monotonic() >= engine.deadline:
            raise TimeLimitError("The goal ran out of time. Raise timeout=, or narrow the goal.")
    return "returned([])"


def _free(system: Runtime, root: str, engines: dict[int, _Engine]) -> None:
    for number in list(engines):
        system.exchange(0, f"close({number})")
    if root != "none":
        system.exchange(0, f"call('host/bases',free_base,[{root}])")


class Session:
    """One knowledge base on the Prolog side, or with ``base=False`` just engines to call in.

    Attributes:
        root: The name of the base's module.
        timeout: The seconds that a request may take, unless it says otherwise.
        functions: What Prolog may call through ``host_call/4``, by name.
        before: Called before each request.
        lock: Held while the base is changed, and in a sandbox during every request.
    """

    def __init__(self, base: bool = True, sandbox: bool = False, timeout: float | None = None):
        self._system = system = runtime(_answer)
        self.timeout = _checked_timeout(timeout)
        self.functions: dict[str, Callable[..., object]] = {}
        self.before: Callable[[], None] | None = None
        self.lock = threading.RLock()
        self.sandbox = sandbox
        self._engines: dict[int, _Engine] = {}
        self._idle: list[_Engine] = []
        self._raised: dict[int, Exception] = {}
        self.root = "none"
        if base:
            request = f"call('host/bases',new_base,[{encode([bool(sandbox)], {})}])"
            self.root = decode(system.exchange(0, request) or "")
            _sessions[self.root] = self
        self._free = partial(_free, system, self.root, self._engines)
        self._finalizer = weakref.finalize(self, system.later, self._free)
        self._finalizer.atexit = False

    def close(self) -> None:
        """Free the base now, and not when it is collected."""
        if any(number in self._system.running for number in list(self._engines)):
            raise InputError("The knowledge base cannot be closed while it is running a goal.")
        if self._finalizer.detach():
            self._idle.clear()
            self._free()
            self._engines.clear()

    def call(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Call ``name(Arguments..., Result)`` of ``prolog/zoglog/<file>.pl``; return Result."""
        request = f"call({encode([file, name], {})},[{encode(arguments, {})}])"
        engine = self._acquire()
        try:
            return self._send(engine, request, timeout)
        finally:
            self._release(engine)

    def first(
        self, verb: str, goal: str, values: Mapping[str, object], timeout: float | None
    ) -> tuple[list[str], Any]:
        """Run ``holds``, ``once`` or ``count``. Return the names in the answers, and the reply."""
        engine = self._acquire()
        try:
            names, request = self._request(engine, verb, goal, values)
            return names, self._send(engine, request, timeout)
        finally:
            self._release(engine)

    def batches(
        self,
        goal: str,
        values: Mapping[str, object],
        timeout: float | None,
        eager: list[bool],
    ) -> Generator[Any, None, None]:
        """Yield the names in the goal's answers, and then lists of rows as they are needed.

        The time limit counts only the time spent in Prolog. ``eager[0]`` says whether all the
        answers will be wanted. An abandoned engine drops its goal when it is next used.
        """
        left = self.limit(timeout)
        engine: _Engine | None = self._acquire()
        assert engine is not None
        try:
            names, request = self._request(engine, "ask", goal, values)
            yield names
            while True:
                start = time.monotonic()
                more, rows = self._send(engine, request, left)
                if left is not None:
                    left = max(1e-9, left - (time.monotonic() - start))
                if not more:
                    self._release(engine)
                    engine = None
                yield rows
                if engine is None:
                    return
                request = "more(true)" if eager[0] else "more(false)"
        finally:
            if engine is not None:
                self._release(engine)

    def limit(self, timeout: float | None) -> float | None:
        """Return the seconds that a call with this ``timeout=`` may take."""
        return _checked_timeout(self.timeout if timeout is None else timeout)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Stop the clock of this thread's request, while a function waits for a person."""
        engine = self._system.current()
        if engine is None or engine.deadline is None:
            yield
            return
        left, engine.deadline = engine.deadline - time.monotonic(), None
        try:
            yield
        finally:
            engine.deadline = time.monotonic() + left

    def toplevel(self) -> None:
        """Run SWI-Prolog's top level in this thread."""
        self._check_open()
        if self.sandbox:
            raise InputError("The top level runs any goal, so it cannot be opened in a sandbox.")
        interrupt = signal.getsignal(signal.SIGINT)
        self._system.exchange(0, f"call('host/api/toplevel',toplevel,[{self.root}])")
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, interrupt)  # the top level took it over

    def forget_goals(self) -> None:
        """Have goals read again, since operators may have changed."""
        for engine in list(self._engines.values()):
            engine.goals = {}

    def keep(self, error: Exception) -> int:
        """Keep a function's exception while it passes through Prolog, which may catch it."""
        if len(self._raised) > 100_000:
            self._raised.pop(next(iter(self._raised)), None)
        self._raised[number := next(_numbers)] = error
        return number

    def error(self, failure: Failure) -> Exception:
        """Return the exception to raise for a Prolog exception."""
        if failure.kind == "python":
            return self._raised.pop(failure.term, None) or ZoglogError("A callback failed.")
        error = _KINDS.get(failure.kind, PrologError)(_MODULE.sub("", failure.message))
        if isinstance(error, PrologError):
            error.term = failure.term
        return error

    def _request(
        self, engine: _Engine, verb: str, goal: str, values: Mapping[str, object]
    ) -> tuple[list[str], str]:
        key = (goal, *values)
        number, names = engine.goals.get(key) or self._prepare(engine, key)
        variables: dict[str, str] = {}
        request = f"{verb}({number},[{encode(values.values(), variables)}])"
        return names, named(request, variables) if variables else request

    def _prepare(self, engine: _Engine, key: tuple[str, ...]) -> tuple[int, list[str]]:
        goal, *parameters = key
        check_parameters(parameters)
        check_nesting(goal, "The goal")
        if len(engine.goals) >= _MOST_GOALS:
            engine.goals = {}
        goals = engine.goals
        number = len(goals)
        request = f"prepare({number},{encode([goal], {})},[{encode(parameters, {})}])"
        goals[key] = number, self._send(engine, request, None)
        return goals[key]

    def _acquire(self) -> _Engine:
        if self.before is not None:
            self.before()
        try:
            return self._idle.pop()
        except IndexError:
            self._check_open()
            engine = _Engine()
            self._system.open(engine.number, self.root)
            self._engines[engine.number] = engine
            return engine

    def _check_open(self) -> None:
        if not self._finalizer.alive:
            raise InputError("The knowledge base is closed.")

    def _release(self, engine: _Engine) -> None:
        """Make an engine idle. A finalizer may get here, so this must not call Prolog."""
        idle = self._idle
        if engine.number not in self._engines:
            return
        if not idle or engine.number < idle[-1].number:
            idle.append(engine)  # the oldest engine is used first, as it has the tables
        elif len(idle) < _MOST_IDLE:
            idle.insert(0, engine)
        else:
            self._discard(engine)

    def _discard(self, engine: _Engine) -> None:
        self._engines.pop(engine.number, None)
        self._system.later(partial(self._system.exchange, 0, f"close({engine.number})"))

    def _send(self, engine: _Engine, request: str, timeout: float | None) -> Any:
        if timeout is None and (timeout := self.timeout) is None:
            engine.deadline = None
        else:
            engine.deadline = time.monotonic() + (_checked_timeout(timeout) or 0)
        engine.thread = get_ident()
        system, number = self._system, engine.number
        try:
            system.running[number] = engine
            if system.parked:
                system.wake()
            if self.sandbox:  # so that no clause is added between a goal's check and its run
                with self.lock:
                    text = system.exchange(number, request)
            else:
                text = system.exchange(number, request)
            if text is None:
                self._check_open()
                raise engine.stopped or LimitError(
                    "Prolog gave the request up: it called abort/0, or is too large for the stacks."
                )
        except UnicodeEncodeError as error:
            bad = error.object[error.start]
            raise InputError(f"{bad!r} is half of a surrogate pair, and not text.") from None
        except BaseException:
            self._discard(engine)
            raise
        finally:
            system.running.pop(number, None)
        reply = decode(text)
        if type(reply) is Failure:
            raise self.error(reply)
        return reply


def _checked_timeout(timeout: float | None) -> float | None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout is a number of seconds above 0, or None; not {timeout!r}.")
    return timeout
