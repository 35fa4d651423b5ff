"""The one way in, and out, for tabular data. Importing it loads neither numpy nor DuckDB."""

from zoglog.tables.reading import read_table
from zoglog.tables.table import Table
from zoglog.tables.writing import write_table

__all__ = ["Table", "read_table", "write_table"]
