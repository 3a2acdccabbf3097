"""One namespace's share of a Redis server: the connection, and the names of its keys."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from redis import Redis, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from penchant.errors import InvalidInputError, StoreError
from penchant.stores.encoding import check_format
from penchant.stores.schema import FORMAT


class RedisSpace:
    """The client is the blocking one, run in threads, as the async one serves a single loop."""

    def __init__(self, url: str, namespace: str) -> None:
        self.url = url = _plain(url)
        # Quoted, a namespace has no ":" to reach into another, and no "*" to match one.
        self.prefix = f"penchant:{quote(namespace, safe='')}:"
        try:
            self.redis: Any = Redis.from_url(
                url,
                socket_connect_timeout=3,
                socket_timeout=10,
                max_connections=1_000,
                # One more try replaces a connection that a restart has broken.
                retry=Retry(NoBackoff(), 1),
            )
        except ValueError as error:
            raise InvalidInputError(f"redis_url is not usable: {error}") from error
        self._log_is_stale = False

    def check(self, *, accept_risk: bool) -> None:
        if not accept_risk and (risks := self._risks()):
            raise StoreError(
                f"This Redis can lose what it has acknowledged. Set {' and '.join(risks)}; or pass "
                "accept_redis_risk=True, or set PENCHANT_ACCEPT_REDIS_RISK=1."
            )
        stored = int(self.redis.get(self.key("format")) or 0)
        check_format(stored, "The store in Redis")
        if stored < FORMAT:
            self.redis.set(self.key("format"), FORMAT)

    def _risks(self) -> list[str]:
        """The settings that it needs and lacks, as far as it will tell."""
        told = self._told(self.redis.info, "persistence") | self._told(self.redis.info, "memory")
        told |= self._told(self.redis.config_get, "appendfsync")
        evicts = told.get("maxmemory") and told["maxmemory_policy"] != "noeviction"
        lacking = {
            "appendonly yes": told.get("aof_enabled") == 0,
            "appendfsync always": told.get("appendfsync") in ("everysec", "no"),
            "maxmemory-policy noeviction": evicts,
        }
        return [setting for setting, lacks in lacking.items() if lacks]

    @staticmethod
    def _told(command: Callable[[str], dict[str, Any]], topic: str) -> dict[str, Any]:
        """Managed servers often deny INFO and CONFIG."""
        with suppress(ResponseError):
            return command(topic)
        return {}

    def rewrite_log(self, *, due: bool = False) -> None:
        """Have the append-only file written afresh if that is due, once no other rewrite runs."""
        self._log_is_stale |= due
        if not self._log_is_stale:
            return
        state = self._told(self.redis.info, "persistence")
        if not state.get("aof_rewrite_in_progress"):
            self._log_is_stale = False
            if state.get("aof_enabled"):
                with suppress(ResponseError):
                    self.redis.bgrewriteaof()

    def key(self, *parts: str) -> str:
        return self.prefix + ":".join(parts)

    def person(self, user: str, *parts: str) -> str:
        return self.key("person", hashlib.sha256(user.encode()).hexdigest()[:32], *parts)

    def close(self) -> None:
        self.redis.close()


def _plain(url: str) -> str:
    """The URL without the options that would change the shape of replies."""
    address, _, query = url.partition("?")
    kept = [pair for pair in parse_qsl(query) if pair[0] not in ("protocol", "decode_responses")]
    return f"{address}?{urlencode(kept)}" if kept else address
