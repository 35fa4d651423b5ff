"""The decorator of every numba kernel. Only kernel modules import this one."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event

from zoglog.progress import log

__all__ = ["kernel"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


@overload
def kernel(function: _Function, /) -> _Function: ...
@overload
def kernel(**options: Any) -> Callable[[_Function], _Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function on first use, cache it on disk if it can, and run it without the GIL."""
    if function is None:
        return partial(kernel, **options)
    try:
        return numba.njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:  # numba found no folder that it may write to
        _CompileNotice.outlook = "to keep them, set NUMBA_CACHE_DIR to a writable folder"
        return numba.njit(nogil=True, **options)(function)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why the first call is slow. numba fires no event for a cached kernel."""

    told = False
    outlook = "later runs reuse them"

    def on_start(self, started: Any) -> None:
        module = cast(str, started.data["dispatcher"].py_func.__module__ or "")
        if not self.told and module.startswith("zoglog."):
            self.told = True
            log.warning("zoglog is compiling its numeric kernels; %s.", self.outlook)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
