"""What the agent makes of things said outside a turn."""

import json

import pytest

from penchant import Option, Stance


def listed(agent, user):
    return {(one.value.lower(), one.stance.positive) for one in agent.preferences(user)}


def test_reported_statements(agent, outside_data):
    wrong = []
    for number, line in enumerate(outside_data("cases/statements.jsonl").read_text().splitlines()):
        case, user = json.loads(line), f"reported-{number}"
        agent.observe(user, case["said"])
        if case["wins"] is None:
            wrong += [case] * bool(agent.export(user)["evidence"])
            continue
        for options in (case["options"], case["options"][::-1]):
            choice = agent.request(user, "Pick one for me", options=options).choice
            wrong += [case] * (choice is None or choice.label != case["wins"])
    assert wrong == []


def test_a_switch_replaces_the_old_taste(agent, user):
    agent.observe(user, "Book me aisle seats.")
    learned = agent.observe(user, "I've switched to window seats for good.")
    turn = agent.request(user, "Pick a seat", options=["aisle seat", "window seat"])

    assert (turn.question, turn.choice.label) == (None, "window seat")
    assert turn.because == ("I've switched to window seats for good.",)
    assert learned.effect == "changed"
    assert listed(agent, user) == {("window seats", True)}
    assert [one.value for one in agent.history(user)[-1].replaced] == ["aisle seats"]


def test_related_instructions_all_stand(agent, user, pick):
    agent.observe(user, "Send invoices as PDF.")
    agent.observe(user, "Send invoices on Mondays.")
    agent.observe(user, "For the hardware shop, send them as CSV.")

    assert [len(one.evidence) for one in agent.preferences(user)] == [1, 1, 1]
    assert pick(["PDF", "CSV"], "Send the invoice to the hardware shop") == "CSV"
    assert pick(["PDF", "CSV"], "Send the invoice", context={"to": "hardware shop"}) == "CSV"
    assert pick(["CSV", "PDF"], "Send the invoice to the dentist") == "PDF"
    assert pick(["Friday", "Monday"], "When should the invoice go?") == "Monday"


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
    "text", ["My neighbour only flies business", "The customer adores cruises", "Book me a taxi."]
)
def test_other_peoples_tastes_and_errands_store_nothing(agent, user, text):
    learned = agent.observe(user, text)
    assert not learned
    assert learned.reason
    assert agent.export(user)["evidence"] == []


def test_the_agents_own_choices_are_not_evidence(agent, user, pick):
    for _ in range(3):
        pick(["night train", "morning flight"])
    assert agent.export(user)["evidence"] == []


def test_another_language_stores_nothing_and_says_why(agent, user):
    learned = agent.observe(user, "辛い料理は苦手です。")
    assert "English" in learned.reason
    assert agent.export(user)["evidence"] == []


def test_saying_it_again_confirms(agent, user):
    first = agent.observe(user, "I love olives.")
    second = agent.observe(user, "Olives are my favourite.")
    (preference,) = agent.preferences(user)
    assert (first.effect, second.effect) == ("new", "confirmed")
    assert preference.id == first.new[0].id
    assert preference.evidence == ("I love olives.", "Olives are my favourite.")
    assert preference.confidence > first.new[0].confidence


def test_words_outweigh_a_habit(agent, user, teach, pick):
    teach("Get me a drink", ["coffee", "tea"], "coffee", times=6)
    learned = agent.observe(user, "I can't stand coffee.")
    assert pick(["coffee", "tea"], "Get me a drink") == "tea"
    assert [one.text for one in learned.replaced] == ["prefers coffee"]


def test_a_new_habit_outweighs_old_words(agent, user, teach, pick):
    agent.observe(user, "Coffee is my favourite.")
    teach("Get me a drink", ["coffee", "tea"], "tea", times=3)
    assert pick(["coffee", "tea"], "Get me a drink") == "tea"


def test_praise_for_the_usual_leaves_an_exception_standing(agent, user, teach, pick):
    teach("Get me a drink", ["coffee", "tea"], "coffee", times=2)
    teach("I'm ill, get me a drink", ["coffee", "tea"], "tea", times=2)
    agent.observe(user, "Coffee is my favourite.")
    assert pick(["coffee", "tea"], "I'm ill, get me a drink") == "tea"


def test_it_does_not_ask_about_things_it_was_told_are_disliked(agent, user):
    agent.observe(user, "I hate tea.")
    agent.observe(user, "I hate cola.")
    turn = agent.request(user, "A drink", options=["tea", "cola"], allow_none=True)
    assert (turn.status, turn.choice) == ("done", None)


def test_a_taste_is_found_deep_in_a_long_message(agent, user, pick):
    agent.observe(user, "The meeting moved to Friday. " * 60 + "By the way, I hate mushrooms.")
    assert pick(["mushroom risotto", "tomato risotto"]) == "tomato risotto"


def test_a_statement_reaches_attributes(agent, user, pick):
    agent.observe(user, "I love green.")
    coats = [
        Option(f"coat {c[0]}", kind="coat", attributes={"colour": c}) for c in ("red", "green")
    ]
    assert pick(coats) == "coat g"


def test_a_sibling_does_not_inherit_a_dislike(agent, user):
    agent.observe(user, "I hate green tea.")
    assert agent.request(user, "A drink, please", options=["black tea", "cola"]).because == ()


def test_a_taste_stated_in_a_request_is_kept(agent, user, pick):
    assert pick(["olives", "crisps"], "Get me a snack. I hate olives.") == "crisps"
    assert listed(agent, user) == {("olives", False)}


LAPTOPS = [
    Option(label, kind="laptop", attributes={"price": price, "colour": colour})
    for label, price, colour in [
        ("A1", 1400, "red"),
        ("B2", 900, "red"),
        ("C3", 700, "red"),
        ("D4", 500, "grey"),
    ]
]


def test_the_cheapest_that_fits(agent, user, pick):
    agent.set_preference(user, "grey", stance="disliked", attribute="colour")
    agent.observe(user, "I always buy the cheapest.")
    assert pick(LAPTOPS) == "C3"


def test_a_bound_in_words_or_from_a_form(agent, user, pick):
    agent.observe(user, "I won't spend more than $800.")
    assert pick(LAPTOPS) in ("C3", "D4")
    agent.set_preference(user, 600, stance=Stance.AT_LEAST, attribute="price")
    assert pick(LAPTOPS) == "C3"


def test_a_bound_in_a_request_is_for_that_request(agent, user, pick):
    assert pick(LAPTOPS, "Find me a laptop under $600") == "D4"
    assert agent.preferences(user) == []


def test_lists_and_booleans(agent, user, pick):
    hotels = [
        Option("Alba", kind="hotel", attributes={"extras": ["gym"], "smoking": False}),
        Option("Brio", kind="hotel", attributes={"extras": ["gym", "pool"], "smoking": True}),
        Option("Cove", kind="hotel", attributes={"extras": ["sauna", "pool"], "smoking": False}),
    ]
    agent.observe(user, "I love a pool.")
    agent.set_preference(user, True, stance="disliked", attribute="smoking")
    assert pick(hotels) == "Cove"


def test_a_new_favourite_from_a_form_replaces_the_old(agent, user, pick):
    agent.set_preference(user, "red", stance="favourite", attribute="colour")
    agent.set_preference(user, "grey", stance="favourite", attribute="colour")
    assert listed(agent, user) == {("grey", True)}
    assert pick(LAPTOPS) == "D4"
