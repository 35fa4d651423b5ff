"""Consultations."""

from zoglog.knowledge.core import Core


class Consulting(Core):
    """Consultations."""
