"""Run the notebooks and store their outputs in them: ``./dev notebooks [NAME...]``."""

import sys
from pathlib import Path

import nbclient
import nbformat

FOLDER = Path(__file__).parent


def store(path: Path) -> None:
    """Run a notebook. Its warnings are about this machine, so they are printed and not kept."""
    notebook = nbformat.read(path, as_version=4)
    nbclient.execute(
        notebook, cwd=FOLDER, kernel_name="python3", record_timing=False, coalesce_streams=True
    )
    for cell in notebook.cells:
        for warning in [each for each in cell.get("outputs", ()) if each.get("name") == "stderr"]:
            print(warning.text, end="", file=sys.stderr)
            cell.outputs.remove(warning)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    named = [FOLDER / f"{Path(name).stem}.ipynb" for name in sys.argv[1:]]
    for path in named or sorted(FOLDER.glob("*.ipynb")):
        print(path.name, flush=True)
        store(path)
