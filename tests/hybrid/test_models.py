import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from zoglog import Explanation, KnowledgeBase
from zoglog.automata import Dfa, Mealy
from zoglog.bayes import BayesNet
from zoglog.errors import InputError, VerificationError

DECLARED = """
    :- model(risk, bayes_net('{kb}/burglary/burglary.bif')).
    :- model(roof, influence_diagram('{kb}/roof/roof.net')).
    :- model(sky, hmm('{kb}/umbrella/umbrella.json')).
    :- model(protocol, k_testable('{kb}/protocol/good.csv')).
    :- model(rent, case_regressor('{kb}/flats/flats.csv', rent)).
    :- model(like, case_base('{kb}/flats/flats.csv', rent)).
    :- model(tank, kalman('{kb}/umbrella/tank.json')).
    calls([john_calls=yes, mary_calls=yes]).
    alert(Least) :- calls(Fs), probability(risk, burglary=yes, Fs, P), P >= Least.
"""


@pytest.fixture(scope="module")
def hybrid(examples):
    from zoglog.neural import Perceptron
    from zoglog.relevance import RelevanceClassifier
    from zoglog.temporal import DynamicBayesNet

    kb = KnowledgeBase()
    kb.tell(DECLARED.format(kb=examples))
    rows = [{"a": a, "b": b} for a in (0, 1) for b in (0, 1)] * 3
    kb.attach("both", Perceptron().fit(rows, [row["a"] and row["b"] for row in rows]))
    kb.attach("same", RelevanceClassifier().fit(rows, [f"v{row['a']}" for row in rows]))
    kb.attach("first", Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1]))
    kb.attach("left", RelevanceClassifier().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1]))
    kb.attach("gate", Mealy({0: {"coin": (1, "open")}, 1: {"push": (0, "shut")}}, 0))
    days = BayesNet()
    days.add("rain_0", ["yes", "no"], table=[0.5, 0.5])
    days.add("seen_0", ["yes", "no"], ["rain_0"], [[0.9, 0.1], [0.2, 0.8]])
    days.add("rain_1", ["yes", "no"], ["rain_0"], [[0.7, 0.3], [0.3, 0.7]])
    days.add("seen_1", ["yes", "no"], ["rain_1"], [[0.9, 0.1], [0.2, 0.8]])
    kb.attach("days", DynamicBayesNet(days))
    return kb


def coin(heads):
    net = BayesNet()
    net.add("side", [0, 1], table=[1 - heads, heads])
    net.add("seen", [True, False], ["side"], [[0.1, 0.9], [0.8, 0.2]])
    return net


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("calls(_Fs), probability(risk, burglary=yes, _Fs, X)", 0.284172),
        ("probability(risk, burglary=yes, [john_calls= @(none)], X)", 0.001),
        ("best_decision(roof, [], order, X)", 8.6),
        ("best_decision(roof, [survey=order, report=bad], X, _)", "walk_away"),
        ("belief(sky, [umbrella, umbrella], rain, X)", 0.883357),
        ("belief(days, [[seen=yes], [seen=yes]], rain=yes, X)", 0.883357),
        ("accepts(protocol, [connect, login, logout, disconnect]), X = 1", 1),
        ("predicts(both, [b=1, a=1], X)", 1),
        ("predicts(first, [p=1, q=0], X)", 1),
        ("predicts(first, [x1=1, x0=0], X)", 0),
        ("predicts(left, [p=1, q=0], X)", 1),
        ("predicts(left, [x1=1, x0=0], X)", 0),
        ("predicts(same, [a=0, b=1], X)", "v0"),
        ("predicts(gate, [inputs=[coin, push]], [_, X])", "shut"),
        ("predicts(rent, [area=62, rooms=3], _Y), _Y > 0, X = 1", 1),
        ("predicts(like, [area=62, rooms=3], _Y), _Y > 0, X = 1", 1),
        ("predicts(tank, [inputs=[1.0, 2.0]], [_|_]), X = 1", 1),
    ],
)
def test_each_learner_answers_explains_and_is_checked_again(hybrid, goal, expected):
    assert hybrid.once(goal)["X"] == pytest.approx(expected, abs=1e-6)
    why = Explanation.from_dict(hybrid.why(goal).to_dict())
    step = next(step for step in why.walk() if step.kind == "model")
    assert step.text and hybrid.verify(why)
    if step.children:
        step.children[0].text = "for no reason"
        with pytest.raises(VerificationError):
            hybrid.verify(why)


