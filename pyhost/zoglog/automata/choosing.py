"""Choosing the learner that suits a sample."""

from typing import NamedTuple

from zoglog.arguments import choice
from zoglog.automata.dfa import Dfa
from zoglog.automata.gold import ObservationTable, gold, gold_table
from zoglog.automata.mealy import Mealy
from zoglog.automata.merging import edsm, learn_mealy, rpni
from zoglog.automata.sample_sources import Runs, as_runs
from zoglog.automata.testable import k_testable
from zoglog.errors import InputError
from zoglog.sentences import counted

__all__ = ["Learned", "learn", "learn_with_report"]

_FROM_BOTH_LABELS = {"edsm": edsm, "rpni": rpni, "gold": gold}


class Learned(NamedTuple):
    """A machine, with the method that found it, the number of runs, and any table of Gold's."""

    machine: Dfa | Mealy
    method: str
    runs: int
    table: ObservationTable | None = None

    def __str__(self) -> str:
        line = f"Learned by {self.method} from {counted(self.runs, 'run')}: {self.machine.size}."
        return line if self.table is None else f"{self.table}\n\n{line}"


def learn(sample: Runs, method: str | None = None, *, k: int | None = None) -> Dfa | Mealy:
    """Learn a machine by `edsm` if any word is negative, and otherwise by `k_testable`.

    >>> learn([["open", "close"], ["open", "read", "close"]]).accepts(["open", "read"])
    False

    Args:
        sample: Labelled words, or good runs. What `read_traces` gives yields a Mealy machine.
        method: ``edsm``, ``rpni``, ``gold`` or ``k-testable``, in place of that choice.
        k: The window of `k_testable`, which it chooses.
    """
    return learn_with_report(sample, method, k=k).machine


def learn_with_report(
    sample: Runs, method: str | None = None, *, k: int | None = None, table: bool = False
) -> Learned:
    """Do as `learn` does, and say how. `table` chooses `gold`, and keeps its table."""
    if method is not None:
        choice("method", method, [*_FROM_BOTH_LABELS, "k-testable"])
    asked = {each for each in (method, k is not None and "k-testable", table and "gold") if each}
    if len(asked) > 1:
        raise InputError("k goes with the method k-testable, and the table with the method gold.")
    runs = as_runs(sample)
    default = "edsm" if runs.has_outputs or False in runs.labels else "k-testable"
    method = asked.pop() if asked else default
    if runs.has_outputs:
        return Learned(learn_mealy(runs, method), method, len(runs))
    if method == "k-testable":
        k = 2 if k is None else k
        return Learned(k_testable(runs, k), f"{k}-testable inference", len(runs))
    if table:
        observed = gold_table(runs)
        return Learned(observed.dfa, method, len(runs), observed)
    return Learned(_FROM_BOTH_LABELS[method](runs), method, len(runs))
