"""Check a draft against hard limits and the rubric, and store the turn once it stands."""

from dataclasses import replace

from penchant.domain.turns import TurnRecord
from penchant.nodes.state import State
from penchant.pipeline.services import Services


async def judge(state: State, services: Services) -> State:
    """A choice has been screened already, so only what was written can be sent back."""
    record = state["record"]
    if not record.occasion.options:
        assert record.text is not None
        await state["revision"].add(record.text)
        if state["revision"].goes_back:
            return {}
        record = _with_best_draft(state, services)
    await services.save_turn(state["user"], record)
    return {"record": record}


def _with_best_draft(state: State, services: Services) -> TurnRecord:
    revision, recalled = state["revision"], state["recalled"]
    text, verdict, broken = revision.best
    unread = tuple(one.event.id for one in state["person"].unread)
    record = replace(state["record"], material=None, unchecked=unread)
    if broken:
        return replace(record, status="blocked", text=None, because=tuple(broken))
    used = (one for one in (*recalled.preferences, *recalled.criteria) if one.evidence_ids)
    unreviewed = [] if services.reviewer else [one.evidence_ids[-1] for one in revision.limits]
    return replace(
        record,
        status="done",
        text=text,
        marks=verdict.marks,
        because=tuple(dict.fromkeys(one.evidence_ids[-1] for one in used)),
        unchecked=(*unreviewed, *unread),
    )
