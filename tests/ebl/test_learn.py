"""Learning from past queries: the example domains, the reports and the command."""

import json
import re

import pytest

from benchmarks.ebl_workloads import WORKLOADS
from zoglog import KnowledgeBase, ZoglogError
from zoglog.errors import InputError

COUNTING = """
count(0, done) :- !.
count(N, Result) :- M is N - 1, count(M, Result).
job(Name, Result) :- atom(Name), count(2000, Result).
pick(X, X). pick(_, other).
both(Name, Result) :- pick(Name, _), job(Name, Result).
"""


def told(text):
    kb = KnowledgeBase()
    kb.tell(text)
    return kb


@pytest.mark.parametrize("work", WORKLOADS, ids=lambda work: work.name)
def test_domains_answer_as_plain_prolog_does(work):
    kb = KnowledgeBase(work.path)
    plain = told(re.sub(r"(?m)^:- learnable.*$", "", work.path.read_text()))
    for name, facts in work.facts.items():
        kb.add_facts(name, facts)
        plain.add_facts(name, facts)
    assert kb.learn(work.goal, work.rows(40, seed=1), keep="all")
    fresh = work.rows(100, seed=2)
    assert kb.ask_many(work.goal, fresh) == plain.ask_many(work.goal, fresh)
    assert sum(rule.hits for rule in kb.learned) >= 5


def test_a_finite_theory_is_completed_so_that_failures_are_answered_too(examples):
    kb = KnowledgeBase(examples / "access" / "access.pl")
    report = kb.learn(["allowed(ann, read, welcome)"], keep="all")
    assert report.predicates == {"allowed(+, +, +)": "complete"}
    kb.tell("role(eve, auditor). role(eve, lead). role(zed, stranger).")
    asked = [("eve", "write", "q3_payroll"), ("eve", "delete", "parser"), ("zed", "fly", "none")]
    answers = [kb.holds("allowed(U, A, D)", U=u, A=a, D=d) for u, a, d in asked]
    assert answers == [False, True, False]
    assert sum(rule.hits for rule in kb.learned) == 3


def test_a_rule_that_saves_thousands_of_steps_is_kept_and_reported():
    kb = told(":- learnable(job(+, -))." + COUNTING)
    report = kb.learn("both(Name, R)", [{"name": f"n{number}"} for number in range(12)])
    assert (report.trained, report.held_out) == (8, 4)
    assert ("job(A, done) :- atom(A).", 4) in [(rule.text, rule.hits) for rule in report.rules]
    assert "job(A, done) :- atom(A)." in str(report)
    assert report.speedup > 0


def test_rules_that_no_held_out_query_uses_are_dropped():
    kb = told(":- learnable(len(+, -)). len([], 0). len([_|T], s(N)) :- len(T, N).")
    report = kb.learn(["len([a], N)", "len(none, N)"])
    assert (bool(report), report.speedup, len(kb.learned)) == (False, 1.0, 0)
    assert "No new rule paid" in str(report)


def test_subproofs_serve_larger_problems(examples):
    kb = KnowledgeBase(examples / "derivatives" / "derivatives.pl")
    kb.learn(["derivative(exp(sin(x)^2), x, D)"], keep="all")
    answer = kb.once("derivative(log(sin(t)^2), t, D)")
    assert str(answer["D"]).replace(" ", "") == "1/sin(t)^2*(2*sin(t)*cos(t))"
    assert [str(rule) for rule in kb.learned if rule.hits] == [
        "derivative(sin(A)^2, A, 2*sin(A)*cos(A)) :- atom(A)."
    ]


def test_learning_runs_no_side_effect_and_skips_none():
    kb = told(
        ":- dynamic seen/1. :- learnable(p(+, -)). "
        "p(X, no) :- X > 5, assertz(seen(X)), fail. p(X, Y) :- Y is X + 1."
    )
    goals = [f"p({number}, Y)" for number in range(10)]
    kb.learn(goals)
    kb.learn(goals, keep="all")
    assert not kb.holds("seen(_)")
    assert [kb.once(goal)["Y"] for goal in goals] == list(range(1, 11))
    assert [answer["X"] for answer in kb.ask("seen(X)")] == [6, 7, 8, 9]
    assert [rule.hits for rule in kb.learned] == [6]


