"""Automaton learning, from Python words to a model, beside AALpy.

AALpy's RPNI at 512 states takes about a minute, so it is in ``bench_automata_large``.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from aalpy.learning_algs import run_EDSM, run_RPNI

from benchmarks.harness import Row, best, data
from zoglog import automata
from zoglog.tables import write_table

Words = list[tuple[tuple[int, ...], bool]]


def problem(states: int, count: int, seed: int = 1) -> Words:
    """Label distinct random words by a random DFA, in the manner of Abbadingo One."""
    rng = random.Random(seed)
    nodes = range(states * 5 // 4)  # about four fifths are reachable
    rows = {node: {0: rng.choice(nodes), 1: rng.choice(nodes)} for node in nodes}
    target = automata.Dfa(rows, 0, [node for node in nodes if rng.random() < 0.5])
    longest = 2 * (states.bit_length() - 1) + 3
    numbers = rng.sample(range(1, 2 << longest), count)
    words = [tuple(map(int, f"{number:b}"[1:])) for number in numbers]
    return [(word, target.accepts(word)) for word in words]


def beside_aalpy(method: str, title: str, sample: Words, target: float) -> Row:
    learn, peer = {"rpni": (automata.rpni, run_RPNI), "edsm": (automata.edsm, run_EDSM)}[method]
    states, models = len(learn(sample)), []
    ours = best(lambda: learn(sample))
    theirs = best(lambda: models.append(peer(list(sample), "dfa", print_info=False)))
    note = f"{states} states, AALpy {len(models[0].states)}"
    return Row(f"{method}, {title}, {len(sample):,} words", ours, "AALpy", theirs, target, note)


def command(*arguments: object) -> float:
    line = [sys.executable, "-m", "zoglog", "dfa", *map(str, arguments)]
    return best(lambda: subprocess.run(line, check=True, capture_output=True), repeat=3)


def event_log(path: Path, cases: int) -> int:
    rng = random.Random(0)
    rows = []
    for case in range(cases):
        work = rng.choices(["read", "write", "list", "stat"], k=rng.randrange(13))
        events = ["connect", "login", *work, "logout", "disconnect"]
        rows += [(case + 3 * step, f"s{case}", event) for step, event in enumerate(events)]
    write_table(path, ["time", "case", "event"], sorted(rows))
    return len(rows)


def run(quick: bool) -> Iterator[Row]:
    folder = data() / "automata"
    first = folder / "abbadingo/problem_A.train.gz"
    small = problem(8, 100)
    if not quick:
        small = [(tuple(map(int, word)), bool(b)) for word, b in automata.read_sample(first)]
    yield beside_aalpy("rpni", "Abbadingo A", small, 30)
    yield beside_aalpy("edsm", "Abbadingo A", small, 100)

    large = problem(16, 1000) if quick else problem(512, 115_000)
    note = f"{len(automata.edsm(large))} states, RPNI {len(automata.rpni(large))}"
    edsm, rpni = best(lambda: automata.edsm(large)), best(lambda: automata.rpni(large))
    yield Row(f"edsm, 512 states, {len(large):,} words", edsm, "our rpni", rpni, 1 / 15, note)

    target = automata.Mealy.read(folder / "models/TCP_Linux_Client.dot")
    traces = automata.characteristic_sample(target)
    prefixes = {trace[:n] for trace in traces for n in range(1, len(trace) + 1)}
    pairs = [(tuple(s for s, _ in prefix), prefix[-1][1]) for prefix in sorted(prefixes)]
    ours = best(lambda: automata.learn_mealy(traces, "rpni"))
    theirs = best(lambda: run_RPNI(list(pairs), "mealy", print_info=False))
    yield Row(f"Mealy rpni, TCP client, {len(traces):,} traces", ours, "AALpy", theirs)

    yield Row("`zoglog dfa learn`, Abbadingo A, whole process", command("learn", first))
    with tempfile.TemporaryDirectory() as scratch:
        log, model = Path(scratch, "log.csv"), Path(scratch, "model.json")
        for cases in (100,) if quick else (10_000, 100_000):
            size = f"{event_log(log, cases):,} events, whole process"
            yield Row(f"`zoglog dfa learn`, {size}", command("learn", log, "-o", model))
            yield Row(f"`zoglog dfa check`, {size}", command("check", model, log))
