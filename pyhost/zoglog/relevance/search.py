"""Finding all minimal determinations."""

import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.arguments import whole
from zoglog.errors import LimitError, TimeLimitError
from zoglog.progress import Progress
from zoglog.ranges import Bins
from zoglog.relevance.determination import Determination
from zoglog.relevance.question import Coded, Nulls, Question
from zoglog.tables import read_table
from zoglog.tables.table import Name

__all__ = ["dependencies", "minimal_determinations"]

LIMIT = 1_000_000
"""The most determinations of one target that a search returns, unless it is told otherwise."""

_WORK_BETWEEN_PAUSES = 5_000_000  # some hundredths of a second


def minimal_determinations(
    table: Any,
    target: Name,
    *,
    attributes: Iterable[Name] | None = None,
    max_size: int | None = None,
    max_error: float = 0.0,
    nulls: Nulls = "equal",
    bins: Bins = 0,
    limit: int = LIMIT,
    timeout: float | None = None,
) -> list[Determination]:
    """Return every minimal set of columns that determines the target, smallest first.

    Args:
        table: Anything that `zoglog.tables.read_table` reads.
        target: The column to determine.
        attributes: The columns to choose from. By default, all the others.
        max_size: The most columns in a set.
        max_error: The share of rows that may be exceptions (the measure g3).
        nulls: How missing cells compare: "equal", "distinct" or "ignore". See `determines`.
        bins: How measurements are cut into ranges. See `determines`.
        limit: The most results to accept.
        timeout: The seconds allowed.

    Returns:
        Tuples of column names, each of which also reports its support. A constant target is
        determined by the empty tuple.

    Raises:
        InputError: A column is unknown, or an option is out of range.
        LimitError: There are more than `limit` results, or the time ran out.

    >>> table = {"land": ["br", "br", "pt", "fr"], "age": [1, 2, 1, 2], "speaks": list("pppf")}
    >>> minimal_determinations(table, "speaks")
    [('land',)]
    """
    table = read_table(table, expected=target)
    target = table.name(target)
    if attributes is not None:
        wanted = {target, *table.select(attributes).names}
        table = table.select([name for name in table.names if name in wanted])
    question = Question(Coded(table, nulls, bins), target, max_error)
    return find(question, max_size, limit, _deadline(timeout))


def dependencies(
    table: Any,
    *,
    max_size: int | None = None,
    max_error: float = 0.0,
    nulls: Nulls = "equal",
    bins: Bins = 0,
    limit: int = LIMIT,
    timeout: float | None = None,
    n_jobs: int | None = 1,
) -> dict[str, list[Determination]]:
    """Return the `minimal_determinations` of every column, by its name.

    `limit` holds for each column, and `timeout` for all together. `n_jobs` columns are searched
    at a time, through joblib.
    """
    coded, deadline = Coded(read_table(table), nulls, bins), _deadline(timeout)
    questions = [Question(coded, name, max_error) for name in coded.names]
    if n_jobs == 1:
        results: Iterable[Any] = (find(each, max_size, limit, deadline) for each in questions)
    else:
        from joblib import Parallel, delayed

        jobs = (delayed(find)(each, max_size, limit, deadline) for each in questions)
        results = Parallel(n_jobs=n_jobs, prefer="threads")(jobs)
    progress = Progress("Columns searched", len(questions))
    found = {}
    for name, result in zip(coded.names, results, strict=True):
        found[name] = result
        progress.update(len(found))
    return found


def find(
    question: Question, max_size: int | None, limit: int, deadline: float | None = None
) -> list[Determination]:
    """Run the search kernel to its end, giving it room whenever it pauses for want of it."""
    from zoglog.relevance.search_kernels import DEPTH, ENTERING, FOUND, NEEDS, search

    codes, target = question.coded.codes, question.target_codes
    columns = len(codes)
    deepest = columns - 1 if max_size is None else min(whole("max_size", max_size), columns - 1)
    state = np.zeros(5, np.int64)
    state[ENTERING] = 1
    chosen = np.zeros(deepest, np.int32)
    allowed, untried = np.zeros((2, deepest + 1, -(-columns // 64)), np.uint64)
    others = (1 << columns) - 1 - (1 << question.index)
    allowed[0] = np.frombuffer(others.to_bytes(allowed[0].nbytes, "little"), "<u8")
    needs = np.zeros((512, allowed.shape[1]), np.uint64)
    by_need = [np.zeros((n, len(needs) // 64), np.uint64) for n in (columns, *[deepest + 1] * 2)]
    partitions = _partitions(question, deepest)
    scratch = np.zeros((len(target), 4), np.int32)
    batches, total = [], 0
    progress = Progress(f"Determinations of {question.target}")
    while state[DEPTH] >= 0:
        if deadline is not None and time.time() > deadline:
            raise TimeLimitError(
                f"The search for what determines {question.target!r} ran out of time. "
                "Bound it with max_size (--max-size)."
            )
        if state[NEEDS] == len(needs):
            needs = np.vstack([needs, np.zeros_like(needs)])
            by_need = [np.hstack([bits, np.zeros_like(bits)]) for bits in by_need]
        found = np.empty((2048, deepest + 1), np.int32)
        state[FOUND] = 0
        meets, unmet, met_once = by_need
        search(
            codes, target, question.budget, state, chosen, allowed, untried,
            needs, meets, unmet, met_once, *partitions, scratch, found, _WORK_BETWEEN_PAUSES,
        )  # fmt: skip
        if state[FOUND]:
            found = found[: state[FOUND]]
            batches.append(found[:, : found[:, 0].max() + 1].copy())
            total += len(found)
        if total > limit:
            raise LimitError(
                f"{question.target!r} has more than {limit:,} minimal determinations. "
                "Bound their size with max_size (--max-size), or raise the limit."
            )
        if state[DEPTH] >= 0:
            progress.update(total)
    return _named(batches, question)


def _partitions(
    question: Question, deepest: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]:
    """Return a stack of partitions, the first of which has all rows in one group."""
    counted = question.rows
    keys = question.target_codes[counted]
    keys = keys.astype(np.min_scalar_type(keys.max(initial=0)))  # narrow keys get a radix sort
    rows = np.empty((deepest + 3, len(counted)), np.int32)
    ends = np.empty((deepest + 3, len(counted) // 2 + 2), np.int32)
    groups = np.zeros(deepest + 3, np.int64)
    rows[0] = counted[np.argsort(keys, kind="stable")]
    ends[0, :2] = 0, len(counted)
    groups[0] = (keys != keys[:1]).any()
    return rows, ends, groups


def _named(batches: list[NDArray[np.int32]], question: Question) -> list[Determination]:
    """Turn the kernel's rows into determinations, by size and then in the table's order."""
    names = np.array(question.coded.names, object)
    results: list[Determination] = []
    for size in sorted({size for batch in batches for size in batch[:, 0].tolist()}):
        sets = np.vstack([b[b[:, 0] == size, 1 : size + 1] for b in batches if b.shape[1] > size])
        sets.sort(axis=1)
        if size:
            sets = sets[np.lexsort(sets.T[::-1])]
        results += map(Determination, names[sets].tolist())
    for result in results:
        result.question = question
    return results


def _deadline(timeout: float | None) -> float | None:
    # The wall clock, since a worker may be another process.
    return None if timeout is None else time.time() + timeout
