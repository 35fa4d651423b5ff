"""The models and functions of one knowledge base, under the keys that its clauses name."""

import inspect
import operator
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from zoglog.bridge.wire import Rows
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.hybrid.adapters import Adapter
from zoglog.hybrid.catalogue import adapter_for, declared_model
from zoglog.terms import Term

__all__ = ["Registry"]

_Allowance = Callable[[], tuple[Any, ...]]
_numbering = threading.Lock()


class Registry:
    """Holds Python objects for Prolog. A replaced model gets a new key, so nothing is stale."""

    def __init__(self) -> None:
        self._models: dict[int, Adapter] = {}
        self._fits: dict[int, list[object]] = {}
        self._functions: dict[int, Callable[..., Any]] = {}
        self._open: dict[int, Iterator[Any]] = {}
        self._last = 0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_open": {}, "_fits": {}}

    def services(self, allowance: _Allowance = tuple) -> dict[str, Callable[..., object]]:
        """Return what Prolog may call, by name. `allowance` gives its seconds and megabytes."""
        return {
            "load_model": lambda *declaration: self.add_model(declared_model(*declaration)),
            "model": self._answer,
            "model_batch": self._answer_all,
            "model_steps": self._steps,
            "function": lambda key, arguments: self._functions[key](*arguments),
            "generator": self._start,
            "next": self._next,
            "stop": self._stop,
            "probabilistic": partial(_probabilistic, allowance),
        }

    def _key(self) -> int:
        with _numbering:
            self._last += 1
            return self._last

    def keys(self) -> set[int]:
        """Return the keys of all that is kept."""
        return {*self._models.copy(), *self._functions.copy()}

    def add_model(self, model: Any) -> int:
        """Keep a model, and return its key."""
        adapter = adapter_for(model)
        self._models[key := self._key()] = adapter
        self._fits[key] = list(_fit(model))
        return key

    def add_function(self, function: Callable[..., Any]) -> tuple[int, int, bool]:
        """Keep a function. Return its key, its number of inputs, and whether it is a generator."""
        parameters = inspect.signature(function).parameters.values()
        required = [each for each in parameters if each.default is each.empty]
        if any(each.kind > each.POSITIONAL_OR_KEYWORD for each in required):
            raise InputError("A predicate's function takes a fixed number of plain arguments.")
        self._functions[key := self._key()] = function
        return key, len(required), inspect.isgeneratorfunction(function)

    def drop(self, keys: Iterable[int]) -> None:
        """Let go of what no clause names any longer."""
        for key in keys:
            for held in (self._models, self._fits, self._functions):
                held.pop(key, None)

    def has_models(self) -> bool:
        """Tell whether any model is kept."""
        return bool(self._models)

    def refitted(self) -> bool:
        """Tell whether a model has been changed in place since this was last asked."""
        changed = False
        for key, adapter in list(self._models.items()):
            before, now = self._fits.get(key, []), list(_fit(adapter.model))
            if len(before) != len(now) or not all(map(operator.is_, before, now)):
                self._fits[key], changed = now, True
        return changed

    def _adapter(self, key: int, goal: str) -> Adapter:
        adapter = self._models[key]
        if goal != adapter.goal:
            kind = type(adapter.model).__name__
            raise InputError(f"A {kind} answers the goal {adapter.goal}, and not {goal}.")
        return adapter

    def _answer(self, key: int, goal: str, asked: list[Any], inputs: Any) -> list[Any]:
        return self._adapter(key, goal).answer(asked, inputs)

    def _answer_all(self, key: int, goal: str, asked: list[Any], rows: list[Any]) -> Rows:
        return Rows(self._adapter(key, goal).answer_all(asked, rows))

    def _steps(self, key: int, goal: str, asked: list[Any], inputs: Any) -> list[Any]:
        why: Explanation = self._adapter(key, goal).explain(asked, inputs)
        if "query" in why.data:  # in a proof, that key is the goal as it was asked
            why.data["features"] = why.data.pop("query")
        return [[*row[:4], _tagged(row[4]).args[0], row[5]] for row in why.steps()]

    def _start(self, key: int, arguments: list[Any]) -> int:
        generator = self._functions[key](*arguments)
        self._open[id(generator)] = generator
        return id(generator)

    def _next(self, handle: int) -> list[Any]:
        for value in self._open[handle]:
            return [value]
        return []

    def _stop(self, handle: int) -> None:
        self._open.pop(handle, None)


def _probabilistic(allowance: _Allowance, *question: Any) -> list[Any]:
    from zoglog.probabilistic.serving import answer

    return answer(allowance(), *question)


def _fit(model: Any) -> Iterator[object]:
    """Yield the objects that fitting a model again would replace."""
    if hasattr(model, "revision"):
        yield model.revision
    elif hasattr(model, "steps") and hasattr(model, "named_steps"):
        for _, step in model.steps:
            yield from _fit(step)
    else:
        yield from (
            value for name, value in getattr(model, "__dict__", {}).items() if name[-1] == "_"
        )


def _tagged(value: Any) -> Any:
    """Mark dicts and Booleans, so that they come back from Prolog as they went in."""
    if isinstance(value, dict):
        return Term("json", [Term("=", key, _tagged(item)) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return [_tagged(item) for item in value]
    return Term("@", value) if isinstance(value, bool) else value
