import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import Ridge

from zoglog.cases import CaseRegressor, gaussian_process, tree_kernels
from zoglog.cases.trees import Forest
from zoglog.errors import InputError, LimitError
from zoglog.tables import read_table

FLAT = {"area": 62, "rooms": 3, "district": "harbour", "floor": 4, "lift": "no"}


@pytest.fixture(scope="module")
def flats(examples):
    return CaseRegressor().fit(examples / "flats" / "flats.csv", "rent")


@pytest.fixture(scope="module")
def friedman():
    X, y = make_friedman1(2400, noise=1, random_state=1)
    return CaseRegressor().fit(X[:400], y[:400]), X, y


def facts(why):
    return [step for step in why.walk() if step.kind == "fact"]


def test_it_beats_forests_and_boosting_on_a_smooth_function(friedman):
    model, X, y = friedman
    peers = RandomForestRegressor(30, random_state=0), GradientBoostingRegressor(random_state=0)
    theirs = max(peer.fit(X[:400], y[:400]).score(X[400:], y[400:]) for peer in peers)
    assert 1 - model.score(X[400:], y[400:]) < 0.8 * (1 - theirs)


def test_it_is_10_percent_better_than_the_ensembles_on_concrete(data):
    frame = pd.read_csv(data / "regression" / "Concrete_Data.csv", sep=";")
    frame = frame.sample(frac=1, random_state=0)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    ours, *theirs = (
        np.sqrt(1 - model.fit(X[:700], y[:700]).score(X[700:], y[700:]))
        for model in (
            CaseRegressor(),
            RandomForestRegressor(random_state=0),
            GradientBoostingRegressor(random_state=0),
        )
    )
    assert ours < 0.9 * min(theirs)


@pytest.mark.parametrize("coverage", [0.5, 0.9])
def test_intervals_cover_what_they_promise(friedman, coverage):
    model, X, y = friedman
    low, high = model.predict_interval(X[400:], coverage).T
    assert np.mean((low <= y[400:]) & (y[400:] <= high)) == pytest.approx(coverage, abs=0.06)


def test_too_few_cases_promise_no_interval():
    model = CaseRegressor(n_trees=5).fit([[0], [1], [2]], [1, 2, 4])
    assert model.predict_interval([[1]]).tolist() == [[-np.inf, np.inf]]
    assert model.explain([1]).data["interval"] is None


@pytest.mark.parametrize("query", [FLAT, {"area": 500, "district": "moon"}, {}])
@pytest.mark.parametrize("shares", [None, [0.2, 0.2, 0.3, 0.3]])
def test_the_explanation_adds_up_to_the_prediction(flats, query, shares):
    if shares:  # so that every part of g is exercised
        flats = pickle.loads(pickle.dumps(flats))
        flats.adaptation_.shares[:], flats.shares_["local_ridge"] = shares, shares[3]
        flats.fixed_ = flats.adaptation_.fixed(flats._points)
    why, (prediction,) = flats.explain(query), flats.predict([query])
    cited = [step.data for step in facts(why)]
    exact = pytest.approx(prediction, rel=1e-9)
    assert why.data["prediction"] == exact
    assert why.data["average"] + sum(why.data["adaptation"].values()) == exact
    assert (
        sum(c["weight"] * (c["solution"] + sum(c["adaptation"].values())) for c in cited) == exact
    )
    assert sum(c["weight"] for c in cited) == pytest.approx(1)
    json.dumps(why.to_dict(), allow_nan=False)


def test_the_adaptation_of_a_linear_target_is_its_slopes_times_the_gaps():
    X = np.random.default_rng(0).random((150, 3))
    model = CaseRegressor(n_trees=20).fit(X, X @ [3, -2, 0])
    for step in facts(model.explain([0.5, 0.4, 0.6])):
        wanted = ([0.5, 0.4, 0.6] - X[step.data["index"]]) * [3, -2, 0]
        assert list(step.data["adaptation"].values()) == pytest.approx(wanted, abs=0.01)


def test_precedents_cite_their_rows_in_the_file(flats, examples):
    lines = (examples / "flats" / "flats.csv").read_text().splitlines()
    cited = facts(flats.explain(FLAT))
    assert len(cited) > 5
    for step in cited:
        file, number = step.source.split(" row ")
        cells = lines[int(number) - 1].split(",")
        assert (file, step.data["solution"]) == ("flats.csv", float(cells[-1]))
        assert step.data["case"]["district"] == cells[2]
        if cells[2] == FLAT["district"]:
            assert step.data["adaptation"]["district"] == 0


