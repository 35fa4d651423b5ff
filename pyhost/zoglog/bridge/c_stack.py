"""Has a term that is too deep for the C stack raise an error, as it does in ``swipl``, on Linux.

SWI-Prolog reads, writes and asserts terms by recursion in C. It catches an overflow with a handler
for SIGSEGV that runs on a spare stack (``initGuardCStack`` in ``pl-setup.c``). pyswip and janus
start it with no handlers at all. So it is started here first, with them, and every other signal
is then given back to Python.
"""

import ctypes
import faulthandler
import signal
import sys
import threading
from collections.abc import Callable

__all__ = ["start_guarded", "use_spare_stack"]

_SPARE_BYTES = 1 << 16
_DISABLE = 2  # SS_DISABLE
_Action = ctypes.c_size_t * 32  # room for a struct sigaction, which starts with the handler
_Stack = ctypes.c_size_t * 3  # a stack_t: address, flags and size
_kept: list[object] = []
_local = threading.local()


def start_guarded(path: str, *options: str) -> None:
    """Start the SWI-Prolog that a shared library is or needs, unless it has been started."""
    if sys.platform != "linux":
        return
    libc, prolog = ctypes.CDLL(None), ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
    actions = {int(number): _Action() for number in signal.valid_signals()}
    for number, action in actions.items():
        libc.sigaction(number, None, action)
    taken = actions.pop(signal.SIGSEGV)[0] and not faulthandler.is_enabled()  # as by a JVM
    if taken or prolog.PL_is_initialised(None, None) & 0xFF:
        return
    words = [word.encode() for word in ("swipl", "-q", "--sigalert=0", *options)]
    _kept.append(arguments := (ctypes.c_char_p * (len(words) + 1))(*words))
    prolog.PL_initialise(len(words), arguments)
    for number, action in actions.items():
        libc.sigaction(number, action, None)


def use_spare_stack() -> None:
    """Give this thread's signal handlers a stack that lasts as long as the thread.

    Making an engine puts another in its place, which is freed with that engine. The next Ctrl-C
    would be written over the heap, so this must then be called again.
    """
    if sys.platform == "linux":
        if not hasattr(_local, "stack"):
            _local.stack = _SpareStack()
        _local.stack.use()


class _SpareStack:
    def __init__(self) -> None:
        self._thread, self._set = threading.get_ident(), ctypes.CDLL(None).sigaltstack
        self._memory = ctypes.create_string_buffer(_SPARE_BYTES)
        self._off = _Stack(0, _DISABLE, 0)

    def use(self) -> None:
        self._set(_Stack(ctypes.addressof(self._memory), 0, _SPARE_BYTES), None)

    def __del__(self, current: Callable[[], int] = threading.get_ident) -> None:
        if current() == self._thread:
            self._set(self._off, None)
