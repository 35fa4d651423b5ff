"""`verify` rejects what is false, accepts what is true, and survives an audit."""

import json
from pathlib import Path

import pytest

from zoglog import Explanation, KnowledgeBase
from zoglog.errors import VerificationError, ZoglogWarning

pytestmark = pytest.mark.filterwarnings("error::zoglog.errors.ZoglogWarning")

FORMATS = Path(__file__).parent.parent / "explanation/formats"


def edited(why, *swaps):
    text = json.dumps(why.to_dict())
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return Explanation.from_dict(json.loads(text))


@pytest.mark.parametrize(
    "rules",
    [
        "ok(P) :- (banned(P) -> !, fail ; fail).\nok(_).",
        "ok(P) :- (banned(P), !, fail ; true).",
        'ok(P) :- banned(P), debug(x, "no", []), !, fail.\nok(_).',
        "ok(P) :- free(P).\nfree(P) => \\+ banned(P).",
        "ok(P) :- catch((banned(P) -> throw(no) ; true), no, fail).",
    ],
)
@pytest.mark.parametrize("goal", ["ok(ann)", "ok(ann) ; true"])
def test_a_proof_for_one_person_is_none_for_another(kb, rules, goal):
    kb.tell(f"{rules}\nbanned(bob).")
    why = kb.why(goal)
    assert kb.verify(why)
    with pytest.raises(VerificationError, match="does not follow"):
        kb.verify(edited(why, ("ann", "bob")))


@pytest.mark.parametrize(
    "rule",
    [
        "pay(P) :- (tier(P, R) -> R > 10 ; fail).",
        "pay(P) :- once(tier(P, R)), R > 10.",
        "pay(P) :- tier(P, R), !, R > 10.",
        "pay(P) :- limit(1, tier(P, R)), R > 10.",
        ":- table low(_, min). low(P, R) :- tier(P, R). pay(P) :- low(P, R), R > 10.",
    ],
)
def test_a_new_first_solution_outdates_a_step_though_the_conclusion_stands(kb, rule):
    kb.tell(f":- dynamic tier/2.\n{rule}\ntier(ann, 20).\ntop :- pay(ann).\ntop.")
    why = kb.why("top")
    assert kb.holds("asserta(tier(ann, 5))") and kb.holds("top")
    with pytest.raises(VerificationError, match="does not follow"):
        kb.verify(why)


@pytest.mark.parametrize(
    "body",
    [
        "limit(1, order_by([desc(P)], bid(_, K, P)))",
        "once(order_by([desc(P)], bid(_, K, P)))",
        "order_by([desc(P)], bid(_, K, P)), !",
        "(order_by([desc(P)], bid(_, K, P)) -> true ; fail)",
        "distinct(K, order_by([desc(P)], bid(_, K, P)))",
        "limit(1, offset(1, order_by([desc(P)], bid(_, K, P))))",
        "call_nth(order_by([desc(P)], bid(_, K, P)), 1)",
        "once(findnsols(1, K-P, order_by([desc(P)], bid(_, K, P)), [K-_]))",
        "once(group_by(K, P, bid(_, K, P), _))",
        "limit(1, ranked(K))",
        "distinct(ranked(K))",
        "once(ranked(K))",
    ],
)
def test_a_better_solution_outdates_the_one_that_was_ranked_first(kb, body):
    kb.tell(
        f"""win(K) :- {body}.
        ranked(K) :- order_by([desc(P)], bid(_, K, P)).
        :- dynamic bid/3. bid(ann, crane, 100). bid(cy, crane, 90)."""
    )
    why = kb.why("win(K)")
    assert kb.verify(why)
    kb.tell("bid(bob, crane, 500).")
    assert kb.verify(kb.why("win(K)"))
    with pytest.raises(VerificationError, match="does not follow"):
        kb.verify(why)


