"""Unification, clausal form, entailment and small proofs, beside SymPy and NLTK.

Each side starts from the text of the formulas in its own notation, except that for entailment
SymPy builds its clauses from numbers, which is faster than its parser.
"""

import random
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import Row, best
from zoglog.files import bundled
from zoglog.logic import entails, prove, to_cnf, unify


def unification() -> Iterator[Row]:
    from nltk import FeatStruct

    def theirs() -> object:
        return FeatStruct("[f=knows, a=john, b=?x]").unify(
            FeatStruct("[f=knows, a=?y, b=[f=mother, a=?y]]")
        )

    def ours() -> object:
        return unify("knows(john, X)", "knows(Y, mother(Y))")

    assert ours() and theirs()
    yield Row("unify two small terms", best(ours, 200), "NLTK", best(theirs, 200), 2)


def clausal_form(quick: bool) -> Iterator[Row]:
    import sympy

    pairs = 4 if quick else 8
    text = " | ".join(f"(a{i} & b{i})" for i in range(pairs))
    assert len(to_cnf(text, definitional=False)) == len(sympy.to_cnf(text).args)

    def theirs() -> object:
        sympy.core.cache.clear_cache()
        return sympy.to_cnf(text)

    ours = best(lambda: to_cnf(text, definitional=False))
    yield Row(f"distribute into {2**pairs} clauses", ours, "SymPy", best(theirs), 2)
    for count in (20, 200) if quick else (1000, 10_000):
        rules = [f"forall x. p{i}(x) -> exists y. r{i}(x, y) & q(y)" for i in range(count)]
        yield Row(f"clausal form of {count:,} formulas", best(lambda r=rules: to_cnf(r), 3))


def refute(work: str, clauses: list[list[int]], atoms: int) -> Row:
    import sympy

    def built() -> object:
        sympy.core.cache.clear_cache()
        symbols = sympy.symbols(f"p0:{atoms + 1}")
        literals = [[symbols[n] if n > 0 else ~symbols[-n] for n in c] for c in clauses]
        return sympy.And(*(sympy.Or(*clause) for clause in literals))

    texts = [" | ".join(f"p{n}" if n > 0 else f"~p{-n}" for n in clause) for clause in clauses]
    found: set[bool] = set()
    ours = best(lambda: found.add(entails(texts, "false").holds))
    theirs = best(lambda: found.add(not sympy.satisfiable(built())))
    (holds,) = found
    return Row(work, ours, "SymPy", theirs, 2, "entailed" if holds else "a counter-model")


def entailment(quick: bool) -> Iterator[Row]:
    for atoms in (20,) if quick else (200, 2000):
        chain = [[1], *([-n, n + 1] for n in range(1, atoms)), [-atoms]]
        yield refute(f"entails, a chain of {atoms:,} atoms", chain, atoms)
    for atoms, count in [(30, 128)] if quick else [(200, 700), (120, 510), (200, 1400)]:
        rng = random.Random(atoms + count)
        clauses = [
            [n * rng.choice([-1, 1]) for n in rng.sample(range(1, atoms + 1), 3)]
            for _ in range(count)
        ]
        yield refute(f"entails, {count:,} random 3-clauses over {atoms} atoms", clauses, atoms)


def proving() -> Iterator[Row]:
    from nltk import Expression, ResolutionProver

    # The two notations agree on these.
    problems = {
        "a syllogism": (["(all x.(man(x) -> mortal(x)))", "man(socrates)"], "mortal(socrates)"),
        "a chain of 8 rules": (
            [f"(all x.(step{i}(x) -> step{i + 1}(x)))" for i in range(8)] + ["step0(zog)"],
            "step8(zog)",
        ),
    }
    read = Expression.fromstring
    for name, (premises, goal) in problems.items():

        def theirs(premises: list[str] = premises, goal: str = goal) -> bool:
            return bool(ResolutionProver().prove(read(goal), list(map(read, premises))))

        assert prove(premises, goal) and theirs()
        ours = best(lambda premises=premises, goal=goal: prove(premises, goal), 20)
        yield Row(f"prove {name}", ours, "NLTK", best(theirs, 20), 2, "ours is also checked")


def commands() -> Iterator[Row]:
    cat = str(bundled("kb") / "curiosity" / "curiosity.p")
    library = str(bundled("prolog") / "zoglog" / "logic.pl")
    zoglog = [sys.executable, "-m", "zoglog"]
    for work, command in {
        "`zoglog cnf`, whole process": [*zoglog, "cnf", "forall x. p(x) -> exists y. r(x, y)"],
        "`zoglog prove`, whole process": [*zoglog, "prove", cat],
        "prove/2 in swipl, whole process": [
            *("swipl", "-g", f"prove(file('{cat}'), [])", "-t", "halt", library)
        ],
    }.items():
        yield Row(work, best(lambda c=command: subprocess.run(c, check=True, capture_output=True)))


def run(quick: bool) -> Iterator[Row]:
    yield from unification()
    yield from clausal_form(quick)
    yield from entailment(quick)
    yield from proving()
    yield from commands()
