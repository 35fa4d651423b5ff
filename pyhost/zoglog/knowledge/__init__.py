"""Knowledge bases: a thin layer over the Prolog library."""

from zoglog.knowledge.answers import Answer, Answers
from zoglog.knowledge.base import KnowledgeBase
from zoglog.knowledge.closure import Closure, Firing
from zoglog.knowledge.facts import LoadReport
from zoglog.knowledge.learned import LearnedRule, Rule
from zoglog.knowledge.learning_reports import LearningReport, Profile
from zoglog.knowledge.program import Problem
from zoglog.knowledge.questions import Consultation, Question, Unfinished

__all__ = [
    "Answer",
    "Answers",
    "Closure",
    "Consultation",
    "Firing",
    "KnowledgeBase",
    "LearnedRule",
    "LearningReport",
    "LoadReport",
    "Problem",
    "Profile",
    "Question",
    "Rule",
    "Unfinished",
]
