"""Whole tables decided file to file, beside hand-written DuckDB SQL, zen-engine and Prolog alone.

With ZOGLOG_LARGE=1 there is also a run on ten million rows, which takes a few minutes.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import zoglog
from benchmarks.decision_files import GOALS
from benchmarks.harness import Row, data, whole_process


def written(scratch: Path, name: str, scale: float) -> Path:
    """Return a folder with the rules and the tables of a rule base."""
    out, source = scratch / str(scale), data() / "rulebases"
    (out / name).mkdir(parents=True)
    # In a process of its own, since a child's peak memory starts at its parent's.
    make = f"runpy.run_path(sys.argv[1])[{'people' if name == 'tax' else 'applicants'!r}]"
    script = f"import pathlib, runpy, sys; {make}(pathlib.Path(sys.argv[2]), {scale})"
    whole_process(sys.executable, "-c", script, source / "generate.py", out)
    examples = Path(zoglog.__file__).parents[2] / "kb"
    rules = GOALS[name][0]
    shutil.copyfile((source if name == "tax" else examples) / name / rules, out / name / rules)
    return out / name


def measured(small: Path, system: str, folder: Path, reasons: bool, threads: int = 1) -> dict:
    given = map(str, (system, folder, small, reasons, threads))
    command = [sys.executable, "-m", "benchmarks.decision_files", *given]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def by_row(work: str, ours: dict, peer: str, theirs: dict, target: float) -> Row:
    """Compare with a peer that is too slow for so many rows."""
    note = f"peak {ours['peak']:,.0f} MB; the peer's time is scaled from {theirs['rows']:,} rows"
    scaled = theirs["seconds"] * ours["rows"] / theirs["rows"]
    return Row(work, ours["seconds"], peer, scaled, target, note)


def eligibility(scratch: Path, scale: float) -> Iterator[Row]:
    small, some, large = (written(scratch, "eligibility", each) for each in (0.025, 0.05, scale))
    run = partial(measured, small)
    for threads in sorted({os.cpu_count() or 1, 1}, reverse=True):
        ours, sql = run("zoglog", large, True, threads), run("sql", large, True, threads)
        assert ours["held"] == sql["held"]
        work = f"eligibility, {ours['rows']:,} rows with reasons, threads: {threads}"
        note = f"peak {ours['peak']:,.0f} MB" + " **missed**" * (ours["peak"] > 1000)
        yield Row(work, ours["seconds"], "hand-written SQL", sql["seconds"], 1 / 3, note)
    rules, goal, table = GOALS["eligibility"]
    command = sys.executable, "-m", "zoglog", "why", rules, goal, "--each", table, "-o", "out.csv"
    seconds, peak = whole_process(*command, folder=large)
    yield Row("the same as a whole process, on all cores", seconds, note=f"peak {peak:,.0f} MB")
    bare, zen, prolog = (
        run("zoglog", large, False),
        run("zen", some, False),
        run("prolog", some, False),
    )
    assert zen["held"] == prolog["held"]
    work = f"eligibility, {bare['rows']:,} rows without reasons"
    yield by_row(work, bare, "zen-engine", zen, 2)
    yield by_row(work, bare, "Prolog alone", prolog, 10)
    if os.environ.get("ZOGLOG_LARGE"):
        huge = run("zoglog", written(scratch, "eligibility", 10 * scale), True)
        work = f"eligibility, {huge['rows']:,} rows with reasons"
        yield by_row(work, huge, "itself", ours, 0.8)


def tax(scratch: Path, scale: float) -> Iterator[Row]:
    small, some, large = (written(scratch, "tax", each) for each in (0.02, 0.2, scale))
    ours, prolog = measured(some, "zoglog", large, True), measured(small, "prolog", some, True)
    yield by_row(f"tax, {ours['rows']:,} households with reasons", ours, "Prolog alone", prolog, 50)


def run(quick: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from eligibility(Path(scratch), 0.1 if quick else 1)
        yield from tax(Path(scratch), 1 if quick else 10)
