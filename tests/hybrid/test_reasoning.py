"""Forward chaining, consultations and learning, over rules that call models."""

import pickle

import pytest

from zoglog import KnowledgeBase
from zoglog.bayes import BayesNet

RULES = """
    :- askable(rings/1).
    night(mon, yes, yes).  night(tue, 'Yes', no).  night(wed, no, no).
    likely(J, M) :- probability(home, burglary=yes, [john_calls=J, mary_calls=M], P), P > 0.2.
    alert(Night) :-
        night(Night, J, M),
        probability(home, burglary=yes, [john_calls=J, mary_calls=M], P), P > 0.2.
    worried :-
        ( rings(john) -> J = yes ; J = no ), ( rings(mary) -> M = yes ; M = no ), likely(J, M).
"""
NIGHTS = [{"Night": night} for night in ("mon", "tue", "wed")]


@pytest.fixture
def net(examples):
    return BayesNet.read(examples / "burglary" / "burglary.bif")


@pytest.fixture
def home(net):
    kb = KnowledgeBase()
    kb.attach("home", net)
    kb.tell(RULES)
    return kb


def test_a_closure_follows_its_model(home, net):
    closure = home.derive("alert")
    assert list(closure.rows("alert")) == [("mon",)]
    why = closure.why("alert(mon)")
    assert any(step.kind == "model" for step in why.walk()) and home.verify(why)
    net.set_table("burglary", [0.1, 0.9])
    assert sorted(home.derive("alert").rows("alert")) == [("mon",), ("tue",)]


def test_a_consultation_passes_through_a_model(home):
    result = home.interview("worried", answer=lambda question: True)
    assert {"asked", "model"} <= {step.kind for step in result.why.walk()}
    assert home.verify(result.why)
    assert not home.interview("worried", answer=lambda question: "john" in question.goal)


def test_a_learned_rule_still_calls_the_model_and_survives_pickling(home, net):
    home.tell(":- learnable(alert(+)).")
    assert "probability(home, burglary" in str(home.generalize("alert(mon)"))
    home.learn("alert(Night)", NIGHTS * 4, keep="all")
    copy = pickle.loads(pickle.dumps(home))
    assert len(copy.learned) == len(home.learned) > 0
    assert [bool(answer) for answer in copy.ask_many("alert(Night)", NIGHTS)] == [
        True,
        False,
        False,
    ]
    net.set_table("burglary", [0.1, 0.9])
    assert [bool(answer) for answer in home.ask_many("alert(Night)", NIGHTS)] == [True, True, False]
