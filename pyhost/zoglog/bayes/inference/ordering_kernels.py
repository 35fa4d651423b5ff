"""The kernel that finds one greedy elimination order."""

import numpy as np

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel

WIDEST = 50
"""No table over more variables than this could be computed."""


@kernel(interpret=True)
def greedy_order(
    cards: Ints,
    hidden: Ints,
    targets: Ints,
    scope_at: Ints,
    scopes: Ints,
    weight: Floats,
    size_share: float,
    noise: Floats,
    bound: float,
) -> tuple[float, float, Ints, Ints]:
    """Eliminate `hidden` from factors with the given scopes, cheapest first.

    A variable's price is the `weight` of the edges that its removal would add, plus `size_share`
    times the log of its table's size, all times its `noise`. Prices are kept up edge by edge.

    Returns the buckets' entries in all (infinite once over `bound`), their messages' entries, and
    their scopes, each in order of elimination. A last bucket holds `targets`.
    """
    n, count, factors = len(cards), len(hidden), len(scope_at) - 1
    # Lists of neighbours share one pool, and a full list moves to its end.
    pool = np.empty(
        8 * n + 8 * min(count + len(targets), WIDEST + 12) * (count + len(targets)), np.int32
    )
    start, degree, room = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    mark, touched, rank = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    fill, around, log_size = np.zeros(n), np.zeros(n), np.zeros(n)
    stale, order = np.empty(n, np.int64), np.empty(count, np.int64)
    clique, log_card = np.empty(WIDEST + 12, np.int64), np.empty(n)
    # A tournament over `hidden`: node 1 holds the cheapest, and the leaves start at `count`.
    price, winner = np.empty(2 * count), np.empty(2 * count, np.int64)
    leaf = np.zeros(n, np.int64)
    for v in range(n):
        log_size[v] = log_card[v] = np.log(cards[v])
    for i in range(count):
        price[i] = price[count + i] = np.inf
        winner[i] = winner[count + i] = stale[i] = hidden[i]
        leaf[hidden[i]], touched[hidden[i]] = count + i, 1
    used, stamp, pending, listed = 0, 0, count, 0
    entries, messages = 0.0, 0.0
    for step in range(-factors, count):
        v = -1
        if step < 0:  # a factor joins its variables, just as an elimination does
            first = scope_at[step + factors]
            width = scope_at[step + factors + 1] - first
            for i in range(width):
                clique[i] = scopes[first + i]
        else:
            for i in range(pending):
                a = stale[i]
                touched[a], node = 0, leaf[a]
                if node:
                    cost = (fill[a] + size_share * log_size[a]) * noise[a]
                    price[node] = cost if fill[a] > 0.5 else -1 / (1 + log_size[a])
                    if rank[a]:
                        price[node] = np.inf
                    while node > 1:
                        best = node if price[node] <= price[node ^ 1] else node ^ 1
                        node >>= 1
                        price[node], winner[node] = price[best], winner[best]
            v = order[step] = stale[0] = winner[1]
            pending, touched[v], rank[v], width = 1, 1, step + 1, degree[v]
            if width > WIDEST:
                return np.inf, np.inf, order, order
            size = 1.0
            for i in range(width):
                clique[i] = pool[start[v] + i]
                size *= cards[clique[i]]
            entries, messages, listed = entries + size * cards[v], messages + size, listed + width
            if entries > bound:
                return np.inf, np.inf, order, order
        for i in range(width - 1):
            a = clique[i]
            stamp += 1
            for k in range(start[a], start[a] + degree[a]):
                mark[pool[k]] = stamp
            for j in range(i + 1, width):
                b = clique[j]
                if mark[b] == stamp:
                    continue
                shared = 0.0
                for k in range(start[b], start[b] + degree[b]):
                    c = pool[k]
                    if mark[c] == stamp:
                        shared += weight[c]
                        fill[c] -= weight[a] * weight[b]
                        if not touched[c]:
                            touched[c], stale[pending] = 1, c
                            pending += 1
                for end in range(2):
                    x, y = (a, b) if end else (b, a)
                    fill[x] += weight[y] * (around[x] - shared)
                    around[x] += weight[y]
                    log_size[x] += log_card[y]
                    if degree[x] == room[x]:
                        room[x] = 2 * room[x] + 4
                        if used + room[x] > len(pool):
                            return np.inf, np.inf, order, order
                        for k in range(degree[x]):
                            pool[used + k] = pool[start[x] + k]
                        start[x] = used
                        used += room[x]
                    pool[start[x] + degree[x]] = y
                    degree[x] += 1
                mark[b] = stamp
        for i in range(width if v >= 0 else 0):
            a = clique[i]
            k = start[a]
            while pool[k] != v:
                k += 1
            degree[a] -= 1
            pool[k] = pool[start[a] + degree[a]]
            around[a] -= weight[v]
            fill[a] -= weight[v] * (around[a] + weight[a] - around[v])
            log_size[a] -= log_card[v]
            if not touched[a]:
                touched[a], stale[pending] = 1, a
                pending += 1

    bucket_at = np.zeros(count + 2, np.int64)
    buckets = np.empty(listed + count + len(targets), np.int64)
    size = 1.0
    for i in range(len(targets)):
        rank[targets[i]] = count + 1 + i
        buckets[listed + count + i] = targets[i]
        size *= cards[targets[i]]
    for step in range(count):
        v, first = order[step], bucket_at[step]
        buckets[first] = v
        for i in range(degree[v]):
            a, k = pool[start[v] + i], first + i + 1
            while rank[buckets[k - 1]] > rank[a]:
                buckets[k] = buckets[k - 1]
                k -= 1
            buckets[k] = a
        bucket_at[step + 1] = first + degree[v] + 1
    bucket_at[count + 1] = len(buckets)
    return entries + size, messages + size, bucket_at, buckets
