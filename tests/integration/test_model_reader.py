"""The chat model as reader, through `ChatOpenAI` over HTTP."""

import json
import threading

import pytest
from chat_server import Reply, reading, taste, verdicts
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.language_models import FakeListChatModel
from langchain_openai import ChatOpenAI

from penchant import InvalidInputError, ModelError, Option, Penchant
from penchant.language import prompts
from penchant.language.readers.network import network
from penchant.testing import ScriptedModel

JAZZ = reading(taste("I love jazz", "jazz"))
FAILURES = {
    "time-out": (Reply("{}", until=threading.Event()), "Timeout", 2),
    "429": (Reply(status=429), "RateLimit", 2),
    "500": (Reply(status=500), "500", 2),
    "refusal": (Reply(refusal="I cannot help."), "refusal", 1),
    "filtered": (Reply("", finish="content_filter"), "refusal", 1),
    "cut off": (Reply('{"tastes": [], "flags": [', finish="length"), "cut off", 1),
}


def texts(agent, user="ana"):
    return [one.text for one in agent.preferences(user)]


def choose(agent, request, *options):
    return agent.request("ana", request, options=options, max_questions=0).choice.label


@pytest.mark.parametrize(("failure", "named", "attempts"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_named_and_the_words_are_read_later(home, server, failure, named, attempts):
    model = ChatOpenAI(model="m", base_url=server.url, api_key="x", timeout=0.5, max_retries=1)
    server.script(reading=[failure])
    with Penchant(home=home, model=model) as agent, pytest.raises(ModelError, match=named) as error:
        agent.observe("ana", "I love jazz")
    assert "kept" in str(error.value)
    assert server.calls == attempts
    server.script(reading=[JAZZ])
    with Penchant(home=home, model=model) as agent:
        assert texts(agent) == ["likes jazz"]
        assert "unread" not in agent.export("ana")


@pytest.mark.parametrize("reply", ["They like jazz.", '{"tastes": "jazz"}', ""])
def test_a_malformed_reply_is_left_to_the_local_reader_if_it_can_read_the_text(
    modelled, server, reply
):
    server.script(reading=[reply])
    assert modelled.observe("ana", "I love jazz").new[0].value == "jazz"
    with pytest.raises(ModelError, match=r"malformed.*kept"):
        modelled.observe("ana", "辛い料理は苦手です。")


def test_a_429_that_passes_is_not_seen(modelled, server):
    server.script(reading=[Reply(status=429), JAZZ])
    assert modelled.observe("ana", "I love jazz").effect == "new"


def test_trying_again_is_one_piece_of_evidence(modelled, server):
    server.script(reading=[Reply(status=401), Reply(status=401), JAZZ])
    for _ in range(2):
        with pytest.raises(ModelError):
            modelled.observe("ana", "I love jazz")
    modelled.observe("ana", "I love jazz")
    assert [one.evidence for one in modelled.preferences("ana")] == [("I love jazz",)]


def test_words_read_late_do_not_overrule_later_ones(modelled, server):
    server.script(
        reading=[Reply(status=401), reading(taste("I hate jazz", "jazz", "disliked")), JAZZ]
    )
    with pytest.raises(ModelError):
        modelled.observe("ana", "I love jazz")
    modelled.observe("ana", "I hate jazz")
    modelled.flush()
    assert texts(modelled) == ["dislikes jazz"]
    assert [one.quote for one in modelled.history("ana")] == ["I love jazz", "I hate jazz"]


def test_unread_words_are_shown_exported_and_forgotten(modelled, server, home):
    allergy = "Peanuts would kill me"
    server.script(reading=[Reply(status=401)])
    with pytest.raises(ModelError):
        modelled.observe("ana", allergy)
    assert modelled.request("ana", "satay", options=["satay"]).unchecked == (allergy,)
    assert modelled.rank("ana", "Dinner", ["satay"])[0].unchecked == (allergy,)
    assert allergy in modelled.recall("ana", "Dinner").prompt
    with pytest.raises(ModelError):
        modelled.flush()
    with Penchant(home=home / "other") as other:
        other.restore(modelled.export("ana"))
        assert other.recall("ana", "Dinner").unread == (allergy,)
    modelled.forget("ana")
    assert not modelled.recall("ana", "Dinner")


def test_words_that_the_model_will_never_read_go_to_the_local_reader(modelled, server):
    server.script(reading=[Reply(refusal="No.")])
    for text in ("I'm allergic to peanuts.", "辛い料理は苦手です。"):
        with pytest.raises(ModelError):
            modelled.observe("ana", text)
    for _ in range(4):
        with pytest.raises(ModelError):
            modelled.flush()
    modelled.flush()
    assert texts(modelled) == ["must never have peanuts"]
    assert modelled.history("ana")[-1].quote == "辛い料理は苦手です。"


def test_a_failed_answer_is_kept_and_can_be_given_again(modelled, server):
    turn = modelled.request("ana", "A drink", options=["tea", "cola"])
    wish = reading(taste("fizzy one", "cola", "favourite", lasting=False))
    server.script(reading=[Reply(status=401), wish])
    with pytest.raises(ModelError, match="kept"):
        modelled.answer("ana", turn.id, "The fizzy one")
    assert modelled.answer("ana", turn.id, "The fizzy one").choice.label == "cola"
    assert len(modelled.history("ana")) == 1


def test_only_what_the_person_said_is_stored(modelled, server):
    invented = taste("I adore opera", "opera")
    server.script(reading=[reading(invented, taste("i LOVE jazz", "jazz")), reading(invented)])
    modelled.observe("ana", "Well, I love jazz!")
    assert not modelled.observe("ana", "What is 17 times 6?")
    assert texts(modelled) == ["likes jazz"]


def test_a_guess_lifts_no_limit_and_sets_no_number(modelled, server):
    modelled.set_preference("ana", "peanuts", stance="hard_limit")
    said = "I feel great, and spend under 50"
    guesses = taste("I feel great", "peanuts", "lifted"), taste("under 50", "price 900", "max")
    server.script(reading=[reading(*guesses)])
    modelled.observe("ana", said)
    assert "must never have peanuts" in texts(modelled)
    assert not any("900" in text for text in texts(modelled))


def test_a_bound_is_tied_to_its_number(modelled, server):
    server.script(reading=[reading(taste("Nunca más de 100 euros", "price 100", "max")), reading()])
    modelled.observe("ana", "Nunca más de 100 euros")
    rooms = [Option(f"room {p}", attributes={"price": p, "floor": 2}) for p in (180, 90)]
    assert choose(modelled, "A room", *rooms) == "room 90"


def test_scopes_stand_side_by_side(modelled, server):
    said = {
        "Send invoices as PDF.": taste("as PDF", "PDF", "favourite"),
        "Send invoices on Mondays.": taste("on Mondays", "Monday", "favourite"),
        "For the hardware shop, send them as CSV.": taste(
            "as CSV", "CSV", "favourite", "the hardware shop"
        ),
    }
    server.script(reading=[*map(reading, said.values()), reading()])
    for text in said:
        modelled.observe("ana", text)
    assert len(texts(modelled)) == 3
    ways = [
        Option(f"{form} {day}", attributes={"format": form, "day": day})
        for day in ("Friday", "Monday")
        for form in ("CSV", "PDF")
    ]
    for client, wanted in [("the hardware shop", "CSV Monday"), ("the bakery", "PDF Monday")]:
        turn = modelled.request("ana", f"Invoice {client}", options=ways)
        assert (turn.question, turn.choice.label) == (None, wanted)


def test_paraphrases_are_one_preference(modelled, server):
    said = ["Use Celsius.", "Temperatures in °C, please.", "I think in centigrade."]
    server.script(reading=[reading(taste(text, "Celsius", "favourite")) for text in said])
    for text in said:
        modelled.observe("ana", text)
    assert json.loads(server.prompt("reading")[1])["known"] == ["Celsius"]
    assert [one.evidence for one in modelled.preferences("ana")] == [tuple(said)]


def test_another_language(modelled, server):
    said = "辛い料理は苦手です。"
    server.script(
        reading=[reading(taste(said, "spicy food", "disliked")), reading()],
        verdicts=[verdicts(spicy="against")],
    )
    modelled.observe("ana", said)
    turn = modelled.request("ana", "Dinner", options=["spicy curry", "mild curry"], max_questions=0)
    assert (turn.choice.label, turn.because) == ("mild curry", (said,))
    assert modelled.rank("ana", "Dinner", ["spicy curry", "mild curry"])[0].because == (said,)


def test_a_hint_and_world_knowledge(modelled, server):
    hint, diet = "I back up photos every night", "I'm vegetarian"
    server.script(
        reading=[
            reading(taste(hint, "fast Wi-Fi")),
            reading(taste(diet, "meat", "never")),
            reading(),
        ],
        verdicts=[verdicts(fibre="suits", saltimbocca="against", special="unsure")],
    )
    modelled.observe("ana", hint)
    modelled.observe("ana", diet)
    assert choose(modelled, "A room", "garden view", "fibre broadband") == "fibre broadband"
    assert choose(modelled, "Dinner", "saltimbocca", "today's special", "caprese") == "caprese"


def test_a_statement_costs_one_small_call_however_much_is_known(modelled, server):
    for number in range(200):
        modelled.set_preference("ana", f"rare cheese number {number}", stance="liked")
    modelled.observe("ana", "I would always rather have a window seat on long flights.")
    (body,) = server.requests["reading"]
    schema = json.dumps(body["response_format"]["json_schema"]["schema"], separators=(",", ":"))
    prompt = " ".join(server.prompt("reading"))
    assert len(network("reader").tokenizer.encode_batch([prompt])[0]) < 225
    assert len(prompt + schema) / 4 < 400

    turn = modelled.record("ana", "A drink", options=["tea", "cola"], chosen="tea")
    modelled.feedback("ana", turn.id, preferred="cola")
    modelled.recall("ana", "cheese")
    modelled.rank("ana", "Some cheese", ["brie", "cheddar"])
    assert server.calls == 1


def test_a_statement_in_chat_is_one_call_too(modelled, server):
    modelled.record("ana", "A drink", options=["tea", "cola"], chosen="tea")
    server.script(reading=[JAZZ])
    assert modelled.say("ana", "I love jazz").learned.effect == "new"
    assert len(server.requests["reading"]) == 1


def test_one_persons_memory_is_not_in_anothers_prompt(modelled, server):
    modelled.set_preference("bo", "quokkas", stance="liked")
    for user in ("bo", "ana"):
        modelled.observe(user, "I love those")
    assert ["quokkas" in server.prompt("reading", i)[1] for i in (0, 1)] == [True, False]


def test_a_key_alone_sends_nothing_and_never_goes_to_a_url(home, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with Penchant(home=home) as agent:
        agent.observe("ana", "I love jazz")
    assert server.calls == 0
    for model in ("openai:small", f"{server.url}#large"):
        monkeypatch.setenv("PENCHANT_MODEL", model)
        with Penchant(home=home) as agent:
            agent.observe("ana", "I love jazz")
    assert [body["model"] for body in server.requests["reading"]] == ["small", "large"]
    assert ["secret" in str(headers) for headers in server.headers] == [True, False]


@pytest.mark.parametrize(
    "model",
    [
        ScriptedModel(replies=[JAZZ]),
        FakeListChatModel(responses=[f"```json\n{json.dumps(JAZZ)}\n```"]),
    ],
    ids=["tool calls", "plain text"],
)
def test_any_langchain_model_reads(home, model):
    with Penchant(home=home, reader_model=model) as agent:
        assert agent.observe("ana", "I love jazz").new[0].text == "likes jazz"


@pytest.mark.parametrize(("model", "error"), [(42, InvalidInputError), ("no:such", ModelError)])
def test_a_bad_model_is_refused_at_once(home, model, error):
    with pytest.raises(error):
        Penchant(home=home, model=model)


@given(st.text(min_size=1), st.integers(5, 50))
def test_any_text_stays_one_line_of_data(text, longest):
    line = prompts.data(said=text)
    assert (json.loads(line), len(line.splitlines()), "<" in line) == ({"said": text}, 1, False)
    assert len(prompts.clipped(text, longest)) <= longest


def test_an_invented_condition_narrows_nothing(modelled, server):
    server.script(reading=[reading(taste("No nuts", "nuts", "never", when="at weekends"))])
    modelled.observe("ana", "No nuts")
    assert [one.scope for one in modelled.preferences("ana")] == [None]


def test_a_wish_may_have_a_condition(modelled, server):
    wish = taste("Something warm", "hot drinks", when="if it rains", lasting=False)
    server.script(reading=[reading(wish)], verdicts=[verdicts(tea="suits")])
    options = ["cola", "tea"]
    assert (
        modelled.request(
            "ana", "Something warm if it rains", options=options, max_questions=0
        ).choice.label
        == "tea"
    )


def test_the_model_returns_facts_owners_ends_and_wishes_to_forget(modelled, server):
    said = "Vivo en Leeds. Mi hijo adora el jazz. No wine until Sunday."
    server.script(
        reading=[
            reading(
                taste("Vivo en Leeds", "I live in Leeds", "fact"),
                taste("Mi hijo adora el jazz", "jazz", about="hijo"),
                taste("No wine until Sunday", "wine", "never", until="until Sunday", about="aunt"),
            ),
            reading(taste("Olvida dónde vivo", "I live in Leeds", "forget")),
        ]
    )
    modelled.observe("ana", f"{said}\n> I love opera", asked="Tell me about yourself?")
    assert "opera" not in server.prompt("reading")[1] and "yourself" in server.prompt("reading")[1]
    held = [(one.value, one.about, bool(one.until)) for one in modelled.preferences("ana")]
    assert held == [("wine", None, True), ("I live in Leeds", None, False), ("jazz", "hijo", False)]
    assert modelled.observe("ana", "Olvida dónde vivo").forgotten == 1
    assert "Leeds" not in str(modelled.export("ana"))
