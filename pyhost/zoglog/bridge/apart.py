"""A sandboxed base's own Prolog, in a process that may be killed.

Nothing can stop one built-in that runs for minutes or takes gigabytes, but the end of its process.
So the base lives in a *worker*. After each request that changes it, and before that returns, the
worker forks a *standby*: a sleeping copy that shares its memory. When the worker is killed or
crashes, the standby forks another. No change is run twice, and none that has returned is lost.

A process can be forked only while no goal is running, so one request at a time has the turn. It
gives the turn up whenever it calls Python, which a long one is made to do at every tick.
"""

import _thread
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from zoglog.bridge.lines import Line
from zoglog.bridge.runtime import TICK as SECONDS_A_TICK
from zoglog.bridge.runtime import System, Watched, out_of_time, systems
from zoglog.bridge.worker import CALL, FULL, KEEP, OPEN, REPLY, REQUEST, SERVE, STOP, TICK, WORK
from zoglog.errors import EngineError, InputError, LimitError, ZoglogError

__all__ = ["Apart"]

_GRACE = 0.5  # the seconds in which a late request may still stop by itself
_CHORE = 5.0  # the seconds for a request that no engine runs
# The requests that leave something behind which need not be a clause of the base's own.
_LASTING = re.compile(
    r'change\(|transaction|call\("(host/api/ebl"|ebl/|[^"]*","(derive|provable)_closure")'
)
_PREPARE = re.compile(r"prepare\((\d+),")
_RESTARTED = "The sandbox had to be restarted, for another goal, while this one was under way."

_first: list[Line] = []
_starting = threading.Lock()


def _first_standby() -> Line:
    """Return the standby that holds no base. It makes a new sandbox cost only a fork."""
    with _starting:
        if not _first or _first[0].ready(0):
            near, far = Line.pair()
            path = [str(Path(each).absolute()) for each in sys.path]
            code = f"import sys; sys.path[:] = {path!a}; import zoglog.bridge.worker as w; w.main()"
            files = [
                (os.POSIX_SPAWN_DUP2, far.fileno(), 0),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            ]
            try:
                with far:  # in a group of its own, it gets no Ctrl-C
                    command = [sys.executable, "-W", "ignore", "-c", code]
                    os.posix_spawn(command[0], command, os.environ, file_actions=files, setpgroup=0)
                kind, _, text = near.hear()
            except OSError as error:
                kind, text = STOP, f"Cannot start {sys.executable} for the sandbox: {error}"
            if kind == STOP:
                raise EngineError(text)
            _first[:] = [near]
        return _first[0]


@dataclass
class _Worker:
    control: Line
    pid: int
    spare: list[Line] = field(default_factory=list)
    engines: set[int] = field(default_factory=set)
    busy: list[int] = field(default_factory=list)

    def kill(self) -> None:
        with suppress(OSError, ValueError):
            if not self.control.ready(0):  # or it has ended, and its number may be another's
                os.kill(self.pid, signal.SIGKILL)
        for line in (self.control, *self.spare):
            line.close()


class _Inside(threading.local):
    """The request whose callback this thread is in."""

    place: tuple[_Worker, Line, int] | None = None


