"""Splitting text into symbols, and ``input/output`` into its two parts.

What stands in brackets belongs to one symbol, as in ``SYN(V,V,0)`` or ``f(g(a),b)``.
"""

import re
from collections.abc import Iterable

from zoglog.errors import InputError

__all__ = ["masked", "split_outputs", "split_outside"]

# A bracket that stands alone, as in "( a )", is a symbol and opens nothing.
_BRACKET = re.compile(r"(?<=[^\s,;/])([(\[{])|([(\[{])(?![\s,;/])|[)\]}]")
_OPENING = re.compile(r"[(\[{]")


def masked(text: str) -> str:
    """Return text of the same length, with ``_`` for each pair of brackets and all within it."""
    if not _OPENING.search(text):
        return text
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for found in _BRACKET.finditer(text):
        if found.lastindex:
            opened.append(found.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, found.end()))
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "_" * (end - start)
    return "".join(characters)


def split_outside(text: str, separator: re.Pattern[str]) -> tuple[str, ...]:
    """Split text at the separators outside brackets, into parts that are stripped and not empty.

    >>> split_outside("f(g(a),b), c", re.compile(","))
    ('f(g(a),b)', 'c')
    """
    if (mask := masked(text)) is text:
        parts = separator.split(text)
    else:
        cuts = [0, *(at for found in separator.finditer(mask) for at in found.span()), len(text)]
        parts = [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    return tuple(filter(None, map(str.strip, parts)))


def split_outputs(steps: Iterable[str], *, strict: bool) -> dict[str, tuple[str, str]]:
    """Return the input and the output of each of a file's steps that has a slash.

    Where a step has several, the file's habit decides: the first with a space on each side, if all
    steps have one, or else one with no space beside it. Then an input that other steps have
    decides. Failing that, the first is taken, unless `strict` or the input has a slash of its own.

    >>> split_outputs(["GET /index / 200"], strict=True)
    {'GET /index / 200': ('GET /index', '200')}
    """
    masks = {step: mask for step in set(steps) if "/" in (mask := masked(step))[1:]}
    spaced, tight, every = (
        {step: [found.start() for found in re.finditer(slash, m)] for step, m in masks.items()}
        for slash in (r"(?<=\s)/(?=\s)", r"(?<=\S)/(?!\s)", r"(?<=.)/")
    )
    cuts = next(each for each in (spaced, tight, every) if each is every or all(each.values()))
    inputs = {step[: places[0]].strip() for step, places in cuts.items() if len(places) == 1}
    pairs = {}
    for step, places in sorted(cuts.items()):
        at = places[0]
        if len(places) > 1 and cuts is not spaced:
            known = [place for place in places if step[:place].strip() in inputs]
            if len(known) == 1:
                at = known[0]
            elif strict or "/" in masks[step][:at]:
                raise InputError(
                    f"Cannot tell where the input ends in {step!r}. "
                    'Write each step as "input / output", with spaces around that slash alone.'
                )
        pairs[step] = step[:at].strip(), step[at + 1 :].strip()
    return pairs
