"""The errors that a user can cause. All of them are a `ZoglogError`."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType
from typing import Any

__all__ = [
    "EngineError",
    "ImpossibleEvidenceError",
    "InputError",
    "LimitError",
    "PrologError",
    "TimeLimitError",
    "UndefinedError",
    "VerificationError",
    "ZoglogError",
    "ZoglogWarning",
    "located",
    "suggestion",
    "warn",
]


class ZoglogError(Exception):
    """The root of every error that zoglog raises."""


class InputError(ZoglogError, ValueError):
    """A file, table or argument is wrong. The message names the cause and the place."""


class ImpossibleEvidenceError(InputError):
    """The evidence, or a sequence of observations, has probability 0.

    Attributes:
        findings: In a network, findings that are impossible together, none of which can go.
    """

    def __init__(self, message: str, findings: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.findings = dict(findings or {})


class LimitError(ZoglogError):
    """A limit of size, depth or memory was reached. It never means "false"."""


class TimeLimitError(LimitError, TimeoutError):
    """The time allowed by ``timeout=`` ran out."""


class EngineError(ZoglogError):
    """SWI-Prolog is missing, too old, or cannot be used from this process."""


class PrologError(ZoglogError):
    """A Prolog goal raised an exception. `term` is what it threw, less any ``error/2`` wrapper."""

    term: object = None


class UndefinedError(ZoglogError):
    """A goal is neither true nor false: it rests on its own negation, or on an unknown answer.

    Attributes:
        answers: In a consultation, the answers that were given, with None for an unknown one.
    """

    answers: Mapping[str, Any] = {}


class VerificationError(ZoglogError):
    """A proof does not follow from the knowledge base. The message names the bad step."""


class ZoglogWarning(UserWarning):
    """Something that is allowed, but that the user probably wants to know."""


def warn(message: str, category: type[Warning] = ZoglogWarning) -> None:
    """Give a warning that points at the user's own call, however deep in zoglog it arises."""
    level, ours = 1, ("zoglog.", "functools", "contextlib")
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith(ours):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a place, such as a file's name, before the message of an input or limit error."""
    try:
        yield
    except (InputError, LimitError) as error:
        error.args = (f"{place}: {error}",)
        raise


def suggestion(name: object, known: Iterable[object]) -> str:
    """Return a sentence that offers the known name nearest to a misspelt one, or "".

    >>> suggestion("Smoker", ["smoke", "lung"])
    " Did you mean 'smoke'?"
    """
    from difflib import get_close_matches

    by_folded = {str(each).casefold(): each for each in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
