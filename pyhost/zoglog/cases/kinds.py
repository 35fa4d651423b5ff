"""The case-based estimators, imported together so that ``CaseEstimator.kinds`` finds them all."""

from zoglog.cases.base import CaseEstimator
from zoglog.cases.classifier import CaseClassifier
from zoglog.cases.escbr.agents import ESCBRAgents
from zoglog.cases.escbr.estimator import ESCBR, GENERATORS, Neighbours
from zoglog.cases.escbr.retrievers import RETRIEVERS
from zoglog.cases.regressor import CaseRegressor

__all__ = [
    "ESCBR",
    "GENERATORS",
    "RETRIEVERS",
    "CaseClassifier",
    "CaseEstimator",
    "CaseRegressor",
    "ESCBRAgents",
    "Neighbours",
]
