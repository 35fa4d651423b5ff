"""Discrete Bayesian networks and influence diagrams."""

from zoglog.bayes.decisions import InfluenceDiagram
from zoglog.bayes.network import BayesNet
from zoglog.errors import ImpossibleEvidenceError

__all__ = ["BayesNet", "ImpossibleEvidenceError", "InfluenceDiagram"]
