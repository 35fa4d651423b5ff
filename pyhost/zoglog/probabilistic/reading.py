"""From the rules that ``probabilistic/numbering.pl`` sends, to clauses."""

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
    heads: dict[int, list[int]] = {}
    bodies: dict[int, list[int]] = {}
    shared: set[tuple[int, int]] = set()
    further: dict[int, list[list[int]]] = defaultdict(list)
    for head, choice, outcome, *body in _without_constants(_without_denials(rules, names)):
        if not choice:
            clauses.append(rule(head, *body))
            continue
        if choice not in heads:
            heads[choice], bodies[choice] = [0] * len(weights[choice]), body
        elif body != bodies[choice]:
            further[choice].append(body)
        if (other := heads[choice][outcome]) and other != head:  # an aggregate has its own name
            if (choice, outcome) not in shared:
                shared.add((choice, outcome))
                heads[choice][outcome] = len(names)
                clauses.append(rule(other, len(names)))
                names.append("")
            clauses.append(rule(head, heads[choice][outcome]))
        else:
            heads[choice][outcome] = head
    for choice, others in further.items():  # its body has a disjunction
        names.append("")
        distinct = dict.fromkeys(map(tuple, [bodies[choice], *others]))
        clauses += [rule(len(names) - 1, *body) for body in distinct]
        bodies[choice] = [len(names) - 1]
    clauses += [Clause(tuple(heads[choice]), tuple(bodies[choice]), choice) for choice in heads]
    return Ground(names, weights, clauses)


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
