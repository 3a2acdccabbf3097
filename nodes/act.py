"""Choose the option that the person most likely wants, or none of them."""

from dataclasses import replace

from penchant.beliefs.forecast import forecast
from penchant.nodes.state import State


async def act(state: State) -> State:
    record, outlook = state["record"], state["outlook"]
    ahead = state["forecast"] or forecast(
        outlook, state["allowed"], allow_none=record.occasion.allow_none
    )
    choice = ahead.options[0]
    proposal = replace(
        record,
        choice=choice.id if choice else None,
        confidence=round(float(ahead.chances[0]), 3),
        because=outlook.reasons(choice),
    )
    return {"record": proposal, "forecast": ahead}
