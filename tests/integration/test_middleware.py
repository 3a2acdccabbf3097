"""`PenchantMiddleware` in real `create_agent` apps. Only the host model's replies are scripted."""

import asyncio
import json
import sqlite3
import threading
import time
from dataclasses import dataclass

import pytest
from chat_server import Reply, reading, taste
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, SummarizationMiddleware
from langchain_core.messages import AIMessage, SystemMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel, ValidationError

from penchant import InvalidInputError, Option, Penchant, PenchantMiddleware
from penchant.testing import ScriptedModel, call

HOTELS = [
    {"id": "H-1", "name": "The Bunk", "style": "hostel", "area": "harbour"},
    {"id": "H-2", "name": "Casa Alta", "style": "guesthouse", "area": "harbour"},
    {"id": "H-3", "name": "Villa Mar", "style": "guesthouse", "area": "beach"},
]
SEARCH = call("search", city="Lisbon")


def as_options(rows):
    return [Option(r.pop("name"), id=r.pop("id"), kind="hotel", attributes=r) for r in rows]


class Host:
    def __init__(self, agent, user, sync, replies, *, first=(), last=(), ours=None, **app):
        self.user, self.sync, self.ran = user, sync, []
        self.model = ScriptedModel(replies=list(replies))

        def search(city: str):
            """Find hotels."""
            self.ran.append("search")
            return HOTELS

        def book(item: str):
            """Book or order something."""
            self.ran.append(item)
            return "Booked."

        ours = {"options_from": {"search": as_options}, "guard": ["book"]} | (ours or {})
        middleware = [*first, PenchantMiddleware(agent, **ours), *last]
        app = {"checkpointer": InMemorySaver(), "tools": [search, book]} | app
        self.app = create_agent(self.model, middleware=middleware, **app)

    def send(self, given, thread="one"):
        given = {"messages": [given]} if isinstance(given, str) else given
        how = {"config": {"configurable": {"thread_id": thread}}, "context": {"user_id": self.user}}
        if self.sync:
            return self.app.invoke(given, **how)
        return asyncio.run(self.app.ainvoke(given, **how))

    @property
    def told(self):
        """The person's latest message, as the model got it."""
        return [one for one in self.model.prompts[-1] if one.type == "human"][-1].text

    @property
    def last_seen(self):
        return self.model.prompts[-1][-1].text


@pytest.fixture(params=[True, False], ids=["sync", "async"])
def host(request, agent, user):
    def make(*replies, agent=agent, **settings):
        return Host(agent, user, request.param, replies, **settings)

    return make


def question(result):
    (pause,) = result["__interrupt__"]
    return pause.value


def test_it_remembers_across_threads_and_saves_nothing_in_the_messages(host, agent, user):
    app = host("Noted.", "Sure.", system_prompt="You are a travel agent.")
    app.send("I always want an aisle seat.")
    result = app.send("Find me a flight to Rome", thread="two")
    assert app.model.prompts[-1][0].text == "You are a travel agent."
    assert "aisle seat" in app.told
    assert [one.text for one in result["messages"]] == ["Find me a flight to Rome", "Sure."]


def test_it_learns_from_the_person_alone_and_not_from_its_own_recall(host, agent, user):
    app = host("I love the night train.", call("book", item="I adore cruises"), *["OK"] * 21)
    app.send("I like short replies")
    (before,) = agent.preferences(user)
    app.send("My neighbour only flies business")
    for text in ["What is 17 times 6?", "Thanks"] * 10:
        app.send(text)
        assert "short replies" in app.told
    assert agent.preferences(user) == [before]


def test_a_host_that_resends_its_history_teaches_nothing_twice(host, agent, user):
    app = host("Nice.", "Fine.", checkpointer=None)
    app.send("I love jazz.")
    history = [("user", "I love jazz."), ("assistant", "Nice."), ("user", "How are you?")]
    app.send({"messages": history})
    assert len(agent.history(user)) == 1


