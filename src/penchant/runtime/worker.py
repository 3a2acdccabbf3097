"""Take events from the Redis stream, as one of a consumer group, until cancelled."""

import logging
import uuid
from typing import Any

import anyio
from faststream import AckPolicy
from faststream.message import StreamMessage
from faststream.redis import RedisBroker, RedisStreamMessage, StreamSub
from redis import RedisError

from penchant.errors import StoreError
from penchant.runtime import events
from penchant.runtime.engine import Engine
from penchant.stores.redis.streams import GROUP, Inbox

BATCH = 32
ROUND_SECONDS = 2.0

log = logging.getLogger("penchant")


async def work(engine: Engine, reclaim_after: float) -> None:
    while True:
        try:
            await (
                _consume(engine, engine.inbox, reclaim_after) if engine.inbox else _tend(engine, [])
            )
        except (StoreError, RedisError, OSError) as error:
            log.warning("The worker will try again: %s", error)
        await anyio.sleep(ROUND_SECONDS / 2)


async def _consume(engine: Engine, inbox: Inbox, reclaim_after: float) -> None:
    async def handle(message: RedisStreamMessage) -> None:
        raw: Any = message.raw_message
        try:
            await events.take(engine, inbox, zip(raw["message_ids"], raw["data"], strict=True))
        except StoreError as error:
            log.warning("Events are left to be claimed again: %s", error)

    async def undecoded(message: object) -> None:
        """Entries are plain JSON, not FastStream's envelope, and a bad one must reach `take`."""

    broker = RedisBroker(
        inbox.url, logger=log, log_level=logging.DEBUG, graceful_timeout=5, socket_timeout=10
    )
    subscribers = [
        broker.subscriber(
            stream=StreamSub(
                inbox.stream,
                group=GROUP,
                consumer=uuid.uuid4().hex,
                max_records=BATCH,
                min_idle_time=idle,
                polling_interval=500,
                batch=True,
            ),
            ack_policy=AckPolicy.MANUAL,
            parser=_raw,
            decoder=undecoded,
        )
        # One takes new entries. The other claims those that a dead worker had.
        for idle in (None, int(1000 * reclaim_after))
    ]
    for subscriber in subscribers:
        subscriber(handle)
    await inbox.tend()
    try:
        await broker.start()
        await _tend(engine, subscribers)
    finally:
        with anyio.CancelScope(shield=True):
            await broker.stop()


async def _raw(message: Any) -> Any:
    return StreamMessage(message, b"")


async def _tend(engine: Engine, subscribers: list[Any]) -> None:
    """See to words that a dead worker or a failed model left unread, while the subscribers run."""
    earlier: set[str] = set()
    while all(subscriber.running for subscriber in subscribers):
        waiting = set(await engine.services.ledger.people_with_unread())
        for user in waiting & earlier:
            await engine.backlog.settle(user, 0)
        earlier = waiting
        engine.backlog.expire_turns()
        await anyio.sleep(ROUND_SECONDS)
