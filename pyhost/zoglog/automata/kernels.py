"""State merging over a prefix tree in one flat array.

A node is the offset of its row in `cells`. The row holds `k` children and then the node's labels:
one for a DFA, and for a Mealy machine the output of each input. 0 means "none" in every cell, so
the root is the second row, at offset `width`. A merge only fills empty cells, so undoing it means
clearing the cells on its trail.

Red nodes are the states found so far, and `rank[node // width]` counts them from 1. Any other child
of a red node is blue, and is the root of a tree. A slot is ``(rank - 1) * k + symbol``.
"""

import numpy as np
from numpy.typing import NDArray

from zoglog.jit import kernel

Ints = NDArray[np.int32]

ACCEPT, REJECT = 1, 2


@kernel
def grow_tree(
    cells: Ints, k: int, width: int, symbols: Ints, lengths: Ints, labels: Ints, outputs: bool
) -> tuple[int, int, int]:
    """Add words, with a label for each or, if `outputs`, for each symbol.

    Return the cells used, and the word and position of a contradiction (or -1).
    """
    used = 2 * width
    at = 0
    for word in range(len(lengths)):
        node = width
        if not outputs and labels[word] == 0:
            at += lengths[word]
            continue
        for position in range(lengths[word]):
            cell = node + symbols[at]
            if outputs:
                if cells[cell + k] != 0 and cells[cell + k] != labels[at]:
                    return used, word, position
                cells[cell + k] = labels[at]
            if cells[cell] == 0:
                cells[cell] = used
                used += width
            node = cells[cell]
            at += 1
        if not outputs:
            if cells[node + k] != 0 and cells[node + k] != labels[word]:
                return used, word, 0
            cells[node + k] = labels[word]
    return used, -1, -1


@kernel
def breadth_first(cells: Ints, k: int, width: int, ordered: Ints) -> None:
    """Copy a tree to `ordered` level by level, so that a fold reads neighbouring cells."""
    ordered[width] = width
    used = 2 * width
    for node in range(width, len(cells), width):
        old = ordered[node]  # Until its turn, a row holds only where it came from.
        for column in range(width):
            held = cells[old + column]
            if held != 0 and column < k:
                ordered[used], held = held, used
                used += width
            ordered[node + column] = held


@kernel(inline="always")
def fold(
    cells: Ints, k: int, width: int, cell: int, red: int, trail: Ints, queue: Ints
) -> tuple[bool, int, int, int, int]:
    """Point `cell` at `red`, and fold the blue tree that it held into the automaton.

    Return whether no labels clashed, the trail's length, how many labels agreed, how many of
    those were ACCEPT, and how many nodes were folded. Breadth first finds a clash soonest.
    """
    queue[0], queue[1] = red, cells[cell]
    cells[cell] = red
    head, tail = 0, 2
    filled = agreed = accepted = 0
    while head < tail:
        into, node = queue[head], queue[head + 1]
        head += 2
        for column in range(k, width):
            label = cells[node + column]
            if label != 0:
                held = cells[into + column]
                if held == 0:
                    cells[into + column] = label
                    trail[filled] = into + column
                    filled += 1
                elif held != label:
                    return False, filled, 0, 0, 0
                else:
                    agreed += 1
                    accepted += label == ACCEPT
        for column in range(k):
            child = cells[node + column]
            if child != 0:
                held = cells[into + column]
                if held == 0:
                    cells[into + column] = child
                    trail[filled] = into + column
                    filled += 1
                else:
                    queue[tail], queue[tail + 1] = held, child
                    tail += 2
    return True, filled, agreed, accepted, tail // 2


@kernel(inline="always")
def undo(cells: Ints, cell: int, blue: int, trail: Ints, filled: int) -> None:
    for n in range(filled):
        cells[trail[n]] = 0
    cells[cell] = blue


