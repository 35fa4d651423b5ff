"""Knowledge bases: a thin layer over the Prolog library."""

from zoglog.knowledge.answers import Answer, Answers
from zoglog.knowledge.audit import Audit
from zoglog.knowledge.base import KnowledgeBase
from zoglog.knowledge.closure import Closure, Firing
from zoglog.knowledge.facts import LoadReport
from zoglog.knowledge.induction import InducedRule, Theory
from zoglog.knowledge.kinds import Kind
from zoglog.knowledge.learned import LearnedRule, LearnedRules, Rule
from zoglog.knowledge.learning_reports import KeptRule, LearningReport, Profile, ProfileEntry
from zoglog.knowledge.program import Problem
from zoglog.knowledge.questions import Consultation, Question, Unfinished
from zoglog.knowledge.remedies import Change, Remedy
from zoglog.knowledge.testing import Outcome, Trial

__all__ = [
    "Answer",
    "Answers",
    "Audit",
    "Change",
    "Closure",
    "Consultation",
    "Firing",
    "InducedRule",
    "KeptRule",
    "Kind",
    "KnowledgeBase",
    "LearnedRule",
    "LearnedRules",
    "LearningReport",
    "LoadReport",
    "Outcome",
    "Problem",
    "Profile",
    "ProfileEntry",
    "Question",
    "Remedy",
    "Rule",
    "Theory",
    "Trial",
    "Unfinished",
]
