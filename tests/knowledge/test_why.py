import random
from collections import deque

import pytest

from zoglog import Explanation, KnowledgeBase
from zoglog.errors import VerificationError

PROGRAM = r"""
    :- use_module(library(clpfd)).
    :- use_module(library(dcg/basics)).
    :- dynamic counter/1, banned/1.
    age(ann, 30).  age(bob, 17).  age(cy, 45).
    banned(cy).
    max(X, Y, X) :- X >= Y, !.
    max(_, Y, Y).
    adult(P) :- age(P, A), A >= 18.
    allowed(P) :- adult(P), \+ banned(P).
    band(P, B) :- age(P, A), ( A < 18 -> B = minor ; A < 40 -> B = young ; B = old ).
    either(P) :- ( banned(P), age(P, 0) ; banned(P), adult(P) ).
    soft(P) :- ( adult(P) *-> P \== ann ; fail ).
    adults(Ps) :- findall(P, adult(P), Ps).
    total(T) :- aggregate_all(sum(A), age(_, A), T).
    group(B, Ps) :- setof(P, band(P, B), Ps).
    oldest(P) :- aggregate(max(A, Q), age(Q, A), max(_, P)).
    all_known :- forall(banned(P), age(P, _)).
    twice(G, X) :- call(G, X), call(G, X).
    greeting --> [hello], who.
    who --> [world] | [P], { adult(P) }.
    safe(X, Y) :- catch(Y is 1 // X, error(evaluation_error(_), _), Y = none).
    pair(X, Y) :- [X, Y] ins 0..9, X + Y #= 10, X #> Y, label([X, Y]).
    fresh(X) :- var(X), X = 1.
    count(0, []).
    count(N, [_|T]) :- count(M, T), N is M + 1.
    :- table fib/2, cost(_, min), sum(sum).
    fib(0, 0).  fib(1, 1).
    fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.
    cost(a, 0).  cost(b, 5).  cost(b, C) :- cost(a, D), C is D + 1.  cost(a, C) :- cost(b, C).
    sum(X) :- age(_, X).
    size(N, S), N > 2 => S = big.
    rash :- adult(_), throw(oops).
"""

GOALS = [
    "max(1, 2, M)", "max(2, 1, M)", "allowed(P)", "band(cy, B)", "either(P)", "soft(P)",
    "adults(Ps)", "total(T)", "group(young, Ps)", "group(B, Ps)", "oldest(P)", "all_known",
    "twice(adult, P)", "phrase(greeting, [hello, cy])", "phrase(integer(N), `12`)", "safe(0, Y)",
    "safe(1, Y)", "pair(X, Y)", "fresh(X)", "fib(30, F)", "cost(b, C)", "sum(S)", "size(3, S)",
    "maplist(adult, [ann, P])", "foldl(max, [1, 3, 2], 0, M)", "include(adult, [bob, cy], Ps)",
    "maplist([_X]>>adult(_X), [ann])", "once(adult(P)), ignore(banned(P))", "not(banned(ann))",
    "distinct(P, adult(P))", "order_by([desc(A)], age(P, A))", "X = f(_Y), X \\= a", "true",
    "numlist(1, 300, _L), count(N, _L)", "G = adult(P), G", 'X = "text", Y = \'a b\' - (-1)',
    "findall(L, (member(L, [[a], [], [a]]), count(_, L)), Ls)",
    "aggregate_all(count, fib(5, _), N)", "dif(P, ann), adult(P)", "X = (dynamic), X \\== (-)",
]  # fmt: skip

FAILING = [
    "allowed(cy)", "allowed(bob)", "band(ann, old)", "adults([])", "either(ann)", "group(no, _)",
    "forall(age(P, _), adult(P))", "maplist(adult, [ann, bob])", "phrase(greeting, [hello, bob])",
    "pair(1, _)", "fib(3, 9)", "adult(P), P == bob", "fail", "soft(ann)",
    "catch(rash, _, fail)", "\\+ adult(_)",
]  # fmt: skip


@pytest.fixture(scope="module")
def program():
    kb = KnowledgeBase()
    kb.tell(PROGRAM)
    return kb


@pytest.mark.parametrize("goal", GOALS)
def test_why_proves_the_first_answer_and_verify_accepts_it(program, goal):
    why = Explanation.from_dict(program.why(goal).to_dict())
    assert why.holds and program.verify(why)
    same = f"_Asked = ({goal}), once(_Asked), term_to_atom(_Shown, Text), _Shown =@= _Asked"
    assert program.holds(same, Text=why.goal)


@pytest.mark.parametrize("goal", FAILING)
def test_why_explains_a_failure(program, goal):
    why = program.why(goal)
    assert why.kind == "failed" and not why and program.verify(why)
    assert why.children or "fail" in goal


