"""Explanation-based learning."""

from zoglog.knowledge.core import Core


class Learning(Core):
    """Explanation-based learning."""
