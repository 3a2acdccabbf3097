"""Every Python example in the README, the docs and the docstrings runs."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import penchant

ROOT = Path(__file__).parents[2]
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if PYTHON_BLOCK.search(page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_print_what_they_say(page, capsys):
    code = "\n".join(PYTHON_BLOCK.findall(page.read_text()))
    exec(compile(code, page, "exec"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# > (.*)", code)


def test_docstring_examples():
    names = [module.name for module in pkgutil.walk_packages(penchant.__path__, "penchant.")]
    # Importing it opens a store.
    names.remove("penchant.apps.studio")
    # These need torch, and have no examples.
    names = [name for name in names if not name.endswith((".trainers", ".writer"))]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0 < sum(r.attempted for r in results)
