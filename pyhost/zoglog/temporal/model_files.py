"""Opening a model file of any kind."""

from zoglog.files import PathLike, read_json, suffix
from zoglog.temporal.dynamic import DynamicBayesNet
from zoglog.temporal.hmm import HiddenMarkovModel
from zoglog.temporal.kalman import KalmanFilter

__all__ = ["Model", "read_model"]

Model = HiddenMarkovModel | KalmanFilter | DynamicBayesNet


def read_model(path: PathLike) -> Model:
    """Read a hidden Markov model or Kalman filter from JSON, or else a dynamic network."""
    if suffix(path) != ".json":
        return DynamicBayesNet.read(path)
    kalman = KalmanFilter.FORMAT.matches(read_json(path))
    return KalmanFilter.read(path) if kalman else HiddenMarkovModel.read(path)
