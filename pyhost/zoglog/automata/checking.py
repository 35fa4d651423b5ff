"""Checking many runs against a machine."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from zoglog.automata.dfa import Dfa
from zoglog.automata.kinds import AnyMachine
from zoglog.automata.sample_sources import as_runs, as_traces
from zoglog.errors import InputError
from zoglog.explanation.wording import one_line
from zoglog.progress import Progress

__all__ = ["Verdict", "check_runs"]


class Verdict(NamedTuple):
    """How one run fared.

    Attributes:
        case: Its id in an event log, or else its number from 1.
        passed: Whether it is accepted or, if it is labelled negative, rejected.
        accepted: Whether the machine allows it.
        step: The step, from 1, at which it is rejected.
        source: The line or row of that step, or else of the run.
        reason: What is wrong at that step, and what was expected.
    """

    case: Any
    passed: bool
    accepted: bool
    step: int | None
    source: str
    reason: str

    def __str__(self) -> str:
        return one_line(f"{self.case}: {self.reason or 'accepted'}  [{self.source}]")


def check_runs(machine: AnyMachine, runs: Iterable[Any]) -> list[Verdict]:
    """Return a verdict on each word of a sample or list or, unless it is a DFA, on each trace."""
    sample = as_runs(runs) if isinstance(machine, Dfa) else as_traces(runs)
    if not len(sample):
        raise InputError("There are no runs to check.")
    progress = Progress("Runs", len(sample))
    verdicts = []
    for index, (word, label) in enumerate(sample):
        case = sample.cases[index] if sample.cases else index + 1
        if fault := machine.deviation(word):
            place = sample.place(index, fault.position)
            verdict = Verdict(case, label is False, False, fault.position + 1, place, fault.reason)
        else:
            reason = "it is accepted, but labelled negative" if label is False else ""
            verdict = Verdict(case, label is not False, True, None, sample.place(index), reason)
        verdicts.append(verdict)
        progress.update(index)
    return verdicts
