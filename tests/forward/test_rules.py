"""What runs forward, what is refused, and what stops."""

from itertools import accumulate, product

import pytest

from zoglog import KnowledgeBase
from zoglog.errors import InputError, LimitError, PrologError, TimeLimitError

FACTS = """
n(1). n(2). n(3). n(0).
e(a, b). e(b, c). e(c, a). e(c, d). e(a, b).
w(a, 2). w(b, 2). w(c, 5). w(d, 0.5).
mixed(1). mixed(x). mixed("s"). mixed(f(1)). mixed(1.0). mixed(100000000000000000000000).
:- table r/2.
r(X, Y) :- e(X, Y).
r(X, Y) :- r(X, Z), r(Z, Y).
twice(X) :- e(X, _).
"""


def base(text):
    kb = KnowledgeBase()
    kb.tell(FACTS, name="facts.pl")
    kb.tell(text, name="rules.pl")
    return kb


@pytest.mark.parametrize(
    "text",
    [
        "p(X, Y) :- n(X), Y is X * X + 1.",
        "p(X, Y) :- n(X), n(Y), Y =:= X + 1.",
        "p(X, Y) :- n(X), n(Y), Y is X + 1.",
        "p(X, Y) :- n(X), positive(X), Y is 6 / X.  positive(X) :- n(X), X > 0.",
        "p(X, Y) :- mixed(X), n(X), X > 0, Y = f(X).",
        "p(X, X) :- mixed(X).",
        "p(X, Y) :- w(X, _), \\+ \\+ r(X, Y), w(Y, _).",
        "p(X, Y) :- dif(X, Y), dif(Y, 0), n(X), n(Y), X / Y > 0.",
        "p(X, Y) :- mixed(f(X)), ( Y = 1 ; n(Y), Y > 2 ).",
        "p(X, Y) :- n(X), ( X > 2 -> Y = big ; X > 0 -> Y = small ; Y = none ).",
        "p(X, Y) :- w(X, _), ( r(X, _) -> Y = inner ; Y = leaf ).",
        "p(X, Y) :- w(X, _), ( e(X, Y) -> true ; Y = none ).",
        "p(X, Y) :- w(X, _), ( r(X, Y) *-> true ; Y = none ).",
        "p(X, Y) :- w(X, _), once(e(X, Y)).",
        "q(X, Y) :- w(X, _), ( e(X, Y) -> true ; Y = none ).  p(X, Y) :- q(X, Y), Y \\== b.",
        "p(X, Y) :- n(X), ( X < 1 ; X > 2 ), between(1, X, Y).",
        "p(X, Y) :- w(X, Y), \\+ ( r(X, Z), w(Z, V), V > Y ).",
        "p(X, Y) :- w(X, Y), forall(r(X, Z), Z \\== d).",
        "p(X, V) :- w(X, _), \\+ e(X, Y), w(Y, V).",
        "p(X, Y) :- \\+ e(X, d), w(X, Y).",
        "p(X, Y) :- w(X, Y), \\+ r(X, Z), Z = a.",
        "p(X, N) :- w(X, _), aggregate_all(count, r(X, _), N).",
        "p(X, N) :- w(X, _), aggregate_all(count, e(X, _), N).",
        "p(X, N) :- w(X, _), aggregate_all(sum(V), (r(X, Y), w(Y, V)), N).",
        "p(X, N) :- w(X, _), aggregate_all(max(V), (r(X, Y), w(Y, V)), N).",
        "p(X, N) :- w(X, _), aggregate_all(min(V), (twice(Y), w(Y, V)), N).",
        "p(all, N) :- aggregate_all(count, distinct(X, twice(X)), N).",
        "p(all, N) :- aggregate_all(count, X, twice(X), N).",
        "p(X, N) :- aggregate(count, Y^r(X, Y), N).",
        "p(X, L) :- setof(Y, r(X, Y), L).",
        "p(X, L) :- w(X, _), findall(Y, e(X, Y), L).",
        "p(X, Y) :- w(X, _), atom_concat(X, '_id', Y).",
        "p(X, Y) :- w(X, _), member(Y, [1, 2]), call(e, X, _).",
        "p(z, 9).  p(X, Y) :- w(X, Y).",
        "p(X, Y) :- distinct(X-Y, r(X, Y)).",
        "p(X, L) :- n(X), maplist(succ, [X], L).",
        "p(all, N) :- aggregate_all(count, twice(_), N).",
        "q(X) :- \\+ e(X, d), w(X, _).  p(X, Y) :- w(X, Y), q(X).",
        "adult(A) :- A >= 2.  p(X, A) :- w(X, A), adult(A).",
        "late(N) :- sub_atom(N, 0, 1, _, c).  p(X, Y) :- e(X, Y), \\+ late(X).",
        "band(V, low) :- V < 1, !.  band(V, mid) :- V < 3, !.  band(_, high)."
        "  p(X, B) :- w(X, V), band(V, B).",
        "first(X, Y) :- e(X, Y), !.  p(X, Y) :- w(X, _), first(X, Y).",
        ":- table up/2.  up(O, O).  up(O, A) :- up(O, F), e(F, A).  p(X, Y) :- w(X, 2), up(X, Y).",
        "len([], 0).  len([_|T], N) :- len(T, M), N is M + 1.  p(X, N) :- n(X), len([X, X], N).",
        ":- table p(_, min).  p(a, 0).  p(Y, N) :- p(X, M), e(X, Y), w(Y, V), N is M + V.",
        ":- table p(_, max).  p(a, 9).  p(Y, N) :- p(X, M), e(X, Y), w(Y, V), N is min(M, V).",
    ],
)
def test_derive_gives_what_ask_gives_with_proofs_that_verify(text):
    with base(text) as kb:
        closure = kb.derive("p")
        rows = closure.rows("p")
        assert sorted(map(repr, rows)) == sorted(
            {repr((a["A"], a["B"])) for a in kb.ask("p(A, B)")}
        )
        for first, second in rows:
            why = closure.why("p(A, B)", A=first, B=second)
            assert why.holds == (first != "s")  # a str goes in as an atom, and "s" is a string
            assert kb.verify(why)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "p(N) :- aggregate_all(count, up(_), N).  up(X) :- n(X).  up(X) :- e(X, Y), up(Y).",
            "table up/1",
        ),
        (
            "p(X) :- n(X), aggregate_all(sum(Y), (Y = X ; p(Y)), T), T > 2.",
            "aggregation through recursion",
        ),
        ("p(X) :- n(X), findall(Y, p(Y), [_]).", "aggregation through recursion"),
        (
            "p(X) :- n(X), t(X, T), T > 2.  t(X, T) :- aggregate_all(sum(Y), (p(Y), Y > X), T).",
            "aggregation through recursion",
        ),
        ("p(X, Who) :- n(X).", "head variable Who"),
        ("p(Any).", "head variable Any"),
        ("p(X) :- n(X), \\+ q(X).  q(X) :- p(X).", "negation or aggregation through recursion"),
        ("p(N) :- aggregate_all(max(X), p(X), N).", "through recursion"),
        ("p(L) :- findall(X, r(a, X), L).", "order of the answers of r/2"),
        ("p(Y) :- once(r(a, Y)).", "order of the answers of r/2"),
        ("p(Big) :- Big > 1, n(Big).", "Big has no value yet"),
        ("p(X) :- n(X), assertz(seen(X)).", "assertz/1 may have a side effect"),
        ("p(Y) :- n(X), Y is random(X).", "answer otherwise"),
        ("p(X) :- n(X), nothing(X).", "unknown predicate nothing/1"),
        ("p(G) :- mixed(G), call(G).", "known only at run time"),
    ],
)
def test_refusals_have_the_line_and_the_reason(text, reason):
    with base("\n\n" + text) as kb, pytest.raises(InputError, match=rf"rules\.pl:3 .*{reason}"):
        kb.derive("p")


