"""Gather the beliefs that bear on a request."""

from dataclasses import replace

from penchant.beliefs import crowd
from penchant.beliefs.outlook import Outlook, look
from penchant.beliefs.statements import Said
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.turns import TurnRecord
from penchant.errors import InvalidInputError
from penchant.language import kinds, notes
from penchant.language.embedder import Embedder
from penchant.language.grounding import ground, read_in_view
from penchant.language.linking import Linker
from penchant.language.readers.base import Reader
from penchant.language.readers.passages import clause_at
from penchant.nodes.state import State
from penchant.nodes.update_drift import keeping, store
from penchant.pipeline.recall import recall
from penchant.pipeline.services import Services
from penchant.stores.people import Person, texts_of

SURE_IN_PASSING = 0.8
"""How sure a taste must be to be kept when it is mentioned in a request."""
HINT = 0.7
"""How sure a wish can be that names nothing in view."""


async def retrieve(state: State, services: Services) -> State:
    user, record = state["user"], state["record"]
    person = await services.people.load(user)
    if not record.occasion.options and not await services.writer_for(person):
        raise InvalidInputError(
            "A request needs options to choose among, or a chat model to write with. "
            "Pass options=[...] here, or model=... to Penchant."
        )
    reader = services.reader_for(user, person, patient=not record.role)
    if record.asked or record.role:
        # The words are stored already: on this turn's first pass, or as the host's message.
        asked_for, _ = await read_request(record, reader, services.embedder, keep=not record.role)
    else:
        async with keeping(user, person, _words(record), services):
            asked_for, tastes = await read_request(record, reader, services.embedder)
            if tastes:
                await store(user, person, tastes, services)
    if not record.asked:
        record = replace(record, occasion=await narrowed(asked_for, services.embedder))
    answers = [person.memory.evidence.get(asked.question.id) for asked in record.asked]
    wishes = [asked_for, *filter(None, answers)]
    found = State(record=record, person=person, wishes=wishes, allowed=record.occasion.options)
    if record.occasion.options:
        found["outlook"] = await outlook_for(person, record.occasion, wishes, services)
    else:
        found["recalled"] = await recall(person, record.occasion, services)
    return found


async def read_request(
    record: TurnRecord, reader: Reader, embedder: Embedder, *, keep: bool = True
) -> tuple[Evidence, Evidence | None]:
    """What the request asks for this time and, if they are to be kept, the tastes it mentions."""
    occasion, blank = record.occasion, _words(record)
    if record.role == "check":
        return replace(blank, occasion=occasion), None
    reading = await read_in_view(occasion.request, occasion, None, reader)
    lasting = tuple([claim for claim in reading.claims if keep and await _lasts(claim, reader)])
    for_now = tuple(claim for claim in reading.claims if claim not in lasting)
    passing = replace(reading, agrees=None, wants_none=False, claims=for_now)
    asked_for = await ground(replace(blank, occasion=occasion), passing, None, reader, embedder)
    tastes = replace(blank, claims=lasting, change=reading.change, turn_id=record.id)
    return replace(asked_for, accepted=None), tastes if lasting else None


async def narrowed(asked_for: Evidence, embedder: Embedder) -> Occasion:
    """The occasion of a request, with only the options of the kinds that it is about."""
    occasion = asked_for.occasion
    assert occasion is not None
    options = await kinds.asked_for(occasion.request, occasion.options, embedder)
    if asked_for.best and asked_for.best not in options:
        options = ()
    # A mail to someone else is still theirs.
    aside = (asked_for.one_off and bool(occasion.options)) or asked_for.wanted is not None
    return replace(occasion, options=options or occasion.options, aside=aside)


def _words(record: TurnRecord) -> Evidence:
    text = record.occasion.request
    return Evidence(id=f"{record.id}/request", at=record.at, source="request", text=text)


async def _lasts(claim: Claim, reader: Reader) -> bool:
    """Whether a claim in a request is about the person, and not only about what they want now."""
    if not claim.lasting or claim.stance.bound or claim.stance is Stance.STATED:
        return False
    if claim.stance is Stance.HARD_LIMIT or claim.restated:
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
    if statements.notes:
        said += await notes.read_against(statements.notes, occasion.traits, services.reader)
        loose = [one for one in loose if one.evidence.source != "note"]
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
    conditions = (one.claim.when for one in said if one.claim.when)
    vectors = await services.people.vectors(person, [*needed, *conditions])
    prior = None
    if services.pooling:
        ballots = crowd.ballots(occasion.traits)
        prior = crowd.prior(ballots, await services.ledger.tally(person.user, ballots.values()))
    return look(person.memory, occasion, vectors, services.clock(), said, wishes, prior)
