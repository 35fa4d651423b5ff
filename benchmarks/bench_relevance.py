"""All minimal determinations of a table, beside the fastest of Desbordante's three algorithms."""

import gzip
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best, data
from zoglog.relevance import RelevanceClassifier, dependencies, minimal_determinations
from zoglog.tables import read_table

FROM_FILE = ("adult", "mushroom", "letter")
PEER_COMMAND = """
import sys, desbordante
peer = desbordante.fd.algorithms.HyFD()
peer.load_data(table=(sys.argv[1], ",", False))
peer.execute()
print(*peer.get_fds(), sep="\\n")
"""


def run(quick: bool) -> Iterator[Row]:
    folder = data() / "determinations"
    tables = json.loads((folder / "reference.json").read_text())["tables"]
    dependencies([(1, 2), (1, 3)])  # loads the kernels
    with tempfile.TemporaryDirectory() as scratch:
        for name in ["abalone", "hepatitis"] if quick else tables:
            packed = folder / tables[name]["file"]
            content = packed.read_bytes()
            path = Path(scratch, f"{name}.csv")  # Desbordante reads no gzip
            path.write_bytes(gzip.decompress(content) if packed.suffix == ".gz" else content)
            yield from compare(name, path, 2.0, 2.0 if name in FROM_FILE else None)
        for rows in [2_000] if quick else [3_000, 30_000]:
            path = Path(scratch, "random.csv")
            np.savetxt(path, random_table(rows), fmt="%d", delimiter=",")
            yield from compare(f"{rows:,} random rows", path, None, None)
        path = Path(scratch, "abalone.csv" if quick else "adult.csv")
        ours = [sys.executable, "-m", "zoglog", "relevance", "find", path]
        yield Row(
            f"zoglog relevance find {path.name}, whole process",
            best(lambda: subprocess.run(ours, check=True, capture_output=True), 3),
            "a script with HyFD",
            best(
                lambda: subprocess.run(
                    [sys.executable, "-c", PEER_COMMAND, path], check=True, capture_output=True
                ),
                3,
            ),
            note="ours also measures support, and loads numba",
        )
    table = random_table(2_000 if quick else 20_000)
    yield Row(
        f"one target with 1% exceptions, {len(table):,} rows",
        best(lambda: minimal_determinations(table, -1, max_error=0.01), 3),
    )
    yield from classify(table[:, :-1], table[:, -1])


def random_table(rows: int) -> np.ndarray:
    """Twelve columns of 2 to 40 values, the last of which follows from three others."""
    table = np.random.default_rng(0).integers(
        0, [2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 2], (rows, 12)
    )
    table[:, -1] = (table[:, 1] + table[:, 3] * table[:, 4]) % 3
    return table


def compare(name: str, path: Path, search: float | None, whole: float | None) -> Iterator[Row]:
    """Both sides encode their columns when they load, so the search is timed without that."""
    table = read_table(path)
    count = sum(map(len, dependencies(table).values()))
    peers = {"HyFD": peer_times("HyFD", path, count, 60)}
    for algorithm in "Pyro", "Tane":
        peers[algorithm] = peer_times(algorithm, path, count, min(map(sum, peers.values())))
    fastest = min(peers, key=lambda each: peers[each][1])
    yield Row(
        f"{name}: search", best(lambda: dependencies(table)), fastest, peers[fastest][1], search
    )
    fastest = min(peers, key=lambda each: sum(peers[each]))
    ours = best(lambda: dependencies(path))
    yield Row(f"{name}: file to result", ours, fastest, sum(peers[fastest]), whole)


def peer_times(algorithm: str, path: Path, count: int, patience: float) -> tuple[float, float]:
    """Return the least times to load and to search, or infinity for a peer that is too slow.

    A peer runs in a process of its own, since it cannot be stopped, and Tane can fill memory.
    """
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_peer, args=(algorithm, str(path), sender))
    process.start()
    sender.close()
    runs: list[tuple[float, float]] = []
    try:
        receiver.recv()  # it has imported
        while len(runs) < 5 and sum(map(sum, runs)) < 1 and receiver.poll(1.2 * patience + 0.05):
            load, search, found = receiver.recv()
            if found != count:
                raise SystemExit(f"{algorithm} finds {found} in {path.name}, and zoglog {count}.")
            runs.append((load, search))
    finally:
        process.kill()
        process.join()
    return min((each[0] for each in runs), default=np.inf), min(
        (each[1] for each in runs), default=np.inf
    )


def _peer(algorithm: str, path: str, sender: Connection) -> None:
    import desbordante

    family = desbordante.afd if algorithm == "Tane" else desbordante.fd
    sender.send(None)
    while True:
        peer = getattr(family.algorithms, algorithm)()
        start = time.perf_counter()
        peer.load_data(table=(path, ",", False))
        loaded = time.perf_counter()
        peer.execute(**({} if algorithm == "HyFD" else {"error": 0.0}))
        found = peer.get_fds()
        sender.send((loaded - start, time.perf_counter() - loaded, len(found)))


def classify(X: np.ndarray, y: np.ndarray) -> Iterator[Row]:
    from sklearn.tree import DecisionTreeClassifier

    ours, theirs = RelevanceClassifier(), DecisionTreeClassifier(criterion="entropy")
    for work, call in ("fit", lambda m: m.fit(X, y)), ("predict", lambda m: m.predict(X)):
        yield Row(
            f"RelevanceClassifier.{work}, {len(X):,} rows",
            best(lambda call=call: call(ours)),
            "a plain tree",
            best(lambda call=call: call(theirs)),
        )
