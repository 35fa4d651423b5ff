import datetime
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zoglog import KnowledgeBase, Term, Var, ZoglogError
from zoglog.errors import InputError, LimitError

VALUES = [
    "O'Brien", "Łódź", "日本", "a\0b", "a). :- halt. (", "", "[]", "{}", "X", "007", '"\\\n\a\x1b',
    "\U000e0001😀\u2028", 2**100, -(2**20_000), -1, math.inf, -math.inf, 5e-324, 1e22, -0.0,
    Fraction(-1, 3), None, [], [[], [[]]], Term("[|]", "a", Var("T")), Term("-", 1), Term("f"),
    Term("f", Var("X"), Var("X")), Term("a b", [Term(":-", "a", "b")], None), Term("json", []),
]  # fmt: skip


@pytest.fixture(scope="module")
def shared():
    return KnowledgeBase()


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_a_value_comes_back_as_it_went_in(kb, value):
    assert kb.once("In = Out", In=value) == {"Out": value}
    assert list(kb.ask("In = Out", In=[value] * 10)) == [{"Out": [value] * 10}]


constants = (
    st.text() | st.integers() | st.floats(allow_nan=False) | st.fractions() | st.none()
)  # fmt: skip
terms = st.recursive(
    constants | st.sampled_from([Var("A"), Var("B")]),
    lambda inner: (
        st.lists(inner, max_size=12)
        | st.builds(lambda name, args: Term(name, *args), st.text(), st.lists(inner, max_size=3))
    ),
)


@given(terms)
def test_any_term_round_trips(shared, value):
    assert shared.once("In = Out", In=[value]) == {"Out": [value]}


arithmetic = st.recursive(
    st.integers(-9, 9) | st.sampled_from(["x", "-", "mod", "A b", None, 1.5, Fraction(-1, 2)]),
    lambda inner: st.builds(
        Term, st.sampled_from(["+", "-", "*", "^", "=", "mod", "f"]), inner, inner
    ),
)


@given(arithmetic)
def test_the_text_of_a_term_reads_as_that_term(shared, value):
    assert shared.once(f"X = {Term('t', value)}") == {"X": Term("t", value)}


@given(st.text(alphabet="ab(),[]|'\"\\ .:-%/*0_X\n{}", max_size=20))
def test_any_goal_text_gives_a_result_or_an_error(shared, text):
    try:
        assert shared.holds(text, timeout=2) in (True, False)
    except ZoglogError as error:
        assert str(error)


def test_a_list_of_a_million_items(kb):
    items = list(range(1_000_000))
    assert kb.once("In = Out, length(In, N)", In=items) == {"Out": items, "N": 1_000_000}


def test_a_deep_term_comes_out(kb):
    kb.tell("peano(0, z) :- !. peano(N, s(P)) :- M is N - 1, peano(M, P).")
    term, depth = kb.once("peano(100000, P)")["P"], 0
    while term != "z":
        term, depth = term.args[0], depth + 1
    assert depth == 100_000


def test_nesting_is_limited_on_the_way_in(kb):
    value = "z"
    for _ in range(4999):
        value = Term("s", value)
    assert kb.once("In = Out", In=value)["Out"] == value
    with pytest.raises(LimitError, match="5000"):
        kb.holds("ground(In)", In=[[value]])
    with pytest.raises(LimitError, match="5000"):
        kb.tell("a(" * 100_000 + "1" + ")" * 100_000 + ".")


@pytest.mark.parametrize("chain", ["1 + ", "\\+ ", "a ; "])
def test_a_long_chain_of_operators_is_refused(kb, chain):
    for use in (kb.holds, kb.tell):
        with pytest.raises(LimitError, match="5000"):
            use(f"p(({chain * 200_000}1))")


def test_an_error_about_a_deep_term_is_abridged(kb):
    kb.tell("sum(0, 0) :- !. sum(N, T + 1) :- M is N - 1, sum(M, T).")
    with pytest.raises(ZoglogError, match=r"\.\.\."):
        kb.holds("sum(200000, T), atom_length(T, _)")


def test_what_other_values_become(kb):
    goal = "Ins = [true, date(2001, 2, 3), [age=3], [1, 2], 2.5, [a, b]]"
    values = [True, datetime.date(2001, 2, 3), {"age": 3}, np.array([1, 2]), np.float32(2.5)]
    assert kb.holds(goal, Ins=[*values, ("a", "b")])
    assert kb.once('X = "text", Y is nan, Z = _{a: 1}').keys() == {"X", "Y", "Z"}
    assert kb.once('X = "text"')["X"] == "text"
    assert math.isnan(kb.once("X = In", In=math.nan)["X"])
    assert kb.holds("atom(X)", X="12")


@pytest.mark.parametrize("value", [object(), b"bytes", {1, 2}, "\ud800"], ids=range(4))
def test_a_value_with_no_counterpart_is_refused(kb, value):
    with pytest.raises(InputError):
        kb.holds("X = _", X=value)
    assert kb.holds("true")


def test_an_answer_keeps_its_constraints(kb):
    kb.tell(":- use_module(library(clpfd)).")
    answer = kb.once("X #> 3")
    assert answer["X"] == Var("X")
    assert str(answer) == "X in 4..sup"
    assert [str(each) for each in kb.ask("dif(X, a)")] == ["dif(X, a)"]


def test_a_cyclic_answer_is_an_error(kb):
    with pytest.raises(ZoglogError, match="cyclic"):
        kb.once("X = f(X)")
    with pytest.raises(ZoglogError, match="cyclic"):
        list(kb.ask("X = [a|X]"))
    assert kb.holds("_X = f(_X)")
