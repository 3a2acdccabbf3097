"""Each provider's real client, against a server that holds it to that provider's rules."""

import itertools
import json

import pytest
from chat_server import doubt, reading, taste
from langchain.agents import create_agent
from langchain_core.messages import SystemMessage
from langgraph.checkpoint.memory import InMemorySaver
from providers import NAMES, Provider, Says
from servers import wait_for, web_server
from test_http import client_of

from penchant import ModelError, Option, Penchant, PenchantMiddleware, chat_model
from penchant.language.readers.reported import STANCES

JAZZ = Says(data=reading(taste("J'adore le jazz", "jazz")))
every_provider = pytest.mark.parametrize("name", NAMES)


@pytest.fixture
def provider():
    with Provider() as running:
        yield running
        running.shutdown()


class Chat:
    """A host's app. With no checkpointer it sends the history again, with no ids or metadata."""

    def __init__(self, agent, user, model, *, saved=True, **ours):
        def search(city: str):
            """Find hotels."""
            return ["hostel", "guesthouse"]

        self.context, self.history, self.saved = {"user_id": user}, [], saved
        self.app = create_agent(
            model,
            [search],
            system_prompt="Be brief.",
            middleware=[PenchantMiddleware(agent, options_from={"search": list}, **ours)],
            checkpointer=InMemorySaver() if saved else None,
        )

    def send(self, text, thread="one"):
        bare = [one.model_copy(update={"id": None}) for one in self.history if not self.saved]
        for message in bare:
            message.response_metadata.pop("penchant_turn_id", None)
        config = {"configurable": {"thread_id": thread}}
        self.history = self.app.invoke({"messages": [*bare, text]}, config, context=self.context)[
            "messages"
        ]
        return self.history[-1].text


def extends(provider, start=0):
    prompts = [*provider.prompts()][start:]
    return all(later[: len(earlier)] == earlier for earlier, later in itertools.pairwise(prompts))


def search():
    return Says(tool="search", data={"city": "Rome"})


@every_provider
@pytest.mark.parametrize("saved", [True, False], ids=["checkpointer", "history sent again"])
def test_each_prompt_extends_the_last(agent, user, provider, name, saved):
    agent.observe(user, "I never stay in hostels.")
    provider.replies = [Says("Noted."), search(), Says("The guesthouse."), Says("Bye.")]
    chat = Chat(agent, user, provider.model(name), saved=saved)
    for text in ("I'm allergic to sesame.", "Find me a hotel in Rome", "Thanks"):
        chat.send(text)
    first, second, third, _ = (json.dumps(prompt[-1]) for prompt in provider.prompts())
    assert extends(provider) and provider.refusals == []
    assert "hostels" in first and "sesame" in second and "never_offer" in third
    assert "hard_limit" not in str(chat.history)


@pytest.mark.parametrize("back_end", ["embedded", "redis"])
def test_a_conversation_survives_a_restart_and_a_forget(request, home, provider, back_end):
    settings = request.getfixturevalue("shared") if back_end == "redis" else {"home": home}
    provider.replies, history = [search(), Says("OK.")], []
    for text in ("A hotel, please", "Somewhere quiet"):
        with Penchant(**settings) as agent:
            agent.observe("ana", "I'm allergic to marzipan.", event_id="once")
            chat = Chat(agent, "ana", provider.model("anthropic"), saved=False)
            chat.history = history
            chat.send(text)
            history = chat.history
    assert extends(provider)
    with Penchant(**settings) as agent:
        agent.forget("ana", agent.preferences("ana")[0].id)
        chat = Chat(agent, "ana", provider.model("anthropic"), saved=False)
        chat.history = history
        assert [chat.send("Book it"), chat.send("Thanks")] == ["OK.", "OK."]
    assert extends(provider, start=3) and "marzipan" not in str(provider.bodies[3:])
    assert not any(b"marzipan" in path.read_bytes() for path in home.rglob("*.sqlite3*"))


def test_a_run_survives_a_forget_between_two_of_its_calls(agent, user, provider):
    def search(city: str):
        """Find hotels."""
        agent.forget(user)
        return "None."

    agent.observe(user, "I'm allergic to marzipan.")
    provider.replies = [Says(tool="search", data={"city": "Rome"}), Says("Sorry.")]
    app = create_agent(
        provider.model("anthropic"), [search], middleware=[PenchantMiddleware(agent)]
    )
    app.invoke({"messages": ["A hotel"]}, context={"user_id": user})
    assert ["marzipan" in str(body) for body in provider.bodies] == [True, False]
    assert agent.export(user)["turns"] == []


