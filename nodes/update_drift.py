"""Read an answer, feedback or a statement into evidence, and report what it changed."""

from dataclasses import replace

from penchant.beliefs.evidence import Evidence
from penchant.beliefs.learning import Learned, absorb, nothing_learned
from penchant.beliefs.turns import Asked, TurnRecord
from penchant.language.grounding import ground, read_in_view
from penchant.nodes.state import Services, State
from penchant.stores.people import Person, texts_of

OPTIONS_KEPT = 12
"""Evidence keeps the options that it is about, and others up to this many."""


async def update_drift(state: State, services: Services) -> State:
    user = state["user"]
    if "answer" not in state:
        return {"learned": await learn(user, state["event"], None, services)}
    record = await services.ledger.turn(user, state["turn_id"])
    assert record is not None
    event = answer_event(record, state["answer"], services.clock())
    return {"learned": await learn(user, event, record.asked[-1], services), "record": record}


def answer_event(record: TurnRecord, text: str, now: float) -> Evidence:
    asked = record.asked[-1]
    return Evidence(
        id=asked.question.id,
        at=now,
        source="answer",
        text=text,
        turn_id=record.id,
        occasion=record.occasion,
        offered=asked.option_ids[0] if asked.confirms else None,
    )


async def learn(user: str, event: Evidence, asked: Asked | None, services: Services) -> Learned:
    person = await services.people.load(user)
    if event.id in person.memory.evidence:
        return nothing_learned(event, "This event was already recorded.")
    if event.text is None or event.source in ("setting", "edit"):
        return await store(user, person, event, services)
    if event.occasion:
        return await store(user, person, await understand(event, asked, services), services)

    reading = await services.reader.read(event.text)
    lasting = tuple(claim for claim in reading.claims if claim.lasting)
    if lasting:
        return await store(
            user, person, replace(event, claims=lasting, change=reading.change), services
        )
    if reading.one_off and reading.claims:
        return await store(user, person, replace(event, one_off=True), services)
    if reading.unreadable:
        return nothing_learned(event, "The local reader knows only English, so nothing was stored.")
    if reading.request or reading.claims:
        return nothing_learned(
            event, "That is a wish for now and no lasting taste, so nothing was stored."
        )
    return nothing_learned(event, "That states no taste, so nothing was stored.")


async def understand(event: Evidence, asked: Asked | None, services: Services) -> Evidence:
    """Read words that were said within a turn."""
    assert event.occasion is not None and event.text is not None
    reading = await read_in_view(event.text, event.occasion, asked, services.reader)
    return await ground(event, reading, asked, services.reader, services.embedder)


async def store(user: str, person: Person, evidence: Evidence, services: Services) -> Learned:
    # A clock that steps back must not reorder what a person said.
    evidence = _trimmed(replace(evidence, at=max(evidence.at, person.memory.latest + 1e-6)))
    vectors = await services.people.vectors(person, texts_of(evidence.occasion, evidence))
    try:
        learned = absorb(person.memory, evidence, vectors)
        await services.ledger.add(user, [evidence])
    except BaseException:
        services.people.uncache(user)
        raise
    await services.people.load(user)
    return learned


def _trimmed(evidence: Evidence) -> Evidence:
    occasion = evidence.occasion
    if occasion is None or len(occasion.options) <= OPTIONS_KEPT:
        return evidence
    named = {*evidence.listed, *(claim.value for claim in evidence.claims)}
    by_relevance = sorted(
        occasion.options,
        key=lambda o: (
            o.id in (evidence.offered, evidence.wanted),
            o.identity in named,
            len(named & o.values),
        ),
        reverse=True,
    )
    kept = set(by_relevance[:OPTIONS_KEPT])
    options = tuple(option for option in occasion.options if option in kept)
    return replace(evidence, occasion=replace(occasion, options=options))