def test_a_bid_that_is_no_better_outdates_nothing(kb):
    kb.tell(":- dynamic bid/3. bid(ann, crane, 100).")
    kb.tell("win(K) :- limit(1, order_by([desc(P)], bid(_, K, P))).")
    why = kb.why("win(K)")
    assert kb.holds("asserta(bid(bob, crane, 100)), asserta(bid(cy, crane, 5))") and kb.verify(why)


def test_a_guard_is_shown_with_the_arguments_that_it_ran_with(kb):
    kb.tell(":- dynamic bid/2. bid(ann, 100). win(W) :- bid(W, P), P > 200, !. win(none).")
    kb.tell("top(W) :- win(W).")
    asked, given = kb.why("top(W)"), kb.why("top(none)")
    assert "\\+ (bid(_, A), A>200)" in str(asked) and "\\+ (bid(none, A), A>200)" in str(given)
    assert kb.verify(edited(asked)) and kb.verify(edited(given))
    kb.tell("bid(bob, 500).")
    assert kb.verify(given)
    with pytest.raises(VerificationError):
        kb.verify(asked)


def test_a_new_first_solution_that_changes_nothing_is_no_fault(kb):
    kb.tell(":- dynamic tier/2.\nknown(P) :- tier(P, _), !.\ntier(ann, 20).")
    why = kb.why("known(ann)")
    assert kb.holds("asserta(tier(ann, 5))") and kb.verify(why)


@pytest.mark.parametrize(
    ("goal", "old", "new"),
    [
        ("approved(ann)", "ann scores 781", "ann scores 881"),
        ("approved(ann)", "loans.pl:3", "loans.pl:4"),
        ("approved(ann)", '"holds": true, "reason"', '"holds": false, "reason"'),
        ("approved(ann)", '"reason": "', '"reason": "not '),
        ("approved(ann)", '"goal": "score(ann, 780.5)', '"goal": "score(ann, 780.5) /* or not */'),
        ("approved(ann)", '"kind": "absent"', '"data": {"margin": 1}, "kind": "absent"'),
        ("approved(bob)", '"holds": false', '"holds": true'),
        ("approved(bob)", "850", "950"),
        ("approved(bob)", '"missing": ["', '"missing": ["bribe(bob)", "'),
        ("approved(bob)", "instead: ", "also: "),
        ("perfect", '"candidates": 2', '"candidates": 3'),
        ("perfect", "all 2", "all 3"),
        ("filled(X, Ps)", '"solutions": 1', '"solutions": 2'),
        ("filled(X, Ps)", "nonvar(_)", "nonvar(1)"),
    ],
)
def test_every_word_and_number_is_checked(goal, old, new):
    with KnowledgeBase(FORMATS / "loans.pl") as kb:
        why = edited(kb.why(goal))
        assert kb.verify(why)
        with pytest.raises(VerificationError):
            kb.verify(edited(why, (old, new)))


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        ("p(X) :- (e(_) ; e(X)), \\+ f(X). e(3). f(1).", "p(A)"),
        ("p(X) :- X @< 1, \\+ nonvar(X), X = 5.", "p(A)"),
        (":- dynamic bad/0. s(X, X) :- bad, !. s(_, b).", "s(A, B), var(A)"),
        (":- use_module(library(clpfd)). t :- [A, B] ins 1..2, A + B #= 3, A * A #= B * B.", "t"),
        (":- use_module(library(clpfd)). t(L) :- L ins 1..2, all_different(L), label(L).",
         "t([_, _, _])"),
        (":- module(m, [keep/2]). :- meta_predicate keep(1, +). keep(P, X) :- call(P, X).",
         "keep(integer, a)"),
        ("t(T) :- with_output_to(codes(T), forall(between(1, 100, _), write(x))).", "t(T)"),
        ("t.", "numlist(1, 3000, L), length(L, _)"),
        ("number('$VAR'(N), N) :- N >= 0.", "number('$VAR'(0), N)"),
        ("len([], 0). len([_|T], N) :- len(T, M), !, N is M + 1.", "numlist(1, 999, L), len(L, _)"),
    ],
)  # fmt: skip
def test_a_true_explanation_verifies(kb, rules, goal):
    kb.tell(rules)
    why = edited(kb.why(goal))
    assert why.holds == kb.holds(goal) and kb.verify(why)


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        (":- dynamic m/2. sq(X, Y) :- m(X, Y), !. sq(X, Y) :- Y is X * X, assertz(m(X, Y)).",
         "sq(3, Y)"),
        ("t(T) :- open(none, write, S, []), close(S), T = 1.", "t(T)"),
        (":- dynamic job/1. job(1). job(2). next(J) :- retract(job(J)), J > 0.", "next(J)"),
        (":- use_module(library(chr)).\n:- chr_constraint rain/0, wet/0.\nrain ==> wet.", "rain"),
    ],
)  # fmt: skip
def test_a_step_that_rests_on_a_side_effect_needs_trust(tmp_path, rules, goal):
    made = tmp_path / "made"
    (path := tmp_path / "rules.pl").write_text(rules.replace("none", f"'{made}'") + "\n")
    with KnowledgeBase(path) as kb:
        why = edited(kb.why(goal))
        made.unlink(missing_ok=True)
        with pytest.raises(VerificationError, match="side effect, so verify cannot check"):
            kb.verify(why)
        assert kb.verify(why, trust_effects=True)
        assert "suspension" not in str(why) and not made.exists()
        if "9" in why.goal:
            with pytest.raises(VerificationError, match="does not follow"):
                kb.verify(edited(why, ("9", "8")), trust_effects=True)


