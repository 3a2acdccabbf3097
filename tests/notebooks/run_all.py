"""The notebooks run, pass their own assertions and draw their plots: `make test-notebooks`."""

import nbformat
import pytest
from nbclient import NotebookClient
from servers import ROOT


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook(path):
    done = NotebookClient(nbformat.read(path, as_version=4), timeout=300).execute()
    outputs = (output for cell in done.cells for output in cell.get("outputs", ()))
    assert any("image/png" in output.get("data", ()) for output in outputs)
