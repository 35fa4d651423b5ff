"""Goals that are suspended between two batches of answers, and how they outlast a change."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from zoglog.errors import InputError, LimitError, TimeLimitError

__all__ = ["Cursor"]

_MOST_AHEAD = 1_000_000
_SECONDS_AHEAD = {"finite": 10.0, "endless": 1.0}
_ADVICE = "Take the answers that you need first, with list() or islice(), and then make the change."


class Cursor:
    """The answers of one goal, as the base stood when it was asked.

    A goal cannot be shown an old generation of the base. So before a change that it could notice,
    its remaining answers are computed and kept.

    Args:
        step: Sends the goal a request, with a time limit, and returns ``[more, rows]``.
        outlook: Given whether it has started, and what changes, calls ``outlook/6``.
        end: Lets go of its engine. A finalizer may call it.
        request: The one that starts it.
        left: The seconds that it may spend in Prolog.
    """

    def __init__(
        self,
        step: Callable[[str, float | None], Any],
        outlook: Callable[[bool, Any], str],
        end: Callable[[], None],
        request: str,
        left: float | None,
    ) -> None:
        self._step, self._outlook, self._end = step, outlook, end
        self._request: str | None = request
        self._left = left
        self._ready: deque[list[Any] | BaseException] = deque()
        self._busy = threading.Lock()
        self._spared: object = None
        self._abandoned = False
        self.live = True

    def fetch(self, eager: bool) -> list[Any]:
        """Return the next rows. `eager` says that all will be wanted."""
        with self._busy:
            if self.live and not self._ready:
                self._advance(eager, self._left)
        rows = self._ready.popleft() if self._ready else []
        if isinstance(rows, BaseException):
            raise rows
        return rows

    def has_rows(self) -> bool:
        """Tell whether rows, or an error, are ready."""
        return bool(self._ready)

    def outlast(self, changed: Any) -> None:
        """Get ready for a list of predicates to change, or ``"all"``."""
        if not self._busy.acquire(blocking=False):
            return  # it is running: the gate waits for it, or it is making the change itself
        try:
            if self.live and not self._abandoned and changed != self._spared:
                outlook = self._outlook(self._request is None, changed)
                if outlook == "untouched":
                    self._spared = changed
                elif outlook != "effects":
                    self._run_ahead(_SECONDS_AHEAD[outlook])
                elif self._request is None:
                    self._fail(InputError(
                        "The knowledge base was changed while this goal was open. It may have side "
                        f"effects, so its answers could not be computed ahead. {_ADVICE}"
                    ))  # fmt: skip
        except Exception as error:
            self._fail(error)
        finally:
            self._busy.release()
        if self._abandoned:
            self.close()

    def close(self) -> None:
        """Give up the remaining answers. A finalizer may call this."""
        self._abandoned = True
        if self._busy.acquire(blocking=False):
            self._finish()
            self._busy.release()

    def _advance(self, eager: bool, limit: float | None) -> int:
        request, self._request = self._request or ("more(true)" if eager else "more(false)"), None
        start = time.monotonic()
        try:
            more, rows = self._step(request, limit)
        except BaseException:
            self._finish()
            raise
        if self._left is not None:
            self._left = max(1e-9, self._left - (time.monotonic() - start))
        self._ready.append(rows)
        if not more:
            self._finish()
        return len(rows)

    def _run_ahead(self, seconds: float) -> None:
        count, until = 0, time.monotonic() + seconds
        try:
            while self.live and count < _MOST_AHEAD and (left := until - time.monotonic()) > 0:
                count += self._advance(True, min(left, self._left or left))
            if not self.live:
                return
        except TimeLimitError:
            if time.monotonic() < until:
                raise
        except KeyboardInterrupt:
            self._fail(InputError("Ctrl-C stopped this goal."))
            raise
        self._fail(LimitError(
            "The knowledge base was changed while this goal was open, and it had too many answers "
            f"to keep them all, or they took over {seconds:g} s to find. {_ADVICE}"
        ))  # fmt: skip

    def _fail(self, error: Exception) -> None:
        self._ready.append(error)
        self._finish()

    def _finish(self) -> None:
        if self.live:
            self.live = False
            self._end()
