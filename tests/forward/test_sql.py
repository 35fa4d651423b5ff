"""The SQL route gives what Prolog's route and `ask` give."""

import subprocess
import sys
from decimal import Decimal
from random import Random

import pytest

from tests.forward.programs import atom, prolog_text, random_facts, random_program
from zoglog import KnowledgeBase, Term
from zoglog.errors import InputError, LimitError, PrologError, TimeLimitError
from zoglog.knowledge.held import HeldTables

CLOSURE = "needs(P, D) :- depends(P, D).  needs(P, D) :- depends(P, X), needs(X, D)."
VALUES = [0, 1, 2, -3, 7, 1.0, 2.5, -0.25, "a", "B", "é", "1", Term("date", 2024, 2, 29)]
BODIES = [
    "v(X, Y)",
    "v(Y, X), v(X, _)",
    "v(X, Z), v(Z, Y), X \\== Y",
    "v(X, Y), X @< Y",
    "v(X, Y), \\+ v(Y, X)",
    "v(X, 1), Y = one",
    "v(X, date(Y, _, _))",
    "v(X, Y), number(Y), Y >= 1",
    "v(X, Y), ( atom(X) ; integer(Y) )",
    "n(X, Z), Y is X * Z - 1",
    "n(X, Z), Z =\\= 0, Y is X / Z",
    "n(X, Z), Z \\== 0, Y is X // Z + X mod Z",
    "n(X, Z), W is Z + 1, n(W, Y)",
    "n(X, Z), ( Z > 2 -> Y = big ; Z > 0 -> Y is Z * 0.5 ; Y = Z )",
    "n(X, Z), band(Z, Y)",
    "n(X, Y), \\+ large(Y), \\+ band(X, low)",
    "n(X, _), aggregate_all(count, (n(X, Z), large(Z), band(Z, mid)), Y)",
    "n(X, Y), ( r(Y, X) -> X > 0 ; X < 2 )",
    "n(X, Y), \\+ ( r(X, Z), Z > Y )",
    "n(X, Y), forall(r(X, Z), n(Z, _))",
    "n(X, _), aggregate_all(count, n(X, _), Y)",
    "n(_, X), aggregate_all(count, (r(X, Z), n(Z, _)), Y)",
    "n(X, _), aggregate_all(count, distinct(W, (r(X, Z), v(Z, W))), Y)",
    "n(_, X), aggregate_all(sum(Z * 2), n(X, Z), Y)",
    "n(_, X), aggregate_all(max(Z), r(X, Z), Y)",
    "aggregate_all(min(Z), n(Z, _), X), n(X, Y)",
    "n(X, Y), n(Y, Z), n(X, Z)",
]
HELPERS = """
:- table r/2.
r(X, Y) :- n(X, Y).
r(X, Y) :- r(X, Z), n(Z, Y).
large(V) :- V > 1.
band(V, low) :- V < 0, !.
band(V, mid) :- V < 3, !.
band(_, high).
"""


def spelled(rows):
    """Keep 1 apart from 1.0."""
    return list(map(repr, rows))


def check_routes(kb, arities):
    by_sql, by_prolog = (kb.derive(*arities, route=route) for route in ("sql", "prolog"))
    assert (by_sql.route, by_prolog.route) == ("sql", "prolog")
    assert by_sql.predicates() == by_prolog.predicates()
    for name in by_sql.predicates():
        assert spelled(by_sql.rows(name)) == spelled(by_prolog.rows(name)), name
        assert by_sql.count(name) == by_prolog.count(name), name
    for name, arity in arities.items():
        asked = {repr(tuple(each.values())) for each in kb.ask(atom(name, *"ABC"[:arity]))}
        assert set(spelled(by_sql.rows(name))) == asked, name


