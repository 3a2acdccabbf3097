"""Paused turns, in SQLite."""

from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver

from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.database import connect, scrub, threaded


class SqliteCheckpoints(ThreadedSaver, SqliteSaver):
    def __init__(self, home: Path) -> None:
        super().__init__(connect(home / "checkpoints.sqlite3"))
        # Enough to outlive a killed process. After a power cut, the question has expired.
        self.conn.execute("PRAGMA synchronous = NORMAL")
        self.setup()

    @threaded
    def scrub(self, gone: str | None) -> None:
        latest = {s.config["configurable"]["thread_id"]: s for s in reversed([*self.list(None)])}
        for thread, saved in latest.items():
            if not saved.checkpoint["channel_values"].get("question"):
                self.delete_thread(thread)
        with self.lock:
            scrub(self.conn)

    def close(self) -> None:
        with self.lock:
            self.conn.close()
