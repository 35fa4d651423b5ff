"""The errors that a user can cause. All of them are a `ZoglogError`."""

from collections.abc import Iterable

__all__ = [
    "EngineError",
    "InputError",
    "LimitError",
    "PrologError",
    "TimeLimitError",
    "VerificationError",
    "ZoglogError",
    "ZoglogWarning",
    "suggestion",
]


class ZoglogError(Exception):
    """The root of every error that zoglog raises."""


class InputError(ZoglogError, ValueError):
    """A file, table or argument is wrong. The message names the cause and the place."""


class LimitError(ZoglogError):
    """A limit of size, depth or memory was reached. It never means "false"."""


class TimeLimitError(LimitError, TimeoutError):
    """The time allowed by ``timeout=`` ran out."""


class EngineError(ZoglogError):
    """SWI-Prolog is missing, too old, or cannot be used from this process."""


class PrologError(ZoglogError):
    """A Prolog goal raised an exception. `term` is what it threw, less any ``error/2`` wrapper."""

    term: object = None


class VerificationError(ZoglogError):
    """A proof does not follow from the knowledge base. The message names the bad step."""


class ZoglogWarning(UserWarning):
    """Something that is allowed, but that the user probably wants to know."""


def suggestion(name: object, known: Iterable[object]) -> str:
    """Return a sentence that offers the known name nearest to a misspelt one, or "".

    >>> suggestion("Smoker", ["smoke", "lung"])
    " Did you mean 'smoke'?"
    """
    from difflib import get_close_matches

    by_folded = {str(each).casefold(): each for each in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
