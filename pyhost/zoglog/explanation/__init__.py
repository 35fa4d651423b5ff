"""The one tree type that explains rules and models, and its renderers."""

from zoglog.explanation.tree import Explanation, save_beside

__all__ = ["Explanation", "save_beside"]
