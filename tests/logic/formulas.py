"""Random formulas, their text, and their truth by brute force.

A formula is a tuple: ("atom", name, terms), ("=", s, t), ("~", f), (connective, f, g) or
(quantifier, variable, f). A term is a name or (function, term).
"""

from itertools import product

BINARY = {"&": "&", "|": "|", "->": "=>", "<->": "<=>", "xor": "<~>"}


def propositional(rng, atoms, depth):
    if depth == 0 or rng.random() < 0.1:
        return ("const", rng.random() < 0.5) if rng.random() < 0.04 else _atom(rng, atoms)
    if rng.random() < 0.2:
        return ("~", propositional(rng, atoms, depth - 1))
    parts = [propositional(rng, atoms, depth - 1) for _ in range(2)]
    return (rng.choice(list(BINARY)), *parts)


def _atom(rng, atoms):
    return ("atom", f"p{rng.randrange(atoms)}", ())


def first_order(rng, depth, bound=(), equality=True):
    def term(size=2):
        if size and rng.random() < 0.25:
            return (rng.choice("fg"), term(size - 1))
        return rng.choice([*bound, *bound, "a", "b"])

    if depth == 0:
        if rng.random() < 0.3 * equality:
            return ("=", term(), term())
        name, arity = rng.choice([("p", 1), ("p", 1), ("q", 1), ("r", 2)])
        return ("atom", name, tuple(term() for _ in range(arity)))
    if rng.random() < 0.4:
        variable = rng.choice("XYZ")
        body = first_order(rng, depth - 1, (*bound, variable), equality)
        return (rng.choice(["forall", "exists"]), variable, body)
    if rng.random() < 0.15:
        return ("~", first_order(rng, depth - 1, bound, equality))
    parts = [first_order(rng, rng.randrange(depth), bound, equality) for _ in range(2)]
    return (rng.choice(list(BINARY)), *parts)


def text(formula, tptp=False):
    def term(t):
        return t if isinstance(t, str) else f"{t[0]}({term(t[1])})"

    match formula:
        case ("const", value):
            return "$" * tptp + str(value).lower()
        case ("atom", name, terms):
            return f"{name}({', '.join(map(term, terms))})" if terms else name
        case ("=", left, right):
            return f"({term(left)} = {term(right)})"
        case ("~", inner):
            return f"~ {text(inner, tptp)}"
        case ("forall" | "exists" as word, variable, body):
            prefix = f"{'!?'[word == 'exists']} [{variable}] :" if tptp else f"{word} {variable}."
            return f"({prefix} {text(body, tptp)})"
        case (sign, left, right):
            return f"({text(left, tptp)} {BINARY[sign] if tptp else sign} {text(right, tptp)})"


def truth(formula, model, bound=None):
    """`model` is a dict of truth values, or a FiniteModel."""

    def value(t):
        if isinstance(t, str):
            return bound[t] if t in bound else model.functions[t][()]
        return model.functions[t[0]][(value(t[1]),)]

    bound = bound or {}
    match formula:
        case ("const", constant):
            return constant
        case ("atom", name, ()):
            return model.get(name, False)
        case ("atom", name, terms):
            return model.predicates[name][tuple(map(value, terms))]
        case ("=", left, right):
            return value(left) == value(right)
        case ("~", inner):
            return not truth(inner, model, bound)
        case ("forall" | "exists" as word, variable, body):
            cases = (truth(body, model, bound | {variable: e}) for e in range(model.size))
            return all(cases) if word == "forall" else any(cases)
        case (sign, left, right):
            a, b = truth(left, model, bound), truth(right, model, bound)
            return {"&": a and b, "|": a or b, "->": b or not a, "<->": a == b, "xor": a != b}[sign]


def assignments(atoms):
    rows = product([False, True], repeat=len(atoms))
    return [dict(zip(atoms, row, strict=True)) for row in rows]


def satisfiable(clauses):
    """Plain DPLL, over clauses whose literals are text."""
    if not clauses:
        return True
    shortest = min(clauses, key=len)
    for literal in shortest:
        opposite = literal[1:] if literal.startswith("~") else f"~{literal}"
        rest = [[x for x in clause if x != opposite] for clause in clauses if literal not in clause]
        if satisfiable(rest):
            return True
        clauses = [
            [x for x in clause if x != literal] for clause in clauses if opposite not in clause
        ]
    return False
