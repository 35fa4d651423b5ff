import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from zoglog.errors import InputError
from zoglog.neural import MultilayerPerceptron, Perceptron

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.neural.NotConvergedWarning")

MODELS = [
    Perceptron(),
    Perceptron("sigmoid", max_iter=100),
    MultilayerPerceptron((12, 8), max_iter=100),
]

UNLIKE_COPIES = {
    f"check_sample_weight_equivalence_on_{kind}_data": "one large step is not two small ones"
    for kind in ("dense", "sparse")
}


@pytest.fixture(params=MODELS, ids=["sign", "sigmoid", "multilayer"])
def model(request):
    return clone(request.param)


@pytest.fixture
def engines(examples):
    return pd.read_csv(examples / "engine" / "readings.csv")


@parametrize_with_checks(MODELS, expected_failed_checks=lambda _: UNLIKE_COPIES)
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_pipelines_and_grid_search(model):
    pipeline = make_pipeline(MinMaxScaler(), model)
    grid = {f"{pipeline.steps[1][0]}__learning_rate": [0.01, 0.1]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(*load_iris(return_X_y=True, as_frame=True))
    assert search.best_score_ > 0.85


def test_contributions_add_up_to_the_lead(model):
    X, y = load_digits(return_X_y=True)
    model.fit(X[:200], y[:200])
    for row in X[-5:]:
        why, scores = model.explain(row), np.sort(model.decision_function([row])[0])
        assert why.data["prediction"] == model.predict([row])[0]
        assert why.data["lead"] == pytest.approx(scores[-1] - scores[-2])
        assert sum(part.data["amount"] for part in why.children) == pytest.approx(why.data["lead"])


def test_explaining_text_missing_and_unseen_values(model, engines):
    engines.loc[3, "speed"] = np.nan
    model.fit(engines, "verdict")
    for row in (engines.iloc[[0]], engines.iloc[3], {"speed": 5000, "oil": "olive"}):
        why = model.explain(row)
        json.dumps([step.data for step in why.walk()], allow_nan=False)
    assert "temperature, which is missing," in str(why)
    assert "oil = olive, which training never saw," in str(why)
    assert why.data["lead"] == pytest.approx(abs(model.decision_function([row])[0]))


def test_a_textbook_explanation_is_weights_times_inputs():
    model = Perceptron(initial_weights=[2, -1, 0.5]).fit([[1, 0], [0, 1]], ["yes", "no"])
    assert [part.text for part in model.explain([3, 4]).children] == [
        "x0 = 3 counts 6 for yes (weight 2).",
        "x1 = 4 counts 4 for no (weight -1).",
        "The bias counts 0.5 for yes.",
    ]


def test_saved_and_pickled_models_predict_and_train_on_alike(model, engines, tmp_path):
    model.fit(engines, "verdict").save(tmp_path / "m.zoglog")
    copies = type(model).load(tmp_path / "m.zoglog"), pickle.loads(pickle.dumps(model))
    expected = model.partial_fit(engines, "verdict").decision_function(engines)
    for copy in copies:
        assert_allclose(copy.partial_fit(engines, "verdict").decision_function(engines), expected)


@pytest.mark.parametrize("kind", [Perceptron, MultilayerPerceptron])
def test_version_1_files_open(kind, engines):
    model = kind.load(Path(__file__).parent / "formats" / f"{kind.__name__}-1.zoglog")
    assert model.predict(engines).tolist() == engines["verdict"].tolist()


def test_a_failed_fit_changes_nothing(model, engines):
    before = model.fit(engines, "verdict").decision_function(engines)
    with pytest.raises(InputError, match="only one class"):
        model.fit([[1], [2]], [0, 0])
    with pytest.raises(InputError, match="x0 are too large"):
        model.fit([[1e200], [-1e200]], [0, 1])
    assert_allclose(model.decision_function(engines), before)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (Perceptron("sigmod"), "Did you mean 'sigmoid'"),
        (Perceptron(learning_rate=0), "above 0"),
        (Perceptron(initial_weights=[1, 2, 3]), "1 × 2 finite numbers"),
        (MultilayerPerceptron((3, 0)), "hidden_layer_sizes"),
        (MultilayerPerceptron(batch_size=0.5), "batch_size"),
    ],
)
def test_bad_parameters(bad, message):
    with pytest.raises(InputError, match=message):
        bad.fit([[0], [1]], [0, 1])


def test_a_boundary_rings_the_rows_that_the_model_gets_wrong():
    X = [[0, 0], [0, 1], [4, 0], [4, 1]]
    model = Perceptron().fit(X, [0, 0, 1, 1])
    ax = model.plot_boundary(X, [0, 0, 1, 0], ax=Figure().subplots())
    assert ax.get_legend().get_texts()[-1].get_text() == "wrong"
    assert ax.collections[-1].get_offsets().tolist() == [[4, 1]]


def test_plots(model, engines):
    left, right = Figure().subplots(1, 2)
    model.fit(engines, "verdict").plot_boundary(engines, "verdict", ["temperature", "speed"], left)
    assert (left.get_xlabel(), left.get_ylabel()) == ("temperature", "speed")
    assert [text.get_text() for text in left.get_legend().get_texts()] == ["danger", "safe"]
    assert list(model.plot_loss(right).lines[0].get_ydata()) == model.loss_curve_
    with pytest.raises(InputError, match="They are: speed, temperature"):
        model.plot_boundary(engines, features=["speed", "oil"], ax=left)
