"""Temporal models beside hmmlearn (in its faster ``scaling`` mode) and statsmodels."""

import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from statsmodels.tsa.statespace import kalman_filter, kalman_smoother, structural

from benchmarks.harness import Row, best
from zoglog.files import bundled
from zoglog.temporal import Gaussian, HiddenMarkovModel, KalmanFilter, ParticleFilter, read_model

ITERATIONS = 5
PEER_SCRIPT = """
import sys, numpy as np
from hmmlearn.hmm import CategoricalHMM
model = CategoricalHMM(2, implementation="scaling")
model.startprob_, model.transmat_ = [.5, .5], [[.7, .3], [.3, .7]]
model.emissionprob_ = [[.9, .1], [.2, .8]]
seen = np.array(open(sys.argv[1]).read().split()[1:]) == "no_umbrella"
np.savetxt(sys.stdout, model.predict_proba(seen.astype(int)[:, None]), "%.6g")
"""


def compare(work, ours, peer, theirs, target=None):
    """Time both after a first call, which also checks that they agree."""
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-5, atol=1e-6, err_msg=work)
    return Row(work, best(ours), peer, best(theirs, budget=1.0), target)


def markov_rows(states, length, gaussian=False, learning=True):
    rng = np.random.default_rng(states)
    start = rng.dirichlet(np.ones(states))
    transition = (np.eye(states) + rng.dirichlet(np.ones(states), states)) / 2
    table, means = rng.dirichlet(np.ones(20), states), 2 * rng.normal(size=(states, 3))
    emission = Gaussian(means, np.ones(means.shape)) if gaussian else table
    seen = np.reshape(
        HiddenMarkovModel(start, transition, emission).sample(length, 0)[1], (length, -1)
    )

    def ours():
        return HiddenMarkovModel(start, transition, emission)

    def theirs():
        options = {"n_iter": ITERATIONS, "tol": -np.inf, "init_params": ""}
        if gaussian:
            peer = GaussianHMM(states, covars_prior=0, implementation="scaling", **options)
            peer.means_, peer.covars_ = means.copy(), np.ones(means.shape)
        else:
            peer = CategoricalHMM(states, implementation="scaling", **options)
            peer.emissionprob_ = table.copy()
        peer.startprob_, peer.transmat_ = start.copy(), transition.copy()
        return peer

    size = f"{states} {'Gaussian' if gaussian else 'discrete'} states, {length:,} steps"
    model, peer = ours(), theirs()
    smooth = partial(model.smooth, seen), "hmmlearn", partial(peer.predict_proba, seen)
    yield compare(f"forward-backward, {size}", *smooth, 3)
    # Equally likely paths are told apart by rounding, so the paths are compared by their scores.
    path, other = np.array(model.most_likely_path(seen)), peer.predict(seen)
    logs = peer._compute_log_likelihood(seen)
    scores = [
        np.log(start[p[0]])
        + np.log(transition[p[:-1], p[1:]]).sum()
        + logs[np.arange(length), p].sum()
        for p in (path, other)
    ]
    np.testing.assert_allclose(*scores, rtol=1e-10)
    times = best(lambda: model.most_likely_path(seen)), best(lambda: peer.predict(seen), budget=1.0)
    yield Row(f"Viterbi, {size}", times[0], "hmmlearn", times[1], 2)
    if learning:
        parts = np.split(seen, 10)
        yield compare(
            f"Baum-Welch, {ITERATIONS} iterations, {size}",
            lambda: ours().fit(parts, max_iter=ITERATIONS, tol=0).transition,
            "hmmlearn",
            lambda: theirs().fit(seen, [length // 10] * 10).transmat_,
            3,
        )


def kalman_rows(n, m, length, missing=0.0):
    rng = np.random.default_rng(n)
    transition, sensors = 0.95 * np.linalg.qr(rng.normal(size=(n, n)))[0], rng.normal(size=(m, n))
    values = rng.normal(size=(length, m))
    values[rng.random(values.shape) < missing] = np.nan
    model = KalmanFilter(transition, sensors, 0.1, 1, np.zeros(n), 1)
    peer = kalman_smoother.KalmanSmoother(m, n)
    peer.bind(values)
    peer["design"], peer["obs_cov"] = sensors, np.eye(m)
    peer["transition"], peer["state_cov"], peer["selection"] = (
        transition,
        0.1 * np.eye(n),
        np.eye(n),
    )
    peer.initialize_known(np.zeros(n), np.eye(n))
    # The peer is asked for no more than we return.
    lean = kalman_filter.MEMORY_NO_SMOOTHING | kalman_filter.MEMORY_NO_GAIN
    wanted = kalman_smoother.SMOOTHER_STATE | kalman_smoother.SMOOTHER_STATE_COV
    size = f"{n} states, {m} sensors, {length:,} steps, {missing:.0%} missing"
    yield compare(
        f"Kalman filter, {size}",
        lambda: model.filter(values).means,
        "statsmodels",
        lambda: peer.filter(conserve_memory=lean).filtered_state.T,
        3,
    )
    peer.set_conserve_memory(0)
    yield compare(
        f"Kalman smoother, {size}",
        lambda: model.smooth(values).means,
        "statsmodels",
        lambda: peer.smooth(smoother_output=wanted).smoothed_state.T,
        3,
    )


def fitting_rows(length):
    """Both learn a local linear trend. The note gives the log-likelihood of their variances."""
    noises = np.random.default_rng(0).normal(size=(3, length))
    values = (0.1 * noises[0].cumsum() + noises[1]).cumsum() + 2 * noises[2]
    peer = structural.UnobservedComponents(values, "lltrend")
    ours = partial(KalmanFilter.learn, values, "trend")
    theirs = partial(peer.fit, disp=False, return_params=True)
    found = ours().matrices
    variances = np.append(found["observation_noise"], found["process_noise"].diagonal())
    note = f"log-likelihood {peer.loglike(variances):,.2f} against {peer.loglike(theirs()):,.2f}"
    work = f"Kalman filter, learning a trend, {length:,} steps"
    yield Row(work, best(ours), "statsmodels", best(theirs), 2, note)


def network_rows(length):
    net = read_model(bundled("kb") / "umbrella" / "spells.bif")
    for steps in (length, 10 * length):
        evidence = {"umbrella": np.random.default_rng(0).choice(["yes", "no"], steps).tolist()}
        net.smooth(evidence)
        yield Row(
            f"dynamic network, smoothing {steps:,} steps", best(partial(net.smooth, evidence))
        )
    evidence = {"umbrella": evidence["umbrella"][:length]}
    fit = best(lambda: type(net)(net.template).fit(evidence, max_iter=ITERATIONS, tol=0))
    yield Row(f"dynamic network, {ITERATIONS} iterations of EM, {length:,} steps", fit)
    few = [{"umbrella": "yes"}, {"umbrella": "no"}] * 50
    yield Row(
        "particle filter, 10,000 particles, 100 steps",
        best(lambda: ParticleFilter(net).filter(few)),
    )


def command_rows(lengths):
    model = bundled("kb") / "umbrella" / "umbrella.json"
    with tempfile.TemporaryDirectory() as folder:
        for length in lengths:
            table = Path(folder) / "seen.csv"
            table.write_text("\n".join(["seen", *read_model(model).sample(length, 0)[1]]))
            ours, theirs = (
                partial(
                    subprocess.run, [sys.executable, *words, table], capture_output=True, check=True
                )
                for words in (["-m", "zoglog", "temporal", "smooth", model], ["-c", PEER_SCRIPT])
            )
            ours()
            work = f"zoglog temporal smooth, {length:,} steps, whole process"
            yield Row(work, best(ours, 2), "hmmlearn script", best(theirs, 2))


def run(quick: bool) -> Iterator[Row]:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    length = 2_000 if quick else 100_000
    yield from markov_rows(8, length)
    yield from markov_rows(64, length)
    yield from markov_rows(8, length, gaussian=True)
    yield from kalman_rows(4, 2, length)
    yield from kalman_rows(4, 2, length, missing=0.1)
    yield from fitting_rows(200)
    yield from fitting_rows(length // 10)
    yield from network_rows(length // 10)
    yield from command_rows([100] if quick else [100, length])
    if not quick:
        yield from markov_rows(2, 100, learning=False)
        yield from markov_rows(8, 10 * length, learning=False)
        yield from markov_rows(64, length // 5, gaussian=True)
        yield from kalman_rows(2, 1, 10 * length)
        yield from kalman_rows(20, 5, length // 10, missing=0.1)
