"""Rows and queries across the bridge, beside pyswip's own calls; and whole processes."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Row, best, in_turn
from zoglog import KnowledgeBase
from zoglog.files import bundled


def crossing(count: int, targets: tuple[float | None, ...]) -> Iterator[Row]:
    kb = KnowledgeBase()
    from pyswip import Prolog

    rows = [(f"package{n}", f"library{n % 977}") for n in range(count)]
    Prolog.dynamic("edge/2")

    def ours_in() -> None:
        """A large table reaches Prolog only at the first query, so that is timed too."""
        with KnowledgeBase() as fresh:
            times.append(
                best(lambda: (fresh.add_facts("edge", rows), fresh.holds("edge(_, _)")), 1)
            )

    def theirs_in() -> float:
        Prolog.retractall("edge(_, _)")
        return best(lambda: [Prolog.assertz(f"edge('{a}', '{b}')") for a, b in rows], 1)

    times: list[float] = []
    for _ in range(3):
        ours_in()
    theirs = min(theirs_in(), theirs_in())
    yield Row(
        f"rows in, each of {count:,}", min(times) / count, "pyswip", theirs / count, targets[0]
    )

    kb.add_facts("edge", rows)
    kb.holds("edge(_, _)")
    ours = best(lambda: list(kb.ask("edge(X, Y)")))
    theirs = best(lambda: list(Prolog.query("edge(X, Y)")), 2)
    yield Row(f"rows out, each of {count:,}", ours / count, "pyswip", theirs / count, targets[1])

    keys = [row[0] for row in rows[:: max(1, count // 2000)]]
    ours, theirs = in_turn(
        lambda: [kb.once("edge(X, Y)", X=key) for key in keys],
        lambda: [list(Prolog.query(f"edge('{key}', Y)")) for key in keys],
    )
    yield Row(
        f"a point query, {count:,} facts",
        ours / len(keys),
        "pyswip",
        theirs / len(keys),
        targets[2],
    )


def process(*command: object) -> Callable[[], object]:
    return lambda: subprocess.run(list(map(str, command)), capture_output=True, check=True)


def run(quick: bool) -> Iterator[Row]:
    yield from crossing(100 if quick else 50_000, (4, 15, 3))
    yield from crossing(1000 if quick else 500_000, (4, 15, 3))
    zoglog, zog = Path(sys.executable).with_name("zoglog"), bundled("kb") / "zog" / "zog.pl"
    floor, why, demo = in_turn(
        process(sys.executable, "-c", "import pyswip, click"),
        process(zoglog, "why", zog, "dies(game)"),
        process(zoglog, "demo"),
        rounds=2 if quick else 15,
    )
    yield Row("`zoglog why` on Zog, whole process", why, "`import pyswip, click`", floor, 1 / 3)
    yield Row("`zoglog demo`, whole process", demo, "`import pyswip, click`", floor)
    with tempfile.TemporaryDirectory() as folder:
        facts = Path(folder, "facts.pl")
        count = 1000 if quick else 200_000
        facts.write_text("".join(f"edge(package{n}, {n % 977}).\n" for n in range(count)))
        ours, theirs = in_turn(
            process(zoglog, "ask", facts, "edge(package7, X)"),
            process("swipl", "-g", "edge(package7, _)", "-t", "halt", facts),
            rounds=3,
        )
        yield Row(f"load {count:,} facts and ask, whole process", ours, "swipl", theirs)
