"""Fitting Kalman filters and dynamic networks, and forecasts of observations."""

import json

import numpy as np
import pytest
from scipy.optimize import minimize

from tests.temporal.oracles import joint_table, random_dynamic
from zoglog.bayes import BayesNet
from zoglog.errors import ImpossibleEvidenceError, InputError
from zoglog.temporal import DynamicBayesNet, Gaussian, HiddenMarkovModel, KalmanFilter, read_model

DRIVEN = {
    "transition": np.array([[0.9, 0.3], [-0.2, 0.7]]),
    "observation": np.array([[1.0, 0.0], [0.5, 1.0]]),
    "process_noise": np.array([[0.5, 0.1], [0.1, 0.3]]),
    "observation_noise": np.array([[1.0, 0.4], [0.4, 0.8]]),
    "start_mean": np.array([1.0, -1.0]),
    "start_covariance": np.eye(2),
    "control": np.array([[1.0], [0.5]]),
}


def driven_run(rng, steps):
    def noise(name):
        return rng.multivariate_normal([0, 0], DRIVEN[name], steps)

    inputs, states = rng.normal(size=(steps, 1)), noise("process_noise")
    states[0] = DRIVEN["start_mean"] + noise("start_covariance")[0]
    for t in range(1, steps):
        states[t] += DRIVEN["transition"] @ states[t - 1] + DRIVEN["control"] @ inputs[t]
    values = states @ DRIVEN["observation"].T + noise("observation_noise")
    return np.where(rng.random(values.shape) < 0.2, np.nan, values), inputs


@pytest.fixture(scope="module")
def nile():
    return pytest.importorskip("statsmodels.datasets.nile").load().data["volume"].to_numpy()


@pytest.mark.parametrize(("process", "sensor"), [(1, 1), (1e-6, 1), (1e6, 1e-3), (1e9, 1e9)])
def test_the_nile_gets_durbin_and_koopmans_variances_from_any_start(nile, process, sensor):
    model = KalmanFilter(1, 1, process, sensor, 0, 1e10).fit(nile)
    assert model.converged_
    assert model.matrices["process_noise"].item() == pytest.approx(1469.1, rel=0.02)
    assert model.matrices["observation_noise"].item() == pytest.approx(15099, rel=0.01)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e6])
def test_a_learned_trend_forecasts_as_statsmodels_does(unit):
    structural = pytest.importorskip("statsmodels.tsa.statespace.structural")
    noises = np.random.default_rng(0).normal(size=(3, 150))
    values = (0.3 * noises[0].cumsum() + noises[1]).cumsum() + 2 * noises[2]
    peer = structural.UnobservedComponents(values, "lltrend").fit(disp=False).get_forecast(3)
    values = (values + 1e6) * unit
    ours = KalmanFilter.learn(values, "trend").forecast(values, 3)
    assert ours.means[:, 0] / unit - 1e6 == pytest.approx(peer.predicted_mean, abs=0.05)
    assert ours.deviations[:, 0] / unit == pytest.approx(peer.se_mean, rel=0.01)


@pytest.mark.parametrize("name", DRIVEN)
def test_no_optimiser_improves_a_fitted_matrix(name):
    rng = np.random.default_rng(1)
    runs = [driven_run(rng, steps) for steps in (60, 40, 1, 30, 20)]
    start = DRIVEN | {name: 0.7 * DRIVEN[name]}
    model = KalmanFilter(**start).fit(*map(list, zip(*runs, strict=True)), learn=name, tol=1e-9)
    fitted, is_covariance = model.matrices[name], name.endswith(("noise", "covariance"))

    def loss(cells):
        matrix = np.diag(cells) if name == "start_covariance" else cells.reshape(fitted.shape)
        changed = KalmanFilter(**start | {name: matrix @ matrix.T if is_covariance else matrix})
        return -sum(changed.log_likelihood(*run) for run in runs)

    first = np.ones(2) if name == "start_covariance" else DRIVEN[name].ravel()
    assert model.history_[-1] == pytest.approx(-minimize(loss, first).fun, abs=1e-4)
    assert (np.diff(model.history_) >= 0).all()
    assert all((model.matrices[other] == start[other]).all() for other in set(start) - {name})


def test_a_diagonal_and_its_zeros_are_kept():
    values, inputs = driven_run(np.random.default_rng(0), 100)
    model = KalmanFilter(**DRIVEN | {"process_noise": [2, 0], "observation_noise": 5})
    matrices = model.fit(values, inputs).matrices
    assert (matrices["process_noise"] != 0).tolist() == [[True, False], [False, False]]
    assert (matrices["observation_noise"] != 0).tolist() == [[True, False], [False, True]]


