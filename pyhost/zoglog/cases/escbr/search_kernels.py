"""The search for one query's solution, for both ESCBR and its agents.

An iteration is `act`, `reuse`, `revise` and `select`. `run` repeats them; a caller with
generators or an objective in Python calls them one by one, and fills in its part between them.
"""

from typing import NamedTuple

import numpy as np

from zoglog.cases.escbr.generator_kernels import PCA, draw, generate, objective
from zoglog.cases.random_kernels import below
from zoglog.estimators import Array
from zoglog.jit import kernel

# The columns of `Search.state`, which has a row for each process or agent.
COUNT, RETRIEVER, GENERATOR, FIRST_PEER = range(4)
PEERS = 4
RETRIEVE_AND_REUSE, REUSE, EXCHANGE = range(3)
# The places of `Search.best`. The solution follows them.
SCORE, ITERATION, BY_RETRIEVER, BY_GENERATOR, SOLUTION = range(5)
CUSTOM = -1


class Search(NamedTuple):
    """One query's search. The pool is every case that a retriever offers, nearest first."""

    agents: bool
    drift: float
    kinds: Array  # for each generator: its place in GENERATORS, or CUSTOM
    units: Array  # each target's standard deviation
    problems: Array  # pool x features, less the query
    solutions: Array  # pool x targets
    distances: Array  # pool
    lists: Array  # places in the pool: each retriever's cases, and last the global set
    lengths: Array  # the length of each of those lists
    most_local: int
    most_global: int
    seen: Array  # pool: whether level 0 has retrieved the case yet
    state: Array
    retriever_odds: Array  # agents x retrievers
    generator_odds: Array  # agents x generators
    candidates: Array  # processes x targets
    scores: Array  # processes
    best: Array
    memo: Array  # lists x lengths x (PCA + 1) x targets; NaN until it is known
    work: Array
    random: Array


@kernel(_nrt=False)
def _exchange(s: Search, agent: int) -> None:
    """Copy one thing, drawn at random, from one of the agent's peers."""
    peer = s.state[agent, FIRST_PEER + below(s.random, PEERS)]
    item = below(s.random, FIRST_PEER + 2)
    if item < FIRST_PEER:
        s.state[agent, item] = s.state[peer, item]
    elif item == FIRST_PEER:
        for slot in range(FIRST_PEER, FIRST_PEER + PEERS):
            # An agent is never its own peer: there, it takes the one that it copies from.
            other = s.state[peer, slot]
            s.state[agent, slot] = peer if other == agent else other
    else:
        for at in range(s.retriever_odds.shape[1]):
            s.retriever_odds[agent, at] = s.retriever_odds[peer, at]
        for at in range(s.generator_odds.shape[1]):
            s.generator_odds[agent, at] = s.generator_odds[peer, at]


@kernel(_nrt=False)
def act(s: Search, iteration: int) -> bool:
    """Let each process act, then stack what was retrieved. Tell if the global set changed."""
    size, last, grown = len(s.state), len(s.lists) - 1, False
    for one in range(size):
        if s.agents and iteration == 0:
            for slot in range(PEERS):
                s.state[one, FIRST_PEER + slot] = (one + 1 + below(s.random, size - 1)) % size
        action = below(s.random, 3 if s.agents else 2) if iteration else RETRIEVE_AND_REUSE
        if action == RETRIEVE_AND_REUSE:
            s.state[one, COUNT] = 1 + below(s.random, s.most_local)
            s.state[one, RETRIEVER] = draw(s.retriever_odds[one], s.random)
        if action == EXCHANGE:
            _exchange(s, one)
        else:
            s.state[one, GENERATOR] = draw(s.generator_odds[one], s.random)
        retriever = s.state[one, RETRIEVER]
        for rank in range(min(s.state[one, COUNT], s.lengths[retriever]) if action != REUSE else 0):
            grown |= not s.seen[s.lists[retriever, rank]]
            s.seen[s.lists[retriever, rank]] = True
    if not grown:
        return False
    length, changed = 0, False
    for place in range(len(s.seen)):
        if s.seen[place] and length < s.most_global:
            changed |= length >= s.lengths[last] or s.lists[last, length] != place
            s.lists[last, length] = place
            length += 1
    s.lengths[last] = length
    if changed:
        for kind in range(PCA + 1):
            s.memo[last, length, kind, 0] = np.nan
    return changed


