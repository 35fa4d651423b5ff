"""The clauses and models of one knowledge base, and the ways in which they change."""

import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from zoglog.bridge import Session
from zoglog.bridge.checks import check_nesting
from zoglog.errors import InputError
from zoglog.files import PathLike, read_text
from zoglog.hybrid import Registry
from zoglog.knowledge.facts import declared_table
from zoglog.terms import Term

__all__ = ["Problem", "Program", "read_source"]

_PICKLE_FORMAT = 2


class Problem(NamedTuple):
    """A likely mistake. Its kind is ``undefined``, ``singleton`` or ``left_recursion``."""

    source: str | None
    kind: str
    message: str

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


def read_source(path: PathLike) -> str:
    """Return the text of a Prolog file, in a form that Prolog may read."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    check_nesting(text, Path(path).name)
    return text


class Program:
    """A base on the Prolog side, with the Python objects that its clauses call.

    It pickles whole: clauses, learned rules and models.

    Attributes:
        session: Where its goals run.
    """

    def __init__(
        self, sandbox: bool, timeout: float | None = None, registry: Registry | None = None
    ) -> None:
        self.session = Session(sandbox=sandbox, timeout=timeout)
        self._registry = registry or Registry()
        self._told_lines = 0
        self.session.functions.update(
            self._registry.services(), read_source=read_source, read_table=declared_table
        )

    def call(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Call ``name(Root, Arguments..., Result)`` in one of the Prolog modules."""
        return self.session.call(file, name, self.session.root, *arguments, timeout=timeout)

    def change(self, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Make one change, and let go of the models that no clause names after it."""
        with self.session.lock:
            try:
                return self.call("host/api/changes", name, *arguments, timeout=timeout)
            finally:
                if name != "add_facts" and self._registry.has_models():
                    self._registry.keep_only(self.call("models/calls", "python_keys"))
                    self._watch_models()

    def load_file(self, path: PathLike, timeout: float | None) -> None:
        """Load a file, in place of what it held before."""
        text, absolute = read_source(path), str(Path(path).resolve())
        self._load(absolute, absolute, 1, text, timeout)

    def load_text(self, text: str, name: str | None, timeout: float | None) -> None:
        """Load text, in place of what had its name before, or with no name after all else."""
        if name is not None:
            self._load(Term("told", name), Path(name).name, 1, text, timeout)
            return
        with self.session.lock:
            self._load("none", "told", self._told_lines + 1, text, timeout)
            self._told_lines += text.rstrip("\n").count("\n") + 1

    def load_cell(self, identity: str, text: str) -> None:
        """Load a notebook cell, whose first line is the magic's."""
        check_nesting(text, "The cell")
        self._load(Term("cell", identity), "cell", 2, text, None)

    def add_model(self, name: str, model: Any) -> None:
        """Let the model goals reach `model` as `name`."""
        with self.session.lock:
            self.change("attach", name, self._registry.add_model(model))

    def add_function(self, name: str, function: Callable[..., Any], effects: bool) -> None:
        """Define the predicates that call a function."""
        with self.session.lock:
            key, inputs, generator = self._registry.add_function(function)
            self.change("define", name, inputs, key, generator, effects)

    def __getstate__(self) -> dict[str, Any]:
        with self.session.lock:
            return {
                "format": _PICKLE_FORMAT,
                "program": self.call("host/api/snapshot", "snapshot"),
                "sandbox": self.session.sandbox,
                "timeout": self.session.timeout,
                "told_lines": self._told_lines,
                "registry": self._registry,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != _PICKLE_FORMAT:
            raise InputError("This knowledge base was pickled by another version of zoglog.")
        Program.__init__(self, state["sandbox"], registry=state["registry"])
        self._told_lines = state["told_lines"]
        self.call("host/api/snapshot", "restore", state["program"])
        self.session.timeout = state["timeout"]  # restoring has no time limit
        self._watch_models()

    def _load(self, key: object, name: str, line: int, text: str, timeout: float | None) -> None:
        try:
            self.change("load", key, name, line, text, timeout=timeout)
        finally:
            if ":-" in text or "?-" in text:
                self.session.forget_goals()

    def _watch_models(self) -> None:
        """Before each request, drop the tables if a model has been fitted again in place."""
        registry, session = self._registry, weakref.proxy(self.session)

        def check() -> None:
            if registry.refitted():
                session.call("program/changes", "touch", session.root)

        self.session.before = check if registry.has_models() else None
