"""Knowledge bases: a thin layer over the Prolog library."""

from zoglog.knowledge.answers import Answer, Answers
from zoglog.knowledge.audit import Audit
from zoglog.knowledge.base import KnowledgeBase
from zoglog.knowledge.closure import Closure, Firing
from zoglog.knowledge.facts import LoadReport
from zoglog.knowledge.kinds import Kind
from zoglog.knowledge.learned import LearnedRule, Rule
from zoglog.knowledge.learning_reports import LearningReport, Profile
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
    "Kind",
    "KnowledgeBase",
    "LearnedRule",
    "LearningReport",
    "LoadReport",
    "Outcome",
    "Problem",
    "Profile",
    "Question",
    "Remedy",
    "Rule",
    "Trial",
    "Unfinished",
]
