"""A travel agent with search and book tools, which Penchant makes personal.

python examples/travel_agent.py                        # with a stand-in for the chat model
python examples/travel_agent.py openai:gpt-4.1-mini
"""

import re
import sys
import tempfile
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from penchant import Option, Penchant, PenchantMiddleware
from penchant.testing import ScriptedModel, call

HOTELS = [
    {"name": "The Bunkhouse", "style": "hostel", "area": "old town", "price": 40},
    {"name": "Casa Alta", "style": "guesthouse", "area": "old town", "price": 120},
    {"name": "Villa Mar", "style": "guesthouse", "area": "seafront", "price": 120},
]


def search_hotels(city: str) -> list[dict[str, Any]]:
    """Find places to stay in a city."""
    return HOTELS


def book_hotel(name: str) -> str:
    """Book a place by its name."""
    return f"Booked {name}."


def as_options(hotels: list[dict[str, Any]]) -> list[Option]:
    return [Option(hotel.pop("name"), kind="hotel", attributes=hotel) for hotel in hotels]


def stand_in(messages: list[BaseMessage]) -> AIMessage | str:
    """Searches, books whatever is ranked first, and reports."""
    if messages[-1].type == "human":
        return call("search_hotels", city=messages[-1].text.split(" in ")[1].split(".")[0])
    best = re.search(r'"best_first": \["(.+?)"', messages[-1].text)
    return call("book_hotel", name=best[1]) if best else messages[-1].text


with tempfile.TemporaryDirectory() as home, Penchant(home=home) as penchant:
    personal = PenchantMiddleware(
        penchant, options_from={"search_hotels": as_options}, guard=["book_hotel"]
    )
    app: Any = create_agent(
        sys.argv[1] if sys.argv[1:] else ScriptedModel(replies=[stand_in] * 6),
        tools=[search_hotels, book_hotel],
        middleware=[personal],
        checkpointer=InMemorySaver(),
    )
    ana = {"user_id": "ana"}
    for text in ("Book me a hotel in Lisbon. I never stay in hostels.", "Book me a hotel in Nice."):
        print("ana:  ", text)
        thread: RunnableConfig = {"configurable": {"thread_id": text}}
        result = app.invoke({"messages": [text]}, thread, context=ana)
        while "__interrupt__" in result:
            print("agent:", result["__interrupt__"][0].value["text"])
            print("ana:   The seafront, always.")
            result = app.invoke(Command(resume="The seafront, always."), thread, context=ana)
        print("agent:", result["messages"][-1].text)
        penchant.feedback("ana", result["penchant_turn_id"], accepted=True)
