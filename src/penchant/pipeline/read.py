"""Read: whose words are these, what do they say, and what of it lasts."""

from collections.abc import Iterable
from dataclasses import replace

from penchant.beliefs.memory import Memory
from penchant.domain.checks import MAX_TEXT
from penchant.domain.evidence import Claim, Evidence, Occasion, Stance
from penchant.domain.turns import Asked
from penchant.domain.words import folded
from penchant.language import notes
from penchant.language.grounding import ground, read_in_view
from penchant.language.readers.base import Reader, Reading
from penchant.language.readers.context import question_in
from penchant.language.readers.passages import clause_at
from penchant.language.readers.structure import shortened
from penchant.language.requests.acts import says_it_lasts
from penchant.language.secrets import MASK, NAMED
from penchant.limits.spotting import as_answer_on_tastes, is_personal, with_diets, with_limits
from penchant.pipeline.services import Services

SURE_IN_PASSING = 0.8
"""How sure a taste must be to be kept when it is mentioned in a search."""


async def read(
    text: str,
    reader: Reader,
    services: Services,
    occasion: Occasion | None = None,
    asked: Asked | None = None,
) -> Reading:
    """What the words say, with the names of `occasion` in view if they were said within one."""
    reading = await (read_in_view(text, occasion, asked, reader) if occasion else reader.read(text))
    return checked(reading, services)


async def read_statement(event: Evidence, reader: Reader, services: Services) -> Reading:
    reading = await reader.read(event.quote, asked=event.asked)
    return checked(with_diets(reading, question_in(event.asked), services.foods), services)


def checked(reading: Reading, services: Services) -> Reading:
    """With every limit that is stated in so many words, and with nothing about a secret."""
    reading = with_limits(reading, services.foods)
    return replace(reading, claims=_no_secrets(reading.claims), told=_no_secrets(reading.told))


def _no_secrets(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """A hard limit is kept whatever stands beside it. The secret itself is masked already."""
    return tuple(claim for claim in claims if claim.stance.firm or not is_about_secret(claim))


async def noted(event: Evidence, reader: Reader, services: Services) -> Evidence:
    """A note is no speech of the person's, so nothing in it is passed over as someone else's."""
    reading = replace(await reader.read(notes.as_spoken(event.quote)), own=None, forgets=())
    claims = notes.claims_in(event.quote, event.kind, with_limits(reading, services.foods))
    return replace(event, claims=_no_secrets(claims))


def as_statement(event: Evidence, reading: Reading) -> Evidence:
    """A statement with what lasts of it, and without any words that are not the person's."""
    claims = (*(claim for claim in reading.claims if claim.lasting), *reading.told)
    own = shortened(reading.own_words, MAX_TEXT) or event.text
    return replace(event, text=own, claims=claims, change=reading.change)


def kept_of_search(reading: Reading) -> tuple[Claim, ...]:
    """What lasts of a search. "No plastic" is a part of the search, and no standing instruction."""
    passing = [claim.subject for claim in reading.claims if not lasts(claim)]
    told = (
        claim
        for claim in reading.told
        if claim.stance is not Stance.INSTRUCTION
        or says_it_lasts(claim.quote)
        or not any(subject in claim.subject for subject in passing)
    )
    return (*filter(lasts, reading.claims), *told)


def lasts(claim: Claim) -> bool:
    """Whether a claim in a search is about the person, and not only about what they want now."""
    if not claim.lasting or claim.stance is Stance.STATED:
        return False
    if claim.restated or claim.foreign or claim.ends or (claim.stance.firm and is_personal(claim)):
        return True
    sure = claim.stance.firm or claim.sure >= SURE_IN_PASSING
    return sure and says_it_lasts(clause_at(claim.quote, claim.start))


def limits_in(reading: Reading) -> list[Claim]:
    """The hard limits that a search states. They are screened for, and are no constraints."""
    return [claim for claim in reading.claims if claim.stance.firm and lasts(claim)]


async def understand(
    event: Evidence,
    asked: Asked | None,
    reader: Reader,
    services: Services,
    memory: Memory | None = None,
    *,
    hint_chance: float = 1.0,
) -> Evidence:
    """Read words that were said within a turn."""
    assert event.occasion is not None and event.text is not None
    reading = await read(event.text, reader, services, event.occasion, asked)
    limits = {limit.subject for limit in limits_in(reading)}
    if asked and asked.question.attribute:
        reading = as_answer_on_tastes(reading, services.foods)
    known, met = (memory.spoken_of, memory.values_met(event.occasion)) if memory else ((), ())
    evidence = await ground(
        event, reading, asked, reader, services.embedder, known, met, hint_chance=hint_chance
    )
    evidence = replace(evidence, claims=(*evidence.claims, *reading.told))
    if not asked or not (attribute := asked.question.attribute):
        return evidence

    def is_evidence(claim: Claim) -> bool:
        """What an answer asks on other matters is a constraint, unless they say that it lasts."""
        about = claim.value.slot.attribute if claim.value else ""
        on_topic = not claim.stance.bound and about in ("", folded(attribute))
        return on_topic or lasts(claim) or claim.subject in limits

    return replace(evidence, claims=tuple(filter(is_evidence, evidence.claims)))


def is_about_secret(claim: Claim) -> bool:
    names_one = "secret" in claim.subject or NAMED.search(claim.subject)
    return bool(names_one) and MASK in claim.quote
