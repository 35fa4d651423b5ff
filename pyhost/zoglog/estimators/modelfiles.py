"""Model files: a zip of numpy arrays and one JSON header. Reading one runs no code."""

import dataclasses
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from tokenize import TokenError
from typing import Any, TypeVar

import numpy as np

from zoglog.errors import InputError, LimitError, located
from zoglog.files import MAX_BYTES, PathLike, read_bytes, replacing
from zoglog.sentences import listed
from zoglog.versioned import Fields, Format

_Model = TypeVar("_Model")


def _from_version_1(fields: Fields) -> Fields:
    """A case base of version 1 averages all numbers. An `Encoding` of it has no rare texts."""
    if fields["kind"] == "CaseBase":
        fields["state"]["combine"] = dict.fromkeys(fields["state"]["solution"], "mean")
    return fields


_FORMAT = Format("zoglog model", "a model file", upgrades=[_from_version_1])


def write_model(path: PathLike, kind: str, state: dict[str, Any]) -> None:
    """Write `state` atomically. It may nest arrays, dataclasses, dicts, lists and scalars."""
    arrays: list[Any] = []

    def pack(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.dtype == object:
                return {"$objects": value.tolist()}
            arrays.append(value)
            return {"$array": len(arrays) - 1}
        if isinstance(value, np.generic):
            return value.item()
        if dataclasses.is_dataclass(value):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            return {"$record": type(value).__name__, "fields": fields}
        raise InputError(
            f"Cannot write {path}: a model file holds data only, and this model holds {value!r}."
        )

    text = json.dumps(_FORMAT.wrap({"kind": kind, "state": state}), default=pack)
    with (
        replacing(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with archive.open("model.json", "w") as stream:
            stream.write(text.encode())
        for at, array in enumerate(arrays):
            with archive.open(f"{at}.npy", "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)


def read_model(
    path: PathLike,
    builders: Mapping[str, Callable[[dict[str, Any]], _Model]],
    records: Iterable[type] = (),
) -> _Model:
    """Return what the builder for a file's kind makes of its state.

    `records` are the dataclasses that the file may hold. A KeyError, TypeError or ValueError from
    the builder is reported as damage to the file.
    """
    classes = {record.__name__: record for record in records}

    def unpack(value: dict[str, Any]) -> Any:
        if "$array" in value:
            with archive.open(f"{value['$array']}.npy") as stream:
                return np.lib.format.read_array(stream, allow_pickle=False)
        if "$objects" in value:
            return np.array(value["$objects"], dtype=object)
        if value.get("$record") in classes:
            return classes[value["$record"]](**value["fields"])
        return value

    content = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise LimitError(f"{path} holds more than {MAX_BYTES >> 30} GiB.")
            text = archive.read("model.json")
            with located(path):
                kind = _FORMAT.unwrap(json.loads(text))["kind"]  # before any record is built
            if kind not in builders:
                raise InputError(f"{path} holds a {kind}, not a {listed(builders, 'or')}.")
            return builders[kind](_FORMAT.unwrap(json.loads(text, object_hook=unpack))["state"])
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
        *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
        *(SyntaxError, TokenError),
    ) as error:
        raise InputError(f"{path} is not a zoglog model file, or is damaged: {error}.") from None
