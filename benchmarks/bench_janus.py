"""A point query through janus, beside janus's own. It needs the `janus` extra."""

from collections.abc import Iterator
from importlib.util import find_spec

from benchmarks.harness import Row, best
from zoglog import KnowledgeBase


def run(quick: bool) -> Iterator[Row]:
    if not find_spec("janus_swi"):
        return
    import janus_swi as janus

    rows = [(f"package{n}", f"library{n % 977}") for n in range(100 if quick else 20_000)]
    kb = KnowledgeBase()
    kb.add_facts("edge", rows)
    janus.query_once("forall(member(_X-_Y, Rows), assertz(edge(_X, _Y)))", {"Rows": rows})
    ours = best(lambda: [kb.once("edge(X, Y)", X=key) for key, _ in rows]) / len(rows)
    for name, target, theirs in (
        ("query", 0.5, lambda: [list(janus.query("edge(X, Y)", {"X": key})) for key, _ in rows]),
        ("query_once", None, lambda: [janus.query_once("edge(X, Y)", {"X": k}) for k, _ in rows]),
    ):
        yield Row("a point query", ours, f"`janus.{name}`", best(theirs) / len(rows), target)