@kernel
def rpni_steps(
    cells: Ints,
    k: int,
    width: int,
    reds: Ints,
    rank: Ints,
    trail: Ints,
    queue: Ints,
    count: int,
    slot: int,
    steps: int,
) -> tuple[int, int]:
    """Merge the first blue node into the first red that fits, or promote it, `steps` times.

    Return the number of reds and the next slot to look at. No blue is left at ``count * k``.
    """
    while slot < count * k and steps > 0:
        cell = reds[slot // k] + slot % k
        blue = cells[cell]
        slot += 1
        if blue == 0 or rank[blue // width] != 0:
            continue
        steps -= 1
        fits, filled = False, 0
        for number in range(count):
            fits, filled, _, _, _ = fold(cells, k, width, cell, reds[number], trail, queue)
            if fits:
                break
            undo(cells, cell, blue, trail, filled)
        if fits:
            for n in range(filled):  # The fold may have given an earlier red a new blue child.
                row, column = trail[n] // width, trail[n] % width
                if rank[row] != 0 and column < k:
                    slot = min(slot, (rank[row] - 1) * k + column)
        else:
            reds[count] = blue
            count += 1
            rank[blue // width] = count
    return count, slot


@kernel
def weigh(cells: Ints, k: int, width: int, parent: Ints, weight: Ints) -> None:
    """Note each row's parent row and the number of labels in its tree, before any merge."""
    for row in range(len(weight) - 1, 0, -1):
        for column in range(width):
            held = cells[row * width + column]
            if held != 0 and column < k:
                parent[held // width] = row
                weight[row] += weight[held // width]
            elif held != 0:
                weight[row] += 1


@kernel
def merge(
    cells: Ints,
    k: int,
    width: int,
    rank: Ints,
    trail: Ints,
    queue: Ints,
    parent: Ints,
    weight: Ints,
    cell: int,
    red: int,
) -> None:
    """Make a merge that fits, and keep `parent` and `weight` true of the blue trees."""
    _, filled, _, _, _ = fold(cells, k, width, cell, red, trail, queue)
    for n in range(filled):
        row, gain = trail[n] // width, 1
        if trail[n] % width < k:
            parent[cells[trail[n]] // width] = row
            gain = weight[cells[trail[n]] // width]
        while rank[row] == 0:
            weight[row] += gain
            row = parent[row]


@kernel
def promote(
    cells: Ints,
    k: int,
    width: int,
    reds: Ints,
    rank: Ints,
    trail: Ints,
    queue: Ints,
    first_fit: Ints,
    blues: Ints,
    count: int,
    slot: int,
    steps: int,
) -> tuple[int, int, int]:
    """Promote, from `slot` on, each blue that fits no red, at most `steps` times.

    A merge that failed can never succeed later, so `first_fit[slot]`, the first red that the
    slot's blue fits, only grows. The other blues' slots are written to `blues`. Return the
    number of reds, the next slot and the number of blues written.
    """
    found = 0
    while slot < count * k and steps > 0:
        cell = reds[slot // k] + slot % k
        blue = cells[cell]
        if blue != 0 and rank[blue // width] == 0:
            while first_fit[slot] < count:
                red = reds[first_fit[slot]]
                fits, filled, _, _, _ = fold(cells, k, width, cell, red, trail, queue)
                undo(cells, cell, blue, trail, filled)
                if fits:
                    break
                first_fit[slot] += 1
            if first_fit[slot] < count:
                blues[found] = slot
                found += 1
            else:
                reds[count] = blue
                count += 1
                rank[blue // width] = count
                steps -= 1
        slot += 1
    return count, slot, found


@kernel
def score_merges(
    cells: Ints,
    k: int,
    width: int,
    reds: Ints,
    trail: Ints,
    queue: Ints,
    first_fit: Ints,
    failed: NDArray[np.uint8],
    blues: Ints,
    bounds: Ints,
    count: int,
    found: Ints,
    best_only: bool,
) -> int:
    """Write a row (slot, red's number, agreed, accepted, folded) for each merge that fits.

    With `best_only`, write just the merge with most agreement: the first such, by slot and then
    by red. `bounds` holds the most that each blue could score, and must not increase. `failed`
    has a bit for each slot and red. Return the number of rows.
    """
    rows, best, best_slot = 0, -1, 0
    for index in range(len(blues)):
        slot = blues[index]
        cell = reds[slot // k] + slot % k
        blue = cells[cell]
        for number in range(first_fit[slot], count):
            if best_only and (
                bounds[index] < best or (bounds[index] == best and slot >= best_slot)
            ):
                break
            if failed[slot, number >> 3] >> (number & 7) & 1:
                continue
            fits, filled, agreed, accepted, folded = fold(
                cells, k, width, cell, reds[number], trail, queue
            )
            undo(cells, cell, blue, trail, filled)
            if not fits:
                failed[slot, number >> 3] |= 1 << (number & 7)
            elif not best_only or agreed > best or (agreed == best and slot < best_slot):
                best, best_slot = agreed, slot
                row = 0 if best_only else rows
                found[row, 0], found[row, 1], found[row, 2] = slot, number, agreed
                found[row, 3], found[row, 4] = accepted, folded
                rows = row + 1
    return rows


@kernel
def first_alike(
    cells: Ints, k: int, reds: Ints, count: int, blue: int, queue: Ints, witnesses: Ints
) -> int:
    """Return the number of the first red that no suffix tells from `blue`, or `count`.

    For each red before it, `witnesses` gets the nearest node under `blue` whose label differs.
    """
    for number in range(count):
        queue[0], queue[1] = reds[number], blue
        head, tail = 0, 2
        witnesses[number] = 0
        while head < tail:
            other, node = queue[head], queue[head + 1]
            head += 2
            if cells[other + k] + cells[node + k] == ACCEPT + REJECT:
                witnesses[number] = node
                break
            for column in range(k):
                if cells[other + column] != 0 and cells[node + column] != 0:
                    queue[tail], queue[tail + 1] = cells[other + column], cells[node + column]
                    tail += 2
        if witnesses[number] == 0:
            return number
    return count


@kernel
def label_states(tree: Ints, cells: Ints, k: int, state_of: Ints) -> bool:
    """Copy the labels of a DFA's `tree` to the automaton in `cells`, and say whether all fit."""
    width = k + 1
    state_of[1] = width
    for row in range(1, len(tree) // width):  # A parent's row comes before its children's.
        node, state = row * width, state_of[row]
        label = tree[node + k]
        if label != 0 and state != 0 and cells[state + k] == 0:
            cells[state + k] = label
        if label != 0 and label != (cells[state + k] if state != 0 else REJECT):
            return False
        for column in range(k):
            if tree[node + column] != 0:
                state_of[tree[node + column] // width] = cells[state + column]
    return True
