"""A knowledge base's engines, and the requests that run in them."""

import itertools
import math
import os
import re
import signal
import threading
import time
import weakref
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from threading import get_ident
from typing import Any

from zoglog.arguments import whole
from zoglog.bridge.blocks import Stack, lending
from zoglog.bridge.checks import check_nesting, check_parameters
from zoglog.bridge.cursors import Cursor
from zoglog.bridge.engines import Engine, Pool
from zoglog.bridge.runtime import System, out_of_time, running_engine, runtime
from zoglog.bridge.scopes import Block, Scope, scope_of, scoped
from zoglog.bridge.turns import OvertakenError, Turns
from zoglog.bridge.wire import Failure, decode, encode, named
from zoglog.errors import (
    InputError,
    LimitError,
    PrologError,
    TimeLimitError,
    UndefinedError,
    VerificationError,
    ZoglogError,
)

__all__ = ["Session"]

_KINDS = {
    "input": InputError,
    "limit": LimitError,
    "undefined": UndefinedError,
    "verification": VerificationError,
}
_MODULE = re.compile(r"\bkb_\d+(?::|_(?=\w+:))")
_SANDBOX_SECONDS = 30.0
_SANDBOX_MEGABYTES = 1024
_MOST_GOALS = 1000
_MOST_WAITING = 30
_SECONDS_FOR_A_FUNCTION = 5.0
_SECONDS_FOR_A_MODEL = 120.0  # its first call may compile kernels
_SECONDS_FOR_A_PERSON = 0.5
_numbers = itertools.count(1)
_sessions: "weakref.WeakValueDictionary[str, Session]" = weakref.WeakValueDictionary()


def _answer(request: str) -> str:
    """Answer a call from Prolog. An exception from here stops the request, and ends its engine."""
    root, name, *arguments = decode(request)
    if name == "directory":
        return f"returned({encode([str(Path.cwd())], {})})"
    if (stack := lending.stack) is not None:
        return _relay(stack, request, name, arguments)
    if name == "poll":
        return _poll(*arguments)
    session = _sessions[root]
    if name in ("alone", "tables"):
        session.heed(name, arguments)
        return "returned([])"
    is_users = name in ("function", "generator", "next", "stop")
    with session.turns.away(_SECONDS_FOR_A_FUNCTION if is_users else _SECONDS_FOR_A_MODEL):
        try:
            return f"returned({encode([session.functions[name](*arguments)], {})})"
        except OvertakenError:
            raise
        except Exception as error:
            return f"raised({encode([session.keep(error), repr(error)], {})})"


def _relay(stack: Stack, request: str, name: str, arguments: list[Any]) -> str:
    """Answer a call from a block's engine, in the thread that lends it a stack."""
    if name == "suspend":
        return f"returned({encode([stack.wait(arguments[0], False)], {})})"
    if name != "poll":
        return "returned([])" if name == "tables" else stack.wait(request, True)
    try:
        return _poll(*arguments)
    except TimeLimitError as error:
        stack.engine.stopped = stack.engine.stopped or error
        raise


def _poll(number: int) -> str:
    engine = running_engine(number)
    if engine is not None:
        engine.signalled = False
        if engine.deadline is not None and time.monotonic() >= engine.deadline:
            raise out_of_time()
    return "returned([])"


def _free(system: System, root: str, pool: Pool) -> None:
    pool.close()
    if root != "none":
        system.exchange(0, f"call('host/bases',free_base,[{root}])")


