import pytest

from zoglog import KnowledgeBase
from zoglog.errors import InputError, ZoglogWarning

MAX = "max(X, Y, X) :- X >= Y, !. max(_, Y, Y)."


def told(text):
    kb = KnowledgeBase()
    kb.tell(text)
    return kb


def test_zogs_hunt_gives_one_rule_over_variables(examples, tmp_path):
    kb = KnowledgeBase(examples / "zog" / "zog.pl")
    rule = kb.generalize("dies(game)")
    assert str(rule) == "dies(A) :- strikes(B, A), pointed(B), soft_skinned(A), alive(A)."
    assert [s.source for s in rule.proof.walk() if s.kind == "rule"] == [
        s.source for s in rule.example.walk() if s.kind == "rule"
    ]
    assert kb.generalize(kb.why("dies(Who)")).text == rule.text
    rule.draw(tmp_path / "both.txt")
    assert {"dies(game)", "dies(A)"} <= set((tmp_path / "both.txt").read_text().split())

    kb.learned.add(rule)
    assert rule in kb.learned
    assert kb.holds("dies(deer)")
    assert not kb.holds("dies(tortoise)")
    assert [each.hits for each in kb.learned] == [1]
    assert kb.why("dies(deer)").children[0].goal == "bleeds(deer)"


def test_constants_of_the_theory_stay_and_those_of_the_example_go(examples):
    kb = KnowledgeBase(examples / "arithmetic" / "arithmetic.pl")
    rule = kb.generalize("simplify(1*(0+x), R)")
    assert str(rule) == "simplify(1*(0+A), A) :- arithmetic_unknown(A)."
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
        (MAX, "max(3, 2, M)", "max(A, B, A) :- A >= B."),
        ("s(X, Y) :- ( X > 0 -> Y = up ; Y = down ).", "s(0, Y)", "s(A, down) :- \\+ A > 0."),
        ("d(X, Y) :- e(X, Z), Y is Z * 2. e(X, Y) :- Y is X + 1.", "d(1, Y)",
         "d(A, B) :- C is A+1, B is C*2."),
        ("v(X, Y) :- var(Y), Y = X.", "v(1, Y)", "v(A, B) :- var(B), B = A."),
        ("n(X, Y) :- \\+ m(X, Y), Y = b. m(z, z).", "n(a, Y)", "n(A, b) :- \\+ m(A, _)."),
        ("t(X) :- u(X), u(X), 1 < 2. u(X) :- f(X). f(a).", "t(a)", "t(A) :- f(A)."),
        (":- operational([u/1]). t(X) :- u(X). u(X) :- f(X). f(a).", "t(a)", "t(A) :- u(A)."),
        (":- table r/2. r(X, Y) :- r(X, Z), e(Z, Y). r(X, Y) :- e(X, Y). e(a, b). e(b, c).",
         "r(a, c)", "r(A, B) :- e(A, C), e(C, B)."),
        (":- dynamic seen/1. l(X) :- k(X). k(X) :- assertz(seen(X)).", "l(a)", "l(A) :- k(A)."),
    ],
)  # fmt: skip
def test_rules(theory, goal, rule):
    assert str(told(theory).generalize(goal)) == rule


@pytest.mark.parametrize(
    ("goal", "cause"),
    [("p(b)", "does not hold"), ("f(a)", "operational"), ("p(a), p(a)", "one call")],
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
