import pickle
import subprocess
import sys
from collections import namedtuple
from datetime import date
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from zoglog.errors import InputError
from zoglog.tables import read_table
from zoglog.terms import Term

COLUMNS = {"a": ["x", None, "x"], "n": [3, 1, 3], "f": [0.5, None, 0.25]}
ROWS = list(zip(*COLUMNS.values(), strict=True))
SOURCES = {
    "columns": lambda: COLUMNS,
    "dicts": lambda: ({k: v for k, v in zip(COLUMNS, row, strict=True) if v} for row in ROWS),
    "named tuples": lambda: [namedtuple("Row", "a n f")(*row) for row in ROWS],
    "polars": lambda: pl.DataFrame(COLUMNS),
    "lazy": lambda: pl.LazyFrame(COLUMNS),
    "pandas": lambda: pytest.importorskip("pandas").DataFrame(COLUMNS),
    "nullable": lambda: pytest.importorskip("pandas").DataFrame(COLUMNS).convert_dtypes(),
    "indexed": lambda: pytest.importorskip("pandas").DataFrame(COLUMNS).set_index("a"),
    "pickled": lambda: pickle.loads(pickle.dumps(read_table(COLUMNS))),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_source_gives_the_same_table(kind):
    table = read_table(SOURCES[kind]())
    assert (table.names, table.rows(), len(table)) == (("a", "n", "f"), ROWS, 3)
    assert table.row(1) == ROWS[1]
    assert table.missing == {"a": 1, "n": 0, "f": 1}
    assert [table.is_numeric(name) for name in table.names] == [False, True, True]
    np.testing.assert_array_equal(table.numbers("f"), [0.5, np.nan, 0.25])
    assert [(c.tolist(), levels) for c, levels in map(table.codes, table.names)] == [
        ([0, -1, 0], ["x"]),
        ([0, 1, 0], [3, 1]),
        ([0, -1, 1], [0.5, 0.25]),
    ]
    assert table.source(2) == "row 3"


def test_values_pass_through_untouched():
    values = [Term("f", 1), Fraction(1, 3), 2**100, [1, [2]], "007", "", "NA", True, 1, {"k": 1}]
    table = read_table([(value,) for value in values * 2])
    assert all(a is b for a, b in zip(table.column(0), values * 2, strict=True))
    assert table.codes(0)[0].tolist() == list(range(len(values))) * 2


def test_rows_and_small_files_load_no_heavy_library(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n")
    code = (
        "import sys; from zoglog.tables import read_table\n"
        "for source in [(1, 'a')], 't.csv': t = read_table(source); t.rows(); t.missing\n"
        "assert not {'numpy', 'polars', 'pandas', 'duckdb'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)


def test_parquet_and_large_files_need_neither_polars_nor_pandas(tmp_path):
    code = (
        "import sys; sys.modules.update(polars=None, pandas=None, pyarrow=None)\n"
        "from zoglog.tables import read_table, write_table, delimited; delimited.LARGE = 0\n"
        "for path in 't.parquet', 't.csv':\n"
        "    write_table(path, 'ab', [(1, 'x')]); assert read_table(path).rows() == [(1, 'x')]"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)


def test_arrays():
    assert read_table(np.array([[1.0, np.nan]])).rows() == [(1.0, None)]
    assert read_table(np.array([["a", "b"]])).names == ("c1", "c2")
    assert read_table(np.array([(1, "a")], "i4,U1")).rows() == [(1, "a")]
    assert read_table({"d": np.array(["2024-01-02", "NaT"], "M8[ns]")}).column("d") == [
        date(2024, 1, 2),
        None,
    ]


def test_options():
    assert read_table([("a", "b"), (1, 2)], header=True, columns="b").rows() == [(2,)]
    assert read_table([(1, -999), ("?", 2)], missing=["?", "-999"]).rows() == [(1, None), (None, 2)]
    assert read_table([], columns=["a"]).names == ("a",)
    assert read_table(["ann", "bob"]).rows() == [("ann",), ("bob",)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read_table([(1, 2), (3,)]), "Row 2 has 1 values"),
        (lambda: read_table({"a": [1], "b": [1, 2]}), "'b' has 2 values"),
        (lambda: read_table({"a": 1}), "put the dict in a list"),
        (lambda: read_table(5), "Expected a table"),
        (lambda: read_table("nowhere.csv"), "Cannot read nowhere.csv"),
        (lambda: read_table({"name": []}).column("nmae"), "Did you mean 'name'"),
        (lambda: read_table(COLUMNS).numbers("a"), "row 1, column 'a': 'x' is not a number"),
        (lambda: read_table(COLUMNS, columns=["a", "A"]), "named twice"),
        (lambda: read_table(ROWS, header=["a"]), "3 columns, but 1 names"),
        (lambda: read_table(ROWS, header=0), "header=True"),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError, match=message):
        call()
