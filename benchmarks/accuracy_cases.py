"""CaseRegressor beside scikit-learn's ensembles: ``python -m benchmarks.accuracy_cases``."""

from pathlib import Path

import click
import numpy as np
from sklearn.ensemble import (
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)

from benchmarks import regression
from benchmarks.regression import DISTINCT, SETS, rmse
from zoglog.cases import CaseRegressor

PEERS = {
    "forest": RandomForestRegressor(random_state=0),
    "boosting": GradientBoostingRegressor(random_state=0),
    "histogram boosting": HistGradientBoostingRegressor(random_state=0),
}
NAMES = [*SETS, "red wine" + DISTINCT, "white wine" + DISTINCT, *regression.OTHER_SETS]


def estimates(features, target, queries) -> np.ndarray:
    columns = CaseRegressor().fit(features, target).predict_columns(queries)
    return np.column_stack(list(columns.values()))


def measure(name: str, cache: Path | None) -> list[object]:
    features, target = regression.load(name)
    theirs = [
        rmse(
            regression.errors(f"{name}-{peer}", model, regression.numeric(features), target, cache)
        )
        for peer, model in PEERS.items()
    ]
    guess, low, high, far = regression.held_out(
        f"{name}-cases", estimates, features, target, cache
    ).T
    ours, covered = rmse(guess - target), np.mean((low <= target) & (target <= high))
    return [name, ours, *theirs, f"{ours / min(theirs):.3f}", f"{covered:.1%}", f"{far.mean():.1%}"]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@regression.cache_option
def main(names: tuple[str, ...], cache: Path | None) -> None:
    """Print the RMSE under shuffled 10-fold cross-validation, on NAMES or on every set."""
    header = ["data", "CaseRegressor", *PEERS, "ratio to best", "in 90% interval", "flagged far"]
    regression.table(header, (measure(name, cache) for name in names or NAMES))


if __name__ == "__main__":
    main()