def test_a_proof_continues_into_the_model(hybrid):
    step = hybrid.why("alert(0.2)").children[1]
    assert {child.data["variable"] for child in step.children} == {"john_calls", "mary_calls"}
    cited = hybrid.why("predicts(rent, [area=62], _)").walk()
    assert any((step.source or "").startswith("flats.csv row") for step in cited)


def test_nothing_is_needed_of_a_model_under_a_negation(hybrid):
    with hybrid.suppose():
        hybrid.tell("calm(Least) :- \\+ alert(Least).")
        assert hybrid.why("calm(0.7)").reason.endswith("as burglary = yes: probability 0.28")


def test_a_failure_says_what_was_needed(hybrid):
    why = hybrid.why("alert(0.7)")
    assert "probability 0.28, needed 0.70" in why.reason and hybrid.verify(why)
    assert "probability 0.284, needed 0.285" in hybrid.why("alert(0.285)").reason
    assert "step 2, read" in hybrid.why("accepts(protocol, [connect, read])").reason
    assert "0 was needed" in hybrid.why("predicts(both, [a=1, b=1], 0)").reason


def test_states_match_by_their_text_and_enumerate(kb):
    kb.attach("coin", coin(0.25))
    assert [(a["S"], a["P"]) for a in kb.ask("probability(coin, side=S, [], P)")] == [
        (0, 0.75),
        (1, 0.25),
    ]
    assert kb.holds("probability(coin, side='1', [], P), probability(coin, side=1, [], P)")
    assert kb.once("probability(coin, seen=true, [side='0'], P)")["P"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("probability(risk, V=yes, [], P)", "unbound"),
        ("probability(risk, burglary=yes, [john_calls], P)", "Name=Value"),
        ("probability(risk, burglary=yess, [], P)", "Did you mean 'yes'"),
        ("probability(risk, burglary=yes, [alarm=yes, alarm=no], P)", "twice"),
        ("probability(riks, burglary=yes, [], P)", "no model riks. The models are: risk"),
        ("accepts(risk, [a])", "answers the goal probability"),
    ],
)
def test_a_wrong_call_names_its_cause(hybrid, goal, message):
    with pytest.raises(InputError, match=message):
        hybrid.holds(goal)


def test_any_scikit_learn_estimator_predicts(kb):
    frame = pd.DataFrame({"size": [1.0, 2, 8, 9], "kind": list("abab")})
    encode = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    kb.attach("big", make_pipeline(encode, LogisticRegression()).fit(frame, frame["size"] > 5))
    kb.attach("line", LinearRegression().fit(np.array([[0, 0], [1, 0], [0, 1]]), [0, 1, 10]))
    assert kb.holds("predicts(big, [kind=a, size=9], true), predicts(big, [size=0, kind=b], false)")
    for features in ("[p=2, q=3]", "[x1=3, x0=2]"):
        assert kb.once(f"predicts(line, {features}, Y)")["Y"] == pytest.approx(32)
    assert kb.verify(kb.why("predicts(line, [p=2, q=3], Y)"))
    with pytest.raises(InputError, match="'kind' is missing"):
        kb.holds("predicts(big, [size=1], _)")
    with pytest.raises(InputError, match="Fit the"):
        kb.attach("raw", LinearRegression())


