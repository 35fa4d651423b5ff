"""Rows of SQLite, DuckDB and PostgreSQL. ZOGLOG_POSTGRES is how to connect to the last."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import pytest

from zoglog.errors import InputError
from zoglog.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore:.*has missing cells")

STAFF = """staff (name TEXT, pay NUMERIC(10, 2), hired DATE);
    INSERT INTO staff VALUES ('ann', 1200.10, '2021-03-25'), ('x''); --', 900, NULL)"""
ROWS = [("ann", 1200.1, date(2021, 3, 25)), ("x'); --", 900, None)]


@pytest.fixture
def postgres():
    if not os.environ.get("ZOGLOG_POSTGRES"):
        pytest.skip("ZOGLOG_POSTGRES is not set")
    import psycopg

    with closing(psycopg.connect(os.environ["ZOGLOG_POSTGRES"])) as connection:
        yield connection


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def connection(request):
    if request.param == "postgres":
        made = request.getfixturevalue("postgres")
    else:
        made = sqlite3.connect(":memory:") if request.param == "sqlite" else duckdb.connect()
    for statement in f"CREATE TEMPORARY TABLE {STAFF}".split(";\n"):
        made.execute(statement)
    with closing(made):
        yield made


@pytest.fixture(params=["sqlite", "duckdb"])
def file(request, tmp_path):
    path = tmp_path / "hr #1.db"
    with closing((sqlite3 if request.param == "sqlite" else duckdb).connect(path)) as made:
        for statement in [*f"CREATE TABLE {STAFF}".split(";\n"), 'CREATE TABLE "o""dd" (n INT)']:
            made.execute(statement)
        made.commit()
    return path


def test_a_query_becomes_facts_that_a_proof_cites(kb, connection):
    report = kb.add_facts("person", connection, query="SELECT * FROM staff ORDER BY name")
    assert report == (2, ("name", "pay", "hired"), {"name": 0, "pay": 0, "hired": 1})
    assert kb.holds("person(ann, 1200.1, date(2021, 3, 25))")
    why = kb.why("person(Name, 900, _)")
    assert (why.source, kb.verify(why)) == ("query row 2", True)
    table = read_table(connection, table_name="staff", exact=True)
    assert (table.column("pay"), table.source(0)) == ([Decimal("1200.10"), 900], "staff row 1")


def test_a_failed_query_is_an_error_that_changes_nothing(kb, connection):
    kb.add_facts("person", connection, query="SELECT name FROM staff")
    assert kb.add_facts("none", connection, query="SELECT name FROM staff WHERE 1 = 0").rows == 0
    with pytest.raises(InputError, match="query="):
        kb.add_facts("person", connection)
    with pytest.raises(InputError, match="stuff"):
        kb.add_facts("person", connection, query="SELECT name FROM stuff", replace=True)
    assert kb.count("person(_)") == 2


def test_the_types_of_postgresql(postgres):
    from psycopg.rows import dict_row

    query = """SELECT 12345678901234567890::numeric AS id, 'NaN'::numeric AS x, true AS ok,
        '2024-03-01 12:00+05:30'::timestamptz AS at, '1 day'::interval AS d, ARRAY[1, 2] AS list,
        '00000000-0000-0000-0000-000000000001'::uuid AS u, '100%' AS text"""
    moment, uuid = datetime(2024, 3, 1, 6, 30, tzinfo=UTC), "00000000-0000-0000-0000-000000000001"
    row = (12345678901234567890, None, True, moment, timedelta(1), [1, 2], uuid, "100%")
    assert read_table(postgres, query=query).rows() == [row]
    postgres.row_factory = dict_row
    assert read_table(postgres, query=query).rows() == [row]


@pytest.mark.parametrize("beside", ["", ", [1] AS list"])
def test_the_types_of_duckdb(beside):
    rows = """VALUES (1, 0.1::FLOAT, 'a', true, DATE '0001-02-03'), (NULL, NULL, NULL, NULL, NULL),
        (9007199254740993, 2, '', false, DATE 'infinity')"""
    table = read_table(duckdb.connect(), query=f"SELECT * {beside} FROM ({rows})")
    assert repr([row[:5] for row in table.rows()]) == repr(
        [(1, 0.1, "a", True, date(1, 2, 3)), (None,) * 5, (2**53 + 1, 2, "", False, date.max)]
    )


def test_a_table_of_a_file(file):
    before = file.read_bytes()
    assert read_table(file, table_name="Staff", exact=False).rows() == ROWS
    assert read_table(file, table_name='o"dd').names == ("n",)
    with pytest.raises(InputError, match=r"table_name=.*staff"):
        read_table(file)
    with pytest.raises(InputError, match="Did you mean 'staff'"):
        read_table(file, table_name="stuff")
    for query in "DELETE FROM staff", f"ATTACH '{file.parent / 'new.db'}' AS other":
        with pytest.raises(InputError):
            read_table(file, query=query)
    with pytest.raises(InputError, match="No such file"):
        read_table(file.parent / "absent.sqlite")
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_a_file_through_the_directive_and_the_command_line(file, cli):
    (rules := file.parent / "r.pl").write_text(
        f":- facts(person, '{file.name}', [table_name(staff), columns([name, pay])]).\n"
        f":- facts(top, '{file.name}', [query(\"SELECT max(pay) FROM staff\")]).\n"
    )
    assert f"{file.name} staff row 1" in cli("why", rules, "top(X), person(ann, X)").output
    for option in ["--table-name", "staff"], ["--facts-option", "p.table_name=staff"]:
        done = cli("why", rules, "p(_, 900, _)", "--facts", f"p={file}", *option)
        assert f"{file.name} staff row 2" in done.output


def test_duckdb_fetches_no_extension():
    from zoglog.tables.duck import connected

    query = "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'"
    with connected("look") as database:
        assert database.execute(query).fetchall() == [("false",), ("false",)]
