"""The one graph.

request --> retrieve --> detect_ambiguity --> act --> judge --> result
               ^                |              ^--------'
               |                v
         update_drift <----- clarify

feedback, statement --> update_drift --> end
"""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph

from penchant.nodes.act import act
from penchant.nodes.clarify import clarify
from penchant.nodes.detect_ambiguity import detect_ambiguity
from penchant.nodes.judge import judge
from penchant.nodes.retrieve import retrieve
from penchant.nodes.update_drift import update_drift
from penchant.pipeline.services import Services

Node = Callable[[Any], Awaitable[Any]]
Graph = StateGraph[Any, Any, Any, Any]


def wire(
    graph: Graph, services: Services, adapt: Callable[[str, Node], Any] | None = None
) -> Graph:
    """Add the loop to an empty graph. It is async only, unless `adapt` wraps each node."""
    steps: list[Callable[..., Any]] = [
        retrieve,
        detect_ambiguity,
        clarify,
        act,
        judge,
        update_drift,
    ]
    for step in steps:
        node: Any = step if step is clarify else partial(step, services=services)
        graph.add_node(step.__name__, adapt(step.__name__, node) if adapt else node)

    def fork(source: str, route: Callable[[Any], str], *ends: str) -> None:
        graph.add_conditional_edges(source, route if adapt else _inline(route), list(ends))

    fork(START, request_or_event, "retrieve", "update_drift")
    graph.add_edge("retrieve", "detect_ambiguity")
    fork("detect_ambiguity", ask_or_act, "clarify", "act")
    graph.add_edge("clarify", "update_drift")
    fork("update_drift", resume_or_end, "retrieve", END)
    graph.add_edge("act", "judge")
    fork("judge", revise_or_end, "act", END)
    return graph


def request_or_event(state: Mapping[str, Any]) -> Literal["retrieve", "update_drift"]:
    return "retrieve" if state.get("record") or state.get("request") else "update_drift"


def ask_or_act(state: Mapping[str, Any]) -> Literal["clarify", "act"]:
    return "clarify" if state["question"] else "act"


def resume_or_end(state: Mapping[str, Any]) -> Literal["retrieve", "__end__"]:
    return "retrieve" if "answer" in state else "__end__"


def revise_or_end(state: Mapping[str, Any]) -> Literal["act", "__end__"]:
    return "act" if state["record"].status == "asking" else "__end__"


def _inline(route: Callable[[Any], str]) -> Node:
    """In an async run, LangGraph would give a plain function a thread of its own."""

    async def at_once(state: Any) -> str:
        return route(state)

    return at_once
