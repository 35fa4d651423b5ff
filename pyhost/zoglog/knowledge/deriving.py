"""Forward chaining."""

from zoglog.knowledge.core import Core


class Deriving(Core):
    """Forward chaining."""
