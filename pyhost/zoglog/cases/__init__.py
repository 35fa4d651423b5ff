"""Case-based reasoning: answers that rest on precedents, and that name them."""

from zoglog.cases.casebase import CaseBase, Match
from zoglog.cases.classifier import CaseClassifier
from zoglog.cases.escbr.agents import ESCBRAgents
from zoglog.cases.escbr.estimator import ESCBR, GENERATORS, Neighbours
from zoglog.cases.escbr.retrievers import RETRIEVERS
from zoglog.cases.regressor import CaseRegressor

__all__ = [
    "ESCBR",
    "GENERATORS",
    "RETRIEVERS",
    "CaseBase",
    "CaseClassifier",
    "CaseRegressor",
    "ESCBRAgents",
    "Match",
    "Neighbours",
]
