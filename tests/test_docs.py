"""The examples in the README, the docs and the notebooks run, and give what they show.

A command in a ``console`` block must exit with 0, unless it ends in ``# exits with 1`` or 2. Lines
under it are its whole output, where ``...`` stands for any text.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import matplotlib
import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "kb", tmp_path / "kb")
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    return tmp_path


def console_faults(block, cli):
    """Run a block's commands, and yield a message for each that does not do what is shown."""
    before, *examples = re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)
    assert not before, f"A console block starts with a command, not with {before!r}"
    for example in examples:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "zoglog", f"{command} cannot be run here; put it in an sh block"
        stated = re.search(r"# exits with (\d)", command)
        result = cli(*arguments)
        if result.exit_code != (int(stated[1]) if stated else 0):
            yield f"{command}\nexits with {result.exit_code:d}:\n{result.output}"
        elif shown.strip() and not doctest.OutputChecker().check_output(
            shown.rstrip(), result.output.rstrip(), doctest.ELLIPSIS
        ):
            yield f"{command}\nprints:\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, scratch, cli):
    names = {"__name__": "example"}
    faults = []
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(examples, clear_globs=False).failed
            names |= examples.globs
        elif language == "console":
            faults += console_faults(code, cli)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("example", "fault"),
    [
        ('"dies(X)" --count', None),
        ('"dies(tortoise)"  # exits with 1', None),
        ('"dies(game)"\ntr...', None),
        ('"dies(tortoise)"', "exits with 1"),
        ('"dies(game)"  # exits with 1', "exits with 0"),
        ('"dies("', "exits with 2"),
        ('"dies(game)"\nfalse', "prints"),
    ],
)
def test_a_wrong_status_or_output_is_caught(example, fault, scratch, cli):
    faults = list(console_faults(f"$ zoglog ask kb/zog/zog.pl {example}\n", cli))
    assert [fault in each.splitlines()[1] for each in faults] == [True] * bool(fault)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    links = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_reads_without_being_run(path):
    """If this fails, store the outputs with ./dev notebooks."""
    cells = nbformat.read(path, as_version=4).cells
    counts = [cell.execution_count for cell in cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert outputs and not any("ename" in each or each.get("name") == "stderr" for each in outputs)
    assert not re.search(r"[\s\"'(]/(home|tmp|usr|Users)/", path.read_text())
    assert path.stat().st_size < 400_000


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_pictures(path, scratch):
    notebook = nbformat.read(path, as_version=4)
    (scratch / "notebooks").mkdir()
    nbclient.execute(notebook, cwd=scratch / "notebooks", kernel_name="python3", timeout=400)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    kinds = {kind for output in outputs for kind in output.get("data", ())}
    assert kinds & {"image/png", "image/svg+xml", "text/html"}
