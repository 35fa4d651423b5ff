"""The numeric half of probabilistic programs. Prolog grounds them, and `exact.py` is the map."""

from zoglog.probabilistic.results import Choice, Estimate, Fit, World

__all__ = ["Choice", "Estimate", "Fit", "World"]
