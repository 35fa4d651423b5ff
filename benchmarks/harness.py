"""What the suites share. A suite is a module with a generator ``run(quick)`` of `Row`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One comparison, in seconds. `target` is the least ratio peer / ours that is aimed for."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    note: str = ""


def data() -> Path:
    """Return the folder of public data sets."""
    if not os.environ.get("ZOGLOG_DATA"):
        raise SystemExit("Set ZOGLOG_DATA to the folder of public data sets.")
    return Path(os.environ["ZOGLOG_DATA"]).resolve()


def best(work: Callable[[], object], repeat: int = 5, budget: float = 2.0) -> float:
    """Return the least wall time of up to `repeat` runs, stopping once `budget` is spent."""
    times: list[float] = []
    while len(times) < repeat and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turn(*works: Callable[[], object], rounds: int = 30) -> list[float]:
    """Return the least wall time of each, taking turns so that a slow spell hits them alike."""
    turns = [[best(work, 1) for work in works] for _ in range(rounds)]
    return [min(times) for times in zip(*turns, strict=True)]


def whole_process(
    *command: object, folder: Path | None = None, status: int = 0
) -> tuple[float, float]:
    """Return the seconds and the peak megabytes of a process that is told "yes" if it asks."""
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL, bufsize=0, cwd=folder,
    )  # fmt: skip
    assert child.stdin is not None
    with child.stdin:
        child.stdin.write(b"yes\n")
    _, ended, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(ended)
    if child.returncode != status:
        raise RuntimeError(f"{command} ended with status {child.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
