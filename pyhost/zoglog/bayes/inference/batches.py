"""Exact inference over the rows of a table."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.coded_rows import encode_rows, read_findings
from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.inference.exact import Inference
from zoglog.errors import ImpossibleEvidenceError, InputError

__all__ = ["predict_rows", "solve_rows", "weigh_rows"]

_MANY = 30  # rows, which repay a pass of numpy over each table
_PART = 1 << 14  # rows; a kernel cannot be interrupted, so no call gets more


def predict_rows(
    inference: Inference, source: Any, target: str, n_jobs: int | None, unread: Iterable[str] = ()
) -> Floats:
    """Return the target's posterior for each row, or raise an error that names a bad row."""
    coded = inference.coded
    index, table = coded.index(target), read_findings(coded.net, source)
    rows = encode_rows(coded, table, skip={target, *unread})
    posteriors, totals = solve_rows(inference, rows, index, n_jobs)
    for row in np.flatnonzero(totals == -np.inf)[:1].tolist():
        error = inference.impossible((rows[row], *coded.nothing[1:]))
        raise ImpossibleEvidenceError(f"{table.source(row)}: {error}", error.findings)
    return posteriors


def weigh_rows(inference: Inference, source: Any, n_jobs: int | None) -> Floats:
    """Return the log probability of each row."""
    coded = inference.coded
    return solve_rows(
        inference, encode_rows(coded, read_findings(coded.net, source)), None, n_jobs
    )[1]


def solve_rows(
    inference: Inference, rows: Ints, target: int | None, n_jobs: int | None
) -> tuple[Floats, Floats]:
    """Return the target's posterior for each row of codes, and a total that may be -inf."""
    if n_jobs == 0:
        raise InputError("n_jobs cannot be 0.")
    if target is None or len(rows) < _MANY:
        return _infer(inference, rows, target, n_jobs)
    complete = np.delete(rows >= 0, target, axis=1).all(1)
    out, totals = np.empty((len(rows), inference.coded.cards[target])), np.empty(len(rows))
    if complete.any():
        out[complete], totals[complete] = _look_up(inference.coded, rows[complete], target)
    if not complete.all():
        out[~complete], totals[~complete] = _infer(inference, rows[~complete], target, n_jobs)
    return out, totals


def _look_up(coded: CodedNet, rows: Ints, target: int) -> tuple[Floats, Floats]:
    """Solve rows that lack only the target. Nothing is summed out, so each table is just read."""
    columns, logs = list(rows.T[:, :, None]), np.zeros((len(rows), coded.cards[target]))
    columns[target] = np.arange(logs.shape[1])
    with np.errstate(divide="ignore", invalid="ignore"):
        for family, node in zip(coded.families, coded.net.nodes, strict=True):
            logs += np.log(node.table[tuple(columns[variable] for variable in family)])
        highest = logs.max(1, keepdims=True)
        shares = np.exp(logs - highest)
    return shares / shares.sum(1, keepdims=True), highest[:, 0]


def _infer(
    inference: Inference, rows: Ints, target: int | None, n_jobs: int | None
) -> tuple[Floats, Floats]:
    solve = (
        inference.rows_by_tree if inference.suits_tree(rows, target) else inference.rows_by_plans
    )
    parts = len(rows) // _PART + 1
    if n_jobs in (None, 1):
        results = [solve(part, target) for part in np.array_split(rows, parts)]
    else:
        from joblib import Parallel, delayed, effective_n_jobs

        split = np.array_split(rows, max(parts, effective_n_jobs(n_jobs)))
        results = Parallel(n_jobs, prefer="threads")(delayed(solve)(part, target) for part in split)
    posteriors, totals = zip(*results, strict=True)
    return np.concatenate(posteriors), np.concatenate(totals)
