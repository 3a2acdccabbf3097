"""Rubrics through the public API: from texts, from edits, by hand, and in the judge."""

import asyncio
import json

import pytest
from chat_server import Reply, every, lessons
from langchain.agents import create_agent

from penchant import InvalidInputError, NotFoundError, Penchant, PenchantMiddleware
from penchant.testing import ScriptedModel

DRAFT = "Dear Bo,\n\nThe report is ready! We meet on Tuesday at 3 in the red room.\n\nBest,\nAna"
CALM = DRAFT.replace("!", ".")
NO_CHEER = "Use no exclamation marks."
TOPICS = ["the lease", "lunch", "the audit", "the budget", "that invoice", "the trip", "the demo"]
TERSE = [f"yep... {topic} is fine by me... will chase it later\n\ncheers\nmo" for topic in TOPICS]
FORMAL = [f"Dear Ms Li,\n\nI have reviewed {t}; it is in order.\n\nSincerely,\nPat" for t in TOPICS]


def texts(agent, user, **context):
    return [one.text for one in agent.rubric(user, **context)]


@pytest.fixture
def edit(agent, user):
    def make(edited, draft=DRAFT, **more):
        turn = agent.record(user, "Write to Bo", output=draft, **more)
        return agent.feedback(user, turn.id, edited=edited)

    return make


@pytest.mark.parametrize("rivals", [FORMAL, None])
def test_a_style_is_learned_from_texts_that_are_not_kept(agent, user, rivals):
    rubric = agent.learn_style(user, TERSE[:-1], rivals)
    assert 3 <= len(rubric) <= 12 and all(one.counted for one in rubric)
    own, other = agent.score(user, TERSE[-1]), agent.score(user, FORMAL[-1])
    assert own.passed and not other.passed and own.score > other.score + 0.3
    assert not {"audit", "Li,"} & set(json.dumps(agent.export(user)).split())

    agent.learn_style(user, FORMAL, TERSE)
    assert agent.score(user, FORMAL[-1]).passed
    assert {one.text for one in agent.history(user)[-1].replaced} & {one.text for one in rubric}


@pytest.mark.parametrize(
    "given",
    [[], ["", " ", "\n"], TERSE[:2], TERSE[:1] * 9, TERSE[0], [1, 2, 3], ["> quoted " * 20] * 5],
)
def test_too_few_texts_make_no_rubric(agent, user, given):
    with pytest.raises(InvalidInputError):
        agent.learn_style(user, given)
    with pytest.raises(NotFoundError, match="no rubric"):
        agent.score(user, "Anything")


def test_an_edit_teaches_style_and_not_facts(agent, user, edit):
    for _ in range(4):
        assert not edit(DRAFT.replace("Tuesday", "Friday").replace("3", "4").replace("Bo", "Jo"))
    assert not edit(DRAFT.replace("red", "blue"))
    learned = edit(CALM.replace("Dear", "Hi").replace("Best", "Cheers"))
    assert {one.text for one in learned.new} == {
        NO_CHEER,
        'Open with "Hi".',
        'Sign off with "Cheers".',
    }
    assert agent.score(user, DRAFT).score == 0


def test_a_word_must_be_struck_twice(agent, user, edit):
    for expected, topic in (([], "The van"), (['Never write "utilize".'], "That form")):
        edit(f"{topic} is what we will use there.", f"{topic} is what we will utilize there.")
        assert texts(agent, user) == expected


def test_autosaves_are_one_edit(agent, user):
    turn = agent.record(user, "Write to Bo", output=DRAFT)
    for saved in (DRAFT[5:], DRAFT.replace("Dear", "Hey"), CALM):
        agent.feedback(user, turn.id, edited=saved)
    assert texts(agent, user) == [NO_CHEER]
    (pair,) = agent.pairs(user)
    assert (pair["chosen"][0]["content"], pair["rejected"][0]["content"]) == (CALM, DRAFT)


