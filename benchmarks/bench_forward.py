"""Forward chaining beside clingo and CLIPS. The Debian graph is in the suite ``forward_debian``."""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.forward_workloads import WORKLOADS
from benchmarks.harness import Row, best

_CLIPS_PATIENCE = 10  # times our own; CLIPS is stopped after that


def measured(system: str, name: str, scale: float, limit: float | None = None) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.forward_workloads", system, name, str(scale)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=limit).stdout
    return dict(json.loads(output))


def compared(name: str, scale: float) -> list[Row]:
    """Return the engine's row, and then those from rows in to rows out."""
    ours, clingo = measured("zoglog", name, scale), measured("clingo", name, scale)
    assert ours["rows"] == clingo["rows"], name

    def peaks(key: str) -> str:
        missed = " **missed**" if ours[key] > clingo[key] else ""
        return f"peak {ours[key]:.0f} MB, clingo {clingo[key]:.0f} MB{missed}"

    whole, limit = f"{name}, {ours['rows']:,} rows, end to end", _CLIPS_PATIENCE * ours["total"]
    try:
        clips = measured("clips", name, scale, limit + 2)  # 2 s to start and to make the facts
        assert clips["rows"] == ours["rows"], name
        seconds, note = clips["total"], ""
    except subprocess.TimeoutExpired:
        seconds, note = limit, "CLIPS was stopped unfinished, so the ratio is a lower bound"
    return [
        Row(f"{name}, engine", ours["engine"], "clingo", clingo["engine"], 1, peaks("engine_peak")),
        Row(whole, ours["total"], "clingo", clingo["total"], 2, peaks("peak")),
        Row(whole, ours["total"], "CLIPS", seconds, 3, note),
    ]


def geometric_mean(rows: list[Row], work: str) -> Row:
    ours = math.prod(row.ours for row in rows) ** (1 / len(rows))
    theirs = math.prod(row.theirs or 0 for row in rows) ** (1 / len(rows))
    return Row(work, ours, "clingo", theirs, 2)


def command_line(scale: float) -> Row:
    from zoglog.tables import write_table

    work = WORKLOADS["dense"](scale)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "needs.pl").write_text("\n".join(work.rules), encoding="utf-8")
        write_table(Path(folder, "depends.csv"), ["package", "dependency"], work.facts["depends"])
        options = "derive needs.pl --facts depends=depends.csv --header -p needs -o needs.csv"
        command = [sys.executable, "-m", "zoglog", *options.split()]
        seconds = best(lambda: subprocess.run(command, check=True, cwd=folder, capture_output=True))
    return Row("dense, `zoglog derive` from CSV to CSV, whole process", seconds)


def run(quick: bool) -> Iterator[Row]:
    scale = 0.05 if quick else 1
    engines = []
    for name in ("dense", "same_generation", "points_to", "business"):
        yield from (rows := compared(name, scale))
        engines.append(rows[0])
    yield geometric_mean(engines, "engine, geometric mean of these four")
    for name in ("dense", "same_generation"):
        large = measured("zoglog", name, 10 * scale)
        yield Row(f"{name}, {large['rows']:,} rows, end to end", large["total"])
    yield command_line(scale)
