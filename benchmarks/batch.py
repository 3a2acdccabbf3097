"""What concurrency gains against a slow model, and how memory grows: `make bench-batch`."""

import json
import os
import subprocess
import time

import typer
from chat_server import ChatServer
from servers import BIN

from penchant.simulators.benchmarks.pahf import Embodied
from penchant.simulators.harness.jobs import Cast, Job, Pace
from penchant.simulators.harness.runs import simulate


def first_option(body):
    task, *said = (message["content"] for message in body["messages"])
    if task.startswith("Does the"):
        return "no"
    return json.loads(next(line for line in said[0].splitlines() if line.startswith("{")))["id"]


def episodes_a_second(agent, url, concurrency, scheduler=None):
    benchmark = Embodied(users=concurrency, passes=1)
    pace = Pace(concurrency=concurrency, scheduler=scheduler)
    job = Job(benchmark=benchmark, cast=Cast(agent=agent, model=url), pace=pace)
    started = time.perf_counter()
    scores = simulate(job)
    assert not scores["failed"], scores["errors"]
    return scores["episodes"] / (time.perf_counter() - started)


def peak_megabytes(people):
    command = [BIN / "penchant", "simulate", "embodied", "--passes", "1", "--users", str(people)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def memory():
    for people in (10, 100):
        print(f"{people} people: a peak of {peak_megabytes(people):.0f} MB", flush=True)


def concurrency(agent):
    with ChatServer() as server:
        server.script(text=[first_option])
        server.latency = 0.2
        one, many = (episodes_a_second(agent, server.url, count) for count in (1, 64))
        print(f"{agent}: {one:.1f} episodes a second, and x{many / one:.1f} with 64 at once")
        if agent == "penchant":
            spread = episodes_a_second(agent, server.url, 64, "local")
            print(f"{agent}: x{spread / one:.1f} with 64 at once, in a process for each core")
        server.shutdown()


def main(trials: list[str] = typer.Argument(None)):  # noqa: B008
    for name in trials or ("memory", "notes", "penchant"):
        memory() if name == "memory" else concurrency(name)


if __name__ == "__main__":
    typer.run(main)
