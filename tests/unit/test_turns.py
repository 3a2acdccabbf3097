"""Asking, answering and feedback."""

import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from penchant import ConflictError, ExpiredError, Option
from penchant.testing import offline_agent

DRINKS = ["espresso", "mint tea", "cola"]
SLEEPY = "I'm sleepy, get me a drink"


def bags(*pairs, kind="bag"):
    return [
        Option(f"{kind} {number}", kind=kind, attributes={"colour": colour, "fabric": fabric})
        for number, (colour, fabric) in enumerate(pairs, 1)
    ]


def test_the_graph_has_the_six_nodes(agent):
    names = {"retrieve", "detect_ambiguity", "clarify", "act", "judge", "update_drift"}
    assert set(agent.graph.nodes) - {START} == names


def test_it_asks_once_and_then_knows(agent, user):
    turn = agent.request(user, SLEEPY, options=DRINKS)
    assert (turn.status, turn.question.attribute) == ("asking", None)
    assert sorted(turn.question.choices) == sorted(DRINKS)
    assert agent.turn(user, turn.id) == turn

    turn = agent.answer(user, turn.id, "A mint tea, please")
    assert (turn.status, turn.choice.label) == ("done", "mint tea")
    assert agent.turn(user, turn.id) == turn

    again = agent.request(user, "I can't stay awake, bring me a drink", options=DRINKS)
    assert (again.question, again.choice.label) == (None, "mint tea")
    assert again.because == ("A mint tea, please",)


def test_a_question_names_at_most_four_choices_and_takes_any_answer(agent, user):
    options = ["red", "green", "blue", "black", "white", "pink", "orange"]
    turn = agent.request(user, "Pick a colour", options=options)
    assert len(turn.question.choices) == 4
    unlisted = next(one for one in options if one not in turn.question.choices)
    assert agent.answer(user, turn.id, f"{unlisted} please").choice.label == unlisted


@pytest.mark.parametrize(
    ("text", "place"), [("the second one", 1), ("3", 2), ("The last, thanks", 2)]
)
def test_an_answer_can_point(agent, user, text, place):
    turn = agent.request(user, "Get me home", options=["taxi", "bus", "tram"])
    assert agent.answer(user, turn.id, text).choice.label == turn.question.choices[place]


def test_a_bare_label_answers_in_any_language(agent, user):
    turn = agent.request(user, "Pick a dish", options=["寿司", "うどん"])
    assert agent.answer(user, turn.id, "うどん").choice.label == "うどん"


@pytest.mark.parametrize("options", [DRINKS, bags(("red", "cork"), ("blue", "cork"))])
def test_dont_care_is_an_answer(agent, user, options):
    turn = agent.request(user, "Pick one", options=options)
    assert agent.answer(user, turn.id, "don't care").status == "done"
    assert agent.request(user, "Pick one", options=options).question is None


def test_options_that_differ_in_nothing_need_no_question(agent, user):
    turn = agent.request(user, "A bag, please", options=bags(("red", "cork"), ("red", "cork")))
    assert (turn.question, turn.confidence) == (None, 1.0)


def test_it_asks_about_the_attribute_that_decides(agent, user):
    turn = agent.request(user, "I need a bag", options=bags(("red", "cork"), ("blue", "cork")))
    assert (turn.question.attribute, sorted(turn.question.choices)) == ("colour", ["blue", "red"])
    assert agent.answer(user, turn.id, "Blue, I can't stand red").choice.label == "bag 2"

    unseen = agent.request(user, "Find me a bag", options=bags(("blue", "felt"), ("red", "felt")))
    assert (unseen.question, unseen.choice.label) == (None, "bag 1")
    hats = bags(("blue", "felt"), ("red", "felt"), kind="hat")
    assert agent.request(user, "Find me a hat", options=hats).question


def test_a_favourite_that_is_not_on_offer_is_remembered(agent, user, pick):
    turn = agent.request(user, "I need a bag", options=bags(("red", "cork"), ("blue", "cork")))
    agent.answer(user, turn.id, "I prefer olive green.")
    assert pick(bags(("red", "cork"), ("olive green", "cork")), "I need a bag") == "bag 2"


def test_yes_answers_a_question_about_a_boolean(agent, user):
    rooms = [Option(f"room {n}", kind="room", attributes={"breakfast": n == 2}) for n in (1, 2)]
    turn = agent.request(user, "Find a room", options=rooms)
    assert set(turn.question.choices) == {True, False}
    assert agent.answer(user, turn.id, "Yes please").choice.label == "room 2"


