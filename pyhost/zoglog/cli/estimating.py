"""The fit, cross-validate, predict and explain commands, for any `TableEstimator`."""

import ast
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from zoglog.cli.common import (
    json_option,
    output_option,
    pairs,
    seed_option,
    show,
    show_explanation,
)
from zoglog.cli.tabular import table_options
from zoglog.errors import InputError, suggestion

__all__ = ["add_estimator_commands"]

_FILE = click.Path(dir_okay=False, path_type=Path)


def add_estimator_commands(group: click.Group, module: str, methods: dict[str, str]) -> None:
    """Give `group` its four commands.

    `methods` maps each value of ``--method``, the default first, to a class of `module`, which
    is imported only when a command runs. A model that has ``predict_columns(table)``, giving
    a dict of arrays, chooses the columns that ``predict`` prints.
    """

    def classes() -> dict[str, Any]:
        return {method: getattr(import_module(module), name) for method, name in methods.items()}

    def load(path: Path) -> Any:
        from zoglog.estimators import TableEstimator

        known = tuple(classes().values())
        if not isinstance(model := TableEstimator.load(path), known):
            raise InputError(f"{path} holds a {type(model).__name__}, which is not used here.")
        return model

    def training_options(command: Callable[..., None]) -> Callable[..., None]:
        for option in (
            json_option,
            table_options,
            seed_option,
            click.option(
                "--set",
                "settings",
                multiple=True,
                metavar="NAME=VALUE",
                help="Set a parameter of the model.",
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
                "targets",
                multiple=True,
                metavar="COLUMN",
                help="The column to predict.  [default: the last]",
            ),
            click.argument("table", type=_FILE),
        ):
            command = option(command)
        return command

    def prepare(
        table: Path,
        targets: Sequence[str],
        drop: Sequence[str],
        method: str,
        settings: Sequence[str],
        seed: int,
        reading: dict[str, Any],
    ) -> tuple[Any, Any, Any]:
        from zoglog.tables import read_table

        rows = read_table(table, **reading)
        if drop:
            dropped = rows.select(drop).names
            rows = rows.select([name for name in rows.names if name not in dropped])
        names = list(rows.select(targets).names if targets else rows.names[-1:])
        model = _configured(classes()[method](), settings, seed)
        return model, rows, names[0] if len(names) == 1 else names

    @group.command()
    @training_options
    @click.option("-o", "--output", type=_FILE, required=True, help="The model file to write.")
    def fit(output: Path, as_json: bool, **options: Any) -> None:
        """Fit a model to TABLE, and save it."""
        model, rows, target = prepare(**options)
        model.fit(rows, target).save(output)
        kind, features, targets = type(model).__name__, model.features_.names, model.target_names_
        show(
            as_json,
            {"model": kind, "rows": len(rows), "features": features, "targets": targets},
            f"Saved {output}: {kind} predicts {', '.join(targets)} from {', '.join(features)} "
            f"({len(rows):,} rows).",
        )

    @group.command("cross-validate")
    @training_options
    @click.option("--folds", type=click.IntRange(min=2), default=10, show_default=True)
    @output_option
    def cross_validate(folds: int, output: Path | None, as_json: bool, **options: Any) -> None:
        """Measure a model on the held-out rows of TABLE. -o writes their predictions."""
        from zoglog.estimators.cross_validation import cross_validate
        from zoglog.tables import write_table

        model, rows, target = prepare(**options)
        result = cross_validate(model, rows, target, folds, options["seed"])
        if output is not None:
            write_table(output, *_beside(rows, result.predictions))
        show(as_json, {"folds": folds, "rows": len(rows), "scores": result.scores}, str(result))

    @group.command()
    @click.argument("model", type=_FILE)
    @click.argument("table", type=_FILE)
    @table_options
    @output_option
    @json_option
    def predict(
        model: Path, table: Path, reading: dict[str, Any], output: Path | None, as_json: bool
    ) -> None:
        """Predict each row of TABLE. -o writes the table with the predictions added."""
        from zoglog.estimators.cross_validation import predicted_columns
        from zoglog.tables import read_table, write_table

        fitted, rows = load(model), read_table(table, **reading)
        columns = predicted_columns(fitted, rows)
        if output is not None:
            write_table(output, *_beside(rows, columns))
            show(as_json, {"rows": len(rows)}, f"Wrote {len(rows):,} rows to {output}.")
            return
        names = ["row", *columns]
        lines = list(zip(map(int, rows.row_numbers), *columns.values(), strict=True))
        text = "\n".join("\t".join(map(_cell, line)) for line in (names, *lines))
        show(as_json, [dict(zip(names, line, strict=True)) for line in lines], text)

    @group.command()
    @click.argument("model", type=_FILE)
    @click.argument("values", nargs=-1, metavar="[FEATURE=VALUE]...")
    @click.option("--table", type=_FILE, help="Take the row from this table.")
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
        if table is None and (row is not None or not values):
            raise click.UsageError("Give FEATURE=VALUE pairs, or --table with --row.")
        fitted = load(model)
        cells = {} if table is None else _table_row(fitted, table, row, reading)
        cells |= pairs(values, "FEATURE=VALUE")
        show_explanation(fitted.explain(cells), as_json, output)


def _configured(model: Any, settings: Sequence[str], seed: int) -> Any:
    known = model.get_params()
    params: dict[str, Any] = {"random_state": seed} if "random_state" in known else {}
    for name, text in pairs(settings).items():
        if name not in known:
            hint = suggestion(name, known) or f" It has {', '.join(known)}."
            raise InputError(f"{type(model).__name__} has no parameter {name!r}.{hint}")
        parts = [_literal(part.strip()) for part in text.strip("()[]").split(",") if part.strip()]
        several = len(parts) != 1 or isinstance(known[name], tuple)
        params[name] = tuple(parts) if several else parts[0]
    return model.set_params(**params)


def _literal(text: str) -> object:
    words = {"true": True, "false": False, "none": None}
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def _table_row(model: Any, path: Path, row: int | None, reading: dict[str, Any]) -> dict[str, Any]:
    from zoglog.tables import read_table

    table = read_table(path, **reading)
    numbers = list(table.row_numbers)
    if not numbers or (row is not None and row not in numbers):
        span = f"Its rows are {numbers[0]} to {numbers[-1]}." if numbers else "It is empty."
        raise InputError(f"{path} has no row {1 if row is None else row}. {span}")
    at = 0 if row is None else numbers.index(row)
    cells = model.features_.cells(read_table({n: [table.column(n)[at]] for n in table.names}))
    return dict(zip(model.features_.names, cells, strict=True))


def _beside(table: Any, columns: dict[str, list[Any]]) -> tuple[list[str], list[tuple[Any, ...]]]:
    names = list(table.names)
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    added = zip(*columns.values(), strict=True)
    return names, [(*row, *more) for row, more in zip(table.rows(), added, strict=True)]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.0f}"
    return str(value)
