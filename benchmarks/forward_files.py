"""Six Datalog programs from CSV files to CSV files, and how each system runs them.

``python -m benchmarks.forward_files SYSTEM FOLDER THREADS`` prints one line of JSON. The folder has
``rules.pl`` and its tables. The time leaves out the imports, and the peak memory does not.
"""

import csv
import json
import re
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import forward_workloads

OUTPUTS = {
    "reach": ["reach"],
    "joins": ["flow", "local"],
    "chains": ["needs"],
    "debian": ["needs"],
    "aliases": ["flow", "memory", "value"],
    "triangles": ["tri"],
}
_CLOSURE = (
    "WITH RECURSIVE r(a, b) AS (FROM edge UNION "
    "SELECT edge.a, r.b FROM edge, r WHERE edge.b = r.a) FROM r"
)
_QUERIES = {
    "reach": [
        "WITH RECURSIVE r(a) AS (SELECT 'n1' UNION SELECT b FROM r JOIN edge USING (a)) FROM r"
    ],
    "joins": [
        'SELECT DISTINCT o.a, l.b, m.b AS c FROM "order" o, lives l, made m '
        "WHERE o.b = l.a AND o.c = m.a",
        'SELECT DISTINCT o.b AS a FROM "order" o, flow f WHERE o.a = f.a AND f.b = f.c',
    ],
    "chains": [_CLOSURE],
    "debian": [_CLOSURE],
    "triangles": [
        "SELECT x.a, x.b, y.b AS c FROM edge x, edge y, edge z "
        "WHERE x.b = y.a AND z.a = x.a AND z.b = y.b"
    ],
}
_NUMBERED = ("debian", "aliases", "triangles")
_ALIASES = {  # each {} is a recursive table, which is in turn the newest facts
    "flow": [
        ("SELECT x.a, m.b FROM assign x, {} m WHERE x.b = m.a", "memory"),
        ("SELECT x.a, y.b FROM {} x, {} y WHERE x.b = y.a", "flow flow"),
    ],
    "memory": [
        ("SELECT x.b, y.b FROM deref x, {} v, deref y WHERE x.a = v.a AND v.b = y.a", "value")
    ],
    "value": [
        ("SELECT x.b, y.b FROM {} x, {} y WHERE x.a = y.a", "flow flow"),
        ("SELECT x.b, y.b FROM {} x, {} m, {} y WHERE x.a = m.a AND m.b = y.a", "flow memory flow"),
    ],
}

Run = Callable[[Path], int]


def zoglog(threads: int) -> Run:
    from zoglog import KnowledgeBase
    from zoglog.tables.workspace import Workspace

    Workspace.threads = threads
    with KnowledgeBase() as warm:
        warm.tell("a(1). b(X) :- a(X).")
        for route in ("sql", "prolog"):
            warm.derive(route=route).rows("b")

    def run(folder: Path) -> int:
        closure = KnowledgeBase(folder / "rules.pl").derive()
        for name in OUTPUTS[folder.name]:
            closure.save(name, folder / f"{name}.out.csv")
        return closure.count()

    return run


def sql(threads: int) -> Run:
    """SQL as one first writes it: recursive queries, and a loop where they cannot serve."""
    import duckdb

    database = duckdb.connect(config={"threads": threads})
    execute = database.execute
    execute("SET enable_progress_bar = false")

    def run(folder: Path) -> int:
        tables, outputs = _tables(folder), OUTPUTS[folder.name]
        for name, path in tables.items():
            names = list("abc"[: 2 + (name == "order")])
            read = "read_csv(?, header = true, names = ?, all_varchar = true)"
            execute(f'CREATE TABLE "{name}" AS FROM {read}', [str(path), names])
        if folder.name in _NUMBERED:
            cells = " UNION ".join(f"SELECT {c} AS s FROM {t}" for t in tables for c in "ab")
            execute(
                f"CREATE TABLE symbol AS SELECT s, row_number() OVER ()::INT AS n FROM ({cells})"
            )
            for name in tables:
                execute(f"CREATE OR REPLACE TABLE {name} AS {_looked_up(name, 'ab', 's', 'n')}")
        if folder.name == "aliases":
            _aliases(execute)
        else:
            for name, query in zip(outputs, _QUERIES[folder.name], strict=True):
                execute(f"CREATE TABLE {name} AS {query}")
        rows = 0
        for name in outputs:
            query = f"FROM {name}"
            if folder.name in _NUMBERED:
                query = _looked_up(name, "abc" if name == "tri" else "ab", "n", "s")
            rows += execute(f"COPY ({query}) TO ?", [f"{folder / name}.out.csv"]).fetchall()[0][0]
        return rows

    return run


def _looked_up(table: str, columns: str, key: str, value: str) -> str:
    items = ", ".join(f"s{c}.{value} AS {c}" for c in columns)
    joins = " ".join(f"JOIN symbol s{c} ON t.{c} = s{c}.{key}" for c in columns)
    return f"SELECT {items} FROM {table} t {joins}"


def _aliases(execute: Callable[[str], Any]) -> None:
    same = "SELECT a, a AS b FROM assign UNION SELECT b, b FROM assign"
    starts = {"flow": f"FROM assign UNION {same}", "memory": same, "value": "FROM assign LIMIT 0"}
    for name, query in starts.items():
        execute(f"CREATE TABLE {name} AS {query}; CREATE TABLE new_{name} AS FROM {name}")
    found = True
    while found:
        found = False
        for name, rules in _ALIASES.items():
            queries = [
                query.format(*(f"new_{t}" if at == new else t for at, t in enumerate(read.split())))
                for query, read in rules
                for new in range(len(read.split()))
            ]
            rows = " UNION ALL ".join(queries)
            execute(f"CREATE TABLE next_{name}(a, b) AS ({rows}) EXCEPT FROM {name}")
        for name in _ALIASES:
            execute(f"DROP TABLE new_{name}; ALTER TABLE next_{name} RENAME TO new_{name}")
            found |= execute(f"INSERT INTO {name} FROM new_{name}").fetchall()[0][0] > 0


def clingo(threads: int) -> Run:
    """Its grounder has one thread."""
    import clingo  # noqa: F401

    def run(folder: Path) -> int:
        text = (folder / "rules.pl").read_text(encoding="utf-8").replace("(n1)", '("n1")')
        rules = [line for line in text.splitlines() if not line.startswith(":-")]
        facts = {}
        for name, path in _tables(folder).items():
            with path.open(encoding="utf-8", newline="") as file:
                facts[name] = list(map(tuple, csv.reader(file)))[1:]
        work = forward_workloads.Workload(rules, facts, OUTPUTS[folder.name])
        results = forward_workloads.clingo(work, lambda _: None)
        for name, rows in zip(work.outputs, results, strict=True):
            with (folder / f"{name}.out.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        return sum(map(len, results))

    return run


def _tables(folder: Path) -> dict[str, Path]:
    text = (folder / "rules.pl").read_text(encoding="utf-8")
    return {name: folder / f"{name}.csv" for name in re.findall(r":- facts\((\w+)", text)}


if __name__ == "__main__":
    system = {"zoglog": zoglog, "sql": sql, "clingo": clingo}[sys.argv[1]](int(sys.argv[3]))
    start, cpu = time.perf_counter(), time.process_time()
    rows = system(Path(sys.argv[2]))
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"seconds": seconds, "cpu": cpu, "peak": peak, "rows": rows}))
