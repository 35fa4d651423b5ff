"""Perceptrons, with one layer or several."""

from zoglog.neural.base import NotConvergedWarning
from zoglog.neural.multilayer import MultilayerPerceptron
from zoglog.neural.perceptron import Perceptron, Update

__all__ = ["MultilayerPerceptron", "NotConvergedWarning", "Perceptron", "Update"]
