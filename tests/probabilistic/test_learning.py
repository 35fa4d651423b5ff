"""Learning the probabilities of t(_):: clauses."""

import re
from math import log

import pytest

from zoglog import KnowledgeBase
from zoglog.errors import ImpossibleEvidenceError, InputError, ZoglogWarning
from zoglog.probabilistic import exact


def base(text):
    kb = KnowledgeBase()
    kb.tell(text)
    return kb


def log_likelihood(text, examples):
    kb = base(text)
    goals = [", ".join(g if v else f"\\+{g}" for g, v in each.items()) for each in examples]
    return sum(log(kb.probabilities(goal, {})[goal]) for goal in goals)


def test_what_is_fully_observed_gets_its_frequency():
    kb = base("t(_)::a; t(_)::b; 0.2::c. t(0.9)::d :- a. t(_, X)::f(X) :- member(X, [1, 2]).")
    examples = [
        {"a": True, "d": True, "f(1)": True},
        {"a": True, "d": False, "f(1)": False, "f(2)": True},
        {"a": True, "d": False, "f(2)": None},
        {"b": True},
        {"c": True},
    ]
    expected = {"a": 0.6, "b": 0.2, "d": 1 / 3, "f(1)": 0.5, "f(2)": 1}
    fit = kb.learn_probabilities(examples)
    assert fit.parameters == pytest.approx(expected, abs=1e-5)
    assert kb.probabilities("d")["d"] == pytest.approx(0.2, abs=1e-5)
    assert base(str(fit)).probabilities("d")["d"] == pytest.approx(0.2, abs=1e-5)


@pytest.mark.parametrize("method", ["as chosen", "sweep", "junction"])
def test_partly_observed_examples_reach_a_maximum(method, monkeypatch):
    text = "{}::a.\n{}::b :- a.\n{}::b.\n0.7::c :- b."
    seen = (
        [{"a": 1, "c": 1}] * 5
        + [{"c": 0}] * 4
        + [{"a": 0, "b": 1}, {"a": 0, "b": 0}, {"a": 1, "b": 0}]
    )
    with monkeypatch.context() as patch:
        if method != "as chosen":
            patch.setattr(exact, "_FEW_CLAUSES", 0)
        if method == "junction":
            patch.setattr("zoglog.probabilistic.sweep._SECONDS_PER_ARC", 1)
        fit = base(text.format(*["t(_)"] * 3)).learn_probabilities(seen)
    best = list(fit.parameters.values())
    assert fit.converged
    assert fit.log_likelihood == pytest.approx(log_likelihood(text.format(*best), seen))
    for index in range(3):
        for change in (-0.01, 0.01):
            moved = [p + change * (i == index) for i, p in enumerate(best)]
            assert log_likelihood(text.format(*moved), seen) < fit.log_likelihood


def test_examples_about_different_things_share_their_parameter():
    fit = base("t(_)::f(_).").learn_probabilities([{f"f({n})": n % 4 == 0} for n in range(40)])
    assert list(fit.parameters.values()) == pytest.approx([0.25])


def test_what_no_example_bears_on_is_not_learned():
    kb = base("t(_)::s(a); t(_)::s(b). t(_, W)::late :- s(W). t(_)::x. y :- x ; s(a). t(0.5)::h.")
    examples = [{"s(a)": True, "late": True, "y": True, "h": heads} for heads in (True, False)]
    with pytest.warns(ZoglogWarning, match=r"bears on t\(_,b\)::late :- s\(b\) and t\(_\)::x"):
        fit = kb.learn_probabilities(examples)
    assert fit.parameters == pytest.approx({"s(a)": 1, "s(b)": 0, "late :- s(a)": 1, "h": 0.5})
    assert "t(_)::x.\n" in str(fit)
    with pytest.raises(InputError, match="no value yet"):
        kb.probabilities("x")


def test_a_heading_may_have_capitals():
    kb = base("t(_)::late. t(_)::mains_down(_).")
    fit = kb.learn_probabilities({"Late": [1, 0], "Mains Down(a)": [1, 1]})
    assert list(fit.parameters.values()) == pytest.approx([0.5, 1])
    with pytest.raises(InputError, match="evidence Late has a variable"):
        kb.learn_probabilities([{"Late": True}])


def test_a_bad_example_is_named(tmp_path):
    kb = base("t(_)::a. b :- a.")
    with pytest.raises(ImpossibleEvidenceError, match=r"Example 2: .* a and \\\+b"):
        kb.learn_probabilities([{"a": True}, {"a": True, "b": False}])
    with pytest.raises(InputError, match="Example 1: The evidence on a must be True or False"):
        kb.learn_probabilities([{"a": "maybe"}])
    (tmp_path / "bad.ev").write_text("evidence(a).\n---\nevidence(a, perhaps).\n")
    with pytest.raises(InputError, match=r"bad.ev:3: evidence\(a,perhaps\) is not evidence"):
        kb.learn_probabilities(tmp_path / "bad.ev")


def test_the_smokers_are_at_least_as_likely_as_under_the_truth(data):
    rules, examples = (data / "probabilistic" / f"learn_smokers.{end}" for end in ("pl", "ev"))
    fit = KnowledgeBase(rules).learn_probabilities(examples)
    truth = rules.read_text().replace("t(0.5)", "{}").format(0.3, 0.2, 0.4)
    seen = [
        {goal: value == "true" for goal, value in re.findall(r"evidence\((.*),(\w+)\)", part)}
        for part in examples.read_text().split("---")
    ]
    assert fit.converged
    assert fit.log_likelihood >= log_likelihood(truth, [each for each in seen if each])
