"""The loop with plain input and output, to run by itself, in Studio or inside a host's graph."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from langchain_core.runnables import RunnableLambda
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import ValidationError

from penchant.domain.options import Option
from penchant.domain.preferences import Learned
from penchant.errors import ExpiredError, InvalidInputError
from penchant.graphs.loop import Node, wire
from penchant.graphs.schemas import STARTS, VISIBLE, Input, Output, PlainState
from penchant.nodes.clarify import clarify
from penchant.pipeline.recall import recall
from penchant.runtime import arguments
from penchant.runtime.engine import WAIT_FOR_WORDS, Engine
from penchant.runtime.feedback import feedback_on
from penchant.runtime.runner import view


def plain_graph(engine: Engine) -> CompiledStateGraph[Any, Any, Any, Any]:
    def adapt(name: str, node: Node) -> RunnableLambda[Any, Any]:
        async def run(state: Any) -> Any:
            return await (node(state) if node is clarify else _step(engine, node, state))

        return RunnableLambda(lambda state: engine.bridge.call(run, state), run, name)

    graph = StateGraph(PlainState, input_schema=Input, output_schema=Output)
    compiled = wire(graph, engine.services, adapt).compile(
        engine.runner.checkpointer, name="penchant"
    )
    # The rest is working state: large, and not JSON.
    compiled.stream_channels = VISIBLE
    return compiled


async def _step(engine: Engine, node: Node, state: dict[str, Any]) -> dict[str, Any]:
    starting = not state.keys() & {"record", "answer"}
    async with engine.user_lock(state.get("user", ""), wait=WAIT_FOR_WORDS * starting):
        update = await _begin(engine, state) if starting else {}
        update |= await node(state | update)
        return update | await _shown(engine, state | update, update)


async def _begin(engine: Engine, state: Mapping[str, Any]) -> dict[str, Any]:
    if not (starts := [name for name in STARTS if state.get(name)]) and state.get("turn_id"):
        raise ExpiredError(
            f"A run starts with one of {', '.join(STARTS)}, and goes on only from a question."
        )
    try:
        given = Input.model_validate({k: v for k, v in state.items() if v is not None})
    except ValidationError as error:
        raise arguments.invalid("input", error) from error
    if len(starts) != 1:
        raise InvalidInputError(f"Pass exactly one of {', '.join(STARTS)}.")
    now, services = engine.services.clock(), engine.services
    blank = dict.fromkeys(("turn", "learned", "question", "ambiguity", "why", "beliefs"))
    if given.request:
        options = [Option(**dict(o)) if not isinstance(o, str) else o for o in given.options]
        occasion = arguments.occasion(
            given.request, options or None, given.context, allow_none=given.allow_none
        )
        record = arguments.turn(services, arguments.new_id(None), occasion, given.material)
        return blank | {
            "record": record,
            "turn_id": record.id,
            "max_questions": given.max_questions,
        }
    if said := given.feedback:
        turn = await engine.runner.record(given.user, said.turn_id)
        forms = said.model_dump(exclude={"turn_id"})
        event = feedback_on(arguments.new_id(None), now, turn, **forms)
    else:
        event = arguments.statement(arguments.new_id(None), now, given.statement)
    return blank | {"event": event}


async def _shown(
    engine: Engine, state: Mapping[str, Any], update: Mapping[str, Any]
) -> dict[str, Any]:
    shown: dict[str, Any] = {}
    if "lesson" in update:
        shown["learned"] = _learned(update["lesson"])
    if "person" in update:
        occasion = state["record"].occasion
        beliefs = state["assessment"].beliefs if "assessment" in state else None
        cited = [said.evidence.id for said in beliefs.said] if beliefs else []
        recalled = await recall(state["person"], occasion, engine.services, cited=cited)
        shown["beliefs"] = [
            {"text": one.text, "scope": one.scope, "confidence": one.confidence}
            for one in recalled.preferences
        ]
    if "record" in update and (state["record"].status != "asking" or update.get("question")):
        shown["turn"] = asdict(view(state["record"], state["person"]))
    return shown


def _learned(lesson: Learned) -> dict[str, Any]:
    groups = {"new": lesson.new, "confirmed": lesson.confirmed, "replaced": lesson.replaced}
    texts = {name: [one.text for one in group] for name, group in groups.items()}
    return {"effect": lesson.effect, **texts, "reason": lesson.reason}
