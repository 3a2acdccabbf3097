"""A light user's wait over HTTP, beside heavy requests: `make bench-fairness`."""

import itertools
import json
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
from servers import web_server

from benchmarks.interfaces import words
from benchmarks.scale import products

SECONDS, PAUSE = 6, 0.02
numbers = itertools.count()


def heavy_bodies():
    """The largest inputs that are allowed, encoded beforehand to spare the client."""
    options = [
        {"label": one.label, "kind": one.kind, "attributes": one.attributes}
        for one in products("bag", 10_000, random.Random(0))
    ]
    wide = [
        {
            "label": f"Bag {n}",
            "attributes": {f"part {a}": f"no. {n * a % 97}" for a in range(100)},
        }
        for n in range(3000)
    ]
    asking = {"user": "heavy", "text": "I need a bag"}
    bodies = {
        "observe, 10,000 characters": [{"user": "heavy", "text": words(9_990)} for _ in range(20)],
        "rank, 10,000 options": [asking | {"options": options}],
        "request, 10,000 options": [asking | {"options": options}],
        "request, 3,000 options of 100 attributes": [asking | {"options": wide}],
    }
    return {name: [json.dumps(one) for one in own] for name, own in bodies.items()}


def light_wait(client):
    """The 95th percentile of a recall, in ms."""
    spent, end = [], time.monotonic() + SECONDS
    while time.monotonic() < end:
        body, started = {"user": "ana", "text": f"Dinner for {next(numbers)}"}, time.perf_counter()
        client.post("recall", json=body).raise_for_status()
        spent.append(1000 * (time.perf_counter() - started))
        time.sleep(PAUSE)
    return np.percentile(spent, 95), max(spent)


def keep_busy(client, path, bodies, stop):
    for body in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(bodies)):
        client.post(path, content=body).raise_for_status()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, web_server({"home": home}) as server:
        url, token = server.said.split()[-1].split("/#token=")
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with httpx.Client(base_url=f"{url}/v1", headers=headers, timeout=120) as client:
            client.post("observe", json={"user": "ana", "text": "I love curry."}).raise_for_status()
            client.post("recall", json={"user": "ana", "text": "Dinner"}).raise_for_status()
            idle, _ = light_wait(client)
            print(f"idle: {idle:.1f} ms")
            for name, bodies in heavy_bodies().items():
                with ThreadPoolExecutor(1) as pool:
                    stop = threading.Event()
                    busy = pool.submit(keep_busy, client, name.split(",")[0], bodies, stop)
                    wait, longest = light_wait(client)
                    stop.set()
                    busy.result()
                print(f"{name}: {wait:.1f} ms, ratio {wait / idle:.1f}, longest {longest:.0f} ms")
