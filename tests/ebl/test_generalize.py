import csv
import random

import pytest

from zoglog import KnowledgeBase
from zoglog.errors import InputError, ZoglogWarning

MAX = "max(X, Y, X) :- X >= Y, !. max(_, Y, Y)."


def told(text):
    kb = KnowledgeBase()
    kb.tell(text)
    return kb


def line(rule):
    return " ".join(str(rule).split())


def test_zogs_hunt_gives_one_rule_over_variables(examples, tmp_path):
    kb = KnowledgeBase(examples / "zog" / "zog.pl")
    rule = kb.generalize("dies(game)")
    assert str(rule) == (
        "dies(Animal) :-\n    strikes(Weapon, Animal),\n    pointed(Weapon),\n"
        "    soft_skinned(Animal),\n    alive(Animal)."
    )
    assert [s.source for s in rule.proof.walk() if s.kind == "rule"] == [
        s.source for s in rule.example.walk() if s.kind == "rule"
    ]
    assert kb.generalize(kb.why("dies(Who)")).text == rule.text
    rule.draw(tmp_path / "both.txt")
    assert {"dies(game)", "dies(Animal)"} <= set((tmp_path / "both.txt").read_text().split())

    kb.learned.add(rule)
    assert rule in kb.learned
    assert kb.holds("dies(deer)")
    assert not kb.holds("dies(tortoise)")
    assert [each.hits for each in kb.learned] == [1]
    assert kb.why("dies(deer)").children[0].goal == "bleeds(deer)"


def test_constants_of_the_theory_stay_and_those_of_the_example_go(examples):
    kb = KnowledgeBase(examples / "arithmetic" / "arithmetic.pl")
    rule = kb.generalize("simplify(1*(0+x), R)")
    assert line(rule) == "simplify(1*(0+Simple), Simple) :- arithmetic_unknown(Simple)."
    kb.learned.add(rule)
    assert kb.once("simplify(2*(3+4), R)") == {"R": 14}


def test_the_ten_expressions_take_10_steps_and_not_18(examples):
    kb = KnowledgeBase(examples / "arithmetic" / "arithmetic.pl")
    ten = [f"1*(0+{name})" for name in "abcdehij"] + ["1*f", "0+g"]
    steps = [s for e in ten for s in kb.why(f"simplify({e}, R)").walk()]
    assert sum(step.goal.startswith("rewrite(") for step in steps) == 18
    for example in ("1*(0+x)", "1*y", "0+u"):
        kb.learned.add(kb.generalize(f"simplify({example}, R)"))
    assert [kb.once(f"simplify({e}, R)")["R"] for e in ten] == list("abcdehijfg")
    assert sorted(rule.hits for rule in kb.learned) == [1, 1, 8]


