"""The TPTP problems of the data folder, at 5 s each, beside E. A wrong status stops the run.

The times are totals. E runs as a process for each problem, and zoglog within this one.
"""

import csv
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Row, data
from zoglog.logic import prove

LIMIT = 5


def zoglog_status(path: Path) -> str:
    return prove(path, timeout=LIMIT).status


def e_status(path: Path) -> str:
    command = ["eprover", "--auto", "--silent", f"--cpu-limit={LIMIT}", str(path)]
    found = re.search(
        r"SZS status (\w+)", subprocess.run(command, capture_output=True).stdout.decode()
    )
    return found[1] if found else "GaveUp"


def attempt(status_of: Callable[[Path], str], problems: dict[Path, str]) -> tuple[float, list[str]]:
    """Return the total time, and the names of the problems that were not solved."""
    start = time.perf_counter()
    missed = []
    for path, expected in problems.items():
        status = status_of(path)
        if status in ("Timeout", "GaveUp", "ResourceOut"):
            missed.append(path.stem)
        elif len({s.replace("ContradictoryAxioms", "Theorem") for s in (status, expected)}) > 1:
            raise SystemExit(f"{path.name} is {expected}, but {status_of.__name__} is {status}.")
    return time.perf_counter() - start, missed


def run(quick: bool) -> Iterator[Row]:
    folder = data() / "tptp"
    with (folder / "status.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    prove("p | ~p")
    for part, title in (("pelletier", "Pelletier problems"), ("problems", "other TPTP problems")):
        chosen = [row for row in rows if row["file"].startswith(part)]
        chosen = chosen[2:6] if quick else chosen
        problems = {folder / row["file"]: row["expected_status"] for row in chosen}
        ours, missed = attempt(zoglog_status, problems)
        theirs, missed_by_e = attempt(e_status, problems)
        total = len(problems)
        note = f"solved {total - len(missed)}, E {total - len(missed_by_e)}"
        if missed:
            note += f"; not {', '.join(missed)}"
        yield Row(f"{total} {title}", ours, "E", theirs, note=note)
