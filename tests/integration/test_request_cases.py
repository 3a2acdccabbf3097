"""Requests and follow-ups in everyday words, with the shipped models."""

import pytest

from penchant import Catalogue, Option
from penchant.apps.catalogue import BUILT_IN, read_catalogue


def shelf(kind, columns, *rows):
    return [
        Option(label, kind=kind, attributes=dict(zip(columns.split(), values, strict=True)))
        for label, *values in rows
    ]


LAMPS = ("Arc", 83, "black"), ("Bud", 18, "white"), ("Cone", 26, "red"), ("Dome", 55, "white")
HOME = [
    *shelf("lamp", "price colour", *LAMPS),
    *shelf("kettle", "price colour", ("Echo", 35, "red"), ("Fizz", 60, "black")),
]
DENTISTS = shelf("orthodontist", "city", ("Ames", "Leeds"), ("Bell", "York"), ("Dev", "Hull"))
JACKETS = (
    ("Fell", 140, "green"),
    ("Tarn", 90, "red"),
    ("Scree", 60, "green"),
    ("Gill", 200, "black"),
)
SHOP = Catalogue(
    [
        *shelf("jacket", "price colour", *JACKETS),
        *shelf("backpack", "price colour", ("Porter", 40, "blue"), ("Rambler", 75, "grey")),
        *shelf(
            "laptop",
            "price brand",
            *(("Inspiron", 600, "Dell"), ("Zenbook", 900, "Asus"), ("ThinkPad", 1100, "Lenovo")),
        ),
        *shelf("headphones", "price type", ("Halo", 120, "over-ear"), ("Pip", 80, "in-ear")),
        *shelf("running shoes", "price brand", ("Pegasus", 110, "Nike"), ("Ghost", 120, "Brooks")),
    ]
)
MEALS = shelf(
    "meal",
    "cuisine spicy allergens",
    ("Satay", "thai", False, ["peanuts"]),
    ("Jungle curry", "thai", True, ["fish"]),
    ("Pad see ew", "thai", False, ["soy"]),
    ("Lasagne", "italian", False, ["milk"]),
)


@pytest.fixture
def chat(agent, user):
    """Say each message in turn, and give the last reply."""

    def say(*messages, options=None):
        for text in messages:
            reply = agent.say(user, text, options=options or read_catalogue(BUILT_IN))
        return reply

    return say


@pytest.mark.parametrize(
    ("text", "options", "right"),
    [
        ("Can you find me an orthodontist in York?", DENTISTS, {"Bell"}),
        ("I've got £30 to spend on a lamp", HOME, {"Bud", "Cone"}),
        ("something peanut free", MEALS, {"Jungle curry", "Pad see ew", "Lasagne"}),
        ("I'd like the Zenbok", SHOP, {"Zenbook"}),
        ("I need a backpack for my laptop", SHOP, {"Porter", "Rambler"}),
        ("any earbuds?", SHOP, {"Pip"}),
    ],
)
def test_the_pick_has_what_was_asked(agent, user, text, options, right):
    for order in (options, options[::-1]):
        turn = agent.request(user, text, options=order, max_questions=0)
        assert (turn.choice.label in right, turn.unmet) == (True, ())


@pytest.mark.parametrize(
    ("text", "options", "right"),
    [
        ("kettle under £40", HOME, "Echo"),
        ("the cheapest lamp", HOME, "Bud"),
        ("Nike running shoes please", SHOP, "Pegasus"),
        ("thai but not spicy", MEALS[1:], "Pad see ew"),
    ],
)
def test_a_search_gets_a_pick_and_is_no_preference(agent, user, chat, text, options, right):
    assert chat(text, options=options).choice.label == right
    assert agent.preferences(user) == []


@pytest.mark.parametrize(
    ("text", "nearest", "unmet"),
    [("a lamp under £10", {"Bud"}, "under £10"), ("a purple kettle", {"Echo", "Fizz"}, "purple")],
)
def test_when_nothing_fits_it_says_so_and_offers_the_nearest(chat, text, nearest, unmet):
    reply = chat(text, options=HOME)
    assert (reply.choice.label in nearest, reply.turn.unmet) == (True, (unmet,))
    assert unmet in reply.text


TOURS = shelf(
    "tour", "price", ("Vineyard Bike Tour", 20), ("Glider Flight", 25), ("Ghost Walk", 30)
)


