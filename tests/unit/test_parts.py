"""`recall`, `rank` and `record`, and the test doubles."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant import InvalidInputError, NotFoundError, Option

COLOURS = ["black", "red", "olive"]


def bags(count):
    rng = random.Random(0)
    return [
        Option(
            f"Bag {number}",
            kind="bag",
            attributes={
                "colour": rng.choice(COLOURS),
                "material": rng.choice(["leather", "canvas"]),
                "price": rng.randrange(20, 400),
            },
        )
        for number in range(count)
    ]


def test_the_block_is_bounded_and_limits_come_first(agent, user):
    for number in range(40):
        agent.set_preference(user, f"tea {number} " + "very " * 150, stance="liked")
    agent.set_preference(user, "sesame", stance="hard_limit")
    recall = agent.recall(user, "Some tea", k=30)
    assert len(recall.preferences) == 31
    assert len(recall.prompt) <= 4000
    assert "sesame" in recall.prompt.splitlines()[2]


def test_rank_orders_a_long_catalogue_and_stores_nothing(agent, user):
    agent.observe(user, "I never buy leather.")
    agent.observe(user, "Olive is my favourite colour.")
    agent.set_preference(user, 100, stance="at_most", attribute="price")
    before, catalogue = agent.export(user), bags(5000)
    ranking = agent.rank(user, "The cheapest bag, please. I hate red.", catalogue)
    assert len(ranking) == sum(one.attributes["material"] == "canvas" for one in catalogue)
    fitting = [one.option.attributes for one in ranking if not one.unmet]
    assert [one["price"] for one in fitting] == sorted(one["price"] for one in fitting)
    assert all(one["price"] <= 100 and one["colour"] != "red" for one in fitting)
    assert ranking[0].option.attributes == {"colour": "olive", "material": "canvas", "price": 20}
    assert "Olive is my favourite colour." in ranking[0].because
    assert ranking[-1].option.attributes["colour"] == "red"
    assert agent.export(user) == before


def test_rank_puts_doubts_last_and_names_them(agent, user):
    agent.observe(user, "I never eat pork.")
    ranking = agent.rank(user, "Breakfast", ["house special", "bacon roll", "pork pie", "banana"])
    assert [(one.option.label, one.unchecked) for one in ranking] == [
        ("banana", ()),
        ("house special", ("I never eat pork.",)),
    ]


def test_a_recorded_turn_teaches_only_through_feedback(agent, user, pick):
    drinks = ["tea", "cola"]
    turn = agent.record(user, "A drink", options=drinks, chosen="tea", event_id="1")
    assert agent.record(user, "A drink", options=drinks, chosen="cola", event_id="1") == turn
    assert agent.history(user) == []
    agent.feedback(user, turn.id, "No, I wanted the cola")
    assert pick(drinks, "A drink") == "cola"


def test_a_thumb_on_a_turn_that_chose_nothing_blames_no_option(agent, user):
    turn = agent.record(user, "A bag", options=bags(1), output="Here is what I found.")
    assert not agent.feedback(user, turn.id, accepted=True)
    assert agent.turn(user, turn.id).text == "Here is what I found."


def test_a_long_list_is_recorded_short_with_the_choice(agent, user):
    catalogue = bags(500)
    assert (
        agent.record(user, "A bag", options=catalogue, chosen=catalogue[-1]).choice == catalogue[-1]
    )
    assert len(agent.export(user)["turns"][0]["occasion"]["options"]) == 100


def test_bad_arguments(agent, user):
    with pytest.raises(NotFoundError):
        agent.record(user, "A drink", options=["tea"], chosen="cola")
    with pytest.raises(InvalidInputError):
        agent.rank(user, "A drink", ["tea"], k=0)
    with pytest.raises(InvalidInputError):
        agent.rank(user, "A drink", None)
    with pytest.raises(InvalidInputError):
        agent.recall(user, " ")


@given(st.uuids(), st.permutations(COLOURS), st.integers(1, 40), st.integers(1, 50))
def test_rank_agrees_with_request_and_never_breaks_a_limit(agent, who, colours, count, k):
    user, catalogue = f"{who} {colours}", bags(count)
    agent.set_preference(user, colours[0], stance="hard_limit")
    agent.set_preference(user, colours[1], stance="favourite")
    ranked = [one.option for one in agent.rank(user, "A bag", catalogue, k=k)]
    allowed = [one for one in catalogue if one.attributes["colour"] != colours[0]]
    assert len(ranked) == len(set(ranked) & set(allowed)) == min(k, len(allowed))
    choice = agent.request(user, "A bag", options=catalogue, max_questions=0).choice
    assert next(iter(ranked), None) == choice


def test_the_doubles_need_no_download(spawn, tmp_path):
    code = f"""
        from penchant.testing import offline_agent
        agent = offline_agent({str(tmp_path / "app")!r}, {{"No fizz": {{"cola": "hard_limit"}}}})
        agent.observe("ana", "No fizz")
        turn = agent.request("ana", "A drink", options=["cola", "tea", "milk"])
        print(turn.question.choices, agent.answer("ana", turn.id, "milk").choice)
    """
    process = spawn(code, HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert process.communicate()[0] == "('tea', 'milk') milk\n"
