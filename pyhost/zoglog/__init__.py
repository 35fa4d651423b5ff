"""Rules and learned models in one knowledge base, with a proof for every answer."""

from typing import TYPE_CHECKING, Any

from zoglog.errors import ZoglogError
from zoglog.explanation import Explanation
from zoglog.terms import Term, Var

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["Explanation", "KnowledgeBase", "Term", "Var", "ZoglogError"]


def __getattr__(name: str) -> Any:
    # The learners import this package too, and have no use for the bridge.
    if name == "KnowledgeBase":
        from zoglog.knowledge import KnowledgeBase

        return KnowledgeBase
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def load_ipython_extension(shell: Any) -> None:
    """Add the ``%%zoglog`` cell magic. IPython calls this for ``%load_ext zoglog``."""
    from zoglog.notebook import register

    register(shell)