def test_running_out_of_solutions_does_not_take_the_else_of_a_soft_cut():
    kb = told("p(X) :- ( f(X, Y) *-> Y == b ; true ). f(some, a).")
    kb.learn(["p(some)", "p(none)"], keep="all")
    assert (kb.holds("p(some)"), kb.holds("p(none)")) == (False, True)


def test_a_cut_discards_the_inner_lookups_solutions_and_not_the_outer():
    kb = told(
        ":- learnable(p(+, -)). p(X, Y) :- f(X, Y), first(Y, Z), Z == good. "
        "first(Y, Z) :- f(Y, Z), !. f(a, b). f(a, c). f(b, bad). f(b, good). f(c, good)."
    )
    kb.learn(["p(a, Y)"], keep="all", complete=False)
    assert kb.once("p(a, Y)") == {"Y": "c"}
    assert [rule.hits for rule in kb.learned] == [1]


def test_an_error_of_an_earlier_clause_is_not_skipped():
    kb = told("p(X) :- 1 / X > 5. p(X) :- integer(X).")
    kb.learn(["p(3)"], keep="all", complete=False)
    assert kb.holds("p(4)")
    with pytest.raises(ZoglogError, match="zero_divisor"):
        kb.holds("p(0)")


def test_model_goals_stay_in_the_rule(examples):
    kb = told(
        f":- model(net, bayes_net('{examples.as_posix()}/burglary/burglary.bif')). "
        "likely(State, Least) :- chance(State, P), P > Least. "
        "chance(State, P) :- probability(net, burglary=State, [], P)."
    )
    state = kb.once("likely(S, 0.5)")["S"]
    rule = kb.learned.add(kb.generalize("likely(S, 0.5)", S=state))
    assert "probability(net, burglary=A, [], C)" in str(rule)
    assert kb.holds("likely(S, 0.6)", S=state)
    assert not kb.holds("likely(S, 0.99999)", S=state)
    assert kb.learned[0].hits == 1


def test_profile_counts_calls_and_advises_only_what_loses_no_answer():
    profile = told(COUNTING).profile(["both(a, R)", "both(b, R)"])
    entries = {entry.predicate: entry for entry in profile.entries}
    assert {name: entry.calls for name, entry in entries.items()} == {
        "both/2": 2,
        "job/2": 2,
        "count/2": 4002,
    }
    assert entries["job/2"].declaration == ":- learnable(job(+, -))."
    several = told("p(X, Y) :- member(Y, [X, b]).").profile(["p(a, Y)"])
    assert (several.entries[0].advice, several.suggestions) == ("several", [])


def test_bad_requests_say_what_is_wrong():
    kb = told(COUNTING)
    assert "declared :- learnable" in str(kb.learn(["job(a, R)"] * 3))
    with pytest.raises(InputError, match="no queries"):
        kb.learn([])
    with pytest.raises(InputError, match="'paying' or 'all'"):
        kb.learn(["job(a, R)"], keep="some")
    with pytest.raises(ZoglogError, match="jbo/2"):
        kb.learn(["jbo(a, R)"])
    with pytest.raises(InputError, match="side effects"):
        kb.profile(["print(a)"])


def test_the_command_learns_saves_and_profiles(cli, examples, tmp_path):
    rules, saved = examples / "access" / "access.pl", tmp_path / "learned.pl"
    each = ["--goal", "allowed(User, Action, Document)", "--each", rules.with_name("requests.csv")]
    result = cli("learn", rules, *each, "--keep", "all", "-o", saved, "--json")
    assert result.exit_code == 0
    assert KnowledgeBase(rules).learned.load(saved) == len(json.loads(result.stdout)["rules"])
    assert "granted/3" in cli("learn", rules, *each, "--profile").stdout

    (tmp_path / "queries.txt").write_text("% log\n\nrole(ann, R).\n")
    assert cli("learn", rules, "--queries", tmp_path / "queries.txt").exit_code == 1
    assert cli("learn", rules).exit_code == 2
    (own := tmp_path / "own.pl").write_text("a.\n")
    assert cli("learn", own, "--goal", "a", "-o", own).exit_code == 2
    assert own.read_text() == "a.\n"
