"""Choose the option that the person most likely wants, or none of them; or write for them."""

from dataclasses import replace

from langgraph.config import get_config

from penchant.beliefs.forecast import forecast
from penchant.language.assistant import Brief
from penchant.nodes.state import State
from penchant.pipeline.services import Services

ON_TOKEN = "penchant_on_token"
"""The key, in a run's `configurable`, of a function to call with the text as it is written."""


async def act(state: State, services: Services) -> State:
    return _choose(state) if state["record"].occasion.options else await _write(state, services)


def brief(state: State) -> Brief:
    record = state["record"]
    questions = {asked.question.id: asked.question.text for asked in record.asked}
    answers = {questions[answer.id]: answer.quote for answer in state["wishes"][1:]}
    return Brief(record, state["recalled"].prompt, answers)


async def _write(state: State, services: Services) -> State:
    writer, recalled = await services.writer_for(state["person"]), state["recalled"]
    assert writer is not None
    # A draft that the judge may send back is not shown as it comes.
    reviewed = recalled.criteria or any(one.stance.firm for one in recalled.preferences)
    on_token = None if reviewed else get_config()["configurable"].get(ON_TOKEN)
    text = await writer.write(brief(state), next(reversed(state.get("drafts", [])), None), on_token)
    return {"record": replace(state["record"], text=text, plan=recalled.plan)}


def _choose(state: State) -> State:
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
