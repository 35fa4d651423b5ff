"""Discrete Bayesian networks and influence diagrams. numba loads with the first query."""

from zoglog.bayes.decisions import InfluenceDiagram
from zoglog.bayes.impossible import ImpossibleEvidenceError
from zoglog.bayes.network import BayesNet

__all__ = ["BayesNet", "ImpossibleEvidenceError", "InfluenceDiagram"]