def test_readings_without_noise_give_a_filter_that_still_runs():
    line = np.arange(30.0)
    assert KalmanFilter.learn(line, "trend").forecast(line).means.item() == pytest.approx(30)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda model: model.fit([1, 2], learn="control"), "control"),
        (lambda model: model.fit([None, None]), "no observations"),
        (lambda model: model.fit([[1, 2], [1, "x", 3]]), "Sequence 2.*Observation 2"),
        (lambda model: model.fit([1, 2], [1, 2]), "no control matrix"),
        (lambda model: model.forecast([1], 0), "steps"),
        (lambda model: model.learn({"depth": [4, 4, 4]}), "depth never changes"),
        (lambda model: model.learn({"day": [1, 2, 3], "depth": [4, 7, 5]}), "day only counts"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(work, message):
    model = KalmanFilter(1, 1, 2, 3, 0, 1)
    with pytest.raises(InputError, match=message):
        work(model)
    assert (model.revision, model.matrices["process_noise"].item()) == (0, 2)


def test_a_kalman_forecast_is_the_density_of_the_next_reading():
    from scipy.stats import multivariate_normal

    values, inputs = driven_run(np.random.default_rng(0), 8)
    model = KalmanFilter(**DRIVEN)
    means, covariances = model.forecast(values[:5], 3, inputs)
    gap = np.vstack([values[:5], np.full((2, 2), np.nan)])
    expected = model.next_likelihood(gap, [1, 2], inputs)
    assert multivariate_normal(means[2], covariances[2]).pdf([1, 2]) == pytest.approx(expected)


def test_a_markov_forecast_is_the_chance_of_each_symbol(examples):
    model, seen = read_model(examples / "umbrella/umbrella.json"), ["umbrella"] * 2
    expected = [
        [model.next_likelihood(seen + [None] * k, s) for s in model.symbols] for k in (0, 1)
    ]
    assert model.forecast(seen, 2) == pytest.approx(np.array(expected))


def test_a_gaussian_forecast_has_the_mixtures_moments():
    model = HiddenMarkovModel(
        [0.25, 0.75], np.eye(2), Gaussian([[0, 0], [4, -8]], [[1, 2], [5, 2]])
    )
    means, covariances = model.forecast()
    assert means.tolist() == [[3, -6]]
    assert covariances.tolist() == [[[7, -6], [-6, 14]]]


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize("missing", [0, 0.5])
def test_a_step_of_em_equals_counting_in_the_unrolled_network(order, missing):
    rng = np.random.default_rng(order)
    net = random_dynamic(rng, order, zeros=0.2)
    template, sequences = net.template, []
    counts = {node: np.zeros(template.table(node).shape) for node in template.variables}
    for length in (4, 1, 3):
        plain = net.unroll(length)
        drawn = plain.sample(1, random_state=rng)
        seen = {name: drawn.column(name)[0] for name in drawn.names if rng.random() >= missing}
        sequences.append([{v: seen.get(f"{v}_{t}") for v in net.variables} for t in range(length)])
        joint, axes = joint_table(plain, seen), list(range(len(plain.variables)))
        for name in plain.variables:
            family = [plain.variables.index(each) for each in (*plain.parents(name), name)]
            node = max(each for each in counts if each[:2] == name[:2] and each <= name)
            counts[node] += np.einsum(joint, axes, family) / joint.sum()
    before = sum(map(net.log_likelihood, sequences))
    assert net.fit(sequences, max_iter=1, pseudocount=0.5).history_ == [pytest.approx(before)]
    for node, each in counts.items():
        each = (each + 0.5) * (template.table(node) > 0)
        assert net.template.table(node) == pytest.approx(each / each.sum(-1, keepdims=True))


def blank_network():
    template = BayesNet()
    template.add("wear_0", ["a", "b"])
    template.add("wear_1", ["a", "b"], ["wear_0"])
    template.add("noise_0", ["quiet", "loud"], ["wear_0"])
    return DynamicBayesNet(template)


def test_a_hidden_variable_is_learned_from_blank_tables():
    noise = {"noise": (["quiet"] * 20 + ["loud"] * 20) * 10}
    net = blank_network().fit(noise)
    assert net.template.table("wear_1").diagonal() == pytest.approx([0.95, 0.95], abs=0.02)
    assert net.forecast(noise)["noise"][0, 1] > 0.9


def test_a_case_that_the_template_rules_out_is_refused():
    template = blank_network().template
    template.set_table("wear_1", np.eye(2))
    with pytest.raises(ImpossibleEvidenceError, match="wear_1"):
        DynamicBayesNet(template).fit({"wear": ["a", "b"], "noise": ["loud", "loud"]})


def test_a_networks_forecast_is_its_prediction_at_each_step(examples):
    net = read_model(examples / "umbrella/spells.bif")
    for seen in ([], [{"umbrella": "yes"}]):
        for step, belief in enumerate(net.forecast(seen, 3)["boots"], 1):
            assert belief == pytest.approx(net.predict(seen, step)["boots"])


@pytest.mark.parametrize(
    ("table", "options", "saved", "column"),
    [
        ("tank.csv", "--start {}/tank.json --learn observation_noise", "m.json", "sd(gauge)"),
        ("tank.csv", "--kalman trend --column gauge", "m.json", "gauge"),
        ("office.csv", "--start {}/spells.bif", "m.bif", "umbrella=yes"),
    ],
)
def test_the_commands_fit_and_forecast(cli, examples, tmp_path, table, options, saved, column):
    folder, saved = examples / "umbrella", tmp_path / saved
    words = [word.format(folder) for word in options.split()]
    fitted = json.loads(
        cli("temporal", "fit", folder / table, *words, "-o", saved, "--json").stdout
    )
    score = read_model(saved).log_likelihood(folder / table)
    assert score == pytest.approx(fitted["log_likelihood"], abs=1e-3)
    shown = cli("temporal", "forecast", saved, folder / table, "--steps", 2, "--json").stdout
    first, second = json.loads(shown)
    assert second["step"] == first["step"] + 1
    assert first[column] > 0


def test_each_column_of_several_tables_gets_its_own_level():
    rng = np.random.default_rng(0)
    runs = [{"a": rng.normal(5, 1, 150), "b": rng.normal(-70, 20, 150)} for _ in range(3)]
    model = KalmanFilter.learn(runs)
    assert model.states == ("a_level", "b_level")
    assert model.matrices["observation_noise"].diagonal() == pytest.approx([1, 400], rel=0.15)
