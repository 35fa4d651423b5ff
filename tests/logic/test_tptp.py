import re
import shutil
import subprocess

import pytest

from zoglog import Term, Var
from zoglog.errors import InputError
from zoglog.logic import prove, to_cnf


@pytest.mark.parametrize(
    ("problem", "status"),
    [
        ("include('a.ax', *). fof(c, conjecture, p & q).", "Theorem"),
        ("include('a.ax', [1]). fof(c, conjecture, p & q).", "CounterSatisfiable"),
        ("fof(a, axiom, p(+1)). fof(c, conjecture, p(1) & +2 = 2).", "Theorem"),
        ("fof(a, axiom, p(+1)). fof(c, conjecture, p(-1)).", "CounterSatisfiable"),
        ("fof(a, axiom-local, p). fof(c, conjecture-f([a, b], c), p).", "Theorem"),
        ("cnf(a, axiom-local, p). cnf(c, negated_conjecture-1, ~q).", "Satisfiable"),
    ],
)
def test_forms_of_the_tptp_grammar(problem, status, tmp_path):
    (tmp_path / "a.ax").write_text("fof(1, axiom, p). fof('x y', axiom, q).")
    (tmp_path / "problem.p").write_text(problem)
    assert prove(tmp_path / "problem.p").status == status


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ("fof(c, conjecture, $$true).", r"\$\$true is not supported"),
        ("cnf(c, axiom, $$false).", r"\$\$false is not supported"),
        ("$$true", r"\$\$true is not supported"),
        ("fof(a, axiom, p(+1.5)).", "real numbers are not supported"),
        ("fof(a, interpretation-domains, p).", "role interpretation"),
    ],
)
def test_what_has_another_meaning_is_refused(problem, message):
    with pytest.raises(InputError, match=message):
        prove(problem)


@pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")
@pytest.mark.parametrize(
    ("formulas", "status"),
    [
        (["p(1)", "~p(x)"], "Unsatisfiable"),
        (["p(1)", "~p('1')", '~p("1")', "q(-2, 0.5)"], "Satisfiable"),
        (["a = 1", "a = 2"], "Unsatisfiable"),
        (['x = "a"', 'p("b")'], "Unsatisfiable"),
        (["a = 1", 'a = "1"'], "Unsatisfiable"),
        (["p", "~p(p)", "~p(a, p(a))", "~p_2", "~p_2(p)"], "Satisfiable"),
        (["Né(x)", "~Né('日')"], "Unsatisfiable"),
        (["é", "~'<U+00E9>'", "q('', 'a\\\nb', '\\\\')"], "Satisfiable"),
        (["x + 1 > x", "~(a + 1 > a)"], "Unsatisfiable"),
        (["p([a|x])", "~p([a, b])"], "Unsatisfiable"),
        ([Term("p", Term("=", "a", Var("X"))), "~p(b)"], "Satisfiable"),
    ],
)
def test_e_reads_what_is_written_and_agrees(formulas, status):
    written = to_cnf(formulas).to_tptp()
    command = ["eprover", "--auto", "--silent", "--cpu-limit=5"]
    done = subprocess.run(command, input=written, capture_output=True, text=True)
    assert re.findall(r"SZS status (\w+)", done.stdout) == [status], written + done.stderr
    assert prove(written).status == prove(formulas).status == status
