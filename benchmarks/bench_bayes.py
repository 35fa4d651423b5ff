"""Bayesian networks against pyAgrum, on one thread each.

pyAgrum keeps its engine between queries, and gives tensors where zoglog gives dicts. Each engine
is tried in a child process first, since some need minutes or gigabytes on the larger networks.
"""

import json
import multiprocessing
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyagrum as gum

from benchmarks.harness import Row, best, data
from zoglog.bayes import BayesNet, InfluenceDiagram
from zoglog.jit import stop_interpreting
from zoglog.tables import write_table

ENGINES = (gum.LazyPropagation, gum.ShaferShenoyInference, gum.VariableElimination)
Arcs = set[tuple[str, str]]


def run(quick: bool) -> Iterator[Row]:
    gum.setNumberOfThreads(1)
    stop_interpreting()
    folder = data() / "networks"
    networks = json.loads((folder / "reference.json").read_text())["networks"]
    for name in ["asia"] if quick else networks:
        yield from queries(name, BayesNet.read(folder / networks[name]["file"]), networks[name])
    alarm = BayesNet.read(folder / "alarm.bif")
    yield from batches(alarm, 100 if quick else 10_000)
    yield from learning(alarm, 500 if quick else 20_000)
    yield from others(alarm, folder, 100 if quick else 10_000)
    yield from processes(folder, alarm, quick)


def peer_net(net: BayesNet) -> Any:
    peer = gum.BayesNet()
    for name in net.variables:
        peer.add(gum.LabelizedVariable(name, name, list(map(str, net.states(name)))))
    for name in net.variables:
        for parent in reversed(net.parents(name)):
            peer.addArc(parent, name)
        peer.cpt(name).fillWith(net.table(name).ravel().tolist())
    return peer


def per_call(work: Callable[[], object]) -> float:
    """Time work that may take only microseconds."""
    once = best(work, 1)
    if once > 0.3:
        return min(once, best(work, 1))
    calls = max(1, int(0.004 / best(work, 1)))
    return best(lambda: [work() and None for _ in range(calls)], budget=0.2) / calls


def in_time(work: Callable[[], object], patience: float) -> bool:
    def capped() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
        try:
            work()
        except (MemoryError, gum.GumException):
            sys.exit(1)

    child = multiprocessing.get_context("fork").Process(target=capped)
    child.start()
    child.join(patience)
    child.kill()
    child.join()
    return child.exitcode == 0


def fastest(peer: Any, ask: Callable[[Any], object], patience: float | None) -> tuple[str, float]:
    """Return pyAgrum's best engine and its time. If all run out of patience, that is the time."""
    winner, least = "pyAgrum (every engine stopped unfinished) over", patience or float("inf")
    for kind in ENGINES:
        if not patience or in_time(lambda k=kind: ask(k(peer)), min(patience, 2 * least + 0.3)):
            seconds = per_call(partial(ask, kind(peer)))
            if seconds < least:
                winner, least = f"pyAgrum {kind.__name__}", seconds
    return winner, least


