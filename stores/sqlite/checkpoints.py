"""Paused turns, in SQLite."""

import logging
import sqlite3
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver

from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.database import Database, threaded

log = logging.getLogger("penchant")


class SqliteCheckpoints(ThreadedSaver, SqliteSaver):
    def __init__(self, home: Path) -> None:
        # Enough to outlive a killed process. After a power cut, the question has expired.
        self._database = Database(home / "checkpoints.sqlite3", "PRAGMA synchronous = NORMAL")
        try:
            self._start()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                raise
            log.warning("checkpoints.sqlite3 was damaged, so its open questions have expired.")
            self._database.disconnect()
            for path in home.glob("checkpoints.sqlite3*"):
                path.unlink()
            self._start()

    def _start(self) -> None:
        SqliteSaver.__init__(self, self._database.connection)
        self.lock = self._database.mutex
        self.setup()
        self.get_tuple({"configurable": {"thread_id": ""}})

    @property
    def conn(self) -> sqlite3.Connection:
        return self._database.connection

    @conn.setter
    def conn(self, _: sqlite3.Connection) -> None:
        """The database keeps the connection, as it replaces it after a fork."""

    @threaded
    def scrub(self, gone: str | None) -> None:
        latest = {s.config["configurable"]["thread_id"]: s for s in reversed([*self.list(None)])}
        for thread, saved in latest.items():
            if not saved.checkpoint["channel_values"].get("question"):
                self.delete_thread(thread)
        self._database.compact()

    def close(self) -> None:
        self._database.close()
