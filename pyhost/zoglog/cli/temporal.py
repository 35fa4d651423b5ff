"""The ``zoglog temporal`` commands."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option, output_option, required_output, seed_option
from zoglog.cli.output import finish, show, show_explanation, show_table
from zoglog.cli.tabular import table_options
from zoglog.files import suffix
from zoglog.sentences import counted
from zoglog.tables.writing import check_output

if TYPE_CHECKING:
    from zoglog.temporal.reports import Report

__all__ = ["temporal"]

_PICTURES = (".png", ".svg", ".pdf")

_column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME",
    help="A column of observations. May be repeated.  [default: all, or the model's features]",
)


@click.group()
def temporal() -> None:
    """Hidden Markov models, dynamic networks and Kalman filters.

    MODEL is a .json file, or a dynamic network's template. TABLE has one row a step.
    """


def _observing(command: Callable[..., None]) -> Callable[..., None]:
    """Add the model and its observations, which the command gets as a `Report`."""

    @click.argument("model", type=FILE)
    @click.argument("table", type=FILE, required=False)
    @click.option("--see", metavar="A,B,...", help="The observations, with ? for a missing one.")
    @_column_option
    @table_options
    @json_option
    @functools.wraps(command)
    def run(
        model: Path,
        table: Path | None,
        see: str | None,
        columns: Sequence[str],
        reading: dict[str, Any],
        **options: Any,
    ) -> None:
        from zoglog.temporal import read_model
        from zoglog.temporal.reports import Report

        if (table is None) == (see is None):
            raise click.UsageError("Give the observations as a TABLE, or else with --see.")
        source = table or (see.split(",") if see else [])
        report = Report(read_model(model), source, columns, **reading)
        if table is not None and report.table is not None:
            check_output(options.get("output"), table, report.table)
        command(report, **options)

    return run


def _show_columns(columns: dict[str, list[Any]], as_json: bool, output: Path | None) -> None:
    show_table(columns, zip(*columns.values(), strict=True), as_json, output)


def _show_beliefs(report: "Report", beliefs: Any, as_json: bool, output: Path | None) -> None:
    if output is not None and output.suffix.lower() in _PICTURES:
        report.draw(beliefs, output)
        show(as_json, {"picture": output}, f"Drew {output}.")
    else:
        _show_columns(report.columns(beliefs), as_json, output)


@temporal.command("filter")
@_observing
@click.option("--particles", type=click.IntRange(min=1), help="Approximate, in a large network.")
@seed_option
@output_option
def filter_(
    report: "Report", particles: int | None, seed: int, output: Path | None, as_json: bool
) -> None:
    """Give each step's belief from the observations so far. -o writes a table or a plot."""
    _show_beliefs(report, report.beliefs(False, particles, seed), as_json, output)


@temporal.command()
@_observing
@output_option
def smooth(report: "Report", output: Path | None, as_json: bool) -> None:
    """Give each step's belief from all the observations. -o writes a table or a plot."""
    _show_beliefs(report, report.beliefs(smooth=True), as_json, output)


@temporal.command()
@_observing
@click.option("--steps", type=click.IntRange(min=0), default=1, show_default=True)
@output_option
def predict(report: "Report", steps: int, output: Path | None, as_json: bool) -> None:
    """Give the belief some steps after the last observation."""
    _show_columns(report.prediction(steps), as_json, output)


@temporal.command()
@_observing
@click.option("--steps", type=click.IntRange(min=1), default=1, show_default=True)
@output_option
def forecast(report: "Report", steps: int, output: Path | None, as_json: bool) -> None:
    """Give what to expect of each of the next observations."""
    _show_columns(report.forecast(steps), as_json, output)


@temporal.command()
@_observing
@output_option
def path(report: "Report", output: Path | None, as_json: bool) -> None:
    """Give the likeliest sequence of states."""
    _show_columns(report.path(), as_json, output)


