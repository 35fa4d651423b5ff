"""Reading users' files, and writing files atomically."""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, LimitError

__all__ = [
    "MAX_BYTES",
    "PathLike",
    "bundled",
    "read_bytes",
    "read_json",
    "read_text",
    "replacing",
    "suffix",
    "write_text",
]

PathLike = str | os.PathLike[str]

MAX_BYTES = 2 << 30
"""The most that is read from one file, after decompression."""

_CHUNK = 1 << 24
_UNMEASURED = 16  # chunks; a file that unpacks to more is worth a pass that only measures it


def bundled(folder: str) -> Path:
    """Return the ``prolog`` or ``kb`` folder: inside the package, or else in the checkout."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent.parent / folder


def suffix(path: PathLike) -> str:
    """Return the extension that names a file's format: lower case, and without ``.gz``."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: PathLike, most: int | None = None) -> bytes:
    """Return a file's content, decompressed if its name ends in ``.gz``.

    Raises:
        LimitError: That is over `most` bytes, or else `MAX_BYTES`. It never fills the memory.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file, but got a {type(path).__name__}.")
    most = MAX_BYTES if most is None else most
    packed = Path(path).suffix.lower() == ".gz"
    chunks: list[bytes] = []
    try:
        known = Path(path).stat().st_size
        with gzip.open(path) if packed else Path(path).open("rb") as stream:
            while known <= most and (chunk := stream.read(_CHUNK)):
                chunks.append(chunk)
                known = max(known, sum(map(len, chunks)))
                if packed and len(chunks) == _UNMEASURED and Path(path).is_file():
                    known = _unpacked_size(path, most)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {_cause(error)}.") from None
    if known > most:
        limit = f"{most >> 30} GiB" if most == MAX_BYTES else f"{most:,} bytes"
        raise LimitError(f"{path} holds more than {limit}. Split it.")
    return b"".join(chunks)


def _unpacked_size(path: PathLike, most: int) -> int:
    """Count the bytes in a gzip file, until they pass `most`, and keep none."""
    size = 0
    with gzip.open(path) as stream:
        while size <= most and (chunk := stream.read(1 << 18)):
            size += len(chunk)
    return size


def read_text(path: PathLike, encoding: str | None = None, most: int | None = None) -> str:
    """Return a file's text: as its byte-order mark says, else in `encoding`, else as UTF-8.

    A caller whose user can name the encoding always passes one, so that the error offers that.
    """
    import webencodings

    try:
        text: str = webencodings.decode(read_bytes(path, most), encoding or "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "ignore").count("\n") + 1
        offer = ", or name its encoding, as in encoding='windows-1252' (--encoding)"
        raise InputError(
            f"{path}, line {line} is not {encoding or 'utf-8'} text. "
            f"Save the file as UTF-8{offer if encoding else ''}."
        ) from None
    except LookupError:
        raise InputError(
            f"encoding={encoding!r} is unknown. Use a name such as 'windows-1252' or 'shift_jis'."
        ) from None
    return text


def read_json(path: PathLike) -> Any:
    """Return the value that a JSON file holds."""
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON that can be read: {error}.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same extension, which replaces `path` once it is whole."""
    target = Path(path).resolve()
    scratch = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
    try:
        scratch.touch(mode=target.stat().st_mode if target.exists() else 0o666, exist_ok=False)
        try:
            yield scratch
            with scratch.open("rb+") as stream:
                os.fsync(stream.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {_cause(error)}.") from None


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically, compressed if the name ends in ``.gz``."""
    content = text.encode(errors="backslashreplace")  # half of a surrogate pair
    with replacing(path) as scratch:
        packed = Path(path).suffix.lower() == ".gz"
        scratch.write_bytes(gzip.compress(content, mtime=0) if packed else content)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
