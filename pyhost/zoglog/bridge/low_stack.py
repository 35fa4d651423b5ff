"""Lets SWI-Prolog's engines move between threads on Linux.

An engine notes where the C stack ends in the thread that first runs it. It aborts the process
if it is later run on a stack at a lower address (``stack_avail`` in ``pl-thread.c``). So its first
run is in a thread whose stack lies below every other.
"""

import ctypes
import mmap
import threading
from collections.abc import Callable
from functools import cache

from zoglog.errors import EngineError

__all__ = ["run_on_low_stack"]

_ADDRESS = 0x1000_0000  # Linux maps threads' stacks downward from the top of the address space
_SIZE = 1 << 20
_in_use = threading.Lock()


@cache
def _attributes() -> ctypes.Array[ctypes.c_long]:
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    access, kind = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    size = ctypes.c_size_t(_SIZE)
    stack = libc.mmap(ctypes.c_void_p(_ADDRESS), size, access, kind, -1, ctypes.c_long(0))
    attributes = (ctypes.c_long * 16)()
    libc.pthread_attr_init(attributes)
    libc.pthread_attr_setstack(attributes, ctypes.c_void_p(stack), size)
    return attributes


def run_on_low_stack(work: Callable[[], object]) -> None:
    """Call `work` in such a thread, and wait for it."""

    def start(_: int) -> None:
        work()

    libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
    routine = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(start)
    with _in_use:
        if libc.pthread_create(ctypes.byref(thread), _attributes(), routine, None):
            raise EngineError("Cannot start a thread for SWI-Prolog.")
        libc.pthread_join(thread, None)
