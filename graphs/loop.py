"""The one graph.

request --> retrieve --> detect_ambiguity --> act --> judge --> result
               ^                |              ^--------'
               |                v
         update_drift <----- clarify

feedback, statement --> update_drift --> end
"""

from functools import partial
from typing import Literal

from langgraph.graph import START, StateGraph

from penchant.nodes.act import act
from penchant.nodes.clarify import clarify
from penchant.nodes.detect_ambiguity import detect_ambiguity
from penchant.nodes.judge import judge
from penchant.nodes.retrieve import retrieve
from penchant.nodes.state import Services, State
from penchant.nodes.update_drift import update_drift


def build_loop(services: Services) -> StateGraph[State]:
    graph = StateGraph(State)
    graph.add_node("retrieve", partial(retrieve, services=services))
    graph.add_node("detect_ambiguity", partial(detect_ambiguity, services=services))
    graph.add_node("clarify", clarify)
    graph.add_node("act", act)
    graph.add_node("judge", partial(judge, services=services))
    graph.add_node("update_drift", partial(update_drift, services=services))

    graph.add_conditional_edges(START, request_or_event)
    graph.add_edge("retrieve", "detect_ambiguity")
    graph.add_conditional_edges("detect_ambiguity", ask_or_act)
    graph.add_edge("clarify", "update_drift")
    graph.add_conditional_edges("update_drift", resume_or_end)
    graph.add_edge("act", "judge")
    graph.add_conditional_edges("judge", revise_or_end)
    return graph


# The routes are async because LangGraph would give a plain function a thread of its own.
async def request_or_event(state: State) -> Literal["retrieve", "update_drift"]:
    return "update_drift" if "event" in state else "retrieve"


async def ask_or_act(state: State) -> Literal["clarify", "act"]:
    return "clarify" if state["question"] else "act"


async def resume_or_end(state: State) -> Literal["retrieve", "__end__"]:
    return "retrieve" if "answer" in state else "__end__"


async def revise_or_end(state: State) -> Literal["act", "__end__"]:
    return "act" if state["forecast"] is None else "__end__"
