"""The knowledge base, put together from its parts."""

from zoglog.knowledge.batching import Batching
from zoglog.knowledge.consulting import Consulting
from zoglog.knowledge.deriving import Deriving
from zoglog.knowledge.learning import Learning
from zoglog.knowledge.pickling import Pickling

__all__ = ["KnowledgeBase"]


class KnowledgeBase(Batching, Deriving, Consulting, Learning, Pickling):
    """Prolog rules and facts, apart from those of every other knowledge base.

    In the methods that take a goal, a capitalised keyword gives a value to the variable of that
    name. Values are data, and never become part of the goal's text.

    >>> kb = KnowledgeBase()
    >>> kb.tell("parent(ann, bob). ancestor(X, Y) :- parent(X, Y).")
    >>> kb.once("ancestor(A, D)", A="ann")
    {'D': 'bob'}

    Args:
        paths: Prolog files to load.
        sandbox: Refuse goals and directives that could reach the shell, files or the network.
        timeout: The seconds that any one call may take, unless it is given a ``timeout=``.
    """
