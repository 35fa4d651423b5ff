"""The kinds of machine, for code that takes whichever a file holds."""

from zoglog.automata.dfa import Dfa
from zoglog.automata.formats import read_description
from zoglog.automata.mealy import Mealy
from zoglog.automata.moore import Moore
from zoglog.errors import located
from zoglog.files import PathLike

__all__ = ["AnyMachine", "read_machine"]

AnyMachine = Dfa | Mealy | Moore

_CLASSES: dict[str, type[AnyMachine]] = {"dfa": Dfa, "mealy": Mealy, "moore": Moore}


def read_machine(path: PathLike) -> AnyMachine:
    """Read whichever kind of machine a ``.json`` or ``.dot`` file holds."""
    description = read_description(path)
    with located(path):
        return _CLASSES[description.type].from_description(description)
