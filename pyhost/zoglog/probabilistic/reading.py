"""From the rules that ``probabilistic/questions.pl`` sends, to clauses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from zoglog.errors import ImpossibleEvidenceError
from zoglog.probabilistic.ground import Clause, Ground, rule

__all__ = ["read_findings", "read_ground"]

_Rule = Sequence[int]  # head, choice, outcome, and then the body


def read_ground(sent: Sequence[Any], distributions: Sequence[Sequence[float]] = ()) -> Ground:
    """Return the program that was sent, with other `distributions` if they are given."""
    names, kinds, own, rules = sent
    distributions = distributions or own
    weights = [(1.0,), *(distributions[kind] for kind in kinds)]
    names, clauses = ["", *names], []
    uncertain: dict[int, list[_Rule]] = defaultdict(list)
    for each in _without_constants(_without_denials(rules, names)):
        if each[1]:
            uncertain[each[1]].append(each)
        else:
            clauses.append(rule(each[0], *each[3:]))
    chosen = []
    for choice, instances in uncertain.items():
        heads, body, simple = [0] * len(weights[choice]), instances[0][3:], True
        for each in instances:
            simple = simple and not heads[each[2]] and each[3:] == body
            heads[each[2]] = each[0]
        if not simple:
            heads, body = _joined(instances, heads, names, clauses)
        chosen.append(Clause(tuple(heads), tuple(body), choice))
    return Ground(names, weights, clauses + chosen)


def _joined(
    rules: list[_Rule], heads: list[int], names: list[str], clauses: list[Clause]
) -> tuple[list[int], Sequence[int]]:
    """Return heads and one body for all the rules of a choice, and add the clauses they need."""

    def new_atom() -> int:
        names.append("")
        return len(names) - 1

    ways = dict.fromkeys((each[0], each[2], tuple(each[3:])) for each in rules)
    bodies = list(dict.fromkeys(body for _, _, body in ways))
    # An aggregate has its own name for a head, and a call with variables may have its own body.
    renamed = any(heads[outcome] != head for head, outcome, _ in ways)
    if renamed or len(ways) != len(bodies) * sum(map(bool, heads)):
        heads = [head and new_atom() for head in heads]
        for head, outcome, body in ways:
            clauses.append(rule(head, heads[outcome], *(body if len(bodies) > 1 else ())))
    if len(bodies) == 1:
        return heads, bodies[0]
    either = new_atom()
    clauses += [rule(either, *body) for body in bodies]
    return heads, [either]


def read_findings(ground: Ground, literals: Iterable[int]) -> dict[int, bool]:
    """Return findings that were sent as literals."""
    findings: dict[int, bool] = {}
    for literal in literals:
        if findings.setdefault(abs(literal), literal > 0) != (literal > 0):
            name = ground.names[abs(literal)]
            raise ImpossibleEvidenceError(
                f"The evidence is impossible: it has both {name} and \\+{name}.", {name: True}
            )
    return findings


def _without_denials(rules: list[_Rule], names: list[str]) -> list[_Rule]:
    """An atom with a negative head holds if a rule asserts it, and none denies it."""
    stand_in, joins = {}, []
    for atom in sorted({-each[0] for each in rules if each[0] < 0}):
        stand_in[atom], stand_in[-atom] = len(names), len(names) + 1
        joins.append([atom, 0, 0, stand_in[atom], -stand_in[-atom]])
        names += ["", ""]
    if not joins:
        return rules
    return [*([stand_in.get(each[0], each[0]), *each[1:]] for each in rules), *joins]


def _without_constants(rules: list[_Rule]) -> list[_Rule]:
    """Take the atoms that are certainly true, or that no rule can prove, out of the bodies."""
    if not any(len(each) == 3 and not each[1] for each in rules):
        return rules
    users: dict[int, list[int]] = defaultdict(list)
    ways: dict[int, int] = defaultdict(int)
    for index, each in enumerate(rules):
        ways[each[0]] += 1
        for literal in each[3:]:
            users[literal].append(index)
    waiting = [len(each) - 3 for each in rules]
    queue = [each[0] for each in rules if len(each) == 3 and not each[1]]
    queue += [-abs(literal) for literal in users if abs(literal) not in ways]
    true: set[int] = set()
    dead: set[int] = set()
    while queue:
        if (literal := queue.pop()) in true:
            continue
        true.add(literal)
        for index in users[literal]:
            waiting[index] -= 1
            if not waiting[index] and not rules[index][1]:
                queue.append(rules[index][0])
        for index in set(users[-literal]) - dead:
            dead.add(index)
            ways[head := rules[index][0]] -= 1
            if not ways[head]:
                queue.append(-head)
    kept = (each for index, each in enumerate(rules) if index not in dead and each[0] not in true)
    return [
        *([atom, 0, 0] for atom in sorted(true) if atom > 0),
        *([*each[:3], *(x for x in each[3:] if x not in true)] for each in kept),
    ]
