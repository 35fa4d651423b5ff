"""Probabilistic programs, beside ProbLog with PySDD and with dsharp, whichever ends first.

A warm time covers reading the program and answering its queries, in a process that has done its
imports. ProbLog is stopped after `CAP` seconds, and then its time and the ratio are lower bounds.
"""

import gzip
import json
import math
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from statistics import geometric_mean

from problog import get_evaluatable
from problog.program import PrologString

from benchmarks.harness import Row, best, data, in_turn
from zoglog import KnowledgeBase
from zoglog.files import read_text

CAP = 6.0
BACK_ENDS = ("sdd", "ddnnf")
SAMPLED = ("debian_ffmpeg", "transitive_5")
SMALLEST = ("bn_asia", "ugrid_3", "ugrid_4", "smokers_8", "debian_curl")
LARGEST = ("smokers_40", "ugrid_9", "grid_16", "hmm_10000")
SAMPLES = 400_000


def ours(path: Path) -> dict[str, float]:
    with KnowledgeBase(path) as kb:
        if path.stem in SAMPLED:
            return {goal: each.value for goal, each in kb.probabilities(samples=SAMPLES).items()}
        return kb.probabilities()


def problog_child(text: str, back_end: str, pipe: Connection) -> None:
    os.setpgid(0, 0)  # so that dsharp is stopped with it
    start = time.perf_counter()
    get_evaluatable(back_end).create_from(PrologString(text)).evaluate()
    pipe.send((time.perf_counter() - start, back_end))


def problog(text: str, cap: float) -> tuple[float, str] | None:
    """Run both back ends at once. Return the time and name of the first to end."""
    context, children, pipes = multiprocessing.get_context("fork"), [], []
    for back_end in BACK_ENDS:
        reading, writing = context.Pipe(duplex=False)
        children.append(context.Process(target=problog_child, args=(text, back_end, writing)))
        children[-1].start()
        pipes.append((reading, writing))
    ready = wait([reading for reading, _ in pipes], cap)
    found = min((pipe.recv() for pipe in ready if isinstance(pipe, Connection)), default=None)
    for child in children:
        assert child.pid
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()
    return found


def family_and_size(name: str) -> tuple[str, int]:
    numbered = re.fullmatch(r"(.*)_(\d+)", name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 0)


def whole_process(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True, capture_output=True)


def true_likelihood(rules: Path, examples: Path) -> float:
    """Return the log likelihood of the examples under the parameters that drew them."""
    total = 0.0
    with KnowledgeBase() as kb:
        kb.tell(read_text(rules).replace("t(0.5)", "{}").format(0.3, 0.2, 0.4))
        for example in read_text(examples).split("---"):
            seen = re.findall(r"evidence\((.*),(\w+)\)", example)
            if goal := ", ".join("\\+" * (value == "false") + atom for atom, value in seen):
                total += math.log(kb.probabilities(goal)[goal])
    return total


def run(quick: bool) -> Iterator[Row]:
    folder, cap = data() / "probabilistic", 1.0 if quick else CAP
    expected = json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))
    names = ["hmm_10", "ugrid_3"] if quick else sorted(expected, key=family_and_size)
    paths = {name: next(folder.glob(f"{name}.pl*")) for name in names}
    # ProbLog goes first, to be forked from a process that has no Prolog in it.
    get_evaluatable("sdd").create_from(PrologString("0.5::a. query(a).")).evaluate()
    peers, stopped = {}, set()
    for name in names:
        if name not in SAMPLED and (family := family_and_size(name)[0]) not in stopped:
            peers[name] = problog(read_text(paths[name]), cap)
            stopped |= {family} if peers[name] is None else set()

    for name in ("bn_alarm", "ugrid_5"):  # loads the kernels
        ours(folder / f"{name}.pl")
    hard = []
    for name in names:
        found: dict[str, float] = {}
        seconds = best(lambda: found.update(ours(paths[name])), budget=0.3)  # noqa: B023
        wanted, tolerance = expected[name]["probabilities"], expected[name]["tolerance"]
        right = all(abs(found[goal] - value) <= tolerance for goal, value in wanted.items())
        notes = [] if right else ["**wrong answer**"]
        if name in SAMPLED:
            yield Row(name, seconds, note="; ".join([*notes, f"{SAMPLES:,} samples"]))
            continue
        theirs, back_end = peers.get(name) or (cap, "over")
        if name not in peers:
            notes.append("ProbLog not run: it was stopped on a smaller one")
        if name in LARGEST:
            notes.append("under 5 s" + " **missed**" * (seconds >= 5))
        if theirs > 0.5:
            hard.append((name in peers, seconds, theirs))
        target = 1 if theirs > 0.5 else None
        yield Row(name, seconds, f"ProbLog {back_end}", theirs, target, "; ".join(notes))
    for which, rows in (("run", [r for r in hard if r[0]]), ("run or not", hard)):
        if rows:
            means = [geometric_mean(row[column] for row in rows) for column in (1, 2)]
            work = f"geometric mean of the {len(rows)} where ProbLog, {which}, needs over 0.5 s"
            yield Row(work, means[0], "at least", means[1], 30, f"ProbLog is capped at {cap:g} s")

    for name in SMALLEST[: 1 if quick else None]:
        path = folder / f"{name}.pl"
        mine, theirs = in_turn(
            partial(whole_process, "zoglog", "prob", path),
            partial(whole_process, "problog", "-k", "sdd", path),
            rounds=1 if quick else 2,
        )
        yield Row(f"{name}, whole process", mine, "ProbLog sdd", theirs, 0.5)

    rules, examples = folder / "learn_smokers.pl", folder / "learn_smokers.ev"
    fit = KnowledgeBase(rules).learn_probabilities(examples)
    seconds = best(partial(whole_process, "zoglog", "prob", rules, "--learn", examples), 1)
    truth = true_likelihood(rules, examples)
    met = seconds < 2 and fit.converged and fit.log_likelihood >= truth
    note = f"converges in under 2 s, to {fit.log_likelihood:.1f}; the truth has {truth:.1f}"
    yield Row("learn_smokers, whole process", seconds, note=note + " **missed**" * (not met))
