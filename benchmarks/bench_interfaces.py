"""The same jobs through Python, the command line and plain swipl, each as a whole process.

The peer is swipl with no zoglog: it reads the table with library(csv), and answers by tabling.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, whole_process
from zoglog.files import bundled

RULES = """
:- table above/2.
above(X, Y) :- boss(X, Y).
above(X, Z) :- above(X, Y), boss(Y, Z).
"""

# job -> in Python, as a command, in Prolog, and the peer's goal
JOBS = {
    "ask": (
        "kb.count('above(_, _)')",
        ["ask", "above(_, _)", "--count"],
        "aggregate_all(count, above(_, _), _)",
        "aggregate_all(count, above(_, _), _)",
    ),
    "why": (
        "str(kb.why('above(p99, p0)'))",
        ["why", "above(p99, p0)"],
        "why(above(p99, p0))",
        "above(p99, p0)",
    ),
    "derive": (
        "kb.derive('above').count('above')",
        ["derive", "-p", "above", "--count"],
        "derive(above/2)",
        "aggregate_all(count, above(_, _), _)",
    ),
    "interview": (
        "kb.interview('above(p99, B), busy(B)', answer=lambda question: True)",
        ["interview", "above(p99, B), busy(B)"],
        "interview((above(p99, B), busy(B)))",
        "above(p99, _)",
    ),
}


def run(quick: bool) -> Iterator[Row]:
    for count in (100,) if quick else (100, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            table, ours, plain = (Path(folder, name) for name in ("t.csv", "ours.pl", "plain.pl"))
            table.write_text("name,boss\n" + "".join(f"p{n},p{n // 4}\n" for n in range(1, count)))
            ours.write_text(f":- facts(boss, 't.csv').\n:- askable(busy/1).\n{RULES}")
            plain.write_text(
                f":- csv_read_file('{table}', [_|Rows], [functor(boss)]), maplist(assertz, Rows)."
                + RULES
            )
            yield from compare(count, ours, plain)


def compare(count: int, ours: Path, plain: Path) -> Iterator[Row]:
    library = bundled("prolog") / "zoglog.pl"
    for job, (python, command, prolog, native) in JOBS.items():
        theirs, floor = whole_process("swipl", "-g", native, "-t", "halt", plain)
        script = f"from zoglog import KnowledgeBase; kb = KnowledgeBase({str(ours)!r}); {python}"
        for way, process in (
            ("Python", [sys.executable, "-c", script]),
            ("command", [sys.executable, "-m", "zoglog", command[0], ours, *command[1:]]),
            ("Prolog", ["swipl", "-g", prolog, "-t", "halt", library, ours]),
        ):
            seconds, peak = whole_process(*process)
            note = f"peak {peak:.0f} MB, swipl {floor:.0f} MB"
            yield Row(f"{job}, {count:,} rows, {way}", seconds, "swipl", theirs, None, note)
