"""Imports point one way. Those inside functions and under TYPE_CHECKING count too."""

import tomllib
from pathlib import Path

import grimp
import networkx as nx
import pytest

from zoglog.learners import FAMILIES

LEARNERS = {family.package for family in FAMILIES}


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("zoglog", cache_dir=None)


def part(module):
    return module.split(".")[1]


def test_no_files_import_one_another_in_a_circle(imports):
    graph = nx.DiGraph({m: imports.find_modules_directly_imported_by(m) for m in imports.modules})
    assert len(graph) > 100
    assert [sorted(c) for c in nx.strongly_connected_components(graph) if len(c) > 1] == []


def test_the_learners_are_one_layer(imports):
    settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
    rows = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    layers = [set(row.split(" | ")) for row in rows]
    layers.insert(layers.index({"probabilistic"}) + 1, LEARNERS)
    assert set(map(part, imports.find_children("zoglog"))) == {"__main__"}.union(*layers)
    broken = imports.find_illegal_dependencies_for_layers(layers, containers={"zoglog"})
    assert {(part(each.importer), part(each.imported)) for each in broken} <= {
        ("temporal", "bayes")
    }


@pytest.mark.parametrize("package", sorted(LEARNERS))
def test_a_learner_needs_no_prolog(imports, package):
    assert not imports.chain_exists(f"zoglog.{package}", "zoglog.bridge", as_packages=True)


def test_starting_imports_no_learner_and_no_numpy(python):
    done = python("""
        import sys, zoglog.cli, zoglog.hybrid, zoglog.knowledge
        print(*sys.modules)
    """)
    loaded = set(done.stdout.split())
    assert "zoglog.learners" in loaded
    assert not loaded & {"numpy", "polars", *(f"zoglog.{package}" for package in LEARNERS)}
