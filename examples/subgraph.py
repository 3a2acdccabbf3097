"""Penchant's loop as one node of your own graph. Its question pauses yours."""

import tempfile
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from penchant import Penchant


class Order(TypedDict, total=False):
    user: str
    request: str
    options: list[str]
    turn: dict[str, Any]
    receipt: str


def look_in_fridge(state: Order) -> Order:
    return {"options": ["orange juice", "iced tea", "cola"]}


def serve(state: Order) -> Order:
    return {"receipt": f"One {state['turn']['choice']['label']}, coming up."}


with tempfile.TemporaryDirectory() as home, Penchant(home=home) as penchant:
    builder = StateGraph(Order)
    builder.add_node(look_in_fridge).add_node("choose", penchant.graph).add_node(serve)
    builder.add_edge("look_in_fridge", "choose").add_edge("choose", "serve")
    cafe: Any = builder.add_edge(START, "look_in_fridge").compile(InMemorySaver())

    for day in ("Monday", "Tuesday"):
        thread: RunnableConfig = {"configurable": {"thread_id": day}}
        result = cafe.invoke({"user": "bo", "request": "Something cold to drink"}, thread)
        if "__interrupt__" in result:
            print(f"{day}: {result['__interrupt__'][0].value['text']}")
            result = cafe.invoke(Command(resume="Iced tea, please"), thread)
        print(f"{day}: {result['receipt']}")
