"""Random rules and tables with the cases in which SQL and Prolog are apt to differ."""

import random
from datetime import date

NUMBERS = ["0", "1", "2", "3", "-2", "7", "10", "100", "0.5", "2.5", "-1.5", "0.1", "3.0"]
WORDS = ["red", "green", "blue", "'Red'", "'é'"]
TEMPLATES = """
:- template(p0(I, V), "the base of ~w is ~w", [I, V]).
:- template(p1(I, red), "~w is red", [I]).
:- template(p2(I, V), "~w is paid $~2f", [I, V]).
:- template(p1(I, V), "~w, which is ~w, has twice ~w", [I, C, V / 2], item{id: I, colour: C}).
:- template(t0(I), "~w passes the first test", [I]).
:- template(t2(I), "~w of ~w is good", [I, date(D)], item(I, _, _, red, D, _)).
:- template(\\+ t1(I), "~w fails the second test", [I]).
:- template(rate(C, R), "the rate for ~w is ~w", [C, R]).
"""


def tables(rng: random.Random, rows: int) -> dict[str, list[dict]]:
    """Return items, their parts, and the rows to decide. A few ids are repeated or unknown."""

    def rarely(value, *others):
        return rng.choice(others) if rng.random() < 0.03 else value

    def amount():
        return rng.choice([rng.randrange(-5, 20), round(rng.uniform(-9, 30), 2), 0.1, 2.5, 1e-3])

    def colour():
        return rng.choice(["red", "green", "blue", "Red", "é"])

    name = rng.choice([lambda n: f"i{n}", lambda n: 3 * n - 7])
    items = [
        {
            "id": name(n),
            "count": rarely(rng.randrange(-4, 9), None, 2**62, 10**15 - 1, -(10**14), "many"),
            "price": rarely(amount(), None, 1e300),
            "colour": rarely(colour(), None, 3),
            "day": rarely(date(rng.choice([1999, 2016, 2024]), rng.randrange(1, 13), 28), None),
            "next": name(rng.randrange(rows + 3)),
        }
        for n in range(rows)
    ]
    items += [{**items[1], "count": 5}] * rng.randrange(2)
    parts = [
        {"item": name(rng.randrange(rows)), "size": rng.randrange(-2, 6), "colour": colour()}
        | {"weight": rarely(amount(), None, 0.3, 0.7)}
        for _ in range(2 * rows)
    ]
    asked = [{"I": name(n), "X": rarely(rng.randrange(5), None, 1.5)} for n in range(rows + 2)]
    asked = asked[:rows] if rng.random() < 0.3 else rng.sample(asked, len(asked))
    return {"item": items, "part": parts, "asked": asked}


