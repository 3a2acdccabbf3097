"""Where each person's trained adapter is kept: under their key, which any erasure replaces."""

import hashlib
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from penchant.stores.database import threaded
from penchant.stores.ledger import Ledger


class Adapters:
    def __init__(self, home: Path, namespace: str, redis_url: str | None, ledger: Ledger) -> None:
        server = urlsplit(redis_url or "")
        store = repr((namespace, server.netloc.rpartition("@")[2], server.path))
        self._root = home / "adapters" / hashlib.sha256(store.encode()).hexdigest()[:16]
        self._ledger = ledger

    @threaded
    def of(self, key: str | None) -> Path | None:
        return self._root / key if key and (self._root / key).is_dir() else None

    @threaded
    def install(self, key: str, trained: Path) -> Path:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        arriving = shutil.copytree(trained, self._root / f"{key}.new", dirs_exist_ok=True)
        shutil.rmtree(self._root / key, ignore_errors=True)
        return Path(arriving).rename(self._root / key)

    def sweep(self) -> None:
        """Delete those of people who were forgotten, here or by a worker on another machine."""
        folders = list(self._root.glob("*"))
        living = self._ledger.living([one.stem for one in folders]) if folders else set()
        for folder in folders:
            if folder.stem not in living:
                shutil.rmtree(folder)
