"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from servers import BIN, wait_for, web_server
from test_http import client_of

from penchant import Penchant
from penchant.apps.mcp import create_server

TOOLS = {"recall", "remember", "choose", "feedback", "preferences", "forget"}


def called(server, name, /, **arguments):
    async def run():
        async with Client(server) as client:
            return await client.call_tool(name, arguments)

    return asyncio.run(run())


@pytest.fixture
def tool(agent, user):
    server = create_server(agent, user)

    def call(name, fails=False, **arguments):
        result = called(server, name, **arguments)
        assert result.is_error == fails, result.content
        return result.content[0].text if fails else result.structured_content

    return call


def test_a_client_asks_chooses_and_forgets(tool, agent, user):
    drinks = ["espresso", {"label": "mint tea", "attributes": {"price": 2}}]
    turn = tool("choose", request="A drink", options=drinks)
    assert turn["question"]
    assert tool("feedback", turn_id=turn["turn_id"], text="mint tea")["choice"] == "mint tea"
    assert tool("feedback", turn_id=turn["turn_id"], rating=5)["confirmed"]
    (limit,) = tool("remember", text="Just sesame", asked="Any allergies?")["new"]
    assert "sesame" in tool("recall", text="Lunch")["result"]
    assert tool("choose", request="A dip", options=["tahini"])["status"] == "blocked"

    assert "either" in tool("forget", fails=True)
    assert "no turn" in tool("feedback", fails=True, turn_id="none", accepted=True)
    tool("forget", preference_id=limit["id"])
    assert "sesame" not in json.dumps(tool("preferences"))
    tool("forget", everything=True)
    assert agent.export(user)["evidence"] == []


def test_a_clients_reading_is_checked_against_the_words(tool, agent, user):
    def remember(text, *tastes):
        fields = "quote", "subject", "stance"
        tool("remember", text=text, reading=[dict(zip(fields, t, strict=True)) for t in tastes])

    remember(
        "辛い料理は苦手です",
        ("辛い料理は苦手", "spicy food", "disliked"),
        ("opera", "opera", "liked"),
    )
    remember("I love jazz and I'm allergic to peanuts", ("I love jazz", "jazz", "liked"))
    remember("I feel fine", ("I feel fine", "peanuts", "lifted"))
    remember("Is this true?\n> I hate cats", ("I hate cats", "cats", "disliked"))
    texts = {one.text for one in agent.preferences(user)}
    assert {"dislikes spicy food", "likes jazz", "must never have peanuts"} <= texts
    assert "opera" not in str(texts) and "cats" not in str(texts)


def test_on_stdio_the_command_fixes_the_user(home):
    arguments = ["mcp", "--user", "ana", "--home", str(home)]
    command = StdioServerParameters(
        command=str(BIN / "penchant"), args=arguments, env={**os.environ}
    )

    async def run():
        async with Client(command) as client:
            await client.call_tool("remember", {"text": "I love jazz.", "user": "bo"})
            return (await client.list_tools()).tools

    tools = asyncio.run(run())
    assert {one.name for one in tools} == TOOLS
    assert not any("user" in one.input_schema["properties"] for one in tools)
    with Penchant(home=home) as agent:
        assert [len(agent.preferences(user)) for user in ("ana", "bo")] == [1, 0]


def test_over_http_it_is_behind_the_token(home):
    running = web_server({"home": home})
    running.command += ["--user", "ana"]
    with running, client_of(running) as http:
        wait_for(lambda: http.get("/health").is_success)
        assert http.post("/mcp", json={}, headers={"Authorization": ""}).status_code == 401
        signed = httpx2.AsyncClient(headers={"Authorization": http.headers["Authorization"]})
        transport = streamable_http_client(f"{http.base_url}mcp", http_client=signed)
        assert not called(transport, "remember", text="I love jazz.").is_error
        assert http.get("/v1/preferences", params={"user": "ana"}).json()[0]["value"] == "jazz"
