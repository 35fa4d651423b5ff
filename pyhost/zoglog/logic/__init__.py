"""First-order logic: unification, clausal form, entailment and a prover.

The reasoning is done by the Prolog modules under ``prolog/zoglog/logic``.
"""

from zoglog.logic.clauses import ClausalForm, to_cnf
from zoglog.logic.constraints import Constraint, LearningConstraints, learning_constraints
from zoglog.logic.entailment import Entailment, entails
from zoglog.logic.interpretations import FiniteModel, Models, TruthTable, models, truth_table
from zoglog.logic.proving import Verdict, prove, verify_refutation
from zoglog.logic.unification import Unifier, unify

__all__ = [
    "ClausalForm",
    "Constraint",
    "Entailment",
    "FiniteModel",
    "LearningConstraints",
    "Models",
    "TruthTable",
    "Unifier",
    "Verdict",
    "entails",
    "learning_constraints",
    "models",
    "prove",
    "to_cnf",
    "truth_table",
    "unify",
    "verify_refutation",
]
