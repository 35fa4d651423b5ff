"""The JSON files of temporal models, whose fields are the constructor's arguments."""

import inspect
from collections.abc import Mapping
from typing import Any, TypeVar

from zoglog.errors import InputError, suggestion
from zoglog.files import PathLike, suffix
from zoglog.versioned import Format

__all__ = ["construct", "write"]

_Built = TypeVar("_Built")


def write(path: PathLike, kind: Format, fields: Mapping[str, Any]) -> None:
    """Write a model's arguments, but for those that are None."""
    if suffix(path) != ".json":
        raise InputError(f"Cannot write {path}: this model is stored as .json.")
    kind.write(path, {name: value for name, value in fields.items() if value is not None})


def construct(kind: type[_Built], fields: Mapping[str, Any]) -> _Built:
    """Call a constructor with fields, naming one that it lacks or does not take."""
    parameters = inspect.signature(kind).parameters
    for name in fields:
        if name not in parameters:
            raise InputError(f"There is no field {name!r}.{suggestion(name, parameters)}")
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in fields:
            raise InputError(f"The field {name!r} is missing.")
    return kind(**fields)
