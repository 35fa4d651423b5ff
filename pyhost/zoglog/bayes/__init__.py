"""Discrete Bayesian networks and influence diagrams."""

from zoglog.bayes.network import BayesNet

__all__ = ["BayesNet"]
