"""What runs in a sandbox's processes. `apart.py` gives the orders, and says why.

A *standby* holds a state and does nothing but fork workers that start from it. The first holds the
library and no base. A *worker* serves one base, with a thread for each line that it is given, and
forks a new standby when told to. Each ends when its control line does.

| to | message | meaning |
| --- | --- | --- |
| a standby | `WORK` | fork a worker, which may use so many bytes, and says its process's number |
| a worker | `SERVE`, `KEEP` | serve this line; fork a standby |
| | `TICK` | look at the memory, and have this engine call back |
| its lines | `REQUEST`, `OPEN` | as `exchange` and `open` of a runtime |
| either end | `REPLY`, `STOP` | the outcome of a request or a `CALL` |
"""

import ctypes
import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from zoglog.bridge.lines import Line
from zoglog.bridge.runtime import connect, open_engine
from zoglog.errors import EngineError

WORK, SERVE, KEEP, TICK, FULL = b"w", b"v", b"k", b"t", b"f"
REQUEST, OPEN, CALL, REPLY, STOP = b"q", b"o", b"c", b"r", b"s"

_SUBREAPER = 36  # PR_SET_CHILD_SUBREAPER
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
_GENERATION = "call('host/sandbox',generation,[])"


class _Process:
    def __init__(self) -> None:
        self.exchange = connect(self._call, lambda error: None).exchange
        self.lines: list[Line] = []  # the control line first
        self.memory = 0
        self.generation: str | None = None
        self.local = threading.local()
        self.exchange(0, "before_fork")
        self.exchange(0, "call('host/sandbox',preload,[])")

    def run(self, line: Line) -> NoReturn:
        """Take orders. A forked process goes on in this loop, on the line that came with it."""
        self.lines = [line]
        try:
            line.say(REPLY)
            while True:
                kind, number, files = self.lines[0].orders()
                if kind == TICK:
                    self._check_memory()
                    if number:
                        self.exchange(0, f"signal({number})")
                elif kind == SERVE:
                    self.lines.append(Line.of(files[0]))
                    threading.Thread(target=self._thread, args=self.lines[-1:]).start()
                else:
                    self._fork(number, files)
        finally:
            os._exit(0)

    def _fork(self, memory: int, files: list[int]) -> None:
        if not os.fork():
            for line in self.lines:
                line.close()
            self.lines = [Line.of(files.pop(0))]
            for stream, file in enumerate(files, 1):
                os.dup2(file, stream)
            self.memory = memory
            self.lines[0].say(REPLY, os.getpid())
        for file in files:
            os.close(file)

    def _check_memory(self) -> None:
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _PEAK_UNIT > self.memory:
            with suppress(OSError):
                self.lines[0].say(FULL)
            os._exit(0)

    def _thread(self, line: Line) -> None:
        self.local.line = line
        try:
            self._serve()
        finally:
            os._exit(0)

    def _serve(self) -> str:
        """Run requests, until the call that this thread has made is answered."""
        line: Line = self.local.line
        while True:
            kind, number, text = line.hear()
            if kind == REPLY:
                return text
            if kind == STOP:
                raise InterruptedError
            if kind == OPEN:
                open_engine(self.exchange, number, text)
            reply = "" if kind == OPEN else self.exchange(number, text)
            before = self.generation
            if number > 0:
                self.generation = self.exchange(0, _GENERATION)
            self._check_memory()
            content = (reply or "").encode(errors="surrogatepass")
            line.say(STOP if reply is None else REPLY, self.generation != before, content)

    def _call(self, request: str) -> str:
        self.local.line.say(CALL, 0, request.encode(errors="surrogatepass"))
        return self._serve()


def main() -> None:
    """Be the first standby, whose line is the standard input."""
    line = Line.of(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir("/")  # the folder that it was started in may be removed
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # a container may have nobody else to collect orphans
        ctypes.CDLL(None).prctl(_SUBREAPER, 1, 0, 0, 0)
    try:
        process = _Process()
    except EngineError as error:
        line.say(STOP, 0, str(error).encode())
        return
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    process.run(line)
