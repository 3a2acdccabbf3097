"""A wheel and a git URL each install outside the checkout and run. Slow: `make test-package`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    subprocess.run([str(part) for part in command], cwd=cwd, check=True)


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_beside_a_hosts_own_modules(venv, tmp_path, source):
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT, cwd=tmp_path)
        (target,) = (tmp_path / "dist").glob("*.whl")
    run(venv / "pip", "uninstall", "--quiet", "--yes", "penchant", cwd=tmp_path)
    pins = "--constraint", ROOT / "constraints.txt"
    run(venv / "pip", "install", "--quiet", "--no-compile", *pins, target, cwd=tmp_path)

    for name in ("nodes", "graphs", "stores", "api"):
        (tmp_path / f"{name}.py").write_text("raise RuntimeError('the host app was imported')")
    arguments = "simulate", "shopping", "--users", 1, "--json", "run.json"
    run(venv / "penchant", *arguments, cwd=tmp_path)
    assert json.loads((tmp_path / "run.json").read_text())["success"]["2"] > 0.6
    run(venv / "python", "-c", "from penchant import Penchant; Penchant(home='h')", cwd=tmp_path)
    assert not list(venv.parent.glob("lib/*/site-packages/torch"))
