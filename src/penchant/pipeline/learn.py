"""Read words and acts into evidence, store it, and report what it changed."""

from collections.abc import AsyncIterator, Container
from contextlib import asynccontextmanager
from dataclasses import replace

from penchant.beliefs.crowd import votes
from penchant.beliefs.learning import absorb, nothing_learned
from penchant.domain.evidence import FEEDBACK, SPOKEN, Claim, Evidence, Occasion, Stance, Unread
from penchant.domain.options import Value
from penchant.domain.preferences import Learned
from penchant.domain.turns import Asked, TurnRecord
from penchant.domain.words import folded
from penchant.errors import ModelError
from penchant.language import notes
from penchant.language.grounding import ground, read_in_view
from penchant.language.readers.base import Reader, Reading
from penchant.language.readers.passages import clause_at
from penchant.language.requests.acts import says_it_lasts
from penchant.limits.spotting import is_personal, with_limits
from penchant.pipeline import events
from penchant.pipeline.recall import cache_for_recall
from penchant.pipeline.services import Services
from penchant.rubrics.reactions import standards_in
from penchant.stores.people import Person, texts_of

KEPT = "/kept"
SURE_IN_PASSING = 0.8
"""How sure a taste must be to be kept when it is mentioned in a search."""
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


async def read(
    text: str,
    reader: Reader,
    services: Services,
    occasion: Occasion | None = None,
    asked: Asked | None = None,
) -> Reading:
    """What the words say, with the names of `occasion` in view if they were said within one."""
    reading = await (read_in_view(text, occasion, asked, reader) if occasion else reader.read(text))
    return with_limits(reading, services.foods)


def lasts(claim: Claim) -> bool:
    """Whether a claim in a search is about the person, and not only about what they want now."""
    if not claim.lasting or claim.stance is Stance.STATED:
        return False
    if claim.restated or claim.foreign or (claim.stance.firm and is_personal(claim)):
        return True
    sure = claim.stance.firm or claim.sure >= SURE_IN_PASSING
    return sure and says_it_lasts(clause_at(claim.quote, claim.start))


def limits_in(reading: Reading) -> list[Claim]:
    """The hard limits that a search states. They are screened for, and are no constraints."""
    return [claim for claim in reading.claims if claim.stance.firm and lasts(claim)]


async def learn_in_passing(
    person: Person, words: Evidence, reading: Reading, services: Services
) -> Learned | None:
    """Store whatever lasts of the words of a search."""
    claims = tuple(filter(lasts, reading.claims))
    if not claims or words.id in person.memory.evidence:
        return None
    return await store(
        person.user, person, replace(words, claims=claims, change=reading.change), services
    )


async def learn(
    user: str, event: Evidence, asked: Asked | None, services: Services, *, off_topic: bool = False
) -> Learned:
    """`off_topic` words add to the search. Only what lasts of them is evidence."""
    person = await services.people.load(user)
    async with keeping(user, person, event, services):
        if event.id in person.memory.evidence:
            return nothing_learned(event, "This event was already recorded.")
        if event.text is not None and event.source == "note":
            claims = await notes.claims_in(
                event.text, event.kind, services.reader_for(user, person)
            )
            event = replace(event, claims=claims)
        elif event.text is not None and event.source in SPOKEN:
            reader = services.reader_for(user, person)
            if not event.occasion:
                reading = await read(event.text, reader, services)
                return await _learn_statement(user, person, event, reading, services)
            if off_topic:
                reading = await read(event.text, reader, services, event.occasion, asked)
                event = replace(event, claims=tuple(filter(lasts, reading.claims)))
            else:
                event = await understand(event, asked, reader, services, person.memory.spoken_of)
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
    return replace(event, standards=found)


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


async def _learn_statement(
    user: str, person: Person, event: Evidence, reading: Reading, services: Services
) -> Learned:
    if lasting := tuple(claim for claim in reading.claims if claim.lasting):
        stated = replace(event, claims=lasting, change=reading.change)
        return await store(user, person, stated, services)
    if reading.one_off and reading.claims:
        return await store(user, person, replace(event, one_off=True), services)
    if reading.unreadable and any(u.for_model and u.event.id == event.id for u in person.unread):
        # No model would read them. They stay in the history, as was promised.
        return await store(user, person, event, services)
    if reading.unreadable:
        return nothing_learned(event, "The local reader knows only English, so nothing was stored.")
    if reading.request or reading.claims:
        return nothing_learned(
            event, "That is a wish for now and no lasting taste, so nothing was stored."
        )
    return nothing_learned(event, "That states no taste, so nothing was stored.")


async def understand(
    event: Evidence,
    asked: Asked | None,
    reader: Reader,
    services: Services,
    known: Container[Value] = (),
    *,
    hint_chance: float = 1.0,
) -> Evidence:
    """Read words that were said within a turn."""
    assert event.occasion is not None and event.text is not None
    reading = await read(event.text, reader, services, event.occasion, asked)
    evidence = await ground(
        event, reading, asked, reader, services.embedder, known, hint_chance=hint_chance
    )
    if not asked or not (attribute := asked.question.attribute):
        return evidence

    def is_evidence(claim: Claim) -> bool:
        """What an answer asks on other matters is a constraint, unless they say that it lasts."""
        about = claim.value.slot.attribute if claim.value else ""
        return lasts(claim) or (not claim.stance.bound and about in ("", folded(attribute)))

    return replace(evidence, claims=tuple(filter(is_evidence, evidence.claims)))


async def store(user: str, person: Person, evidence: Evidence, services: Services) -> Learned:
    # A clock that steps back must not reorder what a person said. Words read late keep their time.
    if not any(one.event.id == evidence.id for one in person.unread):
        evidence = replace(evidence, at=max(evidence.at, person.memory.latest + 1e-6))
    evidence = _trimmed(evidence)
    vectors = await services.people.vectors(person, texts_of(evidence.occasion, evidence))
    try:
        learned = absorb(person.memory, evidence, vectors)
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
    if services.pooling and learned:
        gone = [one.id for one in learned.replaced]
        await services.ledger.vote(user, votes([*learned.new, *learned.confirmed]), gone)
    return learned


def _trimmed(evidence: Evidence) -> Evidence:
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
