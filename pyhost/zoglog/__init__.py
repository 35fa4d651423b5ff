"""Rules and learned models in one knowledge base, with a proof for every answer."""

from zoglog.errors import ZoglogError
from zoglog.explanation import Explanation
from zoglog.terms import Term, Var

__all__ = ["Explanation", "Term", "Var", "ZoglogError"]
