"""The ``%%zoglog`` cell magic. ``%load_ext zoglog`` turns it on."""

from typing import Any

from zoglog.errors import InputError
from zoglog.knowledge import KnowledgeBase

__all__ = ["register"]


def register(shell: Any) -> None:
    """Add the magic to an IPython shell."""

    def zoglog(line: str, cell: str) -> None:
        """Load the cell's clauses into the knowledge base named on this line, by default `kb`.

        They replace what any cell gave the same predicates before.
        """
        name = line.strip() or "kb"
        if not name.isidentifier():
            raise InputError(f"%%zoglog takes the name of a variable, not {name!r}.")
        if name not in shell.user_ns:
            shell.user_ns[name] = KnowledgeBase()
        if not isinstance(kb := shell.user_ns[name], KnowledgeBase):
            raise InputError(f"{name} is not a KnowledgeBase. Name another: %%zoglog rules")
        identity = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
        kb._program.load_cell(identity or cell, cell)

    shell.register_magic_function(zoglog, "cell")
