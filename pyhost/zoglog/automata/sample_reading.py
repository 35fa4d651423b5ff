"""Reading samples and traces: text files, tables of words, and event logs."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import chain
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

from zoglog.automata.sample import Sample, label_of, split_trace
from zoglog.automata.sample_text import parse_lines, split_words
from zoglog.automata.splitting import split_outputs
from zoglog.automata.words import Symbol, Word
from zoglog.errors import InputError, located
from zoglog.files import PathLike, read_text, suffix
from zoglog.tables import Table, read_table

__all__ = ["is_table", "read_sample", "read_traces"]

_TABLES = ".csv .tsv .xlsx .xlsm .xlsb .xls .ods .parquet .pq .json .jsonl .ndjson"

# role -> the names that mark its column, the likeliest first, in lower-case letters alone
_NAMES = {
    "case": "case caseid caseconceptname session sessionid traceid runid trace run",
    "event": "event activity conceptname eventname activityname action input symbol",
    "order": "timestamp timetimestamp datetime time step date",
    "output": "output response",
    "word": "word string sequence events trace run",
    "label": "label accepted class",
}


def read_sample(
    source: Any,
    *,
    case: str | None = None,
    event: str | None = None,
    order: str | bool | None = None,
    word: str | None = None,
    label: str | None = None,
    alphabet: Collection[Symbol] = (),
    **reading: Any,
) -> Sample:
    """Read words from an Abbadingo, StaMinA or plain text file, a table, or an event log.

    Args:
        source: A path, or anything that `zoglog.tables.read_table` takes.
        case: An event log's column of case ids. Columns with usual names are found.
        event: Its column of events.
        order: Its column of times or step numbers, or False to keep the rows' order.
        word: The column of words, in a table with one word a row.
        label: The column of labels, or "" for none.
        alphabet: The symbols to expect, which settles how to split a word with no separator.
        reading: Options of `read_table`.
    """
    columns = {"case": case, "event": event, "order": order, "word": word, "label": label}
    return _read(source, columns | {"output": False}, alphabet, reading)


def read_traces(
    source: Any,
    *,
    case: str | None = None,
    event: str | None = None,
    output: str | None = None,
    order: str | bool | None = None,
    **reading: Any,
) -> Sample:
    """Read a Mealy machine's traces: an event log with outputs, or lines of ``input/output``.

    The arguments are those of `read_sample`, and `output` names the column of outputs.
    """
    columns = {"case": case, "event": event, "order": order, "output": output}
    sample = _read(source, columns | {"word": False, "label": False}, ["input/output"], reading)
    sample.has_outputs = True
    if not sample.cases:
        with located(source):
            pairs = split_outputs(chain.from_iterable(sample.words), strict=False)
        for index, steps in enumerate(sample.words):
            sample.words[index] = [pairs.get(step) for step in steps]
            split_trace(sample.words[index], sample.place(index))
    return sample


def is_table(path: PathLike) -> bool:
    """Say whether a file's extension is that of a table."""
    return suffix(path) in _TABLES.split()


def _read(
    source: Any, given: dict[str, Any], alphabet: Collection[Symbol], reading: dict[str, Any]
) -> Sample:
    is_file = isinstance(source, str | OsPath)
    as_table = any(given.values()) or any(value is not None for value in reading.values())
    if is_file and not as_table and not is_table(source):
        text = read_text(source)
        if not _has_header(text):
            return parse_lines(text, Path(source).name, alphabet)
    usual = " ".join(_NAMES.values()).split()
    reading = reading | {"expected": [*usual, *(n for n in given.values() if isinstance(n, str))]}
    # Events and ids are names, whatever they look like: 1.10 is not 1.1.
    table = read_table(source, **reading | {"text": True} if is_file else reading)
    found = {role: _column(table, role, name) for role, name in given.items()}
    origin = f"{table.origin or ''} row".lstrip()
    if found["case"] and found["event"] and not given["word"]:
        if given["output"] is not False and not found["output"]:
            raise _unnamed(table, "the outputs (--output-column)")
        times = None
        if order := found["order"]:
            times = (
                read_table(source, columns=[order], **reading) if is_file else table.select(order)
            )
        return _event_log(table, found, times, origin)
    if reading.get("header") is False and len(table.names) <= 2 and given["word"] is None:
        found |= dict(zip(("word", "label"), table.names, strict=False))
    if not found["word"] or given["case"] or given["event"]:
        words = "" if given["word"] is False else ", or of the words (--word and --label)"
        raise _unnamed(table, f"the case ids and events (--case and --event){words}")
    cells = table.column(found["word"])
    for row, cell in enumerate(cells):
        if isinstance(cell, float):
            raise InputError(f"{table.source(row)}: the word {cell} is a number. Store it as text.")
    texts = split_words(["" if cell is None else str(cell).strip() for cell in cells], alphabet)
    lists = [
        tuple(c) if isinstance(c, list | tuple) else t for c, t in zip(cells, texts, strict=True)
    ]
    return Sample(lists, _labels(table, found["label"]), origin, [(n,) for n in table.row_numbers])


