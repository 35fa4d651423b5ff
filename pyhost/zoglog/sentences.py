"""How numbers and lists read in explanations and messages."""

from collections.abc import Iterable

__all__ = ["abridged", "counted", "figure", "listed", "percent"]


def percent(share: float, other: float | None = None) -> str:
    """Return a percentage that reads as 0 or 100 only if it is, and differs from `other`'s.

    >>> [percent(share) for share in (-0.0, 1e-9, 0.00327, 0.5, 0.99999, 1)]
    ['0%', 'under 0.0001%', '0.327%', '50.0%', '99.999%', '100%']
    """
    if share in (0, 1):
        return f"{abs(share):.0%}"
    if share < 1e-6:
        return "under 0.0001%"
    for digits in range(3, 7):
        text = f"{100 * share:.{digits}g}"
        if text != "100" and (other is None or text != f"{100 * other:.{digits}g}"):
            break
    return "over 99.9999%" if text == "100" else f"{float(text)}%"


def figure(value: object, signed: bool = False, digits: int = 4) -> str:
    """Return a value for a sentence. A float has `digits` digits, or all of its whole ones.

    >>> [figure(value) for value in (0.123456, 1234567.8, None, "red")]
    ['0.1235', '1,234,568', 'missing', 'red']
    """
    if isinstance(value, float):
        whole = 10 ** (digits - 1) <= abs(value) < 1e15
        return format(value + 0.0, "+" * signed + (",.0f" if whole else f",.{digits}g"))
    return "missing" if value is None else str(value)


def counted(count: int, noun: str) -> str:
    """Return ``1 case`` or ``1,200 cases``."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object], word: str = "and", most: int | None = None) -> str:
    """Join items as a sentence does. Past `most`, the rest are counted.

    >>> listed("abc"), listed("abcde", "or", most=3)
    ('a, b and c', 'a, b or 3 others')
    """
    texts = list(map(str, items))
    if most is not None and len(texts) > most:
        texts[most - 1 :] = [counted(len(texts) - most + 1, "other")]
    return f" {word} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def abridged(items: Iterable[object], most: int = 12) -> str:
    """Join the first `most` items with commas, and mark it if there are more."""
    texts = list(map(str, items))
    return ", ".join(texts[:most] + ["…"] * (len(texts) > most))
