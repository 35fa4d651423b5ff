"""Several outputs, weighted rows, and flags that few rows have."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from zoglog import KnowledgeBase
from zoglog.errors import InputError
from zoglog.neural import MultilayerPerceptron, Perceptron

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.neural.NotConvergedWarning")
each_model = pytest.mark.parametrize(
    "model",
    [Perceptron(), Perceptron("sigmoid", max_iter=300), MultilayerPerceptron(20, max_iter=600)],
    ids=["sign", "sigmoid", "multilayer"],
)
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
GATES = {
    "a": [0, 0, 1, 1],
    "b": [0, 1, 0, 1],
    "and": [0, 0, 0, 1],
    "first": ["none", "b", "a", "a"],
}


def test_each_unit_follows_the_rule_as_worked_by_hand():
    wanted, weights = np.array([[-1, -1], [-1, 1], [-1, 1], [1, 1]]), [1, 2, 0.5, 1]
    start = np.array([[0.3, -0.2, 0.1], [-0.5, 0.1, -0.3]])
    model = Perceptron(initial_weights=start.tolist())
    for _ in range(3):
        model.partial_fit(SQUARE, wanted, sample_weight=weights)
        for row, d, weight in zip(SQUARE, wanted, weights, strict=True):
            x = np.array([*row, 1])
            start += 0.2 * weight * np.outer(d - np.where(start @ x > -1e-9, 1, -1), x)
        assert_allclose(np.column_stack([model.coef_, model.intercept_]), start, atol=1e-8)


@each_model
def test_outputs_of_unlike_kinds_are_predicted_saved_and_explained(model, tmp_path):
    clone(model).fit(GATES, ["and", "first"]).save(tmp_path / "gates.zoglog")
    model = type(model).load(tmp_path / "gates.zoglog")
    assert model.predict(GATES).tolist() == [[0, "none"], [0, "b"], [0, "a"], [1, "a"]]
    assert model.score(GATES | {"and": [0] * 4}, ["first", "and"]) == 0.75
    why = model.explain({"a": 1, "b": 1})
    assert why.text == "The model predicts and = 1 and first = a."
    assert [child.data["prediction"] for child in why.children] == [1, "a"]
    with pytest.raises(InputError, match=r"outputs_\[0\]"):
        model.plot_loss()
    assert model.fit(SQUARE, [0, 0, 0, 1]).predict(SQUARE).shape == (4,)


def test_several_outputs_reach_rules_and_commands(cli, tmp_path):
    kb = KnowledgeBase()
    kb.attach("gates", Perceptron().fit(GATES, ["and", "first"]))
    assert kb.once("predicts(gates, [a=0, b=1], Y)") == {"Y": [0, "b"]}
    assert kb.verify(kb.why("predicts(gates, [a=0, b=1], Y)"))
    (table := tmp_path / "t.csv").write_text("a,p,q\n" + "0,0,no\n1,1,yes\n" * 3)
    options = table, "--method", "perceptron", "--target", "p", "--target", "q"
    assert "q: accuracy 1," in cli("neural", "cross-validate", *options, "--folds", 3).stdout
    cli("neural", "fit", *options, "-o", tmp_path / "m")
    assert "1,1,yes,1,yes" in cli("neural", "predict", tmp_path / "m", table).stdout


def test_an_output_with_one_class_is_named():
    with pytest.raises(InputError, match="y1: There is only one class"):
        Perceptron().fit(SQUARE, [[0, 1], [0, 1], [0, 1], [1, 1]])


@each_model
def test_heavy_rows_outvote_many_light_ones(model):
    X, y = [[0]] * 5 + [[1]] * 5, np.array([0, 0, 0, 1, 1, 1, 1, 1, 0, 0])
    model = clone(model).fit(X, y, sample_weight=[1, 1, 1, 9, 9] * 2)
    assert model.predict([[0], [1]]).tolist() == [1, 0]
    without = clone(model).fit([*X, [9]], [*y, 2], sample_weight=[1] * 10 + [0])
    assert_allclose(without.decision_function(X), model.fit(X, y).decision_function(X), atol=1e-4)
    with pytest.raises(InputError, match=r"-1.0 \(row 2\)"):
        model.fit(X, y, sample_weight=[1, -1] * 5)


@each_model
@pytest.mark.parametrize(("usual", "rare"), [(0, 1), (1, 0), (2, 500)])
def test_two_flagged_rows_cannot_swing_an_answer(model, usual, rare):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.random((400, 2)), np.full(400, usual)])
    y = X[:, 0] + rng.normal(0, 0.1, 400) > 0.5
    X[:2], y[:2] = [0.3, 0.5, rare], True
    scores = clone(model).fit(X, y).decision_function([[0.15, 0.5, usual], [0.15, 0.5, rare]])
    assert scores[1] == pytest.approx(scores[0])


def test_rare_flags_count_where_they_are_all_there_is_or_tell_the_class():
    assert Perceptron().fit(np.eye(30), np.arange(30) % 2).separated_
    X = np.column_stack([np.random.default_rng(0).random((300, 2)), np.arange(300) < 3])
    assert Perceptron().fit(X, X[:, 2]).separated_
