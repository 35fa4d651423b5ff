import json

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.optimize import minimize
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from zoglog.cases import ESCBR, GENERATORS, RETRIEVERS, ESCBRAgents
from zoglog.cases.escbr import search_kernels
from zoglog.cases.escbr.generator_kernels import generate
from zoglog.cases.random_kernels import stream
from zoglog.errors import InputError

both = pytest.mark.parametrize("kind", [ESCBR, ESCBRAgents])
rng = np.random.default_rng(0)
X, QUERIES = rng.random((200, 3)) * [1, 10, 100], rng.random((20, 3)) * [1, 10, 100]
y = X[:, 0] * 5 + rng.normal(size=200)
SCALER = StandardScaler().fit(X)

PROBLEMS = np.array([[1.0, 0.5], [2, 1.5], [-1, 0], [3, 1]])
SOLUTIONS = np.array([[10.0, 1], [30, 2], [20, 2], [30, 7]])
DISTANCES = np.array([1.0, 2, 3, 4])
ALPHA = (1 - DISTANCES / 10) / 3


def nearest(query, count=10):
    distances = np.linalg.norm(SCALER.transform(X) - SCALER.transform([query]), axis=1)
    cases = np.argsort(distances)[:count]
    return cases, distances[cases]


def generated(name, times=1, count=4):
    out, work, random = np.empty((times, 2)), np.empty((3, 4)), stream(1)
    kind = GENERATORS.index(name)
    for row in out:
        generate(kind, PROBLEMS, SOLUTIONS, DISTANCES, np.arange(count), work, random, row)
    return out


def test_the_defaults_are_the_published_ones():
    model = ESCBR()
    assert (model.n_iterations, model.n_processes, model.n_local, model.n_global) == (
        100,
        50,
        10,
        10,
    )
    assert (len(model.retrievers), len(model.generators), model.drift) == (5, 9, 0)


def test_deterministic_generators():
    assert generated("weighted_mean")[0] == pytest.approx(ALPHA @ SOLUTIONS)
    assert generated("mean")[0] == pytest.approx(SOLUTIONS.mean(0))
    assert generated("median")[0].tolist() == [25, 2]
    assert generated("median", count=3)[0].tolist() == [20, 2]
    assert generated("vote")[0].tolist() == [30, 2]
    pca = PCA(1).fit(PROBLEMS)
    line = LinearRegression().fit(pca.transform(PROBLEMS), SOLUTIONS)
    assert generated("pca")[0] == pytest.approx(line.predict(pca.transform([[0, 0]]))[0], rel=1e-4)


def test_random_generators_follow_their_distributions():
    chosen = generated("weighted_choice", 20_000)[:, 0]
    assert [np.mean(chosen == s) for s in (10, 20)] == pytest.approx(ALPHA[[0, 2]], abs=0.01)
    mixed = {tuple(row) for row in generated("copy_change", 2000)}
    assert mixed == {(a, b) for a in SOLUTIONS[:, 0] for b in SOLUTIONS[:, 1]}
    between = generated("interpolation", 20_000)[:, 0]
    levels = [0.1, 0.3, 0.5, 0.9]
    assert np.quantile(between, levels) == pytest.approx(np.quantile(SOLUTIONS[:, 0], levels), 0.03)
    walked = generated("random_walk", 20_000)
    # Each target moves half of the time, by a step as large as the neighbours' own spread.
    assert walked.var(0) == pytest.approx(1.5 * SOLUTIONS.var(0), rel=0.05)


@pytest.mark.parametrize("name", GENERATORS)
def test_every_generator_copies_a_single_neighbour(name):
    assert generated(name, count=1)[0].tolist() == [10, 1]


@both
def test_the_search_ends_at_the_weighted_median_of_the_ten_nearest(kind):
    for query, found in zip(QUERIES, kind().fit(X, y).predict(QUERIES), strict=True):
        cases, distances = nearest(query)
        costs = np.abs(y[cases, None] - y[cases]) @ distances**-2.0
        assert found == pytest.approx(y[cases][costs.argmin()], abs=0.02)


@both
def test_many_targets_approach_the_geometric_median(kind):
    Y = np.column_stack([y, 1000 * np.sin(X[:, 1])])
    for query, found in zip(QUERIES[:5], kind().fit(X, Y).predict(QUERIES[:5]), strict=True):
        cases, distances = nearest(query)

        def cost(s, cases=cases, distances=distances):
            return np.linalg.norm((s - Y[cases]) / Y.std(0), axis=1) @ distances**-2.0

        assert cost(found) < 1.02 * minimize(cost, found, method="Nelder-Mead").fun


@both
def test_a_known_problem_gets_its_solution_whatever_the_units(kind):
    assert kind().fit(X, y).predict(X[:5]).tolist() == y[:5].tolist()
    small = kind(10, generators=["random_walk"]).fit(X, y / 1000).predict(QUERIES)
    assert np.abs(small).max() < 0.01


@both
def test_drift_changes_results_and_the_batch_does_not(kind):
    model = kind(5, drift=1.0, n_jobs=2).fit(X, y)
    found = model.predict(QUERIES)
    assert np.any(found != kind(5).fit(X, y).predict(QUERIES))
    assert model.predict(np.tile(QUERIES, (14, 1))).tolist() == found.tolist() * 14