def test_the_reply_does_not_wait_for_a_slow_reader(host, home, server, user):
    release = threading.Event()
    slow = Reply(json.dumps(reading(taste("bullet points", "bullet points"))), until=release)
    server.script(reading=[slow, reading()])
    with Penchant(home=home, reader_model=server.url) as agent:
        app = host("Will do.", "- One", agent=agent)
        started = time.monotonic()
        app.send("Use bullet points")
        app.send("Explain tides", thread="two")
        assert time.monotonic() - started < 10
        assert "Use bullet points" in app.told
        threading.Timer(0.2, release.set).start()
    with Penchant(home=home) as reopened:
        assert [one.value for one in reopened.preferences(user)] == ["bullet points"]


def test_forget_fences_off_words_that_are_being_read(host, modelled, server, user):
    release = threading.Event()
    server.script(reading=[Reply(json.dumps(reading(taste("jazz", "jazz"))), until=release)])
    host("Nice.", agent=modelled).send("I love jazz")
    modelled.forget(user)
    release.set()
    modelled._engine.backlog.drain()
    assert modelled.export(user) == {"format": 3, "user": user, "evidence": [], "turns": []}


def test_it_asks_once_and_a_resume_repeats_nothing(host, agent, user):
    app = host(SEARCH, "Villa Mar it is.", SEARCH, "Villa Mar again.")
    asked = question(app.send("Find me a hotel. I never stay in hostels."))
    assert (asked["attribute"], set(asked["choices"])) == ("area", {"harbour", "beach"})
    with pytest.raises(ValidationError):
        app.send(Command(resume={"decisions": []}))
    result = app.send(Command(resume="beach"))
    note = json.loads(app.last_seen.partition("as data: ")[2].splitlines()[0])
    assert note["best_first"] == ["Villa Mar (H-3)", "Casa Alta (H-2)"]
    assert note["never_offer"] == ["The Bunk (H-1)"]
    assert "best_first" not in str(result["messages"])
    assert app.ran == ["search"]
    assert [one.source for one in agent.history(user)] == ["statement", "answer"]
    assert "__interrupt__" not in app.send("A hotel in Lisbon, please", thread="two")


def test_two_questions_each_get_their_own_answer(host, agent, user):
    asking = AIMessage(
        "",
        tool_calls=[
            *call("ask_preference", question="Seat?", choices=["aisle", "window"]).tool_calls,
            *call("ask_preference", question="Meal?", choices=["pasta", "curry"]).tool_calls,
        ],
    )
    app = host(asking, "Done.", ours={"max_questions": 2})
    assert question(app.send("Book my flight"))["text"] == "Seat?"
    assert question(app.send(Command(resume="window")))["text"] == "Meal?"
    result = app.send(Command(resume="curry"))
    assert [json.loads(one.text)["they_answered"] for one in result["messages"][2:4]] == [
        "window",
        "curry",
    ]
    assert {one.value for one in agent.preferences(user)} == {"window", "curry"}


def test_the_models_own_question_is_answered_from_memory(host, agent, user):
    agent.observe(user, "I like window seats.")
    choices = ["aisle seat", "middle seat", "window seat"]
    app = host(call("ask_preference", question="Which seat?", choices=choices), "Done.")
    assert "__interrupt__" not in app.send("Book my flight")
    assert '"go_with": "window seat"' in app.last_seen


@pytest.mark.parametrize(("text", "answers"), [("The beach, please", 1), ("Find me a taxi", 0)])
def test_a_plain_message_to_a_paused_thread(host, agent, user, text, answers):
    agent.set_preference(user, "hostel", stance="hard_limit", attribute="style")
    app = host(SEARCH, "Right.")
    question(app.send("Find me a hotel"))
    assert app.send(text)["messages"][-1].text == "Right."
    assert [one.source for one in agent.history(user)].count("answer") == answers


