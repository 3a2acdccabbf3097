"""Learn: store words and acts as evidence, and report what it changed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from anyio import to_thread

from penchant.beliefs.crowd import votes, weight_votes
from penchant.beliefs.learning import MAY_BE_THEIRS, absorb, nothing_learned
from penchant.domain.evidence import FEEDBACK, SPOKEN, Evidence, Stance, Unread
from penchant.domain.preferences import Learned
from penchant.domain.turns import Asked, TurnRecord
from penchant.domain.words import stems
from penchant.errors import ModelError
from penchant.language.readers.base import Reading
from penchant.language.readers.claims import QUOTE
from penchant.pipeline import events
from penchant.pipeline.forget import current, forget
from penchant.pipeline.forget_requests import Wish, wish_of
from penchant.pipeline.pasted import pasted_allergies
from penchant.pipeline.read import (
    as_statement,
    kept_of_search,
    noted,
    read,
    read_statement,
    understand,
)
from penchant.pipeline.recall import cache_for_recall
from penchant.pipeline.services import Services
from penchant.pipeline.topics import TASTES, implied_changes, settled
from penchant.rubrics.criteria import OPEN
from penchant.rubrics.reactions import standards_in
from penchant.stores.people import Person, texts_of

KEPT = "/kept"
NO_TASTE = "That states no taste, so nothing was stored."
NOTHING_TO_FORGET = (
    "Nothing that is held matches those words. forget() erases by id, or everything."
)
OPTIONS_KEPT = 12
"""Evidence keeps the options that it is about, and others up to this many."""


def answer_event(record: TurnRecord, text: str, now: float) -> Evidence:
    asked = record.asked[-1]
    return Evidence(
        id=asked.question.id,
        at=now,
        source="answer",
        text=text,
        turn_id=record.id,
        occasion=record.asked_about,
        offered=asked.option_ids[0] if asked.confirms else None,
    )


async def learn_in_passing(
    person: Person, words: Evidence, reading: Reading, services: Services
) -> Learned | None:
    """Store whatever lasts of the words of a search."""
    claims = kept_of_search(reading)
    if not claims or words.id in person.memory.evidence:
        return None
    evidence = replace(words, source="request", claims=claims, change=reading.change)
    return await store(person.user, person, evidence, services)


async def learn(
    user: str, event: Evidence, asked: Asked | None, services: Services, *, off_topic: bool = False
) -> Learned:
    """`off_topic` words add to the search. Only what lasts of them is evidence."""
    person = await services.people.load(user)
    async with keeping(user, person, event, services):
        if event.id in person.memory.evidence:
            return nothing_learned(event, "This event was already recorded.")
        if event.text is not None and event.source == "note":
            event = await noted(event, services.reader_for(user, person), services)
        elif event.text is not None and event.source in SPOKEN:
            reader = services.reader_for(user, person)
            if not event.occasion:
                reading = await read_statement(event, reader, services)
                return await learn_statement(user, person, event, reading, services)
            if off_topic:
                reading = await read(event.text, reader, services, event.occasion, asked)
                event = replace(event, claims=kept_of_search(reading))
            else:
                event = await understand(event, asked, reader, services, person.memory)
        return await store(user, person, await _with_standards(event, person, services), services)


async def _with_standards(event: Evidence, person: Person, services: Services) -> Evidence:
    """Feedback on something written, with what it shows of how they want things written."""
    if (
        event.source not in FEEDBACK
        or not event.occasion
        or event.occasion.options
        or event.one_off
    ):
        return event
    if (turn := await services.ledger.turn(person.user, event.turn_id or "")) is None:
        return event
    known = person.memory.standards
    found = await standards_in(event, turn, known, services.critic, services.embedder)
    if turn.expires:
        await services.ledger.save_turn(person.user, replace(turn, expires=None))
    told = [claim for claim in event.claims if claim.stance is Stance.INSTRUCTION]
    # A wish that has become a criterion is not held twice, though it still ends an earlier one.
    stance = Stance.INSTRUCTION if len(told) > len(found) else Stance.RETRACTED
    when = event.occasion.context or None
    ruled = {word for one in found if not one.matter.startswith(OPEN) for word in stems(one.text)}
    apart = (c for c in event.claims if c.stance not in TASTES or not ruled >= {*stems(c.subject)})
    claims = (replace(c, stance=stance, when=when) if c in told else c for c in apart)
    return replace(event, standards=found, claims=tuple(claims))


@asynccontextmanager
async def keeping(
    user: str, person: Person, words: Evidence, services: Services
) -> AsyncIterator[None]:
    """Around the reading of `words`: if a model fails, they are stored to be read later."""
    waiting = [one.event.id for one in person.unread if one.event.id == words.id]
    said = words.text, words.turn_id
    copies = waiting or [
        one.event.id
        for one in person.unread
        if one.failed and (one.event.text, one.event.turn_id) == said
    ]
    try:
        yield
    except ModelError as error:
        if words.text is None or words.source not in (*SPOKEN, *FEEDBACK, "note"):
            raise
        if not copies:
            # The question's own id stays free, for whatever they answer when they try again.
            kept = replace(words, id=words.id + KEPT) if words.source == "answer" else words
            unread = Unread(event=kept, for_model=services.reads_with_model, failed=True)
            await services.ledger.add(user, unread=[unread])
        raise type(error)(f"{error} The words are kept, and will be read later.") from error
    if copies:
        await services.ledger.mark_read(user, copies)
        person.unread = [one for one in person.unread if one.event.id not in copies]


async def learn_statement(
    user: str, person: Person, event: Evidence, reading: Reading, services: Services
) -> Learned:
    warnings = await pasted_allergies(event, reading, person.memory.statements, services)
    for warning in warnings:
        await store(user, person, warning, services)
    if wish := await wish_of(person, event, reading, services):
        return await _forget_as_asked(person, event, wish, services)
    if (statement := as_statement(event, reading)).claims:
        return await store(user, person, statement, services)
    books = person.memory.statements
    if (books.told or books.limits or reading.change) and _may_imply_change(reading):
        vectors = await services.people.vectors(person, [statement.quote])
        if claims := await implied_changes(
            statement, person.memory, vectors, services.local_reader
        ):
            return await store(user, person, replace(statement, claims=claims), services)
    waiting = [one for one in person.unread if one.event.id == event.id]
    if reading.one_off and reading.claims and not any(one.in_chat for one in waiting):
        return await store(user, person, replace(statement, one_off=True), services)
    if reading.unreadable and any(one.for_model for one in waiting):
        # No model would read them. They stay in the history, as was promised.
        return await store(user, person, event, services)
    if reading.unreadable:
        return nothing_learned(event, "The local reader knows only English, so nothing was stored.")
    if warnings:
        return nothing_learned(event, MAY_BE_THEIRS)
    if reading.own is not None:
        return nothing_learned(event, "Those are not their own words, so nothing was stored.")
    if reading.request or reading.claims:
        return nothing_learned(
            event, "That is a wish for now and no lasting taste, so nothing was stored."
        )
    return nothing_learned(event, NO_TASTE)


def _may_imply_change(reading: Reading) -> bool:
    passing = reading.one_off or (reading.request and not reading.change)
    return (
        len(reading.text) <= QUOTE and reading.own is None and not (passing or reading.unreadable)
    )


async def _forget_as_asked(
    person: Person, event: Evidence, wish: Wish, services: Services
) -> Learned:
    user, memory, (gone, rest, maybe_meant) = person.user, person.memory, wish
    if not gone:
        unmatched = nothing_learned(event, NOTHING_TO_FORGET)
        learned = await store(user, person, rest, services) if rest.claims else unmatched
        return replace(learned, maybe_meant=maybe_meant)
    vectors = await services.people.vectors(person, texts_of(None, rest))
    rest = await settled(rest, memory, vectors, services.local_reader)
    await forget(user, gone, services, event, rest)
    new = tuple(one for one in await current(user, services) if rest.id in one.evidence_ids)
    return replace(nothing_learned(event, None), new=new, forgotten=len(gone))


async def store(user: str, person: Person, evidence: Evidence, services: Services) -> Learned:
    # A clock that steps back must not reorder what a person said. Words read late keep their time.
    if not (evidence.dated or any(one.event.id == evidence.id for one in person.unread)):
        evidence = replace(evidence, at=max(evidence.at, person.memory.latest + 1e-6))
    if evidence.occasion:
        evidence = await to_thread.run_sync(trimmed, evidence)
    vectors = await services.people.vectors(person, texts_of(evidence.occasion, evidence))
    evidence = await settled(evidence, person.memory, vectors, services.local_reader)
    if evidence.source in ("statement", "request") and _retracts_nothing(evidence):
        return nothing_learned(evidence, "Nothing that is held ends by it, so nothing was stored.")
    try:
        learned = await to_thread.run_sync(absorb, person.memory, evidence, vectors)
        await services.ledger.add(
            user, [evidence], events=events.of_lesson(user, evidence, learned)
        )
    except BaseException:
        services.people.uncache(user)
        raise
    person = await services.people.load(user)
    if person.recall_cache and person.recall_cache.used:
        # A recall is likely next, and someone will be waiting for it.
        await cache_for_recall(person, services)
    if services.pooling:
        await _vote(person, evidence, learned, services)
    return learned


async def _vote(person: Person, evidence: Evidence, learned: Learned, services: Services) -> None:
    cast = dict.fromkeys((one.id for one in learned.replaced), False)
    cast |= dict.fromkeys(votes([*learned.new, *learned.confirmed]), True)
    situations, occasion = person.memory.learner.situations, evidence.occasion
    for situation in situations.touched_by(occasion) if occasion and not occasion.aside else ():
        cast |= weight_votes(situation.shared.posterior, situation.kind)
    if cast:
        withdrawn = [ballot for ballot, held in cast.items() if not held]
        await services.ledger.vote(person.user, cast.keys() - withdrawn, withdrawn)


def _retracts_nothing(evidence: Evidence) -> bool:
    idle = (c.stance is Stance.RETRACTED and not (c.replaces or c.amends) for c in evidence.claims)
    return bool(evidence.claims) and all(idle)


def trimmed(evidence: Evidence) -> Evidence:
    """With only the options that are worth storing."""
    if (occasion := evidence.occasion) is None:
        return evidence
    named = {*evidence.listed, *(claim.value for claim in evidence.claims)}
    spoken_of = (option.id for option in occasion.options if option.identity in named)
    occasion = occasion.narrowed({evidence.offered, evidence.wanted, *spoken_of})
    if len(occasion.options) <= OPTIONS_KEPT:
        return replace(evidence, occasion=occasion)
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
