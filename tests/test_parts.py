"""`recall`, `rank` and `record`, and the test doubles."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from penchant import InvalidInputError, NotFoundError, Option
from penchant.testing import offline_agent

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
    assert {"aisle seats", "bullet points"} <= set(values)
    assert "jazz" not in flight.prompt
    assert "cola" in str(agent.recall(user, "I'm thirsty, bring me something"))


def test_the_block_is_bounded_and_limits_come_first(agent, user):
    for number in range(40):
        agent.set_preference(user, f"tea {number} " + "very " * 150, stance="liked")
    agent.set_preference(user, "sesame", stance="hard_limit")
    recall = agent.recall(user, "Some tea", k=30)
    assert len(recall.preferences) == 31
    assert len(recall.prompt) <= 4000
    assert "sesame" in recall.prompt.splitlines()[2]


def test_recall_leaves_out_what_was_replaced(agent, user):
    agent.observe(user, "I love aisle seats.")
    agent.observe(user, "I've switched to window seats for good.")
    assert [one.value for one in agent.recall(user, "Pick a seat").preferences] == ["window seats"]


def test_rank_orders_a_long_catalogue_and_stores_nothing(agent, user):
    agent.observe(user, "I never buy leather.")
    agent.observe(user, "Olive is my favourite colour.")
    agent.set_preference(user, 100, stance="at_most", attribute="price")
    before, catalogue = agent.export(user), bags(5000)
    ranking = agent.rank(user, "The cheapest bag, please. I hate red.", catalogue)
    assert len(ranking) == sum(one.attributes["material"] == "canvas" for one in catalogue)
    for one in ranking[:10]:
        assert one.option.attributes["colour"] == "olive"
        assert one.option.attributes["price"] <= 100
        assert "Olive is my favourite colour." in one.because
    assert ranking[-1].option.attributes["colour"] == "red"
    assert agent.export(user) == before


def test_rank_puts_doubts_last_and_names_them(agent, user):
    agent.observe(user, "I never eat pork.")
    ranking = agent.rank(user, "Breakfast", ["bacon roll", "pork pie", "banana"])
    assert [(one.option.label, one.unchecked) for one in ranking] == [
        ("banana", ()),
        ("bacon roll", ("I never eat pork.",)),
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


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    with offline_agent(tmp_path_factory.mktemp("offline")) as agent:
        yield agent


@given(st.uuids(), st.permutations(COLOURS), st.integers(1, 40), st.integers(1, 50))
def test_rank_agrees_with_request_and_never_breaks_a_limit(offline, who, colours, count, k):
    user, catalogue = f"{who} {colours}", bags(count)
    offline.set_preference(user, colours[0], stance="hard_limit")
    offline.set_preference(user, colours[1], stance="favourite")
    ranked = [one.option for one in offline.rank(user, "A bag", catalogue, k=k)]
    allowed = [one for one in catalogue if one.attributes["colour"] != colours[0]]
    assert len(ranked) == len(set(ranked) & set(allowed)) == min(k, len(allowed))
    choice = offline.request(user, "A bag", options=catalogue, max_questions=0).choice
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
