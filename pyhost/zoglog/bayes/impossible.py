"""The error for evidence of probability 0."""

from collections.abc import Mapping
from typing import Any

from zoglog.errors import InputError

__all__ = ["ImpossibleEvidenceError"]


class ImpossibleEvidenceError(InputError):
    """The evidence has probability 0.

    Attributes:
        findings: Findings that are impossible together, of which none can be left out.
    """

    def __init__(self, message: str, findings: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.findings = dict(findings or {})
