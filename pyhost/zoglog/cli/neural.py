"""The ``zoglog neural`` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from zoglog.cli.common import FILE, json_option, required_output
from zoglog.cli.estimating import add_estimator_commands
from zoglog.cli.output import show
from zoglog.cli.tabular import table_options
from zoglog.tables import read_table

__all__ = ["neural"]


@click.group()
def neural() -> None:
    """Classify the rows of a table with a perceptron, of one layer or several."""


add_estimator_commands(
    neural,
    "zoglog.neural.base:NeuralClassifier",
    {"multilayer": "MultilayerPerceptron", "perceptron": "Perceptron"},
)


@neural.command()
@click.argument("model", type=FILE)
@click.argument("table", type=FILE, required=False)
@click.option("--feature", "features", multiple=True, metavar="NAME", help="An axis. Give two.")
@required_output
@table_options
@json_option
def plot(
    model: Path,
    table: Path | None,
    features: Sequence[str],
    output: Path,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Plot the boundary over the rows of TABLE, or without one the loss."""
    from zoglog.estimators.charts import chart_file
    from zoglog.neural.base import NeuralClassifier

    fitted = NeuralClassifier.load(model)
    with chart_file(output) as ax:
        if table is None:
            fitted.plot_loss(ax)
        else:
            rows, target = read_table(table, **reading), fitted.target_names_[0]
            fitted.plot_boundary(
                rows, target if target in rows.names else None, features or None, ax
            )
    show(as_json, {"picture": output}, f"Drew {output}.")
