"""Carries the wire format through janus, whose engine the rest of the program may share."""

import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any

from zoglog.bridge.c_stack import start_guarded, use_spare_stack
from zoglog.bridge.guard import Guard
from zoglog.bridge.locating import check_version

__all__ = ["Transport"]


def _import_janus() -> Any:
    package = find_spec("janus_swi")
    extension = package and PathFinder.find_spec("_swipl", package.submodule_search_locations)
    if extension and extension.origin:
        with suppress(OSError):  # the import says what is wrong
            start_guarded(extension.origin, "-g", "true")
    import janus_swi

    return janus_swi


janus = _import_janus()

answer: Guard
"""What Prolog calls through ``py_call/3``."""


class _Attachment:
    """Keeps an engine for this thread. Without one, janus makes a new engine for each call."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self.attached = janus.engine() == -1
        if self.attached:
            janus.attach_engine()
        use_spare_stack()

    def __del__(self, current: Callable[[], int] = threading.get_ident) -> None:
        if self.attached and current() == self.thread:
            janus.detach_engine()


class Transport:
    """SWI-Prolog in this process. `callback` answers the texts that Prolog sends."""

    python = "zoglog_transport:python"

    def __init__(
        self, callback: Callable[[str], str], interrupted: Callable[[BaseException], None]
    ) -> None:
        global answer
        answer = Guard(callback, interrupted)
        self._local = threading.local()
        check_version(janus.query_once("current_prolog_flag(version, V)")["V"])
        self.run(
            "assertz((zoglog_transport:python(Request, Reply) :- janus:py_call("
            f"'{__name__}':answer(Request), Reply, [py_string_as(string)]), Reply \\== 0))"
        )

    def run(self, goal: str) -> bool:
        """Call a goal that is given as text."""
        return bool(janus.query_once("term_to_atom(_G, Text), _G", {"Text": goal})["truth"])

    def exchange(self, engine: int, request: str) -> str | None:
        """Return the engine's reply, or None if the request was stopped."""
        if not request.isascii():
            request.encode()  # janus has no clear error for half of a surrogate pair
        if not hasattr(self._local, "attachment"):
            self._local.attachment = _Attachment()
        try:
            reply: str | None = janus.apply_once(
                "zoglog_host_server", "exchange", engine, request, fail=None
            )
        except janus.PrologError:
            return None
        return reply
