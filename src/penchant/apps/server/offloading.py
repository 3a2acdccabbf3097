"""Serve a large request on an event loop of its own, so that parsing it holds up nobody else."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

LARGE_BYTES = 50_000
LONG_REPLIES = ("/v1/export", "/v1/history", "/v1/catalogue")
AT_ONCE = 8


class Offloading:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._limiter = app, CapacityLimiter(AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _is_large(scope):
            await self._app(scope, receive, send)
            return
        loop = asyncio.get_running_loop()

        def here(function: Callable[..., Any]) -> Callable[..., Awaitable[Any]]:
            """The connection belongs to the server's loop."""
            return lambda *given: asyncio.wrap_future(
                asyncio.run_coroutine_threadsafe(function(*given), loop)
            )

        async def serve() -> None:
            await self._app(scope, here(receive), here(send))

        await to_thread.run_sync(lambda: asyncio.run(serve()), limiter=self._limiter)


def _is_large(scope: Scope) -> bool:
    """MCP's sessions are tied to the server's loop, so only the API's calls can leave it."""
    headers, path = Headers(scope=scope), scope["path"].removeprefix(scope.get("root_path", ""))
    large = "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGE_BYTES
    return path in LONG_REPLIES or (large and path.startswith("/v1/"))
