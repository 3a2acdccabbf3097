"""What Penchant's own checkpointers have in common."""

from collections.abc import AsyncIterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from penchant.stores.database import threaded


class ThreadedSaver(BaseCheckpointSaver[Any]):
    """A blocking saver, run in threads. An async one would be tied to one event loop."""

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

    async def scrub(self, gone: str | None) -> None:
        """Leave nothing of deleted threads, nor any that a killed process left of `gone`."""
        raise NotImplementedError
