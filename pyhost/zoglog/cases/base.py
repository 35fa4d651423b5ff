"""What the case-based estimators share: stored cases, and the scaled space that they lie in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from zoglog.errors import InputError
from zoglog.estimators import Array, Encoding, TableEstimator
from zoglog.progress import Progress

_LARGEST = 1e100
_FLAG_UNIT = 0.5**0.5  # a 0/1 mismatch then counts as much as two random values of a number differ


@dataclass
class Scale:
    """Each column's mean and standard deviation, so that none counts for more by its unit."""

    mean: Array
    unit: Array

    @classmethod
    def of(cls, values: Array, flags: Array | None = None) -> "Scale":
        """Measure the columns. `flags` marks 0/1 columns, where rarity must not inflate a gap."""
        if np.abs(values).max() > _LARGEST:
            raise InputError(f"The data holds a number beyond ±{_LARGEST:g}. Rescale it.")
        unit = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 0)
        unit = np.where(unit > 0, unit, 1.0)
        return cls(
            np.asarray(values.mean(axis=0)),
            unit if flags is None else np.where(flags, _FLAG_UNIT, unit),
        )

    def __call__(self, values: Array) -> Array:
        # The bound keeps squared distances finite.
        scaled: Array = ((values - self.mean) / self.unit).clip(-_LARGEST, _LARGEST)
        return scaled


class CaseEstimator(TableEstimator):
    """An estimator that keeps its training rows, and compares queries with them.

    Attributes:
        cases_: The rows, coded.
        solutions_: Their targets.
    """

    def _store(self, coded: Array, solutions: Array) -> None:
        self.cases_, self.solutions_ = coded.copy(), solutions
        self.encoding_ = Encoding.of(self.features_, coded)
        self.scale_ = Scale.of(self.encoding_(coded), self.encoding_.level != Encoding.NUMBER)

    def _scaled(self, coded: Array) -> Array:
        return self.scale_(self.encoding_(coded))

    def _case_points(self) -> Array:
        return self._scaled(self.encoding_.blended(self.cases_))

    def _batched(self, work: Callable[[Array], Array], rows: Array, size: int = 2048) -> Array:
        """Return ``work(rows)``, done `size` rows at a time on ``n_jobs`` threads."""
        if len(rows) <= size:
            return work(rows)
        from joblib import Parallel, delayed

        parts, progress = [], Progress("Queries", len(rows))
        run = Parallel(self.n_jobs, prefer="threads", return_as="generator")
        for part in run(delayed(work)(rows[at : at + size]) for at in range(0, len(rows), size)):
            parts.append(part)
            progress.update(min(len(parts) * size, len(rows)))
        return np.concatenate(parts)
