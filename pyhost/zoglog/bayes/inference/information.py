"""What each variable would tell about a target."""

import numpy as np

from zoglog.bayes.coded_net import Findings
from zoglog.bayes.inference.exact import Inference

__all__ = ["mutual_information"]

_ROUNDING = 1e-13  # bits


def mutual_information(inference: Inference, findings: Findings, target: int) -> dict[int, float]:
    """Return it in bits, for each other unobserved variable, by a query for each target state."""
    coded, (codes, likelihoods, scale) = inference.coded, findings
    now = inference.marginals(findings)
    terms = np.zeros(len(now))
    for state, weight in enumerate(now[coded.spans[target]].tolist()):
        if weight > 0:
            supposed = codes.copy()
            supposed[target] = state
            then = inference.marginals((supposed, likelihoods, scale))
            able = (then > 0) & (now > 0)
            terms[able] += weight * then[able] * (np.log2(then[able]) - np.log2(now[able]))
    bits = np.add.reduceat(terms, coded.state_at[:-1]).tolist()
    candidates = (v for v in np.flatnonzero(codes < 0).tolist() if v != target)
    return {v: bits[v] if bits[v] > _ROUNDING else 0.0 for v in candidates}
