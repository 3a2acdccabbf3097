"""Recall what bears on a text, for a prompt."""

from collections.abc import Collection
from dataclasses import replace

from penchant.beliefs.evidence import Occasion
from penchant.beliefs.preferences import as_preference
from penchant.beliefs.relevance import MANNER, Shelf
from penchant.beliefs.standards import Held
from penchant.language.briefing import Recall, briefed, lines_of
from penchant.nodes.services import Services
from penchant.rubrics import common
from penchant.stores.database import store_errors
from penchant.stores.people import Person, Shelved

RECALLED = 8
CONTEXTS_KEPT = 16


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
    shelved = await shelve(person, services)
    shelved.used = True
    if shelved.shelf:
        vectors = await services.people.vectors(person, [text])
        preferences = shelved.shelf.find(vectors[text], most, cited, vectors) or ()
        found = replace(found, preferences=tuple(preferences))
    if writing:
        held = await rubric_for(person, occasion.context, services)
        found = replace(found, criteria=tuple(map(as_preference, held)))
        if len(shelved.rubrics) < CONTEXTS_KEPT:
            shelved.rubrics[occasion.context] = found.criteria
    if writing and memory.standards.procedures:
        vectors = await services.people.vectors(person, [occasion.request])
        if steps := memory.standards.procedure(occasion.request, occasion.context, vectors):
            found = replace(found, plan=tuple(steps.standard.text.splitlines()))
    return briefed(found, memory, shelved.lines)


def recall_at_once(user: str, occasion: Occasion, most: int, services: Services) -> Recall | None:
    """`recall` with no lock and no event loop, if what is shelved is all that it takes."""
    person = services.people.cached(user)
    shelved = person and person.shelved
    if not person or not shelved or not shelved.holds(person.version, services.clock()):
        return None
    standards = person.memory.standards
    criteria = shelved.rubrics.get(occasion.context) if standards else ()
    if criteria is None or standards.procedures or services.pooling:
        return None
    with store_errors():
        since = services.ledger.changes_now(user, person.key, shelved.version)
    if since.whole or since.evidence or since.unread:
        return None
    shelved.used, shelf = True, shelved.shelf
    found = shelf.find(services.embedder.embed_now(occasion.wording), most) if shelf else []
    if found is None:
        return None
    return briefed(Recall(preferences=(*found,), criteria=criteria), person.memory, shelved.lines)


async def shelve(person: Person, services: Services) -> Shelved:
    """Lay out the person's preferences, unless they are already. It takes their lock."""
    memory, earlier, now = person.memory, person.shelved, services.clock()
    if earlier and earlier.holds(person.version, now):
        return earlier
    shelved = Shelved(version=person.version, made=now)
    # A person of whom nothing is known costs no embedding.
    if memory.statements or memory.scopes:
        # A plain dict, as it is read hundreds of times.
        vectors = person.vectors | await services.embedder.embed(MANNER)
        shelved.shelf = Shelf(memory, vectors, now)
        shelved.lines = lines_of(shelved.shelf.tastes, memory, earlier.lines if earlier else {})
    person.shelved = shelved
    return shelved


async def rubric_for(person: Person, context: str, services: Services) -> list[Held]:
    own = person.memory.standards
    counts = await services.ledger.tally(person.user, common.IDS) if services.pooling else {}
    return own.rubric(context) + (common.borrowed(counts, own, context) if counts else [])
