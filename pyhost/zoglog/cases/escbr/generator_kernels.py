"""The nine generators of ESCBR, and its objective.

Each builds one candidate, `out`, from the cases `members`. Those index the rows of `problems`,
`solutions` and `distances`, and come best first.
"""

import math

from zoglog.cases.random_kernels import below, normal, uniform
from zoglog.estimators import Array
from zoglog.jit import kernel

GENERATORS = (
    "weighted_mean",
    "mean",
    "median",
    "vote",
    "pca",
    "weighted_choice",
    "copy_change",
    "interpolation",
    "random_walk",
)
WEIGHTED_MEAN, MEAN, MEDIAN, VOTE, PCA, CHOICE, COPY_CHANGE, INTERPOLATION, WALK = range(9)
"""Those up to `PCA` draw no random number, so the search remembers their results."""

DISTANCE_FLOOR = 1e-6

_POWER_STEPS = 100


@kernel(_nrt=False)
def _closeness(distances: Array, members: Array, weights: Array) -> None:
    """Fill `weights` with αᵢ = 1 - dᵢ / Σd, scaled to sum to 1."""
    count, total = len(members), 0.0
    for member in members:
        total += distances[member]
    for at in range(count):
        spread = count > 1 and total > 0
        weights[at] = (1 - distances[members[at]] / total) / (count - 1) if spread else 1 / count


@kernel(_nrt=False)
def draw(probabilities: Array, random: Array) -> int:
    """Draw an index from a distribution."""
    left = uniform(random)
    for at in range(len(probabilities) - 1):
        left -= probabilities[at]
        if left < 0:
            return at
    return len(probabilities) - 1


@kernel(_nrt=False)
def _sort(solutions: Array, members: Array, target: int, ordered: Array) -> None:
    for at in range(len(members)):
        value, slot = solutions[members[at], target], at
        while slot > 0 and ordered[slot - 1] > value:
            ordered[slot] = ordered[slot - 1]
            slot -= 1
        ordered[slot] = value


@kernel(_nrt=False)
def _vote(solutions: Array, members: Array, target: int) -> float:
    """Return the commonest value; among equals, that of the best case."""
    most, winner = 0, 0.0
    for member in members:
        votes = 0
        for other in members:
            votes += solutions[other, target] == solutions[member, target]
        if votes > most:
            most, winner = votes, solutions[member, target]
    return winner


@kernel(_nrt=False)
def _mean(values: Array, members: Array, column: int) -> float:
    total = 0.0
    for member in members:
        total += values[member, column]
    return total / len(members)


@kernel(_nrt=False, fastmath=True)
def _pca(problems: Array, solutions: Array, members: Array, work: Array, out: Array) -> None:
    """Regress the solutions on the first principal component. The query is the origin."""
    count, width = len(members), problems.shape[1]
    scores, centre, axis = work[0], work[1], work[2]
    for j in range(width):
        centre[j] = _mean(problems, members, j)
    for i in range(count):
        scores[i] = math.sin(1.0 + i * i)  # any start that no data is orthogonal to
    variance = 0.0
    for _ in range(_POWER_STEPS):
        norm = 1e-300
        for j in range(width):
            along = 0.0
            for i in range(count):
                along += scores[i] * (problems[members[i], j] - centre[j])
            axis[j] = along
            norm += along * along
        for j in range(width):
            axis[j] /= math.sqrt(norm)
        previous, variance = variance, 0.0
        for i in range(count):
            along = 0.0
            for j in range(width):
                along += axis[j] * (problems[members[i], j] - centre[j])
            scores[i] = along
            variance += along * along
        if variance - previous <= 1e-6 * variance:
            break
    query = 0.0
    for j in range(width):
        query -= axis[j] * centre[j]
    for target in range(len(out)):
        mean, moment = _mean(solutions, members, target), 0.0
        for i in range(count):
            moment += scores[i] * (solutions[members[i], target] - mean)
        out[target] = mean + (query * moment / variance if variance > 1e-18 else 0.0)


@kernel(_nrt=False)
def generate(
    kind: int,
    problems: Array,
    solutions: Array,
    distances: Array,
    members: Array,
    work: Array,
    random: Array,
    out: Array,
) -> None:
    """Run one generator. `work` is scratch: three rows as long as `members` and as a problem."""
    count, targets, row = len(members), len(out), work[0]
    if kind == PCA:
        _pca(problems, solutions, members, work, out)
        return
    if kind in (WEIGHTED_MEAN, CHOICE):
        _closeness(distances, members, row)
    copied = members[below(random, count)] if kind in (COPY_CHANGE, WALK) else 0
    for target in range(targets):
        if kind == WEIGHTED_MEAN:
            value = 0.0
            for at in range(count):
                value += row[at] * solutions[members[at], target]
        elif kind == MEAN:
            value = _mean(solutions, members, target)
        elif kind == VOTE:
            value = _vote(solutions, members, target)
        elif kind == CHOICE:
            value = solutions[members[draw(row[:count], random)], target]
        elif kind in (MEDIAN, INTERPOLATION):
            # Both read the quantile function that joins the sorted values by straight lines.
            _sort(solutions, members, target, row)
            place = (0.5 if kind == MEDIAN else uniform(random)) * (count - 1)
            low = int(place)
            value = row[low] + (place - low) * (row[min(low + 1, count - 1)] - row[low])
        else:
            value = solutions[copied, target]
        out[target] = value
    if kind == COPY_CHANGE:
        target = below(random, targets)
        out[target] = solutions[members[below(random, count)], target]
    elif kind == WALK:
        target = below(random, targets)
        mean, squares = _mean(solutions, members, target), 0.0
        for member in members:
            squares += (solutions[member, target] - mean) ** 2
        out[target] += normal(random) * math.sqrt(squares / count)


@kernel(_nrt=False)
def objective(
    candidate: Array,
    solutions: Array,
    distances: Array,
    members: Array,
    units: Array,
    drift: float,
    random: Array,
) -> float:
    """Return Σ ‖s - sᵢ‖ / dᵢ², with each target measured in its `units`."""
    total = 0.0
    for member in members:
        squares = gap = 0.0
        for target in range(len(candidate)):
            gap = (candidate[target] - solutions[member, target]) / units[target]
            if drift:
                gap -= drift * distances[member] * normal(random)
            squares += gap * gap
        length = abs(gap) if len(candidate) == 1 else math.sqrt(squares)
        total += length / max(distances[member], DISTANCE_FLOOR) ** 2
    return total
