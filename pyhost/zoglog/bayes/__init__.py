"""Discrete Bayesian networks and influence diagrams. scikit-learn loads with the classifier."""

from typing import TYPE_CHECKING

from zoglog.bayes.decisions import InfluenceDiagram
from zoglog.bayes.network import BayesNet
from zoglog.errors import ImpossibleEvidenceError
from zoglog.lazy import on_demand

if TYPE_CHECKING:
    from zoglog.bayes.classifier import BayesClassifier

__all__ = ["BayesClassifier", "BayesNet", "ImpossibleEvidenceError", "InfluenceDiagram"]

__getattr__ = on_demand(__name__, {"classifier": ["BayesClassifier"]})