@pytest.mark.parametrize(
    ("messages", "unmet", "never"),
    [
        (["the cheapest tour, no cycling"], "no cycling", "Vineyard Bike Tour"),
        (["the cheapest tour", "no cycling, my knees are bad"], "no cycling", "Vineyard Bike Tour"),
        (["the cheapest tour but nothing with heights"], "no heights", None),
    ],
)
def test_an_exclusion_in_other_words_is_tried_and_never_passed_in_silence(
    chat, messages, unmet, never
):
    reply = chat(*messages, options=TOURS)
    assert reply.turn.unmet == (f"{unmet} (the catalogue does not say)",)
    assert reply.choice.label != never


def test_a_turn_of_phrase_is_no_exclusion(chat):
    assert chat("the cheapest tour, no rush", options=TOURS).turn.unmet == ()


def test_a_question_keeps_to_the_kind_that_was_asked_for(chat):
    assert set(chat("I need a backpack for my laptop", options=SHOP).question.choices) == {
        "blue",
        "grey",
    }


def test_a_budget_in_an_answer_is_a_bound_and_no_taste_for_high_prices(agent, user, chat):
    assert chat("Get me a meal").question
    reply = chat("my budget is under 10 quid usually")
    assert reply.choice.attributes["price"] < 10
    assert not any("high" in one.text for one in agent.preferences(user))


@pytest.mark.parametrize("text", ["not that", "give me another", "what else do you have?"])
def test_a_refusal_gets_another_that_fits(chat, text):
    first = chat("a white lamp", options=HOME).choice
    assert {first.label, chat(text, options=HOME).choice.label} == {"Bud", "Dome"}
    third = chat(text, options=HOME)
    assert third.turn.unmet == ("white",) and third.choice.label in ("Arc", "Cone")


def test_cheaper_and_another_colour_keep_to_the_kind(chat):
    assert chat("I'd like the Fell jacket", options=SHOP).choice.label == "Fell"
    assert chat("Something cheaper?", options=SHOP).choice.label in ("Tarn", "Scree")
    blue = chat("Do you have it in blue?", options=SHOP)
    assert (blue.choice.kind, blue.turn.unmet) == ("jacket", ("blue",))
    assert chat("In red then", options=SHOP).choice.label == "Tarn"


@pytest.mark.parametrize("amount", ["lighter", "smaller"])
def test_a_comparison_that_the_catalogue_cannot_make_is_unmet(chat, amount):
    reply = chat("A green jacket", f"is there a {amount} one", options=SHOP)
    assert (reply.choice.attributes["colour"], reply.turn.unmet) == ("green", (amount,))


def test_a_question_with_a_superlative_asks_for_an_option(chat):
    reply = chat(
        "I'd like the Fell jacket", "show me another", "whats the cheapest one", options=SHOP
    )
    assert reply.choice.label == "Scree"
    assert chat("what's the price", options=SHOP).text == "Scree has price: 60."


def test_a_correction_and_a_question_about_the_pick(chat):
    chat("Get me an espresso")
    tea = chat("No, I want green tea").choice
    assert tea.label == "green tea"
    reply = chat("How much is it?")
    assert reply.intent == "question"
    assert f"{tea.attributes['price']:.2f}".removesuffix(".00") in reply.text


def test_the_same_request_is_not_asked_about_again(chat):
    chat(str(chat("Get me a drink").question.choices[0]))
    assert chat("Get me a drink").choice


def test_the_same_as_last_time(chat):
    chat("Get me a lemonade", "Thanks!", "I'd like a film", "comedy")
    assert chat("A drink, the same as last time").choice.label == "lemonade"


def test_a_change_of_taste_needs_no_question(chat):
    reply = chat("I've gone off coffee, I want orange juice from now on", "Get me a drink")
    assert reply.choice.label == "orange juice"


def test_a_kind_that_is_only_implied_and_a_greeting(agent, user, chat):
    reply = chat("What should I watch tonight?")
    assert agent.answer(user, reply.turn.id, "I don't mind").choice.kind == "film"
    assert chat("hi").text.startswith("Hello")


def test_because_cites_only_what_made_the_pick_likelier(chat):
    chat("I'm allergic to shellfish", "Get me an iced latte", "Perfect, thanks")
    assert chat("Get me a lemonade").turn.because == ()
    assert chat("Get me an iced tea").turn.because == ()


def test_a_question_reads_as_a_person_would_ask_it(agent, user):
    rooms = shelf("room", "tags", ("A", ["quiet", "sea view"]), ("B", ["balcony", "quiet"]))
    text = agent.request(user, "Find me a room", options=rooms).question.text
    assert text.endswith("?") and "tags" not in text and "sea view" in text


