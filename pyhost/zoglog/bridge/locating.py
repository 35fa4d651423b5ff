"""Finding SWI-Prolog, and checking it before it is loaded: a bad start would abort Python."""

import ctypes
import os
import re
import shutil
import subprocess
from pathlib import Path

from zoglog.errors import EngineError

__all__ = ["check_version", "locate"]

_OLDEST = 90004
_FIX = (
    "Install SWI-Prolog 9.0.4 or later and put `swipl` on the PATH: `apt install swi-prolog-nox`, "
    "`brew install swi-prolog` or `conda install -c conda-forge swi-prolog`."
)


def check_version(version: int) -> None:
    """Refuse a version, such as 80402, that is too old."""
    if version < _OLDEST:
        dotted = f"{version // 10000}.{version // 100 % 100}.{version % 100}"
        raise EngineError(f"SWI-Prolog {dotted} is too old. {_FIX}")


def locate() -> tuple[str, str]:
    """Return SWI-Prolog's shared library and its home folder.

    They are those of the ``swipl`` on the PATH, unless both of pyswip's variables are set.
    """
    library, home = os.environ.get("LIBSWIPL_PATH"), os.environ.get("SWI_HOME_DIR")
    if not (library and home):
        library, home = _ask_swipl()
    if not (Path(home) / "boot.prc").is_file():
        raise EngineError(f"{home} is not SWI-Prolog's home folder. Check SWI_HOME_DIR. {_FIX}")
    try:
        check_version(ctypes.CDLL(library).PL_version_info(1))
    except (OSError, AttributeError) as error:
        raise EngineError(f"Cannot load SWI-Prolog's library: {error}. {_FIX}") from None
    return library, home


def _ask_swipl() -> tuple[str, str]:
    if (program := shutil.which("swipl")) is None:
        raise EngineError(f"SWI-Prolog was not found. {_FIX}")
    try:
        run = subprocess.run([program, "--dump-runtime-variables"], capture_output=True, text=True)
    except OSError as error:
        raise EngineError(f"Cannot run {program}: {error.strerror}. {_FIX}") from None
    found = dict(re.findall(r'^(\w+)="(.*)";$', run.stdout, re.MULTILINE))
    if "PLVERSION" in found:
        check_version(int(found["PLVERSION"]))
    if not (found.get("PLLIBSWIPL") and found.get("PLBASE")):
        cause = run.stderr.strip() or "it names no shared library"
        raise EngineError(f"{program} cannot be embedded: {cause}. {_FIX}")
    return found["PLLIBSWIPL"], found["PLBASE"]