@kernel(_nrt=False)
def sources(s: Search, one: int) -> tuple[int, int]:
    """Return the list that a process generates from, and how much of it."""
    if not s.agents:
        return len(s.lists) - 1, s.lengths[-1]
    retriever = s.state[one, RETRIEVER]
    return retriever, min(s.state[one, COUNT], s.lengths[retriever])


@kernel(_nrt=False)
def reuse(s: Search) -> None:
    """Let each process with a built-in generator make its candidate."""
    for one in range(len(s.state)):
        kind = s.kinds[s.state[one, GENERATOR]]
        if kind == CUSTOM:
            continue
        source, count = sources(s, one)
        out = s.candidates[one] if kind > PCA else s.memo[source, count, kind]
        if kind > PCA or np.isnan(out[0]):
            members = s.lists[source, :count]
            generate(kind, s.problems, s.solutions, s.distances, members, s.work, s.random, out)
        for target in range(len(out)):
            s.candidates[one, target] = out[target]


@kernel(_nrt=False)
def revise(s: Search, stale: bool) -> None:
    """Score every candidate on the global set, and the best so far again if that has changed."""
    members = s.lists[-1, : s.lengths[-1]]
    for one in range(len(s.state)):
        s.scores[one] = objective(
            s.candidates[one], s.solutions, s.distances, members, s.units, s.drift, s.random
        )
    if stale:
        s.best[SCORE] = objective(
            s.best[SOLUTION:], s.solutions, s.distances, members, s.units, s.drift, s.random
        )


@kernel(_nrt=False)
def learn(odds: Array, state: Array, scores: Array, agent: int, column: int, points: Array) -> None:
    """Update one Bayesian vector, whose algorithms are in `column` of the state.

    Each of the agent and its peers that has the best score among them gives its algorithm a
    point. The points, plus one, are the likelihood.
    """
    least = scores[agent]
    for slot in range(PEERS):
        least = min(least, scores[state[agent, FIRST_PEER + slot]])
    for at in range(len(odds)):
        points[at] = 1.0
    for slot in range(-1, PEERS):
        other = agent if slot < 0 else state[agent, FIRST_PEER + slot]
        points[state[other, column]] += scores[other] == least
    total = 0.0
    for at in range(len(odds)):
        odds[at] = max(odds[at] * points[at], 1e-100)  # rounding must not remove one for good
        total += odds[at]
    total = 1 / total
    for at in range(len(odds)):
        odds[at] *= total


@kernel(_nrt=False)
def select(s: Search, iteration: int) -> None:
    """Keep the best candidate so far, and let the agents learn from this iteration."""
    for one in range(len(s.state)):
        if s.scores[one] < s.best[SCORE] or (iteration == 0 and one == 0):
            s.best[SCORE], s.best[ITERATION] = s.scores[one], iteration
            s.best[BY_RETRIEVER] = s.state[one, RETRIEVER]
            s.best[BY_GENERATOR] = s.state[one, GENERATOR]
            for target in range(len(s.units)):
                s.best[SOLUTION + target] = s.candidates[one, target]
        if s.agents:
            for column in range(RETRIEVER, GENERATOR + 1):
                odds = s.retriever_odds[one] if column == RETRIEVER else s.generator_odds[one]
                learn(odds, s.state, s.scores, one, column, s.work[0])


@kernel(_nrt=False)
def run(s: Search, iterations: int) -> None:
    """Run the whole search with built-in parts."""
    for iteration in range(iterations):
        changed = act(s, iteration)
        reuse(s)
        revise(s, changed and iteration > 0)
        select(s, iteration)