def test_none_of_these_competes(agent, user):
    options = bags(("red", "cork"), ("blue", "cork"))
    turn = agent.request(user, "I need a bag", options=options, allow_none=True)
    turn = agent.answer(user, turn.id, "None of those.")
    assert (turn.status, turn.choice) == ("done", None)


def test_the_question_budget_holds(agent, user):
    options = bags(("red", "cork"), ("blue", "felt"), ("green", "wool"))
    turn, asked = agent.request(user, "I need a bag", options=options, max_questions=2), []
    while turn.question:
        asked.append(turn.question.attribute)
        turn = agent.answer(user, turn.id, "Hmm.")
    assert sorted(asked) == ["colour", "fabric"]


def test_a_request_that_names_an_option_gets_it_and_teaches_nothing(agent, user):
    turn = agent.request(user, "Book me a taxi.", options=["bus", "taxi", "tram"])
    agent.feedback(user, turn.id, accepted=True)
    assert turn.choice.label == "taxi"
    assert agent.preferences(user) == []


def test_asking_for_a_sort_of_thing_leaves_the_rest_to_their_taste(agent, user, teach, pick):
    options = ["espresso", "mint tea", "green tea"]
    teach("Get me a drink", options, "espresso", times=4)
    agent.observe(user, "I can't stand mint tea.")
    assert pick(options, "Get me a tea") == "green tea"


@pytest.mark.parametrize("described", [False, True])
def test_the_more_specific_taste_wins(teach, pick, described):
    options = [
        Option(name, kind="drink", attributes={"base": name} if described else {})
        for name in ("coffee", "tea", "cola")
    ]
    for _ in range(3):
        teach("Get me a drink", options, "coffee")
        teach("I'm ill, get me a drink", options, "tea")
    assert pick(options, "Get me a drink") == "coffee"
    assert pick(options, "I'm feeling ill. Could I have a drink?") == "tea"


def test_context_separates_tastes(teach, pick):
    for recipient, tone in (("my boss", "formal"), ("a friend", "casual")):
        teach("Choose a tone", ["formal", "casual"], tone, times=2, context={"to": recipient})
    assert pick(["formal", "casual"], "Choose a tone", context={"to": "my boss"}) == "formal"
    assert pick(["formal", "casual"], "Choose a tone", context={"to": "a friend"}) == "casual"


def test_from_now_on_switches_at_once(agent, user, teach):
    teach(SLEEPY, DRINKS, "espresso", times=6)
    turn = agent.request(user, SLEEPY, options=DRINKS)
    learned = agent.feedback(user, turn.id, "I've gone off espresso, mint tea from now on")
    after = agent.request(user, SLEEPY, options=DRINKS)
    assert learned.effect == "changed"
    assert (after.question, after.choice.label) == (None, "mint tea")


def test_one_stray_click_only_lowers_confidence(agent, user, teach):
    teach(SLEEPY, DRINKS, "espresso", times=6)
    before = agent.request(user, SLEEPY, options=DRINKS)
    agent.feedback(user, before.id, preferred="cola")
    after = agent.request(user, SLEEPY, options=DRINKS, max_questions=0)
    assert after.choice.label == "espresso"
    assert after.confidence < before.confidence - 0.1
    teach(SLEEPY, DRINKS, "cola", times=2)
    assert agent.request(user, SLEEPY, options=DRINKS).choice.label == "cola"


@pytest.mark.parametrize("way", ["observe", "feedback", "request"])
def test_one_offs_change_nothing(agent, user, teach, days_pass, way):
    options = ["coffee", "tea", "cola"]
    teach("Get me a drink", options, "coffee", times=5)
    for text, label in (
        ("Just for today I'll have tea.", "tea"),
        ("Get my brother a cola.", "cola"),
    ):
        if way == "observe":
            agent.observe(user, text)
        elif way == "feedback":
            agent.feedback(user, agent.request(user, "Get me a drink", options=options).id, text)
        else:
            turn = agent.request(user, text, options=options)
            assert turn.choice.label == label
            agent.feedback(user, turn.id, accepted=True)
    days_pass(7)
    turn = agent.request(user, "Get me a drink", options=options)
    assert (turn.question, turn.choice.label) == (None, "coffee")
    assert [one.value for one in agent.preferences(user)] == ["coffee"]
    assert all("one-off" in one.reason for one in agent.history(user)[-2:])


