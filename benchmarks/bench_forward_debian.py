"""Forward chaining on the Debian graph. Its peers take minutes."""

import time
from collections.abc import Iterator

from benchmarks.bench_forward import compared
from benchmarks.forward_workloads import debian
from benchmarks.harness import Row, best
from zoglog import KnowledgeBase


def run(quick: bool) -> Iterator[Row]:
    scale = 0.02 if quick else 1
    yield from compared("debian", scale)
    work = debian(scale)
    edges = work.facts["depends"]
    needed = {dependency for _, dependency in edges}
    outer = [edge for edge in edges if edge[0] not in needed]
    chosen = outer[:: len(outer) // 10][:10]
    with KnowledgeBase() as kb:
        kb.add_facts("depends", edges)
        kb.tell("\n".join(work.rules))
        scratch = best(lambda: kb.derive("needs", route="prolog"), repeat=1)
        closure, goal = kb.derive("needs"), "needs(P, libc6)"
        for which in ("first", "next"):
            seconds = best(lambda: closure.why(goal, P=edges[0][0]), repeat=1)
            yield Row(f"debian, the {which} `why`", seconds)
        for which in ("first time", "again"):
            start = time.perf_counter()
            for package, dependency in chosen:
                kb.retract("depends(P, D)", P=package, D=dependency)
            kb.derive("needs")
            middle = time.perf_counter()
            kb.add_facts("depends", chosen)
            restored = kb.derive("needs")
            end = time.perf_counter()
            assert restored.count("needs") == closure.count("needs")
            for change, seconds in (("removed", middle - start), ("added", end - middle)):
                yield Row(f"ten facts {change}, {which}", seconds, "from scratch", scratch, 50)