BIKE = "bom(bike, wheel, 2). bom(bike, pedal, 2). bom(wheel, bolt, 1). bom(pedal, bolt, 1)."


@pytest.mark.parametrize("step", ["bom(A, X, M), need(X, P, N)", "need(A, X, M), bom(X, P, N)"])
@pytest.mark.parametrize("total", ["sum(Q), Goal, T", "r(count, sum(Q)), Goal, r(_, T)"])
def test_a_sum_that_would_merge_equal_amounts_is_refused(step, total):
    rules = f"""{BIKE}
    need(A, P, Q) :- bom(A, P, Q).
    need(A, P, Q) :- {step}, Q is M * N.
    bolts(T) :- aggregate_all({total.replace("Goal", "need(bike, bolt, Q)")})."""
    with base(rules) as kb, pytest.raises(InputError, match=r"rules\.pl:4 .*steps of the route"):
        kb.derive("bolts")


def test_a_route_keeps_equal_amounts_apart_and_a_left_recursion_counts_its_facts():
    rules = f"""{BIKE}
    :- table need/4.
    need(A, P, [], Q) :- bom(A, P, Q).
    need(A, P, [X|Route], Q) :- need(A, X, Route, M), bom(X, P, N), Q is M * N.
    has(A, P) :- bom(A, P, _).
    has(A, P) :- has(A, X), bom(X, P, _).
    p(T, N) :- aggregate_all(sum(Q), need(bike, bolt, _, Q), T),
               aggregate_all(count, has(bike, _), N)."""
    with base(rules) as kb:
        assert kb.derive("p").rows("p") == [(4, 3)]