def test_beliefs_fade_with_time(agent, user, teach, days_pass):
    teach(SLEEPY, DRINKS, "espresso", times=3)
    days_pass(3 * 365)
    assert agent.request(user, SLEEPY, options=DRINKS).question


def test_later_feedback_of_one_form_replaces_the_earlier(agent, user, pick):
    turn = agent.request(user, SLEEPY, options=DRINKS, max_questions=0)
    for wanted in ("cola", "cola", "cola", "mint tea"):
        agent.feedback(user, turn.id, preferred=wanted)
    (preference,) = agent.preferences(user)
    assert (preference.value, preference.evidence) == ("mint tea", ("(chose mint tea)",))
    assert pick(DRINKS, SLEEPY) == "mint tea"


def test_a_thumb_down_moves_on(agent, user, pick):
    turn = agent.request(user, SLEEPY, options=DRINKS, max_questions=0)
    agent.feedback(user, turn.id, accepted=False)
    assert pick(DRINKS, SLEEPY) != turn.choice.label


def test_the_same_event_id_is_one_event(agent, user):
    first = agent.request(user, SLEEPY, options=DRINKS, max_questions=0, event_id="r")
    assert agent.request(user, SLEEPY, options=DRINKS, event_id="r") == first
    for _ in range(2):
        agent.feedback(user, first.id, accepted=True, event_id="f")
        agent.observe(user, "I love jazz.", event_id="o")
    assert len(agent.history(user)) == 2


def test_a_repeated_answer_is_one_and_a_different_one_is_refused(agent, user):
    turn = agent.request(user, SLEEPY, options=DRINKS)
    done = agent.answer(user, turn.id, "cola")
    assert agent.answer(user, turn.id, "cola", question_id=turn.question.id) == done
    with pytest.raises(ConflictError):
        agent.answer(user, turn.id, "espresso")
    assert len(agent.history(user)) == 1


def test_a_question_expires_and_its_checkpoint_goes(home, days_pass):
    with offline_agent(home) as agent:
        turn = agent.request("ana", SLEEPY, options=DRINKS)
        thread = {"configurable": {"thread_id": turn.id}}
        assert agent.graph.get_state(thread).next == ("clarify",)
        days_pass(8)
        with pytest.raises(ExpiredError):
            agent.answer("ana", turn.id, "cola")
        agent.request("bo", SLEEPY, options=DRINKS)
        assert agent.graph.get_state(thread).next == ()


def test_a_long_catalogue_is_searched_whole_and_stored_short(agent, user):
    options = bags(*[("red", "cork")] * 1500, ("blue", "cork"))
    turn = agent.request(user, "I need a bag", options=[options[-1], *options[:-1]])
    turn = agent.answer(user, turn.id, "blue")
    assert turn.choice.label == "bag 1501"
    assert len(agent.export(user)["turns"][0]["occasion"]["options"]) <= 100
    assert agent.feedback(user, turn.id, preferred=options[1400]).quote == "(chose bag 1401)"


def test_async_twins_work_from_any_loop_and_sync_ones_inside_one(agent, user):
    async def ask():
        return await agent.arequest(user, SLEEPY, options=DRINKS)

    async def finish(turn):
        answers = await asyncio.gather(*(agent.aanswer(user, turn.id, "cola") for _ in range(3)))
        return answers, agent.preferences(user)

    answers, (preference,) = asyncio.run(finish(asyncio.run(ask())))
    assert {turn.choice.label for turn in answers} == {"cola"}
    assert preference.evidence == ("cola",)


def test_a_host_graph_is_not_paused_by_our_question(agent, user):
    def node(state):
        return {"status": agent.request(user, SLEEPY, options=DRINKS).status}

    host = StateGraph(dict).add_node(node).add_edge(START, "node").compile(InMemorySaver())
    assert host.invoke({}, {"configurable": {"thread_id": "host"}}) == {"status": "asking"}


def test_another_checkpointer_can_be_passed(home):
    saver = InMemorySaver()
    with offline_agent(home, checkpointer=saver) as agent:
        turn = agent.request("ana", SLEEPY, options=DRINKS)
        assert turn.id in saver.storage
        assert agent.answer("ana", turn.id, "cola").choice.label == "cola"
        assert turn.id not in saver.storage
