"""Chooses the steps to show when an explanation must fit a depth and a number of lines.

A tree that fits is shown whole. Of a larger one, the spine is kept: the nearest miss of a failure,
then the longest path down, less its middle. The other lines go to the steps nearest the root.
"""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from zoglog.explanation.step import Step, bottom_up
from zoglog.explanation.wording import nearest_miss

__all__ = ["Gap", "Line", "outline"]


class Gap:
    """Stands for steps that are left out. Its child, if any, is where the tree resumes."""

    def __init__(self, text: str, children: Sequence[Step] = ()) -> None:
        self.text = text
        self.children = children


_Item = Step | Gap


class Line(NamedTuple):
    """One line of an outline. Lines come parents first, left to right."""

    item: _Item
    depth: int
    last: bool  # among its siblings
    opened: bool  # its children follow
    repeated: bool  # its children came under an earlier line

    @property
    def cut(self) -> bool:
        """Whether the step has children that are shown nowhere."""
        return bool(self.item.children) and not (self.opened or self.repeated)


def outline(root: Step, max_depth: int, max_lines: int) -> list[Line]:
    """Return at most `max_lines` lines, none deeper than `max_depth`."""
    lines = _lines(root, lambda item: item.children, max_depth, max_lines + 1)
    if len(lines) <= max_lines and not any(line.cut for line in lines):
        return lines
    shown = _abridged(root, max_depth * 2 // 3, max_lines)
    return _lines(root, lambda item: shown.get(id(item), ()), max_depth, max_lines)


def _lines(
    root: Step, below: Callable[[_Item], Sequence[_Item]], max_depth: int, max_lines: int
) -> list[Line]:
    lines: list[Line] = []
    expanded: set[int] = set()
    pending: list[tuple[_Item, int, bool]] = [(root, 0, True)]
    while pending and len(lines) < max_lines:
        item, depth, last = pending.pop()
        repeated = id(item) in expanded
        children = () if repeated or depth == max_depth else below(item)[:max_lines]
        if _only_restated(item, children):
            children = below(children[0])[:max_lines] or children
        lines.append(Line(item, depth, last, bool(children), repeated))
        if children:
            expanded.add(id(item))
            pending += [(child, depth + 1, n == 0) for n, child in enumerate(reversed(children))]
    return lines


def _only_restated(item: _Item, children: Sequence[_Item]) -> bool:
    """Say whether a negation has under it the failure of its goal, in the very same words."""
    if len(children) != 1 or isinstance(item, Gap) or item.kind != "absent":
        return False
    return item.text is not None and item.text == children[0].text


def _abridged(root: Step, max_depth: int, max_lines: int) -> dict[int, list[_Item]]:
    """Return the children to show under each item, by the item's id."""
    spine = _spine(root)
    links: list[tuple[Step, Step, _Item]] = [(a, b, b) for a, b in pairwise(spine)]
    shown: dict[int, list[_Item]] = {}
    if len(links) > max_depth:
        head, tail = max_depth // 2, max_depth // 3
        resumed = spine[-tail - 1]
        gap = Gap(f"… {len(links) - head - tail - 1:,} levels left out", [resumed])
        shown[id(gap)] = [resumed]
        links[head:-tail] = [(spine[head], spine[head + 1], gap)]
    width = max(4, max_lines // (2 * max(len(links), 2)))
    for parent, child, stand_in in links:
        shown[id(parent)] = _narrowed(parent.children, width, child, stand_in)
    spare = max_lines - 1 - sum(map(len, shown.values()))
    # The steps under a gap would only repeat the start of what it stands for.
    seen = {id(root)} | {id(step) for step in spine if id(step) not in shown}
    pending: deque[tuple[_Item, int]] = deque([(root, 0)])
    while pending:
        item, depth = pending.popleft()
        if id(item) not in shown:
            children = _narrowed(item.children, width)
            if len(children) > spare or depth >= max_depth:
                continue
            spare -= len(children)
            shown[id(item)] = children
        for below in shown[id(item)]:
            if id(below) not in seen:
                seen.add(id(below))
                pending.append((below, depth + 1))
    return shown


def _spine(root: Step) -> list[Step]:
    height: dict[int, int] = {}
    for step in bottom_up(root):
        height[id(step)] = 1 + max([height[id(child)] for child in step.children], default=0)
    spine = nearest_miss(root) if root.kind == "failed" else [root]
    while spine[-1].children:
        spine.append(max(spine[-1].children, key=lambda child: height[id(child)]))
    return spine


def _narrowed(
    children: Sequence[Step],
    width: int,
    kept: Step | None = None,
    stand_in: _Item | None = None,
) -> list[_Item]:
    """Keep the first children, the last, and `kept`, which is shown as `stand_in`."""
    count = len(children)
    places = {*range(count)} if count <= width else {*range(width - 2), count - 1}
    special = (
        next((n for n, child in enumerate(children) if child is kept), -1)
        if stand_in is not None
        else -1
    )
    items: list[_Item] = []
    for before, place in pairwise(sorted(places | {-1, special})):
        if place - before == 2:
            items.append(children[place - 1])
        elif place - before > 2:
            items.append(Gap(f"… {place - before - 1:,} more"))
        items.append(stand_in if stand_in is not None and place == special else children[place])
    return items