class Rules:
    """Writes predicates pN(Id, Number) and tN(Id), each of which calls only earlier ones."""

    def __init__(self, rng: random.Random, exact: bool) -> None:
        self.rng, self.exact, self.level, self.made = rng, exact, 0, 0

    def program(self, levels: int) -> str:
        lines = [":- decimals(exact)."] * self.exact
        lines += ["rate(red, 2). rate(green, 0.25). rate(blue, 3). rate(blue, 4)."]
        for self.level in range(levels):
            for head in (f"p{self.level}(I, V)", f"t{self.level}(I)"):
                lines += [self.clause(head) for _ in range(self.rng.choice([1, 1, 2, 3]))]
        templates = TEMPLATES.strip().splitlines()
        return "\n".join(lines + [line for line in templates if self.rng.random() < 0.7])

    def clause(self, head: str) -> str:
        known: list[str] = []
        goals = [self.source(known) for _ in range(self.rng.choice([1, 1, 2]))]
        goals += [self.test(known) for _ in range(self.rng.choice([0, 1, 1, 2]))]
        if self.rng.random() < 0.25:
            goals.insert(self.rng.randrange(1, len(goals) + 1), "!")
        if head.startswith("p"):
            goals.append(self.result(known))
        return f"{head} :- {', '.join(goals)}."

    def result(self, known: list[str]) -> str:
        first, second = (f"V is {self.expression(known, 2)}" for _ in range(2))
        mode = self.rng.choice(["half_up", "half_down", "half_even", "up", "down", "floor"])
        return self.rng.choice(
            [first] * 4
            + [f"( {self.test(known)} -> {first} ; {second} )"] * 2
            + [f"( {first} ; {second} )", f"V = {self.rng.choice(known)}"]
            + [f"round_to({self.expression(known, 1)}, 1, {mode}, V)"] * self.exact
        )

    def fresh(self) -> str:
        self.made += 1
        return f"N{self.made}"

    def source(self, known: list[str]) -> str:
        """Return a goal that gives a new variable a value, which is mostly a number."""
        pick, new, a, b = self.rng.choice, self.fresh(), self.fresh(), self.fresh()
        part = f"part(I, {a}, _, {b})"
        some = f"( {part}, {self.comparison([a, b, *known])} )"
        each = pick([a, b, b, self.expression([a, b], 1)])
        choices = [
            f"item{{id: I, count: {new}}}",
            f"item{{id: I, price: {new}}}",
            f"item(I, {new}, _, {pick(WORDS)}, _, _)",
            f"item{{id: I, colour: {a}}}, rate({a}, {new})",
            f"item{{id: I, next: {a}}}, item{{id: {a}, price: {new}}}",
            f"item{{id: I, day: {a}}}, age_on({a}, date(2025, 6, 28), {new})",
            f"item{{id: I, day: {a}}}, days_between({a}, date(2025, 3, 1), {new})",
            f"item{{id: I, day: date(_, {new}, _)}}",
            f"part{{item: I, {pick(['size', 'weight'])}: {new}}}",
            f"once(part(I, _, {pick(WORDS)}, {new}))",
            f"aggregate_all(count, {pick([part, some])}, {new})",
            f"aggregate_all({pick(['sum', 'max', 'min'])}({each}), {pick([part, some])}, {new})",
            f"aggregate_all(sum({each}), {some}, {new})",
            f"aggregate_all(max({a}, {b}), {part}, max(_, {new}))",
            f"findall({b}, {some}, L{a}), {pick(['sum_list', 'length'])}(L{a}, {new})",
        ]
        if known:
            choices += [f"member({new}, [{pick(known)}, 2, 0.5])"]
            choices += [f"{pick(['sum', 'max', 'min'])}_list([{pick(known)}, 1, 2.5], {new})"]
        if self.level:
            callee = f"p{self.rng.randrange(self.level)}"
            choices += [f"{callee}(I, {new})"] * 8
            choices += [f"aggregate_all(sum({a}), {callee}(I, {a}), {new})"] * 2
            choices += [f"item{{id: I, next: {a}}}, {callee}({a}, {new})"]
        known.append(new)
        return pick(choices)

    def comparison(self, known: list[str]) -> str:
        operator = self.rng.choice(["<", ">", "=<", ">=", ">=", "=:=", "=\\="])
        return f"{self.rng.choice(known)} {operator} {self.expression(known, 1)}"

    def test(self, known: list[str], depth: int = 1) -> str:
        pick, a, b = self.rng.choice, self.fresh(), self.fresh()
        order = pick(["@<", "@>=", "==", "\\==", "\\=", "="])
        choices = [self.comparison(known)] * 6 + [
            f"{pick(known)} {order} {pick(known + NUMBERS)}",
            f"{pick(['integer', 'float', 'number', 'number', 'missing'])}({pick(known)})",
            f"item{{id: I, colour: {a}}}, {a} {order} {pick(WORDS)}",
            f"item{{id: I, colour: {a}}}, memberchk({a}, [red, blue, 3])",
            f"item{{id: I, day: {a}}}, {a} {order} date(2016, 6, 28)",
            f"\\+ part(I, _, {pick(WORDS)}, _)",
            f"forall(part(I, {a}, _, {b}), {self.comparison([a, b, *known])})",
            f"between(0, 4, {pick(known)})",
        ]
        if depth:
            one, other = self.test(known, 0), self.test(known, 0)
            choices += [f"\\+ ( {one} )", f"( {one} ; {other} )", f"( {one} -> {other} ; true )"]
            choices += [f"( {one}, atom_length({pick(known)}, 1) ; {other} )"]
        if self.level:
            callee = f"t{self.rng.randrange(self.level)}(I)"
            choices += [callee, callee, f"\\+ {callee}"] * 2
        return pick(choices)

    def expression(self, known: list[str], depth: int) -> str:
        pick = self.rng.choice
        if not depth or self.rng.random() < 0.25:
            return pick([pick(known), f"({pick(NUMBERS)})"])
        a, b = self.expression(known, depth - 1), self.expression(known, depth - 1)
        unary = pick(["round", "floor", "ceiling", "truncate", "abs", "sign", "float", "-"])
        return pick(
            [f"({a} {sign} {b})" for sign in "++--**//"]
            + [f"(round({a}) {pick(['//', 'mod', 'rem', 'div'])} round({b}))", f"{unary}({a})"] * 2
            + [f"max({a}, {b})", f"min({a}, {b})", f"({a} // {b})", f"({a} ** 2)"]
        )