class Apart(System):
    """Sends one base's requests to its worker, which may use `megabytes` of memory."""

    def __init__(self, callback: Callable[[str], str], root: str, megabytes: int) -> None:
        super().__init__()
        self._callback, self._root, self._megabytes = callback, root, megabytes
        self._standby: Line | None = _first_standby()
        self._stale: set[int] = set()  # the standby's idle engines
        self._goals: dict[int, dict[str, str]] = {}  # what each engine must be told again
        self.exchange = self._exchange
        self.forked()
        self._ask(0, f"call('host/sandbox',new_sandbox,[{root},{megabytes}])", lasting=True)

    def forked(self) -> None:
        """Leave the worker to the process that it was started by."""
        self._worker: _Worker | None = None
        self._queue, self._turn, self._inside = threading.Lock(), threading.Lock(), _Inside()

    def end(self) -> None:
        """End the processes. A finalizer may call this."""
        worker, self._worker, self._standby = self._worker, None, None
        if worker is not None:
            worker.kill()

    def open(self, number: int, root: str) -> None:
        """Note an engine. It is made when a worker first needs it."""
        self._goals[number] = {}

    def later(self, chore: Callable[[], object]) -> None:
        """Run a chore in a thread of its own, since it has to wait for the turn."""
        with suppress(RuntimeError):  # Python is ending
            if self._standby is not None:
                _thread.start_new_thread(chore, ())

    def _exchange(self, engine: int, request: str) -> str | None:
        """Return the engine's reply, or None if the request was stopped."""
        if engine == 0 and request.startswith("close("):
            self._goals.pop(int(request[6:-1]), None)
        try:
            return self._ask(engine, request, _LASTING.match(request) is not None)
        except ZoglogError as error:
            if (watched := self._watched(engine)) is not None:
                watched.stopped = watched.stopped or error
            return None

    def _watched(self, engine: int) -> Watched | None:
        place = self._inside.place
        return self.running.get(place[2] if engine < 0 and place else engine)

    def _ask(self, engine: int, request: str, lasting: bool) -> str | None:
        content, watched, place = request.encode(), self._watched(engine), self._inside.place
        turn = _Turn(self._queue, self._turn)
        worker = None
        try:
            turn.take(watched)
            if place is None:
                worker = self._worker or self._start(turn)
                line = worker.spare.pop() if worker.spare else worker.control.order(SERVE)
            elif place[0] is self._worker:
                worker, line, _ = place
            else:
                raise LimitError(_RESTARTED)
            if engine > 0 and engine not in worker.engines:
                self._make_engine(worker, line, turn, engine, request)
            line.say(REQUEST, engine, content)
            number = place[2] if engine < 0 and place else engine
            reply, changed = self._converse(worker, line, turn, number)
            if engine >= 0 and (lasting or changed):
                self._keep(worker)
            if engine > 0 and (found := _PREPARE.match(request)):
                self._goals.get(engine, {})[found[1]] = request
            elif engine == 0 and request.startswith("close("):
                worker.engines.discard(int(request[6:-1]))
            if place is None:
                worker.spare.append(line)
        except _GoneError:
            if place is None and worker is not None:
                worker.spare.append(line)
            raise LimitError(_RESTARTED) from None
        except BaseException as error:
            if worker is None:
                raise
            raise self._lose(worker, error) from None
        finally:
            turn.give()
        if turn.interrupt is not None:
            raise turn.interrupt
        return reply

    def _start(self, turn: "_Turn") -> _Worker:
        if self._standby is None:
            raise InputError("The knowledge base is closed.")
        try:
            streams = [each for each in (1, 2) if _is_open(each) and _is_open(1)]
            control = self._standby.order(WORK, self._megabytes << 20, streams)
            worker = self._worker = _Worker(control, control.hear()[1])
        except OSError as error:
            raise EngineError(f"The sandbox's process cannot be started: {error}") from None
        stale, self._stale = self._stale, set()  # a cleanup goal of theirs may end this worker too
        try:
            line = control.order(SERVE)
            for request in [*(f"close({number})" for number in stale), "abandon"]:
                line.say(REQUEST, 0, request.encode())
                self._converse(worker, line, turn, 0, calls=False)
        except BaseException as error:
            lost = self._lose(worker, error)
            if stale and isinstance(lost, ZoglogError):
                return self._start(turn)
            raise lost from None
        worker.spare.append(line)
        return worker

    def _make_engine(
        self, worker: _Worker, line: Line, turn: "_Turn", engine: int, request: str
    ) -> None:
        if request.startswith(("more(", "leave")):
            raise _GoneError
        line.say(OPEN, engine, self._root.encode())
        # Inside a callback, the request that waits for it may answer a tick meanwhile.
        self._converse(worker, line, turn, 0, calls=self._inside.place is not None)
        worker.engines.add(engine)
        for _, goal in sorted(self._goals.get(engine, {}).items()):  # number 0 comes first
            line.say(REQUEST, engine, goal.encode())
            self._converse(worker, line, turn, engine)

    def _converse(
        self, worker: _Worker, line: Line, turn: "_Turn", engine: int, calls: bool = True
    ) -> tuple[str | None, bool]:
        """Answer calls until the reply comes. Return it, and whether the base has changed."""
        worker.busy.append(engine)
        tick, overdue = time.monotonic() + SECONDS_A_TICK, 0.0
        while True:
            try:
                ready = line.ready(tick - time.monotonic())
            except BaseException as error:  # Ctrl-C
                turn.interrupt, ready = error, False
            if ready:
                kind, changed, text = line.hear()
                if kind != CALL:
                    worker.busy.remove(engine)
                    return text if kind == REPLY else None, bool(changed)
                if calls and turn.interrupt is None:
                    self._answer(worker, line, turn, engine, text)
                else:
                    line.say(STOP)
            if (now := time.monotonic()) >= tick:
                tick, watched = now + SECONDS_A_TICK, self.running.get(engine)
                late = watched is None or turn.interrupt is not None or _is_late(watched)
                overdue = overdue + SECONDS_A_TICK if late else 0.0
                if overdue > (_CHORE if watched is None else _GRACE):
                    raise turn.interrupt or out_of_time()
                signalled = watched is None or watched.signalled
                if watched is not None:
                    watched.signalled = True
                worker.control.say(TICK, 0 if signalled else engine)

    def _answer(self, worker: _Worker, line: Line, turn: "_Turn", engine: int, call: str) -> None:
        outer, answer = self._inside.place, None
        try:
            self._inside.place = worker, line, engine
            turn.give()
            answer = self._callback(call).encode(errors="replace")
        except BaseException as error:
            self._interrupted(error)
        finally:
            self._inside.place = outer
        turn.take(None)
        if worker is not self._worker:
            raise LimitError(_RESTARTED)
        line.say(STOP if answer is None else REPLY, 0, answer or b"")

    def _keep(self, worker: _Worker) -> None:
        standby = worker.control.order(KEEP)
        standby.hear()
        self._standby, self._stale = standby, worker.engines.difference(worker.busy)

    def _lose(self, worker: _Worker, error: BaseException) -> BaseException:
        """Kill a worker whose conversation has broken off, and return what to raise."""
        if isinstance(error, OSError) and not isinstance(error, ZoglogError):
            error = LimitError(
                "The goal crashed the sandbox's process, as a very deep term can. "
                "The knowledge base is as it was before."
            )
            with suppress(OSError, ValueError):
                if worker.control.ready(0) and worker.control.hear()[0] == FULL:
                    error = LimitError(
                        f"The sandbox needed more than its {self._megabytes:,} MB of memory. "
                        "Raise memory_mb=, or narrow the goal."
                    )
        if worker is self._worker:
            self._worker = None
            worker.kill()
        return error


