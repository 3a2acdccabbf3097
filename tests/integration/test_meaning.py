"""Behaviour that rests on what the reader and the embeddings make of words."""

import pytest

from penchant import Option, Stance

ALLERGY = "I'm allergic to peanuts."
DRINKS = ["espresso", "mint tea", "cola"]
SLEEPY = "I'm sleepy, get me a drink"
LAPTOPS = [
    Option(label, kind="laptop", attributes={"price": price, "colour": colour})
    for label, price, colour in [
        ("A1", 1400, "red"),
        ("B2", 900, "red"),
        ("C3", 700, "red"),
        ("D4", 500, "grey"),
    ]
]


def listed(agent, user):
    return {(one.value.lower(), one.stance.positive) for one in agent.preferences(user)}


def test_recall_finds_what_bears_on_the_text(agent, user, teach):
    assert not agent.recall(user, "Book a flight")
    for text in (
        "I love jazz.",
        "I prefer aisle seats.",
        "I'm allergic to nuts.",
        "Use bullet points",
    ):
        agent.observe(user, text)
    teach("Get me a drink", ["tea", "cola"], "cola", times=2)
    flight = agent.recall(user, "Book me a flight to Rome")
    values = [one.value for one in flight.preferences]
    assert values[0] == "nuts"
    assert "aisle seats" in values and "bullet points" in flight.prompt
    assert "jazz" not in flight.prompt
    assert "cola" in str(agent.recall(user, "I'm thirsty, bring me something"))


def test_recall_leaves_out_what_was_replaced(agent, user):
    agent.observe(user, "I love aisle seats.")
    agent.observe(user, "I've switched to window seats for good.")
    assert [one.value for one in agent.recall(user, "Pick a seat").preferences] == ["window seats"]


def test_a_switch_replaces_the_old_taste(agent, user):
    agent.observe(user, "Book me aisle seats.")
    learned = agent.observe(user, "I've switched to window seats for good.")
    turn = agent.request(user, "Pick a seat", options=["aisle seat", "window seat"])

    assert (turn.question, turn.choice.label) == (None, "window seat")
    assert turn.because == ("I've switched to window seats for good.",)
    assert learned.effect == "changed"
    assert listed(agent, user) == {("window seats", True)}
    assert [one.value for one in agent.history(user)[-1].replaced] == ["aisle seats"]


def test_chatter_neither_adds_nor_confirms(agent, user):
    agent.observe(user, "I like short replies")
    before = agent.preferences(user)
    for _ in range(10):
        agent.say(user, "What is 17 times 6?")
        agent.say(user, "Thanks")
    assert len(before) == 1
    assert agent.preferences(user) == before


def test_negation_is_read_the_right_way_round(agent, user):
    agent.observe(user, "Jazz is great for my commute.")
    agent.observe(user, "I can't bear jazz any more.")
    agent.observe(user, "I don't mind podcasts.")
    assert listed(agent, user) == {("jazz", False), ("podcasts", True)}


@pytest.mark.parametrize(
    "text", ["My neighbour only flies business", "The customer adores cruises"]
)
def test_other_peoples_tastes_are_never_their_own(agent, user, text):
    assert all(one.about or one.stance == "fact" for one in agent.observe(user, text).new)


def test_an_errand_stores_nothing(agent, user):
    learned = agent.observe(user, "Book me a taxi.")
    assert not learned
    assert learned.reason
    assert agent.export(user)["evidence"] == []


def test_a_taste_is_found_deep_in_a_long_message(agent, user, pick):
    agent.observe(user, "The meeting moved to Friday. " * 60 + "By the way, I hate mushrooms.")
    assert pick(["mushroom risotto", "tomato risotto"]) == "tomato risotto"


def test_a_sibling_does_not_inherit_a_dislike(agent, user):
    agent.observe(user, "I hate green tea.")
    assert agent.request(user, "A drink, please", options=["black tea", "cola"]).because == ()


def test_the_cheapest_that_fits(agent, user, pick):
    agent.set_preference(user, "grey", stance="disliked", attribute="colour")
    agent.observe(user, "I always buy the cheapest.")
    assert pick(LAPTOPS) == "C3"


def test_a_bound_in_words_or_from_a_form(agent, user, pick):
    agent.observe(user, "I won't spend more than $800.")
    assert pick(LAPTOPS) in ("C3", "D4")
    agent.set_preference(user, 600, stance=Stance.AT_LEAST, attribute="price")
    assert pick(LAPTOPS) == "C3"


def test_a_mixed_catalogue_is_narrowed_to_the_kind_asked_for(agent, user):
    options = [Option("cola", kind="drink"), Option("horror", kind="film")]
    assert agent.request(user, "I'm thirsty", options=options).choice.label == "cola"
    assert agent.request(user, "Choose a film", options=options).choice.label == "horror"


def test_a_renamed_option_inherits(teach, pick):
    teach("Something warm before bed", ["hot chocolate", "green tea", "broth"], "hot chocolate")
    assert pick(["green tea", "broth", "hot cocoa"], "A warm drink for bedtime") == "hot cocoa"