def test_a_standard_drifts_and_a_thumb_does_not_end_it(agent, user, edit):
    for _ in range(5):
        edit(DRAFT.replace("Best", "Cheers"))
    agent.feedback(user, agent.record(user, "Write", output=DRAFT).id, accepted=True)
    assert texts(agent, user) == ['Sign off with "Cheers".']
    changes = [edit(DRAFT, DRAFT.replace("Best", "Cheers")) for _ in range(2)]
    assert texts(agent, user) == ['Sign off with "Best".']
    assert [one.text for change in changes for one in change.replaced] == [
        'Sign off with "Cheers".'
    ]


def test_what_is_added_stays_and_what_is_removed_never_returns(agent, user, edit):
    edit(CALM)
    agent.edit_rubric(user, add="Sign off with Ciao", remove=agent.rubric(user)[0].id)
    for _ in range(3):
        edit(CALM.replace("Best", "Cheers"), context="to: Bo")
        edit(CALM.replace("Best", "Cheers"))
    assert texts(agent, user) == texts(agent, user, context="to: Bo") == ["Sign off with Ciao"]
    agent.learn_style(user, TERSE, [DRAFT + topic for topic in TOPICS])
    assert not any("exclamation" in one for one in texts(agent, user))

    both = ["At least 20 words", "At most 90 words"]
    assert set(both) < {*map(str, agent.edit_rubric(user, add=both))}
    assert set(both) & {*map(str, agent.edit_rubric(user, add="At most 10 words"))} == set()
    with pytest.raises(NotFoundError):
        agent.edit_rubric(user, remove="Be funny")


def test_mail_to_the_boss_is_not_mail_to_a_friend(agent, user, edit):
    edit(CALM, context={"to": "boss"})
    assert texts(agent, user, context={"to": "boss", "day": "Monday"}) == [NO_CHEER]
    assert texts(agent, user, context={"to": "friend"}) == texts(agent, user) == []
    for other in ("client", "landlord"):
        edit(CALM, context={"to": other})
    assert texts(agent, user, context={"to": "friend"}) == [NO_CHEER]


def test_criteria_are_exported_and_forgotten_like_any_preference(home):
    with Penchant(home=home) as agent:
        agent.edit_rubric("ana", add=["Mention the QUOKKA fund", "No emoji"])
        turn = agent.record("ana", "Write", output=DRAFT)
        agent.feedback("ana", turn.id, edited=CALM)
        assert [mark.passed for mark in turn.marks] == [None, True]
        before = agent.rubric("ana")
        agent.restore(json.loads(json.dumps(agent.export("ana"))) | {"user": "twin"})
        assert agent.rubric("twin") == before
        agent.forget("twin")
        for preference in agent.preferences("ana"):
            if preference.text != "No emoji":
                agent.forget("ana", preference.id)
        assert texts(agent, "ana") == ["No emoji"]
        assert not any(b"QUOKKA" in p.read_bytes() for p in home.rglob("*") if p.is_file())


def test_a_comment_in_chat_teaches(home):
    with Penchant(home=home, assistant_model=ScriptedModel(replies=[DRAFT])) as agent:
        agent.request("ana", "Write to Bo", max_questions=0)
        assert agent.say("ana", "Please don't use exclamation marks.").intent == "feedback"
        assert texts(agent, "ana") == [NO_CHEER]


def test_the_judge_sends_a_draft_back_a_bounded_number_of_times(modelled, server):
    modelled.edit_rubric("ana", add=[NO_CHEER, "Sound warm", "Name a next step"])
    server.script(text=[DRAFT, CALM])
    *tokens, turn = modelled.stream("ana", "Write to Bo")
    assert ("".join(tokens), [mark.passed for mark in turn.marks]) == (CALM, [True] * 3)
    assert "Sound warm" in server.prompt("text")[0]
    assert json.loads(server.prompt("text")[1])["faults"] == [NO_CHEER]
    assert len(server.requests["marks"]) == 2

    server.script(text=["One!", "Two.", "Three!"], marks=[every(False)])
    turn = modelled.request("ana", "Write to Cy")
    assert (turn.status, turn.text, len(server.requests["text"])) == ("done", "Two.", 5)
    assert modelled.turn("ana", turn.id).marks == turn.marks

    server.script(text=["Four."], marks=[Reply("{")])
    # Warmth is then marked by the local model.
    assert [mark.passed for mark in modelled.request("ana", "Write").marks] == [True, False, None]