def queries(name: str, net: BayesNet, reference: dict[str, Any]) -> Iterator[Row]:
    peer, large = peer_net(net), len(net) > 150
    cases = [case["evidence"] for case in reference["cases"]]
    # One target for each case, spread over the network.
    targets = [
        list(case["posteriors"])[(1 + 2 * i) * len(case["posteriors"]) // 6]
        for i, case in enumerate(reference["cases"])
    ]

    def all_marginals(engine: Any) -> None:
        for evidence in cases:
            engine.setEvidence(evidence)
            engine.makeInference()
            for variable in net.variables:
                engine.posterior(variable)

    def one_variable(engine: Any) -> None:
        for evidence, target in zip(cases, targets, strict=True):
            engine.setTargets({target})
            engine.setEvidence(evidence)
            engine.posterior(target)

    def ours_all() -> None:
        for evidence in cases:
            net.posteriors(evidence)

    def ours_one() -> None:
        for evidence, target in zip(cases, targets, strict=True):
            net.posterior(target, evidence)

    for work, ours, theirs, goal in (
        ("all marginals", ours_all, all_marginals, 10),
        ("one variable", ours_one, one_variable, 3),
    ):
        ours()
        mine = per_call(ours)
        engine, seconds = fastest(peer, theirs, max(2, 1.1 * goal * mine) if large else None)
        yield Row(f"{work}, {name}", mine / 3, engine, seconds / 3, goal)


def frame(net: BayesNet, rows: int, seed: int) -> pd.DataFrame:
    table = net.sample(rows, random_state=seed)
    return pd.DataFrame({name: table.column(name) for name in table.names})


def batches(alarm: BayesNet, rows: int) -> Iterator[Row]:
    parents = {parent for parent, _ in alarm.arcs}
    leaves = [name for name in alarm.variables if name not in parents]
    findings, peer, target = frame(alarm, 10 * rows, 1)[leaves], peer_net(alarm), "HYPOVOLEMIA"

    def theirs(engine: Any, part: pd.DataFrame) -> None:
        engine.setTargets({target})
        for evidence in part.to_dict("records"):
            engine.updateEvidence(evidence)
            engine.posterior(target)

    kind = min(ENGINES, key=lambda kind: best(partial(theirs, kind(peer), findings[:200]), 2))
    seconds = best(partial(theirs, kind(peer), findings[:rows]), 1)
    ours = best(partial(alarm.predict_proba, findings[:rows], target))
    note = f"{len(leaves)} findings a row, from a pandas frame"
    yield Row(
        f"{rows:,} rows of evidence, alarm", ours, f"pyAgrum {kind.__name__}", seconds, 50, note
    )
    yield Row(f"{10 * rows:,} rows, the same", best(partial(alarm.predict_proba, findings, target)))


def essential(arcs: Arcs) -> Arcs:
    """Return a graph's CPDAG, with an undirected edge as two arcs, by Meek's first three rules."""
    nodes = {node for arc in arcs for node in arc}
    near = {v: {b if a == v else a for a, b in arcs if v in (a, b)} for v in nodes}
    fixed = {(a, b) for a, b in arcs for c in near[b] - near[a] - {a} if (c, b) in arcs}
    while compelled := {
        (a, b)
        for a, b in arcs - fixed
        if any((c, a) in fixed for c in near[a] - near[b] - {b})
        or any((a, c) in fixed and (c, b) in fixed for c in near[a])
        or any(
            d not in near[c] and not {(c, a), (d, a), (a, c), (a, d)} & fixed
            for c, d in combinations([c for c in near[a] if (c, b) in fixed], 2)
        )
    }:
        fixed |= compelled
    return arcs | {(b, a) for a, b in arcs - fixed}


def distance(learned: Arcs, true: Arcs) -> int:
    """Count the pairs of variables that two CPDAGs join differently."""
    return len({frozenset(arc) for arc in essential(learned) ^ essential(true)})


def learning(alarm: BayesNet, rows: int) -> Iterator[Row]:
    larger = frame(alarm, 10 * rows, 2)
    table, true = larger[:rows], set(alarm.arcs)
    found: dict[str, Any] = {}

    def theirs(method: str) -> None:
        learner = gum.BNLearner(table)
        learner.setNumberOfThreads(1)
        if method == "hill-climbing":
            learner.useGreedyHillClimbing()
            learner.useScoreBIC()
        else:
            learner.useMIIC()
        learner.useSmoothingPrior(1e-5)
        found["theirs"] = learner.learnBN()

    def ours(method: str) -> None:
        found["ours"] = BayesNet.learn(table, search=method)

    for method, name, goal in (("hill-climbing", "hill climbing", 2), ("orders", "MIIC", 1)):
        ours(method)
        times = best(partial(ours, method), 3), best(partial(theirs, method), 2)
        net, peer = found["ours"], found["theirs"]
        arcs = {(peer.variable(a).name(), peer.variable(b).name()) for a, b in peer.arcs()}
        rival = BayesNet()
        for node in peer.topologicalOrder():
            child = peer.variable(node).name()
            rival.add(child, net.states(child), [a for a, b in arcs if b == child])
        note = (
            f"BIC {net.score(table):,.0f} against {rival.score(table):,.0f}; CPDAG distance "
            f"{distance(set(net.arcs), true)} against {distance(arcs, true)}"
        )
        work = f"structure ({method}), {rows:,} alarm rows"
        yield Row(work, times[0], f"pyAgrum {name}", times[1], goal, note)
    yield Row(f"structure (orders), {10 * rows:,} rows", best(partial(BayesNet.learn, larger), 1))


def others(alarm: BayesNet, folder: Path, rows: int) -> Iterator[Row]:
    peer = peer_net(alarm)

    def their_sample() -> None:
        gum.BNDatabaseGenerator(peer).drawSamples(rows)

    alarm.sample(1)
    yield Row(
        f"draw {rows:,} alarm rows",
        best(partial(alarm.sample, rows)),
        "pyAgrum",
        best(their_sample),
    )
    table = frame(alarm, rows // 10, 3)
    gaps = table.mask(np.random.default_rng(0).random(table.shape) < 0.05)

    def their_em() -> None:
        learner = gum.BNLearner(gaps.fillna("?"), peer, ["?"])
        learner.setNumberOfThreads(1)
        learner.useSmoothingPrior(1)
        learner.useEM(1e-4)
        learner.learnParameters(peer.dag())

    ours = best(lambda: alarm.copy().fit(gaps), 3)
    note = "each to its own test of convergence"
    yield Row(
        f"EM, {len(gaps):,} alarm rows, 5% missing", ours, "pyAgrum", best(their_em, 1), None, note
    )
    for name in ("alarm.bif", "pigs.bif"):
        path = str(folder / name)
        reading = best(partial(BayesNet.read, path)), best(partial(gum.loadBN, path))
        yield Row(f"read {name}", reading[0], "pyAgrum", reading[1])
    path = str(folder / "oil_wildcatter.bifxml")
    diagram, their_diagram = InfluenceDiagram.read(path), gum.loadID(path)

    def their_solve() -> None:
        engine = gum.ShaferShenoyLIMIDInference(their_diagram)
        engine.makeInference()
        engine.MEU()

    yield Row("solve the oil wildcatter", per_call(diagram.solve), "pyAgrum", per_call(their_solve))


def processes(folder: Path, alarm: BayesNet, quick: bool) -> Iterator[Row]:
    def process(*arguments: object) -> float:
        command = [sys.executable, *map(str, arguments)]
        return best(
            partial(subprocess.run, command, check=True, capture_output=True), 1 if quick else 2
        )

    theirs = (
        "import sys, pyagrum as gum; net = gum.loadBN(sys.argv[1]); "
        "engine = gum.LazyPropagation(net); print([engine.posterior(v) for v in net.names()])"
    )
    for name in ["asia.bif"] if quick else ["alarm.bif", "pigs.bif"]:
        ours = process("-m", "zoglog", "bayes", "query", folder / name)
        work, note = f"first answer in a new process, {name}", "read, compile, all marginals; CLI"
        yield Row(work, ours, "pyAgrum", process("-c", theirs, folder / name), None, note)
    with tempfile.TemporaryDirectory() as scratch:
        rows, path = (
            alarm.sample(200 if quick else 20_000, random_state=4),
            Path(scratch, "rows.csv"),
        )
        write_table(path, rows.names, rows.rows())
        theirs = (
            "import sys, pyagrum as gum; learner = gum.BNLearner(sys.argv[1]); "
            "learner.useMIIC(); learner.useSmoothingPrior(1e-5); learner.learnBN()"
        )
        ours = process("-m", "zoglog", "bayes", "learn", path)
        yield Row(
            f"zoglog bayes learn, {len(rows):,} rows",
            ours,
            "pyAgrum MIIC",
            process("-c", theirs, path),
        )
