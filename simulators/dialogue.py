"""A simulated person and the agent as two nodes of a graph, to watch in Studio."""

import random
import uuid
from typing import Annotated, Any, Literal

from anyio import to_thread
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.graph import START, StateGraph, add_messages
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel, Field

from penchant import Penchant
from penchant.simulators.users.pahf import Manner, Person, Task
from penchant.simulators.users.pahf_generator import resident, shopper


class Setup(BaseModel):
    benchmark: Literal["shopping", "embodied"] = "shopping"
    seed: int = 0
    tasks: int = Field(6, ge=1, le=30, description="How many requests the person makes.")


class Dialogue(Setup):
    messages: Annotated[list[AnyMessage], add_messages] = []
    right: list[bool] = []
    """For each finished task, whether the agent's choice was right."""
    beliefs: list[str] = []
    user: str = ""
    turn_id: str = ""
    saying: Literal["request", "answer", "feedback"] = "feedback"


def dialogue_graph(agent: Penchant) -> CompiledStateGraph[Any, Any, Any, Any]:
    """The persona is made anew from the seed in `person`, and never enters the state."""

    async def person(state: Dialogue) -> dict[str, Any]:
        if state.saying == "feedback" and len(state.right) >= state.tasks:
            state = state.model_copy(update={"right": [], "user": ""})
        who, task = await to_thread.run_sync(_scene, state)
        if state.saying == "feedback":
            start = {"user": state.user or uuid.uuid4().hex, "right": state.right}
            return start | _says("request", task.request)
        turn = await agent.aturn(state.user, state.turn_id)
        if turn.question:
            return _says("answer", who.answer(task, turn.question))
        right = (turn.choice.id if turn.choice else None) in who.right(task)
        return {"right": [*state.right, right]} | _says("feedback", who.react(task, turn.choice))

    async def penchant(state: Dialogue) -> dict[str, Any]:
        user, text = state.user, str(state.messages[-1].text)
        if state.saying == "feedback":
            await agent.afeedback(user, state.turn_id, text)
            return {"beliefs": [one.text for one in await agent.apreferences(user)]}
        if state.saying == "answer":
            turn = await agent.aanswer(user, state.turn_id, text)
        else:
            _, task = await to_thread.run_sync(_scene, state)
            turn = await agent.arequest(
                user, text, options=task.options, allow_none=task.allow_none
            )
        choice = turn.choice.description if turn.choice else "None of these"
        said = turn.question.text if turn.question else f"{choice} ({turn.confidence:.0%} sure)"
        return {"turn_id": turn.id, "messages": [AIMessage(said)]}

    def go_on(state: Dialogue) -> Literal["person", "__end__"]:
        return "__end__" if len(state.right) >= state.tasks else "person"

    graph = StateGraph(Dialogue, input_schema=Setup).add_sequence([person, penchant])
    graph.add_edge(START, "person").add_conditional_edges("penchant", go_on)
    return graph.compile(name="simulation").with_config(recursion_limit=200)


def _scene(state: Dialogue) -> tuple[Person, Task]:
    who = (shopper if state.benchmark == "shopping" else resident)(0, Manner(seed=state.seed))
    who.random = random.Random(f"{state.seed} {len(state.messages)}")
    return who, who.phases[0][len(state.right) % len(who.phases[0])]


def _says(saying: str, text: str | None) -> dict[str, Any]:
    return {"saying": saying, "messages": [HumanMessage(text or "")]}
