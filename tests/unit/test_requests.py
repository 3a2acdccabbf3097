"""A request's words become constraints with no help from a model."""

import pytest

from penchant import Catalogue, InvalidInputError, Option, Role

COLUMNS = ("price", "weight_kg", "colour", "waterproof", "sleeps", "added")
TENTS = Catalogue(
    Option(label, kind="tent", attributes=dict(zip(COLUMNS, values, strict=True)))
    for label, *values in [
        ("Nimbus", 45, 2.5, "red", False, 2, "2021-03-01"),
        ("Cirrus", 120, 0.9, "green", True, 1, "2024-06-15"),
        ("Stratus", 250, 4.0, "green", True, 4, "2022-01-20"),
        ("Cumulus", 1200, 1.6, "blue", True, 3, "2023-09-09"),
    ]
)


@pytest.mark.parametrize(
    ("text", "fitting"),
    [
        ("a green tent", "Cirrus Stratus"),
        ("red or blue", "Nimbus Cumulus"),
        ("anything but green", "Nimbus Cumulus"),
        ("not red or green", "Cumulus"),
        ("red, actually make it blue", "Cumulus"),
        ("a gren tent", "Cirrus Stratus"),
        ("the Stratis", "Stratus"),
        ("waterproof, under £200", "Cirrus"),
        ("under £120", "Nimbus"),
        ("no more than £120", "Nimbus Cirrus"),
        ("between 100 and 300 quid", "Cirrus Stratus"),
        ("up to two hundred and fifty pounds", "Nimbus Cirrus Stratus"),
        ("over £1k", "Cumulus"),
        ("lighter than 1000 g", "Cirrus"),
        ("under 4 lb", "Cirrus Cumulus"),
        ("sleeps at least three", "Stratus Cumulus"),
        ("added after 2022", "Cirrus Cumulus"),
    ],
)
def test_what_fits(agent, user, text, fitting):
    met = {one.option.label for one in agent.rank(user, text, TENTS) if not one.unmet}
    assert met == set(fitting.split())


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("the cheapest", "Nimbus Cirrus Stratus Cumulus"),
        ("the lightest tent", "Cirrus Cumulus Nimbus Stratus"),
        ("the newest", "Cirrus Cumulus Stratus Nimbus"),
        ("the most expensive green one", "Stratus Cirrus Cumulus Nimbus"),
    ],
)
def test_an_order(agent, user, text, order):
    assert [one.option.label for one in agent.rank(user, text, TENTS)] == order.split()


def test_constraints_add_up_over_messages_that_ignore_the_question(agent, user):
    assert agent.say(user, "a waterproof tent", options=TENTS).question
    agent.say(user, "under £300", options=TENTS)
    assert agent.say(user, "sleeps at least 2", options=TENTS).choice.label == "Stratus"
    agent.say(user, "forget the budget", options=TENTS)
    assert agent.say(user, "in blue?", options=TENTS).turn.unmet == ()


def test_a_refusal_holds_where_the_request_has_no_condition(agent, user):
    agent.set_preference(user, "tea", stance="favourite")
    assert agent.say(user, "Get me a drink", options=["tea", "cola"]).choice.label == "tea"
    assert agent.say(user, "another").choice.label == "cola"


@pytest.mark.parametrize(
    "text", ["keep going", "Maybe not. One more idea?", "we own that already", "other than that?"]
)
def test_ways_to_ask_for_another(agent, user, text):
    first = agent.say(user, "the cheapest green tent", options=TENTS).choice
    assert (first.label, agent.say(user, text).choice.label) == ("Cirrus", "Stratus")


def test_a_taste_that_speaks_against_the_open_offer_gets_another(agent, user):
    agent.say(user, "Get me a drink", options=["espresso", "cola"])
    agent.say(user, "espresso")
    assert agent.say(user, "I hate espresso").choice.label == "cola"


def test_a_number_falls_between_a_minimum_and_a_maximum(agent, user):
    names = ("min_age", "min_players", "max_players")
    rows = {"Alto": (10, 2, 6), "Brio": (4, 2, 3), "Coda": (5, 2, 5)}
    games = [Option(k, attributes=dict(zip(names, v, strict=True))) for k, v in rows.items()]
    ranking = agent.rank(user, "4 players, one is a 6 year old", games)
    assert [one.option.label for one in ranking if not one.unmet] == ["Coda"]


def test_a_taste_ranks_what_the_request_leaves(agent, user, pick):
    agent.set_preference(user, "green", stance="favourite", attribute="colour")
    assert pick(TENTS, "a tent under £200") == "Cirrus"
    assert pick(TENTS, "a red tent") == "Nimbus"


def test_a_bound_on_something_unlisted_is_unmet(agent, user):
    turn = agent.request(user, "tea under £2", options=["tea", "cola"])
    assert (turn.choice.label, turn.unmet) == ("tea", ("under £2",))


def test_roles_are_inferred_and_can_be_given():
    attributes = {"price": "£4", "blurb": "Hot", "allergens": [], "image": "a.png", "made": "oak"}
    options = [Option("Alto", attributes=attributes)]
    inferred = [Role.AMOUNT, Role.TEXT, Role.CONTENTS, Role.DISPLAY, Role.TASTE]
    assert list(Catalogue(options).roles.values()) == inferred
    assert Catalogue(options, roles={"made": "contents"}).roles["made"] is Role.CONTENTS
    with pytest.raises(InvalidInputError, match="prize"):
        Catalogue(options, roles={"prize": "amount"})


def test_forgetting_a_limit_erases_it_from_what_was_withheld(agent, user):
    (limit,) = agent.set_preference(user, "mushrooms", stance="hard_limit").new
    turn = agent.request(
        user, "the No. 1", options=[Option("No. 1", attributes={"ingredients": ["porcini"]})]
    )
    assert "mushroom" in turn.withheld[0].reason
    agent.forget(user, limit.id)
    assert "mushroom" not in str(agent.export(user))
