import pickle
import random

import pytest

from zoglog import Term, Var
from zoglog.errors import InputError, LimitError
from zoglog.logic import unify


def test_the_unifier_is_fully_substituted():
    found = unify("f(X, Y, Z)", "f(g(Y), g(Z), a)")
    g = Term("g", "a")
    assert found == {"X": Term("g", g), "Y": g, "Z": "a"}
    assert pickle.loads(pickle.dumps(found)) == found


def test_textbook_notation_has_lower_case_variables():
    found = unify("Knows(John, x)", "Knows(y, Mother(y))")
    assert str(found) == "{x = Mother(John), y = John}"


def test_x_is_a_constant_beside_prolog_variables():
    assert unify("f(X, y)", "f(x, Y)") == {"X": "x", "Y": "y"}


def test_equal_terms_unify_and_a_clash_is_not_empty():
    assert unify("f(a)", "f(a)") and unify("f(a)", "f(a)") == {}
    assert not unify("a", "b") and unify("a", "b") != {}


@pytest.mark.parametrize(
    ("left", "right", "reason"),
    [
        ("f(X, g(a))", "f(Y, g(b))", "a clashes with b, in argument 1 of g, in argument 2 of f"),
        ("f(X, X)", "f(Y, g(Y))", "Y occurs in g(Y), in argument 2 of f"),
        ("f(a)", "f(a, b)", "f(a) clashes with f(a, b)"),
    ],
)
def test_a_failure_says_where(left, right, reason):
    assert unify(left, right).reason == reason


def test_steps():
    found = unify("p(a, X, [Y|T])", "p(a, b, [X])", steps=True)
    assert found.steps[1:3] == ("delete: a = a", "bind: X = b")
    assert found == {"X": "b", "Y": "b", "T": []}


def test_each_underscore_is_its_own_variable():
    assert unify("f(_, _)", "f(a, b)")
    assert unify(Term("f", Var(), Var()), "f(a, b)")


def test_an_exponential_unifier_is_refused():
    left = Term("f", *(Var(f"X{i}") for i in range(60)))
    right = Term("f", *(Term("g", Var(f"X{i + 1}"), Var(f"X{i + 1}")) for i in range(60)))
    with pytest.raises(LimitError, match="1,000,000 symbols"):
        unify(left, right)


def test_a_syntax_error_has_a_column():
    with pytest.raises(InputError, match="Column 5: expected a term"):
        unify("f(a,", "b")


def applied(term, bindings):
    if isinstance(term, Var):
        return bindings.get(term.name, term)
    if isinstance(term, Term):
        return Term(term.name, *(applied(arg, bindings) for arg in term.args))
    return term


def robinson(left, right):
    """The common instance, or None."""

    def differ(s, t):
        if isinstance(s, Term) and isinstance(t, Term) and s.name == t.name:
            return next(filter(None, map(differ, s.args, t.args)), None)
        return None if s == t else (s, t) if isinstance(s, Var) else (t, s)

    while pair := differ(left, right):
        variable, value = pair
        if not isinstance(variable, Var) or applied(value, {variable.name: "z"}) != value:
            return None
        left, right = (applied(side, {variable.name: value}) for side in (left, right))
    return left


def test_agrees_with_robinsons_algorithm():
    rng = random.Random(0)

    def term(depth):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice(["a", *map(Var, "WXYZ")])
        return Term("f", term(depth - 1), term(depth - 1))

    outcomes = set()
    for _ in range(300):
        left, right = term(3), term(3)
        found, expected = unify(left, right), robinson(left, right)
        outcomes.add(bool(found))
        assert bool(found) == (expected is not None)
        if found:
            assert applied(left, found) == applied(right, found) == expected
    assert outcomes == {True, False}
