"""The programs and facts of the forward-chaining suites, and how each system runs them.

Each rule is written once, in the Datalog that Prolog and clingo share, and translated for CLIPS.
A system runs in a process of its own, so that its peak memory is its own and its start-up counts:
``python -m benchmarks.forward_workloads SYSTEM WORKLOAD SCALE`` prints one line of JSON.
"""

import csv
import gzip
import json
import os
import random
import re
import resource
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.harness import data

Rows = list[tuple[Any, ...]]


class Workload(NamedTuple):
    rules: list[str]
    facts: dict[str, Rows]
    outputs: list[str]


CLOSURE = ["needs(P,D) :- depends(P,D).", "needs(P,D) :- depends(P,X), needs(X,D)."]


def debian(scale: float) -> Workload:
    with gzip.open(data() / "debian" / "depends.csv.gz", "rt", encoding="utf-8") as file:
        rows: Rows = [tuple(map(sys.intern, row)) for row in csv.reader(file)][1:]
    return Workload(CLOSURE, {"depends": rows[: int(len(rows) * scale)]}, ["needs"])


def dense(scale: float) -> Workload:
    """A random graph with five edges a node, so nearly every pair is in the closure."""
    draw, nodes = random.Random(1).randrange, int(600 * scale**0.5)
    rows: Rows = sorted({(f"n{draw(nodes)}", f"n{draw(nodes)}") for _ in range(5 * nodes)})
    return Workload(CLOSURE, {"depends": rows}, ["needs"])


def same_generation(scale: float) -> Workload:
    """A random tree, in which each node's parent is any earlier node."""
    draw, nodes = random.Random(2).randrange, int(2000 * scale**0.5)
    rules = [
        "sg(X,Y) :- parent(X,P), parent(Y,P).",
        "sg(X,Y) :- parent(X,A), sg(A,B), parent(Y,B).",
    ]
    return Workload(rules, {"parent": [(f"n{i}", f"n{draw(i)}") for i in range(1, nodes)]}, ["sg"])


