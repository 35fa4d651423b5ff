"""Relevance-based learning: which columns determine another, and learning from those alone."""

from typing import TYPE_CHECKING, Any

from zoglog.relevance.determination import Determination, determines
from zoglog.relevance.search import dependencies, minimal_determinations

if TYPE_CHECKING:
    from zoglog.relevance.classifier import RelevanceClassifier
    from zoglog.relevance.curves import plot_learning_curves

__all__ = [
    "Determination",
    "RelevanceClassifier",
    "dependencies",
    "determines",
    "minimal_determinations",
    "plot_learning_curves",
]

_NEED_SKLEARN = {"RelevanceClassifier": "classifier", "plot_learning_curves": "curves"}


def __getattr__(name: str) -> Any:
    if name not in _NEED_SKLEARN:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_NEED_SKLEARN[name]}"), name)
