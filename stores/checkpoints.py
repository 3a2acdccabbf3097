"""Paused turns, in SQLite."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.sqlite import SqliteSaver

from penchant.stores.database import connect, scrub, threaded


class Checkpoints(SqliteSaver):
    """LangGraph's saver, run in threads. Its async twin is tied to one event loop; this is not."""

    def __init__(self, home: Path) -> None:
        super().__init__(connect(home / "checkpoints.sqlite3"))
        # Enough to outlive a killed process. After a power cut, the question has expired.
        self.conn.execute("PRAGMA synchronous = NORMAL")
        self.setup()

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await threaded(self.get_tuple)(config)

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await threaded(self.put)(*args, **kwargs)

    async def aput_writes(
        self, config: RunnableConfig, writes: Any, task_id: str, task_path: str = ""
    ) -> None:
        await threaded(self.put_writes)(config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await threaded(self.delete_thread)(thread_id)

    async def alist(
        self, config: RunnableConfig | None, **filters: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for saved in await threaded(lambda: [*self.list(config, **filters)])():
            yield saved

    @threaded
    def scrub(self) -> None:
        """Leave nothing of deleted threads, or of finished ones whose process died too soon."""
        latest = {s.config["configurable"]["thread_id"]: s for s in reversed([*self.list(None)])}
        for thread, saved in latest.items():
            if not saved.checkpoint["channel_values"].get("question"):
                self.delete_thread(thread)
        with self.lock:
            scrub(self.conn)

    def close(self) -> None:
        with self.lock:
            self.conn.close()
