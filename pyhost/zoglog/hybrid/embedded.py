"""Serves models to plain swipl, which reaches Python through its ``library(janus)``."""

from zoglog.bridge.wire import decode, encode
from zoglog.hybrid.registry import Registry

__all__ = ["answer"]

_services = Registry().services()


def answer(request: str) -> str:
    """Answer a ``host_call/4``."""
    _, name, *arguments = decode(request)
    try:
        return f"returned({encode([_services[name](*arguments)], {})})"
    except Exception as error:
        return f"raised({encode([0, f'{type(error).__name__}: {error}'], {})})"
