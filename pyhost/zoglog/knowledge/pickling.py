"""Pickling a knowledge base, to send it to another process."""

from typing import Any

from zoglog.bridge import Session
from zoglog.errors import InputError
from zoglog.knowledge.attaching import Attaching

__all__ = ["Pickling"]

_FORMAT = 1


class Pickling(Attaching):
    """The part of `KnowledgeBase` that pickles its clauses, learned rules and models."""

    def __getstate__(self) -> dict[str, Any]:
        with self._session.lock:
            return {
                "format": _FORMAT,
                "program": self._call("host/snapshot", "snapshot"),
                "sandbox": self._session.sandbox,
                "timeout": self._session.timeout,
                "told_lines": self._told_lines,
                "registry": self._registry,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != _FORMAT:
            raise InputError("This knowledge base was pickled by a later zoglog. Upgrade zoglog.")
        self._session = Session(sandbox=state["sandbox"])
        self._prepare()
        self._adopt(state["registry"])
        self._told_lines = state["told_lines"]
        self._call("host/snapshot", "restore", state["program"])
        self._session.timeout = state["timeout"]
        self._watch_models()
