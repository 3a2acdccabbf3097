"""Real servers and workers on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
from redis import Redis

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=30):
    """The first true result of `condition`, which may raise until then."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(Exception):
            if result := condition():
                return result
        time.sleep(0.05)
    result = condition()
    assert result, f"Still false after {seconds} s."
    return result


class Process:
    """A program that can be killed and started again."""

    def __init__(self, command, *, url=None, ready=None, settings=None):
        self.command, self.url, self.ready = [*map(str, command)], url, ready
        variables = {f"PENCHANT_{name.upper()}": str(v) for name, v in (settings or {}).items()}
        self.environment = os.environ | variables

    def start(self):
        output = subprocess.DEVNULL if self.ready else subprocess.PIPE
        self.process = subprocess.Popen(
            self.command, stdout=output, text=True, env=self.environment
        )
        try:
            self.said = wait_for(self.ready, 60) if self.ready else self.process.stdout.readline()
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


def redis_at(folder):
    port = free_port()
    command = [program("redis-server"), ROOT / "redis.conf", "--port", port, "--dir", folder]
    url = f"redis://127.0.0.1:{port}"
    return Process(command, url=url, ready=Redis.from_url(url).ping)


def chroma_at(folder):
    port = free_port()
    command = [BIN / "chroma", "run", "--host", "127.0.0.1", "--port", port, "--path", folder]
    url = f"http://127.0.0.1:{port}"
    return Process(command, url=url, ready=lambda: urlopen(f"{url}/api/v2/heartbeat"))


def worker(settings):
    return Process([BIN / "penchant", "worker", "--reclaim-after", 2], settings=settings)


def web_server(settings):
    return Process([BIN / "penchant", "serve", "--port", 0], settings=settings)
