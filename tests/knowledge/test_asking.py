import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from zoglog import KnowledgeBase, Term, Var, ZoglogError
from zoglog.errors import InputError, LimitError, PrologError, TimeLimitError

PATHS = ":- table path/2. path(X, Y) :- edge(X, Y). path(X, Y) :- path(X, Z), edge(Z, Y)."


def test_answers_are_those_of_swipl_in_order(kb, swipl, tmp_path):
    program = tmp_path / "p.pl"
    program.write_text("""
        :- op(700, xfx, likes).
        ann likes bob.  bob likes cy.  ann likes cy.
        pick(X) :- ( member(X, [3, 1, 2]) ; X = 0 ), X \\== 1.
        first(X) :- pick(X), !.
        digits([D|Ds]) --> [D], digits(Ds).
        digits([]) --> [].
        size(N, S), N > 2 => S = big.
        size(_, S) => S = small.
        goal(A-B) :- A likes B.
        goal(X-S) :- ( pick(X) ; first(X) ), size(X, S).
        goal(A-B) :- phrase(digits(A), [1, 2], B).
    """)
    kb.load(program)
    ours = [answer["T"] for answer in kb.ask("goal(_X), term_to_atom(_X, T)")]
    assert ours == swipl("forall(goal(X), (print(X), nl))", program, library=False).splitlines()


def test_an_answer_leaves_out_parameters_and_hidden_variables(kb):
    assert kb.once("X = 1, _Y = 2, Z = P", P=3) == {"X": 1, "Z": 3}
    assert kb.once("true") == {} and kb.once("true")
    assert kb.once("fail") is None
    assert kb.once(Term("succ", 1, Var("N"))) == {"N": 2}
    assert kb.holds("?- true.")
    assert kb.once("X = _{a: 1}.a") == {"X": 1}


@pytest.mark.parametrize(
    ("goal", "values", "message"),
    [
        ("p(X", {}, "Syntax error.*column"),
        ("true. halt.", {}, "one goal"),
        ("X = 1", {"Y": 1}, "no variable Y"),
        ("X = 1", {"timout": 1}, "neither an option"),
        ("X = 1", {"timeout": -1}, "above 0"),
        (None, {}, "Prolog text"),
    ],
)
def test_a_bad_query_is_refused_before_iterating(kb, goal, values, message):
    with pytest.raises(InputError, match=message):
        kb.ask(goal, **values)


def test_iterators_interleave(kb):
    first, second = kb.ask("between(1, inf, X)"), kb.ask("between(1, 5000, X)")
    pairs = [(a["X"], b["X"], kb.holds("true")) for b, a in zip(second, first, strict=False)]
    assert pairs == [(n, n, True) for n in range(1, 5001)]


def test_answers_are_not_computed_ahead_where_that_could_be_seen(kb):
    kb.tell(":- dynamic seen/1. loop :- loop. slow(X) :- member(X, [1, 2, 3]) ; loop.")
    assert len(list(islice(kb.ask("slow(X)", timeout=20), 3))) == 3
    list(islice(kb.ask("between(1, 100, X), assertz(seen(X))"), 5))
    assert kb.count("seen(_)") == 5


def test_answers_before_an_error_are_delivered(kb):
    found = []
    with pytest.raises(PrologError, match="not a function"):
        found.extend(answer["Y"] for answer in kb.ask("member(X, [1, 2, 3, a]), Y is X"))
    assert found == [1, 2, 3]


def test_threads_get_right_answers(kb):
    kb.tell(PATHS)
    kb.add_facts("edge", [(n, n + 1) for n in range(60)])

    def work(start):
        for _ in range(30):
            assert {a["Y"] for a in kb.ask("path(X, Y)", X=start)} == set(range(start + 1, 61))
            assert kb.verify(kb.why("path(X, Y)", X=start, Y=start + 3))
        return start

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == list(range(8))


