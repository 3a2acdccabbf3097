"""A LangGraph checkpointer for plain Redis: one hash for each thread, made for short threads."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_id,
    get_checkpoint_metadata,
)

from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.database import threaded
from penchant.stores.redis.space import RedisSpace

LIFETIME = 8 * 24 * 3600
OWNER = b"[]"
"""The field that names the set of the person's threads. The others are paths, as JSON lists:
[namespace, id] for a checkpoint, and [namespace, id, task, index] for a write."""


class RedisCheckpoints(ThreadedSaver):
    def __init__(self, space: RedisSpace) -> None:
        super().__init__()
        self._space, self._redis = space, space.redis

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, namespace = _place(config)
        saved = [checkpoint, get_checkpoint_metadata(config, metadata), get_checkpoint_id(config)]
        key, steps = self._key(thread), self._redis.pipeline()
        steps.hset(key, json.dumps([namespace, checkpoint["id"]]), self._packed(saved))
        if isinstance(user := checkpoint["channel_values"].get("user"), str):
            own = self._space.person(user, "checkpoints")
            steps.hset(key, OWNER, own).sadd(own, key).expire(own, LIFETIME)
        steps.expire(key, LIFETIME).execute()
        return _config(thread, namespace, checkpoint["id"])

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        thread, namespace = _place(config)
        key, steps = self._key(thread), self._redis.pipeline()
        for index, (channel, value) in enumerate(writes):
            path = namespace, get_checkpoint_id(config), task_id, WRITES_IDX_MAP.get(channel, index)
            # An error, interrupt or resume replaces the last; a plain write is made once.
            write = steps.hset if channel in WRITES_IDX_MAP else steps.hsetnx
            write(key, json.dumps(path), self._packed([task_path, channel, value]))
        steps.expire(key, LIFETIME).execute()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread, namespace = _place(config)
        return next(self.list(_config(thread, namespace, get_checkpoint_id(config))), None)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        wanted, prefix = config["configurable"] if config else {}, self._key("")
        everyone = (
            key.decode().removeprefix(prefix) for key in self._redis.scan_iter(f"{prefix}*")
        )
        threads = [str(wanted["thread_id"])] if "thread_id" in wanted else everyone
        last = get_checkpoint_id(before) if before else None
        found = (
            saved
            for thread in threads
            for saved in self._saved(thread, wanted)
            if not last or saved.checkpoint["id"] < last
            if all(saved.metadata.get(name) == value for name, value in (filter or {}).items())
        )
        return islice(found, limit)

    def delete_thread(self, thread_id: str) -> None:
        key, steps = self._key(str(thread_id)), self._redis.pipeline(transaction=False)
        if own := self._redis.hget(key, OWNER):
            steps.srem(own, key)
        steps.delete(key).execute()

    @threaded
    def scrub(self, gone: str | None) -> None:
        if gone is not None:
            own = self._space.person(gone, "checkpoints")
            self._redis.delete(own, *self._redis.smembers(own))

    def _saved(self, thread: str, wanted: Mapping[str, Any]) -> Iterator[CheckpointTuple]:
        """The thread's checkpoints, latest first."""
        fields = self._redis.hgetall(self._key(thread))
        by_path = {tuple(json.loads(field)): body for field, body in fields.items()}
        paths = sorted((p for p in by_path if len(p) == 2), key=lambda p: p[1], reverse=True)
        for namespace, checkpoint_id in paths:
            if wanted.get("checkpoint_ns") not in (None, namespace):
                continue
            if wanted.get("checkpoint_id") not in (None, checkpoint_id):
                continue
            checkpoint, metadata, parent = self._unpacked(by_path[namespace, checkpoint_id])
            writes = [
                (self._unpacked(body), path[2:])
                for path, body in by_path.items()
                if len(path) == 4 and path[:2] == (namespace, checkpoint_id)
            ]
            writes.sort(key=lambda write: (write[0][0], write[1]))
            yield CheckpointTuple(
                _config(thread, namespace, checkpoint_id),
                checkpoint,
                metadata,
                _config(thread, namespace, parent) if parent else None,
                [(task, channel, value) for (_, channel, value), (task, _) in writes],
            )

    def _key(self, thread: str) -> str:
        return self._space.key("checkpoint", thread)

    def _packed(self, value: object) -> bytes:
        sort, body = self.serde.dumps_typed(value)
        return sort.encode() + b" " + body

    def _unpacked(self, packed: bytes) -> Any:
        sort, _, body = packed.partition(b" ")
        return self.serde.loads_typed((sort.decode(), body))


def _place(config: RunnableConfig) -> tuple[str, str]:
    settings = config["configurable"]
    return str(settings["thread_id"]), settings.get("checkpoint_ns", "")


def _config(thread: str, namespace: str, checkpoint_id: str | None) -> RunnableConfig:
    place = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
    return {"configurable": place}
