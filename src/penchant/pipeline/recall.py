"""Recall what bears on a text, for a prompt."""

from collections.abc import Collection
from dataclasses import replace

from anyio import to_thread

from penchant.beliefs.preferences import as_preference
from penchant.beliefs.relevance import MANNER, RecallIndex
from penchant.beliefs.standards import Held
from penchant.domain.evidence import Occasion
from penchant.language import probes
from penchant.language.memory_prompt import Recall, briefed, lines_of
from penchant.pipeline.services import Services
from penchant.rubrics import common
from penchant.stores.database import store_errors
from penchant.stores.people import Person, RecallCache

RECALLED = 8
CACHE_SECONDS = 3600
"""Beliefs fade with time, though little in this many seconds."""


async def recall(
    person: Person,
    occasion: Occasion,
    services: Services,
    *,
    most: int = RECALLED,
    cited: Collection[str] = (),
    in_hand: Collection[str] = (),
    writing: bool = True,
) -> Recall:
    """`in_hand` names unread words that the prompt has already."""
    memory, text = person.memory, occasion.wording
    found = Recall(unread=tuple(u.event.quote for u in person.unread if u.event.id not in in_hand))
    cache = await cache_for_recall(person, services)
    cache.used = True
    if cache.index:
        query = await services.embedder.query(text)
        preferences = cache.index.find(query, most, cited, person.vectors) or ()
        found = replace(found, preferences=tuple(preferences))
    if writing:
        held = await rubric_for_request(person, occasion, services)
        found = replace(found, criteria=tuple(map(as_preference, held)))
    if writing and memory.standards.procedures:
        vectors = await services.people.vectors(person, [occasion.request])
        if steps := memory.standards.procedure(occasion.request, occasion.context, vectors):
            found = replace(found, plan=tuple(steps.standard.text.splitlines()))
    return briefed(found, memory, cache.lines)


def recall_at_once(user: str, occasion: Occasion, most: int, services: Services) -> Recall | None:
    """`recall` with no lock and no event loop, if the cache is all that it takes."""
    person = services.people.cached(user)
    cache = person and person.recall_cache
    if not person or not cache or not cache.holds(person.version, services.clock()):
        return None
    if person.memory.standards or services.pooling:
        return None
    with store_errors():
        if not services.ledger.is_current(user, person.key, cache.version):
            return None
    cache.used, index = True, cache.index
    found = index.find(services.embedder.query_now(occasion.wording), most) if index else []
    if found is None:
        return None
    return briefed(Recall(preferences=(*found,)), person.memory, cache.lines)


async def cache_for_recall(person: Person, services: Services) -> RecallCache:
    """Lay out the person's preferences, unless they are already. It takes their lock."""
    memory, earlier, now = person.memory, person.recall_cache, services.clock()
    if earlier and earlier.holds(person.version, now):
        return earlier
    cache = RecallCache(version=person.version, ends=min(now + CACHE_SECONDS, memory.next_end))
    # A person of whom nothing is known costs no embedding.
    if memory.statements or memory.learner.situations:
        # A plain dict, as it is read hundreds of times.
        vectors = person.vectors | await services.embedder.embed(MANNER)
        cache.index = await to_thread.run_sync(
            RecallIndex, memory, vectors, now, services.embedder.needs
        )
        cache.lines = lines_of(cache.index.tastes, memory, earlier.lines if earlier else {})
    person.recall_cache = cache
    return cache


async def rubric_for(person: Person, context: str, services: Services) -> list[Held]:
    own = person.memory.standards
    counts = await services.ledger.tally(person.user, common.IDS) if services.pooling else {}
    return own.rubric(context) + (common.borrowed(counts, own, context) if counts else [])


async def rubric_for_request(person: Person, occasion: Occasion, services: Services) -> list[Held]:
    """Code gets only the criteria that the person added, or that were learned from code."""
    held = await rubric_for(person, occasion.context, services)

    def fitting() -> list[Held]:
        if not _is_for_code(occasion):
            return held
        learned_on = ((one, one.evidence and one.evidence[-1].occasion) for one in held)
        return [one for one, last in learned_on if one.pinned or (last and _is_for_code(last))]

    return held if all(one.pinned for one in held) else await to_thread.run_sync(fitting)


def _is_for_code(occasion: Occasion) -> bool:
    return probes.chances("request", [occasion.request])[0]["code"] > 0.5
