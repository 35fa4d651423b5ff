"""d-separation, and the trails along which findings act: the Bayes-ball search."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable

from zoglog.bayes.graph import Graph

__all__ = ["Trails"]

_Visit = tuple[str, bool]  # a variable, and whether it was reached from a child


class Trails:
    """Every variable that is d-connected to some sources, given the other observed variables.

    A variable in `soft` acts as if it had an observed child.
    """

    def __init__(
        self,
        graph: Graph,
        sources: Iterable[str],
        observed: Collection[str],
        soft: Collection[str] = (),
    ) -> None:
        children = defaultdict(list)
        for parent, child in graph.arcs:
            children[parent].append(child)
        self._before: dict[_Visit, _Visit | None] = {(name, True): None for name in sources}
        self._arrivals: dict[str, list[_Visit | None]] = {name: [None] for name, _ in self._before}
        pending = deque(self._before)
        while pending:
            name, from_child = visit = pending.popleft()
            if name in observed:
                rises, falls = not from_child, False
            else:
                rises, falls = from_child or name in soft, True
            steps = [(parent, True) for parent in graph.parents(name) if rises]
            steps += [(child, False) for child in children[name] if falls]
            for step in steps:
                self._arrivals.setdefault(step[0], []).append(visit)
                if step not in self._before:
                    self._before[step] = visit
                    pending.append(step)

    def __contains__(self, name: str) -> bool:
        return name in self._arrivals

    def paths(self, name: str, most: int = 3) -> list[list[str]]:
        """Return the shortest open trails from `name` to a source, one through each neighbour."""
        found: dict[tuple[str, ...], list[str]] = {}
        for visit in self._arrivals.get(name, []):
            path = {name: None}
            while visit:
                while visit[0] in path:  # cut out the detour to an observed descendant
                    path.popitem()
                path[visit[0]] = None
                visit = self._before[visit]
            found.setdefault(tuple(path)[:2], list(path))
            if len(found) == most:
                break
        return list(found.values())