def test_a_replaced_or_refitted_model_leaves_no_stale_answer(kb):
    kb.tell(""":- table chance/1, value/1.
        chance(P) :- probability(coin, side=1, [], P).
        value(Y) :- predicts(line, [x=1], Y).""")
    line = LinearRegression().fit([[0], [1]], [0, 1])
    kb.attach("line", line)
    kb.attach("coin", coin(0.25))
    why = kb.why("chance(P)")
    assert kb.once("chance(P), value(Y)") == pytest.approx({"P": 0.25, "Y": 1})
    kb.attach("coin", net := coin(0.5))
    assert kb.once("chance(P), value(Y)") == pytest.approx({"P": 0.5, "Y": 1})
    line.fit([[0], [1]], [0, 7])
    assert kb.once("chance(P), value(Y)") == pytest.approx({"P": 0.5, "Y": 7})
    net.set_table("side", [0.1, 0.9])
    assert kb.once("chance(P)")["P"] == pytest.approx(0.9)
    with pytest.raises(VerificationError):
        kb.verify(why)


def test_ask_many_batches_the_calls_and_equals_once(kb):
    sizes = []

    class Counting(LinearRegression):
        def predict(self, X):
            sizes.append(len(X))
            return super().predict(X)

    kb.attach("line", Counting().fit([[0], [1]], [0, 2]))
    kb.attach("coin", coin(0.3))
    kb.tell("""
        twice(X, S, Z, P) :-
            ( X < 5 -> Y = X ; catch(predicts(line, [x=X], Y), _, Y = caught) ),
            predicts(line, [x=Y], Z), Z > 3, probability(coin, side=_, [seen=S], P), P > 0.5.
    """)
    rows = [{"X": x, "S": ["true", "false", None][x % 3]} for x in range(200)]
    many = kb.ask_many("twice(X, S, Z, P)", rows)
    assert sizes == [200, 195]
    assert many == [pytest.approx(kb.once("twice(X, S, Z, P)", **row)) for row in rows]
    rows[7]["S"] = "maybe"
    with pytest.raises(InputError, match=r"row 8: .*maybe"):
        kb.ask_many("twice(X, S, Z, P)", rows)


def test_functions_and_generators_are_predicates(kb):
    calls = []

    @kb.predicate
    def year(day):
        calls.append(day)
        return datetime.date.fromisoformat(day).year

    @kb.predicate(name="even")
    def is_even(number):
        return number % 2 == 0

    @kb.predicate
    def upward(start):
        while True:
            yield (start := start + 1)

    kb.tell("leap(D, N) :- year(D, Y), even(Y), upward(Y, N), N > Y + 2.")
    assert kb.once("leap('2024-05-01', N)") == {"N": 2027}
    assert kb.verify(kb.why("leap('2024-05-01', N)"))
    calls.clear()
    assert "even(2023)" in kb.why("leap('2023-05-01', N)").reason
    assert calls == ["2023-05-01"]


def test_a_functions_exception_reaches_the_caller_with_its_traceback(kb):
    error = KeyError("mine")

    @kb.predicate
    def broken(_):
        raise error

    for use in (kb.holds, kb.why, lambda goal: list(kb.ask(goal))):
        with pytest.raises(KeyError) as raised:
            use("broken(1)")
        assert raised.value is error and raised.traceback[-1].name == "broken"


def test_a_function_may_ask_the_base_that_calls_it(kb):
    kb.tell("fact(0, 1).")
    kb.predicate(name="inner")(lambda n: kb.once("fact(N, F)", N=n)["F"])
    kb.tell("fact(N, F) :- N > 0, M is N - 1, inner(M, G), F is N * G.")
    assert kb.once("fact(12, F)") == {"F": 479001600}


def test_a_sandbox_reaches_its_own_models_and_no_others(kb):
    box = KnowledgeBase(sandbox=True)
    box.attach("word", Dfa.from_regex("ab*"))
    box.predicate(name="twice")(lambda x: 2 * x)
    assert box.holds("accepts(word, abb), twice(2, 4)")
    kb.attach("other", Dfa.from_regex("a"))
    other = kb.once("context_module(M)")["M"]
    for goal in (
        f"accepts({other}:other, a)",
        f"atom_concat({other}, '', M), accepts(M:other, a)",
        f"{other}:accepts(other, a)",
    ):
        with pytest.raises(Exception, match="sandbox"):
            box.holds(goal)


def test_models_survive_pickling(hybrid):
    copy = pickle.loads(pickle.dumps(hybrid))
    assert copy.why("alert(0.2)") == hybrid.why("alert(0.2)")
