"""Learned models and Python functions as predicates, for ``prolog/zoglog/models``."""

from zoglog.hybrid.registry import Registry

__all__ = ["Registry"]
