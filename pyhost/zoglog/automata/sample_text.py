"""Samples as lines of text: Abbadingo, PAutomaC, StaMinA, and plain runs."""

import re
from collections.abc import Collection
from itertools import islice, takewhile

from zoglog.automata.sample import Sample
from zoglog.automata.splitting import masked, split_outside
from zoglog.automata.words import Symbol, Word
from zoglog.errors import InputError

__all__ = ["parse_lines", "split_words"]

_SIGNS = {"+": True, "-": False, "?": None}
_ABBADINGO = {"1": True, "0": False, "-1": None}
_TRUTHS = {"0", "1", "+", "-", "true", "false", "yes", "no"}
_EMPTY = ("ε", "λ")
_SEPARATORS = [re.compile(mark) for mark in ("->|→| > ", ";", ",", r"\t", r"\s")]
# The numbers of words and of symbols. FlexFringe may follow each with the names of attributes.
_HEADING = re.compile(r"([0-9]{1,18})(:\S*)?\s+[0-9]+(:\S*)?")


def parse_lines(text: str, name: str, alphabet: Collection[Symbol]) -> Sample:
    """Read the lines of the file `name`. Blank lines and those that start with # are skipped."""
    stripped = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1)
    lines = {number: line for number, line in stripped if line and line[0] != "#"}
    origin = f"{name} line"
    if (sample := _with_lengths(lines, origin)) is not None:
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
    masks = {text: masked(text) for text in dict.fromkeys(texts) if text not in known}
    whole = "\0".join(masks.values())
    if separator := next((each for each in _SEPARATORS if each.search(whole)), None):
        split = [text for text, mask in masks.items() if separator.search(mask)]
        spaced = [
            text for text, mask in masks.items() if " " in mask and not separator.search(mask)
        ]
        if len(spaced) > len(split):
            raise InputError(
                f"Symbols are separated one way in {split[0]!r} and another in {spaced[0]!r}. "
                "Use one separator, or an event log with a row for each symbol."
            )
        return [split_outside(text, separator) for text in texts]
    if any(len(text) > 1 for text in known):
        return [(text,) if text else () for text in texts]
    return list(texts)


def _with_lengths(lines: dict[int, str], origin: str) -> Sample | None:
    """Read a heading ``count size`` and then words with their lengths, if most lines are so.

    Abbadingo's lines are ``label length symbols``, and PAutomaC's have no label.
    """
    if not any(line.lstrip("-")[:1].isdigit() for line in lines.values()):
        return None
    rows = {number: line.split() for number, line in lines.items()}
    typed = {n for n, row in rows.items() if _has_length(row)}
    labelled = {n for n in typed if rows[n][0] in _ABBADINGO}
    first = min(labelled, default=None)
    early = islice(rows, 5) if first is None else takewhile(first.__gt__, rows)
    top, heading = next(((n, h) for n in early if (h := _HEADING.fullmatch(lines[n]))), (0, None))
    body = {n: row for n, row in rows.items() if n > top}
    announced = heading is not None and int(heading[1]) == len(body)
    if heading and (heading[2] or heading[3]) and typed - {top}:
        raise InputError(
            f"{origin} {top} announces FlexFringe's attributes, which an automaton cannot hold. "
            "Remove them from the heading and the symbols."
        )
    bare = {n for n, row in body.items() if heading and row[0] == str(len(row) - 1)}
    is_bare = len(bare) > len(labelled)
    fitting = bare if is_bare else labelled
    # Lines that fit by chance are runs of numbers, so fewer signs call for more such lines.
    sure = announced or (heading and not is_bare and labelled)
    evident = max(len(fitting), len(typed - {top}) if announced else 0)
    if not body or evident < (len(body) / 2 if sure else max(3, 0.9 * len(body))):
        return None
    if strays := body.keys() - fitting:
        wanted = "a length" if is_bare else "a label (1, 0 or -1), a length,"
        raise InputError(f"{origin} {min(strays)} is not {wanted} and that many symbols.")
    if heading and not announced:
        raise InputError(f"{origin} {top} announces {heading[1]} words, but {len(body)} follow.")
    words: list[Word] = [tuple(row[1 if is_bare else 2 :]) for row in body.values()]
    labels = [None if is_bare else _ABBADINGO[row[0]] for row in body.values()]
    return Sample(words, labels, origin, [(number,) for number in body])


def _has_length(row: list[str]) -> bool:
    """Say whether a row is ``label length symbols``, where attributes may follow the length."""
    return len(row) > 1 and row[1].partition(":")[0] == str(len(row) - 2)


def _has_label_column(texts: list[str]) -> bool:
    """Spot lines like ``abba 1``, which would pass for runs of two symbols."""
    if any(len(text.split(None, 2)) > 2 for text in texts):
        return False
    rows = [re.split(r"[\s,;]+", text.lower()) for text in texts]
    if {len(row) for row in rows} - {1} != {2}:
        return False
    first, last = {row[0] for row in rows}, {row[-1] for row in rows}
    return (first <= _TRUTHS) != (last <= _TRUTHS)
