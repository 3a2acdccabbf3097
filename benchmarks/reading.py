"""Messages read a second by the local reader: `python -m benchmarks.reading LAPS_FOLDER`."""

import time
from pathlib import Path

import anyio
import typer

from penchant.language.readers.local import LocalReader
from penchant.simulators.users.chats import read_laps

MESSAGES = 1_000


async def measure(messages: list[tuple[str, str]], *, batched: bool) -> float:
    reader = LocalReader()
    await reader.read("The first reading loads the network.")
    started = time.perf_counter()
    await reader.prepare(messages if batched else [])
    for text, asked in messages:
        await reader.read(text, asked=asked)
    return len(messages) / (time.perf_counter() - started)


def main(data: Path) -> None:
    every = {message.text: message for session in read_laps(data) for message in session.messages}
    messages = list(every.values())[:: len(every) // MESSAGES or 1][:MESSAGES]
    for name, own in (("alone", [(text, "") for text, _ in messages]), ("with asked", messages)):
        for batched in (False, True):
            rate = anyio.run(lambda own=own, batched=batched: measure(own, batched=batched))
            print(f"{name}, {'in a batch' if batched else 'one by one'}: {rate:.0f} a second")


if __name__ == "__main__":
    typer.run(main)
