"""The belief in a continuous state."""

from typing import NamedTuple

import numpy as np

from zoglog.temporal.arrays import Floats

__all__ = ["Estimate"]


class Estimate(NamedTuple):
    """The mean and covariance of a state: at one step, or with time as the first axis."""

    means: Floats
    covariances: Floats

    @property
    def deviations(self) -> Floats:
        """The standard deviations, in the shape of `means`."""
        return np.sqrt(np.maximum(self.covariances.diagonal(axis1=-2, axis2=-1), 0.0))
