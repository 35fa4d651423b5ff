"""Learned rules against the unlearned theory, in CPU time on fresh queries.

The native theory is the domain's file without its ``:- learnable`` line, called through once/1, so
it pays for no wrapper. Tables start empty in each run, as the queries are fresh. Rewriting is also
set against a program that simplifies from the leaves up, and does not start again at the root.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.ebl_workloads import WORKLOADS, Workload
from benchmarks.harness import Row, best
from zoglog import KnowledgeBase

_TIMER = """
:- dynamic queries/1.
seconds(Seconds) :-
    queries(Rows), abolish_all_tables, garbage_collect,
    statistics(cputime, Start), run(Rows), statistics(cputime, End), Seconds is End - Start.
run([]).
run([[{variables}]|Rows]) :- ( \\+ {goal} -> true ; true ), run(Rows).
"""


def _base(work: Workload, rows: list[dict[str, object]], how: str) -> KnowledgeBase:
    text = work.path.read_text()
    if how != "learned":
        text = re.sub(r"(?m)^:- learnable.*$", "", text)
    if how == "tabled":
        text = f":- table {work.tabled}.\n{text}"
    kb = KnowledgeBase()
    kb.tell(text + _TIMER.format(variables=", ".join(work.variables), goal=work.goal))
    for name, facts in work.facts.items():
        kb.add_facts(name, facts)
    kb.once("assertz(queries(Rows))", Rows=[list(row.values()) for row in rows])
    return kb


def _in_turn(timers: list[Callable[[], float]], rounds: int) -> list[float]:
    return [min(each) for each in zip(*([t() for t in timers] for _ in range(rounds)), strict=True)]


def _engine(kb: KnowledgeBase) -> Callable[[], float]:
    return lambda: float((kb.once("seconds(S)") or {})["S"])


def _batch(kb: KnowledgeBase, work: Workload, rows: object) -> Callable[[], float]:
    def seconds() -> float:
        start = time.process_time()
        kb.ask_many(work.goal, rows)
        return time.process_time() - start

    return seconds


def _compare(work: Workload, quick: bool) -> Iterator[Row]:
    rows = work.rows(50 if quick else 2000, seed=1)
    kb, native = (_base(work, rows, how) for how in ("learned", "native"))
    start = time.process_time()
    report = kb.learn(work.goal, work.rows(30 if quick else 600, seed=2), complete=not quick)
    note = f"{len(report.rules)} rules, learned in {time.process_time() - start:.1f} s"
    answers = native.ask_many(work.goal, rows)
    if kb.ask_many(work.goal, rows) != answers:
        raise AssertionError(f"Learning changed an answer of {work.name}.")
    if None in answers:
        note += f"; {answers.count(None) / len(answers):.0%} fail"

    ours, plain = _in_turn([_engine(kb), _engine(native)], 9)
    yield Row(f"{work.name}, in the engine", ours, "swipl", plain, work.target, note)
    if work.tabled is not None:
        memoised = _engine(_base(work, rows, "tabled"))()
        yield Row(f"{work.name}, in the engine", ours, "tabling", memoised, None, work.tabled)
    if work.rival is not None:
        rival = _base(replace(work, file=work.rival), rows, "native")
        if rival.ask_many(work.goal, rows) != answers:
            raise AssertionError(f"The rival program of {work.name} has other answers.")
        ours, better = _in_turn([_engine(kb), _engine(rival)], 9)
        yield Row(f"{work.name}, in the engine", ours, "bottom-up swipl", better)
    ours, plain = _in_turn([_batch(kb, work, rows), _batch(native, work, rows)], 3)
    yield Row(f"{work.name}, ask_many", ours, "unlearned", plain, 0.9)


def _command(work: Workload, count: int) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        queries = Path(folder) / "queries.pl"
        lines = (f"simplify({row['E']}, _).\n" for row in work.rows(count, seed=3))
        queries.write_text("".join(lines))
        command = [sys.executable, "-m", "zoglog", "learn", work.path, "--queries", queries]
        seconds = best(lambda: subprocess.run(command, capture_output=True, check=False), 2)
    return Row(f"zoglog learn, {count:,} queries, whole process", seconds)


def run(quick: bool) -> Iterator[Row]:
    for work in WORKLOADS:
        yield from _compare(work, quick)
    for count in [20] if quick else [600, 6000]:
        yield _command(WORKLOADS[2], count)
