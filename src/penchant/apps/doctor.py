"""Try each thing that the settings name, and say what is wrong. It stores nothing of anyone's."""

import asyncio
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from penchant import ModelError, Penchant
from penchant.apps.display import console, plain
from penchant.language import prompts
from penchant.language.chat import Chat
from penchant.language.embedder import Embedder
from penchant.language.readers import reported
from penchant.language.readers.local import LocalReader
from penchant.runtime.settings import Settings
from penchant.stores.redis.space import RedisSpace
from penchant.stores.vectors.index import chroma_settings

SAMPLE = "I love jazz."

Check = Callable[[], str]


def diagnose(**given: Any) -> bool:
    """Print a line for each check, and return whether all passed."""
    passed = True
    for name, check in _checks(given):
        try:
            mark, found = plain("ok     ", "green"), check()
        except Exception as error:
            mark, found, passed = plain("FAILED ", "bold red"), str(error) or repr(error), False
        console.print(mark + plain(f"{name}: {found}"), soft_wrap=True)
    return passed


def _checks(given: dict[str, Any]) -> Iterator[tuple[str, Check]]:
    local = {name: value for name, value in os.environ.items() if "MODEL" not in name}
    settings = Settings.resolve(local, **given | {"model": None})
    if settings.redis_url:
        yield "Redis", partial(_redis, settings.redis_url, settings)
    else:
        yield "store", partial(_home, settings.home)
    if settings.chroma_url:
        yield "Chroma", partial(_chroma, settings.chroma_url)
    yield "embedder", _embedder
    yield "local reader", _local_reader
    yield "reader of hints", _hints
    for role in ("assistant", "judge", "reader"):
        if Settings.model_named(os.environ, role, given):
            yield f"{role} model", partial(_model, role, given)


def _embedder() -> str:
    (embedder := Embedder()).compute([SAMPLE])
    return f"it gives {len(embedder.query_now(SAMPLE))} numbers a text"


def _home(home: Path) -> str:
    with Penchant(home=home, environment={}) as agent, tempfile.TemporaryFile(dir=home):
        agent.export("(health check)")
    return f"{home} opens, and can be written"


def _redis(url: str, settings: Settings) -> str:
    with closing(RedisSpace(url, settings.namespace)) as space:
        space.check(accept_risk=settings.accept_redis_risk)
        space.redis.eval("return 1", 0)
    return "it answers, and runs scripts"


def _chroma(url: str) -> str:
    import chromadb

    return f"version {chromadb.HttpClient(url, settings=chroma_settings()).get_version()} answers"


def _local_reader() -> str:
    if not asyncio.run(LocalReader().read(SAMPLE)).claims:
        raise ModelError(f"It found no taste in {SAMPLE!r}. Install Penchant again.")
    return "it reads"


def _hints() -> str:
    asyncio.run(LocalReader().weigh_hint(SAMPLE, [SAMPLE]))
    return "it is downloaded, and loads"


def _model(role: str, given: dict[str, Any]) -> str:
    model = Settings.model(os.environ, role, given)
    assert model is not None
    chat, shape = Chat(model, role), reported.shape_for(SAMPLE, reported.FLAGS)
    reply = asyncio.run(chat.fill(shape, prompts.READ, prompts.data(text=SAMPLE)))
    reading = reported.borne_out(SAMPLE, SAMPLE, reply.tastes, reply.flags)
    if role == "reader" and not (reading and reading.claims):
        raise ModelError(f"It found no taste in {SAMPLE!r}. The local reader would do better.")
    return f"it gives structured replies, by {chat.method}"
