"""The one Prolog system of this process: its start, its watcher thread, forks and exit."""

import atexit
import os
import queue
import sys
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol

from zoglog.bridge.c_stack import use_spare_stack
from zoglog.errors import EngineError, TimeLimitError
from zoglog.files import bundled
from zoglog.terms import atom_text

__all__ = [
    "TICK",
    "System",
    "Watched",
    "connect",
    "open_engine",
    "out_of_time",
    "running_engine",
    "runtime",
    "systems",
]

TICK = 0.02


class _Transport(Protocol):
    python: str

    def run(self, goal: str) -> bool: ...
    def exchange(self, engine: int, request: str) -> str | None: ...


class Watched(Protocol):
    """An engine that is running a request."""

    number: int
    thread: int
    deadline: float | None
    left: float | None
    signalled: bool
    stopped: BaseException | None


def _transport_name() -> str:
    name = os.environ.get("ZOGLOG_BRIDGE") or ("janus" if find_spec("janus_swi") else "pyswip")
    if name not in ("janus", "pyswip"):
        raise EngineError(f"ZOGLOG_BRIDGE is 'pyswip' or 'janus', not {name!r}.")
    return name


def connect(
    callback: Callable[[str], str], interrupted: Callable[[BaseException], None]
) -> _Transport:
    """Start SWI-Prolog in this process, with the server loaded."""

    def answer(request: str) -> str:
        if request != '["none","new_engine"]':
            return callback(request)
        use_spare_stack()
        return "returned([])"

    try:
        module = import_module(f"zoglog.bridge.{_transport_name()}_transport")
    except ImportError as error:
        raise EngineError(
            f"Cannot start janus: {error}. Reinstall janus-swi, or set ZOGLOG_BRIDGE=pyswip."
        ) from None
    transport: _Transport = module.Transport(answer, interrupted)
    server = atom_text(str(bundled("prolog") / "zoglog" / "host" / "server.pl"))
    if not transport.run(f"use_module({server}, []), zoglog_host_server:start({transport.python})"):
        raise EngineError("SWI-Prolog could not load zoglog's library. Reinstall zoglog.")
    return transport


def open_engine(exchange: Callable[[int, str], str | None], number: int, root: str) -> None:
    """Make an engine in this process."""
    exchange(0, f"open({number},{root})")
    if sys.platform == "linux":
        from zoglog.bridge.low_stack import run_on_low_stack

        run_on_low_stack(lambda: exchange(number, "note_stack"))


def out_of_time() -> TimeLimitError:
    """Return the error of a request that is past its deadline."""
    return TimeLimitError("The goal ran out of time. Raise timeout=, or narrow the goal.")


systems: "weakref.WeakValueDictionary[int, System]" = weakref.WeakValueDictionary()


def running_engine(number: int) -> Watched | None:
    """Return the engine of this number, in whichever system it is running a request."""
    found = (system.running.get(number) for ref in systems.valuerefs() if (system := ref()))
    return next(filter(None, found), None)


class System(ABC):
    """A Prolog that takes requests: this process's, or a sandbox's.

    Attributes:
        exchange: Returns an engine's reply to a request, or None if that was stopped.
        running: The engines that are running a request, by number.
        parked: `wake` must be called for them to be watched.
    """

    exchange: Callable[[int, str], str | None]
    parked = False

    def __init__(self) -> None:
        self.running: dict[int, Watched] = {}
        systems[id(self)] = self

    @abstractmethod
    def open(self, number: int, root: str) -> None:
        """Make an engine for the knowledge base `root`. Any thread may use it."""

    @abstractmethod
    def later(self, chore: Callable[[], object]) -> None:
        """Have another thread run a chore. A finalizer may call this, but may not call Prolog."""

    def wake(self) -> None:
        """Have `running` watched."""
        self.parked = False

    def hurry(self, threads: Collection[int]) -> None:
        """Have the requests that these threads are making run out of time."""
        for engine in list(self.running.values()):
            if engine.thread in threads:
                engine.deadline = 0.0

    def current(self) -> Watched | None:
        """Return the engine that this thread is inside."""
        here = threading.get_ident()
        return next((e for e in reversed(list(self.running.values())) if e.thread == here), None)

    def _interrupted(self, error: BaseException) -> None:
        if (engine := self.current()) is not None:
            engine.stopped = error


class Runtime(System):
    """Sends requests, and interrupts those that must stop.

    Python cannot run a signal handler while its main thread is inside Prolog. So the watcher has
    a long request call back into Python every `TICK`, which runs the handlers that are due. A
    request that is past its deadline is called back in the same way.
    """

    def __init__(self, callback: Callable[[str], str]) -> None:
        super().__init__()
        transport = connect(callback, self._interrupted)
        self.exchange = transport.exchange
        self.parked = True
        self._chores: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._busy = threading.RLock()
        self._unusable = False
        self._start_watcher()
        atexit.register(self._exit)
        if sys.platform != "win32":
            os.register_at_fork(
                before=self._before_fork,
                after_in_parent=lambda: self._busy.release(),
                after_in_child=self._in_child,
            )

    def open(self, number: int, root: str) -> None:
        """Make an engine for the knowledge base `root`. Any thread may use it."""
        open_engine(self.exchange, number, root)

    def wake(self) -> None:
        """Have the watcher watch `running`."""
        self.parked = False
        self._chores.put(None)

    def later(self, chore: Callable[[], object]) -> None:
        """Have the watcher run a chore. A finalizer may call this, but may not call Prolog."""
        self._chores.put(chore)

    def _start_watcher(self) -> None:
        threading.Thread(target=self._watch, name="zoglog watcher", daemon=True).start()

    def _watch(self) -> None:
        idle = 0
        while True:
            idle = 0 if self.running else idle + 1
            self.parked = idle > 50
            try:
                chore = self._chores.get(timeout=None if self.parked and not self.running else TICK)
                idle = 0
            except queue.Empty:
                chore = None
            with self._busy:
                if chore is not None:
                    chore()
                    chore = None
                self._signal()

    def _signal(self) -> None:
        now, main = time.monotonic(), threading.main_thread().ident
        for engine in list(self.running.values()):
            late = engine.deadline is not None and engine.deadline <= now
            if (late or engine.thread == main) and not engine.signalled:
                engine.signalled = True
                self.exchange(0, f"signal({engine.number})")

    def _exit(self) -> None:
        self._busy.acquire()  # for good: the watcher stays out of Prolog as the process ends
        if not self._unusable:
            self.exchange(0, "flush")

    def _before_fork(self) -> None:
        self._busy.acquire()
        if not (self._unusable or self.running):
            self.exchange(0, "before_fork")

    def _in_child(self) -> None:
        self._busy = threading.RLock()
        if self.running:
            self._unusable = True
            self.exchange = _refuse
        else:
            self._chores = queue.SimpleQueue()
            self._start_watcher()


def _refuse(engine: int, request: str) -> Any:
    raise EngineError(
        "This process was forked while Prolog was running a goal, so it cannot use Prolog. "
        "Start workers with multiprocessing's 'spawn' method, or use ask_many(n_jobs=)."
    )


_started: list[Runtime] = []
_starting = threading.Lock()


def runtime(callback: Callable[[str], str]) -> Runtime:
    """Return the runtime, starting it on first use."""
    if not _started:
        with _starting:
            if not _started:
                _started.append(Runtime(callback))
    return _started[0]
