"""Random theories, full of what makes naive explanation-based generalisation unsound."""

import random

CONSTANTS = ["a", "b", "c", "0", "1", "2", "1.0", "[]"] + ["a", "b", "1"] * 3
PREDICATES = 4


def datum(rng, depth=2):
    """A ground term."""
    roll = rng.random()
    if depth == 0 or roll < 0.6:
        return rng.choice(CONSTANTS)
    if roll < 0.75:
        return f"f({datum(rng, depth - 1)})"
    if roll < 0.87:
        return f"g({datum(rng, depth - 1)}, {datum(rng, depth - 1)})"
    return f"[{', '.join(datum(rng, 0) for _ in range(rng.randint(1, 3)))}]"


def fact(rng):
    """A fact over few constants, so that lookups have several solutions."""
    if rng.random() < 0.25:
        return f"mark({datum(rng, 1)})"
    roll = rng.random()
    second = datum(rng, 0) if roll < 0.8 else datum(rng, 1) if roll < 0.95 else "f(_)"
    return f"link({datum(rng, 0)}, {second})"


class Theory:
    """Predicates p0 to p3 of arity 2. Each calls later ones, and itself on smaller terms."""

    def __init__(self, seed, *, effects=True):
        self.rng = rng = random.Random(seed)
        self.effects = effects and rng.random() < 0.25
        self.lookups = rng.choice([0.1, 0.25, 0.4])
        self.learnable = [n for n in range(PREDICATES) if rng.random() < (0.7 if n == 0 else 0.2)]
        lines = [":- dynamic link/2, mark/1, log/1."]
        lines += [f":- learnable(p{n}(+, -))." for n in self.learnable]
        if rng.random() < 0.2:
            lines.append(f":- operational([p{rng.randint(1, PREDICATES - 1)}/2]).")
        for number in range(PREDICATES):
            lines += [self.clause(number) for _ in range(rng.randint(2, 4))]
        lines += [fact(rng).replace("_", "a") + "." for _ in range(14)]
        self.text = "\n".join(lines)

    def reference(self):
        """The same theory in plain Prolog, with once/1 written out."""
        lines = [line for line in self.text.split("\n") if not line.startswith((":- le", ":- op"))]
        for n in self.learnable:
            lines = [f"q{line[1:]}" if line.startswith(f"p{n}(") else line for line in lines]
            lines.append(f"p{n}(X, Y) :- once(q{n}(X, Y)).")
        return "\n".join(lines)

    def term(self):
        roll = self.rng.random()
        if roll < 0.72:
            return self.rng.choice("XXXYYZW")
        if roll < 0.9:
            return self.rng.choice(CONSTANTS)
        return self.rng.choice(["f(a)", "f(X)", "g(X, b)", "f(_)", "[X]"])

    def clause(self, number):
        rng = self.rng
        first = rng.choice(["X"] * 6 + ["f(X)", "g(X, Z)", "[X|Z]", rng.choice(CONSTANTS)])
        second = rng.choice(["Y"] * 4 + ["X", "f(Y)", "g(Y, W)", rng.choice(CONSTANTS)])
        goals = [self.goal(number, 2) for _ in range(rng.randint(0, 3))]
        if first[0] in "fg[" and first != "[]" and rng.random() < 0.6:
            again = f"ground(X), p{number}(X, {rng.choice('YW')})"
            goals = ["acyclic_term(X)", again, *goals] if rng.random() < 0.1 else [again, *goals]
        if rng.random() < 0.35:
            goals.insert(rng.randint(0, len(goals)), "!")
        return f"p{number}({first}, {second}) :- {', '.join(goals) or 'true'}."

    def goal(self, number, depth):
        rng, term = self.rng, self.term
        roll = rng.random()
        if roll < 0.25 and number + 1 < PREDICATES:
            callee = f"p{rng.randint(number + 1, PREDICATES - 1)}"
            shape = rng.choice(["{}({}, {})"] * 6 + ["call({}, {}, {})", "maplist({}, [{}], [{}])"])
            return shape.format(callee, term(), term())
        if roll < 0.25 + self.lookups:
            chains = ["link(X, Y)", "link(X, Z)", "link(Z, Y)", "link(X, Z), mark(Z)", "mark(Z)"]
            return rng.choice([f"link({term()}, {term()})", f"mark({term()})", *chains])
        if roll < 0.45 + self.lookups and depth:
            a, b, c = (self.goal(number, depth - 1) for _ in range(3))
            return rng.choice(
                [
                    f"\\+ ({a})",
                    f"\\+ ({a}, {b})",
                    f"({a} -> {b} ; {c})",
                    f"({a} *-> {b} ; {c})",
                    f"(({a}), true ; {b})",
                    f"({a}, ! ; {b})",
                    f"once(({a}, {b}))",
                    f"findall(Z, ({a}), {rng.choice('YW')})",
                    f"forall(({a}), ({b}))",
                    f"catch(({a}), error(_, _), ({b}))",
                ]
            )
        if roll < 0.5 + self.lookups and self.effects:
            return f"assertz(log({term()}))"
        kind = rng.choice(["var", "nonvar", "atomic", "atom", "number", "compound", "ground"])
        return rng.choice(
            [
                f"{kind}({term()})",
                f"{kind}({term()})",
                f"{term()} {rng.choice(['==', chr(92) + '==', chr(92) + '='])} {term()}",
                f"{rng.choice('YZW')} = {rng.choice(['X', 'f(X)', *CONSTANTS])}",
                f"{rng.choice('YZW')} = {rng.choice(['X', 'f(X)', *CONSTANTS])}",
                rng.choice(["X > 0", "number(X), X < 2", "number(X), Y is 2 / X", "W is X + 1"]),
                rng.choice(["member(Y, [a, X, 1])", "member(W, X)", "memberchk(X, [a, 1, f(_)])"]),
                rng.choice(["between(1, 2, W)", "select(Y, [X, b], W)", "functor(X, Y, _)"]),
            ]
        )

    def query(self):
        """A call to p0, most often with a ground input and an unbound output."""
        rng = self.rng
        first = datum(rng) if rng.random() < 0.93 else rng.choice(["R", "f(R)", "_"])
        return f"p0({first}, {'R' if rng.random() < 0.7 else datum(rng, 1)})"
