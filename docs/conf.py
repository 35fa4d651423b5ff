"""How Sphinx builds the manual. It reads the whole project, so links work as they do in git."""

import subprocess
from importlib.metadata import version as installed
from pathlib import Path

project = "zoglog"
release = installed("zoglog")
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/api/*.md", "notebooks/*.ipynb"]
exclude_patterns = [".*", "site"]

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
myst_enable_extensions = ["html_image", "dollarmath"]
myst_dmath_allow_digits = False
nb_execution_mode = "off"  # the tests run the notebooks
default_role = "code"
napoleon_use_ivar = True
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
suppress_warnings = ["ref.python"]  # a class that two packages export is linked to the first

html_theme = "furo"
html_title = "zoglog"
html_show_copyright = False


def add_predicates(app, name, source):
    """Append the PlDoc comments of library(zoglog) to the page about it."""
    if name == "docs/api/prolog":
        script = Path(__file__).parent / "api" / "predicates.pl"
        command = ["swipl", "-q", "-f", "none", "--on-warning=status", "-g", "main", "-t", "halt"]
        source[0] += subprocess.check_output([*command, script], encoding="utf-8")


def skip_borrowed(app, kind, name, member, skip, options):
    """Leave out the methods that scikit-learn adds, which its own manual describes."""
    return str(getattr(member, "__module__", "")).startswith("sklearn") or None


def setup(app):
    app.connect("autodoc-skip-member", skip_borrowed)
    app.connect("source-read", add_predicates)
