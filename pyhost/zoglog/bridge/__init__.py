"""The way to SWI-Prolog. Nothing here starts it before the first request."""

from functools import cache
from typing import Any

from zoglog.bridge.session import Session

__all__ = ["Session", "call"]


@cache
def _shared() -> Session:
    return Session(base=False)


def call(file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
    """Call ``name(Arguments..., Result)`` once, outside any knowledge base, and return Result.

    `file` is the predicate's module file under ``prolog/zoglog``, without its extension.
    """
    return _shared().call(file, name, *arguments, timeout=timeout)
