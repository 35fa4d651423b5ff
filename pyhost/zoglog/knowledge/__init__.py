"""Knowledge bases: a thin layer over the Prolog library."""

from zoglog.knowledge.answers import Answer, Answers
from zoglog.knowledge.base import KnowledgeBase
from zoglog.knowledge.core import Problem
from zoglog.knowledge.facts import LoadReport

__all__ = ["Answer", "Answers", "KnowledgeBase", "LoadReport", "Problem"]
