"""Discrete Bayesian networks and influence diagrams. scikit-learn loads with the classifier."""

from typing import TYPE_CHECKING, Any

from zoglog.bayes.decisions import InfluenceDiagram
from zoglog.bayes.network import BayesNet
from zoglog.errors import ImpossibleEvidenceError

if TYPE_CHECKING:
    from zoglog.bayes.classifier import BayesClassifier

__all__ = ["BayesClassifier", "BayesNet", "ImpossibleEvidenceError", "InfluenceDiagram"]


def __getattr__(name: str) -> Any:
    if name != "BayesClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from zoglog.bayes.classifier import BayesClassifier

    return BayesClassifier
