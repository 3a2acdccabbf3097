"""One namespace's share of a Redis server: the connection, and the names of its keys."""

import hashlib
import logging
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from redis import Redis, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from penchant.errors import InvalidInputError
from penchant.stores.encoding import check_format
from penchant.stores.schema import FORMAT

log = logging.getLogger("penchant")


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

    def check_format(self) -> None:
        stored = self.redis.set(self.key("format"), FORMAT, nx=True, get=True)
        check_format(int(stored or FORMAT), "The store in Redis")
        if int(stored or FORMAT) < FORMAT:
            self.redis.set(self.key("format"), FORMAT)

    def check(self) -> None:
        self.check_format()
        for risk in self.risks():
            log.warning(risk)

    def risks(self) -> list[str]:
        """The settings by which it may lose what it was given, as far as it will tell."""
        info = {}
        # Managed servers often deny INFO.
        with suppress(ResponseError):
            info = self.redis.info("persistence") | self.redis.info("memory")
        risks = []
        if info.get("aof_enabled") == 0:
            risks.append("Redis has appendonly off, so a crash loses what was learned lately.")
        if info.get("maxmemory") and info.get("maxmemory_policy", "").startswith("allkeys"):
            risks.append("Redis may evict people's evidence. Set maxmemory-policy to noeviction.")
        return risks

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
