"""Dates in their usual spellings, with or without a time of day."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(_NAMES.split(), 1)
    for spelling in (name, name[:3])
}
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d{1,9})?)?) ?"
    r"(?:(?P<half>[ap])m|(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?)?"
)
# The groups a and b are the day and the month, in an order that the spelling does not fix.
_SPELLINGS = [
    re.compile(spelling + _TIME, re.ASCII | re.IGNORECASE)
    for spelling in (
        r"(?P<y>\d{4})(?P<s>[-/])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)",
        r"(?P<y>\d{4})\.(?P<m>\d\d)\.(?P<d>\d\d)",
        rf"(?P<a>\d\d?)/(?P<b>\d\d?)/{_YEAR}",
        r"(?P<a>\d\d?)-(?P<b>\d\d?)-(?P<y>\d{4})",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>(?:1[6-9]|2[01])\d\d)",
        rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        rf"{_MONTH} {_DAY},? (?P<y>\d{{4}})",
    )
]

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[-+:.\dZ]*)?", re.ASCII)

Spelt = dict[str, str | None]
"""The parts of a date as it was written."""


def spelt(cell: str) -> Spelt | None:
    """Split a cell that looks like a date into its parts."""
    if 6 <= len(cell) <= 48:
        for spelling in _SPELLINGS:
            if match := spelling.fullmatch(cell):
                return match.groupdict()
    return None


def only_order(parts: Spelt) -> str | None:
    """Return "dmy" or "mdy" if a date such as 25/03/2024 makes sense in that order alone."""
    first, second = int(parts.get("a") or 0), int(parts.get("b") or 0)
    return "dmy" if first > 12 >= second else "mdy" if second > 12 >= first else None


def needs_order(parts: Spelt) -> bool:
    """Tell whether the order of day and month changes what a date means."""
    return int(parts.get("a") or 0) != int(parts.get("b") or 0)


def parse_date(parts: Spelt, order: str | None) -> datetime | None:
    """Return the moment that the parts name, or None if the calendar has no such one."""
    day, month = parts.get("d") or parts["a"] or "", parts.get("m") or parts["b"] or ""
    if "a" in parts and order == "mdy":
        day, month = month, day
    year = int(digits := parts["y"] or "")
    if len(digits) == 2:
        year += 2000 if year < 30 else 1900  # as spreadsheets read it
    hour = int(parts["hour"] or 0)
    if half := parts["half"]:
        hour = hour % 12 + (12 if half in "pP" else 0)
    zone = "Z" if (parts["zone"] or "").isalpha() else parts["zone"] or ""
    try:
        clock = time.fromisoformat(f"{hour:02}{parts['rest'] or ''}{zone}")
        return datetime.combine(
            date(year, _MONTHS.get(month.lower()) or int(month), int(day)), clock
        )
    except ValueError:
        return None


def from_iso(value: Any) -> Any:
    """Return the date or time that ISO text names, and any other value as it is."""
    if type(value) is str and _ISO.fullmatch(value):
        with suppress(ValueError):
            return (date if len(value) == 10 else datetime).fromisoformat(value)
    return value


def aligned(values: Sequence[Any]) -> Sequence[Any]:
    """Give a column's dates one type, so that they can be compared: times, unless all are days."""
    if not any(issubclass(kind, datetime) for kind in set(map(type, values))):
        return values
    moments = [value for value in values if isinstance(value, datetime)]
    if all(moment.timetz() == time() for moment in moments):
        return [value.date() if isinstance(value, datetime) else value for value in values]
    return [datetime.combine(value, time()) if type(value) is date else value for value in values]


def without_zone(values: Sequence[Any]) -> int | None:
    """Return the place of a time that has no zone, if another has one."""
    zoned = {i: bool(each.tzinfo) for i, each in enumerate(values) if isinstance(each, datetime)}
    return next((i for i in zoned if not zoned[i]), None) if any(zoned.values()) else None


NO_ZONE = "has no time zone, unlike others in the column, so its order among them is unknown"
