"""Names within DOT. Punctuation is written as an entity, which Graphviz draws as the character."""

import html
import re

__all__ = ["escaped", "unescaped"]

_ALWAYS = r'["\\\x00-\x1f\x7f]|&(?=#?\w+;)|<(?=(?i:br))|_(?=_start)|^\s|\s$'
_ENTITY = re.compile(r"&#(\d{1,7});|&#?\w+;")
_NOTHING = "&#8203;"  # a space of no width stands for empty text


def escaped(value: object, also: str = "") -> str:
    """Return a value as it stands between quotes. `also` is a pattern of more to escape."""
    special = f"{_ALWAYS}|{also}" if also else _ALWAYS
    return re.sub(special, lambda found: f"&#{ord(found[0])};", str(value)) or _NOTHING


def unescaped(text: str) -> str:
    """Undo `escaped`, and read any other entity as HTML does."""
    return "" if text == _NOTHING else _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    # html.unescape drops or remaps the control characters.
    return chr(int(entity[1])) if entity[1] and int(entity[1]) < 256 else html.unescape(entity[0])