@temporal.command()
@_observing
@click.option("--next", "following", metavar="OBSERVATION", help="Also rate this as the next one.")
def likelihood(report: "Report", following: str | None, as_json: bool) -> None:
    """Give the log-likelihood. The exit status is 1 if the observations are impossible."""
    result = report.likelihood(following)
    score = result["log_likelihood"]
    text = "The observations are impossible." if score is None else f"log-likelihood {score:.6f}"
    if following is not None:
        text += f"\nlikelihood of {following} next {result['next']:.6g}"
    show(as_json, result, text)
    finish(score is not None)


@temporal.command()
@_observing
@click.option("--state", help="The state, or in a network VARIABLE or VARIABLE=STATE.")
@output_option
def explain(report: "Report", state: str | None, output: Path | None, as_json: bool) -> None:
    """Explain the belief after the last observation."""
    show_explanation(report.explain(state), as_json, output)


@temporal.command()
@click.argument("table", type=FILE)
@click.option("--states", type=click.IntRange(min=1), help="Learn a Markov model of this size.")
@click.option("--kalman", type=click.Choice(["level", "trend"]), help="Learn a Kalman filter.")
@click.option("--start", type=FILE, help="Improve this model, of any kind.")
@click.option(
    "--learn",
    "matrices",
    multiple=True,
    metavar="MATRIX",
    help="A matrix of the Kalman filter in --start. May be repeated.  [default: both noises]",
)
@click.option(
    "--emission",
    type=click.Choice(["discrete", "gaussian", "full"]),
    help="Symbols, or Gaussians with diagonal or full covariances.  [default: as TABLE suggests]",
)
@click.option("--by", metavar="COLUMN", help="The column that tells sequences apart.")
@click.option("--max-iter", type=click.IntRange(min=1), default=200, show_default=True)
@click.option("--restarts", type=click.IntRange(min=1), default=5, show_default=True)
@required_output
@_column_option
@table_options
@seed_option
@json_option
def fit(
    table: Path,
    states: int | None,
    kalman: str | None,
    start: Path | None,
    matrices: Sequence[str],
    by: str | None,
    max_iter: int,
    output: Path,
    columns: Sequence[str],
    reading: dict[str, Any],
    seed: int,
    as_json: bool,
    **search: Any,
) -> None:
    """Learn a hidden Markov model, a Kalman filter or a dynamic network's tables from TABLE."""
    from zoglog.temporal import DynamicBayesNet, HiddenMarkovModel, KalmanFilter, read_model
    from zoglog.temporal.reports import grouped

    if [states, kalman, start].count(None) != 2:
        raise click.UsageError("Give one of --states, --kalman and --start.")
    model: Any = start and read_model(start)
    is_network = isinstance(model, DynamicBayesNet)
    if (suffix(output) == ".json") == is_network:  # said before the learning, which can be long
        raise click.UsageError(f"The model is written as {'.bif' if is_network else '.json'}.")
    if matrices and not isinstance(model, KalmanFilter):
        raise click.UsageError("--learn needs a Kalman filter as --start.")
    sequences = grouped(table, columns, by, model, **reading)
    if states:
        model = HiddenMarkovModel.learn(
            sequences, states, max_iter=max_iter, random_state=seed, **search
        )
    elif kalman:
        model = KalmanFilter.learn(sequences, kalman, max_iter=max_iter)
    else:
        options = {"learn": matrices} if matrices else {"random_state": seed} if is_network else {}
        model.fit(sequences, max_iter=max_iter, **options)
    model.write(output)
    emits = ""
    if isinstance(model, HiddenMarkovModel):
        kind = counted(len(model.symbols), "symbol") if model.symbols else "Gaussian emissions"
        emits = f", with {kind}"
    score, done = model.history_[-1], len(model.history_)
    show(
        as_json,
        {"log_likelihood": score, "iterations": done, "converged": model.converged_},
        f"Saved {output}{emits}: log-likelihood {score:,.2f} after {done} iterations"
        + ("." if model.converged_ else ", and still rising. Raise --max-iter."),
    )
