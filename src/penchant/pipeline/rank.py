"""Put options in order, and record a turn, for an app that makes the choice itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from anyio import to_thread

from penchant.beliefs.combined import Beliefs
from penchant.beliefs.forecast import SHORTLIST, ranked
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.limits.policy import Safety
from penchant.pipeline.assess import Assessment
from penchant.pipeline.decide import broken_bounds
from penchant.pipeline.recall import rubric_for_request
from penchant.pipeline.score import beliefs_for, worths
from penchant.pipeline.services import Services
from penchant.rubrics.marking import counted

LIKED_ABOVE = 0.6


@dataclass(frozen=True, kw_only=True)
class Ranked:
    option: Option
    confidence: float = 0.0
    """The chance that the person would choose no other."""
    liked: tuple[str, ...] = ()
    """Those of its values that the person is believed to favour."""
    because: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """Hard limits that could not be settled for it, and words not yet read."""
    unmet: tuple[str, ...] = ()
    """The parts of the request, and any remembered bound, that it does not meet."""


async def rank(assessment: Assessment, services: Services, k: int | None = None) -> list[Ranked]:
    """The options that the person may have: those that fit best first, then by their taste."""
    record, person, catalogue = assessment.record, assessment.person, assessment.index.catalogue
    worst, tiers = assessment.screening.worst.copy(), assessment.fit.tiers
    worst[assessment.candidates] = Safety.SAFE
    allowed = np.flatnonzero(worst < Safety.LIKELY)
    if not len(allowed):
        return []
    long = len(allowed) > SHORTLIST
    worth = (
        await worths(person, record, assessment.fit, allowed.tolist(), services)
        if long
        else np.zeros(len(tiers))
    )
    places = allowed[
        np.lexsort((-worth[allowed].round(6), worst[allowed], tiers[allowed]))
    ].tolist()
    leading = list(dict.fromkeys([*assessment.candidates, *places[:SHORTLIST]]))[:SHORTLIST]
    options, beliefs = [catalogue[place] for place in leading], assessment.beliefs
    if beliefs is None or leading != assessment.candidates:
        beliefs = await beliefs_for(person, record, assessment.fit, options, services)

    def in_order() -> list[int]:
        first = assessment.forecast.options[0] if assessment.forecast else None
        best = [catalogue.places[option.id] for option in ranked(beliefs, options)]
        best.sort(key=lambda place: (catalogue[place] is not first, tiers[place], worst[place]))
        return list(dict.fromkeys([*best, *places]))[:k]

    return await to_thread.run_sync(lambda: _listed(assessment, beliefs, options, in_order()))


def _listed(
    assessment: Assessment, beliefs: Beliefs, leading: list[Option], places: list[int]
) -> list[Ranked]:
    person, ahead, screening = assessment.person, assessment.forecast, assessment.screening
    chances = dict(zip(ahead.options, ahead.chances.tolist(), strict=True)) if ahead else {}
    unread = tuple(one.event.quote for one in person.unread)
    values = [value for value in beliefs.posterior.columns if value.slot.sort != "direction"]
    liking = dict(zip(values, beliefs.posterior.chances(values)[0].tolist(), strict=True))

    def liked(option: Option) -> Iterator[str]:
        for value in sorted(option.values):
            if liking.get(value, 0) > LIKED_ABOVE:
                yield option.traits[value].words

    def listed(position: int, place: int) -> Ranked:
        option = assessment.index.catalogue[place]
        cited = beliefs.reasons(option, leading) if position < SHORTLIST else ()
        return Ranked(
            option=option,
            confidence=round(chances.get(option, 0.0), 3),
            liked=tuple(liked(option)),
            because=person.quotes(cited),
            unchecked=(*screening.warnings(place), *unread),
            unmet=(*assessment.fit.unmet(place), *broken_bounds(beliefs, option)),
        )

    return [listed(position, place) for position, place in enumerate(places)]


async def record(services: Services, user: str, turn: TurnRecord) -> TurnRecord:
    """Store a turn that the host carried out, unless it is stored already."""
    if earlier := await services.ledger.turn(user, turn.id):
        return earlier
    if len(options := turn.occasion.options) > SHORTLIST:
        kept = set(sorted(options, key=lambda option: option.id != turn.choice)[:SHORTLIST])
        shortlist = tuple(option for option in options if option in kept)
        turn = replace(turn, occasion=replace(turn.occasion, options=shortlist))
    if turn.text:
        held = await rubric_for_request(await services.people.load(user), turn.occasion, services)
        if criteria := {one.standard.text: one.confidence for one in held}:
            verdict = await to_thread.run_sync(counted, turn.text, criteria, services.critic)
            turn = replace(turn, marks=verdict.marks)
    await services.save_turn(user, turn)
    return turn
