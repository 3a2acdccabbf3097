import io
import os
import subprocess
import sys
import textwrap
import time
import uuid
from pathlib import Path

import pytest
from chat_server import ChatServer
from hypothesis import settings
from playwright.sync_api import sync_playwright
from servers import ROOT, chroma_at, program, redis_at

from penchant import Penchant
from penchant.apps.cli import main

for name in [name for name in os.environ if name.startswith("PENCHANT_")]:
    if not name.startswith("PENCHANT_TEST_"):
        del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_home(monkeypatch, tmp_path):
    monkeypatch.setenv("PENCHANT_HOME", str(tmp_path / "default-home"))


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def modelled(home, server):
    with Penchant(home=home, model=server.url) as agent:
        yield agent


@pytest.fixture(scope="session")
def agent(tmp_path_factory):
    with Penchant(home=tmp_path_factory.mktemp("home")) as shared:
        yield shared


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments, typed="", code=0, stream=None):
        monkeypatch.setattr(sys, "argv", ["penchant", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main()
        captured = capsys.readouterr()
        assert ended.value.code == code, captured.err
        return " ".join(getattr(captured, stream or ("err" if code else "out")).split())

    return run


@pytest.fixture
def user():
    return f"user-{uuid.uuid4().hex}"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def pick(agent, user):
    """The label that the agent chooses with no question allowed."""

    def choose(options, request="Pick one for me", **more):
        choice = agent.request(user, request, options=options, max_questions=0, **more).choice
        return choice and choice.label

    return choose


@pytest.fixture
def teach(agent, user):
    """Have the person end up with `wanted`, as many times as asked."""

    def show(request, options, wanted, times=1, **more):
        for _ in range(times):
            turn = agent.request(user, request, options=options, max_questions=0, **more)
            agent.feedback(user, turn.id, preferred=wanted)

    return show


@pytest.fixture
def days_pass(monkeypatch):
    def advance(days):
        earlier = time.time
        monkeypatch.setattr(time, "time", lambda: earlier() + days * 24 * 3600)

    return advance


@pytest.fixture
def spawn(home):
    """Run code in another process, where `agent` is open on the same home."""
    started = []

    def start(code, **environment):
        opening = f"from penchant import *\nagent = Penchant(home={str(home)!r})\n"
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", opening + textwrap.dedent(code)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def outside_data():
    """A path among the data that is not part of this project; the test is skipped without it."""

    def find(name):
        path = Path(os.environ.get("PENCHANT_TEST_DATA", ROOT.parent / "shared")) / name
        if not path.exists():
            pytest.skip(f"{name} is not under PENCHANT_TEST_DATA")
        return path

    return find


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with redis_at(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="session")
def chroma_server(tmp_path_factory):
    with chroma_at(tmp_path_factory.mktemp("chroma")) as running:
        yield running


@pytest.fixture
def shared(redis_server, chroma_server):
    """The settings of a new, empty store on the servers."""
    urls = {"redis_url": redis_server.url, "chroma_url": chroma_server.url}
    return urls | {"namespace": uuid.uuid4().hex}


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    path = program("chromium")
    with sync_playwright() as playwright:
        yield (opened := playwright.chromium.launch(executable_path=path, args=quiet))
        opened.close()