@pytest.mark.parametrize("seed", range(400, 420))
def test_random_programs(seed):
    random = Random(seed)
    rules, derived = random_program(random)
    with KnowledgeBase() as kb:
        kb.tell(prolog_text(rules, derived, random_facts(random, 6)))
        check_routes(kb, derived)
        for name, arity in derived.items():
            rows = kb.derive(name).rows(name)
            if rows and arity:
                place, row = random.randrange(arity), random.choice(rows)
                goal = atom(name, *"ABC"[:arity])
                closure = kb.derive(goal, route="sql", **{"ABC"[place]: row[place]})
                assert closure.route == "sql"
                assert closure.rows(name) == [each for each in rows if each[place] == row[place]]


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_of_mixed_values(seed):
    random = Random(seed)
    with KnowledgeBase() as kb:
        kb.add_facts("v", [tuple(random.choices(VALUES, k=2)) for _ in range(60)])
        kb.add_facts("n", [tuple(random.choices(range(-4, 6), k=2)) for _ in range(16)])
        kb.tell(HELPERS + "\n".join(f"p{i}(X, Y) :- {body}." for i, body in enumerate(BODIES)))
        check_routes(kb, {f"p{i}": 2 for i in range(len(BODIES))})


@pytest.mark.parametrize(
    "more",
    [
        "",
        "p(X, Y) :- p(Y, X), e(_, X), X > 20.",
        "p(X, Y) :- q(X, Y).  q(Y, X) :- p(X, Y), X < 3.  q(X, Y) :- q(Z, Y), q(X, Z).",
        "p(X, Y) :- p(Z, X), p(Z, W), p(W, Y).  p(X, 0) :- p(X, A), p(A, B), p(B, C), p(C, X).",
    ],
)
def test_transitive_rules(more):
    random = Random(1)
    with KnowledgeBase() as kb:
        kb.add_facts("e", [tuple(random.choices(range(30), k=2)) for _ in range(32)])
        kb.tell(":- table p/2, q/2.\np(X, Y) :- e(X, Y).  p(X, Y) :- p(X, Z), p(Z, Y).  " + more)
        check_routes(kb, {"p": 2})


@pytest.mark.parametrize("weights", [range(1, 9), [1, 1.0, 2, 0.5, 2.25]])
def test_best_values(weights):
    random = Random(2)
    nodes = [*range(20), "a", "b", 3.0]
    with KnowledgeBase() as kb:
        kb.add_facts("e", [(*random.sample(nodes, 2), random.choice(weights)) for _ in range(70)])
        kb.tell("""
        :- table near(_, min), apart(_, _, min), wide(max, _), heavy(_, max).
        near(0, 0).  near(Y, N) :- near(X, M), e(X, Y, W), N is M + W.
        apart(X, Y, W) :- e(X, Y, W).
        apart(X, Y, N) :- apart(X, Z, A), apart(Z, Y, B), N is A + B, N < 12.
        wide(100, 0).  wide(N, Y) :- wide(M, X), e(X, Y, W), W > 1, N is min(M, W).
        heavy(X, W) :- e(X, _, W).
        far(X, N) :- near(X, N), N > 2.
        """)
        check_routes(kb, {"near": 2, "apart": 3, "wide": 2, "heavy": 2, "far": 2})
        assert kb.verify(kb.derive("far", route="sql").why("far(X, N)"))


def test_a_best_value_that_improves_for_ever_meets_the_limit():
    with KnowledgeBase() as kb:
        kb.tell(":- table d(_, min).  d(a, 0).  d(Y, N) :- d(X, M), e(X, Y, W), N is M + W.")
        kb.add_facts("e", [("a", "b", 1), ("b", "a", -2)])
        with pytest.raises(LimitError, match="d/2"):
            kb.derive("d", route="sql", max_rounds=5)


def test_a_dense_recursion_goes_to_prolog_however_many_its_rows():
    with KnowledgeBase() as kb:
        kb.tell(CLOSURE)
        kb.add_facts("depends", [(i, (i * 7 + j) % 500) for i in range(500) for j in range(41)])
        closure = kb.derive("needs")
        assert (closure.route, closure.count("needs")) == ("prolog", 250_000)


def test_a_recursion_with_an_atom_in_a_head():
    with KnowledgeBase() as kb:
        kb.tell(":- table r/1.  e(a, b). e(b, c).  r(a) :- e(_, _).  r(Y) :- r(X), e(X, Y).")
        assert kb.derive("r", route="sql", timeout=30).rows("r") == [("a",), ("b",), ("c",)]


def test_exact_decimals():
    with KnowledgeBase() as kb:
        kb.tell(":- decimals(exact).")
        kb.add_facts("price", [("a", Decimal("0.1")), ("b", 2), ("c", Decimal("0.25"))])
        kb.tell("n(2). p(X, Y) :- price(X, P), Y is P + 0.2, Y < 1.  q(X) :- price(X, P), n(P).")
        check_routes(kb, {"p": 2, "q": 1})


@pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
@pytest.mark.parametrize("least_rows", [0, 1000])
def test_missing_cells_are_carried_and_match_only_themselves(least_rows, monkeypatch):
    monkeypatch.setattr(HeldTables, "least_rows", least_rows)
    random = Random(3)
    with KnowledgeBase() as kb:
        kb.tell("""
        :- table r/2.
        r(X, Y) :- e(X, Y).  r(X, Y) :- r(X, Z), e(Z, Y).
        peer(X, Y) :- e(X, Z), e(Y, Z), \\+ f(Y).  lone(X) :- f(X) ; e(_, X), missing(X).
        kinds(X, N) :- e(X, _), aggregate_all(count, distinct(Y, r(X, Y)), N).
        """)
        values = [None, None, None, "a", 2.5, *range(12)]
        kb.add_facts("e", [tuple(random.choices(values, k=2)) for _ in range(110)])
        kb.add_facts("f", [(None,), (None,)])
        for _ in range(2):
            check_routes(kb, {"r": 2, "peer": 2, "lone": 1, "kinds": 2})
            kb.add_facts("e", [("a", None), (None, 3)])


@pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
def test_missing_cells():
    with KnowledgeBase() as kb:
        kb.add_facts("age", [("a", 30), ("b", None), ("b", None), ("c", 5)])
        kb.tell("p(X, A) :- age(X, A), \\+ missing(A), A > 9.  q(X) :- age(X, A), missing(A).")
        kb.tell("peer(X, Y) :- age(X, A), age(Y, A).  young(X) :- age(X, A), A < 9.")
        check_routes(kb, {"p": 2, "q": 1})
        assert kb.derive("peer", route="sql").rows("peer") == [(x, x) for x in "abc"]
        with pytest.raises(PrologError, match=r"row [23]"):
            kb.derive("young", route="sql")


@pytest.mark.parametrize(
    "text",
    [
        'n(a). n("a"). p(X) :- n(X).',
        "n(99999999). p(Y) :- n(X), Y is X * X * X.  n(3).",
        "n(1). p(f(X)) :- n(X).",
        "n(0.1). n(0.2). p(S) :- aggregate_all(sum(X), n(X), S).",
        "n(1). n(3). p(N) :- aggregate_all(count, (n(X), (X > 0 ; X > 2)), N).",
        "n(ab). p(L) :- n(X), atom_length(X, L).",
    ],
)
def test_what_sql_cannot_be_trusted_with_goes_to_prolog(text):
    with KnowledgeBase() as kb:
        kb.tell(":- discontiguous n/1.\n" + text)
        closure = kb.derive("p", route="sql")
        assert closure.route == "prolog"
        assert sorted(spelled(closure.rows("p"))) == sorted(
            spelled((each["X"],) for each in kb.ask("p(X)"))
        )


def test_an_error_names_its_bindings():
    with KnowledgeBase() as kb:
        kb.tell("n(0). n(2). p(N) :- n(N), 6 / N > 1.")
        with pytest.raises(PrologError, match="N = 0"):
            kb.derive("p", route="sql")


def test_a_large_table_takes_sql_and_keeps_proofs_and_updates():
    with KnowledgeBase() as kb:
        kb.tell(CLOSURE)
        kb.add_facts("depends", [(f"p{i}", f"p{i + 1}") for i in range(30_000) if i % 3 != 2])
        first = kb.derive("needs")
        assert (first.route, first.count("needs")) == ("sql", 30_000)
        assert kb.verify(first.why("needs(p0, p2)"))
        assert not first.why("needs(p0, p3)").holds
        assert [each.height for each in first.trace("needs(p0, _)")] == [2, 3]
        routes = []
        for number in range(1, 4):
            kb.add_facts("depends", [(f"q{number}", "p0")])
            closure = kb.derive("needs")
            assert closure.count("needs") == 30_000 + 3 * number
            routes.append(closure.route)
        assert routes == ["sql", "prolog", "prolog"]
        assert len(first.rows("needs")) == 30_000
        with pytest.raises(InputError, match="Derive it again"):
            first.why("needs(p0, p2)")