@pytest.mark.parametrize(
    "dates",
    [
        ("2023-11-05", "2024-02-01", "2021-12-30"),
        ("5 Nov 2023", "February 1, 2024", "30/12/2021"),
        ("25/11/2023", "01/12/2023", "30/11/2023"),
    ],
)
def test_the_newest_by_dates_in_any_spelling(pick, dates):
    films = shelf("film", "released", *zip(("Alto", "Brio", "Coda"), dates, strict=True))
    assert pick(films, "the newest") == "Brio"


def test_a_description_is_searched_and_never_asked_about(agent, user):
    mugs = shelf(
        "mug",
        "description",
        ("Alto", "Plain stoneware, safe in the dishwasher."),
        ("Brio", "Double-walled steel with a leakproof lid."),
    )
    question = agent.request(user, "I need a mug", options=mugs).question
    assert question is None or question.attribute is None
    assert agent.request(user, "a mug with a lid", options=mugs).choice.label == "Brio"


@pytest.mark.parametrize(
    ("messages", "right"),
    [
        (["a lamp, but 26 is too much for me"], {"Bud"}),
        (["a lamp, though anything over 30 is out of the question"], {"Bud", "Cone"}),
        (["a lamp, not white", "or red"], {"Arc"}),
        (["a lamp, please exclude white", "and red too"], {"Arc"}),
        (["a lamp, but more than 18 is too much"], {"Bud"}),
        (["a lamp, I'm sick of white and black"], {"Cone"}),
    ],
)
def test_what_is_turned_down_is_not_offered(agent, user, messages, right):
    for who, options in ((user, HOME), (f"{user}-backwards", HOME[::-1])):
        for text in messages:
            reply = agent.say(who, text, options=options)
        while reply.turn.question:
            reply = agent.say(who, "I don't mind", options=options)
        assert reply.turn.choice.label in right and not agent.preferences(who)


def test_yes_and_no_are_a_flag(pick):
    coats = shelf("coat", "hood", ("Alto", "no"), ("Brio", "yes"))
    assert pick(coats, "a coat with a hood") == "Brio"
    assert pick(coats[::-1], "a coat without a hood") == "Alto"


def test_a_bound_is_not_about_a_number_that_it_cannot_be(pick):
    rows = ("Alto", 155, 5.0), ("Brio", 120, 4.5), ("Coda", 60, 3.0)
    assert pick(shelf("headphones", "price rating", *rows), "best rated one under 150") == "Brio"


def test_what_they_own_can_answer_a_question(chat):
    bags = shelf("backpack", "type", ("Alto", "hiking"), ("Brio", "laptop"))
    assert chat("a backpack", "for my laptop mainly", options=bags).choice.label == "Brio"


def test_anothers_taste_starts_no_search(chat):
    assert chat("my wife loves red btw", options=HOME).intent == "statement"


@pytest.mark.parametrize(
    ("text", "place"),
    [("go back to the first one", 0), ("I'll have the second one", 1), ("the one before that", 1)],
)
def test_an_earlier_offer_can_be_had_again(agent, user, text, place):
    messages = "the cheapest lamp", "what else?", "what else?"
    offers = [agent.say(user, one, options=HOME).choice for one in messages]
    assert len({*offers}) == 3
    assert agent.say(user, text, options=HOME).choice == offers[place]


def test_idle_talk_is_told_what_there_is(chat):
    assert chat("The sky is grey.", options=HOME).text.endswith("6 things: lamp, kettle.")


def test_a_number_in_a_story_does_not_cost_the_answer(agent, user):
    rooms = shelf("hotel", "amenities", ("Ash", ["gym"]), ("Elm", ["spa"]), ("Yew", ["parking"]))
    turn = agent.request(user, "Book a hotel", options=rooms[::-1])
    story = "After a day of meetings I like to lift weights and run on a treadmill downstairs."
    turn = agent.answer(user, turn.id, story)
    assert (turn.choice.label, turn.unmet) == ("Ash", ())


def test_it_says_what_it_knows(chat):
    assert chat("What do you know about me?").text == "I know nothing of you yet."
    assert chat("I love jazz.", "what do you know about me").text.endswith("- prefers jazz")


def test_a_thing_that_the_shop_lacks_is_never_offered_in_silence(chat):
    bags = shelf("backpack", "type", ("Porter", "travel"), ("Rambler", "hiking"))
    assert chat("do you sell tents", options=[*bags, *HOME]).turn.unmet == ("tents",)
