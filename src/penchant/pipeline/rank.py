"""Ranking and recording, for an app that makes the choice itself. The caller holds the lock."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from anyio import to_thread

from penchant.beliefs.forecast import SHORTLIST, forecast, ranked
from penchant.beliefs.outlook import Outlook
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.limits.screening import READ_AT_MOST, Findings, Risk, risk_of, unread_findings
from penchant.nodes.judge import compact, findings_among
from penchant.nodes.retrieve import narrowed, outlook_for, read_request
from penchant.pipeline.recall import rubric_for
from penchant.pipeline.services import Services
from penchant.rubrics.marking import counted
from penchant.stores.people import Person

MOST_READ = 50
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
    """Hard limits that the option may break, and words not yet read."""


async def rank(
    services: Services, user: str, record: TurnRecord, k: int | None = None
) -> list[Ranked]:
    """The options of `record`, best first, less those that plainly break a hard limit."""
    person = await services.people.load(user)
    reader = services.reader_for(user, person, patient=False)
    asked_for, _ = await read_request(record, reader, services.embedder, keep=False)
    occasion = await narrowed(asked_for, services.embedder)
    answers = [person.memory.evidence.get(asked.question.id) for asked in record.asked]
    outlook = await outlook_for(person, occasion, [asked_for, *filter(None, answers)], services)
    in_order, wanted = ranked(outlook, occasion.options), set(occasion.options)
    in_order += [option for option in record.occasion.options if option not in wanted]

    findings: Findings = {option: [] for option in in_order}
    if limits := person.memory.statements.limits:
        most = min(max(k or 0, READ_AT_MOST), MOST_READ)
        read = await findings_among(in_order, occasion, person, outlook, services, most)
        unread = unread_findings(limits)
        findings = {option: read.get(option, unread) for option in in_order}
    return await to_thread.run_sync(_listed, findings, wanted, outlook, person, k)


def _listed(
    findings: Findings, wanted: set[Option], outlook: Outlook, person: Person, k: int | None
) -> list[Ranked]:
    def tier(option: Option) -> tuple[bool, Risk]:
        return option not in wanted, risk_of(findings[option])

    passing = sorted((o for o in findings if risk_of(findings[o]) < Risk.BROKEN), key=tier)
    if not passing:
        return []
    leaders = [option for option in passing[:SHORTLIST] if tier(option) == tier(passing[0])]
    ahead = forecast(outlook, leaders, allow_none=False)
    chances = dict(zip(ahead.options, ahead.chances.tolist(), strict=True))
    # The first is the one that `request` would choose; ties among the rest keep their order.
    passing.sort(key=lambda option: option is not ahead.options[0])
    unread = [one.event.quote for one in person.unread]
    believed = cache(outlook.chances)

    def liked(option: Option) -> Iterator[str]:
        for value in sorted(option.values):
            if believed(value.slot).get(value.name, (0, 0))[0] > LIKED_ABOVE:
                yield option.traits[value].words

    def listed(place: int, option: Option) -> Ranked:
        unchecked = (*(found.limit.evidence.quote for found in findings[option]), *unread)
        cited = person.quotes(outlook.reasons(option)) if place < SHORTLIST else ()
        return Ranked(
            option=option,
            confidence=round(chances.get(option, 0.0), 3),
            liked=tuple(liked(option)),
            because=tuple(quote for quote in cited if quote not in unchecked),
            unchecked=unchecked,
        )

    return [listed(place, option) for place, option in enumerate(passing[:k])]


async def record(services: Services, user: str, turn: TurnRecord) -> TurnRecord:
    """Store a turn that the host carried out, unless it is stored already."""
    if earlier := await services.ledger.turn(user, turn.id):
        return earlier
    by_relevance = sorted(turn.occasion.options, key=lambda option: option.id != turn.choice)
    turn = compact(turn, {option.id for option in by_relevance[:SHORTLIST]})
    if turn.text:
        held = await rubric_for(await services.people.load(user), turn.occasion.context, services)
        if criteria := [one.standard.text for one in held]:
            turn = replace(turn, marks=counted(turn.text, criteria, services.critic).marks)
    await services.save_turn(user, turn)
    return turn
