"""The fit, cross-validate, predict and explain commands, for any `TableEstimator`."""

import ast
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from zoglog.arguments import choice
from zoglog.cli.common import FILE, json_option, output_option, pairs, seed_option
from zoglog.cli.output import show, show_beside, show_explanation
from zoglog.cli.tabular import table_options
from zoglog.sentences import counted
from zoglog.tables import read_table
from zoglog.tables.writing import check_output

__all__ = ["add_estimator_commands", "show_predictions"]


def add_estimator_commands(group: click.Group, base: str, methods: dict[str, str]) -> None:
    """Give `group` its four commands.

    `base` is ``module:Class``, which is imported only when a command runs. `methods` maps each
    value of ``--method``, the default first, to the name of one of that class's ``kinds``.
    """

    def training_options(command: Callable[..., None]) -> Callable[..., None]:
        for option in (
            json_option,
            table_options,
            seed_option,
            click.option(
                "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set a parameter."
            ),
            click.option(
                "--method",
                type=click.Choice(list(methods)),
                default=next(iter(methods)),
                show_default=True,
                help="The kind of model.",
            ),
            click.option("--drop", multiple=True, metavar="COLUMN", help="Leave a column out."),
            click.option(
                "--target",
                multiple=True,
                metavar="COLUMN",
                help="The column to predict.  [default: the last]",
            ),
            click.argument("table", type=FILE),
        ):
            command = option(command)
        return command

    def prepare(
        table: Path,
        target: Sequence[str],
        drop: Sequence[str],
        method: str,
        settings: Sequence[str],
        seed: int,
        reading: dict[str, Any],
    ) -> tuple[Any, Any, Any]:
        rows = read_table(table, **reading)
        dropped = rows.select(drop).names
        rows = rows.select([name for name in rows.names if name not in dropped])
        names = list(rows.select(target).names if target else rows.names[-1:])
        model = resolve_name(base).kinds()[methods[method]](random_state=seed)
        return _configured(model, settings), rows, names[0] if len(names) == 1 else names

    @group.command()
    @training_options
    @click.option("-o", "--output", type=FILE, required=True, help="The model file to write.")
    def fit(output: Path, as_json: bool, **options: Any) -> None:
        """Fit a model to TABLE, and save it."""
        model, rows, target = prepare(**options)
        model.fit(rows, target).save(output)
        kind, features, targets = type(model).__name__, model.features_.names, model.target_names_
        show(
            as_json,
            {"model": kind, "rows": len(rows), "features": features, "targets": targets},
            f"Saved {output}: {kind} predicts {', '.join(targets)} from {', '.join(features)} "
            f"({counted(len(rows), 'row')}).",
        )

    @group.command("cross-validate")
    @training_options
    @click.option("--folds", type=click.IntRange(min=2), default=10, show_default=True)
    @output_option
    def cross_validate(folds: int, output: Path | None, as_json: bool, **options: Any) -> None:
        """Measure a model on the held-out rows of TABLE. -o writes their predictions."""
        from zoglog.estimators.cross_validation import cross_validate

        model, rows, target = prepare(**options)
        result = cross_validate(model, rows, target, folds, options["seed"])
        if output is not None:
            show_beside(rows, result.predictions, False, output)
        show(as_json, {"folds": folds, "rows": len(rows), "scores": result.scores}, str(result))

    @group.command()
    @click.argument("model", type=FILE)
    @click.argument("table", type=FILE)
    @table_options
    @output_option
    @json_option
    def predict(model: Path, **options: Any) -> None:
        """Print TABLE, with each row's prediction beside it."""
        show_predictions(resolve_name(base).load(model), **options)

    @group.command()
    @click.argument("model", type=FILE)
    @click.argument("values", nargs=-1, metavar="[FEATURE=VALUE]...")
    @click.option("--table", type=FILE, help="Take the row from this table.")
    @click.option("--row", type=int, help="The row's number in the file.  [default: the first]")
    @table_options
    @output_option
    @json_option
    def explain(
        model: Path,
        values: Sequence[str],
        table: Path | None,
        row: int | None,
        reading: dict[str, Any],
        output: Path | None,
        as_json: bool,
    ) -> None:
        """Explain one prediction, for the values given or for a row of a table."""
        from zoglog.estimators.inputs import numbered_row

        if table is None and (row is not None or not values):
            raise click.UsageError("Give FEATURE=VALUE pairs, or --table with --row.")
        fitted = resolve_name(base).load(model)
        cells: Any = pairs(values, "FEATURE=VALUE")
        if table is not None:
            changes, cells = cells, numbered_row(read_table(table, **reading), row)
            for name, value in changes.items():
                cells = cells.with_column(cells.name(name), [value])
        show_explanation(fitted.explain(cells), as_json, output)


def show_predictions(
    model: Any, table: Path, reading: dict[str, Any], output: Path | None, as_json: bool
) -> None:
    """Show a table with a model's predictions beside it."""
    rows = read_table(table, **reading | {"expected": model.features_.names}, lazy=True)
    check_output(output, table, rows)
    columns = {name: column.tolist() for name, column in model.predict_columns(rows).items()}
    show_beside(rows, columns, as_json, output)


def _configured(model: Any, settings: Sequence[str]) -> Any:
    known = model.get_params()
    for name, text in pairs(settings).items():
        choice("The name in --set", name, known)
        parts = [_literal(part.strip()) for part in text.strip("()[]").split(",") if part.strip()]
        several = len(parts) != 1 or isinstance(known[name], tuple)
        model.set_params(**{name: tuple(parts) if several else parts[0]})
    return model


def _literal(text: str) -> object:
    words = {"true": True, "false": False, "none": None}
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
