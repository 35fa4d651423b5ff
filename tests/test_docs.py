"""The examples in the README, the docs and the notebooks run."""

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


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "kb", tmp_path / "kb")
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, scratch, cli):
    names = {"__name__": "example"}
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(examples, clear_globs=False).failed
            names |= examples.globs
        elif language == "console":
            for command in re.findall(r"^\$ zoglog (.*)", code.replace("\\\n", ""), re.M):
                result = cli(*shlex.split(command, comments=True))
                assert result.exit_code in (0, 1), f"{command}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    links = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_pictures(path, scratch):
    notebook = nbformat.read(path, as_version=4)
    (scratch / "notebooks").mkdir()
    nbclient.execute(notebook, cwd=scratch / "notebooks", kernel_name="python3", timeout=400)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    kinds = {kind for output in outputs for kind in output.get("data", ())}
    assert kinds & {"image/png", "image/svg+xml", "text/html"}
