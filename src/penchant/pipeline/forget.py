"""Erase a person, or some of their preferences, from every store."""

from collections.abc import Sequence

from anyio import to_thread

from penchant.beliefs.crowd import votes, weight_votes
from penchant.beliefs.preferences import preferences
from penchant.domain.evidence import Evidence, Unread
from penchant.domain.preferences import Preference
from penchant.domain.turns import TurnRecord
from penchant.pipeline.redact import redacted
from penchant.pipeline.services import Services
from penchant.stores.checkpoints import ThreadedSaver
from penchant.stores.database import threaded, to_the_end

UNFINISHED = "unfinished erasure"
"""The mark of a person whose rows are erased, while copies may remain."""


async def current(user: str, services: Services) -> list[Preference]:
    person = await services.people.load(user)
    return await to_thread.run_sync(preferences, person.memory, person.vectors, services.clock())


async def recount(user: str, services: Services) -> None:
    if not services.pooling:
        return
    cast = dict.fromkeys(votes(await current(user, services)), True)
    situations = (await services.people.load(user)).memory.learner.situations
    for (kind, _), track in sorted(situations.by_kind.items(), key=lambda pair: pair[1].tick):
        cast |= weight_votes(track.posterior, kind)
    if held := [ballot for ballot in cast if cast[ballot]]:
        await services.ledger.vote(user, held, cast.keys() - held)


async def forget_person(user: str, services: Services) -> None:
    key, ledger = await services.ledger.key(user), services.ledger
    await services.drop_threads(await ledger.threads(of=user))
    await ledger.unmark(user)
    await ledger.rewrite(user)
    await _drop_copies(user, key, services, whole=True)


async def forget(
    user: str,
    gone: Sequence[Preference],
    services: Services,
    asking: Evidence | None = None,
    instead: Evidence | None = None,
) -> None:
    """The words `asking` for it name what is forgotten, so `instead` is stored in their place."""
    person, earlier = await services.people.load(user), await services.ledger.turns(user)
    evidence, turns = await redacted(person, gone, earlier, asking, services)
    if len(turns) < len(earlier):
        threads = await services.ledger.threads(of=user)
        await services.drop_threads(sorted({*threads} - {turn.id for turn in turns}))
    unread = [one for one in person.unread if not asking or one.event.id != asking.id]
    await rewrite(user, [*evidence, *filter(None, [instead])], turns, unread, services)


async def rewrite(
    user: str,
    evidence: Sequence[Evidence],
    turns: Sequence[TurnRecord],
    unread: Sequence[Unread],
    services: Services,
) -> None:
    """Keep only these of the person, and drop all that was derived from the rest."""

    async def both() -> None:
        key = await services.ledger.key(user)
        await services.ledger.rewrite(user, evidence, turns, unread, [UNFINISHED])
        await finish_forgetting(user, services, key)

    await to_the_end(both())


async def finish_forgetting(user: str, services: Services, key: str | None = None) -> bool:
    """Do what is left of an erasure, and return whether anything was."""
    if not await services.ledger.marked(user, [UNFINISHED]):
        return False
    await _drop_copies(user, key, services, whole=False)
    await recount(user, services)
    await services.ledger.unmark(user, UNFINISHED)
    return True


async def _drop_copies(user: str, key: str | None, services: Services, *, whole: bool) -> None:
    """`key` is the one that the person had."""
    services.clear()
    await services.people.drop(user, key)
    await threaded(services.adapters.sweep)()
    await services.feed.erase(user)
    if isinstance(services.checkpointer, ThreadedSaver):
        await services.checkpointer.scrub(user if whole else None)
    await services.ledger.scrub()