def test_only_the_first_goals_on_a_large_table_take_sql():
    with KnowledgeBase() as kb:
        kb.tell("in(O, O).  in(O, T) :- in(O, F), up(F, T).  top(O, T) :- in(O, T), \\+ up(T, _).")
        kb.add_facts("up", [(i, i // 2) for i in range(2, 21_000)])
        closures = [kb.derive(f"top({i}, T)") for i in range(100, 106)]
        assert [each.route for each in closures] == ["sql"] * 5 + ["prolog"]
        assert [each.rows("top") for each in closures] == [[(i, 1)] for i in range(100, 106)]
        assert kb.verify(closures[0].why("top(100, T)"))


def test_sql_sees_each_change_to_a_large_table(monkeypatch):
    monkeypatch.setattr(HeldTables, "least_rows", 0)
    rows = [(f"p{i % 150}", i) for i in range(200)]
    with KnowledgeBase() as kb:
        kb.tell("p(X, Y) :- t(X, Y).")
        kb.add_facts("t", rows)
        kb.add_facts("t", [("new", 2.5), ("p1", "text")])
        check_routes(kb, {"p": 2})
        assert kb.holds("asserta(t(first, 1))")
        kb.retract("t(p7, _)")
        check_routes(kb, {"p": 2})
        for gone in ("t(p9, _)", "t(_, 199)", "t(_, 0)"):
            with kb.suppose():
                kb.retract(gone)
                kb.tell("t(supposed, 1).")
                check_routes(kb, {"p": 2})
        check_routes(kb, {"p": 2})
        kb.add_facts("t", [(a, b + 1) for a, b in rows], replace=True)
        check_routes(kb, {"p": 2})


def test_proofs_are_those_of_prologs_route():
    with KnowledgeBase() as kb:
        kb.tell(CLOSURE + "  top(P) :- depends(P, _), \\+ needs(_, P).")
        kb.add_facts("depends", [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"), ("d", "b")])
        by_sql, by_prolog = kb.derive(route="sql"), kb.derive(route="prolog")
        for goal in ("needs(a, d)", "needs(d, X)", "top(a)", "top(b)", "depends(a, b)", "top(X)"):
            assert by_sql.why(goal).to_dict() == by_prolog.why(goal).to_dict()
        assert by_sql.trace() == by_prolog.trace()


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_text_is_saved_alike_and_is_never_sql(tmp_path, name):
    texts = ["", "=1+1", 'a "b",\nc', "x'); DROP TABLE r1; --", "$s1", "a\tb", 2.5]
    with KnowledgeBase() as kb:
        kb.add_facts("t", [(text,) for text in texts])
        kb.tell("one(X) :- t(X).  two(X, Y) :- t(X), t(Y), X \\== 'x\\'); DROP TABLE r1; --'.")
        for predicate in ("one", "two"):
            saved = []
            for route in ("sql", "prolog"):
                closure = kb.derive(route=route)
                assert closure.route == route
                closure.save(predicate, tmp_path / name)
                saved.append((tmp_path / name).read_bytes())
            assert saved[0] == saved[1]


def test_many_small_rounds_go_to_prolog():
    with KnowledgeBase() as kb:
        kb.tell("even(0).  even(Y) :- odd(X), next(X, Y).  odd(Y) :- even(X), next(X, Y).")
        kb.add_facts("next", [(i, i + 1) for i in range(1000)])
        closure = kb.derive("even", route="sql")
        assert (closure.route, closure.count("even")) == ("prolog", 501)


def test_a_time_limit_stops_sql():
    with KnowledgeBase() as kb:
        kb.add_facts("n", [(i,) for i in range(3000)])
        kb.tell("p(X) :- n(X), n(Y), n(Z), X * Y + Z mod 7 =:= Z * Z + 0.5.")
        with pytest.raises(TimeLimitError):
            kb.derive("p", route="sql", timeout=0.5)


def test_a_sandbox_takes_sql_too():
    with KnowledgeBase(sandbox=True) as kb:
        kb.tell(CLOSURE + "  depends(a, b). depends(b, c).")
        check_routes(kb, {"needs": 2})


def test_a_hundred_rows_import_no_duckdb():
    code = f"""
import sys, zoglog
kb = zoglog.KnowledgeBase()
kb.tell({CLOSURE!r})
kb.add_facts("depends", [(i, i + 1) for i in range(100)])
print(len(kb.derive().rows("needs")), "duckdb" in sys.modules, "numpy" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output.split() == ["5050", "False", "False"]