def test_a_model_proposes_what_cannot_be_counted(modelled, server):
    def edit(*new, **more):
        server.script(lessons=[lessons(*new, **more)])
        turn = modelled.record("ana", "Write a complaint to the airline", output="Pay 5.")
        modelled.feedback("ana", turn.id, edited="Pay 6.")
        return texts(modelled, "ana")

    assert edit("Do not apologise.", steps=["State the fault", "Ask"]) == ["Do not apologise."]
    assert len(edit("Never apologise.")) == 1
    assert modelled.recall("ana", "Write a complaint to the hotel").plan == (
        "State the fault",
        "Ask",
    )
    assert modelled.recall("ana", "Sum up this physics paper").plan == ()
    modelled.edit_rubric("ana", remove=modelled.rubric("ana"))
    assert edit("Don't apologise.", "Be direct.") == ["Be direct."]
    assert edit(dropped=[1, 9]) == []

    calls = server.calls
    modelled.feedback("ana", modelled.record("ana", "Write", output="Hi").id, accepted=True)
    assert server.calls == calls


def test_a_models_criteria_must_hold_and_set_apart(modelled, server):
    def mark(body):
        shown = json.loads(body["messages"][-1]["content"])
        truth = {"Be relaxed.": "yep" in shown["text"], "Use English.": True, "Rhyme.": False}
        return {number: truth[one] for number, one in shown["criteria"].items()}

    server.script(rules=[{"rules": ["Be relaxed.", "Use English.", "Rhyme."]}], marks=[mark])
    rivals = [one.replace("yep", "yes") for one in TERSE]
    assert [c.text for c in modelled.learn_style("mo", TERSE, rivals) if not c.counted] == [
        "Be relaxed."
    ]


def test_an_edited_plan_is_followed_next_time(home):
    model = ScriptedModel(replies=["One.", "Two."])
    with Penchant(home=home, assistant_model=model) as agent:
        turn = agent.request("ana", "Summarise this week's sales figures", max_questions=0)
        agent.feedback("ana", turn.id, plan=["Give the total", "Name the outliers"])
        turn = agent.request("ana", "Summarise the sales figures for March", max_questions=0)
        assert turn.plan == ("Give the total", "Name the outliers")
        assert "Name the outliers" in model.prompts[-1][0].text


@pytest.mark.parametrize(("mode", "reply"), [("buffered", CALM), ("advisory", DRAFT)])
@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_middleware_uses_the_rubric(agent, user, mode, reply, asynchronous):
    agent.edit_rubric(user, add=NO_CHEER, context="to: Bo")
    model = ScriptedModel(replies=[DRAFT, CALM])
    app = create_agent(model, middleware=[PenchantMiddleware(agent, rubric=mode)])
    how = {
        "context": {"user_id": user, "writing_context": "to: Bo"},
        "stream_mode": ["messages", "values"],
    }

    async def collect():
        return [one async for one in app.astream({"messages": ["Write to Bo"]}, **how)]

    sent = (
        asyncio.run(collect())
        if asynchronous
        else [*app.stream({"messages": ["Write to Bo"]}, **how)]
    )
    final = [state for sort, state in sent if sort == "values"][-1]
    assert "".join(chunk[0].text for sort, chunk in sent if sort == "messages") == reply
    assert [one.text for one in final["messages"]] == ["Write to Bo", reply]
    assert NO_CHEER in model.prompts[0][0].text
    (mark,) = agent.turn(user, final["penchant_turn_id"]).marks
    assert mark.passed == (mode == "buffered")
