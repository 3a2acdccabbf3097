"""Run the HTTP server, or a worker, until told to stop."""

import asyncio
import gc
import logging
import secrets
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

import anyio

from penchant import InvalidInputError, Option, Penchant
from penchant.apps.display import console

HOST = "127.0.0.1"
COLLECT_AFTER = 50_000
"""In new objects."""
SWITCH_SECONDS = 0.0002
"""A small call passes between threads several times, and waits this long behind a busy one."""


def serve(
    agent: Penchant, port: int, token: str | None, catalogue: Sequence[Option], user: str
) -> None:
    try:
        import uvicorn

        from penchant.apps.server.app import create_app
    except ImportError as error:
        raise InvalidInputError("The server needs the extra: pip install '.[serve]'.") from error

    made = secrets.token_urlsafe(24) if token is None else None
    app = create_app(agent, made or token or "", catalogue, user)
    with socket.create_server((HOST, port), backlog=2048) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        console.print(
            f"Penchant is at {address}" + (f"#token={made}" if made else ""), soft_wrap=True
        )
        if made:
            console.print(f"Token: {made}", soft_wrap=True)
        # An access log would keep people's ids after they are forgotten.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, timeout_graceful_shutdown=3
        )
        # Once it has stopped, uvicorn raises the signal again: the agent must still be closed.
        signal.signal(signal.SIGTERM, lambda *_: None)
        sys.setswitchinterval(SWITCH_SECONDS)
        # Everyone waits during a collection, so it need not look through what is loaded by now.
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


async def work(agent: Penchant, reclaim_after: float) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    # The event loop's own signal handlers do not exist on Windows.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with anyio.create_task_group() as group:
        group.start_soon(lambda: agent.awork(reclaim_after=reclaim_after))
        console.print("The worker is waiting for events.")
        await stop.wait()
        group.cancel_scope.cancel()
