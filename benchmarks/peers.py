"""Penchant, mem0 and LangMem side by side, on one embedder and one instant model: `make bench`."""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import typer
from chat_server import ChatServer, Reply, reading, taste
from huggingface_hub import hf_hub_download
from rich.console import Console
from rich.table import Table
from servers import ROOT
from tokenizers import Tokenizer

import penchant

NAMES = ("penchant", "mem0", "langmem")
QUIET = {"MEM0_TELEMETRY": "False", "ANONYMIZED_TELEMETRY": "False", "LANGSMITH_TRACING": "false"}


def extracted(body):
    """What a capable model would reply, in the form that each library asks for."""
    said = re.findall(r"I love ([\w ]+ number \d+)\.", json.dumps(body["messages"]))[-1]
    if body["model"] == "mem0":
        return {"memory": [{"id": "0", "text": f"Loves {said}"}]}
    if body["model"] == "langmem":
        call = {"name": "Memory", "arguments": json.dumps({"content": f"Loves {said}"})}
        return Reply(tool_calls=[{"id": "1", "type": "function", "function": call}])
    return reading(taste(f"I love {said}.", said))


def contend(name, step, folder, server, start, stop):
    python = sys.executable if name == "penchant" else ROOT / ".venv-peers/bin/python"
    paths = os.pathsep.join(
        [str(ROOT), str(ROOT / "tests"), str(Path(penchant.__file__).parents[1])]
    )
    command = [
        python,
        "-m",
        "benchmarks.contenders",
        name,
        step,
        folder / name,
        server.url,
        start,
        stop,
    ]
    environment = os.environ | QUIET | {"PYTHONPATH": paths, "MEM0_DIR": str(folder / "mem0")}
    done = subprocess.run([*map(str, command)], env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def prompt_tokens(server):
    """The mean over a library's calls, with the schema or tools that it sends."""
    tokenizer = Tokenizer.from_file(
        hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json")
    )
    bodies = [body for kind in server.requests.values() for body in kind]
    server.requests.clear()

    def text(body):
        shapes = [
            json.dumps(body[key], separators=",:")
            for key in ("tools", "response_format")
            if key in body
        ]
        return "\n".join([*(message["content"] for message in body["messages"]), *shapes])

    return np.mean([len(tokenizer.encode(text(body))) for body in bodies])


def table(people, times, tokens):
    title = f"{people:,} people with 100 preferences each: ms without embedding, median / 95th"
    shown = Table("", *NAMES, "better peer / ours", title=title)
    for step in times["penchant"]:
        own = [1000 * np.percentile(np.array(times[name][step])[:, 0], [50, 95]) for name in NAMES]
        cells = [*own, np.minimum(own[1], own[2]) / own[0]]
        shown.add_row(step, *(f"{median:.2f} / {tail:.2f}" for median, tail in cells))
    for step in ("recall, warm", "learn"):
        spent = (1000 * np.median(np.array(times[name][step])[:, 1]) for name in NAMES)
        shown.add_row(f"embedding in {step}", *(f"{one:.2f}" for one in spent))
    empty = (sum(row[2] for rows in times[name].values() for row in rows) for name in NAMES)
    shown.add_row("calls that came back empty", *map(str, empty))
    ratio = min(tokens["mem0"], tokens["langmem"]) / tokens["penchant"]
    shown.add_row("prompt tokens", *(f"{tokens[name]:.0f}" for name in NAMES), f"{ratio:.2f}")
    return shown


def main(people: list[int] = (100, 1000)):
    with tempfile.TemporaryDirectory() as scratch, ChatServer() as server:
        server.script(reading=[extracted], text=[extracted])
        folder, filled = Path(scratch), 0
        for count in sorted(people):
            with ThreadPoolExecutor(2) as pool:
                jobs = [
                    pool.submit(contend, n, "fill", folder, server, filled, count) for n in NAMES
                ]
                for job in jobs:
                    job.result()
            times, tokens = {}, {}
            for name in NAMES:
                times[name] = json.loads(contend(name, "measure", folder, server, filled, count))
                tokens[name] = prompt_tokens(server)
            Console(width=110).print(table(filled := count, times, tokens))
        server.shutdown()


if __name__ == "__main__":
    typer.run(main)
