"""The clauses and models of one knowledge base, and the ways in which they change."""

import math
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from zoglog.bridge import Session
from zoglog.bridge.checks import check_nesting
from zoglog.bridge.scopes import Block, Scope
from zoglog.errors import InputError, warn
from zoglog.files import PathLike, read_text
from zoglog.hybrid import Registry
from zoglog.knowledge.facts import declared_table
from zoglog.knowledge.held import HeldTables
from zoglog.terms import Term

__all__ = ["Problem", "Program", "read_source"]

_PICKLE_FORMAT = 3


class Problem(NamedTuple):
    """A likely mistake. Its kind is undefined, singleton, left_recursion or not_forward."""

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
        held: Its large tables.
    """

    def __init__(
        self,
        sandbox: bool,
        timeout: float | None = None,
        memory_mb: int | None = None,
        registry: Registry | None = None,
    ) -> None:
        self.session = Session(sandbox=sandbox, timeout=timeout, memory_mb=memory_mb)
        self._registry = registry or Registry()
        self._told_lines = 0
        session = weakref.proxy(self.session)
        services = self._registry.services(lambda: session.allowance())
        self.held = HeldTables(sandbox)
        self.session.functions.update(
            services,
            read_source=read_source,
            read_table=partial(declared_table, self.held),
            held_rows=self.held.rows,
            held_like=self.held.like,
            clock=lambda order: session.set_clock(order == "start"),
        )

    def call(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Call ``name(Root, Arguments..., Result)`` in one of the Prolog modules."""
        return self.session.call(file, name, self.session.root, *arguments, timeout=timeout)

    def change(self, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Make one change, and let go of the models that no clause names after it."""
        session = self.session
        with session.writing(timeout):
            try:
                return session.change(
                    "host/api/changes", name, session.root, *arguments, timeout=timeout
                )
            finally:
                if name not in ("add_facts", "retract_all"):
                    self._tidy_registry()
                if self.held.tables and not session.stacks:
                    self.held.keep(self.call("program/held", "held_keys"))

    @contextmanager
    def block(self, kind: str, timeout: float | None) -> Iterator[None]:
        """Do what `KnowledgeBase.transaction` or `KnowledgeBase.suppose` describes."""
        block = None
        try:
            with self.session.begin(kind, timeout) as block:
                yield
                if kind == "transaction" and "told" in block.held:
                    self._count_told(block.parent, block.held["told"])
        finally:
            if block is not None and block.held.get("syntax"):
                self._forget_goals()

    def load_file(self, path: PathLike, timeout: float | None) -> None:
        """Load a file, in place of what it held before."""
        text, absolute = read_source(path), str(Path(path).resolve())
        self._load(absolute, absolute, 1, text, timeout)

    def load_text(self, text: str, name: str | None, timeout: float | None) -> None:
        """Load text, in place of what had its name before, or with no name after all else."""
        if name is not None:
            self._load(Term("told", name), Path(name).name, 1, text, timeout)
            return
        with self.session.writing(timeout):
            block = self.session.block()
            told = self._told(block)
            self._load("none", "told", told + 1, text, timeout)
            self._count_told(block, told + text.rstrip("\n").count("\n") + 1)

    def load_cell(self, identity: str, text: str) -> None:
        """Load a notebook cell, whose first line is the magic's."""
        check_nesting(text, "The cell")
        self._load(Term("cell", identity), "cell", 2, text, None)

    def add_model(self, name: str, model: Any, timeout: float | None = None) -> None:
        """Let the model goals reach `model` as `name`."""
        with self.session.writing(timeout):
            self.change("attach", name, self._registry.add_model(model), timeout=timeout)

    def add_function(self, name: str, function: Callable[..., Any], purity: str) -> None:
        """Define the predicates that call a function. It is ``pure``, ``live`` or ``effects``."""
        with self.session.writing():
            key, inputs, generator = self._registry.add_function(function)
            self.change("define", name, inputs, key, generator, purity)

    def __getstate__(self) -> dict[str, Any]:
        with self.session.reading(None):
            return {
                "format": _PICKLE_FORMAT,
                "program": self.call("host/api/snapshot", "snapshot"),
                "sandbox": self.session.sandbox,
                "timeout": self.session.timeout,
                "memory_mb": self.session.memory_mb,
                "told_lines": self._told(self.session.block()),
                "registry": self._registry,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != _PICKLE_FORMAT:
            raise InputError("This knowledge base was pickled by another version of zoglog.")
        Program.__init__(self, state["sandbox"], math.inf, state["memory_mb"], state["registry"])
        self._told_lines = state["told_lines"]
        self.session.change("host/api/snapshot", "restore", self.session.root, state["program"])
        self.session.timeout = state["timeout"]  # restoring has no time limit
        self._watch_models()

    def _load(self, key: object, name: str, line: int, text: str, timeout: float | None) -> None:
        try:
            left_out = self.change("load", key, name, line, text, timeout=timeout)
        finally:
            if ":-" in text or "?-" in text:
                self._forget_goals()
        for predicate in left_out:
            warn(
                f"The facts of {predicate} in {Path(name).name} are left out, as add_facts has "
                f"replaced them. To go back to them, retract all of {predicate} and load again."
            )

    def _forget_goals(self) -> None:
        self.session.forget_goals()
        if (block := self.session.block()) is not None:
            block.held["syntax"] = True  # it changes again, for others or back, as the block ends

    def _told(self, block: Block | None) -> int:
        if block is None:
            return self._told_lines
        return int(block.held.get("told") or self._told(block.parent))

    def _count_told(self, block: Block | None, lines: int) -> None:
        if block is None:
            self._told_lines = lines
        else:
            block.held["told"] = lines

    def _tidy_registry(self) -> None:
        """An open block may still name what the base does not."""
        if (keys := self._registry.keys()) and not self.session.stacks:
            self._registry.drop(keys.difference(self.call("models/calls", "python_keys")))
        self._watch_models()

    def _watch_models(self) -> None:
        """Before each request, drop the tables if a model has been fitted again in place."""
        registry, session = self._registry, weakref.proxy(self.session)

        def check() -> None:
            if registry.refitted():
                with session.within(Scope(None, session.scope().reading)):
                    session.call("program/changes", "touch", session.root)

        self.session.before = check if registry.has_models() else None
