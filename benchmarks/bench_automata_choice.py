"""The default automaton learner on the StaMinA sets, with clean labels and with 2% wrong.

Accuracy is measured on a fifth of the distinct words, which no learner sees and whose labels are
right. The default must come within 0.02 of the best learner, and lose at most 0.05 to the noise.
"""

import random
import time
from collections.abc import Iterator

from benchmarks.bench_automata import Words
from benchmarks.harness import Row, data
from zoglog import automata


def accuracy(machine: automata.Dfa | automata.Mealy, words: Words) -> float:
    assert isinstance(machine, automata.Dfa)
    return sum(machine.accepts(word) == label for word, label in words) / len(words)


def each_learner(words: Words) -> dict[str, automata.Dfa]:
    good = [word for word, label in words if label]
    found = {name: getattr(automata, name)(words) for name in ("edsm", "rpni", "tolerant")}
    return found | {f"{k}-testable": automata.k_testable(good, k) for k in range(2, 7)}


def run(quick: bool) -> Iterator[Row]:
    for number in (1,) if quick else (1, 21, 41):
        read = automata.read_sample(data() / f"automata/stamina/{number}_training.txt.gz")
        words = list({tuple(map(int, word)): bool(label) for word, label in read}.items())
        rng = random.Random(number)
        words = rng.sample(words, 200 if quick else len(words))
        held, taught, clean = words[: len(words) // 5], words[len(words) // 5 :], 0.0
        for noise in (0, 0.02):
            sample = [(word, label != (rng.random() < noise)) for word, label in taught]
            others = {name: accuracy(dfa, held) for name, dfa in each_learner(sample).items()}
            start = time.perf_counter()
            learned = automata.learn_with_report(sample)
            seconds, ours = time.perf_counter() - start, accuracy(learned.machine, held)
            clean, best = clean or ours, max(others, key=others.__getitem__)
            missed = " **missed**" * (ours < max(others[best] - 0.02, clean - 0.05))
            note = (
                f"chose {learned.method}: accuracy {ours:.3f}{missed}; "
                f"best is {best}, {others[best]:.3f}; edsm {others['edsm']:.3f}"
            )
            yield Row(f"learn, StaMinA {number}, {noise:.0%} wrong labels", seconds, note=note)
