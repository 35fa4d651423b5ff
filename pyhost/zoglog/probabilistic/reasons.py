"""Why a probability is what it is: the likeliest proofs, and the choices that matter most."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, product
from math import exp, log, prod
from typing import NamedTuple

from zoglog.probabilistic.exact import log_probability, marginals, posteriors
from zoglog.probabilistic.ground import Clause, Findings, Ground, Slice
from zoglog.probabilistic.task import Budget

__all__ = ["Influence", "Proof", "influences", "likeliest_proofs"]

_SHOWN_PROOFS = 3
_SHOWN_INFLUENCES = 5
_KEPT = 6  # proofs of each atom
_MOST_JOINS = 36  # of one proof with those of the rest of a body
_MOST_EFFORT = 2_000_000  # conditions, in all the proofs that are tried

_Condition = tuple[int, int]  # a choice and its outcome, or 0 and an atom that must not hold


class Proof(NamedTuple):
    """Conditions that together make a goal hold, and their probability before any evidence."""

    probability: float
    conditions: tuple[_Condition, ...]


class Influence(NamedTuple):
    """A goal's probability if a choice is known to have an outcome, and if it is known not to."""

    choice: int
    outcome: int
    if_so: float
    if_not: float


def likeliest_proofs(ground: Ground, goal: int, budget: Budget) -> list[Proof]:
    """Return the likeliest proofs that can be built from the few likeliest of each atom."""
    part = Slice(ground, [goal])
    negated = list({-x: 0 for clause in part.clauses for x in clause.body if x < 0})
    chances = marginals(ground, negated, {}, budget) if negated else []
    absent = {atom: 1 - chance for atom, chance in zip(negated, chances, strict=True)}
    proofs = []
    for conditions in _search(part, goal, absent, budget):
        if (probability := _probability(ground, conditions, budget)) > 0:
            proofs.append(Proof(probability, conditions))
    return sorted(proofs, key=lambda proof: -_rounded(proof.probability))[:_SHOWN_PROOFS]


def influences(
    ground: Ground, goal: int, findings: Findings, probability: float, budget: Budget
) -> list[Influence]:
    """Return the outcomes whose truth would move the goal's probability most."""
    if not 0 < probability < 1:
        return []
    cases = [{**findings, goal: True}, {**findings, goal: False}]
    with_goal, without = posteriors(ground, cases, budget)
    found = []
    for heads, _, choice in ground.clauses:
        span = range(ground.first[choice], ground.first[choice + 1])
        for outcome, place in enumerate(span if choice else ()):
            rest = [other for other in span if other != place]
            so = probability * with_goal[place], (1 - probability) * without[place]
            not_ = [
                share * sum(tally[other] for other in rest)
                for share, tally in ((probability, with_goal), (1 - probability, without))
            ]
            if heads[outcome] and min(sum(so), sum(not_)) > 1e-7:
                shares = (min(max(round(x[0] / sum(x), 13), 0.0), 1.0) for x in (so, not_))
                found.append(Influence(choice, outcome, *shares))
    moving = [(-round(abs(each.if_so - each.if_not), 7), each) for each in found]
    return [each for size, each in heapq.nsmallest(_SHOWN_INFLUENCES, moving) if size]


def _rounded(probability: float) -> float:
    """Ties must break alike on every machine."""
    return float(f"{probability:.9g}")


def _search(
    part: Slice, goal: int, absent: dict[int, float], budget: Budget
) -> list[tuple[_Condition, ...]]:
    """Find proofs in the order of their weight, as in Knuth's form of Dijkstra's algorithm."""
    weights = part.ground.distributions
    known: dict[int, list[tuple[_Condition, ...]]] = defaultdict(list)
    users: dict[int, list[Clause]] = defaultdict(list)
    queue: list[tuple[float, int, tuple[_Condition, ...]]] = []
    effort = 0

    def offer(clause: Clause, premises: Iterator[tuple[tuple[_Condition, ...], ...]]) -> None:
        nonlocal effort
        denied = [(0, -literal) for literal in clause.body if literal < 0]
        for below, (outcome, head) in product(premises, enumerate(clause.heads)):
            if head <= 0 or len(known[head]) == _KEPT:
                continue
            own = [(clause.choice, outcome)] if clause.choice else []
            conditions = tuple(dict.fromkeys(chain(*below, denied, own)))
            choices = [choice for choice, _ in conditions if choice]
            factors = [weights[c][k] if c else absent[k] for c, k in conditions]
            effort += len(conditions) + 1
            if len(set(choices)) == len(choices) and min(factors, default=1) > 0:
                heapq.heappush(queue, (round(-sum(map(log, factors)), 9), head, conditions))

    for clause in part.clauses:
        for atom in {literal for literal in clause.body if literal > 0}:
            users[atom].append(clause)
        if all(literal < 0 for literal in clause.body):
            offer(clause, iter([()]))
    while queue and len(known[goal]) < _KEPT and effort < _MOST_EFFORT:
        budget.check()
        _, atom, conditions = heapq.heappop(queue)
        if len(known[atom]) < _KEPT and not any(map(set(conditions).issuperset, known[atom])):
            known[atom].append(conditions)
            for clause in users[atom]:
                ways = [[conditions] if x == atom else known[x] for x in clause.body if x > 0]
                offer(clause, islice(product(*ways), _MOST_JOINS))
    return known[goal]


def _probability(ground: Ground, conditions: tuple[_Condition, ...], budget: Budget) -> float:
    weights = list(ground.distributions)
    chosen = prod(weights[choice][outcome] for choice, outcome in conditions if choice)
    if not (denied := {atom: False for choice, atom in conditions if not choice}):
        return chosen
    for choice, outcome in conditions:
        if choice:
            weights[choice] = [float(k == outcome) for k in range(len(weights[choice]))]
    return chosen * exp(
        log_probability(Ground(ground.names, weights, ground.clauses), denied, budget)
    )
