import random
from xml.etree import ElementTree

import networkx as nx
import pygraphviz
import pytest
from matplotlib.figure import Figure

from tests.explanation.trees import MARKUP, approval, chain, ladder, marked_up, refusal
from zoglog import ZoglogError
from zoglog.explanation import save_beside
from zoglog.explanation.drawing import Html, graph_svg, save_figure, save_graph

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_networkx_has_each_step_once():
    graph = approval().to_networkx()
    assert (len(graph), graph.number_of_edges()) == (8, 8)
    assert graph.nodes[1]["source"] == "rules.pl:12"
    assert graph.in_degree[1] == 2
    assert len(ladder(1000).to_networkx()) == 1000


def test_each_format_shows_the_steps_and_hides_the_data(tmp_path):
    for name in "why.svg", "why.dot", "why.html", "why.txt":
        refusal().save(tmp_path / name)
        content = (tmp_path / name).read_text()
        assert "people.csv row 8" in content
        assert "signed(bob)" in content
        assert "HIDDEN" not in content
    assert len(pygraphviz.AGraph(tmp_path / "why.dot")) == 9
    refusal().save(tmp_path / "why.PNG")
    assert (tmp_path / "why.PNG").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(ZoglogError, match=r"\.html"):
        approval().save(tmp_path / "why.doc")
    assert not list(tmp_path.iterdir())


def test_a_deep_proof_draws_abridged(tmp_path):
    chain(5000).save(tmp_path / "why.svg")
    assert "bottom" in texts((tmp_path / "why.svg").read_text())


def test_trees_side_by_side_share_no_node(tmp_path):
    why = approval()
    save_beside(tmp_path / "both.svg", [("Concrete", why), ("<General>", why)])
    shown = texts((tmp_path / "both.svg").read_text())
    assert {"Concrete", "<General>"} <= set(shown)
    assert shown.count("780>=750") == 2


@pytest.mark.parametrize(
    "text", [MARKUP, "<b>bold</b>", "ends\\", '\\"', "&nope; &#0;", "a:b", "node"]
)
def test_names_labels_and_tooltips_stay_text(text, tmp_path):
    graph = nx.MultiDiGraph(label=text)
    graph.add_node("b", label=text, tooltip=text)
    graph.add_edge(text, "b", label=text)
    svg = graph_svg(graph)
    assert texts(svg) == [text] * 4
    link = next(ElementTree.fromstring(svg).iter(f"{SVG}a"))
    assert link.get("{http://www.w3.org/1999/xlink}title") == text
    save_graph(graph, tmp_path / "graph.dot")
    again = pygraphviz.AGraph(tmp_path / "graph.dot").draw(format="svg", prog="dot")
    assert texts(again) == [text] * 4


def test_any_text_draws_as_well_formed_svg(tmp_path):
    rng = random.Random(0)
    pieces = [*"<>&;\\\"'\n\0 #Né日\uffff\xa0", "&lt;", "&x;", "<br/>", "]]>", "--", "x" * 20_000]
    for _ in range(40):
        marked_up("".join(rng.choices(pieces, k=rng.randrange(6)))).save(tmp_path / "why.svg")
        assert texts((tmp_path / "why.svg").read_text())


def test_html_labels_are_markup():
    graph = nx.DiGraph()
    graph.add_node(1, label=Html("<b>bold</b>"))
    assert texts(graph_svg(graph)) == ["bold"]


def test_figures_save_in_the_format_named(tmp_path):
    save_figure(Figure(), tmp_path / "plot.pdf")
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(ZoglogError, match="svg"):
        save_figure(Figure(), tmp_path / "plot.doc")
