"""Finite automata, and learners that infer them from examples."""

from zoglog.automata.checking import Verdict, check_runs
from zoglog.automata.choosing import Learned, learn, learn_with_report
from zoglog.automata.dfa import Dfa
from zoglog.automata.gold import ObservationTable, gold, gold_table
from zoglog.automata.kinds import read_machine
from zoglog.automata.machine import Deviation
from zoglog.automata.mealy import Mealy
from zoglog.automata.merging import Evidence, edsm, learn_mealy, rpni
from zoglog.automata.moore import Moore
from zoglog.automata.noise import tolerant
from zoglog.automata.sample import Sample
from zoglog.automata.sample_reading import read_sample, read_traces
from zoglog.automata.sample_writing import write_sample, write_traces
from zoglog.automata.teacher import adversary_game, characteristic_sample
from zoglog.automata.testable import k_testable

__all__ = [
    "Deviation",
    "Dfa",
    "Evidence",
    "Learned",
    "Mealy",
    "Moore",
    "ObservationTable",
    "Sample",
    "Verdict",
    "adversary_game",
    "characteristic_sample",
    "check_runs",
    "edsm",
    "gold",
    "gold_table",
    "k_testable",
    "learn",
    "learn_mealy",
    "learn_with_report",
    "read_machine",
    "read_sample",
    "read_traces",
    "rpni",
    "tolerant",
    "write_sample",
    "write_traces",
]