@pytest.mark.parametrize("route", ["prolog", "sql"])
def test_why_agrees_with_the_rows_where_a_given_argument_slips_past_a_cut(route):
    rules = """band(N, near) :- N < 10, !.  band(_, far).
    km(mill, 7).  km(sea, 37).  trip(To, B) :- km(To, N), band(N, B)."""
    with base(rules) as kb:
        closure = kb.derive("trip", route=route)
        assert closure.route == route
        assert closure.rows("trip") == [("mill", "near"), ("sea", "far")]
        assert closure.trace("trip(mill, far)") == []
        for place, band in product(["mill", "sea", "moon"], ["near", "far"]):
            why = closure.why("trip(P, B)", P=place, B=band)
            assert why.holds == ((place, band) in closure.rows("trip"))
            assert kb.verify(why)
        assert closure.why("trip(_, far)").goal == "trip(sea, far)"


@pytest.mark.parametrize("route", ["prolog", "sql"])
def test_a_least_value_may_be_given_in_a_closure_and_ask_says_what_to_do(route):
    rules = """:- table km(_, min).
    km(home, 0).
    km(To, N) :- km(From, M), road(From, To, L), N is M + L.
    road(home, mill, 12).  road(home, ford, 3).  road(ford, mill, 4).
    quick(X, Y) :- road(X, Y, L), km(X, A), N is A + L, km(Y, N).
    slow(X, Y) :- road(X, Y, L), km(X, A), N is A + L, \\+ km(Y, N)."""
    with base(rules) as kb:
        closure = kb.derive("quick", "slow", route=route)
        for true, false in [
            ("quick(ford, mill)", "quick(home, mill)"),
            ("slow(home, mill)", "slow(ford, mill)"),
            ("km(mill, 7)", "km(mill, 12)"),
        ]:
            whys = [closure.why(true), closure.why(false)]
            assert [why.holds for why in whys] == [True, False]
            assert all(kb.verify(why) for why in whys)
        for call in (kb.holds, kb.why):
            with pytest.raises(PrologError, match=r"km/2 is tabled .*`Best = 7`"):
                call("km(mill, 7)")


def test_all_refusals_come_at_once_and_check_finds_them():
    with base("p(X) :- n(X), print(X).\nq(X, _Y) :- n(X).\ns(X) :- n(X), \\+ s(X).") as kb:
        with pytest.raises(InputError, match=r"(?s)pl:1 .*pl:2 .*pl:3 "):
            kb.derive()
        found = [each.source for each in kb.check(derive=True) if each.kind == "not_forward"]
        assert found == ["rules.pl:1", "rules.pl:2", "rules.pl:3"]
        assert not kb.check(derive="r")


def test_only_what_is_needed_must_run_forward():
    with base("noisy(X) :- n(X), print(X).") as kb:
        assert kb.derive("r").count("r") == 12


def test_an_error_names_the_rule_and_its_bindings():
    with base("\nshare(N, S) :- n(N), S is 6 / N.") as kb:
        with pytest.raises(PrologError, match=r"rules\.pl:2, .*share/2 with N = 0: .*zero"):
            kb.derive()
        kb.retract("n(0)")
        assert kb.derive().rows("share") == [(1, 6), (2, 3), (3, 2)]


