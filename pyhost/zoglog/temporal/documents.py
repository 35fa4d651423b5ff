"""The JSON files of temporal models: a format's name, a version, and the model's arguments."""

import inspect
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.files import PathLike, read_json, suffix, write_text

__all__ = ["VERSION", "construct", "read", "write"]

VERSION = 1


def write(path: PathLike, name: str, fields: Mapping[str, Any]) -> None:
    """Write a model atomically, one field a line. Fields that are None are left out."""
    if suffix(path) != ".json":
        raise InputError(f"Cannot write {path}: this model is stored as .json.")
    lines = [
        f'  "{key}": {json.dumps(value, ensure_ascii=False, default=lambda a: a.tolist())}'
        for key, value in {"format": name, "version": VERSION, **fields}.items()
        if value is not None
    ]
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def read(path: PathLike, *classes: Any) -> Any:
    """Read a model of one of `classes`, each of which has a ``FORMAT``."""
    fields, name = read_json(path), Path(path).name
    found = fields.pop("format", None) if isinstance(fields, dict) else None
    kind = next((kind for kind in classes if found == kind.FORMAT), None)
    if kind is None:
        wanted = " or ".join(f'"{kind.FORMAT}"' for kind in classes)
        raise InputError(f'{name} must have "format": {wanted}, but has {json.dumps(found)}.')
    if (version := fields.pop("version", None)) != VERSION:
        raise InputError(
            f'{name} has "version": {json.dumps(version)}, and this zoglog reads {VERSION}.'
        )
    try:
        return construct(kind, fields)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def construct(kind: Callable[..., Any], fields: Mapping[str, Any]) -> Any:
    """Call a constructor with fields, naming one that it lacks or does not take."""
    parameters = inspect.signature(kind).parameters
    for name in fields:
        if name not in parameters:
            raise InputError(f"There is no field {name!r}.{suggestion(name, parameters)}")
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in fields:
            raise InputError(f"The field {name!r} is missing.")
    return kind(**fields)
