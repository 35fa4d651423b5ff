"""What a rule adds to a model's own time, and what a second core gives."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.bench_why import PROGRAM
from benchmarks.harness import Row, best
from zoglog import KnowledgeBase
from zoglog.bayes import BayesNet
from zoglog.files import bundled


def added(work: str, ours: float, direct: float, allowed: float) -> Row:
    note = f"adds {(ours - direct) * 1e6:.1f} µs"
    return Row(work, ours, f"direct + {allowed * 1e6:.0f} µs,", direct + allowed, 1, note)


def run(quick: bool) -> Iterator[Row]:
    calls, count = (20, 200) if quick else (5000, 100_000)
    random = np.random.default_rng(0)
    net = BayesNet.read(bundled("kb") / "burglary" / "burglary.bif")
    X = random.normal(size=(count, 4))
    line = LogisticRegression().fit(X, X.sum(axis=1) > 0)
    kb = KnowledgeBase()
    kb.attach("risk", net)
    kb.attach("line", line)
    kb.tell("""
        alert(J, M) :- probability(risk, burglary=yes, [john_calls=J, mary_calls=M], P), P > 0.1.
        class(A, B, C, D, Y) :- predicts(line, [a=A, b=B, c=C, d=D], Y).
    """)
    evidence, one = {"john_calls": "yes", "mary_calls": "yes"}, [[0.5, 1.5, -0.25, 2.0]]
    for name, goal, direct in (
        ("probability", "alert(yes, yes)", lambda: net.posterior("burglary", evidence)),
        ("predicts", "class(0.5, 1.5, -0.25, 2.0, _)", lambda: line.predict(one)),
    ):
        ours = best(lambda goal=goal: kb.holds(f"forall(between(1, {calls}, _), {goal})"))
        theirs = best(lambda direct=direct: [direct() for _ in range(calls)])
        yield added(f"`{name}` from a rule", ours / calls, theirs / calls, 30e-6)

    heard = {name: random.choice(["yes", "no"], count).tolist() for name in evidence}
    rows = dict(zip("JM", heard.values(), strict=True))
    columns = dict(zip("ABCD", X.T, strict=True))
    for name, goal, table, direct in (
        ("probability", "alert(J, M)", rows, lambda: net.predict_proba(heard, "burglary")),
        ("predicts", "class(A, B, C, D, Y)", columns, lambda: line.predict(X)),
    ):
        ours = best(lambda goal=goal, table=table: kb.ask_many(goal, table), 3, 4)
        yield added(f"`{name}` in `ask_many`, a row", ours / count, best(direct) / count, 10e-6)

    kb.tell(PROGRAM)
    heavy = {"N": [8 if quick else 16] * 48}
    two, alone = (best(lambda n=n: kb.ask_many("queens(N, _)", heavy, n), 5, 5) for n in (2, 1))
    yield Row("heavy queries, `n_jobs=2`", two, "`n_jobs=1`", alone, 1.7)
