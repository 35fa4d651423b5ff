"""Choosing the learner that suits a sample."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from zoglog.arguments import choice
from zoglog.automata.dfa import Dfa
from zoglog.automata.gold import ObservationTable, gold, gold_table
from zoglog.automata.mealy import Mealy
from zoglog.automata.merging import edsm, learn_mealy, rpni
from zoglog.automata.noise import by_majority, merged, pruned, simplest, tolerant
from zoglog.automata.sample import Sample
from zoglog.automata.sample_sources import Runs, as_runs
from zoglog.automata.testable import good_runs, k_testable
from zoglog.automata.trials import Learner, Trial, Trials
from zoglog.errors import InputError, LimitError, warn
from zoglog.sentences import counted, listed, percent

__all__ = ["Learned", "learn", "learn_with_report"]

_FROM_BOTH_LABELS: dict[str, Learner] = {
    "edsm": edsm,
    "rpni": rpni,
    "gold": gold,
    "tolerant": tolerant,
}
_FEWEST_WORDS = 100  # in a sample that can spare some
_FEWEST_OF_A_LABEL = 10  # distinct words
_CLEARLY = 2  # standard errors
_MOST_RUNS = 10_000  # good ones, by which k is chosen
_LONGEST_WINDOW = 6
_GOOD_ENOUGH = 0.995  # a score that ends the search
_MOSTLY = 0.9  # of the held-out good runs must pass, before a longer window is tried
_MOST_WORK = 1 << 30  # of a tolerant learner on trial: some seconds


class Learned(NamedTuple):
    """A machine, and how it was found.

    Attributes:
        method: The learner.
        runs: The number of runs in the sample.
        table: Gold's table, if it was asked for.
        held_out: How many words the learners were tried on, having learned from the others.
        accuracies: The share of those that each learner got right.
        overruled: The place of each run whose label the machine contradicts.
    """

    machine: Dfa | Mealy
    method: str
    runs: int
    table: ObservationTable | None = None
    held_out: int = 0
    accuracies: dict[str, float] = {}  # noqa: RUF012
    overruled: tuple[str, ...] = ()

    @property
    def accuracy(self) -> float | None:
        """The chosen learner's share of `accuracies`, or None if no word was held out."""
        return self.accuracies.get(self.method)

    def to_dict(self) -> dict[str, Any]:
        """Return all but the machine and the table, as values that JSON can hold."""
        names = "method", "runs", "held_out", "accuracy", "accuracies", "overruled"
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        lines, runs = [] if self.table is None else [str(self.table), ""], counted(self.runs, "run")
        lines += [f"Learned by {self.method} from {runs}: {self.machine.size}."]
        if self.accuracy is not None:
            held = counted(self.held_out, "run")
            lines += [f"That learner was right on {percent(self.accuracy)} of {held} held out."]
        return "\n".join(lines + [_overruling(self)] * bool(self.overruled))


def learn(sample: Runs, method: str | None = None, *, k: int | None = None) -> Dfa | Mealy:
    """Learn a machine by the learner that does best on words that are held out.

    A sample of under 100 runs can spare none. It goes to `edsm` if any word is negative, and
    otherwise to `k_testable`. A `ZoglogWarning` says so if the machine contradicts a label.

    >>> learn([["open", "close"], ["open", "read", "close"]]).accepts(["open", "read"])
    False

    Args:
        sample: Labelled words, or good runs. What `read_traces` gives yields a Mealy machine.
        method: ``edsm``, ``rpni``, ``gold``, ``tolerant`` or ``k-testable``, in place of a choice.
        k: The window of `k_testable`, which it chooses.
    """
    learned = learn_with_report(sample, method, k=k)
    if learned.overruled:
        warn(_overruling(learned))
    return learned.machine


def learn_with_report(
    sample: Runs, method: str | None = None, *, k: int | None = None, table: bool = False
) -> Learned:
    """Do as `learn` does, and say how. `table` chooses `gold`, and keeps its table."""
    if method is not None:
        choice("method", method, [*_FROM_BOTH_LABELS, "k-testable"])
    asked = {each for each in (method, k is not None and "k-testable", table and "gold") if each}
    if len(asked) > 1:
        raise InputError("k goes with the method k-testable, and the table with the method gold.")
    runs, method = as_runs(sample), asked.pop() if asked else None
    if runs.has_outputs:
        return Learned(learn_mealy(runs, method or "edsm"), method or "edsm", len(runs))
    if False not in runs.labels and k is None and method in (None, "k-testable"):
        return _from_good_runs(runs)
    if method is None:
        return _from_both_labels(runs)
    if method == "k-testable":
        k = 2 if k is None else k
        return Learned(k_testable(runs, k), _testable(k), len(runs))
    if table:
        observed = gold_table(runs)
        return Learned(observed.dfa, method, len(runs), observed)
    dfa = _FROM_BOTH_LABELS[method](runs)
    overruled = _overruled(dfa, runs) if method == "tolerant" else ()
    return Learned(dfa, method, len(runs), overruled=overruled)


