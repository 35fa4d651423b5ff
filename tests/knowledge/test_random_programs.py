"""On random programs, `why` agrees with Prolog's own first answer, and `verify` with `why`."""

import random

import pytest

TERMS = ["X", "Y", "Z", "X", "Y", "a", "b", "1", "f(X)", "_"]
TESTS = ["{} = {}", "{} \\= {}", "{} == {}", "{} \\== {}", "var({})", "atom({})", "dif({}, {})"]
TESTS += ["member({}, [a, b, 1])"]
CONTROL = [
    "({}, {})", "({} ; {})", "({} -> {} ; {})", "({} *-> {} ; {})", "({} -> {})", "\\+ ({})",
    "once(({}))", "ignore(({}))", "call(({}))", "forall(({}), ({}))", "findall(X, ({}), Z)",
    "catch(({}), _, true)", "aggregate_all(count, ({}), Z)", "bagof(X, Y^({}), Z)",
]  # fmt: skip


def filled(form, make):
    return form.format(*(make() for _ in range(form.count("{}"))))


def goal(draw, level, depth):
    choice = draw.random()
    if choice < 0.3 and depth:
        return filled(draw.choice(CONTROL), lambda: goal(draw, level, depth - 1))
    if choice > 0.92:
        return "!"
    form = draw.choice(TESTS) if choice > 0.7 else f"p{draw.randrange(level)}({{}}, {{}})"
    return filled(form, lambda: draw.choice(TERMS))


def program(draw):
    lines = [
        ":- set_prolog_flag(occurs_check, true).",
        "p0(a, b). p0(b, 1). p0(1, 1). p0(f(a), _).",
    ]
    for level in range(1, 5):
        for _ in range(draw.randint(1, 3)):
            head = filled(f"p{level}({{}}, {{}})", lambda: draw.choice(TERMS))
            body = ", ".join(goal(draw, level, 2) for _ in range(draw.randint(1, 3)))
            lines.append(f"{head} :- {body}.")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(100))
def test_why_matches_once_and_is_verified(kb, seed):
    kb.tell(text := program(random.Random(seed)))
    for level in range(1, 5):
        for arguments in ("A, B", "a, B", "A, 1", "b, b"):
            asked = f"p{level}({arguments})"
            why = kb.why(asked)
            same = f"_G = {asked}, once(_G), copy_term_nat(_G, _H), term_to_atom(_T, S), _T =@= _H"
            assert kb.holds(same, S=why.goal) if why else not kb.holds(asked), (text, asked)
            assert kb.verify(why), (text, asked)
