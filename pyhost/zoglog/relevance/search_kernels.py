"""The search for the minimal sets of columns that determine one target.

If a set of columns fails, a determination must use some column outside it. Those outside
columns are a *need*, and the minimal determinations are the minimal sets that meet every need.
They are enumerated depth first as in MMCS (Murakami and Uno), and the needs are discovered on
the way as in HPIValid (Birnick and others): a set that meets all known needs is checked against
the data, and if it fails it is grown into a large failing set, which gives a new need.

Needs that arrive late never call for a restart. A branch on a need's k-th column may use the
earlier columns of that need and not the later ones, so the subsets of a set are visited before
it, and by then the needs that prove it minimal are known.

Sets of columns and sets of needs are bit sets of any number of words.
"""

import numpy as np
from numpy.typing import NDArray

from zoglog.jit import kernel
from zoglog.relevance.partition_kernels import Ints, exceeds, split

Bits = NDArray[np.uint64]

# The slots of the `state` array, which lets a search pause and go on.
DEPTH, SPLIT, NEEDS, FOUND, ENTERING = range(5)

_ONE = np.uint64(1)
_ENOUGH_ROWS = 256


@kernel
def _count(word: np.uint64) -> int:
    """Count the bits of a word. LLVM turns this loop into one instruction."""
    count = 0
    while word:
        word &= word - _ONE
        count += 1
    return count


@kernel
def _lowest(word: np.uint64) -> int:
    return _count(~word & (word - _ONE))


@kernel
def search(
    codes: Ints,
    target: Ints,
    budget: int,
    state: NDArray[np.int64],
    chosen: Ints,
    allowed: Bits,
    untried: Bits,
    needs: Bits,
    meets: Bits,
    unmet: Bits,
    met_once: Bits,
    rows: Ints,
    ends: Ints,
    groups: NDArray[np.int64],
    scratch: Ints,
    found: Ints,
    work: int,
) -> None:
    """Search until done (the depth is then -1), or until `work` is spent or an array is full.

    The set at depth d is ``chosen[:d]``. By depth: `allowed` has the columns that may be added
    below, `untried` the branches that are left, `unmet` and `met_once` the needs that the set
    meets with no column and with one, and `rows`, `ends` and `groups` its partition, which is
    made only when a check asks for it and is valid down to depth ``state[SPLIT]``. `needs` has
    the columns of each need, and `meets` the needs of each column. Each row of `found` gets a
    set's size, and then its columns.
    """
    depth, entering = state[DEPTH], state[ENTERING]
    deepest, width = len(chosen), allowed.shape[1]
    while depth >= 0 and work > 0 and state[NEEDS] < len(needs) and state[FOUND] < len(found):
        words = (state[NEEDS] + 63) >> 6
        work -= words + 1
        if entering:
            entering = 0
            need = _tightest(needs, unmet, allowed, depth, words)
            if need < 0:
                for d in range(state[SPLIT], depth):
                    work -= ends[d, groups[d]]
                    column = codes[chosen[d]]
                    groups[d + 1] = split(
                        rows[d],
                        ends[d],
                        groups[d],
                        column,
                        target,
                        rows[d + 1],
                        ends[d + 1],
                        scratch,
                    )
                state[SPLIT] = depth
                if not exceeds(rows[depth], ends[depth], groups[depth], target, budget):
                    found[state[FOUND], 0] = depth
                    for d in range(depth):
                        found[state[FOUND], d + 1] = chosen[d]
                    state[FOUND] += 1
                elif depth < deepest or budget == 0:  # else growing costs more than it saves
                    need = state[NEEDS]
                    state[NEEDS] += 1
                    work -= _grow(
                        codes,
                        target,
                        budget,
                        chosen[:depth],
                        allowed[0],
                        rows,
                        ends,
                        groups,
                        scratch,
                        needs[need],
                    )
                    if not _record(need, needs, meets, unmet, depth):
                        depth = -1  # all columns together fail
                        break
            for w in range(width):
                untried[depth, w] = 0
                if need >= 0 and depth < deepest:
                    untried[depth, w] = needs[need, w] & allowed[depth, w]
            continue
        column = -1
        for w in range(width):
            if untried[depth, w]:
                column = 64 * w + _lowest(untried[depth, w])
                untried[depth, w] &= untried[depth, w] - _ONE
                break
        if column < 0:
            depth -= 1
        elif _extend(column, chosen, meets, unmet, met_once, depth, words):
            for w in range(width):
                allowed[depth + 1, w] = allowed[depth, w] & ~untried[depth, w]
            state[SPLIT] = min(state[SPLIT], depth)
            depth += 1
            entering = 1
    state[DEPTH], state[ENTERING] = depth, entering


