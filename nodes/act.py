"""Choose the option that the person most likely wants, or none of them; or write for them."""

from dataclasses import replace

from anyio import to_thread
from langgraph.config import get_config

from penchant.language.assistant import Brief
from penchant.nodes.state import State
from penchant.pipeline.decide import conclude
from penchant.pipeline.revise import Revision
from penchant.pipeline.services import Services

ON_TOKEN = "penchant_on_token"
"""The key, in a run's `configurable`, of a function to call with the text as it is written."""


async def act(state: State, services: Services) -> State:
    if state["record"].occasion.options:
        return {"record": await to_thread.run_sync(conclude, state["assessment"])}
    writer, recalled = await services.writer_for(state["person"]), state["recalled"]
    assert writer is not None
    revision = state.get("revision") or Revision(recalled.preferences, recalled.criteria, services)
    # A draft that the judge may send back is not shown as it comes.
    on_token = (
        None if recalled.criteria or revision.limits else get_config()["configurable"].get(ON_TOKEN)
    )
    text = await writer.write(brief(state), next(reversed(revision.drafts), None), on_token)
    return {"record": replace(state["record"], text=text, plan=recalled.plan), "revision": revision}


def brief(state: State) -> Brief:
    record, evidence = state["record"], state["person"].memory.evidence
    questions = (asked.question for asked in record.asked if asked.question.id in evidence)
    answers = {question.text: evidence[question.id].quote for question in questions}
    return Brief(record, state["recalled"].prompt, answers)
