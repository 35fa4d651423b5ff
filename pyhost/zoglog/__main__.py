"""``python -m zoglog`` is the ``zoglog`` command."""

from zoglog.cli import run

run()
