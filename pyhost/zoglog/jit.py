"""The decorator of every numba kernel.

Importing numba and loading one kernel takes half a second, and compiling one takes several. So
nothing is compiled before it is called, and a kernel marked ``interpret=True`` starts out as plain
Python. The process has a budget of loop steps for that. The call that overdraws it is undone and
runs again compiled, and so does every call after it.
"""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial, update_wrapper
from types import FunctionType, SimpleNamespace
from typing import Any, TypeVar, overload

import numpy as np

from zoglog.progress import log

__all__ = ["kernel", "stop_interpreting"]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_LARGEST = 50_000  # cells in the arguments of a call that is worth trying as plain Python


class _Process:
    steps_left: float = 150_000  # about a third of the time that loading numba takes
    outlook = "later runs reuse them"
    lock = threading.RLock()


class _Overdrawn(Exception):
    """The job is not a small one."""


@overload
def kernel(function: _Function, /) -> _Function: ...
@overload
def kernel(*, interpret: bool = False, **options: Any) -> Callable[[_Function], _Function]: ...
def kernel(function: Any = None, /, *, interpret: bool = False, **options: Any) -> Any:
    """Compile a function on first use, cache it on disk if it can, and run it without the GIL.

    Args:
        function: A function over numbers and arrays, at the top level of its module.
        interpret: Whether small jobs may run its source, and that of the kernels that it calls.
            Results must agree to the last bit, so they may use no ``fastmath``, random numbers,
            integer overflow, or sums of whole float arrays. Only loops over ``range`` are counted.
        **options: For ``numba.njit``.
    """
    if function is None:
        return partial(kernel, interpret=interpret, **options)
    return _Kernel(function, interpret, options)


def stop_interpreting() -> None:
    """Run every kernel compiled from now on, as a process that has much work ahead may prefer."""
    _Process.steps_left = 0


class _Kernel:
    def __init__(self, function: FunctionType, interpret: bool, options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self.function, self._interpret, self._options = function, interpret, options
        self._dispatcher: Any = None
        self._run: Callable[..., Any] = self._choose

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._run(*arguments, **named)

    def _choose(self, *arguments: Any, **named: Any) -> Any:
        arrays = list(_arrays([*arguments, *named.values()]))
        if self._interpret and _Process.steps_left > 0 and sum(a.size for a in arrays) < _LARGEST:
            saved = [(array, array.copy()) for array in arrays if array.flags.writeable]
            try:
                with np.errstate(all="ignore"):
                    return _boxed(_interpreted(self.function)(*arguments, **named))
            except _Overdrawn:
                for array, before in saved:
                    array[...] = before
        stop_interpreting()
        with _Process.lock:
            self._run = self._compiled()
        return self._run(*arguments, **named)

    def _compiled(self) -> Any:
        """Return numba's dispatcher. It can call only its own kind, so the module gets those."""
        if self._dispatcher is None:
            njit = partial(_numba().njit, nogil=True, **self._options)
            try:
                self._dispatcher = njit(cache=True)(self.function)
            except RuntimeError:  # numba found no folder that it may write to
                _Process.outlook = "to keep them, set NUMBA_CACHE_DIR to a writable folder"
                self._dispatcher = njit()(self.function)
            names = self.function.__globals__
            for name, value in list(names.items()):
                if isinstance(value, _Kernel):
                    names[name] = value._compiled()
        return self._dispatcher


def _arrays(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, np.ndarray):
            yield value
        elif isinstance(value, tuple):
            yield from _arrays(value)


def _boxed(result: Any) -> Any:
    """Return a result as numba would, with Python's own numbers."""
    if type(result) is tuple:
        return tuple(map(_boxed, result))
    return result.item() if isinstance(result, np.generic) else result


@cache
def _interpreted(function: FunctionType) -> FunctionType:
    """Return a copy of a kernel's function that counts its steps, and calls such copies."""
    names = function.__globals__ | {"range": _counted_range, "np": _scalar_numpy()}
    copy = FunctionType(function.__code__, names, argdefs=function.__defaults__)
    for name in function.__code__.co_names:
        if isinstance(callee := names.get(name), _Kernel):
            names[name] = copy if callee.function is function else _interpreted(callee.function)
    return copy


def _counted_range(*bounds: int) -> range:
    steps = range(*bounds)
    _Process.steps_left -= len(steps) + 1
    if _Process.steps_left < 0:
        raise _Overdrawn
    return steps


@cache
def _scalar_numpy() -> SimpleNamespace:
    """Return numpy with the C library's logarithms, as numba has it. Its own round otherwise."""

    def apply(name: str, value: Any) -> Any:
        if np.ndim(value):
            return np.vectorize(partial(apply, name), [float])(value)
        try:
            return np.float64(getattr(math, name)(value))
        except (ValueError, OverflowError):  # an infinity or NaN
            return getattr(np, name)(value)

    rounded = ("exp", "expm1", "log", "log1p", "log2", "log10", "tanh")
    return SimpleNamespace(**vars(np) | {name: partial(apply, name) for name in rounded})


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class CompileNotice(event.Listener):  # type: ignore[misc]
        """Says once why the first call is slow. numba fires no event for a cached kernel."""

        told = False

        def on_start(self, started: Any) -> None:
            module = started.data["dispatcher"].py_func.__module__ or ""
            if not self.told and module.startswith("zoglog."):
                self.told = True
                log.warning("zoglog is compiling its numeric kernels; %s.", _Process.outlook)

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", CompileNotice())
    return numba
