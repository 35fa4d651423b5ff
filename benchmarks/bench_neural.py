"""Perceptrons beside scikit-learn's, at the same epochs, with each one's accuracy on new rows.

Both get standardised float64 rows. Ours still standardises them again, as it does by default.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_digits, load_iris, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

from benchmarks.harness import Row, best
from zoglog.neural import MultilayerPerceptron, Perceptron

PEER_SCRIPT = """
import sys, pickle, numpy as np
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neural_network import MLPClassifier
rows = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
model = MLPClassifier(max_iter=50, n_iter_no_change=50).fit(rows[:, :-1], rows[:, -1])
pickle.dump(model, open(sys.argv[2], "wb"))
"""


def made_up(rows, classes=2):
    return make_classification(
        rows, 50, n_informative=20, n_classes=classes, class_sep=2, random_state=0
    )


def compare(work, table, ours, theirs):
    X, new, y, truth = train_test_split(scale(table[0]), table[1], test_size=0.2, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        theirs.set_params(max_iter=ours.fit(X, y).n_iter_)  # ours stops once the classes separate
        times = best(lambda: ours.fit(X, y)), best(lambda: theirs.fit(X, y))
    note = f"accuracy {ours.score(new, truth):.3f} against {theirs.score(new, truth):.3f}"
    work = f"{work}, {len(X):,} × {X.shape[1]}, {ours.n_iter_} epochs"
    return Row(work, times[0], "scikit-learn", times[1], 2, note)


def perceptron(name, table, epochs):
    theirs = linear_model.Perceptron(tol=None)
    return compare(f"Perceptron, {name}", table, Perceptron(max_iter=epochs), theirs)


def multilayer(name, table, epochs, hidden=(100,)):
    ours = MultilayerPerceptron(hidden, learning_rate=0.001, max_iter=epochs, n_iter_no_change=None)
    theirs = MLPClassifier(hidden, n_iter_no_change=epochs, random_state=0)
    return compare(f"multilayer {'-'.join(map(str, hidden))}, {name}", table, ours, theirs)


def outputs_and_weights(rows):
    """Three outputs, weighted rows, and sparse input, which does not suit us: we make it dense."""
    X, y = made_up(rows, 8)
    X, bits = scale(X), y[:, None] >> np.arange(3) & 1
    thin = sparse.random(rows // 5, 2000, 0.01, "csr", random_state=0)
    peer = linear_model.Perceptron(tol=None, max_iter=20)
    works = {
        "3 outputs": (MultiOutputClassifier(peer), X, bits, None),
        "weighted rows": (peer, X, bits[:, 0], 1.0 + y),
        "sparse, 1% filled": (peer, thin, bits[: rows // 5, 0], None),
    }
    for name, (theirs, inputs, wanted, weights) in works.items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            ours, other = (
                best(partial(model.fit, inputs, wanted, sample_weight=weights), 3)
                for model in (Perceptron(max_iter=20), theirs)
            )
        work = f"Perceptron, {name}, {inputs.shape[0]:,} × {inputs.shape[1]:,}, 20 epochs"
        yield Row(work, ours, "scikit-learn", other, 2)


def command(rows):
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder) / "rows.csv", Path(folder) / "model.zoglog"
        header = ",".join(f"x{at}" for at in range(51))
        np.savetxt(table, np.column_stack(made_up(rows)), "%.6g", ",", header=header, comments="")
        settings = ["--set", "max_iter=50", "--set", "n_iter_no_change=none"]
        ours, theirs = (
            partial(
                subprocess.run, [sys.executable, *words, model], capture_output=True, check=True
            )
            for words in (
                ["-m", "zoglog", "neural", "fit", table, *settings, "-o"],
                ["-c", PEER_SCRIPT, table],
            )
        )
        work = f"zoglog neural fit, {rows:,} rows, 50 epochs, whole process"
        return Row(work, best(ours, 2), "scikit-learn script", best(theirs, 2))


def run(quick: bool) -> Iterator[Row]:
    iris, digits = load_iris(return_X_y=True), load_digits(return_X_y=True)
    rows = 2_500 if quick else 62_500
    yield perceptron("iris", iris, 100)
    yield perceptron("digits", digits, 20)
    yield perceptron("2 classes", made_up(rows), 20)
    yield perceptron("5 classes", made_up(rows, 5), 20)
    yield from outputs_and_weights(rows)
    yield multilayer("iris", iris, 200)
    yield multilayer("digits", digits, 5 if quick else 100)
    yield multilayer("5 classes", made_up(rows, 5), 10)
    yield command(200)
    if not quick:
        yield perceptron("2 classes", made_up(10 * rows), 10)
        yield multilayer("5 classes", made_up(rows, 5), 3, (256, 128))
        yield multilayer("5 classes", made_up(10 * rows, 5), 2)
        yield command(20_000)
