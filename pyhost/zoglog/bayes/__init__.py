"""Discrete Bayesian networks and influence diagrams. numba loads with the first query."""

from zoglog.bayes.decisions import InfluenceDiagram
from zoglog.bayes.network import BayesNet
from zoglog.errors import ImpossibleEvidenceError

__all__ = ["BayesNet", "ImpossibleEvidenceError", "InfluenceDiagram"]