def test_a_reworded_option_does_not_inherit_from_its_opposite(teach, pick):
    request = "Something to pack my lunch in"
    teach(request, ["single-use container", "reusable container"], "reusable container")
    assert pick(["disposable container", "reusable lunch box"], request) == "reusable lunch box"


@pytest.mark.parametrize("praise", ["Couldn't be better.", "Can't fault it.", "How did you know?"])
def test_praise_in_the_negative_is_no_objection(agent, user, teach, praise):
    teach(SLEEPY, DRINKS, "cola")
    agent.feedback(user, agent.request(user, SLEEPY, options=DRINKS).id, praise)
    assert agent.request(user, SLEEPY, options=DRINKS).choice.label == "cola"


def test_a_request_about_none_of_the_kinds_makes_no_turn(agent, user):
    options = [Option("cola", kind="drink"), Option("horror", kind="film")]
    assert agent.say(user, "What is 17 times 6?", options=options).turn is None
    assert agent.say(user, "I'd like a film", options=options).choice.label == "horror"


def test_someone_elses_taste_is_no_feedback(agent, user):
    agent.request(user, "Play some music", options=["folk", "jazz"], max_questions=0)
    agent.say(user, "my wife loves jazz though")
    assert [(one.value, one.about) for one in agent.preferences(user)] == [("jazz", "wife")]


def test_only_what_bears_on_the_open_question_answers_it(agent, user):
    bags = [Option(one, kind="bag", attributes={"colour": one}) for one in ("red", "olive")]
    assert agent.say(user, "I need a bag", options=bags).question
    assert agent.say(user, "I can't get enough of pistachio ice cream.").intent == "statement"
    assert agent.say(user, "I love purple.").intent == "answer"


def test_an_allergy_does_not_question_every_product(agent, user):
    agent.observe(user, ALLERGY)
    bag = Option("Fell", kind="bag", attributes={"colour": "red", "extras": ["strap", "lining"]})
    turn = agent.request(user, "I need a bag", options=[bag])
    assert (turn.status, turn.unchecked) == ("done", ())


def test_a_limit_stays_out_of_other_matters(agent, user):
    agent.observe(user, ALLERGY)
    turn = agent.request(user, "Pick a seat", options=["aisle seat"])
    assert (turn.status, turn.unchecked) == ("done", ())
    films = ["ghost story", "comedy", "action thriller"]
    assert sorted(agent.request(user, "Pick a film", options=films).question.choices) == sorted(
        films
    )


def test_a_liking_from_another_request_gives_way_to_what_they_choose_here(agent, user, teach, pick):
    request, options = "Bring me a treat", ["chocolate cake", "green salad"]
    teach(request, options, "chocolate cake", times=3)
    agent.request(user, "I prefer healthy food. What's for lunch?", options=["soup", "chips"])
    assert "prefers healthy food" in [one.text for one in agent.preferences(user)]
    assert pick(options, request) == "chocolate cake"


def test_words_for_a_situation_overrule_later_general_ones(agent, user, pick):
    agent.observe(user, "In the evening I can't stand coffee.")
    agent.observe(user, "I love coffee.")
    chosen = [
        pick(["coffee", "tea"], request) for request in ("A drink for the evening", "A drink")
    ]
    assert chosen == ["tea", "coffee"]


def test_a_pick_among_products_that_differ_only_in_name_is_remembered(teach, pick):
    teas = [
        Option(label, kind="tea", attributes={"sort": "black"})
        for label in ("Assam", "Ceylon", "Darjeeling")
    ]
    teach("A tea", teas, "Ceylon")
    assert pick(teas, "A tea") == pick(teas[::-1], "A tea") == "Ceylon"


def test_the_context_counts_for_more_than_the_wording(teach, pick):
    shirts = [Option(one, kind="shirt", attributes={"colour": one}) for one in ("white", "pink")]
    teach("Something to wear to the office", shirts, "white", 3, context="work")
    teach("I need a shirt", shirts, "pink", 3, context="party")
    assert pick(shirts, "I need a new shirt", context="work") == "white"


def test_a_change_holds_for_the_same_request_in_other_words(teach, pick):
    others = ["I'm so sleepy, bring me a drink", "Sleepy again, a drink please"]
    for request in (SLEEPY, *others):
        teach(request, DRINKS, "espresso")
    teach(SLEEPY, DRINKS, "cola", 4)
    assert [pick(DRINKS, request) for request in others] == ["cola", "cola"]


def test_a_switch_that_names_nothing_as_replaced_ends_a_like_taste(agent, user):
    """Evidence from format 2 is like this."""
    agent.observe(user, "Book me aisle seats.")
    agent.observe(user, "I've switched to window seats for good.")
    export = agent.export(user)
    assert export["evidence"][1]["claims"][0].pop("replaces")
    agent.forget(user)
    agent.restore(export)
    assert [one.value for one in agent.preferences(user)] == ["window seats"]
