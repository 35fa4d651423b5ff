"""Case-based reasoning: answers that rest on precedents, and that name them."""

from typing import TYPE_CHECKING

from zoglog.cases.casebase import CaseBase, Match
from zoglog.lazy import on_demand

if TYPE_CHECKING:
    from zoglog.cases.kinds import (
        ESCBR,
        GENERATORS,
        RETRIEVERS,
        CaseClassifier,
        CaseRegressor,
        ESCBRAgents,
        Neighbours,
    )

__all__ = [
    "ESCBR",
    "GENERATORS",
    "RETRIEVERS",
    "CaseBase",
    "CaseClassifier",
    "CaseRegressor",
    "ESCBRAgents",
    "Match",
    "Neighbours",
]

__getattr__ = on_demand(__name__, {"kinds": __all__})