def _has_header(text: str) -> bool:
    """Say whether an early line names a table's columns, in words that no other line has."""
    lines = [
        set(map(_letters, re.split(r"[,;\t|]" if re.search(r"[,;\t|]", line) else " ", line)))
        for line in text[:2000].splitlines()
        if not line.startswith("#")
    ]
    for names in lines[:5]:
        own = {name for name in names if sum(name in line for line in lines) == 1}
        has = {role for role, usual in _NAMES.items() if own.intersection(usual.split())}
        if has >= {"case", "event"} or has >= {"word", "label"}:
            return True
    return False


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))


def _column(table: Table, role: str, given: str | bool | None) -> str | None:
    if isinstance(given, str):
        return table.name(given) if given else None
    names = {_letters(name): name for name in reversed(table.names)}
    usual = () if given is False else _NAMES[role].split()
    return next((names[name] for name in usual if name in names), None)


def _unnamed(table: Table, wanted: str) -> InputError:
    return InputError(
        f"{table.origin or 'The table'} has the columns {', '.join(table.names[:20])}. "
        f"Name those of {wanted}."
    )


def _labels(table: Table, column: str | None) -> list[bool | None]:
    if column is None:
        return [None] * len(table)
    cells = table.column(column)
    truths: dict[str, bool | None] = {}
    for row, text in enumerate(map(str, cells)):
        if text not in truths:
            truths[text] = label_of(text, f"{table.source(row)}, column {column!r}")
    return [truths[str(cell)] for cell in cells]


def _event_log(table: Table, found: dict[str, Any], times: Table | None, origin: str) -> Sample:
    """Gather each case's events, by time and then by row. A lone empty event is the empty word."""
    events = [None if event == "" else event for event in table.column(found["event"])]
    labels = _labels(table, found["label"])
    cases = defaultdict(list)
    for row, case in enumerate(table.column(found["case"])):
        cases[case].append(row)
    if None in cases:
        raise InputError(f"{table.source(cases[None][0])} has no {found['case']}.")
    moments = None if times is None else _moments(times)
    said = table.column(found["output"]) if found["output"] else None
    lines, numbers = [], list(table.row_numbers)
    sample = Sample([], [], origin, cases=list(cases))
    for case, rows in cases.items():
        if moments is not None:
            rows.sort(key=moments.__getitem__)
        word: Word = tuple(map(events.__getitem__, rows))
        if word == (None,):
            word = ()
        elif None in word:
            raise InputError(f"{table.source(rows[word.index(None)])} has no {found['event']}.")
        elif said is not None:
            word = tuple((events[row], "" if said[row] is None else said[row]) for row in rows)
        truths = (
            {labels[row]: row for row in rows if labels[row] is not None} if found["label"] else {}
        )
        if len(truths) > 1:
            good, bad = table.source(truths[True]), table.source(truths[False])
            raise InputError(f"Case {case} is labelled positive ({good}) and negative ({bad}).")
        sample.words.append(word)
        sample.labels.append(next(iter(truths), None))
        lines.append(list(map(numbers.__getitem__, rows)))
    sample.lines = lines
    return sample


def _moments(times: Table) -> list[Any]:
    """Return a table's one column as values that sort in order of time."""
    moments = times.column(0)
    if times.is_numeric(0) and None not in moments:
        return moments
    for row, value in enumerate(moments):
        try:
            if isinstance(value, str):
                is_clock = re.match(r"\d\d?:", value)
                parse = datetime.time if is_clock else datetime.datetime
                value = parse.fromisoformat("0" * (value[1:2] == ":") + value)
            if type(value) is datetime.date:
                value = datetime.datetime.combine(value, datetime.time())
            moments[row] = value
            sorted((value, moments[0]))
        except (TypeError, ValueError):
            raise InputError(
                f"{times.source(row)}: cannot order the events by {times.names[0]} {value!r}. "
                "Use numbers or times of one kind, or keep the rows' order (--row-order)."
            ) from None
    return moments