def test_far_queries_are_flagged(flats, friedman, examples):
    assert flats.is_far(examples / "flats" / "vacant.csv").tolist() == [False, False, True]
    why = flats.explain(FLAT | {"district": "moon"})
    assert why.data["far"] and "No known case has district moon" in str(why)
    # Wherever the estimate has stopped following a feature, or has had to guess it, it says so.
    areas = [FLAT | {"area": area, "rooms": 6} for area in (155, 170)] + [FLAT | {"area": None}]
    assert flats.is_far(areas).tolist() == [False, True, True]
    model, X, _ = friedman
    assert model.is_far(X[400:900]).mean() < 0.01
    assert model.is_far(X[400:900] + 2).all()


def test_the_interval_widens_outside_the_cases_to_hold_a_trend_that_goes_on():
    rng = np.random.default_rng(0)
    X, slopes = rng.random((200, 2)), np.array([30, -10])
    model = CaseRegressor(n_trees=20).fit(X, X @ slopes + rng.normal(0, 1, 200))
    queries = np.array([[0.5, 0.5], [1.5, 0.5], [3, 0.5], [-4, 3]])
    low, high = model.predict_interval(queries).T
    assert (low < queries @ slopes).all() and (queries @ slopes < high).all()
    assert high[0] - low[0] < 5 and (np.diff(high - low) > 10).all()


def test_a_missing_value_can_carry_the_signal():
    x = np.random.default_rng(0).random(200)
    x[::3] = np.nan
    model = CaseRegressor(n_trees=20).fit(x[:, None], np.where(np.isnan(x), 10, x))
    assert model.predict([[np.nan], [0.5]]) == pytest.approx([10, 0.5], abs=0.1)


def test_results_depend_on_the_seed_alone(flats, examples):
    table = read_table(examples / "flats" / "flats.csv")
    threaded = CaseRegressor(n_jobs=2).fit(table, "rent")
    assert threaded.predict(table).tolist() == flats.predict(table).tolist()
    many = pd.concat([pd.read_csv(examples / "flats" / "flats.csv")] * 9)
    assert threaded.predict(many) == pytest.approx(np.tile(flats.predict(table), 9))


@pytest.mark.parametrize("X", [np.ones((30, 2)), np.arange(60.0).reshape(30, 2)])
def test_a_constant_target_is_predicted(X):
    assert CaseRegressor(n_trees=5).fit(X, np.full(30, 0.1)).predict(X) == pytest.approx(0.1)


def test_bad_settings_and_sizes_are_refused(flats):
    with pytest.raises(InputError, match="n_precedents must be a whole number"):
        CaseRegressor(0).fit([[0], [1]], [0, 1])
    with pytest.raises(InputError, match="coverage"):
        flats.predict_interval([FLAT], 90)
    with pytest.raises(LimitError, match="Lower n_trees"):
        CaseRegressor().fit(np.zeros((300_000, 1)), np.zeros(300_000))


def test_the_waterfall_ends_at_the_prediction(flats):
    from matplotlib.figure import Figure

    last = flats.plot_explanation(FLAT, Figure().subplots()).patches[-1]
    assert last.get_x() + last.get_width() == pytest.approx(flats.predict([FLAT])[0])


@pytest.mark.parametrize("leaf", [1, 7])
def test_precedents_are_the_rows_that_share_leaves(leaf):
    rng = np.random.default_rng(0)
    points, query = rng.random((60, 3), np.float32), rng.random((1, 3), np.float32)
    forest = Forest.grow(points, rng.random(60), 9, 1, 0)
    nodes, values, votes = forest.trees.nodes, forest.trees.values, np.zeros(60)
    for node in forest.trees.roots:
        rows = np.arange(60)
        while len(rows) > leaf:
            feature, left, _ = nodes[node]
            right = query[0, feature] > values[node]
            rows, node = rows[(points[rows, feature] > values[node]) == right], left + right
        votes[rows] += 1 / len(rows) / 9
    cases, weights = forest.precedents(query, 60, leaf)
    assert np.bincount(cases[0], weights[0], 60) == pytest.approx(votes)
    top = np.sort(votes)[::-1][:3]
    assert forest.precedents(query, 3, leaf)[1][0] == pytest.approx(top / top.sum())


def test_local_slopes_are_scikit_learns_ridge():
    rng = np.random.default_rng(0)
    points, target, weights = rng.random((20, 4)), rng.random(20), rng.dirichlet(np.ones(20), 1)
    slopes = np.empty((1, 4))
    tree_kernels.local_slopes(points, target, np.arange(20)[None], weights, 0.1, slopes)
    assert slopes[0] == pytest.approx(Ridge(0.1).fit(points, target, weights[0]).coef_)


def test_the_process_has_the_matern_kernel_and_the_right_gradient():
    rng = np.random.default_rng(0)
    points, target, logs = rng.random((25, 3)), rng.normal(size=25), rng.normal(size=4)
    assert gaussian_process.matern(points, points) == pytest.approx(Matern(nu=2.5)(points))
    numeric = approx_fprime(logs, lambda at: gaussian_process.evidence(at, points, target)[0], 1e-6)
    assert gaussian_process.evidence(logs, points, target)[1] == pytest.approx(numeric, abs=1e-4)
