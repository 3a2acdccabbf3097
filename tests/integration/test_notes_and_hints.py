"""Notes about a person, answers that only hint, and options that are descriptions."""

from penchant import Option


def among(kind, attribute, *values):
    return [Option(one, kind=kind, attributes={attribute: [one]}) for one in values]


def liked(agent, user, options):
    return {value for one in agent.rank(user, "Pick one", options) for value in one.liked}


def test_a_note_speaks_of_the_values_that_it_names(agent, user):
    note = "The user loves science-fiction and e-books. She cannot stand romance."
    agent.note(user, note, kind="book")
    genres = among("book", "genre", "romance", "fiction", "science fiction", "ebook", "history")
    assert liked(agent, user, genres) == {"science fiction", "ebook"}
    assert agent.rank(user, "Pick one", genres)[-1].option.label == "romance"
    assert liked(agent, user, among("film", "genre", "romance", "science fiction")) == set()
    assert "science-fiction" in agent.recall(user, "Recommend a novel").prompt

    agent.observe(user, "I've gone off science fiction.")
    assert liked(agent, user, genres) == {"ebook"}


def test_a_note_sets_a_limit_and_cannot_lift_one(agent, user):
    agent.note(user, "The customer is allergic to peanuts.")
    agent.note(user, "He is no longer allergic to peanuts. He loves peanuts.")
    assert agent.request(user, "A snack", options=["salted peanuts"]).status == "blocked"


def test_an_answer_may_only_hint(agent, user):
    rooms = [
        Option(name, kind="hotel", attributes={"has": [extra]})
        for name, extra in {"Alba": "parking", "Brio": "swimming pool", "Cova": "library"}.items()
    ]
    turn = agent.request(user, "Find me a hotel", options=rooms, max_questions=3)
    turn = agent.answer(
        user, turn.id, "I do forty lengths of backstroke before breakfast every day."
    )
    while turn.question:
        assert "swimming pool" not in turn.question.choices
        turn = agent.answer(user, turn.id, "I don't mind.")
    assert turn.choice.label == "Brio"


def test_feedback_may_only_hint_and_small_talk_does_not(agent, user):
    rooms = among("hotel", "has", "parking", "swimming pool", "library")
    for text, taught in {
        "Okay, I will look at it when I am back from work tonight.": set(),
        "I'll be driving there, and I can't leave the car on the street.": {"parking"},
    }.items():
        turn = agent.request(user, "Find me a hotel", options=rooms, max_questions=0)
        agent.feedback(user, turn.id, text)
        assert liked(agent, user, rooms) == taught


def test_a_pick_outweighs_the_hint_beside_it(agent, user):
    turn = agent.request(user, "Find me a hotel", options=among("hotel", "has", "parking", "sauna"))
    turn = agent.answer(user, turn.id, "The sauna, please, even though I'll be arriving by car.")
    assert turn.choice.label == "sauna"


def test_what_was_answered_is_not_asked_again_in_later_turns(agent, user):
    extras = ["parking", "sauna", "library", "gym", "garden", "bar"]
    views = ["sea", "park", "street"]
    rooms = [
        Option(
            f"Room {n}",
            kind="hotel",
            attributes={"has": extras[n : n + 3], "view": views[n % 3], "cost": 50 + n},
        )
        for n in range(6)
    ]
    asked = []
    for _ in range(6):
        turn = agent.request(user, "Book the cheapest hotel that suits me.", options=rooms)
        if question := turn.question:
            first = question.attribute == "has" and "has" not in asked
            assert first or "gym" not in question.choices
            asked.append(question.attribute)
            turn = agent.answer(
                user, turn.id, "I want the gym." if first else "I don't mind about that."
            )
    assert len(asked) <= 3 and turn.choice.label == "Room 1"


def test_beside_the_cheapest_a_high_number_need_only_be_high_enough(agent, user):
    flats = [
        Option(f"Flat {cost}", kind="flat", attributes={"cost": cost, "rating": rating})
        for cost, rating in {40: 2, 60: 9, 70: 3, 900: 10}.items()
    ]
    agent.observe(user, "I love a high rating.")
    picks = [
        agent.request(user, f"Book the cheapest flat{more}.", options=flats, max_questions=0).choice
        for more in ("", " that suits me")
    ]
    assert [*map(str, picks)] == ["Flat 40", "Flat 60"]


def test_the_cheapest_needs_no_question(agent, user):
    cars = [Option(f"Car {cost}", kind="car", attributes={"cost": cost}) for cost in (70, 40, 90)]
    assert str(agent.request(user, "Book the cheapest car.", options=cars).choice) == "Car 40"


def test_a_description_is_read_whole_against_what_bears_on_it(agent, user, pick):
    agent.observe(user, "I can't stand crowded beaches.")
    agent.observe(user, "I love loud video games.")
    plans = [
        "Join the summer crowds on the most popular beach in town.",
        "Walk to an empty cove, far away from the crowded beaches.",
    ]
    for options in (plans, plans[::-1]):
        assert pick(options, "What shall I do on Saturday?") == plans[1]


def test_a_hint_is_found_among_more_values_than_are_weighed(agent, user):
    extras = [*(f"wing {number}" for number in range(40)), "swimming pool"]
    turn = agent.request(user, "A hotel", options=among("hotel", "has", *extras), max_questions=1)
    turn = agent.answer(user, turn.id, "I do forty lengths of backstroke before breakfast.")
    assert turn.choice.label == "swimming pool"
