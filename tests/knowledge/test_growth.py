"""`check` and the first `why` are linear in the rules, and an unrelated fact costs nothing."""

import pytest

from zoglog import KnowledgeBase

SHAPES = {
    "chain": lambda n: (
        "top :- p0.\n" + "".join(f"p{i} :- p{i + 1}.\n" for i in range(n)) + f"p{n}.\n"
    ),
    "fan": lambda n: "".join(f"f{i}(1).\nr{i} :- f{i}(_).\ntop :- r{i}.\n" for i in range(n)),
    "ring": lambda n: (
        "top :- true ; p0.\n" + "".join(f"p{i} :- p{(i + 1) % n}.\n" for i in range(n))
    ),
    "effect": lambda n: (
        "top :- p0.\n"
        + "".join(f"p{i} :- \\+ q, p{i + 1}.\n" for i in range(n))
        + f"p{n} :- nb_setval(a, 1).\nq :- fail.\n"
    ),
}


def inferences(kb, work):
    before = kb.once("statistics(inferences, N)")["N"]
    work(kb)
    return kb.once("statistics(inferences, N)")["N"] - before


def base(shape, size):
    kb = KnowledgeBase()
    kb.tell(SHAPES[shape](size))
    return kb


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("work", [lambda kb: kb.check(), lambda kb: kb.why("top")])
def test_four_times_the_rules_cost_four_times_as_much(shape, work):
    _, small, large = (inferences(base(shape, size), work) for size in (2, 100, 400))
    assert 2 * small < large < 4.3 * small


@pytest.mark.parametrize(
    "change",
    [
        lambda kb: kb.tell("other(2)."),
        lambda kb: kb.tell("new(1)."),
        lambda kb: kb.tell("f7(2)."),
        lambda kb: kb.add_facts("rows", [(1, 2)]),
        lambda kb: kb.retract("other(1)"),
    ],
)
def test_an_unrelated_fact_costs_the_next_why_nothing(change):
    costs = []
    for size in (10, 10, 300):
        kb = base("fan", size)
        kb.tell("other(1).")
        kb.why("top")
        change(kb)
        costs.append(inferences(kb, lambda kb: kb.why("top")))
    assert costs[2] < min(1.1 * costs[1], 4000)  # compiling again takes 400,000


def test_why_sees_each_change_that_matters():
    kb = KnowledgeBase()
    kb.tell(":- dynamic f/1, p/1. p(X) :- f(X). p(X) :- X == 9, later.")
    assert not kb.why("p(1)")
    for change, goal, expected in [
        (lambda: kb.tell("f(1)."), "p(1)", True),
        (lambda: kb.tell("p(2)."), "p(2)", True),
        (lambda: kb.retract("p(2)"), "p(2)", False),
        (lambda: kb.tell("f(X) :- X == 3."), "p(3)", True),
        (lambda: (kb.retract("f(X) :- X == 3"), kb.tell("f(X) :- X == 4.")), "p(3)", False),
        (lambda: kb.tell("later."), "p(9)", True),
        (lambda: kb.holds("assertz((f(X) :- X == 5))"), "p(5)", True),
        (lambda: (kb.holds("assertz(p(6))"), kb.tell("other.")), "p(6)", True),
    ]:
        change()
        why = kb.why(goal)
        assert why.holds == expected, goal
        assert kb.verify(why)


@pytest.mark.parametrize(
    ("rules", "loops"),
    [
        ("p(X-Y) :- !, q(X, Y). p(X) :- p(X-none). q(_, _).", False),
        ("p(X) :- is_list(X), !. p(X) :- p([X]).", False),
        ("p(a) :- p(b). p(b).", False),
        ("a :- b(1). b(X) :- c(X). c(2) :- a.", False),
        ("even(z). even(s(X)) :- odd(X). odd(s(X)) :- even(X).", False),
        ("p(X-Y) :- q(X, Y), !. p(X) :- p(X-none). q(1, 1).", True),
        ("p(X) :- p(s(X)).", True),
        ("p(X, Y) :- p(Y, X).", True),
        ("a :- b. b :- c ; a. c.", True),
    ],
)
def test_left_recursion_is_reported_only_where_a_call_comes_round(rules, loops):
    kb = KnowledgeBase()
    kb.tell(rules)
    assert {problem.kind for problem in kb.check()} == ({"left_recursion"} if loops else set())
