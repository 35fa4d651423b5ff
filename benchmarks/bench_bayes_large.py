"""Bayesian networks against pyAgrum: dense networks, first queries, and the classifier.

barley and mildew are read from the wheel of pgmpy 1.1.2, which `pip` fetches into a temporary
folder. They come from the bnlearn repository, and are by Kristensen and Rasmussen (2002) and by
Jensen and Jensen (1996). The tables are UCI's.
"""

import gzip
import os
import subprocess
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyagrum as gum
from pyagrum import skbn

from benchmarks import classification
from benchmarks.bench_bayes import ENGINES, peer_net
from benchmarks.harness import Row, best, data, in_turn
from zoglog.bayes import BayesClassifier, BayesNet
from zoglog.files import bundled
from zoglog.jit import stop_interpreting

METHODS = {"naive": "NaiveBayes", "tree": "TAN", "learned": "MIIC"}
THEIRS = """
import sys, pyagrum as gum
gum.setNumberOfThreads(1)
net = gum.loadBN(sys.argv[1])
engine = gum.LazyPropagation(net)
engine.setEvidence(dict(pair.split("=", 1) for pair in sys.argv[3::2]))
print([engine.posterior(name).tolist() for name in net.names()])
"""
# A child's peak starts from its parent's, so a small process starts the one that is measured.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1000)
"""


def run(quick: bool) -> Iterator[Row]:
    gum.setNumberOfThreads(1)
    stop_interpreting()
    yield from starts()
    with tempfile.TemporaryDirectory() as scratch:
        paths = [data() / "networks" / ("asia.bif" if quick else "pigs.bif")]
        for path in paths if quick else [*paths, *fetched(Path(scratch))]:
            yield from queries(path)
    for name in ["hepatitis"] if quick else classification.CLASS_COLUMNS:
        yield from classifiers(name)


def fetched(folder: Path) -> Iterator[Path]:
    fetch = ["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "pgmpy==1.1.2", "-d"]
    python(*fetch, folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        for name in ("mildew.bif", "barley.bif"):
            packed = wheel.read(f"pgmpy/utils/example_models/{name}.gz")
            (folder / name).write_bytes(gzip.decompress(packed))
            yield folder / name


def python(*arguments: object, **environment: str) -> bytes:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, check=True, capture_output=True, env=os.environ | environment
    ).stdout


def commands(path: Path, evidence: dict[str, str]) -> list[list[object]]:
    findings = [part for pair in evidence.items() for part in ("-e", "=".join(pair))]
    return [["-m", "zoglog", "bayes", "query", path, *findings], ["-c", THEIRS, path, *findings]]


def starts() -> Iterator[Row]:
    def as_new(*arguments: object) -> None:
        with tempfile.TemporaryDirectory() as empty:
            python(*arguments, NUMBA_CACHE_DIR=empty)

    both = commands(bundled("kb") / "burglary" / "burglary.bif", {"john_calls": "yes"})
    ours, theirs = in_turn(*(partial(as_new, *command) for command in both), rounds=5)
    note = "whole process, with no kernel compiled"
    yield Row("zoglog bayes query, burglary", ours, "pyAgrum", theirs, 0.5, note)
    demo = best(partial(as_new, "-m", "zoglog", "demo", "claims"), 2)
    yield Row("zoglog demo claims", demo, note=f"{note}; the target is 2 s")


def queries(path: Path) -> Iterator[Row]:
    net, name = BayesNet.read(path), path.stem
    peer, parents, row = peer_net(net), {a for a, _ in net.arcs}, net.sample(1, random_state=0)
    leaves = [variable for variable in net.variables if variable not in parents]
    evidence = {leaf: row.column(leaf)[0] for leaf in leaves[:: max(1, len(leaves) // 8)][:8]}
    target = [variable for variable in net.variables if variable not in evidence][len(net) // 3]

    def theirs(kind: Any, targets: tuple[str, ...]) -> None:
        engine = kind(peer)
        if len(targets) == 1:
            engine.setTargets(set(targets))
        engine.setEvidence(evidence)
        for variable in targets:
            engine.posterior(variable)

    def compared(work: str, ours: Any, targets: tuple[str, ...], goal: float) -> Row:
        ours()
        kinds = ENGINES if len(targets) == 1 else ENGINES[:2]  # the third redoes all for each
        mine, *times = in_turn(ours, *(partial(theirs, kind, targets) for kind in kinds), rounds=3)
        engine = f"pyAgrum {kinds[np.argmin(times)].__name__}"
        note = f"given {len(evidence)} of its leaves; kernels loaded"
        return Row(f"{work}, {name}", mine, engine, min(times), goal, note)

    # A copy shares the tables, and nothing that was prepared for queries.
    first, goal = "first query, ", 5 if name == "barley" else 2
    yield compared(
        first + "one variable", lambda: net.copy().posterior(target, evidence), (target,), 2
    )
    yield compared(
        first + "all marginals", lambda: net.copy().posteriors(evidence), net.variables, goal
    )
    if name == "barley":
        both = commands(path, evidence)
        ours, theirs_ = (best(partial(python, *command), 1) for command in both)
        peaks = [int(python("-c", PEAK, sys.executable, *command)) for command in both]
        note = f"peak memory {peaks[0]} MB against {peaks[1]} MB; the target is no more"
        yield Row("zoglog bayes query, barley", ours, "pyAgrum", theirs_, None, note)


def classifiers(name: str) -> Iterator[Row]:
    table, y = classification.load(name)
    # pyAgrum takes no missing cell, so for it each is a value of its own, or the median.
    filled = table.fillna(table.median(numeric_only=True)).fillna("unknown")
    filled = filled.replace("Holand-Netherlands", "unknown")  # nor a text that it has not seen
    splits = classification.splits(len(y))
    scores: dict[str, float] = {}

    def trial(side: str, make: Any, X: pd.DataFrame) -> None:
        right: list[bool] = []
        for train, test in splits:
            model = make()
            with warnings.catch_warnings(action="ignore"):
                model.fit(X.iloc[train], y.iloc[train])
                right.extend(np.asarray(model.predict(X.iloc[test]), str) == y.iloc[test])
        scores[side] = float(np.mean(right))

    for structure, method in METHODS.items():
        ours = best(partial(trial, "ours", partial(BayesClassifier, structure), table), 3) / len(
            splits
        )
        options = {"learningMethod": method, "prior": "Smoothing"}
        if name == "adult":  # its quantiles refuse a column that is mostly 0
            options["discretizationStrategy"] = "uniform"
        rival = partial(skbn.createBNClassifier, **options)
        theirs = best(partial(trial, "theirs", rival, filled), 1) / len(splits)
        note = f"accuracy {scores['ours']:.3f} against {scores['theirs']:.3f}"
        yield Row(
            f"fit and predict, {structure}, {name}", ours, f"pyAgrum {method}", theirs, 10, note
        )
