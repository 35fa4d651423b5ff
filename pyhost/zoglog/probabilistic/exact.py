"""Exact answers, by whichever method is cheapest. The choice depends on the question alone.

| method | takes | its price |
| `junction.py` | programs without cycles | is known beforehand |
| `sweep.py` | linear recursion | is guessed beforehand, and capped |
| `diagram.py` | any program | is capped |
"""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import exp, inf, log

from zoglog.errors import ImpossibleEvidenceError
from zoglog.probabilistic.diagram import Diagram
from zoglog.probabilistic.ground import NEVER, Clause, Findings, Ground, Slice, holding
from zoglog.probabilistic.sampling import Worlds
from zoglog.probabilistic.task import Budget, Method, Task, TooDearError
from zoglog.sentences import counted, listed

__all__ = ["compiled", "impossible", "likeliest", "log_probability", "marginals", "posteriors"]

_FEW_CLAUSES = 240
_FEW_STEPS = 60_000  # of a diagram: quicker than importing numpy
_MOST_STEPS = 3_000_000
_MOST_SECONDS = 30.0
_SECONDS_TO_PLAN = 2e-5  # a junction tree, for each clause
_MOST_BLAMING = 1_000_000  # clauses, in all the questions that look for conflicting findings


def compiled(task: Task) -> Method:
    """Return the cheapest method that can do a task.

    Raises:
        LimitError: None can.
    """
    clauses = task.part.clauses
    if len(clauses) <= _FEW_CLAUSES:
        with suppress(TooDearError):  # a diagram is slow to weigh again and again
            return Diagram(task, _FEW_STEPS / (25 if task.goal == "counts" else 1))
    for method in _priced(task):
        return method
    with suppress(TooDearError):
        return Diagram(task, _MOST_STEPS * task.budget.effort)
    choices = counted(sum(clause.choice > 0 for clause in clauses), "uncertain choice")
    advice = {
        "marginals": "Ask for an estimate, with samples=100_000 or --samples 100000.",
        "counts": "Use smaller examples, or ones in which more is observed.",
        "likeliest": "Ask about fewer goals or findings.",
    }
    raise TooDearError(
        f"The exact answer is too dear: its {choices} are too closely linked for the limits "
        f"of work and memory ({task.budget.memory / 2**20:,.0f} MB). {advice[task.goal]}"
    )


def _priced(task: Task) -> Iterator[Method]:
    if not task.part.linear:
        return
    from zoglog.probabilistic.sweep import Sweep

    sweep = Sweep(task)
    junction, most = None, _MOST_SECONDS * task.budget.effort
    if not task.part.cyclic and sweep.price > _SECONDS_TO_PLAN * len(task.part.clauses):
        from zoglog.probabilistic.junction import Junction

        junction = Junction(task)
    if sweep.price < min(most, junction.price if junction else inf):
        with suppress(TooDearError):
            yield sweep.compile()
    if junction and junction.price < most:
        yield junction


def marginals(
    ground: Ground, targets: Sequence[int], findings: Findings, budget: Budget
) -> list[float]:
    """Return the probability of each target, given the findings."""
    part = Slice(ground, chain(targets, findings))
    method = compiled(Task("marginals", part, [findings], budget, targets))
    total, values = method.marginals(ground.weights)
    if total == -inf:
        raise impossible(ground, findings, budget)
    # Rounding noise would tip `P > 0.1` where P is 0.1.
    return [min(float(f"{value:.14g}"), 1.0) for value in values]


def log_probability(ground: Ground, findings: Findings, budget: Budget) -> float:
    """Return the log of the probability of the findings, which may be -inf."""
    task = Task("marginals", Slice(ground, findings), [findings], budget)
    return compiled(task).marginals(ground.weights)[0]


def posteriors(
    ground: Ground, cases: Sequence[Findings], budget: Budget
) -> Iterator[Sequence[float]]:
    """Yield, for each of some possible cases, the probability of each outcome that bears on any."""
    method = compiled(Task("counts", Slice(ground, chain(*cases)), cases, budget))
    for case in range(len(cases)):
        tally = array("d", bytes(8 * len(ground.weights)))
        method.counts(ground.weights, [int(each == case) for each in range(len(cases))], tally)
        yield tally


def likeliest(
    ground: Ground, targets: Sequence[int], findings: Findings, budget: Budget
) -> tuple[float, dict[int, int], list[bool]]:
    """Return the likeliest world's probability, its outcomes, and the truth of the targets in it.

    A clause whose body is false makes no choice. So each gets one more outcome, of weight 1, that
    is possible only then.
    """
    if (evidence := log_probability(ground, findings, budget)) == -inf:
        raise impossible(ground, findings, budget)
    weights, clauses = list(ground.distributions), []
    for heads, body, choice in ground.clauses:
        may_idle = bool(choice and body)
        weights[choice] = (*weights[choice], *[1.0] * may_idle)
        clauses.append(Clause(heads + (NEVER,) * may_idle, body, choice))
    part = Slice(Ground(ground.names, weights, clauses), chain(targets, findings))
    outcomes = compiled(Task("likeliest", part, [findings], budget)).likeliest(part.ground.weights)
    world = Worlds(
        1, lambda choice: [int(outcomes.get(choice) == k) for k in range(len(weights[choice]))]
    )
    truth = part.evaluate(world)
    made = {
        choice: outcomes[choice]
        for _, body, choice in part.clauses
        if choice and holding(world, truth, body, 1)
    }
    weight = sum(log(weights[choice][outcome]) for choice, outcome in made.items())
    return min(exp(weight - evidence), 1.0), made, [bool(truth[atom]) for atom in targets]


def impossible(ground: Ground, findings: Findings, budget: Budget) -> ImpossibleEvidenceError:
    """Return the error for impossible findings, which names as few of them as conflict."""
    kept, groups, effort = dict(findings), [list(findings)], 0
    budget = budget.for_extras()
    while groups and effort < _MOST_BLAMING:
        group, effort = groups.pop(), effort + len(ground.clauses)
        rest = {atom: kept[atom] for atom in kept.keys() - group}
        try:
            if log_probability(ground, dict(sorted(rest.items())), budget) == -inf:
                kept = rest
                continue
        except TooDearError:
            effort += _MOST_BLAMING // 5
        if len(group) > 1:
            groups += group[: len(group) // 2], group[len(group) // 2 :]
    conflict = {ground.names[atom]: kept[atom] for atom in sorted(kept)}
    cause = listed((("" if holds else "\\+") + name for name, holds in conflict.items()), most=12)
    cause += " cannot hold together" if len(conflict) > 1 else " never holds"
    return ImpossibleEvidenceError(f"The evidence is impossible: {cause}.", conflict)