@pytest.mark.parametrize(
    ("text", "limits", "message"),
    [
        ("up(0). up(Y) :- up(X), Y is X + 1.", {"max_rounds": 500}, "500 rounds"),
        ("up(1). up(Z) :- up(X), up(Y), Z is X + Y.", {"max_firings": 900}, "900 values"),
        ("up(2). up(Y) :- up(X), Y is X * X.", {}, "10,000 digits"),
        ("up(z). up(f(X, X)) :- up(X).", {}, "1,000 compound"),
        ("up(a). up(Y) :- up(X), atom_concat(X, X, Y).", {}, "10,000 characters"),
    ],
)
def test_a_closure_without_end_names_the_growing_predicate(text, limits, message):
    with base(text) as kb, pytest.raises(LimitError, match=f"up/1 keeps growing.*{message}"):
        kb.derive(**limits)


def test_recursion_that_makes_no_values_has_no_limit():
    with base("on(0). on(Y) :- on(X), step(X, Y).") as kb:
        kb.add_facts("step", [(i, i + 1) for i in range(3000)])
        closure = kb.derive("on", max_rounds=5)
        assert closure.count("on") == 3001
        assert sum(1 for _ in closure.why("on(3000)").walk()) == 6001


def test_a_stopped_update_is_never_served():
    with base(":- dynamic top/1. up(0). up(Y) :- up(X), top(T), X < T, Y is X + 1.") as kb:
        before = kb.derive("up")
        kb.tell("top(1000000000).")
        with pytest.raises(TimeLimitError):
            kb.derive("up", max_rounds=10**9, timeout=0.1)
        with pytest.raises(InputError, match="Derive it again"):
            before.rows("up")
        kb.retract("top(_)")
        kb.tell("top(2).")
        assert kb.derive("up").rows("up") == [(0,), (1,), (2,)]


def test_a_sandbox_refuses_what_ask_would():
    with KnowledgeBase(sandbox=True) as kb:
        kb.tell("n(1). fine(X) :- n(X). peek(X) :- n(X), exists_directory('.').")
        assert kb.derive("fine").rows("fine") == [(1,)]
        with pytest.raises(PrologError, match="sandbox"):
            kb.derive("peek")


@pytest.mark.parametrize("odd", [[], [(7, 2.5)]])
def test_comparisons_on_a_column_of_several_blocks(odd):
    scores = [(i % 2200, i * i % 23 - 9) for i in range(3000)] + odd
    tests = [
        text
        for sign in ("<", "=<", ">", ">=")
        for limit in (-20, 0, 3, 2.5, 50)
        for text in (f"S {sign} {limit}", f"{limit} {sign} S")
    ]
    with KnowledgeBase() as kb:
        kb.add_facts("score", scores)
        kb.tell("\n".join(f"p{i}(X) :- score(X, S), {test}." for i, test in enumerate(tests)))
        for _ in range(2):
            closure = kb.derive()
            for i in range(len(tests)):
                assert closure.rows(f"p{i}") == sorted({(a["X"],) for a in kb.ask(f"p{i}(X)")})
            kb.retract("score(5, _)")


def test_updates_pass_through_aggregates():
    with base("p(X, N) :- w(X, _), aggregate_all(count, (r(X, Y), e(Y, _)), N).") as kb:
        kb.derive("p")
        for change in ("e(a, b).", "e(d, z).", "w(z, 1)."):
            kb.tell(change)
            expected = sorted((answer["X"], answer["N"]) for answer in kb.ask("p(X, N)"))
            assert kb.derive("p").rows("p") == expected


def test_a_sum_of_floats_is_in_standard_order_and_verifies():
    amounts = [(i, 1 / (i + 3)) for i in range(300)]
    with base(":- table a/2. a(I, V) :- v(I, V). p(S) :- aggregate_all(sum(V), a(_, V), S).") as kb:
        kb.add_facts("v", amounts[::-1])
        closure = kb.derive("p")
        *_, total = accumulate(value for _, value in amounts)
        assert closure.rows("p") == [(total,)]
        assert kb.verify(closure.why("p(S)"))
