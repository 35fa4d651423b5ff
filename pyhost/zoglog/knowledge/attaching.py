"""Models and Python functions as predicates of a knowledge base."""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, overload

from zoglog.errors import InputError
from zoglog.hybrid import Registry
from zoglog.knowledge.core import Core

__all__ = ["Attaching"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Attaching(Core):
    """The part of `KnowledgeBase` that lets rules call Python."""

    def _prepare(self) -> None:
        super()._prepare()
        self._adopt(Registry())

    def _adopt(self, registry: Registry) -> None:
        self._registry = registry
        self._session.functions.update(registry.services())

    def _change(self, name: str, *arguments: object, timeout: float | None = None) -> Any:
        with self._session.lock:
            try:
                return super()._change(name, *arguments, timeout=timeout)
            finally:
                if name != "add_facts" and self._registry.has_models():
                    self._registry.keep_only(self._call("models", "python_keys"))
                    self._watch_models()

    def _watch_models(self) -> None:
        """Before each request, drop the tables if a model has been fitted again in place."""
        registry, session = self._registry, weakref.proxy(self._session)

        def check() -> None:
            if registry.refitted():
                session.call("host/changes", "touch", session.root)

        self._session.before = check if registry.has_models() else None

    def attach(self, name: str, model: Any) -> None:
        """Let rules call a learner, or any fitted scikit-learn estimator, as `name`.

        It replaces any model of that name. The goals are ``probability/4``, ``predicts/3``,
        ``accepts/2``, ``belief/4`` and ``best_decision/4``.
        """
        if not isinstance(name, str):
            raise InputError(f"The model's name comes first, not a {type(name).__name__}.")
        with self._session.lock:
            self._change("attach", name, self._registry.add_model(model))

    @overload
    def predicate(self, function: _Function, /) -> _Function: ...
    @overload
    def predicate(
        self, /, *, name: str | None = None, effects: bool = False
    ) -> Callable[[_Function], _Function]: ...
    def predicate(
        self, function: Any = None, /, *, name: str | None = None, effects: bool = False
    ) -> Any:
        """Make a function or generator of n arguments into the predicates name/n and name/n+1.

        The longer one unifies its last argument with the result, or with each value yielded. The
        shorter one holds if the result is true, or if the generator yields anything.

        Args:
            function: Its exceptions reach the caller unchanged.
            name: The predicates' name. By default it is the function's.
            effects: The function has side effects, so it must not be run again or ahead of need.
        """
        if function is None:
            return partial(self.predicate, name=name, effects=effects)
        if not callable(function):
            raise InputError(f"A predicate is made of a function, not a {type(function).__name__}.")
        with self._session.lock:
            key, inputs, generator = self._registry.add_function(function)
            self._change("define", name or function.__name__, inputs, key, generator, effects)
        return function
