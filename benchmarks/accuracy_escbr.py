"""The tables and the box plot of the ESCBR study: ``python -m benchmarks.accuracy_escbr``."""

from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure
from scipy.stats import gmean, rankdata
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from benchmarks import regression
from benchmarks.regression import SETS, rmse
from zoglog.cases import ESCBR, ESCBRAgents
from zoglog.explanation.drawing import save_figure

BASELINES = {
    "linear": LinearRegression(),
    "KNN": KNeighborsRegressor(),
    "tree": DecisionTreeRegressor(random_state=0),
    "small forest": RandomForestRegressor(10, random_state=0),
    "MLP": MLPRegressor(random_state=0),
    "polynomial": make_pipeline(StandardScaler(), PolynomialFeatures(2), Ridge(0.2)),
    "ridge": Ridge(0.2),
    "lasso": Lasso(0.4),
    "boosting": GradientBoostingRegressor(random_state=0),
}
OURS = {"ESCBR": ESCBR(), "agents": ESCBRAgents()}
PLAIN = {
    "weighted KNN": make_pipeline(StandardScaler(), KNeighborsRegressor(10, weights="distance"))
}
PUBLISHED = {
    "ESCBR": [5.871, 0.015, 8.491, 0.762, 0.748, 8.766, 1.973, 2.157, 2.802, 3.874],
    "agents": [8.225, 0.016, 7.991, 0.607, 0.662, 9.070, 2.941, 2.553, 2.468, 3.621],
}
PLOTTED = ("real estate", "white wine", "concrete", "energy")


def median_error(error: np.ndarray) -> float:
    return float(np.median(np.abs(error)))


def measure(name: str, cache: Path | None) -> dict[str, np.ndarray]:
    features, target = regression.load(name)
    numbers = regression.numeric(features)
    return {
        key: regression.errors(
            f"{name}-{key}", model, features if key in OURS else numbers, target, cache
        )
        for key, model in (BASELINES | OURS | PLAIN).items()
    }


def ranked_table(errors: dict, metric) -> None:
    keys = [*BASELINES, *OURS]
    scores = np.array([[metric(errors[name][key]) for key in keys] for name in SETS])
    # Rounded as printed, so that a difference in the last bits is a tie.
    ranks = rankdata(np.vectorize(lambda score: float(f"{score:.3g}"))(scores), axis=1).mean(0)
    rows = [[name, *row] for name, row in zip(SETS, scores.tolist(), strict=True)]
    regression.table(["data", *keys], [*rows, ["mean rank", *(f"{rank:.1f}" for rank in ranks)]])


def comparison_table(errors: dict) -> None:
    def column(key: str) -> np.ndarray:
        return np.array([rmse(errors[name][key]) for name in SETS])

    plain = column("weighted KNN")
    columns, means = {"weighted KNN": plain}, [""]
    for key in OURS:
        ratios = {
            "÷ published": column(key) / PUBLISHED[key],
            "÷ weighted KNN": column(key) / plain,
        }
        columns[f"{key}, published"] = PUBLISHED[key]
        columns |= {f"{key} {name}": [f"{r:.2f}" for r in ratio] for name, ratio in ratios.items()}
        means += ["", *(f"{gmean(ratio):.3f}" for ratio in ratios.values())]
    rows = list(zip(SETS, *columns.values(), strict=True))
    regression.table(["data", *columns], [*rows, ["geometric mean", *means]])


def box_plot(errors: dict, path: Path) -> None:
    figure = Figure(figsize=(10, 7), layout="constrained")
    keys = [*BASELINES, *OURS]
    for ax, name in zip(figure.subplots(2, 2, sharey=True).flat, PLOTTED, strict=True):
        drawn = ax.boxplot(
            [np.abs(errors[name][key]) for key in keys],
            orientation="horizontal",
            positions=range(len(keys), 0, -1),
            patch_artist=True,
            flierprops={"marker": ".", "markersize": 2, "alpha": 0.4},
            medianprops={"color": "black"},
        )
        for box, key in zip(drawn["boxes"], keys, strict=True):
            box.set_facecolor("C1" if key in OURS else "lightgrey")
        ax.set_yticks(range(len(keys), 0, -1), keys)
        ax.set(title=name, xlabel="absolute error")
    save_figure(figure, path)


@click.command()
@click.option("--plot", type=click.Path(path_type=Path), help="Save the box plot here.")
@regression.cache_option
def main(plot: Path | None, cache: Path | None) -> None:
    """Print RMSE, median absolute error, and RMSE beside the published one and weighted KNN."""
    errors = {name: measure(name, cache) for name in SETS}
    ranked_table(errors, rmse)
    ranked_table(errors, median_error)
    comparison_table(errors)
    if plot:
        box_plot(errors, plot)


if __name__ == "__main__":
    main()
