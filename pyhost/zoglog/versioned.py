"""The envelope of zoglog's own files: the name of a format, its version, and then its fields.

A format gets its next version by adding an upgrade, so older files still open:

>>> notes = Format("zoglog-note", "a note", upgrades=[lambda old: {"lines": [old["text"]]}])
>>> notes.unwrap({"format": "zoglog-note", "version": 1, "text": "hello"})
{'lines': ['hello']}
>>> notes.wrap({"lines": []})
{'format': 'zoglog-note', 'version': 2, 'lines': []}
"""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from zoglog.errors import InputError, located
from zoglog.files import PathLike, read_json, write_text

__all__ = ["Fields", "Format", "from_numpy"]

Fields = dict[str, Any]
_Built = TypeVar("_Built")


class Format(NamedTuple):
    """One kind of file.

    Attributes:
        name: The value of its ``"format"``.
        noun: What it holds, with the article, for messages.
        upgrades: The first turns the fields of version 1 into those of version 2, and so on.
    """

    name: str
    noun: str
    upgrades: Sequence[Callable[[Fields], Fields]] = ()

    @property
    def version(self) -> int:
        """The version that is written."""
        return len(self.upgrades) + 1

    def wrap(self, fields: Mapping[str, Any]) -> Fields:
        """Return the document that holds `fields`."""
        return {"format": self.name, "version": self.version, **fields}

    def matches(self, document: object) -> bool:
        """Tell whether a document says that it is of this format."""
        return isinstance(document, Mapping) and document.get("format") == self.name

    def unwrap(self, document: Any) -> Fields:
        """Check a document's envelope, and return its fields as the present version has them."""
        if not self.matches(document):
            raise InputError(f'This is not {self.noun}: it lacks "format": "{self.name}".')
        fields = {key: value for key, value in document.items() if key not in ("format", "version")}
        return self.upgraded(fields, document.get("version"))

    def upgraded(self, fields: Fields, version: object) -> Fields:
        """Return the fields of some version as the present version has them."""
        if not (
            isinstance(version, str | int | float) and str(version).isdecimal() and int(version)
        ):
            raise InputError(f'The "version" must be a whole number from 1, but is {version!r}.')
        if int(version) > self.version:
            raise InputError(
                f"This is {self.noun} of format version {version}, and this zoglog reads up to "
                f"version {self.version}. Upgrade zoglog."
            )
        for upgrade in self.upgrades[int(version) - 1 :]:
            fields = upgrade(fields)
        return fields

    def read(self, path: PathLike, build: Callable[[Fields], _Built]) -> _Built:
        """Return ``build(fields)`` for a JSON file. Errors name the file."""
        document = read_json(path)
        with located(path):
            return build(self.unwrap(document))

    def write(self, path: PathLike, fields: Mapping[str, Any], rows: str | None = None) -> None:
        """Write JSON atomically with a field a line, or else with an item of `rows` a line."""
        document = self.wrap(fields)
        encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=from_numpy).encode
        try:
            if rows is None:
                lines = (f"  {encode(key)}: {encode(value)}" for key, value in document.items())
                text = "{\n" + ",\n".join(lines) + "\n}\n"
            else:
                items = ",\n".join(map(encode, document.pop(rows)))
                text = f'{encode(document)[:-1]}, "{rows}": [\n{items}\n]}}\n'
        except (TypeError, ValueError) as error:
            raise InputError(f"Cannot write {path} as JSON: {error}.") from None
        write_text(path, text)


def from_numpy(value: Any) -> Any:
    """Return an array or a numpy scalar as plain values. It is the ``default`` for `json`."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it has a {type(value).__name__}")
    return value.tolist()
