"""Random stratified programs, in the syntax of Prolog and of clingo, and a naive oracle."""

import itertools
import math
from typing import NamedTuple

VARIABLES = "XYZW"
STORED = {"e": 2, "f": 2, "u": 1, "t": 3}


class Rule(NamedTuple):
    head: tuple
    positive: list
    negative: list
    tests: list


def atom(name, *arguments):
    return f"{name}({','.join(map(str, arguments))})" if arguments else name


def random_fact(random, name, size):
    return tuple(random.randrange(size) for _ in range(STORED[name]))


def random_facts(random, size):
    return {
        name: {random_fact(random, name, size) for _ in range(random.randint(0, 2 * size))}
        for name in STORED
    }


def random_program(random):
    """Return the rules, and the arity of each derived predicate."""
    rules, lower, derived = [], dict(STORED), {}
    for level in range(random.randint(1, 3)):
        own = {f"p{level}{i}": random.choice([0, 1, 1, 2, 2, 2, 3]) for i in range(2)}
        for name, arity in own.items():
            for number in range(random.randint(1, 3)):
                rules.append(_rule(random, name, arity, lower | own if number else lower, lower))
        lower |= own
        derived |= own
    return rules, derived


def _rule(random, name, arity, readable, lower):
    def goal(predicates, terms):
        chosen = random.choice(list(predicates))
        return chosen, *(random.choice(terms) for _ in range(predicates[chosen]))

    positive = [goal(readable, [*VARIABLES * 4, 0, 1]) for _ in range(random.randint(1, 3))]
    bound = sorted({term for _, *terms in positive for term in terms if isinstance(term, str)})
    terms = [*bound * 5, 1]
    negative = [goal(lower, [*terms, "_", "_"]) for _ in range(random.random() < 0.35)]
    tests = [(random.choice(terms), random.choice(["<", ">=", "\\=="]), random.choice(terms))]
    head = name, *(random.choice(terms) for _ in range(arity))
    return Rule(head, positive, negative, tests[: random.random() < 0.3])


def rules_text(rules):
    lines = []
    for rule in rules:
        body = [atom(*goal) for goal in rule.positive]
        body += [f"\\+ {atom(*goal)}" for goal in rule.negative]
        body += [" ".join(map(str, test)) for test in rule.tests]
        lines.append(f"{atom(*rule.head)} :- {', '.join(body)}.")
    return "\n".join(lines) + "\n"


def facts_text(facts):
    return "".join(f"{atom(name, *row)}.\n" for name, rows in facts.items() for row in sorted(rows))


def prolog_text(rules, derived, facts):
    dynamic = ", ".join(f"{name}/{arity}" for name, arity in STORED.items())
    tabled = ", ".join(f"{name}/{arity}" for name, arity in derived.items())
    return f":- dynamic {dynamic}.\n:- table {tabled}.\n{rules_text(rules)}{facts_text(facts)}"


def by_clingo(rules, derived, facts):
    from clingo import Control

    control = Control(["--warn=none"])
    text = rules_text(rules).replace("\\+", "not").replace("\\==", "!=")
    control.add("base", [], text + facts_text(facts))
    control.ground([("base", [])])
    found = {name: [] for name in derived}
    with control.solve(yield_=True) as models:
        for symbol in next(iter(models)).symbols(atoms=True):
            if symbol.name in found:
                found[symbol.name].append(tuple(each.number for each in symbol.arguments))
    return {name: sorted(rows) for name, rows in found.items()}


def least_heights(rules, facts, closure, size):
    """Return the least height of each fact's proof, by trying every binding until none improves."""
    heights = {(name, *row): 1 for name, rows in facts.items() for row in rows}
    true = set(heights) | {(name, *row) for name, rows in closure.items() for row in rows}
    compare = {"<": int.__lt__, ">=": int.__ge__, "\\==": int.__ne__}
    firings = set()
    for rule, values in itertools.product(rules, itertools.product(range(size), repeat=4)):
        bindings = dict(zip(VARIABLES, values, strict=True))

        def ground(goal, bindings=bindings):
            return tuple(bindings.get(term, term) for term in goal)

        premises = tuple(map(ground, rule.positive))
        if (
            true.issuperset(premises)
            and all(compare[sign](a, b) for a, sign, b in map(ground, rule.tests))
            and not any(_matches(ground(goal), fact) for goal in rule.negative for fact in true)
        ):
            firings.add((ground(rule.head), premises))
    while better := {
        (height, head)
        for head, premises in firings
        if (height := 1 + max(heights.get(each, math.inf) for each in premises))
        < heights.get(head, math.inf)
    }:
        heights.update({head: height for height, head in sorted(better, reverse=True)})
    return heights


def _matches(pattern, fact):
    return len(pattern) == len(fact) and all(
        p in ("_", f) for p, f in zip(pattern, fact, strict=True)
    )


def height(why):
    return 1 + max(map(height, why.children), default=0)
