"""Carries the wire format through the library that pyswip loads."""

import atexit
import ctypes
import os
import sys
import threading
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t
from typing import Any

from zoglog.bridge.c_stack import start_guarded, use_spare_stack
from zoglog.bridge.guard import Guard
from zoglog.bridge.locating import check_version, locate

__all__ = ["Transport"]

# From SWI-Prolog.h
_UTF8 = 0x00100000
_STRING_IN = 6 | _UTF8  # PL_STRING
_STRING_OUT = 0x0003 | _UTF8  # CVT_ATOM | CVT_STRING
_QUIETLY = 0x0004 | 0x0008  # PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION
_TO_NUL = c_size_t(-1)  # Python escapes every NUL, though SWI-Prolog 10.1 does not


def _import_pyswip() -> Any:
    if "pyswip" not in sys.modules:
        # Told where to look, pyswip does not run swipl a second time.
        library, home = locate()
        where = {"LIBSWIPL_PATH": library, "SWI_HOME_DIR": home}
        before = {name: os.environ.get(name) for name in where}
        os.environ.update(where)
        try:
            start_guarded(library, f"--home={home}")
            import pyswip
        finally:
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value
    import pyswip.core

    check_version(pyswip.core.PL_VERSION)
    # Taking the engine down can hang or crash while a daemon thread is inside it.
    atexit.unregister(pyswip.core.cleanupProlog)
    return pyswip.core._lib


def _text(text: c_char_p, size: c_size_t) -> str:
    content = text.value or b""
    if len(content) != size.value:  # it has a NUL
        content = ctypes.string_at(text, size.value)
    return content.decode("utf-8", "surrogatepass")


class _Attachment:
    """A thread's Prolog engine, and the arguments that it passes. It lives in a thread local."""

    def __init__(self, library: Any, new_arguments: Callable[[], Any]) -> None:
        self.attached = library.PL_thread_self() == -1
        if self.attached:
            library.PL_thread_attach_engine(None)
        use_spare_stack()
        self.detach = library.PL_thread_destroy_engine
        self.thread = threading.get_ident()
        self.spare = [new_arguments()]

    def __del__(self, current: Callable[[], int] = threading.get_ident) -> None:
        if self.attached and current() == self.thread:
            self.detach()


class Transport:
    """SWI-Prolog in this process. `callback` answers the texts that Prolog sends."""

    python = "zoglog_transport:python"

    def __init__(
        self, callback: Callable[[str], str], interrupted: Callable[[BaseException], None]
    ) -> None:
        loaded = _import_pyswip()
        # Handles of our own, since pyswip's have its argument types. `held` keeps the GIL.
        self._library = free = ctypes.CDLL(loaded._name, handle=loaded._handle)
        self._held = held = ctypes.PyDLL(loaded._name, handle=loaded._handle)
        for function in (held.PL_open_foreign_frame, held.PL_new_term_refs, held.PL_predicate):
            function.restype = c_size_t
        for function in (
            held.PL_mark_string_buffers,
            held.PL_release_string_buffers_from_mark,
            held.PL_rewind_foreign_frame,
            held.PL_discard_foreign_frame,
        ):
            function.restype = None
        self._local = threading.local()
        self._callback = callback
        self._guard = Guard(self._answer, interrupted)
        self._attachment()
        # It takes only the first argument: a foreign predicate's term references are consecutive.
        self._foreign = ctypes.CFUNCTYPE(c_size_t, c_size_t)(self._guard)
        held.PL_register_foreign_in_module(b"zoglog_transport", b"python", 2, self._foreign, 0)
        self._hot = (  # looked up once, since a library's attributes are slow
            held.PL_put_integer,
            held.PL_unify_chars,
            free.PL_call_predicate,
            held.PL_get_nchars,
            held.PL_release_string_buffers_from_mark,
            held.PL_rewind_foreign_frame,
        )
        self._exchange = c_size_t(held.PL_predicate(b"exchange", 3, b"zoglog_host_server"))

    def _attachment(self) -> _Attachment:
        self._guard.handler  # noqa: B018 - makes this thread's, before it is needed
        self._local.attachment = found = _Attachment(self._library, self._arguments)
        return found

    def _arguments(self) -> tuple[Any, ...]:
        """Return three term references, a frame and a mark that undo their use, and a result."""
        first = self._held.PL_new_term_refs(3)
        frame = c_size_t(self._held.PL_open_foreign_frame())
        mark, size, text = c_size_t(), c_size_t(), c_char_p()
        self._held.PL_mark_string_buffers(byref(mark))
        terms = [c_size_t(first + offset) for offset in range(3)]
        return *terms, frame, mark, size, byref(size), text, byref(text)

    def run(self, goal: str) -> bool:
        """Call a goal that is given as text."""
        held = self._held
        frame = c_size_t(held.PL_open_foreign_frame())
        term = c_size_t(held.PL_new_term_refs(1))
        held.PL_put_term_from_chars(term, _UTF8, _TO_NUL, goal.encode())
        succeeded = self._library.PL_call(term, None)
        held.PL_discard_foreign_frame(frame)
        return bool(succeeded & 0xFF)

    def exchange(self, engine: int, request: str) -> str | None:
        """Return the engine's reply, or None if the request was stopped."""
        content = request.encode()
        held = self._held
        put_integer, put_text, call, get_text, end, rewind = self._hot
        try:
            spare = self._local.attachment.spare
        except AttributeError:
            spare = self._attachment().spare
        # A request from inside a callback runs on another engine's stacks, in a frame of its own.
        outer = None if spare else c_size_t(held.PL_open_foreign_frame())
        arguments = self._arguments() if outer else spare.pop()
        first, second, third, frame, mark, size, to_size, text, to_text = arguments
        try:
            put_integer(first, engine)
            if (
                put_text(second, _STRING_IN, _TO_NUL, content) & 0xFF
                and call(None, _QUIETLY, self._exchange, first) & 0xFF
                and get_text(third, to_size, to_text, _STRING_OUT) & 0xFF
            ):
                return _text(text, size)
            held.PL_clear_exception()
            return None
        finally:
            end(mark)
            if outer:
                held.PL_discard_foreign_frame(outer)
            else:
                rewind(frame)
                spare.append(arguments)

    def _answer(self, request: int) -> int:
        size, text = c_size_t(), c_char_p()
        self._held.PL_get_nchars(c_size_t(request), byref(size), byref(text), _STRING_OUT)
        answer = self._callback(_text(text, size)).encode(errors="replace")
        unified: int = self._held.PL_unify_chars(c_size_t(request + 1), _STRING_IN, _TO_NUL, answer)
        return unified & 0xFF
