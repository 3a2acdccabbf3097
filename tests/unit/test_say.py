"""Chat messages find their own way."""

from penchant import Option
from penchant.apps.catalogue import BUILT_IN, read_catalogue

DRINKS = ["espresso", "mint tea", "cola"]


def test_a_whole_conversation(agent, user):
    def say(text):
        return agent.say(user, text, options=DRINKS)

    assert say("Can you get me a drink?").question
    assert say("I hate horror films").intent == "statement"
    answered = say("espresso")
    assert (answered.intent, answered.choice.label) == ("answer", "espresso")
    corrected = say("No, sorry, I meant the cola")
    assert (corrected.intent, corrected.choice.label) == ("feedback", "cola")
    assert say("Thanks").intent == "feedback"
    assert [one.quote for one in agent.history(user)] == [
        "I hate horror films",
        "espresso",
        "No, sorry, I meant the cola",
        "Thanks",
    ]
    assert say("I hate espresso").learned.effect in ("new", "changed")
    assert say("Can you get me a drink?").choice.label == "cola"


def test_a_new_request_is_not_taken_for_an_answer(agent, user):
    first = agent.say(user, "Get me a notebook", conversation="a", options=["lined", "dotted"])
    second = agent.say(user, "Find me a hotel in Leeds", conversation="a", options=["Alba", "Brio"])
    assert second.intent == "request"
    assert agent.turn(user, first.turn.id).status == "asking"
    assert agent.history(user) == []


def test_conversations_keep_their_own_questions(agent, user):
    asking = agent.say(user, "Get me a notebook", conversation="a", options=["lined", "dotted"])
    assert agent.say(user, "dotted", conversation="b").intent != "answer"
    answered = agent.say(user, "dotted", conversation="a")
    assert (answered.turn.id, answered.choice.label) == (asking.turn.id, "dotted")


def test_a_request_without_options_is_left_to_the_app(agent, user):
    reply = agent.say(user, "I'm allergic to sesame, can you find me a recipe?")
    assert (reply.intent, reply.turn) == ("request", None)
    assert [one.text for one in reply.learned.new] == ["must never have sesame"]


def test_an_option_answers_a_question_about_an_attribute(agent, user):
    styles = {"espresso": "coffee", "latte": "coffee", "mint": "tea", "cola": "fizzy"}
    drinks = [Option(name, kind="drink", attributes={"style": one}) for name, one in styles.items()]
    assert agent.say(user, "Get me a drink", options=drinks).question.attribute == "style"
    turn = agent.say(user, "The latte", options=drinks).turn
    assert (turn.choice.label, turn.confidence > 0.8) == ("latte", True)


def test_a_pointer_counts_among_what_was_shown(agent, user):
    agent.observe(user, "I hate espresso.")
    shown = agent.say(user, "Get me a drink", options=[*DRINKS, "cider", "milk"]).question.choices
    agent.say(user, shown[0])
    assert "espresso" not in shown
    assert agent.say(user, "No, sorry, I meant the second one").learned.new[0].value == shown[1]


def test_a_product_that_is_asked_for_by_name_needs_no_question(agent, user):
    turn = agent.request(user, "Get me a cola", options=read_catalogue(BUILT_IN))
    assert (turn.status, turn.choice.label) == ("done", "cola")
