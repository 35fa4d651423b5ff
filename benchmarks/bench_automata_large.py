"""The slow runs of automaton learning: AALpy at 512 states, and ten times the words."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench_automata import beside_aalpy, problem
from benchmarks.harness import Row, best
from zoglog.automata import edsm, rpni


def run(quick: bool) -> Iterator[Row]:
    states, count = (16, 200) if quick else (512, 115_000)
    yield beside_aalpy("rpni", f"{states} states", problem(states, count), 100)
    sample = problem(2 * states, 10 * count)
    for learn in rpni, edsm:
        work = f"{learn.__name__}, {2 * states:,} states, {len(sample):,} words"
        yield Row(work, best(partial(learn, sample)))