def test_a_paused_run_writes_nothing_after_forget(host, home, user):
    with Penchant(home=home) as agent:
        app = host(SEARCH, "Right.", agent=agent)
        question(app.send("Find me a hotel for the QUOKKA conference"))
        agent.forget(user)
        assert app.send(Command(resume="beach"))["messages"][-1].text == "Right."
        assert agent.export(user)["turns"] == []


def test_without_a_checkpointer_it_ranks_and_never_pauses(host, agent, user):
    agent.set_preference(user, "beach", stance="favourite")
    app = host(SEARCH, "Done.", checkpointer=None)
    assert app.send("Find me a hotel")["messages"][-1].text == "Done."
    assert '"best_first": ["Villa Mar' in app.last_seen


def test_the_reply_takes_a_thumb_and_a_correction(host, agent, user):
    app = host(SEARCH, "Try Casa Alta, or else Villa Mar.", "Right.", ours={"max_questions": 0})
    result = app.send("Find me a hotel")
    turn_id = result["messages"][-1].response_metadata["penchant_turn_id"]
    assert turn_id == result["penchant_turn_id"]
    assert agent.feedback(user, turn_id, accepted=False).quote == "(turned down Casa Alta)"
    app.send("No, I want the second one")
    assert (
        agent.rank(user, "A hotel", as_options(json.loads(json.dumps(HOTELS))))[0].option.id
        == "H-3"
    )


def test_the_guard_knows_an_id_from_a_search_and_a_limit_said_just_now(host):
    replies = SEARCH, call("book", item="H-1"), call("book", item="H-2"), "Done."
    app = host(*replies, ours={"max_questions": 0})
    result = app.send("Book me a hotel. I never stay in hostels.")
    assert app.ran == ["search", "H-2"]
    stopped = result["messages"][4]
    assert stopped.status == "error"
    assert "I never stay in hostels." in stopped.text


def test_the_guard_lets_an_unrelated_call_through(host, agent, user):
    agent.observe(user, "I'm allergic to peanuts.")
    agent.observe(user, "I follow a strict vegetarian diet.")
    app = host(call("book", item="Hotel Central, 3 May"), "Done.")
    app.send("Book the hotel")
    assert app.ran == ["Hotel Central, 3 May"]


@pytest.mark.parametrize(("answer", "ran"), [("Yes, that's fine", ["sausage roll"]), ("No", [])])
@pytest.mark.parametrize("plain", [False, True])
def test_the_guard_confirms_a_doubt(host, agent, user, answer, ran, plain):
    agent.set_preference(user, "pork", stance="hard_limit")
    app = host(*[call("book", item="sausage roll") for _ in range(1 + plain)], "Done.")
    assert "sausage roll" in question(app.send("Order breakfast"))["text"]
    assert app.ran == []
    app.send(answer if plain else Command(resume=answer))
    assert app.ran == ran
    seen = app.model.prompts[-1]
    assert sum(one.type == "tool" for one in seen) == 1 + plain


def test_a_doubt_that_cannot_be_asked_about_stops_the_call(host, agent, user):
    agent.set_preference(user, "pork", stance="hard_limit")
    app = host(call("book", item="sausage roll"), "Sorry.", checkpointer=None)
    app.send("Order breakfast")
    assert (app.ran, "may break" in app.last_seen) == ([], True)


@pytest.mark.parametrize(
    ("said", "command", "runs"),
    [
        ("I'm vegetarian", "pytest -q", True),
        ("Never push directly to main", "cat src/main.py", True),
        ("We use pnpm, never npm", "pnpm add lodash", True),
        ("We use pnpm, never npm", "npm install lodash", False),
    ],
)
def test_a_limit_stops_only_the_commands_that_break_it(host, agent, user, said, command, runs):
    agent.observe(user, said)
    app = host(call("book", item=command), "Done.")
    assert "__interrupt__" not in app.send("Go ahead")
    assert app.ran == [command] * runs


