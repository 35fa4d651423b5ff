"""Case-based reasoning: answers that rest on precedents, and that name them."""

from zoglog.cases.agents import ESCBRAgents
from zoglog.cases.casebase import CaseBase, Match
from zoglog.cases.escbr import ESCBR, GENERATORS, Neighbours
from zoglog.cases.regressor import CaseRegressor
from zoglog.cases.retrievers import RETRIEVERS

__all__ = [
    "ESCBR",
    "GENERATORS",
    "RETRIEVERS",
    "CaseBase",
    "CaseRegressor",
    "ESCBRAgents",
    "Match",
    "Neighbours",
]
