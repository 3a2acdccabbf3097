"""Check the choice against the person's hard limits before they see it."""

from dataclasses import replace

from penchant.beliefs.forecast import SHORTLIST, ranked
from penchant.beliefs.outlook import applies
from penchant.beliefs.turns import TurnRecord
from penchant.language.screening import Findings, Risk, safest, screen
from penchant.nodes.state import Services, State


async def judge(state: State, services: Services) -> State:
    record, ahead = state["record"], state["forecast"]
    assert ahead is not None
    findings = await findings_for(state, services)
    allowed = safest(findings)
    if allowed and set(allowed) != set(state["allowed"]):
        # The findings do not depend on the choice, so this happens once at most.
        return {"allowed": allowed, "forecast": None}

    choice = ahead.options[0] if allowed else None
    ruled_out = findings.keys() - set(allowed)
    applied = [
        finding.limit.evidence.id
        for option in findings
        if option in ruled_out
        for finding in findings[option]
    ]
    record = replace(
        record,
        status="done" if allowed else "blocked",
        choice=choice.id if choice else None,
        confidence=record.confidence if allowed else 1.0,
        because=tuple(dict.fromkeys([*(record.because if allowed else ()), *applied])),
        unchecked=tuple(finding.limit.evidence.id for finding in findings[choice])
        if choice
        else (),
    )
    record = _compact(record, {option.id for option in ahead.options if option})
    await services.ledger.save_turn(state["user"], record)
    return {"record": record}


async def findings_for(state: State, services: Services) -> Findings:
    """What stands against each option of the request."""
    outlook, occasion, person = state["outlook"], state["record"].occasion, state["person"]
    options, statements = occasion.options, person.memory.statements
    if not statements.limits:
        return {option: [] for option in options}
    picked = [entry.evidence for entry in outlook.entries] + list(outlook.wishes)
    chosen = {one.best.identity for one in picked if one.best}
    trusted = {option for option in options if option.identity in chosen}
    findings = await screen(ranked(outlook, options), statements, services.reader, trusted)
    # "Never coffee at night" does not bar coffee now, but the turn still names it as unchecked.
    vectors = await services.people.vectors(person, [occasion.wording])
    return {
        option: [
            finding
            if applies(finding.limit.claim, occasion, vectors)
            else finding._replace(risk=Risk.CLEAR)
            for finding in found
        ]
        for option, found in findings.items()
    }


def _compact(record: TurnRecord, shortlist: set[str]) -> TurnRecord:
    """A finished turn keeps a shortlist of a long catalogue, in the caller's order."""
    options = record.occasion.options
    if len(options) <= SHORTLIST:
        return record
    kept = tuple(option for option in options if option.id in shortlist)
    return replace(record, occasion=replace(record.occasion, options=kept))
