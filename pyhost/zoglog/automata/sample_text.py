"""Samples as lines of text: Abbadingo, StaMinA, and plain runs."""

import re
from collections.abc import Collection

from zoglog.automata.sample import Sample
from zoglog.automata.words import Symbol, Word
from zoglog.errors import InputError

__all__ = ["parse_lines", "split_words"]

_SIGNS = {"+": True, "-": False, "?": None}
_ABBADINGO = {"1": True, "0": False, "-1": None}
_TRUTHS = {"0", "1", "+", "-", "true", "false", "yes", "no"}
_EMPTY = ("ε", "λ")
# A separator inside brackets is part of its symbol, as in SYN(V,V,0).
_SEPARATORS = [
    re.compile(rf"(?:{mark})(?![^()\0]{{0,200}}\))")
    for mark in ("->|→| > ", ";", ",", r"\t", r"\s")
]


def parse_lines(text: str, name: str, alphabet: Collection[Symbol]) -> Sample:
    """Read the lines of the file `name`. Blank lines and those that start with # are skipped."""
    stripped = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1)
    lines = {number: line for number, line in stripped if line and line[0] != "#"}
    origin = f"{name} line"
    if (sample := _abbadingo(lines, origin)) is not None:
        return sample
    labels: list[bool | None] = [None] * len(lines)
    texts = list(lines.values())
    if 2 * sum(line[0] in _SIGNS for line in texts) >= len(lines):
        for number, line in lines.items():
            if line[0] not in _SIGNS:
                raise InputError(f"{origin} {number} does not start with +, - or ?, as others do.")
        labels, texts = [_SIGNS[line[0]] for line in texts], [line[1:].strip() for line in texts]
    elif _has_label_column(texts):
        raise InputError(
            f"{name} seems to hold words with labels. Start each line with + or -, "
            "or make it a .csv file with the columns word and label."
        )
    return Sample(split_words(texts, alphabet), labels, origin, [(number,) for number in lines])


def split_words(texts: list[str], alphabet: Collection[Symbol]) -> list[Word]:
    """Split words at the first kind of separator that any has, or else into characters.

    A known `alphabet` settles whether a lone ``login`` is one symbol or five.
    """
    texts = ["" if text in _EMPTY else text for text in texts]
    known = set(map(str, alphabet))
    unknown = [text for text in dict.fromkeys(texts) if text not in known]
    whole = "\0".join(unknown)
    if separator := next((each for each in _SEPARATORS if each.search(whole)), None):
        split = [text for text in unknown if separator.search(text)]
        spaced = [text for text in unknown if " " in text and not separator.search(text)]
        if len(spaced) > len(split):
            raise InputError(
                f"Symbols are separated one way in {split[0]!r} and another in {spaced[0]!r}. "
                "Use one separator, or an event log with a row for each symbol."
            )
        return [tuple(filter(None, map(str.strip, separator.split(text)))) for text in texts]
    if any(len(text) > 1 for text in known):
        return [(text,) if text else () for text in texts]
    return list(texts)


def _abbadingo(lines: dict[int, str], origin: str) -> Sample | None:
    """Read ``count size`` and then ``label length symbols``, if most lines have that form."""
    if not any(line.startswith(tuple(_ABBADINGO)) for line in lines.values()):
        return None
    rows = {number: line.split() for number, line in lines.items()}
    fitting = {
        n for n, row in rows.items() if row[0] in _ABBADINGO and row[1:2] == [str(len(row) - 2)]
    }
    if not fitting:
        return None
    first = min(fitting)
    heading = [n for n in rows if n < first and re.fullmatch(r"[0-9]{1,18}\s+[0-9]+", lines[n])]
    body = {n: row for n, row in rows.items() if n > heading[0]} if heading else rows
    if 2 * len(fitting) < len(body) or (not heading and len(fitting) < max(3, 0.9 * len(body))):
        return None
    if strays := body.keys() - fitting:
        raise InputError(
            f"{origin} {min(strays)} is not a label (1, 0 or -1), a length, and that many symbols."
        )
    if heading and (count := int(rows[heading[0]][0])) != len(body):
        raise InputError(f"{origin} {heading[0]} announces {count} words, but {len(body)} follow.")
    words: list[Word] = [tuple(row[2:]) for row in body.values()]
    labels = [_ABBADINGO[row[0]] for row in body.values()]
    return Sample(words, labels, origin, [(number,) for number in body])


def _has_label_column(texts: list[str]) -> bool:
    """Spot lines like ``abba 1``, which would pass for runs of two symbols."""
    if any(len(text.split(None, 2)) > 2 for text in texts):
        return False
    rows = [re.split(r"[\s,;]+", text.lower()) for text in texts]
    if {len(row) for row in rows} - {1} != {2}:
        return False
    first, last = {row[0] for row in rows}, {row[-1] for row in rows}
    return (first <= _TRUTHS) != (last <= _TRUTHS)