class _GoneError(Exception):
    """A suspended goal was in a worker that has ended."""


class _Turn:
    """One request's hold on the turn. Whoever is waiting for it has `queue`, and so is next."""

    def __init__(self, queue: threading.Lock, lock: threading.Lock) -> None:
        self._queue, self._lock, self._held = queue, lock, False
        self.interrupt: BaseException | None = None

    def take(self, watched: Watched | None) -> None:
        while not self._queue.acquire(timeout=SECONDS_A_TICK):
            _check(watched)
        try:
            while not self._held:
                self._held = self._lock.acquire(timeout=SECONDS_A_TICK)
                if not self._held:
                    _check(watched)
        finally:
            self._queue.release()

    def give(self) -> None:
        if self._held:
            self._held = False
            self._lock.release()


def _is_late(watched: Watched) -> bool:
    return watched.deadline is not None and watched.deadline <= time.monotonic()


def _check(watched: Watched | None) -> None:
    if watched is not None and _is_late(watched):
        raise out_of_time()


def _is_open(descriptor: int) -> bool:
    with suppress(OSError):
        return bool(os.fstat(descriptor))
    return False


def _in_child() -> None:
    global _starting
    _starting = threading.Lock()
    for system in list(systems.values()):
        if isinstance(system, Apart):
            system.forked()


os.register_at_fork(after_in_child=_in_child)