@kernel(inline="always")
def _tightest(needs: Bits, unmet: Bits, allowed: Bits, depth: int, words: int) -> int:
    """Return the unmet need that leaves the fewest branches, or -1 if all are met."""
    best, fewest = -1, 1 << 30
    for word in range(words):
        pending = unmet[depth, word]
        while pending and fewest > 1:
            need = 64 * word + _lowest(pending)
            pending &= pending - _ONE
            branches = 0
            for w in range(needs.shape[1]):
                branches += _count(needs[need, w] & allowed[depth, w])
            if branches < fewest:
                best, fewest = need, branches
    return best


@kernel(inline="always")
def _extend(
    column: int, chosen: Ints, meets: Bits, unmet: Bits, met_once: Bits, depth: int, words: int
) -> bool:
    """Add a column to the set, and tell whether each other one still meets some need alone."""
    chosen[depth] = column
    for word in range(words):
        met = meets[column, word]
        unmet[depth + 1, word] = unmet[depth, word] & ~met
        met_once[depth + 1, word] = (met_once[depth, word] & ~met) | (unmet[depth, word] & met)
    for d in range(depth):
        word = 0
        while word < words and not met_once[depth + 1, word] & meets[chosen[d], word]:
            word += 1
        if word == words:
            return False
    return True


@kernel
def _record(need: int, needs: Bits, meets: Bits, unmet: Bits, depth: int) -> bool:
    """Index a new need, which no set on the current path meets. Tell whether any column does."""
    bit = _ONE << np.uint64(need & 63)
    for d in range(depth + 1):
        unmet[d, need >> 6] |= bit
    possible = False
    for column in range(len(meets)):
        if needs[need, column >> 6] >> np.uint64(column & 63) & _ONE:
            meets[column, need >> 6] |= bit
            possible = True
    return possible


@kernel
def _grow(
    codes: Ints,
    target: Ints,
    budget: int,
    chosen: Ints,
    candidates: Bits,
    rows: Ints,
    ends: Ints,
    groups: NDArray[np.int64],
    scratch: Ints,
    need: Bits,
) -> int:
    """Add to a failing set each column with which it still fails, and put the rest in `need`.

    The last two partitions of the stack are free for this. Returns the work done.
    """
    for w in range(len(need)):
        need[w] = candidates[w]
    for column in chosen:
        need[column >> 6] &= ~(_ONE << np.uint64(column & 63))
    here, there, work = len(chosen), len(rows) - 1, 0
    count = groups[here]
    for column in range(len(codes)):
        bit = _ONE << np.uint64(column & 63)
        if need[column >> 6] & bit:
            if budget == 0:  # one group is proof enough, so a few give a good need cheaply
                kept = 1
                while kept < count and ends[here, kept] < _ENOUGH_ROWS:
                    kept += 1
                count = kept
            work += ends[here, count]
            made = split(
                rows[here],
                ends[here],
                count,
                codes[column],
                target,
                rows[there],
                ends[there],
                scratch,
            )
            if exceeds(rows[there], ends[there], made, target, budget):
                need[column >> 6] &= ~bit
                here, there, count = there, 2 * len(rows) - 3 - there, made
    return work
