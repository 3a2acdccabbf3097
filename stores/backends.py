"""Open the embedded stores or the shared ones."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from langgraph.checkpoint.base import BaseCheckpointSaver

from penchant.stores.feed import Feed, LocalFeed
from penchant.stores.ledger import Ledger
from penchant.stores.redis.checkpoints import RedisCheckpoints
from penchant.stores.redis.ledger import RedisLedger
from penchant.stores.redis.space import RedisSpace
from penchant.stores.redis.streams import Inbox, RedisFeed
from penchant.stores.sqlite.checkpoints import SqliteCheckpoints
from penchant.stores.sqlite.ledger import SqliteLedger
from penchant.stores.vectors.folder import FolderIndex
from penchant.stores.vectors.index import VectorIndex
from penchant.stores.vectors.server import ServerIndex


class Stores(NamedTuple):
    ledger: Ledger
    checkpointer: BaseCheckpointSaver[Any]
    vectors: VectorIndex
    feed: Feed
    inbox: Inbox | None = None
    """None where events go straight to the ledger."""


def open_stores(
    opened: ExitStack,
    *,
    home: Path,
    namespace: str,
    redis_url: str | None,
    accept_redis_risk: bool,
    chroma_url: str | None,
    checkpointer: BaseCheckpointSaver[Any] | None,
    fingerprint: Callable[[], str],
) -> Stores:
    """`opened` closes them. With Redis, nothing is kept in `home`."""
    if redis_url:
        space = opened.enter_context(closing(RedisSpace(redis_url, namespace)))
        space.check(accept_risk=accept_redis_risk)
        saver = RedisCheckpoints(space) if checkpointer is None else checkpointer
        shared = opened.enter_context(closing(RedisLedger(space)))
        stores = Stores(shared, saver, VectorIndex(), RedisFeed(space), Inbox(space))
    else:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "locks" / "setup"):
            ledger = opened.enter_context(
                closing(SqliteLedger(home, namespace, feed := LocalFeed()))
            )
            if checkpointer is None:
                checkpointer = opened.enter_context(closing(SqliteCheckpoints(home)))
        stores = Stores(ledger, checkpointer, FolderIndex(home, ledger, fingerprint), feed)
    if chroma_url:
        stores = stores._replace(
            vectors=ServerIndex(chroma_url, namespace, stores.ledger, fingerprint)
        )
    opened.callback(stores.vectors.close)
    return stores
