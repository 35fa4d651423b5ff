"""Case-based reasoning beside scikit-learn and cbrkit."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cbrkit
import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors

from benchmarks import regression
from benchmarks.harness import Row, best
from zoglog.cases import ESCBR, CaseBase, CaseRegressor, ESCBRAgents

FOREST_SCRIPT = """
import sys, joblib, pandas
from sklearn.ensemble import RandomForestRegressor
rows = pandas.read_csv(sys.argv[1])
joblib.dump(RandomForestRegressor().fit(rows.iloc[:, :-1], rows.iloc[:, -1]), sys.argv[2])
"""


def each(work, queries) -> float:
    """Return the time of one call, once its kernels are loaded."""
    work(queries[0])
    return best(lambda: [work(query) for query in queries], 3, 1.0) / len(queries)


def numbers(name: str, quick: bool) -> tuple[np.ndarray, np.ndarray]:
    features, target = regression.load(name)
    size = 60 if quick else None
    return regression.numeric(features)[:size], target[:size]


def searches(name: str, quick: bool) -> Iterator[Row]:
    X, y = numbers(name, quick)
    count = len(y) // 10
    queries, X, y = X[: min(count, 100), None], X[count:], y[count:]
    theirs = each(KNeighborsRegressor().fit(X, y).predict, queries)
    for kind in (ESCBR, ESCBRAgents):
        ours = each(kind().fit(X, y).predict, queries)
        work = f"{kind.__name__}, one query, {name} ({len(y):,} cases)"
        yield Row(work, ours, "scikit-learn KNN", theirs, 1 / 20)


def regressor(name: str, quick: bool, predicting: bool) -> Iterator[Row]:
    X, y = numbers(name, quick)
    model, forest = CaseRegressor(), RandomForestRegressor(random_state=0)
    ours, theirs = (best(lambda m=m: m.fit(X, y), 3, 1.0) for m in (model, forest))
    yield Row(f"CaseRegressor.fit, {name} ({len(y):,} rows)", ours, "random forest", theirs, 1 / 10)
    if predicting:
        ours, theirs = (each(m.predict, X[:30, None]) for m in (model, forest))
        yield Row(f"CaseRegressor.predict, one row, {name}", ours, "random forest", theirs)
        ours, theirs = (each(m.predict, [X]) for m in (model, forest))
        yield Row(f"CaseRegressor.predict, {len(y):,} rows, {name}", ours, "random forest", theirs)
        yield Row(f"CaseRegressor.explain, {name}", each(model.explain, X[:5]))


def retrieval(size: int, with_cbrkit: bool) -> Iterator[Row]:
    """Eight numbers and four texts a case. All three are asked for the ten best."""
    rng = np.random.default_rng(0)
    values, codes = rng.random((size + 50, 8)), rng.integers(0, 6, (size + 50, 4))
    cases = [
        {f"n{at}": value for at, value in enumerate(row)}
        | {f"t{at}": f"kind {code}" for at, code in enumerate(kinds)}
        for row, kinds in zip(values.tolist(), codes.tolist(), strict=True)
    ]
    cases, queries = cases[:size], cases[size:]
    base = CaseBase(cases)
    ours = each(lambda query: base.retrieve(query, 10), queries)
    work = f"CaseBase.retrieve, {size:,} cases"
    matrix = np.hstack([values, codes / 5])
    index = NearestNeighbors(n_neighbors=10).fit(matrix[:size])
    theirs = each(index.kneighbors, matrix[size:, None])
    yield Row(work, ours, "scikit-learn KNN", theirs, 1, "the peer is given texts as numbers")
    if with_cbrkit:
        sim = cbrkit.sim
        local = {
            name: sim.numbers.linear(1) if name[0] == "n" else sim.generic.equality()
            for name in cases[0]
        }
        measure = sim.attribute_value(attributes=local, aggregator=sim.aggregator("mean"))
        retriever, stored = cbrkit.retrieval.build(measure, limit=10), dict(enumerate(cases))
        theirs = each(lambda query: cbrkit.retrieval.apply(stored, query, retriever), queries[:3])
        yield Row(work, ours, "cbrkit", theirs, 200)
    yield Row(f"CaseBase.retain, {size:,} cases", each(base.retain, queries))


def command_line(quick: bool) -> Iterator[Row]:
    def process(*arguments: object) -> float:
        command = [sys.executable, *map(str, arguments)]
        return best(lambda: subprocess.run(command, check=True, capture_output=True), 2 - quick)

    features, target = regression.load("concrete")
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "concrete.csv"), Path(folder, "model")
        features.assign(strength=target).head(60 if quick else None).to_csv(table, index=False)
        theirs = process("-c", FOREST_SCRIPT, table, model)
        ours = process("-m", "zoglog", "cases", "fit", table, "-o", model)
        yield Row("zoglog cases fit, concrete", ours, "a random forest script", theirs, 1 / 10)
        ours = process("-m", "zoglog", "cases", "predict", model, table)
        yield Row("zoglog cases predict, concrete", ours)


def run(quick: bool) -> Iterator[Row]:
    CaseRegressor(n_trees=2).fit(np.eye(4), range(4))  # loads the kernels
    for name in ["yacht"] if quick else ["yacht", "concrete", "maths", "grid"]:
        yield from searches(name, quick)
    for name in ["yacht"] if quick else regression.SETS:
        yield from regressor(name, quick, predicting=name in ("yacht", "concrete", "grid"))
    yield from retrieval(100 if quick else 5000, with_cbrkit=True)
    yield from retrieval(1000 if quick else 50_000, with_cbrkit=False)
    yield from command_line(quick)