def test_a_comparison_is_not_rounded_into_its_opposite(kb):
    assert str(kb.why("16000.004 =< 16000")) == "✗ 16000.004 =< 16000"
    assert str(kb.why("19999.999 < 20000")) == "19999.999 < 20000"


def test_what_has_moved_is_reported(tmp_path, cli):
    rules, scores, saved = (tmp_path / name for name in ("r.pl", "s.csv", "why.json"))
    text = ":- facts(score, 's.csv').\nok(P) :- score(P, S), S > 750, !.\n"
    rules.write_text(text)
    scores.write_text("name,score\nann,780\n")
    assert cli("why", rules, "ok(ann)", "-o", saved).exit_code == 0
    rules.write_text("% A comment.\n" + text)
    scores.write_text("name,score\nbob,1\nann,780\n")
    assert cli("verify", rules, saved).output.splitlines() == [
        "The proof is right.",
        "ok(ann) has moved from r.pl:2 to r.pl:3.",
        "score(ann, 780) has moved from s.csv row 2 to s.csv row 3.",
    ]
    rules.write_text(text + "ok(cy).\n")
    with KnowledgeBase(rules) as kb, pytest.warns(ZoglogWarning, match="rules have changed"):
        assert kb.verify(Explanation.read(saved))


def test_saved_files_of_each_version_verify():
    lines = (FORMATS / "loans-1.jsonl").read_text().splitlines()
    old = [Explanation.from_dict(json.loads(line)) for line in lines]
    later = Explanation.read(FORMATS / "explanation-2.json")
    with KnowledgeBase(FORMATS / "loans.pl") as kb, pytest.MonkeyPatch.context() as patch:
        patch.setattr("warnings.warn", lambda *_, **__: None)  # their reasons may be reworded
        assert all(map(kb.verify, [*old, later]))
        with pytest.raises(VerificationError, match="sentence"):
            kb.verify(edited(old[0], ("scores 781", "scores 881")))


def test_plain_swipl_says_when_it_must_trust(swipl, tmp_path):
    (path := tmp_path / "r.pl").write_text(":- dynamic j/1.\nj(1).\nnext(J) :- retract(j(J)).\n")
    refused = "catch(verify(P), error(zoglog(_, bad_step(_, _, _, Why)), _), print(Why))"
    goal = f"why(next(_), P), {refused}, verify(P, [trust_effects(true)])"
    assert swipl(goal, path) == "side_effect"
