"""Progress of long runs, reported to the ``zoglog`` logger. The command line prints it."""

import logging
import time

__all__ = ["Progress", "log"]

log = logging.getLogger("zoglog")


class Progress:
    """Reports a count at most once a second, so a short run says nothing."""

    def __init__(self, label: str, total: int | None = None) -> None:
        self._label = label
        self._total = "" if total is None else f" of {total:,}"
        self._due = time.monotonic() + 1

    def update(self, done: int, detail: str = "") -> None:
        """Note that `done` units of work are finished."""
        if (now := time.monotonic()) >= self._due:
            self._due = now + 1
            log.info("%s: %s%s%s", self._label, f"{done:,}", self._total, detail and f", {detail}")
