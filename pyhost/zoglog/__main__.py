"""``python -m zoglog`` is the ``zoglog`` command."""

from zoglog.cli import main

main(prog_name="zoglog")
