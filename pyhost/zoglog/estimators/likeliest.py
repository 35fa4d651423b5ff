"""The predictions of a classifier that has ``predict_proba``."""

from typing import Any

from sklearn.base import ClassifierMixin

from zoglog.estimators.arrays import Array
from zoglog.values import label


class LikeliestClass(ClassifierMixin):  # type: ignore[misc]
    """A mixin for a `TableEstimator` that predicts the class with the highest probability."""

    def predict(self, X: Any) -> Array:
        """Return the likeliest class of each row. Of equals, it takes the first."""
        best = self.predict_proba(X).argmax(1)
        classes: Array = self.classes_[best]
        return classes

    def predict_columns(self, X: Any) -> dict[str, Array]:
        """Return ``predicted TARGET``, and each class's probability."""
        shares, target = self.predict_proba(X), self.target_names_[0]
        names = (f"P({target}={label(name)})" for name in self.classes_.tolist())
        predicted = {f"predicted {target}": self.classes_[shares.argmax(1)]}
        return predicted | dict(zip(names, shares.T, strict=True))