def test_threads_that_open_alike_and_rewrites_keep_their_own_prompts(agent, user, provider):
    agent.edit_rubric(user, add="Use no exclamation marks.")
    provider.replies = [Says("Hi!"), Says("Hi.")]
    chat = Chat(agent, user, provider.model("anthropic"), rubric="buffered")
    chat.send("Hello")
    agent.observe(user, "I'm allergic to sesame.")
    chat.send("Hello", thread="two")
    chat.send("Go on")
    del provider.bodies[2]
    assert extends(provider) and len(provider.bodies) == 3


def test_a_conversation_that_is_not_remembered_is_steady_too(home, provider):
    with Penchant(home=home) as agent:
        agent.observe("ana", "I'm allergic to sesame.")
        chat, before = Chat(agent, "ana", provider.model("anthropic")), agent.export("ana")
        chat.context["remember"] = False
        assert [chat.send("Hello"), chat.send("Lunch?")] == ["Done.", "Done."]
        assert extends(provider) and agent.export("ana") == before


def test_a_wrapped_model_and_a_system_message_among_the_messages(agent, user, provider):
    agent.observe(user, "I'm allergic to sesame.")
    agent.edit_rubric(user, add="Use no exclamation marks.")
    ours = PenchantMiddleware(agent, rubric="buffered")
    app = create_agent(provider.model("openai").with_retry(), middleware=[ours])
    app.invoke({"messages": [SystemMessage("Be brief."), "Lunch?"]}, context={"user_id": user})
    assert "sesame" in provider.bodies[0]["messages"][1]["content"]


@every_provider
def test_it_reads_weighs_asks_and_writes(home, provider, name):
    long = "a tone that is " + "very " * 30
    with Penchant(home=home, model=provider.model(name)) as agent:
        provider.replies = [JAZZ]
        assert agent.observe("ana", "J'adore le jazz").new[0].text == "likes jazz"
        assert all(stance in json.dumps([*provider.prompts()]) for stance in STANCES)

        agent.set_preference("bo", "pork", stance="hard_limit")
        provider.replies = [Says(data=reading()), Says(data={"1": "against"})]
        special = [Option("house special", kind="dish")]
        assert agent.request("bo", "Dinner", options=special, max_questions=0).status == "blocked"

        provider.replies = [Says(data=reading()), Says(data=doubt("Which tone?", "warm", long))]
        assert len(agent.request("cy", "Write to Bo").question.choices) == 2
    assert provider.refusals == [] and len(provider.bodies) == 5


@pytest.mark.parametrize(("offers", "refusals"), [({"tools"}, 1), (set(), 2)])
def test_a_server_with_fewer_methods_is_asked_in_the_next_way(home, provider, offers, refusals):
    provider.offers, provider.replies = offers, [JAZZ]
    with Penchant(home=home, model=provider.url) as agent:
        assert all(agent.observe(user, "J'adore le jazz").new for user in ("ana", "bo"))
    assert len(provider.refusals) == refusals


@every_provider
def test_the_local_reader_takes_over_from_a_model_with_no_structure(home, provider, name):
    with Penchant(home=home, model=provider.model(name)) as agent:
        assert agent.observe("ana", "I'm allergic to peanuts.").new[0].stance == "hard_limit"
        turn = agent.request("ana", "A snack", options=["satay", "house special"], max_questions=0)
        assert (turn.choice.label, turn.unchecked) == (
            "house special",
            ("I'm allergic to peanuts.",),
        )
        assert agent.request("bo", "Write to Al").text == "Done."


@pytest.mark.parametrize(
    ("name", "stop"),
    [
        ("openai", "length"),
        ("responses", "incomplete"),
        ("ollama", "length"),
        ("anthropic", "model_context_window_exceeded"),
        *(("gemini", stop) for stop in ("RECITATION", "PROHIBITED_CONTENT", "SPII", "BLOCKLIST")),
    ],
)
def test_text_that_was_stopped_is_not_done(home, provider, name, stop):
    provider.replies = [Says("Dear", stop=stop)]
    with (
        Penchant(home=home, assistant_model=provider.model(name)) as agent,
        pytest.raises(ModelError, match=r"cut off|refusal"),
    ):
        agent.request("ana", "Write to Bo", max_questions=0)


def test_a_model_in_ollama_has_a_time_out():
    assert chat_model("ollama:small")._client._client.timeout.read == 120


def test_the_server_takes_a_model_by_name(home, provider):
    provider.replies = [JAZZ]
    running = web_server({"home": home})
    running.command += ["--model", "anthropic:claude-sonnet-5-6"]
    running.environment |= {"ANTHROPIC_BASE_URL": provider.url, "ANTHROPIC_API_KEY": "x"}
    with running, client_of(running) as http:
        wait_for(lambda: http.get("/health").is_success)
        reply = http.post("/v1/observe", json={"user": "ana", "text": "J'adore le jazz"})
    assert reply.json()["new"][0]["text"] == "likes jazz"