class Session:
    """One knowledge base on the Prolog side, or with ``base=False`` just engines to call in.

    Attributes:
        root: The name of the base's module.
        timeout: The seconds that a request may take, unless it says otherwise.
        memory_mb: What a sandbox's process may use.
        functions: What Prolog may call through ``host_call/4``, by name.
        before: Called before each request.
        turns: Keeps its readers and writers apart.
        stacks: Those of its open blocks, by their engines.
    """

    def __init__(
        self,
        base: bool = True,
        sandbox: bool = False,
        timeout: float | None = None,
        memory_mb: int | None = None,
    ) -> None:
        if sandbox:
            timeout = _SANDBOX_SECONDS if timeout is None else timeout
            memory_mb = _SANDBOX_MEGABYTES if memory_mb is None else memory_mb
            memory_mb = whole("memory_mb", memory_mb, least=100)
        elif memory_mb is not None:
            raise InputError("Only a sandbox's memory can be limited. Add sandbox=True.")
        self.timeout, self.memory_mb = _checked_timeout(timeout), memory_mb
        self.functions: dict[str, Callable[..., object]] = {}
        self.before: Callable[[], None] | None = None
        self.turns = Turns()
        self.stacks: dict[Engine, Stack] = {}
        self.sandbox = sandbox
        self._gate = self.turns.gate
        self._raised: dict[int, Exception] = {}
        self._system: System
        self._free: Callable[[], None]
        self._finalizer: weakref.finalize[..., Session]
        if memory_mb is not None and os.name == "posix":
            from zoglog.bridge.apart import Apart

            self.root = f"kb_0{next(_numbers)}"  # no base in this process has such a name
            self._system = apart = Apart(_answer, self.root, memory_mb)
            self._pool, self._free = Pool(apart, self.root), apart.end
            self._finalizer = weakref.finalize(self, apart.end)
        else:
            self._system = system = runtime(_answer)
            request = f"call('host/bases',new_base,[{encode([bool(sandbox)], {})}])"
            self.root = decode(system.exchange(0, request) or "") if base else "none"
            self._pool = Pool(system, self.root)
            self._free = partial(_free, system, self.root, self._pool)
            self._finalizer = weakref.finalize(self, system.later, self._free)
        if base:
            _sessions[self.root] = self
        self._finalizer.atexit = False

    def close(self) -> None:
        """Free the base now, and not when it is collected."""
        if self.stacks or any(each in self._system.running for each in list(self._pool.engines)):
            raise InputError(
                "The knowledge base cannot be closed while it is running a goal or a `with` block."
            )
        if self._finalizer.detach():
            self._free()

    def call(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Call ``name(Arguments..., Result)`` of ``prolog/zoglog/<file>.pl``; return Result."""
        request = _call_text(file, name, arguments)
        engine = self._acquire(timeout)
        try:
            return self._send(engine, request, timeout)
        finally:
            self._release(engine)

    def change(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """As `call`, but what it changes is seen whole or not at all."""
        request = f"change({_call_text(file, name, arguments)})"
        with self.writing(timeout):
            engine = self._acquire(timeout)
            try:
                self._gate.readers.pop(engine, None)  # it has a generation of its own
                if (block := self.block()) is not None:
                    _outlast(block)
                return self._send(engine, request, timeout)
            finally:
                self._release(engine)

    def first(
        self, verb: str, goal: str, values: Mapping[str, object], timeout: float | None
    ) -> tuple[list[str], Any]:
        """Run ``holds``, ``once`` or ``count``. Return the names in the answers, and the reply."""
        engine = self._acquire(timeout)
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
        left, engine = self.limit(timeout), self._acquire(timeout)
        try:
            names, request = self._request(engine, "ask", goal, values)
        except BaseException:
            self._release(engine)
            raise
        block = self.block() if engine in self.stacks else None
        cursors = self.turns.cursors if block is None else block.cursors

        def outlook(started: bool, changed: Any) -> Any:
            given = (self.root, goal, list(values), started, changed)
            with self.within(Scope(block)) if block else nullcontext():
                return self.call("host/iterators", "outlook", *given, timeout=math.inf)

        def end() -> None:
            cursors.discard(cursor)
            if block is None:
                self._pool.release(engine)

        step: Callable[[str, float | None], Any] = partial(self._send, engine)
        if block is not None:
            step = self._steps(block, goal, values, lambda: cursor.outlast("all"))
        cursor: Cursor = Cursor(step, outlook, end, request, left)
        cursors.add(cursor)
        try:
            if block is None:
                del self._gate.readers[engine]
            else:
                self._release(engine)
            yield names
            while cursor.live or cursor.has_rows():
                if block is not None:
                    with block.stack.turn:
                        rows = cursor.fetch(eager[0])
                else:
                    try:
                        self._enter(cursor, timeout)
                        rows = cursor.fetch(eager[0])
                    finally:
                        self._gate.readers.pop(cursor, None)
                yield rows
        finally:
            cursor.close()

    def block(self) -> Block | None:
        """Return the block that this thread or task is inside."""
        block = scope_of(self.turns).block
        while block is not None and block.state != "open":
            block = block.parent
        return block

    def scope(self) -> Scope:
        """Return this thread's or task's view of the base."""
        return scope_of(self.turns)

    def within(self, scope: Scope) -> AbstractContextManager[None]:
        """Have another view for a while."""
        return scoped(self.turns, scope)

    def reading(self, timeout: float | None) -> AbstractContextManager[None]:
        """Have all the requests inside see the base as it stands at one instant."""
        return nullcontext() if self.block() else self.turns.reading(self._deadline(timeout))

    def writing(self, timeout: float | None = None) -> AbstractContextManager[object]:
        """Keep other threads from changing the base, as this thread or task sees it."""
        if (block := self.block()) is not None:
            return block.stack.turn
        return self.turns.writing(None, self._deadline(timeout))

    @contextmanager
    def begin(self, kind: str, timeout: float | None) -> Iterator[Block]:
        """Send the requests inside to a ``transaction``, or to a ``suppose`` that is undone."""
        parent = self.block()
        with ExitStack() as held:
            stack = parent.stack if parent else held.enter_context(self._stack(kind, timeout))
            block, engine, floor = Block(stack, parent), stack.engine, stack.floor
            with stack.turn:
                if parent is not None:
                    if parent.held.get("inner"):
                        raise InputError("Another thread or task has a block open inside this one.")
                    _outlast(parent)
                with nullcontext() if parent else self.turns.reading(self._deadline(timeout)):
                    if parent is None:
                        self.turns.blocks.add(stack)
                    self._send(engine, kind, math.inf)
                stack.floor = len(stack.waiting)
            if parent is not None:
                parent.held["inner"] = True
                held.callback(parent.held.pop, "inner")
            ending = "rollback"
            try:
                with self.within(Scope(block)):
                    yield block
                ending = "commit" if kind == "transaction" else ending
            finally:
                with stack.turn:
                    try:
                        _outlast(block)
                    finally:
                        block.state, stack.floor, engine.goals = "undone", floor, {}
                        limit = timeout if ending == "commit" and not parent else math.inf
                        self._send(engine, ending, limit, resume=True)
                        block.state = "kept" if ending == "commit" else "undone"

    def heed(self, name: str, arguments: list[Any]) -> None:
        """Take note of what the running engine says of its transaction, or of its tables."""
        engine = self._pool.engines.get(getattr(self._system.current(), "number", 0))
        if engine is not None and name == "alone":
            self.turns.be_alone(engine, self.stacks.get(engine), *arguments)
        elif engine is not None:
            self._pool.note_tables(engine, *arguments)

    def limit(self, timeout: float | None) -> float | None:
        """Return the seconds that a call with this ``timeout=`` may take."""
        return _checked_timeout(self.timeout if timeout is None else timeout)

    def allowance(self) -> tuple[float | None, int | None]:
        """Return the seconds left to the request that called this thread, and its megabytes."""
        engine = self._system.current()
        deadline = None if engine is None else engine.deadline
        return deadline and deadline - time.monotonic(), self.memory_mb

    def set_clock(self, running: bool) -> None:
        """Stop the clock of this thread's request, or start it again."""
        engine = self._system.current()
        assert engine is not None
        if running:
            engine.deadline = engine.left and engine.left + time.monotonic()
        else:
            engine.deadline, engine.left = None, self.allowance()[0]

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Stop the clock of this thread's request, while a function waits for a person."""
        engine = self._system.current()
        assert engine is not None
        deadline, engine.deadline, start = engine.deadline, None, time.monotonic()
        try:
            with self.turns.away(_SECONDS_FOR_A_PERSON):
                yield
        finally:
            engine.deadline = deadline and deadline + time.monotonic() - start

    def toplevel(self) -> None:
        """Run SWI-Prolog's top level in this thread."""
        self._check_open()
        if self.sandbox:
            raise InputError("The top level runs any goal, so it cannot be opened in a sandbox.")
        interrupt = signal.getsignal(signal.SIGINT)
        self._system.exchange(0, f"call('host/api/toplevel',toplevel,[{self.root}])")
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, interrupt)  # the top level took it over

    def hurry(self, threads: Collection[int]) -> None:
        """Have the requests that these threads are making run out of time."""
        self._system.hurry(threads)

    def forget_goals(self) -> None:
        """Have goals read again, since operators may have changed."""
        for engine in list(self._pool.engines.values()):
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
        self, engine: Engine, verb: str, goal: str, values: Mapping[str, object]
    ) -> tuple[list[str], str]:
        key = (goal, *values)
        number, names = engine.goals.get(key) or self._prepare(engine, key)
        variables: dict[str, str] = {}
        request = f"{verb}({number},[{encode(values.values(), variables)}])"
        return names, named(request, variables) if variables else request

    def _prepare(self, engine: Engine, key: tuple[str, ...]) -> tuple[int, list[str]]:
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

    def _deadline(self, timeout: float | None) -> float | None:
        limit = self.limit(timeout)
        return limit and time.monotonic() + limit

    def _enter(self, token: object, timeout: float | None) -> None:
        self._gate.readers[token] = get_ident()
        if self._gate.closer:
            self.turns.enter(token, self._deadline(timeout))

    def _acquire(self, timeout: float | None) -> Engine:
        """Return an engine that is inside the gate, or that of this thread's or task's block."""
        if self.before is not None:
            self.before()
        if self.stacks and (block := self.block()) is not None:
            block.stack.turn.acquire()
            return block.stack.engine
        try:
            engine = self._pool.idle.pop()
        except IndexError:
            self._check_open()
            engine = self._pool.new()
        try:
            self._enter(engine, timeout)
        except BaseException:
            self._release(engine)
            raise
        return engine

    def _release(self, engine: Engine) -> None:
        if self.stacks and (stack := self.stacks.get(engine)) is not None:
            stopped, engine.stopped = engine.stopped, None  # Ctrl-C, as the request was ending
            stack.turn.release()
            if stopped is not None:
                raise stopped
            self._check_current(stack)
        else:
            self._gate.readers.pop(engine, None)
            self._pool.release(engine)

    def _check_current(self, stack: Stack) -> None:
        if stack not in self.turns.blocks:
            raise LimitError(
                "This `with kb.suppose()` kept another thread's change waiting for too long, and "
                "the knowledge base has changed under it. Run the block again."
            )

    def _check_open(self) -> None:
        if not self._finalizer.alive:
            raise InputError("The knowledge base is closed.")

    @contextmanager
    def _stack(self, kind: str, timeout: float | None) -> Iterator[Stack]:
        """Lend an outermost block a new engine, so that the others keep their tables."""
        self._check_open()
        engine = self._pool.new()
        stack = self.stacks[engine] = Stack(self._system, engine, _answer)
        with ExitStack() as held:
            held.callback(self._pool.discard, engine)
            held.callback(self.stacks.pop, engine)
            held.callback(self.turns.blocks.discard, stack)
            if kind == "transaction":
                held.enter_context(self.turns.writing(stack, self._deadline(timeout)))
            held.callback(engine.let_others_in)
            yield stack

    def _steps(
        self, block: Block, goal: str, values: Mapping[str, object], finish: Callable[[], None]
    ) -> Callable[[str, float | None], Any]:
        """Return the `step` of a cursor in a block, where it waits on top of the others."""
        stack, engine = block.stack, block.stack.engine

        def leave() -> None:
            finish()
            if stack.waiting[-1:] == [leave]:
                stack.waiting.pop()
                self._send(engine, "leave", math.inf, resume=True)

        def step(request: str, limit: float | None) -> Any:
            if resume := leave in stack.waiting[stack.floor :]:
                stack.clear(stack.waiting.index(leave) + 1)
                stack.waiting.pop()
            elif request.startswith("more") or block.state != "open":
                raise InputError("This iterator cannot go on here: it belongs to a `with` block.")
            else:
                if len(stack.waiting) - stack.floor >= _MOST_WAITING:
                    stack.clear(stack.floor + _MOST_WAITING // 2)
                request = self._request(engine, "ask", goal, values)[1]  # its number may be reused
            reply = self._send(engine, request, limit, resume=resume)
            if reply[0]:
                stack.waiting.append(leave)
            self._check_current(stack)
            return reply

        return step

    def _send(
        self, engine: Engine, request: str, timeout: float | None, resume: bool = False
    ) -> Any:
        outer = engine.deadline, engine.thread
        if timeout is None and (timeout := self.timeout) is None:
            engine.deadline = None
        else:
            engine.deadline = time.monotonic() + (_checked_timeout(timeout) or 0)
        engine.thread = get_ident()
        system, number = self._system, engine.number
        stack = self.stacks.get(engine)
        nested = stack is not None and number in system.running
        try:
            system.running[number] = engine
            if system.parked:
                system.wake()
            if stack is None:
                text = system.exchange(number, request)
            else:
                text = stack.exchange(request, resume)
            if text is None:
                self._check_open()
                stopped, engine.stopped = engine.stopped, None
                raise stopped or LimitError(
                    "Prolog gave the request up: it called abort/0, or is too large for the stacks."
                )
        except UnicodeEncodeError as error:
            bad = error.object[error.start]
            raise InputError(f"{bad!r} is half of a surrogate pair, and not text.") from None
        except BaseException:
            engine.spent = True
            raise
        finally:
            if nested:
                engine.deadline, engine.thread = outer
            else:
                system.running.pop(number, None)
            if engine.alone is not None and stack is None:
                engine.let_others_in()
        reply = decode(text)
        if type(reply) is Failure:
            raise self.error(reply)
        return reply


def _call_text(file: str, name: str, arguments: tuple[object, ...]) -> str:
    return f"call({encode([file, name], {})},[{encode(arguments, {})}])"


def _outlast(block: Block) -> None:
    """Finish a block's iterators, before what they see changes."""
    for cursor in block.cursors.copy():
        cursor.outlast("all")
    block.stack.clear(block.stack.floor)


def _checked_timeout(timeout: float | None) -> float | None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout is a number of seconds above 0, or None; not {timeout!r}.")
    return timeout
