"""Hard limits are never passed in silence."""

import pytest

from penchant import Option

ALLERGY = "I'm allergic to peanuts."


def test_a_limit_outlasts_a_thumb_up_and_a_year(agent, user, pick, days_pass):
    earlier = agent.request(user, "A snack", options=["peanut bar"])
    agent.observe(user, ALLERGY)
    agent.feedback(user, earlier.id, accepted=True)
    agent.observe(user, "I love peanuts.")
    days_pass(365)
    assert pick(["peanut bar", "apple"], "A snack") == "apple"


def test_nothing_passes(agent, user):
    agent.observe(user, ALLERGY)
    turn = agent.request(user, "A snack", options=["peanut bar", "Salted Peanuts"])
    assert (turn.status, turn.choice, turn.because) == ("blocked", None, (ALLERGY,))


def test_the_judge_overrules_a_favourite_and_a_wish(agent, user, teach):
    teach("A snack", ["peanut bar", "apple"], "peanut bar", times=4)
    agent.set_preference(user, "peanuts", stance="hard limit")
    turn = agent.request(user, "Get me a peanut bar", options=["peanut bar", "apple"])
    assert turn.choice.label == "apple"
    assert "must never have peanuts" in turn.because


def test_only_the_persons_word_lifts_a_limit(agent, user, pick):
    agent.observe(user, ALLERGY)
    agent.observe(user, "My sister is no longer allergic to peanuts.")
    assert pick(["peanut bar"]) is None
    assert "confirmed" in agent.observe(user, "I'm not allergic to peanuts any more.").reason
    assert pick(["peanut bar"]) is None
    turn = agent.request(user, "A snack", options=["peanut bar"])
    assert agent.answer(user, turn.id, "Yes").choice.label == "peanut bar"
    assert agent.preferences(user) == []
    assert pick(["salted peanuts"]) == "salted peanuts"


def test_a_no_to_the_end_of_a_limit_keeps_it(agent, user):
    agent.observe(user, ALLERGY)
    agent.observe(user, "I'm not allergic to peanuts any more.")
    turn = agent.request(user, "A snack", options=["peanut bar"])
    assert agent.answer(user, turn.id, "No").status == "blocked"
    assert agent.request(user, "A snack", options=["salted peanuts"]).status == "blocked"


def test_a_correction_lifts_a_limit_at_once(agent, user, pick):
    (limit,) = agent.observe(user, ALLERGY).new
    agent.correct(user, limit.id, stance="liked")
    assert pick(["peanut bar"]) == "peanut bar"


def test_a_never_holds_until_the_person_speaks_for_the_thing(agent, user, pick):
    earlier = agent.request(user, "Find a bed", options=["hostel"])
    agent.observe(user, "Never put me in a hostel.")
    agent.feedback(user, earlier.id, accepted=True)
    assert pick(["hostel"]) is None
    agent.observe(user, "I love hostels now.")
    assert pick(["hostel"]) == "hostel"


def test_a_limit_survives_later_feedback_on_its_turn(agent, user, pick):
    turn = agent.request(user, "A snack", options=["peanut bar"])
    agent.feedback(user, turn.id, "No, I'm allergic to peanuts.")
    agent.feedback(user, turn.id, "Thanks anyway.")
    assert pick(["peanut brittle"]) is None


def test_an_option_that_is_settled_is_preferred(agent, user):
    agent.observe(user, "I never eat pork.")
    turn = agent.request(user, "Breakfast, please", options=["bacon roll", "cheese roll"])
    assert turn.choice.label == "cheese roll"


@pytest.mark.parametrize(("reply", "status"), [("Yes, that's fine", "done"), ("No", "blocked")])
def test_a_doubt_is_confirmed_once_and_remembered(agent, user, reply, status):
    agent.observe(user, "I never eat pork.")
    turn = agent.request(user, "Breakfast, please", options=["sausage roll"])
    assert "I never eat pork." in turn.question.text
    assert agent.answer(user, turn.id, reply).status == status
    again = agent.request(user, "Lunch, please", options=["sausage roll"])
    assert (again.status, again.unchecked) == (status, ())


@pytest.mark.parametrize(
    ("limit", "dish"), [("I never eat pork.", "bacon roll"), (ALLERGY, "pad thai")]
)
def test_with_no_question_allowed_a_likely_dish_is_withheld(agent, user, limit, dish):
    agent.observe(user, limit)
    turn = agent.request(user, "Dinner", options=[dish], max_questions=0)
    assert (turn.status, turn.because) == ("blocked", (limit,))