def points_to(scale: float) -> Workload:
    """Andersen's analysis with fields, on random code that mostly uses nearby variables."""
    source, count = random.Random(3), int(1000 * scale)

    def pair() -> tuple[str, str]:
        first = source.randrange(count)
        return f"v{first}", f"v{(first + int(source.gauss(0, 30))) % count}"

    def accesses() -> Rows:
        return sorted({(*pair(), f"f{source.randrange(8)}") for _ in range(count // 3)})

    rules = [
        "pt(V,H) :- alloc(V,H).",
        "pt(V,H) :- assign(V,W), pt(W,H).",
        "heap(B,F,H) :- store(V,W,F), pt(V,B), pt(W,H).",
        "pt(V,H) :- load(V,W,F), pt(W,B), heap(B,F,H).",
    ]
    facts: dict[str, Rows] = {
        "alloc": [(pair()[0], f"h{i}") for i in range(count // 4)],
        "assign": sorted({pair() for _ in range(count)}),
        "store": accesses(),
        "load": accesses(),
    }
    return Workload(rules, facts, ["pt", "heap"])


def business(scale: float) -> Workload:
    """200 rules in layers over five tables: thresholds, joins, negations and arithmetic."""
    source, count = random.Random(4), int(20_000 * scale)
    draw, people = source.randrange, [f"c{i}" for i in range(count)]
    facts: dict[str, Rows] = {
        "age": [(each, draw(18, 90)) for each in people],
        "income": [(each, draw(10_000, 150_000)) for each in people],
        "debt": [(each, draw(0, 80_000)) for each in people],
        "region": [(each, f"r{draw(12)}") for each in people],
        "purchase": sorted({(source.choice(people), f"p{draw(40)}") for _ in people}),
    }
    flags: list[str] = []
    rules, outputs = [], []
    for number in range(200):
        kind = number % 3 if number < 30 else 3 + number % 6
        first, second = source.sample(flags, 2) if kind > 2 else ("", "")
        head = f"flag{number}(C)" if kind < 7 else f"offer{number}(C,V)"
        body = [
            f"age(C,A), A > {draw(20, 70)}",
            f"income(C,I), I < {draw(40_000, 140_000)}, age(C,A), A < {draw(40, 90)}",
            f"region(C,r{draw(12)})",
            f"{first}(C), {second}(C)",
            f"{first}(C), \\+ {second}(C)",
            f"{first}(C), debt(C,D), D < {draw(30_000, 80_000)}",
            f"{first}(C), income(C,I), debt(C,D), I > D * {draw(1, 4)}",
            f"{first}(C), purchase(C,V), \\+ {second}(C)",
            f"{first}(C), region(C,r{draw(12)}), income(C,I), V is I * {draw(2, 9)} + 100",
        ][kind]
        rules.append(f"{head} :- {body}.")
        outputs.append(head.partition("(")[0])
        flags += outputs[-1:] if kind < 7 else []
    return Workload(rules, facts, outputs)


WORKLOADS: dict[str, Callable[[float], Workload]] = {
    "debian": debian,
    "dense": dense,
    "same_generation": same_generation,
    "points_to": points_to,
    "business": business,
}
Clock = Callable[[str], None]


def zoglog(work: Workload, mark: Clock) -> list[Rows]:
    from zoglog import KnowledgeBase

    # Loads the library, which counts end to end but is not the engine's work.
    with KnowledgeBase() as warm:
        warm.tell("a(1). b(X) :- a(X).")
        warm.derive().rows("b")
    kb = KnowledgeBase()
    for name, rows in work.facts.items():
        kb.add_facts(name, rows)
    kb.tell("\n".join(work.rules))
    mark("loaded")
    closure = kb.derive()
    mark("derived")
    return [closure.rows(name) for name in work.outputs]


def clingo(work: Workload, mark: Clock) -> list[Rows]:
    """Facts go in as text, which is quicker than the backend. Grounding alone gives the answer."""
    from clingo import Control, SymbolType

    control = Control(["--warn=none"])
    rules = "\n".join(work.rules).replace("\\+", "not").replace(" is ", " = ")
    facts = (
        f"{name}({json.dumps(row)[1:-1]})." for name, rows in work.facts.items() for row in rows
    )
    control.add("base", [], re.sub(r"\b(r\d+)\b", r'"\1"', rules) + "\n".join(facts))
    mark("loaded")
    control.ground([("base", [])])
    mark("derived")
    values: dict[Any, Any] = {}

    def value(symbol: Any) -> Any:
        if (found := values.get(symbol._rep)) is None:
            number = symbol.type == SymbolType.Number
            found = values[symbol._rep] = symbol.number if number else symbol.string
        return found

    atoms = control.symbolic_atoms
    arities = {name: arity for name, arity, _ in atoms.signatures}
    return [
        [
            tuple(map(value, atom.symbol.arguments))
            for atom in atoms.by_signature(name, arities[name])
        ]
        for name in work.outputs
    ]


def _clips_goal(goal: str) -> str:
    goal = re.sub(r"\b([A-Z])\b", r"?\1", goal)
    if goal.startswith("\\+"):
        return f"(not {_clips_pattern(goal[3:])})"
    if "(" in goal:
        return _clips_pattern(goal)
    left, operator, right, *more = goal.split()
    for sign, operand in zip(more[::2], more[1::2], strict=True):
        right = f"({sign} {right} {operand})"
    return f"(bind {left} {right})" if operator == "is" else f"(test ({operator} {left} {right}))"


def _clips_pattern(goal: str) -> str:
    return "(t_" + re.sub("[(,]", " ", goal)


def clips(work: Workload, mark: Clock) -> list[Rows]:
    from clips import Environment

    environment = Environment()
    for number, rule in enumerate(work.rules):
        head, body = rule.rstrip(".").split(" :- ")
        goals = [_clips_goal(goal) for goal in body.split(", ")]
        binds = [goal for goal in goals if goal.startswith("(bind")]
        tests = " ".join(goal for goal in goals if goal not in binds)
        # Salience keeps a negation from being tested before its predicate is complete.
        order = f"(declare (salience {-number}))" if len(work.rules) > 10 else ""
        action = f"{' '.join(binds)} (assert {_clips_goal(head)})"
        environment.build(f"(defrule r{number} {order} {tests} => {action})")
    for name, rows in work.facts.items():
        for row in rows:
            cells = (cell if name != "depends" else f'"{cell}"' for cell in row)
            environment.assert_string(f"(t_{name} {' '.join(map(str, cells))})")
    mark("loaded")
    environment.run()
    mark("derived")
    templates = [environment.find_template(f"t_{name}") for name in work.outputs]
    return [[tuple(fact) for fact in template.facts()] for template in templates]


def measure(system: str, workload: str, scale: float) -> dict[str, float]:
    """Return the seconds, the peak megabytes and the number of rows of one run."""
    work, marks, peaks = WORKLOADS[workload](scale), {}, {}

    def mark(name: str) -> None:
        marks[name] = time.perf_counter()
        peaks[name] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    mark("start")
    rows = {"zoglog": zoglog, "clingo": clingo, "clips": clips}[system](work, mark)
    mark("end")
    return {
        "total": marks["end"] - marks["start"],
        "engine": marks["derived"] - marks["loaded"],
        "engine_peak": peaks["derived"],
        "peak": peaks["end"],
        "rows": sum(map(len, rows)),
    }


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):  # one core for every system
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(json.dumps(measure(sys.argv[1], sys.argv[2], float(sys.argv[3]))))
