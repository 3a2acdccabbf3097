"""Check the choice or the draft against hard limits and the rubric, before they see it."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from penchant.beliefs.forecast import SHORTLIST, ranked
from penchant.beliefs.outlook import Outlook, applies
from penchant.beliefs.preferences import Preference
from penchant.domain.drafts import Draft, best, goes_back
from penchant.domain.evidence import Occasion
from penchant.domain.options import Option
from penchant.domain.turns import TurnRecord
from penchant.language.descriptions import UNRELATED, are_descriptions, likeness
from penchant.limits.screening import READ_AT_MOST, Findings, Risk, safest, screen
from penchant.nodes.state import State
from penchant.pipeline.services import Services
from penchant.rubrics.marking import marked_if_possible
from penchant.stores.people import Person


async def judge(state: State, services: Services) -> State:
    check = _judge_choice if state["record"].occasion.options else _judge_draft
    verdict = await check(state, services)
    if record := verdict.get("record"):
        unread = (one.event.id for one in state["person"].unread)
        verdict["record"] = replace(record, unchecked=(*record.unchecked, *unread), material=None)
        await services.save_turn(state["user"], verdict["record"])
    return verdict


async def _judge_draft(state: State, services: Services) -> State:
    record, recalled = state["record"], state["recalled"]
    assert record.text is not None
    limits = [one for one in recalled.preferences if one.stance.firm]
    criteria = [one.text for one in recalled.criteria]
    verdict, breaches = await asyncio.gather(
        marked_if_possible(record.text, criteria, services.critic),
        _breaches(record.text, limits, services),
    )
    drafts = [*state.get("drafts", []), Draft(record.text, verdict, breaches)]
    if goes_back(drafts):
        return {"drafts": drafts}
    text, verdict, broken = best(drafts)
    if broken:
        return {"record": replace(record, status="blocked", text=None, because=tuple(broken))}
    used = (one for one in (*recalled.preferences, *recalled.criteria) if one.evidence_ids)
    return {
        "record": replace(
            record,
            status="done",
            text=text,
            marks=verdict.marks,
            because=tuple(dict.fromkeys(one.evidence_ids[-1] for one in used)),
            unchecked=() if services.reviewer else tuple(one.evidence_ids[-1] for one in limits),
        )
    }


async def _breaches(text: str, limits: list[Preference], services: Services) -> dict[str, str]:
    if not limits or services.reviewer is None:
        return {}
    described = [f"{one.text} {one.scope or ''}".strip() for one in limits]
    reasons = zip(limits, await services.reviewer.review(text, described), strict=True)
    return {one.evidence_ids[-1]: f"{one.text}: {why}" for one, why in reasons if why}


async def _judge_choice(state: State, services: Services) -> State:
    record, ahead = state["record"], state["forecast"]
    assert ahead is not None
    findings = await findings_for(state, services)
    allowed = safest(findings)
    if allowed and set(allowed) != set(state["allowed"]):
        # The findings do not depend on the choice, so this happens once at most.
        return {"allowed": allowed, "forecast": None}

    choice = ahead.options[0] if allowed else None
    ruled_out = findings.keys() - set(allowed)
    unchecked = tuple(found.limit.evidence.id for found in findings[choice]) if choice else ()
    applied = [
        found.limit.evidence.id
        for option in findings
        if option in ruled_out
        for found in findings[option]
    ]
    cited = dict.fromkeys([*(record.because if allowed else ()), *applied])
    record = replace(
        record,
        status="done" if allowed else "blocked",
        choice=choice.id if choice else None,
        confidence=record.confidence if allowed else 1.0,
        # A limit that the choice may break is no reason for it.
        because=tuple(one for one in cited if one not in unchecked),
        unchecked=unchecked,
    )
    return {"record": compact(record, {option.id for option in ahead.options if option})}


async def findings_for(state: State, services: Services) -> Findings:
    """What stands against each option of the request."""
    record, person, outlook = state["record"], state["person"], state["outlook"]
    if not person.memory.statements.limits:
        return {option: [] for option in record.occasion.options}
    if record.role == "check":
        # A tool call cannot be taken back, so nothing is presumed of it.
        return await screen(
            record.occasion.options,
            person.memory.statements,
            services.checker,
            services.embedder,
            {},
        )
    in_order = ranked(outlook, record.occasion.options)
    return await findings_among(in_order, record.occasion, person, outlook, services)


async def findings_among(
    options: Sequence[Option],
    occasion: Occasion,
    person: Person,
    outlook: Outlook,
    services: Services,
    most: int = READ_AT_MOST,
) -> Findings:
    """`options` are best first; only the first `most` that need reading are read and returned."""
    # This turn's answers are among both the entries and the wishes, and count once.
    shown = {entry.evidence.id: entry.evidence for entry in outlook.entries}
    shown |= {wish.id: wish for wish in outlook.wishes}
    chosen = defaultdict(list)
    for one in shown.values():
        if one.best:
            chosen[one.best.identity].append(one)
    findings = await screen(
        options, person.memory.statements, services.checker, services.embedder, chosen, most
    )
    vectors = await services.people.vectors(person, [occasion.wording])
    remote = await _remote(findings, occasion, services)
    # "Never coffee at night" does not bar coffee now, but the turn still names it as unchecked.
    return {
        option: [
            finding
            if applies(finding.limit.claim, occasion, vectors)
            and (finding.risk is Risk.BROKEN or finding.limit.claim.sentence not in remote)
            else finding._replace(risk=Risk.CLEAR)
            for finding in found
        ]
        for option, found in findings.items()
    }


async def _remote(findings: Findings, occasion: Occasion, services: Services) -> set[str]:
    """The limits that are like nothing in view, where there are enough words to tell."""
    labels = [option.label for option in findings][:SHORTLIST]
    if services.reader.knows_the_world or not are_descriptions(labels):
        return set()
    limits = (finding.limit.claim.sentence for found in findings.values() for finding in found)
    alike = await likeness(limits, [occasion.wording, *labels], services.embedder)
    return {limit for limit, scores in alike.items() if max(scores) < UNRELATED}


def compact(record: TurnRecord, shortlist: set[str]) -> TurnRecord:
    """A finished turn keeps a shortlist of a long catalogue, in the caller's order."""
    options = record.occasion.options
    if len(options) <= SHORTLIST:
        return record
    kept = tuple(option for option in options if option.id in shortlist)
    return replace(record, occasion=replace(record.occasion, options=kept))
