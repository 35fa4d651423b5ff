"""Evidence as users give it, and its findings in words and as terms."""

from collections.abc import Mapping
from typing import Any

from zoglog.terms import Term
from zoglog.values import label

__all__ = ["Evidence", "finding_terms", "finding_text", "soft_findings"]

Evidence = Mapping[str, Any]
"""For each observed variable: a state, a likelihood for each state, or None for unobserved."""


def finding_text(name: str, value: Any) -> str:
    """Return a checked finding in words."""
    if isinstance(value, list):
        return f"soft evidence on {name} ({' : '.join(f'{each:.3g}' for each in value)})"
    return f"{name} = {label(value)}"


def finding_terms(findings: Evidence) -> list[Term]:
    """Return checked findings as a Prolog list."""
    return [Term("=", name, value) for name, value in findings.items()]


def soft_findings(findings: Evidence) -> set[str]:
    """Return the variables whose checked findings are likelihoods, and not states."""
    return {name for name, value in findings.items() if isinstance(value, list)}