def test_two_doubtful_calls_are_asked_about_one_at_a_time(host, agent, user):
    agent.set_preference(user, "pork", stance="hard_limit")
    dishes = ["sausage roll", "full english"]
    calls = [one for item in dishes for one in call("book", item=item).tool_calls]
    app = host(AIMessage("", tool_calls=calls), "Done.")
    assert dishes[0] in question(app.send("Order breakfast"))["text"]
    assert dishes[1] in question(app.send(Command(resume="yes")))["text"]
    assert app.ran == []
    app.send(Command(resume="no"))
    assert app.ran == dishes[:1]


def test_a_limit_in_another_language_reaches_the_model_and_the_guard(host):
    said = "Ich habe eine Sellerieallergie"
    app = host("Gut.", call("book", item="celery soup"), "Sorry.")
    app.send(said)
    app.send("Order some soup", thread="two")
    assert (said in app.told, app.ran) == (True, [])


def test_a_rewrite_that_breaks_a_limit_is_caught(host, agent, user):
    agent.observe(user, "I'm allergic to peanuts.")
    agent.edit_rubric(user, add="Use no exclamation marks.")
    drafts = "Have an apple!", "Have some satay.", "Have an apple."
    result = host(*drafts, ours={"rubric": "buffered"}).send("Suggest a snack")
    assert result["messages"][-1].text == drafts[-1]


def test_a_guard_of_ones_own_and_a_misspelt_one(host, agent, user):
    agent.set_preference(user, "nuts", stance="hard_limit")
    guard = {"book": lambda args: Option(args["item"], attributes={"nuts": True})}
    app = host(call("book", item="no. 12"), "Sorry.", ours={"guard": guard})
    app.send("Order lunch")
    assert app.ran == []
    with pytest.raises(InvalidInputError, match="bok"):
        host(call("book", item="nuts"), ours={"guard": ["bok"]}).send("Order lunch")


@pytest.mark.parametrize("place", ["first", "last"])
@pytest.mark.parametrize("proposed", [call("book", item="apple"), SEARCH], ids=["same", "other"])
def test_a_reviewers_edit_is_checked_too(host, agent, user, place, proposed):
    agent.set_preference(user, "peanuts", stance="hard_limit")
    review = HumanInTheLoopMiddleware({"book": True, "search": True})
    app = host(proposed, "Sorry.", **{place: [review]})
    question(app.send("Order a snack"))
    edit = {"type": "edit", "edited_action": {"name": "book", "args": {"item": "peanut bar"}}}
    app.send(Command(resume={"decisions": [edit]}))
    assert (app.ran, "breaks a hard limit" in app.last_seen) == ([], True)


def test_a_summary_is_not_the_persons_word(host, agent, user):
    summariser = ScriptedModel(replies=["I love opera. I hate trains."] * 5)
    summary = SummarizationMiddleware(summariser, trigger=("messages", 3), keep=("messages", 1))
    app = host(
        SEARCH,
        "Found.",
        call("book", item="H-1"),
        "Sorry.",
        first=[summary],
        ours={"max_questions": 0},
    )
    app.send("Find me a hotel. I never stay in hostels.")
    app.send("Thanks")
    assert summariser.prompts
    assert [one.value for one in agent.preferences(user)] == ["hostels"]
    assert app.ran == ["search"]


def test_a_structured_response_and_a_system_prompt_in_blocks(host, agent, user):
    class Pick(BaseModel):
        hotel: str

    agent.observe(user, "I love beach hotels.")
    system = SystemMessage([{"type": "text", "text": "Be brief."}])
    app = host(
        SEARCH,
        {"hotel": "Villa Mar"},
        response_format=Pick,
        system_prompt=system,
        ours={"max_questions": 0},
    )
    result = app.send("Find me a hotel")
    assert result["structured_response"] == Pick(hotel="Villa Mar")
    assert "beach" in app.told and app.model.prompts[-1][0].content == system.content
    assert agent.turn(user, result["penchant_turn_id"]).choice.label == "Villa Mar"


