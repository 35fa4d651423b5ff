"""``zoglog relevance``: which columns determine another."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option, output_option, pairs, required_output, seed_option
from zoglog.cli.estimating import add_estimator_commands, show_predictions
from zoglog.cli.output import finish, show, show_explanation, show_table
from zoglog.cli.tabular import bins_options, table_options
from zoglog.sentences import percent
from zoglog.tables import read_table

if TYPE_CHECKING:
    from zoglog.relevance import Determination

__all__ = ["relevance"]

_FIGURES = ("target", "attributes", "error", "support", "chance", "verdict")

_table = click.argument("table", type=FILE)
_max_size = click.option(
    "--max-size", type=click.IntRange(min=0), help="The most columns in a determination."
)
_max_error = click.option(
    "--max-error",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.0,
    help="The share of rows that may be exceptions.",
)
_nulls = click.option(
    "--nulls",
    type=click.Choice(["equal", "distinct", "ignore"]),
    default="equal",
    show_default=True,
    help="How missing cells compare.",
)


@click.group()
def relevance() -> None:
    """Find which columns of a table determine another, and learn from those."""


add_estimator_commands(
    relevance, "zoglog.relevance:RelevanceClassifier", {"relevance": "RelevanceClassifier"}
)


@relevance.command()
@_table
@click.argument("target")
@click.argument("attributes", nargs=-1, required=True)
@_max_error
@bins_options(0)
@_nulls
@table_options
@output_option
@json_option
def check(
    table: Path,
    target: str,
    attributes: tuple[str, ...],
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Test whether ATTRIBUTES determine TARGET, and show the rows that say so."""
    from zoglog.relevance import determines

    result = determines(read_table(table, **reading), attributes, target, **options)
    show_explanation(result.explain(), as_json, output)
    finish(result)


@relevance.command()
@_table
@click.argument("target", required=False)
@_max_size
@_max_error
@bins_options(0)
@_nulls
@click.option("--timeout", type=click.FloatRange(min=0), help="The seconds allowed.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="The most to print for each target. --json and -o give all.",
)
@table_options
@output_option
@json_option
def find(
    table: Path,
    target: str | None,
    top: int,
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """List the minimal determinations of TARGET, or of every column, smallest first."""
    from zoglog.relevance import dependencies, minimal_determinations
    from zoglog.relevance.determination import reports

    data = read_table(table, **reading)
    if target is None:
        found = dependencies(data, **options)
    else:
        found = {data.name(target): minimal_determinations(data, target, **options)}
    records = (
        reports([each for some in found.values() for each in some]) if output or as_json else []
    )
    if output:
        flat = (record | {"attributes": ", ".join(record["attributes"])} for record in records)
        show_table(_FIGURES, ([record[key] for key in _FIGURES] for record in flat), False, output)
    show(as_json, records, "\n".join(_listing(name, some, top) for name, some in found.items()))
    finish(any(found.values()))


@relevance.command()
@_table
@click.argument("target")
@click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--each", type=FILE, help="Classify every row of this table.")
@_max_size
@_max_error
@bins_options(0)
@seed_option
@table_options
@output_option
@json_option
def predict(
    table: Path,
    target: str,
    values: tuple[str, ...],
    each: Path | None,
    seed: int,
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn TARGET from the relevant columns of TABLE, and classify a case or a table of them.

    With a model that `fit` saved, `predict MODEL TABLE` classifies each row of TABLE.
    """
    from zoglog.relevance import RelevanceClassifier

    if not (values or each) and Path(target).is_file():
        show_predictions(RelevanceClassifier.load(table), Path(target), reading, output, as_json)
        return
    if bool(values) == bool(each):
        raise click.UsageError("Give NAME=VALUE pairs, or --each TABLE, or only MODEL TABLE.")
    data = read_table(table, **reading)
    model = RelevanceClassifier(random_state=seed, **options).fit(data, target)
    if each is None:
        case = {data.name(name): value for name, value in pairs(values).items()}
        show_explanation(model.explain(case), as_json, output)
    else:
        show_predictions(model, each, reading | {"sheet": None}, output, as_json)


@relevance.command()
@_table
@click.argument("target")
@required_output
@_max_size
@_max_error
@bins_options(0)
@seed_option
@table_options
def curve(
    table: Path, target: str, output: Path, seed: int, reading: dict[str, Any], **options: Any
) -> None:
    """Draw the classifier's learning curve beside a plain tree's."""
    from zoglog.estimators.charts import chart_file
    from zoglog.relevance import RelevanceClassifier, plot_learning_curves

    data, model = read_table(table, **reading), RelevanceClassifier(**options)
    with chart_file(output) as ax:
        plot_learning_curves(data, target, model=model, random_state=seed, ax=ax)


def _listing(target: str, found: Sequence[Determination], top: int) -> str:
    if not found:
        return f"Nothing found that determines {target}."
    width = max(len(str(each)) for each in found[:top])
    lines = [
        f"{each!s:{width}}  support {percent(each.support):>5}  "
        + (f"error {percent(each.error):>5}  " if each.question.budget else "")
        + f"chance {each.chance:<8.2g}  {each.verdict}"
        for each in found[:top]
    ]
    return "\n".join(lines + [f"... and {len(found) - top:,} more"] * (len(found) > top))