def test_the_steps_have_kinds_sources_and_values(program):
    assert [(s.kind, s.goal, s.source) for s in program.why("allowed(ann)").walk()] == [
        ("rule", "allowed(ann)", "told:10"),
        ("rule", "adult(ann)", "told:9"),
        ("fact", "age(ann, 30)", "told:5"),
        ("test", "30 >= 18", None),
        ("absent", "\\+ banned(ann)", None),
    ]
    (total,) = program.why("total(T)").children
    assert (total.kind, total.data, len(total.children)) == ("aggregate", {"solutions": 3}, 3)
    assert program.why("max(1, 2, M)").children[0].goal == "\\+ 1 >= 2"
    assert str(program.why("30 * 2 > 50")) == "60 > 50 (30*2 > 50)"
    assert (
        str(program.why("X is 1 / 3, X > 0.3333333").children[1])
        == "0.3333333333333333 > 0.3333333"
    )


def test_a_tie_does_not_depend_on_a_tables_order(kb):
    kb.tell(":- table path/2. path(X, Y) :- edge(X, Y). path(X, Y) :- path(X, Z), edge(Z, Y).")
    middles = [f"via{n:02}" for n in range(40)]
    kb.add_facts("edge", [edge for via in middles[::-1] for edge in (("a", via), (via, "z"))])
    assert kb.why("path(a, z)").children[0].goal == "path(a, via00)"
    assert kb.why("path(a, nowhere)").children[0].children[0].goal == "path(a, via00)"


def test_a_repeated_subproof_is_stored_once(program):
    steps = program.why("fib(90, F)").walk()
    assert sum(step.goal.startswith("fib(") for step in steps) == 91


def test_side_effects_run_once(kb, capfd):
    kb.tell("""
        :- dynamic runs/1, rule/1.
        tick :- assertz(runs(x)), write(tick).
        :- table tabled/0.
        tabled :- tick.
        learns(X) :- assertz((rule(Y) :- Y = 1, !)), rule(X).
        fails :- findall(x, tick, _), \\+ (tick, fail), maplist([_]>>tick, [1]), 1 > 2.
    """)
    for goal, runs in (("tick", 1), ("tabled", 1), ("fails", 3)):
        why = kb.why(goal)
        assert kb.verify(why)
        assert (kb.retract("runs(_)"), capfd.readouterr().out) == (runs, "tick" * runs)
    assert "1 > 2" in why.reason
    assert kb.why("learns(X)").children[1].children[0].goal == "1 = 1"


@pytest.mark.parametrize(
    "recursion",
    ["path(X, Z), edge(Z, Y)", "edge(X, Z), path(Z, Y)", "path(X, Z), path(Z, Y)", "hop(X, Y)"],
)
@pytest.mark.parametrize("seed", range(4))
def test_tabled_proofs_have_least_height(kb, recursion, seed):
    draw = random.Random(seed)
    edges = sorted({(draw.randrange(25), draw.randrange(25)) for _ in range(45)})
    kb.tell(f""":- table path/2. path(X, Y) :- {recursion}. path(X, Y) :- edge(X, Y).
        hop(X, Y) :- edge(X, Z), path(Z, Y).""")
    kb.add_facts("edge", edges)
    start = edges[0][0]
    distance, queue = {}, deque([(start, 0)])
    while queue:
        node, steps = queue.popleft()
        for after in (b for a, b in edges if a == node and b not in distance):
            distance[after] = steps + 1
            queue.append((after, steps + 1))

    def height(step):
        return 1 + max(map(height, step.children), default=0)

    for node in range(25):
        why = kb.why("path(A, B)", A=start, B=node)
        assert why.holds == (node in distance) and kb.verify(why)
        if why:
            n = distance[node]
            doubled = recursion == "path(X, Z), path(Z, Y)"
            least = 2 * n if "hop" in recursion else (n - 1).bit_length() + 2 if doubled else n + 1
            assert height(why) == least


@pytest.mark.parametrize("goal", ["down(100000)", "numlist(1, 100000, _L), walk(_L)", "far(30000)"])
def test_a_very_deep_proof_prints_abridged(kb, goal):
    kb.tell("""
        down(0) :- !.  down(N) :- M is N - 1, down(M).
        walk([]).  walk([_|T]) :- walk(T).
        :- table far/1.  far(0).  far(Y) :- far(X), next(X, Y).
    """)
    kb.add_facts("next", [(n, n + 1) for n in range(30_000)])
    why = kb.why(goal)
    assert sum(1 for _ in why.walk()) > 60_000
    assert len(str(why).splitlines()) <= 200 and kb.verify(why)


LOANS = """
    approved(P) :- guarantor(P, _), resident(P).
    approved(P) :- income(P, I), I >= 90000.
    approved(P) :- score(P, S), S >= 750, income(P, _).
    score(ann, 720).  income(ann, 30000).  resident(bob).  guarantor(bob, cy).
    status(ann, retired).
    worker(P) :- status(P, employed).
    rate(P, low) :- score(P, _), !, resident(P).
    rate(_, low).
    plain(P) :- \\+ resident(P), guarantor(P, cy).
    :- template(score(P, S), "~w scores ~D", [P, S]).
"""


