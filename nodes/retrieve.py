"""Gather the beliefs that bear on a request."""

from dataclasses import replace

from penchant.beliefs.evidence import Claim, Evidence, Occasion, Stance
from penchant.beliefs.outlook import Outlook, look
from penchant.beliefs.statements import Said
from penchant.beliefs.turns import TurnRecord
from penchant.language import kinds
from penchant.language.grounding import ground, read_in_view
from penchant.language.linking import Linker
from penchant.language.passages import clause_at
from penchant.language.reader import Reader
from penchant.nodes.state import Services, State
from penchant.nodes.update_drift import store
from penchant.stores.people import Person, texts_of

SURE_IN_PASSING = 0.8
"""How sure a taste must be to be kept when it is mentioned in a request."""
HINT = 0.7
"""How sure a wish can be that names nothing in view."""


async def retrieve(state: State, services: Services) -> State:
    user, record = state["user"], state["record"]
    person = await services.people.load(user)
    asked_for, tastes = await read_request(record, services)
    if not record.asked:
        if tastes:
            await store(user, person, tastes, services)
        occasion = record.occasion
        options = await kinds.asked_for(occasion.request, occasion.options, services.embedder)
        if asked_for.best and asked_for.best not in options:
            options = ()
        aside = asked_for.one_off or asked_for.wanted is not None
        occasion = replace(occasion, options=options or occasion.options, aside=aside)
        record = replace(record, occasion=occasion)
    answers = [person.memory.evidence.get(asked.question.id) for asked in record.asked]
    wishes = [asked_for, *filter(None, answers)]
    outlook = await outlook_for(person, record.occasion, wishes, services)
    return {
        "record": record,
        "person": person,
        "outlook": outlook,
        "allowed": record.occasion.options,
    }


async def read_request(record: TurnRecord, services: Services) -> tuple[Evidence, Evidence | None]:
    """What the request asks for this time, and any lasting taste that it mentions."""
    occasion = record.occasion
    reading = await read_in_view(occasion.request, occasion, None, services.reader)
    blank = Evidence(
        id=f"{record.id}/request", at=record.at, source="request", text=occasion.request
    )

    lasting = tuple([claim for claim in reading.claims if await _lasts(claim, services.reader)])
    for_now = tuple(claim for claim in reading.claims if claim not in lasting)
    passing = replace(reading, agrees=None, wants_none=False, claims=for_now)
    asked_for = await ground(
        replace(blank, occasion=occasion), passing, None, services.reader, services.embedder
    )
    tastes = replace(blank, claims=lasting, change=reading.change, turn_id=record.id)
    return replace(asked_for, accepted=None), tastes if lasting else None


async def _lasts(claim: Claim, reader: Reader) -> bool:
    """Whether a claim in a request is about the person, and not only about what they want now."""
    if not claim.lasting or claim.stance.bound or claim.stance is Stance.STATED:
        return False
    if claim.stance is Stance.HARD_LIMIT:
        return True
    clause = clause_at(claim.quote, claim.start)
    return claim.sure >= SURE_IN_PASSING and not (await reader.read(clause)).request


async def outlook_for(
    person: Person, occasion: Occasion, wishes: list[Evidence], services: Services
) -> Outlook:
    """`wishes` are the request as read, then this turn's answers."""
    statements = person.memory.statements
    standing = [
        agreeing[-1]
        for book in (statements.tastes, statements.limits)
        for agreeing in book.values()
    ]
    said = [one for one in standing if one.claim.value in occasion.traits]
    said += [Said(c, w) for w in wishes for c in w.claims if c.value and c.stance.bound]
    loose = [one for one in standing if one.claim.value is None]
    # "Something healthy" is a hint, and what the person is known to choose outweighs it.
    loose += [
        Said(replace(claim, sure=min(claim.sure, HINT if claim.stance.positive else 1)), wishes[0])
        for claim in wishes[0].claims
        if claim.value is None and not claim.stance.bound
    ]
    if loose:
        linker = Linker(occasion.traits, services.reader, services.embedder)
        linked = await linker.link([one.claim for one in loose], person.vectors)
        said += [
            Said(c, one.evidence) for one, found in zip(loose, linked, strict=True) for c in found
        ]
    # A person of whom nothing is known costs no embedding.
    needed = texts_of(occasion) if person.memory.scopes else [occasion.wording] * bool(said)
    vectors = await services.people.vectors(person, needed)
    return look(person.memory, occasion, vectors, services.clock(), said, wishes)
