"""Remedies for refusals, judged by brute force, in CPU time beside one plain `why` of each.

The `why` of a refusal also looks for missing facts, so that of an approval is the harder test.
"""

import random
import runpy
import shutil
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, data
from benchmarks.remedy_judges import AWARD, COLUMNS, AccessJudge, TaxJudge
from zoglog import KnowledgeBase


def generate(folder: Path, name: str, scale: float) -> Path:
    """Write the rule base `name` with its tables, and return its folder."""
    sources = data() / "rulebases"
    generators = runpy.run_path(str(sources / "generate.py"))
    generators[{"tax": "people", "access": "tuples"}[name]](folder, scale)
    return Path(shutil.copytree(sources / name, folder / name, dirs_exist_ok=True))


def _timed(work: Callable[[], Any], times: list[float]) -> Any:
    start = time.process_time()
    result = work()
    times.append(time.process_time() - start)
    return result


def _row(work: str, times: list[float], whys: list[float], verdicts: list[tuple[Any, Any]]) -> Row:
    possible = [(fewest, found) for fewest, found in verdicts if fewest is not None]
    note = (
        f"a remedy for {sum(bool(found) for _, found in possible)} of the {len(possible)} in "
        f"{len(verdicts)} refusals that have one, with the fewest changes for "
        f"{sum(bool(f) and len(f[0].changes) <= n for n, f in possible)}; "
        f"slowest {max(times[1:]):.2f} s, first {times[0]:.2f} s"
    )
    return Row(work, statistics.median(times), "`why`", statistics.median(whys), 1 / 50, note)


def _tax(folder: Path, count: int) -> Iterator[Row]:
    kb, judge = KnowledgeBase(folder / "tax.pl"), TaxJudge(folder)
    times: list[float] = []
    whys: list[float] = []
    verdicts = []
    for name in judge.refusals(count):
        _timed(partial(kb.why, AWARD, H=name), whys)
        found = _timed(partial(kb.remedies, AWARD, {"person": COLUMNS}, H=name), times)
        if not all(judge.is_tight(name, remedy) for remedy in found):
            raise AssertionError(f"A remedy for {name} is wrong or not tight.")
        verdicts.append((judge.fewest(name), found))
    yield (row := _row("a refusal on tax, median", times, whys, verdicts))
    whys = []
    for name in [name for name in list(judge.households)[:count] if judge.holds(name, [{}])[0]]:
        _timed(partial(kb.why, AWARD, H=name), whys)
    yield Row(row.work, row.ours, "`why` of an approval", statistics.median(whys), row.target)


def _access(folder: Path, count: int) -> Iterator[Row]:
    kb, judge = KnowledgeBase(folder / "access.pl"), AccessJudge(folder)
    rng = random.Random(0)
    users = sorted(name for name in judge.of_subject if name.startswith("user"))
    docs = sorted(name for name in judge.of_object if name.startswith("doc"))
    pairs = [(rng.choice(users), rng.choice(docs)) for _ in range(4 * count)]
    member = {fact[0]: user for user in users for fact in judge.of_subject[user]}
    denials = sorted(f for facts in judge.of_object.values() for f in facts if f[1] == "denied")
    refused = {
        "with no grant": [pair for pair in pairs if not judge.can_view(*pair, [], [])],
        "with a denial": [(member[who], thing) for thing, _, who in denials if who in member],
    }
    for kind, cases in refused.items():
        times: list[float] = []
        whys: list[float] = []
        verdicts = []
        for user, doc in cases[:count]:
            _timed(partial(kb.why, "can(U, view, D)", U=user, D=doc), whys)
            found = _timed(partial(kb.remedies, "can(U, view, D)", "tuple", U=user, D=doc), times)
            if not all(judge.accepts(user, doc, remedy) for remedy in found):
                raise AssertionError(f"A remedy for {user} and {doc} is wrong.")
            verdicts.append((judge.fewest(user, doc), found))
        yield _row(f"a refusal on access {kind}, median", times, whys, verdicts)


def run(quick: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        yield from _tax(generate(Path(name), "tax", 0.01 if quick else 1), 5 if quick else 200)
        yield from _access(generate(Path(name), "access", 0.01 if quick else 1), 3 if quick else 20)
