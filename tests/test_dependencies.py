"""Every part works where only the declared dependencies, and theirs, are installed."""

import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent

TOUR = """
import os, sys
from importlib.machinery import PathFinder

class Declared(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        hidden = name in os.environ["HIDDEN"].split()
        return None if hidden else super().find_spec(name, path, target)

sys.meta_path[sys.meta_path.index(PathFinder)] = Declared
sys.path.insert(0, os.environ["ROOT"])
os.chdir(os.environ["SCRATCH"])

import pkgutil
import polars as pl
from click.testing import CliRunner
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import zoglog
from tests.specimens import KB, SPECIMENS, fitted
from zoglog.cli import main
from zoglog.tables import read_table, write_table

for module in pkgutil.walk_packages(zoglog.__path__, "zoglog."):
    if not module.name.endswith(("__main__", "_transport")):
        __import__(module.name)

kb = zoglog.KnowledgeBase()
for name, specimen in SPECIMENS.items():
    kb.attach("m", model := fitted(name))
    assert kb.ask_many(specimen.goal, [{"X": cell} for cell in specimen.cells])[0]
    assert kb.verify(why := kb.why(specimen.goal, X=specimen.cells[0]))
    (getattr(model, "save", None) or model.write)("model" + specimen.extension)
for extension in ("svg", "png", "html", "json"):
    why.save("why." + extension)

frame = pl.DataFrame({"size": [1.0, 2, 3, 4], "kind": list("abab")})
encode = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
kb.attach("mixed", make_pipeline(encode, LinearRegression()).fit(frame, [1, 12, 3, 14]))
kb.attach("line", LinearRegression().fit(frame.select("size"), [2, 4, 6, 8]))
goal = "predicts(mixed, [kind=b, size=X], Y), predicts(line, [size=X], Z)"
for answer in (kb.once(goal, X=5), *kb.ask_many(goal, [{"X": 5.0}, {"X": 5}])):
    assert (round(answer["Y"], 6), round(answer["Z"], 6)) == (15, 10)

for extension in ("csv", "xlsx", "parquet", "json"):
    write_table("table." + extension, frame.columns, frame.rows())
    assert list(read_table("table." + extension).rows()) == frame.rows()

for command in (
    ["compile"],
    ["demo"],
    ["demo", "claims"],
    ["derive", KB / "zog/zog.pl"],
    ["prove", KB / "curiosity/curiosity.p"],
    ["temporal", "smooth", KB / "umbrella/tank.json", KB / "umbrella/tank.csv", "-o", "tank.png"],
):
    done = CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False)
    assert done.exit_code == 0, done.output

print(sorted(set(os.environ["HIDDEN"].split()) & set(sys.modules)))
"""


def installed_with(lines):
    """Return the distributions that installing these requirements brings."""
    found, waiting = set(), list(map(Requirement, lines))
    for requirement in waiting:
        name, marker = canonicalize_name(requirement.name), requirement.marker
        if name not in found and (marker is None or marker.evaluate({"extra": ""})):
            found.add(name)
            waiting += map(Requirement, requires(name) or ())
    return found


def test_the_product_needs_only_what_it_declares(python, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    # The tour is that of a user who brings polars frames, and has no pandas.
    declared = installed_with([*project["dependencies"], "polars"]) | {"zoglog", "janus-swi"}
    hidden = {
        module
        for module, owners in packages_distributions().items()
        if declared.isdisjoint(map(canonicalize_name, owners)) and not module.startswith("_")
    } - {"tests"}
    assert {"pandas", "pyarrow", "pytest"} <= hidden
    done = python(TOUR, HIDDEN=" ".join(hidden), ROOT=str(ROOT), SCRATCH=str(tmp_path))
    assert (done.returncode, done.stdout) == (0, "[]\n"), done.stderr
