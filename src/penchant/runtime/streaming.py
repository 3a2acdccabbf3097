"""A call that reports its tokens, as a stream."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from penchant.domain.turns import Turn


async def tokens_then_turn(
    call: Callable[..., Coroutine[Any, Any, Turn]],
) -> AsyncGenerator[str | Turn, None]:
    """The call runs on by itself, so a slow consumer does not hold the person's lock."""
    loop, tokens = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def on_token(token: str) -> None:
        if running.done():
            raise ConnectionAbortedError("Nobody is reading the stream.")
        if token:
            loop.call_soon_threadsafe(tokens.put_nowait, token)

    running = asyncio.create_task(call(on_token=on_token))
    running.add_done_callback(lambda _: tokens.put_nowait(None))
    try:
        streamed = False
        while token := await tokens.get():
            streamed = True
            yield token
        turn = await running
        if turn.text and not streamed:
            yield turn.text
        yield turn
    finally:
        running.cancel()
        await asyncio.wait([running])