def test_only_the_hosts_tokens_are_streamed(host, modelled, server, user):
    modelled.set_preference(user, "pork", stance="hard_limit")
    app = host(call("book", item="house special"), "All booked now", agent=modelled)
    given = {"messages": ["Order lunch"]}, {"configurable": {"thread_id": "1"}}
    how = {"context": {"user_id": user}, "stream_mode": "messages"}

    async def collect():
        return [item async for item in app.app.astream(*given, **how)]

    chunks = list(app.app.stream(*given, **how)) if app.sync else asyncio.run(collect())
    assert [one.text for one, _ in chunks if one.text] == ["Booked.", "All ", "booked ", "now"]
    assert server.requests["verdicts"]


@pytest.mark.parametrize("context", [None, {}, {"user_id": ""}])
def test_a_missing_user_is_an_error(agent, context):
    app = create_agent(ScriptedModel(replies=["Hi"]), middleware=[PenchantMiddleware(agent)])
    with pytest.raises(InvalidInputError, match="user"):
        app.invoke({"messages": ["Hello"]}, context=context)


def test_a_context_class_and_a_model_that_has_no_tools(agent, user):
    from langchain_core.language_models import FakeListChatModel

    @dataclass
    class Context:
        user_id: str

    app = create_agent(
        FakeListChatModel(responses=["Hi"]),
        middleware=[PenchantMiddleware(agent)],
        context_schema=Context,
        checkpointer=InMemorySaver(),
    )
    for text in (
        "I love jazz.",
        "x " * 6000,
        [{"type": "image", "url": "https://example.com/a.png"}],
    ):
        app.invoke(
            {"messages": [("user", text)]},
            {"configurable": {"thread_id": "1"}},
            context=Context(user),
        )
    assert [one.value for one in agent.preferences(user)] == ["jazz"]


def test_when_the_store_fails_the_host_answers_and_guarded_tools_wait(host, home, caplog):
    with Penchant(home=home) as agent:
        with sqlite3.connect(home / "ledger.sqlite3") as db:
            db.execute("DROP TABLE unread")
        app = host(SEARCH, call("book", item="H-2"), "Sorry.", agent=agent)
        assert app.send("Book a hotel")["messages"][-1].text == "Sorry."
    assert (app.ran, "could not be checked" in app.last_seen) == (["search"], True)
    assert "could not recall" in caplog.text


def test_when_the_reader_fails_too(host, modelled, server, caplog):
    server.script(reading=[Reply(status=401)])
    app = host(call("book", item="satay"), "Sorry.", agent=modelled)
    assert app.send("Peanuts make me ill. Order dinner.")["messages"][-1].text == "Sorry."
    assert app.ran == []
    assert "could not be read yet" in caplog.text


def test_storage_grows_in_a_line(home):
    from penchant.testing import offline_agent

    with offline_agent(home, {"Be brief": {"short replies": "liked"}}) as agent:
        app = Host(agent, "ana", True, ["OK"] * 201, checkpointer=None)
        messages, sizes = app.send("Be brief")["messages"], []
        for number in range(200):
            messages = app.send({"messages": [*messages, "Short replies?"]})["messages"]
            if number in (99, 199):
                sizes.append(len(json.dumps(agent.export("ana"))))
    assert sizes[1] < 2.05 * sizes[0]
    assert "<preferences>" in app.told
    assert "<preferences>" not in str(messages)


def test_a_program_that_never_closes_loses_no_words(spawn, home):
    process = spawn("""
        from langchain.agents import create_agent
        from penchant.testing import ScriptedModel
        app = create_agent(ScriptedModel(replies=["Hi"]), middleware=[PenchantMiddleware(agent)])
        app.invoke({"messages": ["I love jazz."]}, context={"user_id": "ana"})
    """)
    assert process.wait(60) == 0
    with Penchant(home=home) as agent:
        assert [one.value for one in agent.preferences("ana")] == ["jazz"]
