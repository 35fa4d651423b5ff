"""Learned models and Python functions as predicates. ``prolog/zoglog/models.pl`` calls this."""

from zoglog.hybrid.registry import Registry

__all__ = ["Registry"]
