"""Six Datalog programs, file to file, beside hand-written DuckDB SQL and clingo."""

import gzip
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.forward_files import OUTPUTS
from benchmarks.harness import Row, data

_CLINGO_PATIENCE = 3  # times our own; clingo is stopped after that


def measured(
    system: str, folder: Path, threads: int, limit: float | None = None
) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.forward_files", system, str(folder), str(threads)]
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=limit).stdout
    return {**json.loads(output), "process": time.perf_counter() - start}


def write_programs(folder: Path, scale: float) -> None:
    generate = [sys.executable, str(data() / "rulebases/generate.py"), str(folder), str(scale)]
    subprocess.run(generate, check=True, capture_output=True)
    (debian := folder / "datalog/debian").mkdir()
    with gzip.open(data() / "debian/depends.csv.gz", "rt", encoding="utf-8") as file:
        lines = file.readlines()
    (debian / "edge.csv").write_text("".join(lines[: int(len(lines) * scale)]), encoding="utf-8")
    (debian / "rules.pl").write_bytes((folder / "datalog/chains/rules.pl").read_bytes())


def beside_clingo(work: str, folder: Path, ours: dict[str, float]) -> Row:
    limit = _CLINGO_PATIENCE * ours["seconds"]
    try:
        theirs = measured("clingo", folder, 1, limit + 1)  # 1 s to start
    except subprocess.TimeoutExpired:
        note = f"peak {ours['peak']:.0f} MB; clingo was stopped, so the ratio is a lower bound"
        return Row(work, ours["seconds"], "clingo", limit, 2, note)
    assert theirs["rows"] == ours["rows"], work
    missed = " **missed**" if ours["peak"] > theirs["peak"] else ""
    note = f"peak {ours['peak']:.0f} MB, clingo {theirs['peak']:.0f} MB{missed}"
    return Row(work, ours["seconds"], "clingo", theirs["seconds"], 2, note)


def run(quick: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        write_programs(Path(scratch), 0.05 if quick else 1)
        for threads in sorted({1, os.cpu_count() or 1}):
            cores, pairs = "one thread" if threads == 1 else f"{threads} threads", []
            for name in OUTPUTS:
                folder = Path(scratch, "datalog", name)
                ours, sql = (measured(system, folder, threads) for system in ("zoglog", "sql"))
                assert ours["rows"] == sql["rows"], name
                pairs.append((ours["seconds"], sql["seconds"]))
                work = f"{name}, {ours['rows']:,} facts, {cores}"
                note = f"whole process {ours['process']:.1f} s, SQL's {sql['process']:.1f} s"
                yield Row(work, ours["seconds"], "hand-written SQL", sql["seconds"], 0.5, note)
                if threads == 1:
                    yield beside_clingo(work, folder, ours)
            own, theirs = (math.prod(each) ** (1 / len(each)) for each in zip(*pairs, strict=True))
            yield Row(f"geometric mean of the six, {cores}", own, "hand-written SQL", theirs, 1.4)