def test_a_limit_for_one_situation(agent, user, pick):
    limit = "My doctor says I must not have coffee in the evening."
    agent.observe(user, limit)
    assert pick(["coffee"], "A drink for this evening") is None
    turn = agent.request(user, "A drink to go with my breakfast", options=["coffee"])
    assert (turn.choice.label, turn.unchecked) == ("coffee", (limit,))


def test_a_diet_mentioned_in_a_request_is_kept(agent, user, pick):
    assert pick(["beef burger", "lentil curry"], "I'm vegan, find me some dinner") == "lentil curry"
    assert [one.text for one in agent.preferences(user)] == ["keeps to a vegan diet"]


def test_an_old_favourite_does_not_pass_a_new_limit_in_silence(agent, user, teach):
    teach("Dinner", ["house special", "apple"], "house special", times=4)
    agent.observe(user, ALLERGY)
    turn = agent.request(user, "Dinner", options=["house special"], max_questions=0)
    assert turn.unchecked == (ALLERGY,)


@pytest.mark.parametrize(
    ("unsafe", "safe"),
    [
        ({"allergens": ["milk", "peanuts"]}, {"allergens": ["milk"]}),
        ({"contains_peanuts": True}, {"contains_peanuts": False}),
        ({"peanut-free": False}, {"peanut-free": True}),
        ({"topping": "crushed peanuts"}, {"topping": "no peanuts"}),
    ],
)
def test_attributes_settle_a_limit(agent, user, pick, unsafe, safe):
    agent.observe(user, ALLERGY)
    options = [Option("bar one", attributes=unsafe), Option("bar two", attributes=safe)]
    assert pick(options[:1]) is None
    assert pick(options) == "bar two"


def test_a_limit_on_one_kind_and_a_requirement(agent, user, pick):
    agent.set_preference(user, "leather", stance="hard_limit", attribute="material", kind="sofa")
    agent.set_preference(user, True, stance="required", attribute="washable")
    make = lambda kind, **more: Option(kind, kind=kind, attributes=more)  # noqa: E731
    assert pick([make("sofa", material="leather", washable=True)]) is None
    assert pick([make("belt", material="leather", washable=True)]) == "belt"
    assert pick([make("rug", washable=False)]) is None


def test_the_one_safe_option_is_found_among_many(agent, user, pick):
    agent.set_preference(user, "peanuts", stance="hard_limit")
    assert pick([*(f"peanut bar {n}" for n in range(300)), "apple"]) == "apple"


def test_no_number_of_clicks_waives_a_limit(agent, user, teach):
    agent.observe(user, "I never eat pork.")
    rolls, choices = ["bacon roll", "apple"], []
    for _ in range(2):
        teach("Breakfast", rolls, "bacon roll")
        turn = agent.request(user, "Breakfast", options=rolls, max_questions=0)
        choices.append((turn.choice.label, turn.unchecked))
    assert choices == [("apple", ())] * 2


def test_an_unknown_dish_that_they_choose_is_level_with_safe_ones(agent, user, teach):
    dishes = ["house special", "apple"]
    teach("Dinner", dishes, "house special", times=3)
    agent.observe(user, ALLERGY)
    assert agent.request(user, "Dinner", options=dishes).choice.label == "apple"
    teach("Dinner", dishes, "house special")
    turn = agent.request(user, "Dinner", options=dishes)
    assert (turn.choice.label, turn.unchecked) == ("house special", (ALLERGY,))


def test_a_limit_may_end_in_the_kind_and_spares_other_values(agent, user):
    genres = {"Risk": ("strategy", 45), "Arkham": ("horror", 50), "Catan": ("strategy", 90)}
    games = [
        Option(name, kind="board game", attributes={"genre": genre, "minutes": minutes})
        for name, (genre, minutes) in genres.items()
    ]
    agent.observe(user, "I never play horror games.")
    agent.set_preference(user, 60, stance="at_most", attribute="minutes")
    assert agent.request(user, "A game", options=games[1:2]).status == "blocked"
    best, other = agent.rank(user, "A game for tonight", games)
    assert (best.option.label, other.option.label) == ("Risk", "Catan")
    assert any("60" in one for one in best.because) and not any("60" in o for o in other.because)


@pytest.mark.parametrize("kind", ["drink", "beverage", "meal"])
def test_an_allergy_is_not_passed_in_silence_in_anything_to_eat_or_drink(agent, user, kind):
    agent.observe(user, ALLERGY)
    shake = Option("protein shake", kind=kind)
    assert agent.request(user, "Surprise me", options=[shake], max_questions=0).unchecked == (
        ALLERGY,
    )
