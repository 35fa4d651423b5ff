"""An audit's kinds, as a sheet and as a page."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple

from zoglog.errors import ZoglogError
from zoglog.explanation import Explanation
from zoglog.explanation.wording import one_line
from zoglog.files import PathLike, write_text
from zoglog.sentences import counted, percent

__all__ = ["Example", "summary_sheet", "write_report"]

_DETAILED_KINDS = 100
_STYLES = ("explanation/page.css", "knowledge/audit_report.css")
_SECTIONS = {False: "Does not hold", True: "Holds", None: "Errors"}
_CLASSES = {False: "zl-no", True: "zl-yes", None: "zl-aggregate"}


class Example(NamedTuple):
    """A kind, with its example. What costs a run of the goal is made only when it is shown."""

    number: int
    holds: bool | None
    rows: int
    sentence: str
    effect: str
    source: str
    reason: str
    rule: Callable[[], str | None]
    letters: Sequence[tuple[str, Callable[[], Explanation | None]]]


def summary_sheet(kinds: Sequence[Example], is_diff: bool) -> tuple[list[str], list[list[Any]]]:
    """Return the names and rows of a table with a row for each kind."""
    total = sum(kind.rows for kind in kinds)
    result, cause, rule = ("effect", "cause", "edit") if is_diff else ("holds", "reason", "rule")
    names = ["kind", result, "count", "percent", cause, "example", f"example's {cause}", rule]
    return names, [
        [
            *(kind.number, kind.effect if is_diff else kind.holds),
            *(kind.rows, round(100 * kind.rows / total, 2)),
            *(kind.sentence, kind.source, kind.reason, _rule(kind)),
        ]
        for kind in kinds
    ]


def _rule(kind: Example) -> str | None:
    return kind.rule() if kind.number <= _DETAILED_KINDS else None


def write_report(
    path: PathLike, goal: str, headline: str, kinds: Sequence[Example], is_diff: bool
) -> None:
    """Write a page with a chart of the kinds, and then a letter for each."""
    total, most = sum(kind.rows for kind in kinds), max((kind.rows for kind in kinds), default=1)
    shown, rest = kinds[:_DETAILED_KINDS], kinds[_DETAILED_KINDS:]
    sections = [("Causes", shown)] if is_diff else [
        (title, [kind for kind in shown if kind.holds is holds])
        for holds, title in _SECTIONS.items()
    ]  # fmt: skip
    chart = "".join(
        f"<h2>{title}</h2>{_chart(members, total, most, is_diff)}"
        for title, members in sections
        if members
    )
    if rest:
        rows = counted(sum(kind.rows for kind in rest), "row")
        chart += f"<p class='zl-note'>Not shown: {counted(len(rest), 'rarer kind')}, {rows}.</p>"
    letters = "".join(_letter(kind, is_diff) for _, members in sections for kind in members)
    styles = "".join(files("zoglog").joinpath(name).read_text("utf-8") for name in _STYLES)
    write_text(
        path,
        f"""<!DOCTYPE html>
<html lang="en" class="zl-page">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(goal)}</title>
<style>{styles}</style>
</head>
<body class="zl zl-report">
<h1>{_text(headline)}</h1>
<p><code>{_text(goal)}</code></p>
{chart}
{letters}
</body>
</html>
""",
    )


def _text(text: str) -> str:
    return escape(one_line(text))


def _class(kind: Example, is_diff: bool) -> str:
    return "zl-rule" if is_diff else _CLASSES[kind.holds]


def _chart(kinds: Sequence[Example], total: int, most: int, is_diff: bool) -> str:
    """Return a bar for each kind. A conclusion that they all begin with is said once."""
    lead = "".join(kinds[0].sentence.partition(" because ")[:2])
    if not (lead.endswith(" because ") and all(kind.sentence.startswith(lead) for kind in kinds)):
        lead = ""
    bars = (
        _bar(kind._replace(sentence=kind.sentence.removeprefix(lead)), total, most, is_diff)
        for kind in kinds
    )
    return f"{lead and f'<p>{_text(lead.rstrip())}:</p>'}<ol class='zl-chart'>{''.join(bars)}</ol>"


def _bar(kind: Example, total: int, most: int, is_diff: bool) -> str:
    return (
        f"<li class='{_class(kind, is_diff)}' value='{kind.number}'>"
        f"<a href='#kind-{kind.number}'>{_text(kind.sentence)}</a>"
        f"<div><span class='zl-bar' style='width: {75 * kind.rows / most:.2f}%'></span>"
        f"<b>{kind.rows:,}</b> {percent(kind.rows / total)}</div>"
        + (f"<span class='zl-note'>{kind.effect}</span></li>" if kind.effect else "</li>")
    )


def _letter(kind: Example, is_diff: bool) -> str:
    from zoglog.explanation.page import fragment

    letters = []
    for title, explain in kind.letters:
        with suppress(ZoglogError):  # the row raised it, or the base has changed since
            if (why := explain()) is not None:
                letters.append((f"<h3>{title}</h3>" if title else "") + fragment(why.brief()))
    if is_diff or not letters:
        letters.insert(0, f"<p>{_text(kind.reason)}</p>")
    rule = _rule(kind)
    heading = "The edit" if is_diff else "The rule that this example follows"
    return (
        f"<article id='kind-{kind.number}' class='{_class(kind, is_diff)}'>"
        f"<h2>Kind {kind.number}: {counted(kind.rows, 'row')}</h2>"
        f"<p class='zl-note'>For example, {_text(kind.source)}:</p>{''.join(letters)}"
        + (
            f"<details><summary>{heading}</summary><pre>{escape(rule)}</pre></details>"
            if rule
            else ""
        )
        + "</article>\n"
    )
