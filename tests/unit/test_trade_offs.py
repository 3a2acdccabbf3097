"""People weigh things up: prices, stars, their own picks, and habits that must survive them."""

import random

import pytest

from penchant import InvalidInputError, Option

ASK = "Find me a room"


def rooms(*rows):
    return [
        Option(f"room {n}", kind="room", attributes={"view": view, "price": price})
        for n, (view, price) in enumerate(rows, 1)
    ]


def songs(*genres):
    return [Option(genre, kind="song", attributes={"genre": genre}) for genre in genres]


def first(agent, user, options, text=ASK):
    return agent.request(user, text, options=options, max_questions=0)


def test_a_stranger_gets_the_cheaper_and_the_better_rated(agent, user):
    assert first(agent, user, rooms(("sea", 90), ("sea", 60))).choice.label == "room 2"
    rated = [Option(str(n), kind="inn", attributes={"rating": n}) for n in (3, 5, 4)]
    assert first(agent, user, rated).choice.label == "5"
    assert agent.preferences(user) == []


@pytest.mark.parametrize(("worth", "near", "far"), [(25, 8, 60), (70, 40, 130)])
def test_it_learns_what_they_will_pay_for_what_they_like(agent, user, worth, near, far):
    rng = random.Random(0)
    for _ in range(40):
        offer = rooms(("sea", 100 + (extra := rng.randint(0, 2 * worth + 30))), ("yard", 100))
        agent.picked(user, ASK, offer, offer[extra > worth])
    assert first(agent, user, rooms(("sea", 100 + near), ("yard", 100))).choice.label == "room 1"
    assert first(agent, user, rooms(("sea", 100 + far), ("yard", 100))).choice.label == "room 2"


def test_it_learns_who_chooses_by_vetoes(agent, user):
    colours = [f"colour {n}" for n in range(18)]
    bags = [Option(c, kind="bag", attributes={"colour": c}) for c in colours]
    for start in range(0, 15, 3):
        shown = bags[start : start + 3]
        turn = agent.request(user, "A bag", options=shown, allow_none=True)
        agent.answer(user, turn.id, "None of those.")
        agent.picked(f"{user} too", "A bag", shown, shown[0], allow_none=True)
    hat = [Option("hat", kind="hat", attributes={"brim": "wide"})]
    fussy, easy = (
        agent.request(who, "A hat", options=hat, allow_none=True, max_questions=0)
        for who in (user, f"{user} too")
    )
    assert easy.choice and (fussy.choice is None or fussy.confidence < easy.confidence - 0.2)


def test_one_answer_lists_no_taste_in_prices(agent, user):
    prices = {"espresso": 2, "mint tea": 3, "cola": 4}
    drinks = [Option(name, attributes={"price": price}) for name, price in prices.items()]
    turn = agent.request(user, "Get me a drink", options=drinks)
    agent.answer(user, turn.id, "espresso")
    assert [one.value for one in agent.preferences(user)] == ["espresso"]


@pytest.mark.parametrize("options", [["jazz", "metal", "folk"], songs("jazz", "metal", "folk")])
def test_a_stray_pick_lowers_confidence_and_three_overturn_twenty(agent, user, options):
    for _ in range(20):
        agent.picked(user, "Play something", options, "jazz")
    before = first(agent, user, options, "Play something")
    agent.picked(user, "Play something", options, "folk")
    shaken = first(agent, user, options, "Play something")
    assert (shaken.choice.label, shaken.confidence < before.confidence) == ("jazz", True)
    for _ in range(2):
        agent.picked(user, "Play something", options, "folk")
    assert first(agent, user, options, "Play something").choice.label == "folk"


@pytest.mark.parametrize("options", [["jazz", "metal", "folk"], songs("jazz", "metal", "folk")])
@pytest.mark.parametrize("order", ["rwrwrw", "rrrrrrwwwwww"])
def test_music_for_running_differs_from_music_for_work(agent, user, options, order):
    wanted = {"r": ("Music for running", "metal"), "w": ("Music for work", "jazz")}
    for letter in order:
        agent.picked(user, wanted[letter][0], options, wanted[letter][1])
    for text, label in wanted.values():
        assert first(agent, user, options, text).choice.label == label


@pytest.mark.parametrize(("low", "high", "scale"), [(1, 5, 5), (2, 9.5, (0, 10))])
def test_stars_teach_on_any_scale(agent, user, low, high, scale):
    for genre, rating in (("jazz", low), ("folk", high)) * 2:
        turn = agent.record(user, "Play something", options=songs(genre), chosen=genre)
        agent.feedback(user, turn.id, rating=rating, scale=scale)
    ranked = agent.rank(user, "Play something", songs("jazz", "metal", "folk"))
    assert [one.option.label for one in ranked] == ["folk", "metal", "jazz"]
    assert ranked[0].because and "rated folk" in ranked[0].because[0]


def test_a_second_rating_replaces_the_first(agent, user):
    turn = agent.record(user, "Play something", options=["jazz", "folk"], chosen="jazz")
    for rating in (5, 5, 1):
        agent.feedback(user, turn.id, rating=rating)
    assert first(agent, user, ["jazz", "folk"], "Play something").choice.label == "folk"


@pytest.mark.parametrize(
    "given",
    [
        {"rating": 6},
        {"rating": True},
        {"rating": "4"},
        {"rating": float("nan")},
        {"rating": 3, "scale": (5, 1)},
        {"rating": 3, "accepted": True},
    ],
)
def test_a_bad_rating_is_refused(agent, user, given):
    turn = agent.record(user, "Play something", options=["jazz"], chosen="jazz")
    with pytest.raises(InvalidInputError):
        agent.feedback(user, turn.id, **given)
    assert agent.history(user) == []


def test_a_pick_is_one_event_and_none_has_to_be_allowed(agent, user):
    offer = rooms(("sea", 90), ("yard", 60))
    for _ in range(2):
        agent.picked(user, ASK, offer, None, allow_none=True, event_id="click")
    with pytest.raises(InvalidInputError, match="allow_none"):
        agent.picked(user, ASK, offer, None)
    assert [one.quote for one in agent.history(user)] == ["(chose none of the options)"]
