"""Learning a dynamic network's tables: by counting, and by EM where a sequence has gaps."""

from functools import partial

import numpy as np

from zoglog.bayes import BayesNet
from zoglog.errors import ImpossibleEvidenceError
from zoglog.temporal.arrays import Floats, Ints
from zoglog.temporal.emissions import renormalised
from zoglog.temporal.fitting import Climbed, climb
from zoglog.temporal.slices import Slices

__all__ = ["fit_template"]

Counts = dict[str, Floats]  # a flat table for each node of the template


def fit_template(
    template: BayesNet,
    sequences: list[Ints],
    pseudocount: float,
    random: np.random.Generator,
    max_iter: int,
    tol: float,
) -> Climbed[BayesNet]:
    """Fit a copy of a template to sequences of steps × variables, with -1 where one is unseen."""
    slices, template = Slices(template), template.copy()
    counted = {node: np.zeros(template.table(node).size) for node in template.variables}
    gappy = {at: codes for at, codes in enumerate(sequences) if (codes < 0).any()}
    for at, codes in enumerate(sequences):
        if at not in gappy:
            _count(slices, codes, counted)
    for node, counts in counted.items():
        table = template.table(node)
        if counts[table.ravel() == 0].any():
            raise ImpossibleEvidenceError(
                f"The sequences hold a case to which the table of {node} gives probability 0, "
                "and fitting keeps zeros. Start from a table without that zero."
            )
        if gappy and not np.ptp(table):  # EM could never tell hidden states apart from there
            noise = random.uniform(0.5, 1.5, table.shape)
            template.set_table(node, renormalised(noise, table, 0.0))
    numbered = {at if len(sequences) > 1 else None: codes for at, codes in gappy.items()}
    improved = partial(_improved, counted, numbered, pseudocount)
    return climb(improved, template, sum(map(len, sequences)), max_iter, tol)


def _count(slices: Slices, codes: Ints, counts: Counts) -> None:
    """Add each family's joint states in a complete sequence to `counts`."""
    columns = dict(zip(slices.states, codes.T, strict=True))
    for first, families in enumerate(slices.families[: len(codes)]):
        end = len(codes) if first == slices.order else first + 1
        for name, (parents, table, node) in families.items():
            family = [columns[each][first - lag : end - lag] for each, lag in (*parents, (name, 0))]
            np.add.at(counts[node], np.ravel_multi_index(family, table.shape), 1.0)


def _improved(
    counted: Counts, gappy: dict[int | None, Ints], pseudocount: float, template: BayesNet
) -> tuple[BayesNet, float]:
    """Return the template after one step of EM, and the log-likelihood before it."""
    counts, score = {node: each.copy() for node, each in counted.items()}, 0.0
    for node, each in counts.items():
        score += float(each[each > 0] @ np.log(template.table(node).ravel()[each > 0]))
    if gappy:
        slices = Slices(template)
        trellis = slices.trellis()
        uses = np.zeros(trellis.edges)
        for at, codes in gappy.items():
            score += trellis.infer(
                slices.logs(codes), smoothing=True, counts=uses, sequence=at
            ).score
        for node, cells in slices.edge_cells():
            counts[node] += np.bincount(cells, uses[: len(cells)], len(counts[node]))
            uses = uses[len(cells) :]
    better = template.copy()
    for node, each in counts.items():
        table = template.table(node)
        better.set_table(node, renormalised(each.reshape(table.shape), table, pseudocount))
    return better, score