@pytest.mark.parametrize(
    ("theory", "goal", "rule"),
    [
        (MAX, "max(1, 2, M)", "max(A, B, B) :- \\+ A >= B."),
        (MAX, "max(3, 2, M)", "max(X, Y, X) :- X >= Y."),
        ("s(X, Y) :- ( X > 0 -> Y = up ; Y = down ).", "s(0, Y)", "s(X, down) :- \\+ X > 0."),
        ("d(X, Y) :- e(X, Z), Y is Z * 2. e(X, Y) :- Y is X + 1.", "d(1, Y)",
         "d(X, Y) :- Z is X+1, Y is Z*2."),
        ("v(X, Y) :- var(Y), Y = X.", "v(1, Y)", "v(X, Y) :- var(Y), Y = X."),
        ("n(X, Y) :- \\+ m(X, Y), Y = b. m(z, z).", "n(a, Y)", "n(X, b) :- \\+ m(X, _)."),
        ("t(X) :- u(X), u(X), 1 < 2. u(X) :- f(X). f(a).", "t(a)", "t(X) :- f(X)."),
        (":- operational([u/1]). t(X) :- u(X). u(X) :- f(X). f(a).", "t(a)", "t(X) :- u(X)."),
        (":- table r/2. r(X, Y) :- r(X, Z), e(Z, Y). r(X, Y) :- e(X, Y). e(a, b). e(b, c).",
         "r(a, c)", "r(X, Y) :- e(X, Z), e(Z, Y)."),
        (":- dynamic seen/1. l(X) :- k(X). k(X) :- assertz(seen(X)).", "l(a)", "l(X) :- k(X)."),
        ("s --> n, [runs]. n --> [kim].", "phrase(s, [kim, runs])", "s([kim, runs|A], A)."),
        ("p(X) :- f(X). q(Y) :- g(Y). f(a). g(a).", "p(a), q(a)", "p_and_q(X) :- f(X), g(X)."),
        ("p(X) :- X > 1, X > 2 + 3, X >= 0.", "p(9)", "p(X) :- X > 5."),
        ("p(X) :- f(X), g(X). f(a). g(b).", "p(a)", "p(X) :- \\+ g(X), !, fail."),
        ("p(K) :- t(K, N), N < 5. t(a, 9). t(b, 1).", "p(a)", "p(K) :- t(K, N), N >= 5, !, fail."),
        ("p(K) :- t(K, N), N < 5. t(a, 9). t(a, 8).", "p(a)",
         "p(K) :- \\+ (t(K, N), N < 5), !, fail."),
        ("p(K) :- n(K, N), N > 1. n(K, N) :- aggregate_all(count, t(K, _), N). t(a, 9).", "p(a)",
         "p(K) :- n(K, N), N =< 1, !, fail."),
    ],
)  # fmt: skip
def test_rules(theory, goal, rule):
    assert line(told(theory).generalize(goal)) == rule


@pytest.mark.parametrize(
    ("goal", "cause"),
    [("f(a)", "operational"), ("1 < 2", "an example is a call")],
)
def test_what_cannot_be_generalized_says_why(goal, cause):
    with pytest.raises(InputError, match=cause):
        told("p(X) :- f(X). f(a).").generalize(goal)


def test_a_rule_whose_proof_has_a_side_effect_is_not_used():
    kb = told(":- dynamic seen/1. p(X) :- f(X), assertz(seen(X)). f(a). f(b).")
    rule = kb.generalize("p(a)")
    with pytest.warns(ZoglogWarning, match="side effect"):
        assert kb.learned.add(rule) is None
    assert kb.holds("p(b)")
    assert [answer["X"] for answer in kb.ask("seen(X)")] == ["a", "b"]


def test_a_rule_of_an_earlier_theory_is_refused():
    kb = told("p(X) :- f(X). f(a). g(b).")
    rule = kb.generalize("p(a)")
    kb.tell("p(X) :- g(X).")
    kb.retract("p(X) :- f(X)")
    with pytest.raises(InputError, match="does not hold any more"):
        kb.learned.add(rule)


@pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
def test_eligibility_rules_are_short_and_hold_of_other_applicants(examples):
    kb = KnowledgeBase(examples / "eligibility" / "eligibility.pl")
    header, *rows = csv.reader((examples / "eligibility/applicants.csv").read_text().splitlines())
    rules = [kb.generalize("eligible(A)", A=row[0]) for row in rows]
    assert max(len(rule.conditions) for rule in rules) <= 25
    assert all(str(rule).count("\n    application{") == 1 for rule in rules if rule.example.holds)

    rng = random.Random(0)
    crossed = [
        [f"x{n}", *(rng.choice(rows if rng.random() < 0.25 else [row])[i] for i in range(1, 15))]
        for n, row in enumerate(rows * 20)
    ]
    typed = [[int(c) if c.isdigit() else c or None for c in row] for row in crossed]
    kb.add_facts("application", typed, header=header)
    eligible = {answer["A"] for answer in kb.ask("eligible(A)")}
    for rule in rules:
        name = str(rule).split("(")[1].split(")")[0]
        body = ", ".join(rule.conditions)
        covered = {answer[name] for answer in kb.ask(f"applicant({name}), \\+ \\+ ({body})")}
        assert covered
        assert covered <= eligible if rule.example.holds else not covered & eligible, rule
