"""The one tree type that explains rules and models, and its renderers."""

from zoglog.explanation.tree import Explanation

__all__ = ["Explanation"]
