"""The ``zoglog neural`` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from zoglog.cli.common import json_option, show
from zoglog.cli.estimating import add_estimator_commands
from zoglog.cli.tabular import table_options

__all__ = ["neural"]

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.group()
def neural() -> None:
    """Classify the rows of a table with a perceptron, of one layer or several."""


add_estimator_commands(
    neural, "zoglog.neural", {"multilayer": "MultilayerPerceptron", "perceptron": "Perceptron"}
)


@neural.command()
@click.argument("model", type=_FILE)
@click.argument("table", type=_FILE, required=False)
@click.option("--feature", "features", multiple=True, metavar="NAME", help="An axis. Give two.")
@click.option("-o", "--output", type=_FILE, required=True, help="The .png, .svg or .pdf to write.")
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
    from matplotlib.figure import Figure

    from zoglog.explanation.drawing import save_figure
    from zoglog.neural.base import NeuralClassifier
    from zoglog.tables import read_table

    fitted, figure = NeuralClassifier.load(model), Figure(figsize=(6, 4), layout="constrained")
    if table is None:
        fitted.plot_loss(figure.subplots())
    else:
        rows, target = read_table(table, **reading), fitted.target_names_[0]
        labels = target if target in rows.names else None
        fitted.plot_boundary(rows, labels, features or None, figure.subplots())
    save_figure(figure, output)
    show(as_json, {"picture": output}, f"Drew {output}.")
