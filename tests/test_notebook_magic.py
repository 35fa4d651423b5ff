import pytest
from IPython.core.interactiveshell import InteractiveShell

from zoglog import ZoglogError


@pytest.fixture
def shell(tmp_path):
    shell = InteractiveShell(ipython_dir=str(tmp_path))
    shell.run_line_magic("load_ext", "zoglog")
    return shell


def test_running_a_cell_again_replaces_its_clauses(shell):
    first = 'p(1).\nq(X) :- p(X).\n:- template(p(X), "old ~w", [X]).'
    for cell in (first, first, "r(1).", 'p(2).\np(3).\n:- template(p(X), "new ~w", [X]).'):
        shell.run_cell_magic("zoglog", "", cell)
    kb = shell.user_ns["kb"]
    assert [answer["X"] for answer in kb.ask("q(X) ; r(X)")] == [2, 3, 1]
    assert str(kb.why("p(3)")) == "new 3  [cell:3]"
    with pytest.raises(ZoglogError, match="cell:3"):
        shell.run_cell_magic("zoglog", "", "p(4).\np(5) q.")
    assert kb.count("p(_)") == 2


def test_a_cell_with_an_id_loses_the_predicates_that_were_deleted_from_it(shell):
    shell.parent_header = {"metadata": {"cellId": "one"}}
    for cell in ("p(1). q(1).", "p(2)."):
        shell.run_cell_magic("zoglog", "rules", cell)
    assert not shell.user_ns["rules"].holds("q(_)")
