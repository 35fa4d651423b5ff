"""How a result looks at the prompt and in a notebook."""

from typing import Any

__all__ = ["Shown"]


class Shown:
    """A result that IPython displays as its `str`."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
