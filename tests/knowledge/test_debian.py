import gzip

import pytest

from zoglog import KnowledgeBase


@pytest.fixture(scope="module")
def debian(data, examples):
    with KnowledgeBase(examples / "packages" / "packages.pl") as kb:
        kb.add_facts("depends", data / "debian" / "depends.csv.gz")
        yield kb


def test_the_shortest_chain_cites_its_rows(debian, data):
    why = debian.why("needs(python3, libssl3)")
    lines = gzip.decompress((data / "debian" / "depends.csv.gz").read_bytes()).decode().splitlines()
    rows = [int(step.source.split()[-1]) for step in why.walk() if step.kind == "fact"]
    chain = [lines[row - 1].split(",") for row in rows]
    assert [a for a, _ in chain] + ["libssl3"] == ["python3"] + [b for _, b in chain]
    assert len(chain) == 4 and debian.verify(why)


def test_a_package_that_does_not_need_another(debian):
    why = debian.why("needs(graphviz, libssl3)")
    assert not why and f"all {debian.count('needs(graphviz, _)')} candidates" in why.reason


def test_the_reference_counts(debian):
    assert [len(list(debian.ask("needs(P, D)", P=name))) for name in ("python3", "git")] == [40, 49]
    goals = ["needs(_, _)", "needs(P, libssl3)", "circular(P)"]
    assert [debian.count(goal) for goal in goals] == [3_411_425, 25_306, 135]
