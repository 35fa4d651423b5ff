"""Reasoning over time: hidden Markov models, dynamic networks, Kalman and particle filters."""

from zoglog.errors import ImpossibleEvidenceError
from zoglog.temporal.dynamic import DynamicBayesNet
from zoglog.temporal.emissions import Gaussian
from zoglog.temporal.estimates import Estimate
from zoglog.temporal.hmm import HiddenMarkovModel
from zoglog.temporal.kalman import KalmanFilter
from zoglog.temporal.model_files import read_model
from zoglog.temporal.particles import ParticleFilter, ParticleModel
from zoglog.temporal.plots import plot_beliefs, plot_estimate
from zoglog.temporal.streams import Stream

__all__ = [
    "DynamicBayesNet",
    "Estimate",
    "Gaussian",
    "HiddenMarkovModel",
    "ImpossibleEvidenceError",
    "KalmanFilter",
    "ParticleFilter",
    "ParticleModel",
    "Stream",
    "plot_beliefs",
    "plot_estimate",
    "read_model",
]