def _from_good_runs(runs: Sample) -> Learned:
    """Lengthen the window for as long as that raises no more false alarms."""
    dfa, good = k_testable(runs, 2), good_runs(runs)
    if len(good) < _FEWEST_WORDS:
        return Learned(dfa, _testable(2), len(runs))
    trials = Trials(Sample(good, [True] * len(good)), _MOST_RUNS)
    window, tried = 2, {2: trials(partial(k_testable, k=2))}
    for k in range(3, _LONGEST_WINDOW + 1) if tried[2].accuracy >= _MOSTLY else ():
        tried[k] = trials(partial(k_testable, k=k))
        if tried[k].accuracy < tried[2].accuracy:
            break
        if not (stricter := k_testable(runs, k)).equivalent(dfa):
            dfa, window = stricter, k
    accuracies = {_testable(k): trial.accuracy for k, trial in tried.items()}
    return Learned(dfa, _testable(window), len(runs), None, len(tried[2].right), accuracies)


def _from_both_labels(runs: Sample) -> Learned:
    """Keep to EDSM, which honours every label, unless another learner is clearly better."""
    if len(runs) < _FEWEST_WORDS:
        return Learned(edsm(runs), "edsm", len(runs))
    words = by_majority(runs)
    rarer = min(words.labels.count(True), words.labels.count(False))
    if rarer < _FEWEST_OF_A_LABEL:
        if set(words.labels) == {True}:  # each negative label was outvoted
            method, dfa = _testable(2), k_testable(words)
        else:
            method, dfa = "edsm", edsm(words or runs)
        return Learned(dfa, method, len(runs), overruled=_overruled(dfa, runs))
    trials, method, dfa = Trials(words), "edsm", edsm(words)
    first = trials(edsm)
    tried: dict[str, tuple[Learner, Trial]] = {method: (edsm, first)}
    if first.score < _GOOD_ENOUGH and not _is_spelt_out(dfa, words):
        for name, learner, trial in _rivals(trials):
            tried[name] = learner, trial
            if trial.score >= _GOOD_ENOUGH:
                break
        best = max(tried, key=lambda name: tried[name][1].score)
        # Where a word has both labels, some are wrong, and honouring the rest is no merit.
        if best != method and (tried[best][1].beats(first) or _overruled(dfa, runs)):
            method = _strictest(tried, tried[best][1])
            dfa = _final(method, *tried[method], words)
    accuracies = {name: trial.accuracy for name, (_, trial) in tried.items()}
    overruled = _overruled(dfa, runs)
    return Learned(dfa, method, len(runs), None, len(first.right), accuracies, overruled)


def _strictest(tried: dict[str, tuple[Learner, Trial]], best: Trial) -> str:
    """Return the best learner, but `tolerant` only if it is clearly better than the other rivals.

    It allows whatever no bad word forbids. Bad words are mostly near misses, so those that are held
    out do not show how much that is.
    """
    near = [name for name, (_, trial) in tried.items() if not best.beats(trial, _CLEARLY)]
    strict = [name for name in near if name not in ("tolerant", "edsm")]
    return max(strict or near, key=lambda name: tried[name][1].score)


def _final(method: str, learner: Learner, trial: Trial, words: Sample) -> Dfa:
    # One unlucky merge can spoil a greedy learner, so more words are not always better.
    found = list(trial.dfas)
    with suppress(LimitError):
        found.insert(0, learner(words))
    return simplest(found, words) if method == "tolerant" else found[0]


def _rivals(trials: Trials) -> Iterator[tuple[str, Learner, Trial]]:
    highest = 0.0
    for k in range(2, _LONGEST_WINDOW + 1):
        windows = partial(_pruned_windows, k=k)
        yield _testable(k), windows, (trial := trials(windows))
        if trial.score <= highest:
            break
        highest = trial.score
    learner = partial(merged, most_work=_MOST_WORK)
    with suppress(LimitError):
        yield "tolerant", learner, trials(learner)
    yield "rpni", rpni, trials(rpni)


def _pruned_windows(words: Sample, k: int) -> Dfa:
    return pruned(k_testable([pair for pair in words if pair[1]], k), words)


def _is_spelt_out(dfa: Dfa, words: Sample) -> bool:
    """Spot a sample with a word for each transition, as a characteristic one. It can spare none."""
    known = set(words.words)
    ways = dfa.minimize().access_words().values()
    return all((*way, symbol) in known for way in ways for symbol in dfa.alphabet)


def _overruled(dfa: Dfa, runs: Sample) -> tuple[str, ...]:
    return tuple(
        runs.place(index)
        for index, (word, label) in enumerate(runs)
        if label is not None and dfa.accepts(tuple(word)) != label
    )


def _overruling(learned: Learned) -> str:
    return (
        f"The automaton contradicts {counted(len(learned.overruled), 'label')}, which may be "
        f"wrong: {listed(learned.overruled, most=3)}. The method edsm overrules no label."
    )


def _testable(k: int) -> str:
    return f"{k}-testable inference"
