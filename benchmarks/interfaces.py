"""Each feature through each interface, on a small input and a large: `make bench-interfaces`."""

import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import httpx
from anyio.from_thread import start_blocking_portal
from langchain.agents import create_agent
from servers import BIN, web_server

from benchmarks.scale import products
from penchant import Option, Penchant, PenchantMiddleware
from penchant.testing import ScriptedModel
from training.hint_files import read_hints

ROUNDS = 5
SENTENCES = [hint.text for hint in read_hints()]
CATALOGUE = [
    {"label": one.label, "kind": one.kind, "attributes": one.attributes}
    for one in products("bag", 5000, random.Random(1))
]
texts = random.Random(2)


def words(length):
    """New each time, so that no cache has them."""
    return " ".join(texts.sample(SENTENCES, 150))[:length]


def calls(large):
    """The arguments of each call, made afresh."""
    length, options = (9_900, CATALOGUE) if large else (80, CATALOGUE[:4])
    return {
        "observe": lambda: {"user": f"{length}", "text": words(length)},
        "note": lambda: {"user": f"noted {length}", "text": words(length)},
        "recall": lambda: {"user": "ana", "text": words(length)},
        "request": lambda: {"user": "ana", "text": "I need a bag", "options": options},
        "rank": lambda: {"user": "ana", "text": "I need a bag", "options": options, "k": 10},
        "score": lambda: {"user": "bo", "text": words(length)},
    }


def show(name, run, inputs):
    cells = []
    for make in inputs:
        spent = []
        for _ in range(ROUNDS + 1):
            given, started = make(), time.perf_counter()
            run(given)
            spent.append(1000 * (time.perf_counter() - started))
        cells.append(f"{median(spent[1:]):9.1f}")
    print(f"{name:<24}", *cells, flush=True)


def each_call(interface, call):
    for name in calls(large=False):
        inputs = [calls(large)[name] for large in (False, True)]
        show(f"{interface} {name}", lambda given, name=name: call(name, given), inputs)


def typed(given):
    return given | {n: [Option(**one) for one in given[n]] for n in given.keys() & {"options"}}


def library(home):
    with Penchant(home=home, environment={}) as agent, start_blocking_portal() as portal:
        agent.observe("ana", "I love olive green, and I'm allergic to wool.")
        agent.edit_rubric("bo", add=["Use at most 50 words.", "Use no exclamation marks."])
        each_call("sync", lambda name, given: getattr(agent, name)(**typed(given)))
        each_call(
            "async",
            lambda name, given: portal.call(lambda: getattr(agent, f"a{name}")(**typed(given))),
        )

        def history(length):
            agent.flush()
            return {"messages": [("user", "Hi"), ("ai", "Hello")] * length + [words(80)]}

        for name, added in (("create_agent alone", []), ("with the middleware", [1])):
            model = ScriptedModel(replies=["Done."] * 4 * ROUNDS)
            app = create_agent(model, middleware=[PenchantMiddleware(agent) for _ in added])
            show(
                name,
                lambda given, app=app: app.invoke(given, context={"user_id": "ana"}),
                [lambda: history(0), lambda: history(250)],
            )


def http(home):
    with web_server({"home": home}) as server:
        url, token = server.said.split()[-1].split("/#token=")
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=f"{url}/v1", headers=headers, timeout=60) as client:
            each_call("HTTP", lambda name, given: client.post(name, json=given).raise_for_status())


def command_line(home):
    def run(command):
        environment = os.environ | {"PENCHANT_HOME": str(home)}
        subprocess.run(
            [BIN / "penchant", *command], env=environment, capture_output=True, check=True
        )

    show("penchant --help", run, [lambda: ["--help"]])
    for name in ("show", "export"):
        show(f"penchant {name}", run, [lambda n=name, u=u: [n, u] for u in ("ana", "noted 9900")])


if __name__ == "__main__":
    print(f"{'median ms':<24}     small     large")
    with tempfile.TemporaryDirectory() as folder:
        for interface in (library, http, command_line):
            interface(Path(folder))
