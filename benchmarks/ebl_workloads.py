"""Seeded queries for the example domains. Fresh queries share shapes or kinds, never names."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from zoglog import Term

KB = Path(__file__).resolve().parent.parent / "kb"

BOTTOM_UP = Path(__file__).with_name("ebl_bottom_up.pl")

Draw = Callable[[random.Random], tuple[object, ...]]


@dataclass(frozen=True)
class Workload:
    """A domain, a goal, a way to draw its `variables`, and facts to add to the domain's own.

    `file` takes the place of the domain's program. `rival` is a better program for the same job.
    """

    name: str
    domain: str
    goal: str
    variables: tuple[str, ...]
    draw: Draw
    target: float | None = None
    tabled: str | None = None
    facts: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    file: Path | None = None
    rival: Path | None = None

    @property
    def path(self) -> Path:
        return self.file or KB / self.domain / f"{self.domain}.pl"

    def rows(self, count: int, seed: int) -> list[dict[str, object]]:
        rng = random.Random(seed)
        return [dict(zip(self.variables, self.draw(rng), strict=True)) for _ in range(count)]


def _name(rng: random.Random) -> str:
    return f"v{rng.randrange(10**6)}"


def _expression(rng: random.Random, names: random.Random, depth: int) -> object:
    if depth == 0:
        return rng.choice([0, 1, _name(names), _name(names)])
    return Term(rng.choice("++**-"), *(_expression(rng, names, depth - 1) for _ in range(2)))


def _function(rng: random.Random, names: random.Random, depth: int) -> object:
    if depth == 0:
        return rng.choice(["x", "x", _name(names)])
    inner = _function(rng, names, depth - 1)
    match name := rng.choice(["+", "-", "*", "*", "/", "^", "sin", "cos", "exp", "log"]):
        case "^":
            return Term(name, inner, rng.choice([2, 3]))
        case "+" | "-" | "*" | "/":
            return Term(name, inner, _function(rng, names, depth - 1))
        case _:
            return Term(name, inner)


def _towers(rng: random.Random, blocks: list[str]) -> list[Term]:
    tops: list[str] = []
    places = {}
    for block in rng.sample(blocks, len(blocks)):
        choice = rng.randrange(len(tops) + 1)
        places[block] = tops.pop(choice) if choice < len(tops) else "floor"
        tops.append(block)
    return [Term("on", block, places[block]) for block in blocks]


def _problem(rng: random.Random, names: random.Random) -> tuple[object, ...]:
    blocks = [f"{_name(names)}_{number}" for number in range(4)]
    return _towers(rng, blocks), _towers(rng, blocks)


def _shape(rng: random.Random, shapes: int = 20) -> random.Random:
    return random.Random(rng.randrange(shapes))


def _assigned(prefix: str, count: int, values: list[str]) -> list[tuple[str, str]]:
    rng = random.Random(0)
    return [(f"{prefix}{number}", rng.choice(values)) for number in range(count)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


_KINDS = _words(
    "espresso_cup teacup mug camping_mug tankard tumbler paper_cup steel_beaker horn bowl "
    "flowerpot plate tray"
)
_THINGS = {"kind": _assigned("thing", 5000, _KINDS)}
_ROLES = _words("employee contractor engineer accountant auditor lead controller director")
_DOCUMENTS = _words("handbook source design invoice payroll memo")
_ACTIONS = _words("read read comment write write delete")

WORKLOADS = [
    Workload(
        "classification (cup), 13 kinds", "stacking", "cup(T)", ("T",),
        lambda rng: (f"thing{rng.randrange(5000)}",), 15, "serves_as_cup/1", _THINGS,
    ),
    Workload(
        "classification (safe to stack), 13 kinds", "stacking", "safe_to_stack(T, B)", ("T", "B"),
        lambda rng: (f"thing{rng.randrange(5000)}", f"thing{rng.randrange(5000)}"), 15,
        "stable/1, bears/2", _THINGS,
    ),
    Workload(
        "rewriting, 20 shapes", "arithmetic", "simplify(E, R)", ("E",),
        lambda rng: (_expression(_shape(rng), rng, 4),), 8, "simplify/2", rival=BOTTOM_UP,
    ),
    Workload(
        "rewriting, 200 shapes", "arithmetic", "simplify(E, R)", ("E",),
        lambda rng: (_expression(_shape(rng, 200), rng, 4),), rival=BOTTOM_UP,
    ),
    Workload(
        "bottom-up rewriting, 20 shapes", "arithmetic", "simplify(E, R)", ("E",),
        lambda rng: (_expression(_shape(rng), rng, 4),), file=BOTTOM_UP,
    ),
    Workload(
        "bottom-up rewriting, 200 shapes", "arithmetic", "simplify(E, R)", ("E",),
        lambda rng: (_expression(_shape(rng, 200), rng, 4),), file=BOTTOM_UP,
    ),
    Workload(
        "planning, 20 problems of 4 blocks", "blocks", "plan(S, G, P)", ("S", "G"),
        lambda rng: _problem(_shape(rng), rng), 5, "plan/3",
    ),
    Workload(
        "planning, 200 problems of 4 blocks", "blocks", "plan(S, G, P)", ("S", "G"),
        lambda rng: _problem(_shape(rng, 200), rng),
    ),
    Workload(
        "differentiation, 200 shapes", "derivatives", "derivative(F, x, D)", ("F",),
        lambda rng: (_function(_shape(rng, 200), rng, 4),),
    ),
    Workload(
        "differentiation, 20 shapes", "derivatives", "derivative(F, x, D)", ("F",),
        lambda rng: (_function(_shape(rng), rng, 4),), 3, "derivative/3",
    ),
    Workload(
        "access policy", "access", "allowed(U, A, D)", ("U", "A", "D"),
        lambda rng: (
            f"user{rng.randrange(2000)}", rng.choice(_ACTIONS), f"doc{rng.randrange(5000)}"
        ),
        5, "granted/3, prohibited/3",
        {"role": _assigned("user", 2000, _ROLES), "document": _assigned("doc", 5000, _DOCUMENTS)},
    ),
    Workload(
        "rewriting, random expressions", "arithmetic", "simplify(E, R)", ("E",),
        lambda rng: (_expression(rng, rng, 4),), 0.9, "simplify/2",
    ),
    Workload(
        "differentiation, random functions", "derivatives", "derivative(F, x, D)", ("F",),
        lambda rng: (_function(rng, rng, 4),), 0.9, "derivative/3",
    ),
]  # fmt: skip