def test_each_retriever_ranks_as_its_definition_says():
    model = ESCBR().fit(X, y)
    fitted, points = model.clustering_, SCALER.transform(X)
    query = SCALER.transform(QUERIES)[0]
    squares = ((points - query) ** 2).sum(1)
    everyone = np.vstack([points, query])[:, None]
    cluster = ((everyone - fitted.centres) ** 2).sum(2).argmin(1)
    densities = (
        np.exp(-((everyone - fitted.means) ** 2) / 2 / fitted.variances) / fitted.variances**0.5
    )
    component = (densities.prod(2) * fitted.proportions).argmax(1)
    pull = np.linalg.norm(everyone - fitted.fuzzy, axis=2) ** -4.0
    shares = pull / pull.sum(1, keepdims=True)
    costs = [
        squares,
        (points - query) ** 2 @ (np.abs(np.corrcoef(X.T, y)[-1, :-1]) + 1e-3),
        np.where(cluster[:-1] == cluster[-1], squares, np.inf),
        np.where(component[:-1] == component[-1], squares, np.inf),
        ((shares[:-1] - shares[-1]) ** 2).sum(1),
    ]
    found, _ = model._index.retrieve(query, RETRIEVERS, 6)
    assert [cases.tolist() for cases in found] == [np.argsort(c)[:6].tolist() for c in costs]


@both
def test_users_add_retrievers_and_generators_and_replace_the_objective(kind):
    def first_three(problems, query, count):
        return [0, 1, 2]

    def highest(neighbours, rng):
        return neighbours.solutions.max(0) + 1

    def reward_height(candidates, neighbours):
        return -candidates[:, 0]

    parts = {"retrievers": [first_three], "generators": ["mean", highest]}
    why = kind(5, objective=reward_height, **parts).fit(X, y).explain(QUERIES[0])
    assert why.data["prediction"] == y[:3].max() + 1
    assert why.children[0].data["generator"] == "highest"
    assert {step.data["index"] for step in why.children[1:]} == {0, 1, 2}


@both
def test_the_objective_written_in_python_gives_the_built_in_result(kind):
    def objective(candidates, neighbours):
        return np.abs(candidates - neighbours.solutions.T) @ neighbours.distances**-2.0

    # Few processes, so that the global set still changes after the first iteration.
    ours, theirs = (kind(20, 3, objective=given).fit(X, y) for given in (None, objective))
    assert theirs.predict(QUERIES) == pytest.approx(ours.predict(QUERIES))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"generators": ["meen"]}, "Did you mean 'mean'"),
        ({"retrievers": []}, "retrievers must be a list"),
        ({"n_processes": 1}, "n_processes"),
        ({"retrievers": [lambda *_: [999]]}, "indices from 0 to 199"),
        ({"generators": [lambda *_: [1, 2]]}, "must return 1 number"),
        ({"objective": lambda *_: np.nan}, "The objective must return 50 numbers"),
    ],
)
def test_bad_parts_are_named(params, message):
    with pytest.raises(InputError, match=message):
        ESCBR(**params).fit(X, y).predict(QUERIES)


def test_a_callbacks_exception_is_unchanged():
    with pytest.raises(ZeroDivisionError):
        ESCBR(generators=[lambda *_: 1 / 0]).fit(X, y).predict(QUERIES)


@both
def test_only_new_cases_are_retained(kind):
    model = kind(10).fit(X, y)
    assert model.retain(X[:3], y[:3]) == 0
    assert model.retain(QUERIES[[0, 0]], [99, 99]) == 1
    assert model.predict(QUERIES[:1]) == [99]
    why = model.explain(QUERIES[0])
    assert why.children[1].source == "retained case 1"
    json.dumps(why.to_dict(), allow_nan=False)
    assert [model.retain(QUERIES[1:3]), model.retain(QUERIES[1:3])] == [2, 0]


def test_the_bayesian_update_adds_one_to_each_count():
    state = np.array([[0, 0, 0, 1, 2, 3, 4], *([0, r, 0, 0, 0, 0, 0] for r in (1, 1, 2, 0))])
    odds, scores = np.array([0.5, 0.25, 0.25]), np.array([3.0, 1, 1, 2, 1])
    search_kernels.learn(odds, state, scores, 0, search_kernels.RETRIEVER, np.empty(3))
    assert odds == pytest.approx(np.array([0.5 * 2, 0.25 * 3, 0.25]) / 2)


def test_agents_learn_to_avoid_a_bad_generator_and_keep_their_own_vectors():
    model = ESCBRAgents(30, generators=["median", lambda *_: 1e6]).fit(X, y)
    retrievers, generators = model.evolution(QUERIES[0])
    assert retrievers.shape == (31, 50, 5)
    assert np.all(generators[0] == 0.5) and np.all(generators > 0)
    assert generators[-1, :, 0].mean() > 0.99
    assert retrievers.sum(2) == pytest.approx(1)
    assert len(np.unique(retrievers[2], axis=0)) > 10
    assert (
        len(model.plot_evolution(QUERIES[0], "retrievers", 3, Figure().subplots()).collections) == 5
    )


def test_an_exchange_copies_one_part_of_a_peer():
    search, _ = ESCBRAgents().fit(X, y)._start(np.zeros(3))
    copied = set()
    for _ in range(60):
        search.state[0], search.state[1] = [1, 1, 1, 1, 1, 1, 1], [2, 2, 2, 0, 3, 4, 5]
        search.generator_odds[0], search.generator_odds[1] = 0, 1
        search_kernels._exchange(search, 0)
        copied.add((*search.state[0], search.generator_odds[0, 0]))
    assert copied == {
        (2, 1, 1, 1, 1, 1, 1, 0),
        (1, 2, 1, 1, 1, 1, 1, 0),
        (1, 1, 2, 1, 1, 1, 1, 0),
        (1, 1, 1, 1, 3, 4, 5, 0),
        (1, 1, 1, 1, 1, 1, 1, 1),
    }