def test_a_failure_shows_each_clause_nearest_miss_first(kb):
    kb.tell(LOANS)
    why = kb.why("approved(ann)")
    failed = [next(step for step in way.children if not step.holds) for way in why.children]
    assert [step.goal for step in failed] == [
        "720 >= 750",
        "30000 >= 90000",
        "guarantor(ann, _)",
    ]
    assert why.children[0].children[0].text == "ann scores 720"
    assert "ann scores 720, but at least 750 is needed" in why.reason
    assert "instead: status(ann, retired)" in str(kb.why("worker(ann)"))
    assert "the cut in an earlier clause" in str(kb.why("rate(ann, low)"))


def test_the_missing_facts_are_fewest_and_would_work(kb):
    kb.tell(LOANS + "both(P) :- worker(P), resident(P). never(P) :- resident(P), plain(P).")
    assert kb.why("both(bob)").data["missing"] == ["status(bob, employed)"]
    assert kb.why("both(ann)").data["missing"] == ["status(ann, employed)", "resident(ann)"]
    assert "missing" not in kb.why("never(ann)").data
    assert not kb.holds("resident(ann)")


def test_why_many_is_why_for_each_row(kb):
    kb.tell(LOANS)
    people = ["ann", "bob"]
    whys = kb.why_many("approved(P)", {"p": people}, suggest=True)
    assert whys == [kb.why("approved(P)", P=person) for person in people]


@pytest.mark.parametrize("goal", [goal.replace("fib(30", "fib(6") for goal in GOALS[:21]])
def test_verify_rejects_each_alteration(program, goal):
    rows = program.why(goal).steps()
    for number, (kind, text, source, _, _, children) in enumerate(rows):
        changes = [(1, "age(ann, 31)"), (1, text.replace("ann", "bob")), (0, "failed")]
        changes += [(2, "told:1")] if source else []
        if kind == "rule" and not rows[children[-1]][4].get("guard"):
            changes += [(5, children[:-1]), (5, [*children, children[-1]]), (0, "test")]
        for field, value in changes:
            altered = [list(row) for row in rows]
            altered[number][field] = value
            if altered != rows:
                with pytest.raises(VerificationError, match="does not follow"):
                    program.verify(Explanation.from_steps(altered))


def test_verify_rejects_what_a_cut_rules_out(program):
    forged = Explanation("max(2, 1, 1)", "fact", source="told:8", data={"query": "max(2, 1, _)"})
    with pytest.raises(VerificationError, match="cut"):
        program.verify(forged)


def test_verify_rejects_a_proof_that_rests_on_itself(kb):
    kb.tell("p :- p.")
    with pytest.raises(VerificationError, match="itself"):
        kb.verify(Explanation.from_steps([["rule", "p", "told:1", None, {}, [0]]]))


def test_verify_sees_what_has_changed_since(kb):
    kb.tell(LOANS + "guarantor(di, cy).")
    proof, negation, failure = map(kb.why, ("approved(bob)", "plain(di)", "approved(di)"))
    kb.retract("guarantor(bob, _)")
    kb.tell("resident(di).")
    for why, step in ((proof, "guarantor"), (negation, "resident"), (failure, "approved")):
        with pytest.raises(VerificationError, match=step):
            kb.verify(why)


def test_verify_rejects_a_reworded_step(kb):
    kb.tell(LOANS)
    why = kb.why("score(ann, _)")
    why.text = "ann scores 800"
    with pytest.raises(VerificationError, match="sentence"):
        kb.verify(why)


def test_plain_swipl_prints_the_same_trees(kb, swipl, tmp_path):
    path = tmp_path / "p.pl"
    path.write_text((PROGRAM + LOANS).replace("  age(", "\nage("))
    kb.load(path)
    goals = [
        "allowed(P)",
        "fib(5, F)",
        "pair(X, Y)",
        "group(B, Ps)",
        "approved(ann)",
        "worker(ann)",
    ]
    each = ", ".join(f"\\+ \\+ (ignore(why({goal})), true)" for goal in goals)
    checked = ", ".join(f"\\+ \\+ (why({goal}, Proof), verify(Proof))" for goal in goals)
    assert swipl(f"{each}, {checked}", path) == "".join(f"{kb.why(goal)}\n" for goal in goals)


def test_rows_of_a_batch_share_searches_but_each_gets_its_own_explanation(kb):
    kb.tell("""
        rate(2020, 5).  rate(2024, 7).  rate(2030, 9).
        current(R) :- aggregate_all(max(X), (rate(Y, X), Y =< 2025), R).
        barred(P) :- P > 8, P mod 2 =:= 0.
        passes(P) :- current(R), \\+ barred(P), P >= R.
    """)
    together = kb.why_many("passes(P)", {"P": list(range(5, 12))}, suggest=True)
    assert [why.to_dict() for why in together] == [
        kb.why("passes(P)", P=number).to_dict() for number in range(5, 12)
    ]
    kb.tell("rate(2031, 11).")
    assert "2031" in str(kb.why_many("passes(P)", {"P": [7]})[0])


def test_a_suggestion_whose_first_candidate_does_not_hold_is_still_found(kb):
    kb.tell("""
        :- dynamic a/1, b/1.
        ok(X) :- a(X), \\+ a(X).
        ok(X) :- b(X).
    """)
    assert kb.why("ok(1)").data["missing"] == ["b(1)"]