def test_no_thread_sees_a_stale_table(kb):
    kb.tell(PATHS + " edge(0, 1).")
    together = threading.Barrier(4)

    def reach(_):
        answers = kb.ask("path(0, Y)")
        together.wait()
        return len(list(answers))

    changes = [
        (lambda: kb.tell("edge(1, 2)."), 2),
        (lambda: kb.add_facts("edge", [(2, 3)]), 3),
        (lambda: kb.holds("assertz(edge(3, 4))"), 4),
        (lambda: kb.retract("edge(1, _)"), 1),
        (lambda: kb.tell("path(0, far)."), 2),
    ]
    with ThreadPoolExecutor(4) as pool:
        for change, expected in changes:
            change()
            assert list(pool.map(reach, range(4))) == [expected] * 4


def test_rules_change_safely_while_they_run(kb):
    kb.tell("down(0). down(N) :- N > 0, M is N - 1, down(M).")
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(kb.holds, "down(300000)") for _ in range(12)]
        for number in range(1, 200):
            kb.tell(f"down(-{number}).")
        assert all(run.result() for run in runs)


@pytest.mark.parametrize(
    "goal", ["repeat, fail", "sleep(100)", "catch((repeat, fail), _, fail)", "spin"]
)
def test_a_timeout_is_an_error_and_the_base_stays_usable(kb, goal):
    kb.tell("a(1). spin :- catch((repeat, fail), _, spin).")
    for call in (kb.holds, kb.why, lambda goal, **limit: list(kb.ask(goal, **limit))):
        with pytest.raises(TimeLimitError):
            call(goal, timeout=0.1)
    assert kb.once("a(X)") == {"X": 1}


def test_the_base_may_set_the_timeout_for_every_thread():
    kb = KnowledgeBase(timeout=0.5)
    with ThreadPoolExecutor(1) as pool, pytest.raises(TimeLimitError):
        pool.submit(kb.holds, "repeat, fail").result()


def test_a_suspended_iterator_uses_up_no_time(kb):
    answers = kb.ask("member(X, [1, 2]), true", timeout=1)
    next(answers)
    threading.Event().wait(1.2)
    assert list(answers) == [{"X": 2}]


def test_runaway_recursion_names_its_fix(kb):
    kb.tell(":- set_prolog_flag(stack_limit, 20 000 000). up(X, Y) :- up(X, Z), up(Z, Y).")
    for call in (kb.holds, kb.why):
        with pytest.raises(LimitError, match=r"`:- table up/2\.`"):
            call("up(a, b)")


def test_an_unknown_predicate_gets_the_nearest_name(kb):
    kb.tell("parent(a, b).")
    for goal in ("parnet(a, b)", "parent(a)", "parents(a, b)"):
        with pytest.raises(PrologError, match=r"predicate par\w+/\d\. Did you mean parent/2"):
            kb.holds(goal)


@pytest.mark.parametrize("goal", ["halt", "halt(3)", "system:halt", "abort"])
def test_a_goal_cannot_end_python(kb, goal):
    with pytest.raises(ZoglogError, match=r"halt|abort"):
        kb.holds(goal)
    assert kb.holds("true")


def test_an_exception_carries_its_term(kb):
    with pytest.raises(PrologError) as raised:
        kb.holds("throw(refused(7))")
    assert raised.value.term == Term("refused", 7)


def test_ask_many_binds_columns_by_name(kb):
    kb.tell("half(N, H) :- N mod 2 =:= 0, H is N // 2.")
    rows = [{"the number": 4, "other": "x"}, {"the number": 3, "other": "y"}]
    assert kb.ask_many("half(TheNumber, H)", rows) == [{"H": 2}, None]
    assert kb.ask_many("half(N, H)", []) == []
    with pytest.raises(InputError, match="No column"):
        kb.ask_many("half(N, H)", rows)


def test_ask_many_names_the_row_of_an_error(kb):
    rows = [{"N": 1}, {"N": None}, {"N": 2}]
    with pytest.raises(PrologError, match="row 2, column N is missing"):
        kb.ask_many("M is N + 1", rows)
    first, second, third = kb.ask_many("M is N + 1", rows, errors="return")
    assert (first, type(second), third) == ({"M": 2}, PrologError, {"M": 3})


def test_a_closed_base_says_so():
    with KnowledgeBase() as kb:
        answers = kb.ask("repeat")
        next(answers)
    for use in (lambda: next(answers), lambda: kb.holds("true")):
        with pytest.raises(InputError, match="closed"):
            use()
