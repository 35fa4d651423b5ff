"""Reading and writing tables, beside pandas, from a path to rows of Python values and back."""

import random
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl

from benchmarks.harness import Row, best, data
from zoglog.tables import read_table, write_table

NAMES = ["id", "city", "score", "income", "applied"]


def run(quick: bool) -> Iterator[Row]:
    size = 2_000 if quick else 100_000
    rows = applicants(size)
    frame = pd.DataFrame(rows, columns=NAMES)
    yield Row(f"{size:,} tuples in and out", best(lambda: read_table(rows).rows()))
    with tempfile.TemporaryDirectory() as scratch:
        csv, xlsx = Path(scratch, "t.csv"), Path(scratch, "t.xlsx")
        for path, save in (csv, frame.to_csv), (xlsx, frame.to_excel):
            theirs = best(lambda path=path, save=save: save(path, index=False), 3)
            ours = best(lambda path=path: write_table(path, NAMES, rows), 3)
            yield Row(f"write {size:,} rows as {path.suffix}", ours, "pandas", theirs)
        yield Row(
            f"read {size:,} rows of .xlsx",
            best(lambda: read_table(xlsx).rows(), 3),
            "pandas with calamine",
            best(lambda: as_rows(pd.read_excel(xlsx, engine="calamine")), 3),
        )
        yield from read_text(f"{size:,} rows of .csv", csv, ["applied"])
        write_table(csv, NAMES, applicants(10 * size))
        yield from read_text(f"{10 * size:,} rows of .csv", csv, ["applied"])
        write_table(parquet := Path(scratch, "t.parquet"), NAMES, applicants(10 * size))
        yield Row(
            f"read {10 * size:,} rows of .parquet",
            best(lambda: read_table(parquet).rows(), 3),
            "pandas",
            best(lambda: as_rows(pd.read_parquet(parquet)), 3),
        )
    if not quick:
        yield from read_text("Debian's dependencies", data() / "debian/depends.csv.gz", [])


def read_text(work: str, path: Path, dates: list[str]) -> Iterator[Row]:
    ours = best(lambda: read_table(path).rows(), 3)
    theirs = best(lambda: as_rows(pd.read_csv(path, parse_dates=dates)), 3)
    yield Row(f"read {work}", ours, "pandas", theirs)
    theirs = best(lambda: pl.read_csv(path, try_parse_dates=True).rows(), 3)
    yield Row(f"read {work}", ours, "polars", theirs)
    theirs = best(lambda: duckdb.read_csv(str(path), header=True).fetchall(), 3)
    yield Row(f"read {work}", ours, "DuckDB", theirs, note="zoglog splits with it, then checks")


def as_rows(frame: pd.DataFrame) -> list[tuple]:
    return list(frame.itertuples(index=False, name=None))


def applicants(count: int) -> list[tuple]:
    rng = random.Random(0)
    cities = ["Lyon", "Łódź", "Oslo", "Porto", "Paris, TX"]
    return [
        (
            f"A{number}",
            rng.choice(cities),
            rng.randint(300, 850) if number % 50 else None,
            round(rng.uniform(1e4, 2e5), 2),
            date(2020, 1, 1) + timedelta(rng.randrange(1500)),
        )
        for number in range(count)
    ]
